package fuzz

import (
	"slices"
	"strings"

	"github.com/conform/conform/internal/jsontree"
	"github.com/conform/conform/internal/suite/generate"
	"github.com/conform/conform/internal/suite/protocol"
	"github.com/conform/conform/internal/suite/shrink"
	"github.com/conform/conform/internal/versions"
)

// confusables holds groups of texts that differ, although they look alike or have the same 32-bit hash.
var confusables = slices.Concat(
	mapped(generate.LookAlikes, func(group generate.Group) []string { return group.Texts }),
	mapped(generate.Collisions, func(c generate.Collision) []string { return []string{c.A, c.B} }))

// textsLike returns the other texts of the group that holds s, if one does.
func textsLike(s string) []string {
	for _, group := range confusables {
		if i := slices.Index(group, s); i >= 0 {
			return without(group, i)
		}
	}
	return nil
}

// groupsInCase lets DefaultCases put each group to each operation several times.
const groupsInCase = 4

// equality puts some groups to every test of equality: first as they are, and
// then with one text in the place of another.
func (g *generator) equality(turn int) (requests []protocol.Request) {
	g.large = 0
	var all []string
	for i := range groupsInCase {
		group := inTurn(confusables, turn*groupsInCase+i)
		if g.oneIn(4) {
			before, after := pick(g, "", "srv/", filler(40)), pick(g, "", "/x")
			group = mapped(group, func(s string) string { return before + s + after })
		}
		all = append(all, group...)
		switch g.op {
		case protocol.Compare:
			requests = append(requests, g.compareConfusables(group))
		case protocol.Verify:
			requests = append(requests, g.confusableEndHeld(group))
		case protocol.EncodeGraph, protocol.Diff:
			requests = append(requests, g.confusableEnd(g.writer(), shuffled(g, group)))
		}
	}
	if g.op == protocol.Compare {
		return requests
	}
	// Either sort may come last, since some targets are asked only that one.
	return slices.Insert(requests, pick(g, 0, len(requests)), g.held(g.confusablesTogether(g.writer(), distinct(all))))
}

// confusablesTogether has the texts as keys, elements, ids and ends, where none repeats another.
func (g *generator) confusablesTogether(w writer, texts []string) protocol.Request {
	object := jsontree.Obj("elements", jsontree.Strings(shuffled(g, texts)))
	for _, text := range shuffled(g, texts) {
		object = object.With(text, text)
	}
	if w.op == protocol.EncodeValue {
		return g.carry(w, object)
	}
	row, _ := versions.OfGraph(w.version)
	request := g.request(w, func(provenance string) jsontree.Object {
		nodes, edges := []any{plainNode("hub").With("labels", object)}, []any{}
		for _, id := range shuffled(g, texts) {
			if w.op == protocol.EncodeGraph || !g.oneIn(3) {
				nodes = append(nodes, plainNode(id))
				edges = append(edges, plainEdge(id, "hub", "read", provenance, pick(g, row.Signs...)), plainEdge("hub", id, "read", provenance, "deny"))
			}
		}
		return graphOf(w.version, nodes, edges)
	})
	if w.op == protocol.Diff {
		return withCarried(request, object)
	}
	return request
}

// confusableEnd has an edge to the first text, and a node for each of the others, or for just one.
func (g *generator) confusableEnd(w writer, texts []string) protocol.Request {
	faulty := pick(g, "declared", "observed")
	ids := pick(g, texts[1:], texts[1:2])
	return g.request(w, func(provenance string) jsontree.Object {
		edge := plainEdge(ids[0], ids[0], "read", provenance, "deny")
		if w.op == protocol.EncodeGraph || provenance == faulty {
			edge = edge.With(pick(g, "from", "to"), texts[0])
		}
		return graphOf(w.version, mapped(ids, func(id string) any { return plainNode(id) }), []any{edge})
	})
}

// confusableEndHeld is confusableEnd for an envelope (A9).
func (g *generator) confusableEndHeld(group []string) protocol.Request {
	w, texts := writer{protocol.EncodeGraph, g.heldVersion()}, shuffled(g, group)
	held := written(g.request(w, func(provenance string) jsontree.Object {
		return graphOf(w.version, []any{plainNode(texts[0])}, []any{plainEdge(texts[0], texts[0], "read", provenance, "deny")})
	}))
	end := pick(g, `"from":"`, `"to":"`)
	return shrink.VerifyRequest(strings.Replace(held, end+unquoted(texts[0]), end+unquoted(texts[1]), 1))
}

// compareConfusables sets each text against another: as a value, a key and an element, and in documents and forms.
func (g *generator) compareConfusables(group []string) protocol.Request {
	engine := g.engine()
	everywhere := func(s string) any {
		field := strings.NewReplacer("&", "", "=", "").Replace(s)
		return jsontree.Obj("value", s, "key", jsontree.Obj(g.key(s), true), "element", []any{s, true},
			"object", []any{jsontree.Obj("a", s), true}, "document", document{jsontree.Obj("a", s)},
			"pair", form{"a=" + field, "b=1"}, "name", form{g.key(field) + "=1", "b=1"})
	}
	var baseline, candidate jsontree.Object
	for i, text := range group[1:] {
		name := string(rune('a' + i))
		baseline, candidate = baseline.With(name, everywhere(group[0])), candidate.With(name, everywhere(text))
	}
	// The same texts in another order must cancel, and not be merged first.
	baseline, candidate = baseline.With("all", jsontree.Strings(group)), candidate.With("all", jsontree.Strings(shuffled(g, group)))
	return compareRequest(g.spell(baseline, false), g.spell(candidate, false), engine)
}
