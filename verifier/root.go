package verifier

import (
	"slices"
)

// A record is what one pass learns of the bytes. Their kind and version are
// certain only at the end (a diff record's schema_version follows its classes),
// so what depends on either is kept here and judged then.
type record struct {
	scanner

	root     [len(rootNames)]rootMember
	unknown  rootMember // the first member that neither kind has
	unknowns int        // how many of those there are
	order    rootOrder

	ids              idTable
	signs, nodeKinds sightings
	labels           []label // of all classes, one after another
	classes          [len(classNames)]class
	counts           [len(countNames)]count
}

// The members of either kind of record, with the envelope's first, in G3's order.
const (
	rootVersion = iota
	rootAlgorithm
	rootNodes
	rootEdges
	rootClasses
	rootCoverage
	rootWindow
)

var rootNames = [...]string{"schema_version", "algorithm", "nodes", "edges", "classes", "coverage", "window"}

// A rootMember is a member of the record itself; of a repeated one, the last.
type rootMember struct {
	name        text // nil if there is no such member
	offset      int
	value       []byte
	valueOffset int
}

func (m rootMember) present() bool { return m.name != nil }

func (r *record) readRoot() {
	if r.peek() != '{' {
		r.notAnObject()
		return
	}
	for object := r.open('}'); r.more(&object); {
		name, offset := r.name()
		which := slices.IndexFunc(rootNames[:], name.is)
		r.order.add(which, name, offset)
		r.readRootMember(which, name, offset)
	}
	if r.peek(); r.pos < len(r.data) {
		r.unexpected("the end of the record")
	}
}

func (r *record) readRootMember(which int, name text, offset int) {
	r.peek()
	start := r.pos
	switch {
	case which >= 0 && r.root[which].present(): // repeated, so A5 will fail
		r.value()
	case which == rootNodes:
		r.readNodes()
	case which == rootEdges:
		r.readEdges()
	case which == rootClasses:
		r.object(classesShape, r.readClass)
	case which == rootCoverage:
		r.readCoverage()
	case which == rootWindow:
		r.anyObject("window")
	default:
		r.value()
	}
	member := rootMember{name: name, offset: offset, value: r.data[start:r.pos], valueOffset: start}
	if which >= 0 {
		r.root[which] = member
	} else if r.unknowns++; r.unknowns == 1 {
		r.unknown = member
	}
}
