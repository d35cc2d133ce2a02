package audit

import (
	"encoding/hex"
	"fmt"
	"io"
	"slices"
	"sync"

	"github.com/conform/conform/internal/display"
	"github.com/conform/conform/internal/records/archive"
	"github.com/conform/conform/internal/versions"
)

// A claim is a hash that somebody gave.
type claim struct {
	archive.Hash
	Source
	list     *hashList // of a bare hash, which covers a record; nil if it names a file
	unzipped bool      // it names the file as it was before compression
}

// A hashList hands bare hashes to records in order. A nil one is empty.
type hashList struct {
	source  Source
	entries []archive.SumsEntry
	next    int
	lines   func() map[archive.Hash]int
}

func newHashList(kind, file string, entries []archive.SumsEntry) *hashList {
	named := func(e archive.SumsEntry) bool { return !e.Bare() }
	if !slices.ContainsFunc(entries, archive.SumsEntry.Bare) {
		return nil
	} else if slices.ContainsFunc(entries, named) {
		entries = slices.DeleteFunc(slices.Clone(entries), named)
	}
	return &hashList{source: Source{Kind: kind, File: file}, entries: entries, lines: sync.OnceValue(func() map[archive.Hash]int {
		lines := make(map[archive.Hash]int, len(entries))
		for _, e := range slices.Backward(entries) {
			lines[e.Hash] = e.Line
		}
		return lines
	})}
}

func (l *hashList) left() int {
	if l == nil {
		return 0
	}
	return len(l.entries) - l.next
}

// peek returns the next hash, of which there must be one.
func (l *hashList) peek() claim {
	c := claim{Hash: l.entries[l.next].Hash, Source: l.source, list: l}
	c.Line = l.entries[l.next].Line
	return c
}

// lineOf returns a line that has the hash of data in any algorithm, or 0.
func (l *hashList) lineOf(data []byte) int {
	if l == nil || len(l.entries) < 2 {
		return 0
	}
	for _, algorithm := range []string{"sha256", "sha384", "sha512"} {
		if line, listed := l.lines()[archive.HashOf(algorithm, data)]; listed {
			return line
		}
	}
	return 0
}

func (l *hashList) skip(n int) { l.next += min(n, l.left()) }

// assign gives rec the next hash.
func (l *hashList) assign(rec *record) {
	if l.left() > 0 {
		rec.claims = append(rec.claims, l.peek())
		l.skip(1)
	} else if rec.fault.OK() {
		rec.fault = Failure{Code: NoHash, Message: fmt.Sprintf(
			"a surplus record: it comes after the last hash of %s, so it or one before it was added, or a hash was lost", l.owner())}
	}
}

func (l *hashList) owner() string {
	if l.source.File == "" {
		return l.source.Kind
	}
	return l.source.File
}

// surplus yields a failure for each hash that no record took.
func (l *hashList) surplus(yield func(*Result) bool) {
	if l.left() == 0 {
		return
	}
	message := fmt.Sprintf("a surplus hash: the list has %d, for only %s, so a record was lost", len(l.entries), display.Count(l.next, "record"))
	for l.left() > 0 {
		c := l.peek()
		l.skip(1)
		if !yield(&Result{Path: l.owner(), Line: c.Line, Source: c.Source, Failure: Failure{Code: Missing, Message: message}}) {
			return
		}
	}
}

// hashes are all that a file has, apart from the auditor's bare ones.
type hashes struct {
	named []claim
	bare  []*hashList
	fault Failure   // of a sidecar that cannot be used
	gone  []*Result // for the other files that its sidecars list
}

func listingSource(l archive.Listing) Source {
	if l.List.Sidecar {
		return Source{Kind: FromSidecar, File: l.List.Path, Line: l.Line}
	}
	return Source{Kind: FromSums, File: l.List.Path, Line: l.Line}
}

// firstSource says where a file's hash would have come from.
func firstSource(f *archive.File) Source {
	switch {
	case len(f.Listings) > 0:
		return listingSource(f.Listings[0])
	case len(f.Sidecars) > 0:
		return Source{Kind: FromSidecar, File: f.Sidecars[0]}
	}
	return Source{}
}

func (r *run) hashesOf(f *archive.File) (h hashes) {
	for _, l := range f.Listings {
		h.named = append(h.named, claim{Hash: l.Hash, Source: listingSource(l)})
	}
	for _, sidecar := range f.Sidecars {
		if fault := r.readSidecar(&h, f.Path, sidecar); h.fault.OK() {
			h.fault = fault
		}
	}
	return h
}

func hashFailure(format string, args ...any) Failure {
	return Failure{Code: wrongHash, Rule: "A4", Message: fmt.Sprintf(format, args...)}
}

// A cover is the verdict on the hashes of a whole file, which its records share.
type cover struct {
	Source
	Failure
}

// coverOf checks the hashes that name a file which is not just one record.
func (r *run) coverOf(path string, s *archive.Stored, h *hashes) (c cover) {
	// A lone hash that was taken of stdin may be of either a record or a file.
	h.bare = slices.DeleteFunc(h.bare, func(l *hashList) bool { return l.takeAsFileHash(s, h) })
	for _, named := range h.named {
		content := s.Raw
		if named.unzipped {
			content = s.Content
		}
		named.WholeFile = true
		actual, err := digest(named.Algorithm(), content())
		switch {
		case err != nil:
			return cover{named.Source, r.cannotRead(path, "", err)}
		case actual != named.Hash:
			return cover{named.Source, fileMismatch(s, named, actual)}
		case c.Kind == "":
			c.Source = named.Source
		}
	}
	return c
}

func (l *hashList) takeAsFileHash(s *archive.Stored, h *hashes) bool {
	if len(l.entries) != 1 || l.entries[0].Name != "-" || !l.coversFile(s) {
		return false
	}
	h.named = append(h.named, claim{Hash: l.peek().Hash, Source: l.peek().Source})
	return true
}

// coversFile reports whether l is one hash, of the file as stored.
func (l *hashList) coversFile(s *archive.Stored) bool {
	if len(l.entries) != 1 {
		return false
	}
	actual, _ := digest(l.entries[0].Hash.Algorithm(), s.Raw())
	return actual == l.entries[0].Hash
}

// digest is archive.HashOf for a stream.
func digest(algorithm string, r io.Reader) (archive.Hash, error) {
	h := versions.NewHash(algorithm)
	if h == nil {
		return "", nil
	}
	if _, err := io.Copy(h, r); err != nil {
		return "", err
	}
	return archive.Hash(hex.EncodeToString(h.Sum(nil))), nil
}
