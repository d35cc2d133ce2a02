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
	signer   *Key      // of the checksum file that it stands in
}

// A hashList is the orderedList of a file's bare hashes.
type hashList struct {
	cursor
	source  Source
	signer  *Key
	entries []archive.SumsEntry
	byHash  func() []int // the entries' indexes, sorted only once something is amiss
}

// newHashList returns nil if none of the entries is bare.
func newHashList(kind, file string, entries []archive.SumsEntry, signer *Key) *hashList {
	named := func(e archive.SumsEntry) bool { return !e.Bare() }
	if !slices.ContainsFunc(entries, archive.SumsEntry.Bare) {
		return nil
	} else if slices.ContainsFunc(entries, named) {
		entries = slices.DeleteFunc(slices.Clone(entries), named)
	}
	return &hashList{source: Source{Kind: kind, File: file}, signer: signer, entries: entries, byHash: sync.OnceValue(func() []int {
		indexes := make([]int, len(entries))
		for i := range indexes {
			indexes[i] = i
		}
		slices.SortFunc(indexes, func(i, j int) int { return cmp.Or(cmp.Compare(entries[i].Hash, entries[j].Hash), i-j) })
		return indexes
	})}
}

// left returns how many hashes are still to be taken. A nil list has none.
func (l *hashList) left() int {
	if l == nil {
		return 0
	}
	return max(len(l.entries)-l.expected(), 0)
}

func (l *hashList) claim(i int) claim {
	c := claim{Hash: l.entries[i].Hash, Source: l.source, bare: true, list: l, signer: l.signer}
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
	found, sorted := -1, l.byHash()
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
			"a surplus record: it comes after the last hash of %s, so it or one before it was added or moved, or a hash was lost", l.name())})
	}
}

func (l *hashList) name() string { return cmp.Or(l.source.File, l.source.Kind) }

func (l *hashList) lost(i int) *Result {
	c := l.claim(i)
	return &Result{Path: l.name(), Line: c.Line, Source: c.Source, Failure: Failure{
		Code: Missing, Message: fmt.Sprintf("a surplus hash: no record stands in the place of hash %d of %d, so a record was lost", i+1, len(l.entries))}}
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

func hashFailure(format string, args ...any) Failure {
	return Failure{Code: wrongHash, Rule: "A4", Message: fmt.Sprintf(format, args...)}
}
