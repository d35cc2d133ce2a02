package verifier

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/conform/conform/internal/versions"
)

// The members of G3.
var (
	nodeShape = newShape("a node", "id", "kind", "labels", "level")
	edgeShape = newShape("an edge", "from", "kind", "provenance", "sign", "to")
)

func (r *record) readNodes() {
	var previous id
	started := false
	r.list("nodes", func(offset int) {
		node := r.readNode()
		if r.failed(ruleOrder) {
			return
		}
		if order := compareUTF8(r.idText(previous), r.idText(node)); started && order >= 0 { // G4
			r.note(ruleOrder, offset, unsorted("nodes", order, r.idText(previous).quote(), r.idText(node).quote()))
		}
		r.ids.sides[node] |= listed
		previous, started = node, true
	})
}

func (r *record) readNode() (node id) {
	r.object(nodeShape, func(_ int, name string) {
		switch name {
		case "id":
			node = r.readID("a node's id")
		case "kind":
			r.versionedWord("a node's kind", &r.nodeKinds)
		case "labels":
			r.anyObject("a node's labels")
		case "level":
			r.word("a node's level", versions.Levels)
		}
	})
	return node
}

// An edge is what G4 sorts an envelope's edges by.
type edge struct {
	label
	provenance uint8 // an index into versions.Provenances
}

// readEdges relies on the nodes having been read: otherwise A5 or A6 fails.
func (r *record) readEdges() {
	var previous edge
	started := false
	r.list("edges", func(offset int) {
		e := r.readEdge()
		if r.failed(ruleOrder) {
			return
		}
		order := cmp.Or(r.compareLabels(previous.label, e.label, compareUTF8), cmp.Compare(previous.provenance, e.provenance))
		if started && order >= 0 { // G4
			r.note(ruleOrder, offset, unsorted("edges", order, r.showEdge(previous), r.showEdge(e)))
		}
		for _, end := range [...]id{e.from, e.to} {
			if r.ids.sides[end]&listed == 0 && !r.failed(ruleMembership) {
				r.note(ruleMembership, offset, fmt.Sprintf("%s names %s, which is not among the nodes", r.showEdge(e), r.idText(end).quote()))
			}
		}
		previous, started = e, true
	})
}

func (r *record) readEdge() (e edge) {
	r.object(edgeShape, func(_ int, name string) {
		switch name {
		case "provenance":
			e.provenance = r.word("an edge's provenance", versions.Provenances)
		case "sign":
			r.versionedWord("an edge's sign", &r.signs)
		default:
			r.readLabelField(name, &e.label)
		}
	})
	return e
}

func (r *record) showEdge(e edge) string {
	return fmt.Sprintf("%s (%s)", r.showLabel(e.label), versions.Provenances[e.provenance])
}

// finishEnvelope applies what had to wait for the kind and the version.
func (r *record) finishEnvelope(row versions.Row) {
	const what = `a graph envelope (a record without "classes")`
	r.requireOrder(r.envelopeOrder, " in "+what)
	r.requireRoot(what, rootNodes, rootEdges)
	if r.fault.rule == ruleShape {
		r.requireDistinctRoot()
	}
	r.requireWords(r.nodeKinds, "node kind", row.Graph, row.NodeKinds)
	r.requireWords(r.signs, "sign", row.Graph, row.Signs)
}

// requireDistinctRoot looks for a repeat among members that G3 does not know.
// They may stand in any order, yet a repeat is A5's fault and not A6's. Only an
// envelope that fails anyway has any, so this is left to a second reading.
func (r *record) requireDistinctRoot() {
	offsets := make([]int, 0, r.unknowns)
	s := scanner{data: r.data}
	for object := s.open('}'); s.more(&object); s.value() {
		name, offset := s.name()
		if which := slices.IndexFunc(rootNames[:], name.is); which < 0 {
			offsets = append(offsets, offset)
		} else if last := r.root[which].offset; last != offset {
			r.note(ruleCanonical, last, misplaced(name, name))
			return
		}
	}
	compare := func(a, b int) int { return compareSpellings(r.data[a+1:], r.data[b+1:]) }
	slices.SortFunc(offsets, compare)
	for i := 1; i < len(offsets); i++ {
		if a, b := offsets[i-1], offsets[i]; compare(a, b) == 0 {
			name := r.data[a+1 : closingQuote(r.data, a)]
			r.note(ruleCanonical, max(a, b), misplaced(name, name))
			return
		}
	}
}

// compareSpellings orders the strings that a and b start in by their bytes. It
// reads no further than they agree, so one long name cannot slow a sort down.
func compareSpellings(a, b []byte) int {
	escaped := false
	for i := 0; ; i++ {
		if a[i] != b[i] || a[i] == '"' && !escaped {
			return cmp.Compare(a[i], b[i])
		}
		escaped = a[i] == '\\' && !escaped
	}
}
