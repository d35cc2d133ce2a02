package connectome

import (
	"fmt"

	"github.com/conform/conform/internal/versions"
)

// encode writes the record (D7). The names of its members are fixed, so they
// stand here in V4's order. Group V writes the ids, the counts and the window.
// Nothing enters the record but what is written here (D8).
func (c *comparison) encode(row versions.Row, algorithm Algorithm, window []byte) []byte {
	ids := make([][]byte, len(c.ids))
	for i, id := range c.ids {
		ids[i] = appendAdmitted(nil, id)
	}
	appendChangedSign := func(b []byte, l changedSign) []byte {
		return fmt.Appendf(b, `{"declared_sign":"%s","from":%s,"kind":"%s","observed_sign":"%s","to":%s}`,
			l.declared, ids[l.from], versions.EdgeKinds[l.kind], l.observed, ids[l.to])
	}
	appendEntry := func(b []byte, l label) []byte { // without fmt, since these are nearly all of a large record
		b = append(append(b, `{"from":`...), ids[l.from]...)
		b = append(append(b, `,"kind":"`...), versions.EdgeKinds[l.kind]...)
		b = append(append(b, `","to":`...), ids[l.to]...)
		return append(b, '}')
	}

	b := append(make([]byte, 0, c.likelySize()+len(window)), '{')
	if row.NamesAlgorithm {
		b = fmt.Appendf(b, `"algorithm":"%s",`, algorithm)
	}
	b = appendArray(append(b, `"classes":{"changed_sign":`...), c.changedSign, appendChangedSign)
	b = appendArray(append(b, `,"declared_and_observed":`...), c.declaredAndObserved, appendEntry)
	b = appendArray(append(b, `,"declared_never_observed":`...), c.declaredNeverObserved, appendEntry)
	b = appendArray(append(b, `,"observed_but_undeclared":`...), c.observedButUndeclared, appendEntry)
	b = appendAdmitted(append(b, `},"coverage":`...), c.members(row))
	return fmt.Appendf(b, `,"schema_version":%d,"window":%s}`, row.Record, window)
}

// likelySize saves copying a large record as it grows. It has no bearing on the bytes.
func (c *comparison) likelySize() int {
	size := 1024
	for _, class := range [][]label{c.declaredAndObserved, c.declaredNeverObserved, c.observedButUndeclared} {
		for _, l := range class {
			size += len(`{"from":"","kind":"supervise","to":""},`) + len(c.ids[l.from]) + len(c.ids[l.to])
		}
	}
	return size
}

// members returns the counts that a version's records hold (D4).
func (c Coverage) members(row versions.Row) map[string]int {
	counts := map[string]int{
		"declared_and_observed":      c.DeclaredAndObserved,
		"declared_edges":             c.DeclaredEdges,
		"declared_endpoint_covered":  c.DeclaredEndpointCovered,
		"declared_nodes":             c.DeclaredNodes,
		"nodes_in_both":              c.NodesInBoth,
		"observed_edges":             c.ObservedEdges,
		"observed_endpoint_declared": c.ObservedEndpointDeclared,
		"observed_nodes":             c.ObservedNodes,
	}
	if row.SignCounts {
		counts["declared_sign_only"] = c.DeclaredSignOnly
		counts["observed_sign_only"] = c.ObservedSignOnly
	}
	return counts
}
