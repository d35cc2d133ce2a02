package verifier

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/conform/conform/internal/versions"
)

// This file is A9: every edge is where it can be.

// requireEndsListed requires both ends of an envelope's edge to be among its nodes.
func (r *record) requireEndsListed(e edge, offset int) {
	for _, end := range [...]id{e.from, e.to} {
		if r.ids.sides[end]&listed == 0 && !r.failed(ruleMembership) {
			r.note(ruleMembership, offset, fmt.Sprintf("%s names %s, which is not among the nodes", r.showEdge(e), r.idText(end).quote()))
		}
	}
}

// requireSignsDiffer judges an entry of changed_sign (D2).
func (r *record) requireSignsDiffer(l label, declared, observed text, offset int) {
	if !r.failed(ruleMembership) && bytes.Equal(declared, observed) {
		r.note(ruleMembership, offset, fmt.Sprintf("%s is listed as having changed sign, but both its signs are %s", r.showLabel(l), declared.quote()))
	}
}

// requireSignsSupplied requires that no sign in changed_sign abstains (D3).
func (r *record) requireSignsSupplied(row versions.Row) {
	for _, sign := range r.signs {
		if sign.word.is(row.Abstain) {
			r.note(ruleMembership, sign.offset, fmt.Sprintf("an edge is listed as having changed sign, but %q means that no sign was supplied", row.Abstain))
		}
	}
}

// requireDisjoint looks for a label in two classes.
func (r *record) requireDisjoint() {
	if r.failed(ruleOrder) {
		return
	}
	kinds := make([]kindSet, len(r.ids.spans))
	for later, b := range r.classes {
		for earlier, a := range r.classes[:later] {
			if i := r.firstShared(a.labels, b.labels, kinds); i >= 0 {
				r.note(ruleMembership, r.elementOffset(b.offset, i), fmt.Sprintf("%s is listed in both %s and %s, but an edge has one class",
					r.showLabel(b.labels[i]), classNames[earlier], classNames[later]))
			}
		}
	}
}

// A kindSet has bit k set if it holds the edge kind k.
type kindSet uint8

// firstShared returns the index of the first label of b that a has too, or -1.
// Both are sorted, so it merges them, a run of labels with one from at a time.
// It borrows kinds, which has an empty set for each id.
func (r *record) firstShared(a, b []label, kinds []kindSet) int {
	total := len(b)
	for len(a) > 0 && len(b) > 0 {
		switch order := compareUTF16(r.idText(a[0].from), r.idText(b[0].from)); {
		case order < 0:
			a = a[runLength(a):]
		case order > 0:
			b = b[runLength(b):]
		default:
			m, n := runLength(a), runLength(b)
			if i := firstSharedInRun(a[:m], b[:n], kinds); i >= 0 {
				return total - len(b) + i
			}
			a, b = a[m:], b[n:]
		}
	}
	return -1
}

// runLength counts the labels at the start that have the same from.
func runLength(labels []label) int {
	n := 1
	for n < len(labels) && labels[n].from == labels[0].from {
		n++
	}
	return n
}

func firstSharedInRun(a, b []label, kinds []kindSet) int {
	for _, l := range a {
		kinds[l.to] |= 1 << l.kind
	}
	shared := slices.IndexFunc(b, func(l label) bool { return kinds[l.to]&(1<<l.kind) != 0 })
	for _, l := range a {
		kinds[l.to] = 0
	}
	return shared
}

// elementOffset finds an element of the array at offset again.
func (r *record) elementOffset(offset, index int) int {
	s := scanner{data: r.data, pos: offset}
	for array := s.open(']'); s.more(&array) && index > 0; index-- {
		s.value()
	}
	return s.pos
}
