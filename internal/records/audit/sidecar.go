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
	"github.com/conform/conform/internal/files"
	"github.com/conform/conform/internal/records/archive"
)

func (e *evidence) readSidecar(sidecar string) Failure {
	s, err := e.fsys.Open(sidecar)
	if err != nil {
		return e.cannotRead(sidecar, "sidecar", err)
	}
	defer s.Close()
	var signer *Key
	if len(e.Signers) > 0 && len(e.file.Signatures) == 0 {
		signer = e.signerOfSidecar(sidecar, s)
	}
	defer e.queue.reserve(s.Size())()
	entries, err := archive.ReadSums(s.Input)
	if errors.As(err, new(*fs.PathError)) || errors.As(err, new(*files.MemoryError)) {
		return e.cannotRead(sidecar, "sidecar", err)
	} else if err != nil {
		return unusableHash("its sidecar "+sidecar, err)
	}
	if list := newHashList(FromSidecar, sidecar, entries, signer); list != nil {
		e.bare = append(e.bare, list)
	}
	return e.addNamed(sidecar, entries, signer)
}

// unusableHash is the failure for what should have been a hash, and is damaged or in a foreign form.
func unusableHash(what string, err error) Failure {
	if _, foreign := errors.AsType[*archive.FormError](err); foreign {
		return Failure{Code: Unreadable, Message: fmt.Sprintf("%s: %v", what, err)}
	}
	return hashFailure("%s cannot be used: %v", what, err)
}

// addNamed takes the lines of a sidecar that name the file.
func (e *evidence) addNamed(sidecar string, entries []archive.SumsEntry, signer *Key) Failure {
	dir, own := filepath.Split(e.file.Path)
	gone := goneFrom(e.fsys, dir, own, entries)
	for _, entry := range entries {
		// The folders are wherever sha256sum happened to be run from.
		name := strings.TrimPrefix(strings.TrimSpace(entry.Name[strings.LastIndexAny(entry.Name, `/\`)+1:]), "*")
		is := func(file string) bool {
			return sameName(name, strings.TrimSpace(file)) || entry.MayHaveMode && name != "" && sameName(name[1:], file)
		}
		c := claim{Hash: entry.Hash, Source: Source{Kind: FromSidecar, File: sidecar, Line: entry.Line}, signer: signer}
		switch {
		case entry.Bare():
		case gone[listedPath(entry)]:
			e.gone = append(e.gone, &Result{Path: archive.Resolve(dir, listedPath(entry)), Source: c.Source, Failure: Failure{
				Code: Missing, Message: fmt.Sprintf("line %d of %s lists this file, but it is gone", entry.Line, sidecar)}})
		case is(own) || entry.Name == own || strings.HasSuffix(entry.Name, "/"+own):
			e.named = append(e.named, c)
		case is(archive.WithoutGzip(own)) || is(archive.BeforeRotation(own)): // it was hashed before that was done to it
			c.unzipped = e.stored.Gzip
			e.named = append(e.named, c)
		case !archive.Owns(name, filepath.Base(sidecar)) || !e.fsys.IsFile(dir+name):
			return hashFailure("line %d of its sidecar %s is for another file, %s: something was renamed, or this is a list to give to --sums",
				entry.Line, sidecar, display.Clip(entry.Name, 200))
		}
	}
	return Failure{}
}

func listedPath(e archive.SumsEntry) string {
	return path.Clean(strings.ReplaceAll(strings.TrimSpace(e.Name), `\`, "/"))
}

// goneFrom returns the paths that lead to no file, of those that the sidecar of
// dir's file own lists. A lone path is own's, from wherever that was hashed.
func goneFrom(fsys *archive.FS, dir, own string, entries []archive.SumsEntry) map[string]bool {
	var paths []string
	for _, e := range entries {
		if !e.Bare() {
			paths = append(paths, listedPath(e))
		}
	}
	paths = slices.Compact(paths)
	if len(paths) < 2 {
		return nil
	}
	oneFolder := !slices.ContainsFunc(paths, func(p string) bool { return path.Dir(p) != path.Dir(paths[0]) })
	origins, gone := originsOf(dir, paths), map[string]bool{}
	for _, listed := range paths {
		p := listed
		if oneFolder {
			p = path.Base(p)
		}
		gone[listed] = !sameName(p, own) && !slices.ContainsFunc(origins, func(origin string) bool {
			return fsys.IsFile(archive.Resolve(origin, p)) || fsys.IsFile(archive.Resolve(origin, p)+".gz")
		})
	}
	return gone
}

// originsOf returns what paths may be relative to: dir, and any folder above it
// from which one of them leads into dir.
func originsOf(dir string, paths []string) []string {
	origins := []string{dir}
	absolute, _ := filepath.Abs(dir)
	for _, p := range paths {
		above := filepath.Join(dir, strings.Repeat("../", strings.Count(p, "/")))
		if strings.HasSuffix(filepath.ToSlash(absolute), "/"+path.Dir(p)) && !slices.Contains(origins, above) {
			origins = append(origins, above)
		}
	}
	return origins
}

// sameName compares as the file systems of Windows and macOS do.
func sameName(a, b string) bool { return strings.EqualFold(norm.NFC.String(a), norm.NFC.String(b)) }
