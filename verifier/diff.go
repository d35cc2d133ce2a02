package verifier

import (
	"bytes"
	"cmp"
	"fmt"

	"github.com/conform/conform/internal/versions"
)

// The classes of D2, in V4's order.
const (
	changedSign = iota
	declaredAndObserved
	declaredNeverObserved
	observedButUndeclared
)

var (
	classNames = [...]string{"changed_sign", "declared_and_observed", "declared_never_observed", "observed_but_undeclared"}
	classSides = [...]side{both, both, declared, observed}

	classesShape     = newShape("classes", classNames[:]...)
	entryShape       = newShape("an entry of this class", "from", "kind", "to")
	changedSignShape = newShape("an entry of changed_sign", "declared_sign", "from", "kind", "observed_sign", "to")
)

// A label is what makes an edge itself (D1).
type label struct {
	from, to id
	kind     uint8 // an index into versions.EdgeKinds
}

// A class is one array of a diff record's classes.
type class struct {
	offset int
	labels []label
}

func (r *record) readClass(which int, name string) {
	start, first := r.pos, len(r.labels)
	r.list(name, func(offset int) {
		l := r.readEntry(which)
		if r.failed(ruleOrder) {
			return
		}
		if last := len(r.labels) - 1; last >= first {
			if order := r.compareLabels(r.labels[last], l, compareUTF16); order >= 0 { // D7
				r.note(ruleOrder, offset, unsorted(name, order, r.showLabel(r.labels[last]), r.showLabel(l)))
			}
		}
		if r.labels == nil {
			r.labels = make([]label, 0, (len(r.data)-r.pos)/smallestEntry+1)
		}
		r.labels = append(r.labels, l)
		r.ids.sides[l.from] |= classSides[which]
		r.ids.sides[l.to] |= classSides[which]
		if which != changedSign && !r.failed(ruleOrder) {
			r.readStretch(offset, classSides[which])
		}
	})
	r.classes[which] = class{offset: start, labels: r.labels[first:]}
}

func (r *record) readEntry(class int) (l label) {
	offset, sh := r.pos, entryShape
	if class == changedSign {
		sh = changedSignShape
	}
	var declaredSign, observedSign text
	r.object(sh, func(_ int, name string) {
		switch name {
		case "declared_sign":
			declaredSign = r.versionedWord(name, &r.signs)
		case "observed_sign":
			observedSign = r.versionedWord(name, &r.signs)
		default:
			r.readLabelField(name, &l)
		}
	})
	if class == changedSign && !r.failed(ruleMembership) && bytes.Equal(declaredSign, observedSign) { // D2
		r.note(ruleMembership, offset, fmt.Sprintf("%s is listed as having changed sign, but both its signs are %s", r.showLabel(l), declaredSign.quote()))
	}
	return l
}

// readLabelField reads the from, kind or to of an entry or an edge.
func (r *record) readLabelField(name string, l *label) {
	switch name {
	case "from":
		l.from = r.readFrom()
	case "to":
		l.to = r.readID(`an edge's "to"`)
	case "kind":
		l.kind = r.word("an edge's kind", versions.EdgeKinds)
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

func (r *record) showLabel(l label) string {
	return fmt.Sprintf("the %s edge from %s to %s", versions.EdgeKinds[l.kind], r.idText(l.from).quote(), r.idText(l.to).quote())
}

// unsorted words an A8 fault; order is how previous compares with current.
func unsorted(list string, order int, previous, current string) string {
	if order == 0 {
		return fmt.Sprintf("%s lists %s twice", list, current)
	}
	return fmt.Sprintf("%s is not in sorted order: %s comes after %s", list, current, previous)
}

// finishDiff applies what had to wait for the kind and the version.
func (r *record) finishDiff(row versions.Row) {
	r.requireOrder(r.diffOrder, "")
	r.requireRoot("a diff record", rootClasses, rootCoverage, rootWindow)
	r.requireSignCounts(row)
	r.requireWords(r.signs, "sign", row.Record, row.Signs)
	for _, sign := range r.signs {
		if sign.word.is(row.Abstain) { // D3
			r.note(ruleMembership, sign.offset, fmt.Sprintf("an edge is listed as having changed sign, but %q means that no sign was supplied", row.Abstain))
		}
	}
	r.requireDisjoint()
	if !r.failed(ruleMembership) {
		r.requireCounts(row)
	}
}
