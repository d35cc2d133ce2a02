package verifier

import (
	"cmp"
	"fmt"
)

// This file is A8: every list ascends strictly. Each element is compared with
// the one before it as soon as it is read.

// requireEntryOrder judges an entry of a class (D7).
func (r *record) requireEntryOrder(class string, previous, l label, offset int) {
	if order := r.compareLabels(previous, l, compareUTF16); order >= 0 {
		r.note(ruleOrder, offset, unsorted(class, order, r.showLabel(previous), r.showLabel(l)))
	}
}

// requireNodeOrder judges a node of an envelope (G4).
func (r *record) requireNodeOrder(previous, node id, offset int) {
	if order := compareUTF8(r.idText(previous), r.idText(node)); order >= 0 {
		r.note(ruleOrder, offset, unsorted("nodes", order, r.idText(previous).quote(), r.idText(node).quote()))
	}
}

// requireEdgeOrder judges an edge of an envelope (G4).
func (r *record) requireEdgeOrder(previous, e edge, offset int) {
	if order := cmp.Or(r.compareLabels(previous.label, e.label, compareUTF8), cmp.Compare(previous.provenance, e.provenance)); order >= 0 {
		r.note(ruleOrder, offset, unsorted("edges", order, r.showEdge(previous), r.showEdge(e)))
	}
}

// compareLabels orders labels by (from, to, kind), field by field.
func (r *record) compareLabels(a, b label, compare func(a, b text) int) int {
	switch {
	case a.from != b.from:
		return compare(r.idText(a.from), r.idText(b.from))
	case a.to != b.to:
		return compare(r.idText(a.to), r.idText(b.to))
	}
	return cmp.Compare(a.kind, b.kind)
}

// unsorted words an A8 fault; order is how previous compares with current.
func unsorted(list string, order int, previous, current string) string {
	if order == 0 {
		return fmt.Sprintf("%s lists %s twice", list, current)
	}
	return fmt.Sprintf("%s is not in sorted order: %s comes after %s", list, current, previous)
}
