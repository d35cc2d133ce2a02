package audit

import (
	"cmp"
	"fmt"
	"slices"
	"sync"

	"github.com/conform/conform/internal/records/archive"
)

// A claim is a hash that somebody gave.
type claim struct {
	archive.Hash
	Source
	bare     bool      // it names no file, and so stands for the record's own hash
	list     *hashList // that it was taken from, if it is bare
	unzipped bool      // it names the file as it was before compression
	seal     *seal     // of the checksum file that it stands in, or nil
	other    string    // the digest by which it matches, if H2 lacks that
}

// isWeak reports whether a hash that matches is no proof all the same.
func (c claim) isWeak() bool { return c.Weak() || c.other != "" }

// A hashList is the orderedList of the bare hashes of one file, or of several in turn.
type hashList struct {
	cursor
	entries []archive.SumsEntry
	parts   []listPart

	sorting sync.Once
	byHash  []int // the entries' indexes, sorted only once something is amiss
}

// A listPart is the file that some of a list's entries came from.
type listPart struct {
	end    int // the index after its last
	source Source
	seal   func() *seal
}

// extend adds the hashes of a file to l, which may be nil.
func (l *hashList) extend(source Source, entries []archive.SumsEntry, seal func() *seal) *hashList {
	switch {
	case len(entries) == 0:
		return l
	case l == nil:
		l = &hashList{entries: entries}
	default:
		l.entries = slices.Concat(l.entries, entries)
	}
	l.parts = append(l.parts, listPart{len(l.entries), source, seal})
	return l
}

func (l *hashList) sorted() []int {
	l.sorting.Do(func() {
		l.byHash = make([]int, len(l.entries))
		for i := range l.byHash {
			l.byHash[i] = i
		}
		slices.SortFunc(l.byHash, func(i, j int) int { return cmp.Or(cmp.Compare(l.entries[i].Hash, l.entries[j].Hash), i-j) })
	})
	return l.byHash
}

// left returns how many hashes are still to be taken. A nil list has none.
func (l *hashList) left() int {
	if l == nil {
		return 0
	}
	return max(len(l.entries)-l.expected(), 0)
}

func (l *hashList) claim(i int) claim {
	part := l.parts[slices.IndexFunc(l.parts, func(p listPart) bool { return i < p.end })]
	c := claim{Hash: l.entries[i].Hash, Source: part.source, bare: true, list: l}
	if part.seal != nil {
		c.seal = part.seal()
	}
	c.Line = l.entries[i].Line
	return c
}

// take returns the next hash, of which there must be one.
func (l *hashList) take() claim {
	l.next++
	return l.claim(l.next - 1)
}

func (l *hashList) has(i int) bool { return i < len(l.entries) }

func (l *hashList) fits(i int, rec *record) bool {
	return l.has(i) && rec.scopeOf(l.entries[i].Hash.Matches) != ""
}

func (l *hashList) search(rec *record) int { return l.indexOf(rec, l.next) }

// indexOf returns the first entry at or after from that is rec's. Failing that,
// it returns an earlier one, or -1.
func (l *hashList) indexOf(rec *record, from int) int {
	found, sorted := -1, l.sorted()
	for _, algorithm := range []string{"sha256", "sha384", "sha512"} {
		if rec.scopeOf(func(data []byte) bool {
			hash := archive.HashOf(algorithm, data)
			at, _ := slices.BinarySearchFunc(sorted, from, func(i, from int) int { return cmp.Or(cmp.Compare(l.entries[i].Hash, hash), i-from) })
			if at < len(sorted) && l.entries[sorted[at]].Hash == hash {
				found = sorted[at]
				return true
			}
			if at > 0 && l.entries[sorted[at-1]].Hash == hash {
				found = sorted[at-1]
			}
			return false
		}) != "" {
			break
		}
	}
	return found
}

func (l *hashList) give(i int, rec *record) {
	if l.has(i) {
		rec.claims = append(rec.claims, l.claim(i))
	} else {
		rec.fail(Failure{Code: NoHash, Message: fmt.Sprintf(
			"a surplus record: it comes after the last hash of %s, so it or one before it was added or moved, or a hash was lost", l.parts[len(l.parts)-1].source.name())})
	}
}

func (s Source) name() string { return cmp.Or(s.File, s.Kind) }

func (l *hashList) lost(i int) *Result {
	c := l.claim(i)
	return &Result{Path: c.name(), Line: c.Line, Source: c.Source, Failure: Failure{
		Code: Missing, Message: fmt.Sprintf("a surplus hash: no record stands in the place of hash %d of %d, so a record was lost", i+1, len(l.entries))}}
}

func listingSource(l *archive.Listing) Source {
	if l.List.IsOwn {
		return Source{Kind: FromSums, File: l.List.Path, Line: l.Line, IsList: true}
	}
	return Source{Kind: FromSidecar, File: l.List.Path, Line: l.Line, IsList: true}
}

// firstSource says where a file's hash would have come from.
func firstSource(f *archive.File) Source {
	switch {
	case len(f.Listings) > 0:
		return listingSource(f.Listings[0])
	case len(f.Sidecars) > 0:
		return Source{Kind: FromSidecar, File: f.Sidecars[0].Path}
	}
	return Source{}
}

func hashFailure(format string, args ...any) Failure {
	return Failure{Code: wrongHash, Rule: "A4", Message: fmt.Sprintf(format, args...)}
}
