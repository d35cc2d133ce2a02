package fuzz

import (
	"encoding/json"
	"slices"

	"github.com/conform/conform/internal/jsontree"
	"github.com/conform/conform/internal/suite/generate"
	"github.com/conform/conform/internal/suite/protocol"
	"github.com/conform/conform/internal/suite/shrink"
	"github.com/conform/conform/internal/versions"
)

// confusion returns a value of another type that a loose check might take for v.
func (g *generator) confusion(v any) any {
	switch v := v.(type) {
	case jsontree.Object:
		return pick[any](g, []any{}, []any{}, []any{v}, nil, "{}", shuffled(g, children(v)))
	case []any:
		return pick[any](g, jsontree.Obj(), jsontree.Obj(), nil, "")
	case json.Number:
		return pick[any](g, string(v), v != "0", v != "0", []any{v}, nil)
	case string:
		return pick[any](g, []any{v}, jsontree.Int(1), nil, jsontree.Obj(v, nil))
	}
	return g.anyType()
}

// confusedTypes replaces one part of a small record or request with values of every other type, one at a time.
func (g *generator) confusedTypes(turn int) []protocol.Request {
	g.large = 0
	if g.op == protocol.Compare {
		v, _ := jsontree.Parse([]byte(g.spell(g.body(g.below(2), true), false)))
		return mapped(generate.Confusions(v), func(other any) protocol.Request {
			return compareRequest(g.spell([]any{v}, false), g.spell([]any{other}, false), g.engine())
		})
	}
	w := g.writer()
	if w.op == protocol.EncodeValue { // each is valid, and a cache of what was written must tell them apart
		v := pick[any](g, jsontree.Int(g.below(2)), g.shortText(), true)
		return single(g.carry(w, jsontree.Obj("a", shuffled(g, append(generate.Confusions(v), v)))))
	}
	request := g.request(w, func(provenance string) jsontree.Object { return oneLabelInEachClass(w.version, provenance) })
	whole, ask := any(request), func(v any) protocol.Request { return v.(jsontree.Object) }
	if g.op == protocol.Verify {
		whole, _ = jsontree.Parse([]byte(written(request)))
		ask = func(v any) protocol.Request { return shrink.VerifyRequest(string(jsontree.Compact(v))) }
	}
	// Objects and words come more often than their share, since derived deserializers take other forms of just these.
	found := places(whole, inTurn([]func(any) bool{hasMembers, isWord, hasMembers, func(any) bool { return true }}, turn))
	at := pick(g, slices.DeleteFunc(found, func(at path) bool { return len(at) == 0 })...)
	var others []any
	changeAt(whole, at, func(v any) any {
		others = shuffled(g, generate.Confusions(v))
		return v
	})
	return mapped(others, func(other any) protocol.Request { return ask(changeAt(whole, at, func(any) any { return other })) })
}

func hasMembers(v any) bool {
	object, _ := v.(jsontree.Object)
	return len(object) > 0
}

func isWord(v any) bool {
	s, _ := v.(string)
	return slices.Contains(vocabulary, s)
}

// oneLabelInEachClass returns a graph that gives such a record when it is set against the one of the other provenance.
func oneLabelInEachClass(version int, provenance string) jsontree.Object {
	side := slices.Index(versions.Provenances, provenance)
	return graphOf(version, []any{plainNode("a"), plainNode("b")}, []any{
		plainEdge("a", "a", "read", provenance, "allow"),
		plainEdge("a", "b", "read", provenance, []string{"allow", "deny"}[side]),
		plainEdge("b", "a", versions.EdgeKinds[side], provenance, "allow"),
	})
}
