package fuzz

import (
	"strings"

	"github.com/conform/conform/internal/jsontree"
	"github.com/conform/conform/internal/nfc"
	"github.com/conform/conform/internal/suite/generate"
	"github.com/conform/conform/internal/suite/protocol"
	"github.com/conform/conform/internal/versions"
)

var (
	nodeMembers = []string{"id", "kind", "labels", "level"}
	edgeMembers = []string{"from", "kind", "provenance", "sign", "to"}
)

// A label is an edge between two ids, by their indexes (D1).
type label struct {
	from, to int
	kind     string
}

// idsAndLabels returns those from which each graph of a request takes some.
func (g *generator) idsAndLabels() (ids []string, labels []label) {
	n, m := g.size(7, 512), g.size(12, 1024)
	if n > 7 {
		m = g.below(2 * n)
	}
	for n*n*len(versions.EdgeKinds) < m {
		n++
	}
	ids = g.names(n)
	if g.oneIn(5) { // labels that are one string once their fields are joined
		a, b, joint := g.shortText(), g.shortText(), pick(g, generate.Separators...)
		ids = distinct(append([]string{a, b + joint + b, a + joint + b, b}, ids...))
		if len(ids) >= 4 {
			labels = []label{{0, 1, "read"}, {2, 3, "read"}}
		}
	}
	seen := map[label]bool{{0, 1, "read"}: labels != nil, {2, 3, "read"}: labels != nil}
	for range m {
		l := label{g.below(len(ids)), g.below(len(ids)), pick(g, versions.EdgeKinds...)}
		if len(labels) > 0 { // ties, mirror images and loops
			other := pick(g, labels...)
			l = pick(g, l, l, l, label{other.from, l.to, l.kind}, label{other.from, other.to, l.kind}, label{other.to, other.from, other.kind})
		}
		if !seen[l] {
			labels, seen[l] = append(labels, l), true
		}
	}
	return ids, labels
}

func distinct(ids []string) (kept []string) {
	seen := map[string]bool{}
	for _, id := range ids {
		if key := nfc.String(id); !seen[key] {
			kept, seen[key] = append(kept, id), true
		}
	}
	return kept
}

// graph returns an admissible graph that has most of the labels, and some idle nodes.
func (g *generator) graph(version int, ids []string, labels []label, provenances ...string) jsontree.Object {
	row, _ := versions.OfGraph(version)
	spelled := make([]string, len(ids))
	for i, id := range ids {
		spelled[i] = pick(g, id, id, nfc.String(id), decomposed(id))
	}
	nodes, edges, used := []any{}, []any{}, make([]bool, len(ids))
	share := pick(g, 0, 3, 5, 5, 7, 7, 7, 8, 8, 8) // in eighths
	for _, l := range labels {
		for _, provenance := range provenances {
			if g.below(8) < share {
				used[l.from], used[l.to] = true, true
				edges = append(edges, g.edge(row, spelled[l.from], spelled[l.to], l.kind, provenance))
			}
		}
	}
	for i, id := range spelled {
		if used[i] || g.oneIn(2) {
			nodes = append(nodes, g.node(row, id, len(ids)))
		}
	}
	return g.varyMembers(graphOf(version, shuffled(g, nodes), shuffled(g, edges)), "algorithm", "window", "classes")
}

func graphOf(version int, nodes, edges []any) jsontree.Object {
	return jsontree.Obj("schema_version", jsontree.Int(version), "nodes", nodes, "edges", edges)
}

func (g *generator) node(row versions.Row, id string, among int) jsontree.Object {
	var labels any = jsontree.Obj()
	if g.oneIn(1 + among) {
		labels = g.object()
	}
	node := jsontree.Obj("id", id, "kind", pick(g, row.NodeKinds...), "level", pick(g, versions.Levels...), "labels", labels)
	return g.varyMembers(node, "name", "weight", "sign")
}

func (g *generator) edge(row versions.Row, from, to, kind, provenance string) jsontree.Object {
	edge := jsontree.Obj("from", from, "to", to, "kind", kind, "provenance", provenance, "sign", pick(g, row.Signs...))
	if g.oneIn(5) {
		edge = edge.With("weight", g.weight(""))
	}
	return g.varyMembers(edge, "id", "labels", "declared_sign")
}

// weight returns a weight with the sign given: one that is admitted, or with "-" one that is not.
func (g *generator) weight(sign string) any {
	if g.claims.Has(protocol.Float) && g.oneIn(3) {
		return jsontree.Obj("$float", sign+pick(g, "0.5", "1.0", "2.5", "1.0e-300", "1.0e300"))
	}
	digits := strings.TrimPrefix(g.digits(g.claims.Has(protocol.BigInt)), "-")
	switch {
	case sign == "" && g.oneIn(4):
		return pick[any](g, nil, jsontree.Int(0))
	case digits == "0" || digits == "9223372036854775808":
		digits = "1"
	}
	return g.tagged(sign + digits)
}

// varyMembers now and then reorders an object, or adds one of these members, which must be ignored.
func (g *generator) varyMembers(object jsontree.Object, unknown ...string) jsontree.Object {
	if g.oneIn(25) && !g.asIs {
		object = object.With(pick(g, unknown...), pick(g, g.anyType(), "sha512"))
	}
	if g.oneIn(8) {
		object = shuffled(g, object)
	}
	return object
}

func (g *generator) encodeGraph(version int) protocol.Request {
	ids, labels := g.idsAndLabels()
	graph := g.graph(version, ids, labels, pick(g, versions.Provenances, versions.Provenances[:1], versions.Provenances[1:])...)
	return g.withAlgorithm(version, jsontree.Obj("op", protocol.EncodeGraph, "schema_version", jsontree.Int(version), "graph", graph))
}

func (g *generator) diff(version int) protocol.Request {
	ids, labels := g.idsAndLabels()
	var window any = jsontree.Obj()
	if g.oneIn(2) {
		window = g.object()
	}
	return g.withAlgorithm(version, jsontree.Obj("op", protocol.Diff, "schema_version", jsontree.Int(version),
		"declared", g.graph(version, ids, labels, "declared"), "observed", g.graph(version, ids, labels, "observed"),
		"options", jsontree.Obj("window", window)))
}

func (g *generator) withAlgorithm(version int, request protocol.Request) protocol.Request {
	switch row, _ := versions.OfGraph(version); {
	case g.oneIn(2) && g.claims.HasAlgorithm(versions.DefaultAlgorithm):
		return request
	case row.NamesAlgorithm:
		return request.With("algorithm", pick(g, g.claims.Digests()...))
	}
	return request.With("algorithm", versions.DefaultAlgorithm)
}
