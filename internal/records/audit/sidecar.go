package audit

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/conform/conform/internal/display"
	"github.com/conform/conform/internal/records/archive"
)

// readSidecar adds the hashes in a sidecar to the evidence.
func (e *evidence) readSidecar(sidecar *archive.File) Failure {
	s, err := sidecar.Open()
	if err != nil {
		return e.cannotRead(sidecar.Path, "sidecar", err)
	}
	defer s.Close()
	var sealed *seal
	if len(sidecar.Signatures) > 0 {
		c := e.aside().checkWhole(sidecar)
		if !c.OK() {
			c.Message = "its sidecar " + sidecar.Path + " fails: " + c.Message
			return c.Failure
		}
		sealed = new(c.sealOfList())
	}
	defer e.queue.reserve(s.Size())()
	entries, err := s.ReadSums()
	if errors.Is(err, archive.ErrNoHash) {
		return hashFailure("its sidecar %s cannot be used: %v", sidecar.Path, err)
	} else if err != nil {
		return e.cannotRead(sidecar.Path, "sidecar", err)
	}
	isNamed := func(entry archive.SumsEntry) bool { return !entry.Bare() }
	var named []archive.SumsEntry
	if slices.ContainsFunc(entries, isNamed) {
		named = slices.DeleteFunc(slices.Clone(entries), archive.SumsEntry.Bare)
		entries = slices.DeleteFunc(entries, isNamed)
	}
	source := Source{Kind: FromSidecar, File: sidecar.Path}
	if len(entries) > 0 {
		e.bare = append(e.bare, (*hashList)(nil).extend(source, entries, func() *seal { return sealed }))
	}
	return e.addNamed(named, claim{Source: source, seal: sealed})
}

// addNamed takes the lines of a sidecar that name a file. One must name its own,
// in whichever folder that lay. Any other must hold for the file that it names.
func (e *evidence) addNamed(entries []archive.SumsEntry, c claim) Failure {
	if len(entries) == 0 {
		return Failure{}
	}
	folder := path.Dir(entries[0].CleanName()) + "/"
	for _, entry := range entries {
		if !strings.HasPrefix(entry.CleanName(), folder) {
			folder = ""
		}
	}
	own, before := filepath.ToSlash(e.file.Path), len(e.named)
	for _, entry := range entries {
		c.Hash, c.Line = entry.Hash, entry.Line
		name := strings.TrimPrefix(entry.CleanName(), folder)
		is := func(file string) bool {
			return endsAs(file, name) || endsAs(file, entry.Name) || entry.MayHaveMode && endsAs(file, name[1:])
		}
		// It may have been hashed before it was compressed or rotated.
		if c.unzipped = e.stored.Gzip && !is(own); is(own) || is(archive.WithoutGzip(own)) || is(archive.BeforeRotation(own)) {
			e.named = append(e.named, c)
		} else if len(entries) > 1 {
			e.checkNeighbour(name, c)
		}
	}
	if len(e.named) == before {
		return hashFailure("its sidecar %s is for another file, %s: something was renamed", c.File, display.Clip(entries[0].Name, 200))
	}
	return Failure{}
}

// endsAs reports whether name is the last steps of path, as Windows and macOS compare names.
func endsAs(path, name string) bool {
	fold := func(s string) string { return "/" + strings.ToLower(norm.NFC.String(strings.TrimSpace(s))) }
	return strings.HasSuffix(fold(path), fold(name))
}

func (e *evidence) checkNeighbour(name string, c claim) {
	other := archive.File{Ref: e.file.Beside(name)}
	s, err := other.Open()
	if err == nil {
		s.Close()
	}
	if c.unzipped = false; errors.Is(err, fs.ErrNotExist) {
		message := fmt.Sprintf("line %d of %s lists this file, but it is gone", c.Line, c.File)
		e.others = append(e.others, &Result{Path: other.Path, Source: c.Source, Failure: Failure{Code: Missing, Message: message}})
	} else {
		e.others = append(e.others, e.aside().checkWhole(&other, c).failures...)
	}
}
