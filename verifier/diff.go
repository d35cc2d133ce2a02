package verifier

import (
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
			r.requireEntryOrder(name, r.labels[last], l, offset)
		}
		if r.labels == nil {
			r.labels = make([]label, 0, (len(r.data)-r.pos)/smallestEntry+1)
		}
		r.labels = append(r.labels, l)
		r.ids.sides[l.from] |= classSides[which]
		r.ids.sides[l.to] |= classSides[which]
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
	if class == changedSign {
		r.requireSignsDiffer(l, declaredSign, observedSign, offset)
	}
	return l
}

// readLabelField reads the from, kind or to of an entry or an edge.
func (r *record) readLabelField(name string, l *label) {
	switch name {
	case "from":
		l.from = r.readID(`an edge's "from"`)
	case "to":
		l.to = r.readID(`an edge's "to"`)
	case "kind":
		l.kind = r.word("an edge's kind", versions.EdgeKinds)
	}
}

func (r *record) showLabel(l label) string {
	return fmt.Sprintf("the %s edge from %s to %s", versions.EdgeKinds[l.kind], r.idText(l.from).quote(), r.idText(l.to).quote())
}

// finishDiff applies what had to wait for the kind and the version.
func (r *record) finishDiff(row versions.Row) {
	r.requireRootOrder(r.order.diff, "")
	r.requireRoot("a diff record", rootClasses, rootCoverage, rootWindow)
	r.requireSignCounts(row)
	r.requireWords(r.signs, "sign", row.Record, row.Signs)
	r.requireSignsSupplied(row)
	r.requireDisjoint()
	if !r.failed(ruleMembership) {
		r.requireCounts(row)
	}
}
