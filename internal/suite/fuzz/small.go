package fuzz

import (
	"slices"

	"github.com/conform/conform/internal/jsontree"
	"github.com/conform/conform/internal/suite/adapter"
	"github.com/conform/conform/internal/suite/needs"
	"github.com/conform/conform/internal/suite/protocol"
	"github.com/conform/conform/internal/suite/shrink"
	"github.com/conform/conform/internal/versions"
)

// small returns a random request that the target can be asked. It is valid: faults come by mutation.
func (g *generator) small() protocol.Request {
	for {
		if request := g.request(protocol.OpNamed(g.claims.Ops[0]), g.claims.Versions); needs.Askable(request, g.claims.Abilities) {
			return request
		}
		g.fragments = append(g.fragments, "a") // the awkward ones may be past what the target claims
	}
}

// request fills each input of an op by its kind.
func (g *generator) request(op protocol.Op, graphVersions []int) protocol.Request {
	request := jsontree.Obj("op", op.Name)
	var shared sketch
	if op.Versioned() {
		shared = g.sketch(pick(g, graphVersions...))
		request = request.With("schema_version", jsontree.Int(shared.row.Graph))
		if shared.row.NamesAlgorithm && (g.oneIn(2) || !g.claims.HasAlgorithm(versions.DefaultAlgorithm)) {
			request = request.With("algorithm", pick(g, g.claims.Digests()...))
		}
	}
	var text string // the latest record or body
	for _, in := range op.Inputs {
		var v any
		switch in.Kind {
		case protocol.ValueInput:
			v = g.object(3)
		case protocol.GraphInput:
			v = g.graph(shared, in.Member)
		case protocol.OptionsInput:
			v = jsontree.Obj("window", g.object(2))
		case protocol.RecordInput:
			text = g.record()
			v = text
		case protocol.HashInput:
			v = rightHash(text)
		case protocol.BodyInput:
			text = g.forText().body(text)
			v = text
		case protocol.EngineInput:
			v = pick(g, engines(g.claims)...)
		case protocol.PathsInput:
			v = []any{}
		}
		request = request.With(in.Member, v)
	}
	return request
}

// record returns a valid diff record or envelope.
func (g *generator) record() string {
	writer := protocol.OpNamed(pick(g, protocol.Diff, protocol.Diff, protocol.EncodeGraph))
	alwaysVerified := []int{1, 2, 3}
	answer, _ := adapter.Solve(g.request(writer, slices.Concat(alwaysVerified, g.claims.Versions)))
	return answer.Bytes
}

func rightHash(record string) string { return shrink.VerifyRequest(record).Text("hash") }

// body returns a new body or, given one, a body that agrees with it or nearly.
func (g *generator) body(other string) string {
	if other == "" {
		return pick(g, g.spell(g.value(4)), g.spell(g.object(3)), g.spell(g.array(3)), g.form())
	}
	for range pick(g, 0, 1, 1, 2) {
		other = g.changedBody(other)
	}
	return g.rearranged(other).(string)
}

// A sketch holds the ids and labels from which each graph of a request takes some, so that they overlap.
type sketch struct {
	row    versions.Row
	ids    []string
	labels []label
}

// A label is an edge between two ids, by their indexes (D1).
type label struct {
	from, to int
	kind     string
}

func (g *generator) sketch(version int) sketch {
	s := sketch{ids: g.names(1 + g.size(6, 512))}
	s.row, _ = versions.OfGraph(version)
	for range g.size(6+2*len(s.ids), 1024) {
		l := label{g.below(len(s.ids)), g.below(len(s.ids)), pick(g, versions.EdgeKinds...)}
		if len(s.labels) > 0 { // ties and mirror images
			other := pick(g, s.labels...)
			l = pick(g, l, l, l, label{other.from, l.to, l.kind}, label{other.from, other.to, l.kind}, label{other.to, other.from, other.kind})
		}
		if !slices.Contains(s.labels, l) {
			s.labels = append(s.labels, l)
		}
	}
	return s
}

// graph returns an admissible graph that has most of the labels, and some idle
// nodes. If its member is named after a provenance, its edges have only that.
func (g *generator) graph(s sketch, member string) jsontree.Object {
	ids := mapped(s.ids, func(id string) string { return pick(g, id, g.respelled(id)) })
	nodes, edges, used := []any{}, []any{}, make([]bool, len(ids))
	eighths := pick(g, 0, 3, 5, 5, 7, 7, 7, 8, 8, 8)
	for _, l := range s.labels {
		for _, provenance := range versions.Provenances {
			if member != provenance && slices.Contains(versions.Provenances, member) || g.below(8) >= eighths {
				continue
			}
			edge := jsontree.Obj("from", ids[l.from], "to", ids[l.to], "kind", l.kind, "provenance", provenance, "sign", pick(g, s.row.Signs...))
			if g.oneIn(5) {
				edge = edge.With("weight", pick[any](g, nil, jsontree.Int(g.below(3))))
			}
			edges, used[l.from], used[l.to] = append(edges, edge), true, true
		}
	}
	for i, id := range ids {
		node := jsontree.Obj("id", id, "kind", pick(g, s.row.NodeKinds...), "level", pick(g, versions.Levels...), "labels", jsontree.Obj())
		if g.oneIn(1 + len(ids)) {
			node = node.With("labels", g.object(2))
		}
		if used[i] || g.oneIn(2) {
			nodes = append(nodes, node)
		}
	}
	return jsontree.Obj("schema_version", jsontree.Int(s.row.Graph), "nodes", shuffled(g, nodes), "edges", shuffled(g, edges))
}
