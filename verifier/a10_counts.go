package verifier

import (
	"bytes"
	"cmp"
	"fmt"
	"strconv"

	"github.com/conform/conform/internal/versions"
)

// The counts of D4, in V4's order.
const (
	edgesInBoth = iota
	declaredEdges
	declaredEndpointCovered
	declaredNodes
	declaredSignOnly
	nodesInBoth
	observedEdges
	observedEndpointDeclared
	observedNodes
	observedSignOnly
)

var countNames = [...]string{
	"declared_and_observed", "declared_edges", "declared_endpoint_covered", "declared_nodes", "declared_sign_only",
	"nodes_in_both", "observed_edges", "observed_endpoint_declared", "observed_nodes", "observed_sign_only",
}

var signCounts = [...]int{declaredSignOnly, observedSignOnly}

// A count is one member of coverage.
type count struct {
	offset int // 0 if the record lacks it
	value  decimal
}

// A decimal is the digits of a whole number, with no leading zero. A count may
// have any length, and converting a long one would take more than linear time.
type decimal []byte

func decimalOf(n int) decimal { return strconv.AppendInt(nil, int64(n), 10) }

func (d decimal) compare(e decimal) int {
	return cmp.Or(cmp.Compare(len(d), len(e)), bytes.Compare(d, e))
}

// A tally is what the classes show of one graph, or of what two have in common.
type tally struct {
	edges   int // its labels
	covered int // those with both ends at edges of the other graph
	ends    int // the ids at either end of its labels
}

func (r *record) tally(of side) (t tally) {
	sides := r.ids.sides
	for which, c := range r.classes {
		if classSides[which]&of != of {
			continue
		}
		t.edges += len(c.labels)
		for _, l := range c.labels {
			if sides[l.from]&sides[l.to] == both {
				t.covered++
			}
		}
	}
	for _, s := range sides {
		if s&of == of {
			t.ends++
		}
	}
	return t
}

// requireCounts applies A10, clause by clause.
func (r *record) requireCounts(row versions.Row) {
	d, o, b := r.tally(declared), r.tally(observed), r.tally(both)

	r.bound(declaredEdges, exactly, decimalOf(d.edges), "the number of declared edges in the classes")
	r.bound(observedEdges, exactly, decimalOf(o.edges), "the number of observed edges in the classes")
	r.bound(edgesInBoth, exactly, decimalOf(b.edges), "the number of edges in the classes declared_and_observed and changed_sign")

	r.bound(declaredEndpointCovered, atLeast, decimalOf(d.covered), "the number of declared edges both of whose ends are on observed edges")
	r.bound(declaredEndpointCovered, atMost, decimalOf(d.edges), "the number of declared edges")
	r.bound(observedEndpointDeclared, atLeast, decimalOf(o.covered), "the number of observed edges both of whose ends are on declared edges")
	r.bound(observedEndpointDeclared, atMost, decimalOf(o.edges), "the number of observed edges")

	r.bound(declaredNodes, atLeast, decimalOf(d.ends), "the number of nodes on declared edges")
	r.bound(observedNodes, atLeast, decimalOf(o.ends), "the number of nodes on observed edges")
	r.bound(nodesInBoth, atLeast, decimalOf(b.ends), "the number of nodes that are on both a declared and an observed edge")
	r.bound(nodesInBoth, atMost, r.counts[declaredNodes].value, "the count declared_nodes")
	r.bound(nodesInBoth, atMost, r.counts[observedNodes].value, "the count observed_nodes")

	if row.SignCounts {
		r.requireSignCountSum()
	}
}

func (r *record) requireSignCountSum() {
	const why = "the number of edges in the class declared_and_observed"
	limit := decimalOf(len(r.classes[declaredAndObserved].labels))
	sum := 0
	for _, which := range signCounts {
		if r.bound(which, atMost, limit, why); r.failed(ruleCounts) {
			return
		}
		n, _ := strconv.Atoi(string(r.counts[which].value)) // it is no more than a length
		sum += n
	}
	r.boundCount("declared_sign_only plus observed_sign_only", count{r.counts[declaredSignOnly].offset, decimalOf(sum)}, atMost, limit, why)
}

// A relation is how a count must stand to another number.
type relation string

const (
	exactly relation = "exactly"
	atLeast relation = "at least"
	atMost  relation = "at most"
)

func (r *record) bound(which int, rel relation, required decimal, why string) {
	r.boundCount(countNames[which], r.counts[which], rel, required, why)
}

func (r *record) boundCount(name string, c count, rel relation, required decimal, why string) {
	order := c.value.compare(required)
	if order == 0 || order > 0 && rel == atLeast || order < 0 && rel == atMost || r.failed(ruleCounts) {
		return
	}
	r.note(ruleCounts, c.offset, fmt.Sprintf("%s is %s, but must be %s %s, %s", name, excerpt([]byte(c.value)), rel, excerpt([]byte(required)), why))
	r.fault.stored, r.fault.required = string(c.value), string(required)
}
