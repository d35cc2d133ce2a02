package verifier

import (
	"fmt"

	"github.com/conform/conform/internal/versions"
)

func (r *record) readNodes() {
	var previous id
	started := false
	r.list("nodes", func(offset int) {
		node := r.readNode()
		if r.failed(ruleOrder) {
			return
		}
		if started {
			r.requireNodeOrder(previous, node, offset)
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
		if started {
			r.requireEdgeOrder(previous, e, offset)
		}
		r.requireEndsListed(e, offset)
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
	r.requireRootOrder(r.order.envelope, " in "+what)
	r.requireRoot(what, rootNodes, rootEdges)
	if r.fault.rule == ruleShape {
		r.requireDistinctRoot()
	}
	r.requireWords(r.nodeKinds, "node kind", row.Graph, row.NodeKinds)
	r.requireWords(r.signs, "sign", row.Graph, row.Signs)
}
