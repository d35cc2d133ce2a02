package connectome

import (
	"cmp"
	"slices"

	"github.com/conform/conform/internal/nfc"
	"github.com/conform/conform/internal/versions"
	"github.com/conform/conform/reference/canonical"
)

// A label is what makes an edge itself (D1): equal labels are the same edge.
//
// It holds positions in sorted lists, not strings, so that the ids are compared
// and written once for each node and not once for each edge.
type label struct {
	from, to int // in comparison.ids
	kind     int // in versions.EdgeKinds
}

// compareLabels is D7's order: by (from, to, kind), field by field.
func compareLabels(a, b label) int {
	switch {
	case a.from != b.from:
		return cmp.Compare(a.from, b.from)
	case a.to != b.to:
		return cmp.Compare(a.to, b.to)
	}
	return cmp.Compare(a.kind, b.kind)
}

// A changedSign is a label whose two signs disagree.
type changedSign struct {
	label
	declared, observed Sign
}

// A comparison is the content of a record.
type comparison struct {
	ids []string // the NFC ids of both graphs, by UTF-16 code units (D7)

	// The classes (D2).
	changedSign           []changedSign
	declaredAndObserved   []label
	declaredNeverObserved []label
	observedButUndeclared []label

	Coverage // D4
}

// compare sets two admitted graphs against each other.
func compare(declaredGraph, observedGraph Graph) *comparison {
	var ids []string
	for _, g := range []Graph{declaredGraph, observedGraph} {
		for _, n := range g.Nodes {
			ids = append(ids, nfc.String(n.ID))
		}
	}
	slices.SortFunc(ids, canonical.Compare)
	ids = slices.Compact(ids)
	declared, observed := sideOf(declaredGraph, ids), sideOf(observedGraph, ids)

	c := &comparison{ids: ids, Coverage: Coverage{
		DeclaredEdges:            len(declared.Edges),
		ObservedEdges:            len(observed.Edges),
		DeclaredNodes:            len(declared.Nodes),
		ObservedNodes:            len(observed.Nodes),
		NodesInBoth:              len(declared.Nodes) + len(observed.Nodes) - len(ids),
		DeclaredEndpointCovered:  declared.edgesWithin(observed),
		ObservedEndpointDeclared: observed.edgesWithin(declared),
	}}
	c.classify(declared, observed)
	return c
}

// A side is one of the two graphs, with its labels.
type side struct {
	Graph
	hasNode []bool        // for each of comparison.ids
	labels  []labeledEdge // in D7's order
}

type labeledEdge struct {
	label
	edge int // its index in Edges
}

func sideOf(g Graph, ids []string) side {
	s := side{g, make([]bool, len(ids)), make([]labeledEdge, len(g.Edges))}
	position := make(map[string]int, len(g.Nodes)) // by id as given, which is how edges spell it
	for _, n := range g.Nodes {
		at, _ := slices.BinarySearchFunc(ids, nfc.String(n.ID), canonical.Compare)
		position[n.ID], s.hasNode[at] = at, true
	}
	for i, e := range g.Edges {
		s.labels[i] = labeledEdge{label{position[e.From], position[e.To], slices.Index(versions.EdgeKinds, string(e.Kind))}, i}
	}
	slices.SortFunc(s.labels, func(a, b labeledEdge) int { return compareLabels(a.label, b.label) })
	return s
}

// edgesWithin counts the side's edges that have both ends among the other's nodes (D4).
func (s side) edgesWithin(other side) (count int) {
	for _, l := range s.labels {
		if other.hasNode[l.from] && other.hasNode[l.to] {
			count++
		}
	}
	return count
}

// classify is D2. Both lists are in order, so one walk meets each label once,
// and leaves each class in order.
func (c *comparison) classify(declared, observed side) {
	abstain := Sign(declared.row().Abstain)
	c.declaredNeverObserved = make([]label, 0, len(declared.labels))
	c.observedButUndeclared = make([]label, 0, len(observed.labels))
	for d, o := declared.labels, observed.labels; len(d) > 0 || len(o) > 0; {
		switch {
		case len(o) == 0 || len(d) > 0 && compareLabels(d[0].label, o[0].label) < 0:
			c.declaredNeverObserved = append(c.declaredNeverObserved, d[0].label)
			d = d[1:]
		case len(d) == 0 || d[0].label != o[0].label:
			c.observedButUndeclared = append(c.observedButUndeclared, o[0].label)
			o = o[1:]
		default:
			c.addShared(d[0].label, declared.Edges[d[0].edge].Sign, observed.Edges[o[0].edge].Sign, abstain)
			d, o = d[1:], o[1:]
		}
	}
}

// addShared classifies and counts a label that is in both graphs. Only the
// version's abstaining sign says that none was supplied (D3).
func (c *comparison) addShared(l label, declared, observed, abstain Sign) {
	c.DeclaredAndObserved++
	switch {
	case declared == observed:
	case observed == abstain:
		c.DeclaredSignOnly++
	case declared == abstain:
		c.ObservedSignOnly++
	default:
		c.changedSign = append(c.changedSign, changedSign{l, declared, observed})
		return
	}
	c.declaredAndObserved = append(c.declaredAndObserved, l)
}

// entries spells the classes out for the caller.
func (c *comparison) entries() Classes {
	entryOf := func(l label) Entry {
		return Entry{From: c.ids[l.from], To: c.ids[l.to], Kind: EdgeKind(versions.EdgeKinds[l.kind])}
	}
	entriesOf := func(labels []label) []Entry {
		entries := make([]Entry, len(labels))
		for i, l := range labels {
			entries[i] = entryOf(l)
		}
		return entries
	}
	changed := make([]Entry, len(c.changedSign))
	for i, l := range c.changedSign {
		changed[i] = entryOf(l.label)
		changed[i].DeclaredSign, changed[i].ObservedSign = l.declared, l.observed
	}
	return Classes{changed, entriesOf(c.declaredAndObserved), entriesOf(c.declaredNeverObserved), entriesOf(c.observedButUndeclared)}
}
