package archive

import (
	"cmp"
	"slices"
	"strings"
)

// An index holds the listed files that were not yet met, by folder and name.
// It is the largest thing that an audit keeps, so a file's listings are chained.
type index map[string]map[string]*link

type link struct {
	Listing
	earlier *link
}

func (x index) add(id identity, l Listing) {
	if x[id.dir] == nil {
		x[id.dir] = map[string]*link{}
	}
	x[id.dir][id.name] = &link{l, x[id.dir][id.name]}
}

func (x index) has(id identity) bool { return x[id.dir][id.name] != nil }

// first returns the first line that names a file, which the index must have.
func (x index) first(id identity) Listing {
	l := x[id.dir][id.name]
	for l.earlier != nil {
		l = l.earlier
	}
	return l.Listing
}

// take crosses a file off, and returns the lines that name it.
func (x index) take(id identity) (listings []Listing) {
	for l := x[id.dir][id.name]; l != nil; l = l.earlier {
		listings = append(listings, l.Listing)
	}
	delete(x[id.dir], id.name)
	slices.Reverse(listings)
	return listings
}

// inOrder returns the files in the order of their last lines.
func (x index) inOrder() (ids []identity) {
	for dir, names := range x {
		for name := range names {
			ids = append(ids, identity{dir, name})
		}
	}
	slices.SortFunc(ids, func(a, b identity) int {
		p, q := x[a.dir][a.name], x[b.dir][b.name]
		return cmp.Or(strings.Compare(p.List.Path, q.List.Path), p.Line-q.Line)
	})
	return ids
}
