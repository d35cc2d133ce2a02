package fuzz

import (
	"slices"

	"github.com/conform/conform/internal/jsontree"
	"github.com/conform/conform/internal/suite/generate"
	"github.com/conform/conform/internal/suite/protocol"
	"github.com/conform/conform/internal/suite/shrink"
	"github.com/conform/conform/internal/versions"
)

// Most runs of refusals are short. Each operation gets a long one in DefaultCases.
const (
	longRunEvery = 100
	longRun      = 2100 // past 2,000 and 2,048
)

// sequence returns requests that go wrong if a process remembers something from one to the next.
func (g *generator) sequence(turn int) []protocol.Request {
	g.large = 0
	switch {
	case turn%longRunEvery == 2:
		return g.afterRefusals(longRun)
	case turn%4 == 3:
		return g.afterRefusals(pick(g, 1, 1, 3, 3, 20, 20, 140))
	}
	first := g.validRequest()
	requests := []protocol.Request{first, first}
	if g.oneIn(4) { // a buffer that has grown may not be cleared
		requests = append(requests, g.inflation(turn)[0], first)
	}
	for _, neighbour := range shuffled(g, g.neighbours(first)) {
		requests = append(requests, neighbour, first)
	}
	// A cache shows its fault on whichever of the two comes second.
	return requests[pick(g, 0, 0, 2):]
}

func (g *generator) validRequest() protocol.Request {
	if g.op == protocol.Compare {
		return g.compare()
	}
	return g.held(g.valid(g.writer()))
}

// afterRefusals returns so many refusals in a row, and then the valid requests that they were made from.
func (g *generator) afterRefusals(n int) []protocol.Request {
	// A fault that lies deep leaves the most behind, and a deep value is the first to be short of it.
	var shallow, deep protocol.Request
	if g.op == protocol.Compare {
		shallow, deep = g.carryText(g.nest("a", 6)), g.carryText(g.nest("a", deepest))
	} else {
		w := g.writer()
		shallow, deep = g.held(g.carry(w, jsontree.Obj("a", g.nest("a", 6)))), g.held(g.carry(w, jsontree.Obj("a", g.nest("a", deepest))))
	}
	valid := []protocol.Request{shallow}
	if n < longRun {
		valid = append(valid, g.validRequest())
	}
	faulty := several(min(n, 24), func() protocol.Request { return g.withFault(pick(g, valid...)) })
	faulty = slices.DeleteFunc(faulty, func(request protocol.Request) bool {
		return g.op != protocol.Compare && !isRefused(request) || !shrink.Askable(request, g.claims.Abilities)
	})
	if len(faulty) == 0 {
		return nil
	}
	return append(append(several(n, func() protocol.Request { return pick(g, faulty...) }), shuffled(g, valid)...), deep)
}

// neighbours returns requests that differ from a valid one in one thing, which a cache may leave out of its key.
func (g *generator) neighbours(request protocol.Request) []protocol.Request {
	all := []protocol.Request{g.withFault(request), g.withFault(request)}
	switch g.op {
	case protocol.Compare:
		baseline, candidate := request.Text("baseline"), request.Text("candidate")
		all = append(all, request.With("baseline", candidate).With("candidate", baseline), request.With("candidate", baseline))
		for _, engine := range engines(g.claims.Abilities) {
			all = append(all, request.With("arrays", engine))
		}
		return append(all, request.With("ignore", g.ignore(request)), request.With("ignore", []any{}))
	case protocol.Verify:
		held, hash := request.Text("bytes"), request.Text("hash")
		return append(all, request.With("hash", g.wrongHash(hash)), all[0].With("hash", hash), shrink.VerifyRequest(g.sameLength(held)).With("hash", hash))
	case protocol.Diff:
		all = append(all, withCarried(request, g.object()))
		for _, side := range versions.Provenances {
			all = append(all, request.With(side, g.otherGraph(request.Object(side))), request.With(side, g.otherGraph(request.Object(side))))
		}
	case protocol.EncodeGraph:
		all = append(all, several(3, func() protocol.Request { return request.With("graph", g.otherGraph(request.Object("graph"))) })...)
	default:
		return append(all, several(4, func() protocol.Request { return request.With("value", g.otherValue(request.Get("value"))) })...)
	}
	for _, algorithm := range g.claims.Digests() {
		all = append(all, request.With("algorithm", algorithm))
	}
	version := jsontree.Int(pick(g, g.claims.Versions...))
	for _, member := range []string{"graph", "declared", "observed"} {
		if graph := request.Object(member); graph != nil {
			request = request.With(member, graph.With("schema_version", version))
		}
	}
	return append(all, request.With("schema_version", version))
}

// sameLength changes one digit or letter of a text, which a key made of its length would miss.
func (g *generator) sameLength(text string) string {
	changed := []byte(text)
	for range 8 {
		if i := g.index(len(changed)); '0' <= changed[i] && changed[i] <= 'z' {
			changed[i] ^= 1
			break
		}
	}
	return string(changed)
}

// otherGraph changes what identifies no node and no edge: a sign, a kind or a level, or the labels.
func (g *generator) otherGraph(graph jsontree.Object) jsontree.Object {
	if g.oneIn(2) {
		return g.inList(graph, "edges", func(edge jsontree.Object) any {
			return pick(g, edge.With("sign", pick(g, "allow", "deny", "hold")), edge.With("kind", pick(g, versions.EdgeKinds...)))
		})
	}
	return g.inList(graph, "nodes", func(node jsontree.Object) any {
		return pick(g, node.With("level", pick(g, versions.Levels...)), node.With("labels", g.otherValue(node.Get("labels"))), node.With("labels", g.object()))
	})
}

// otherValue changes one thing inside an object, and keeps its keys.
func (g *generator) otherValue(object any) any {
	inside := slices.DeleteFunc(places(object, func(any) bool { return true }), func(at path) bool { return len(at) == 0 })
	if len(inside) == 0 {
		return object
	}
	return changeAt(object, pick(g, inside...), func(v any) any {
		switch v := v.(type) {
		case string:
			return pick(g, g.relative(v), g.sameLength(v + "0")[:len(v)])
		case []any:
			return shuffled(g, v)
		}
		return g.confusion(v)
	})
}

// disordered returns a valid request, and then the same with nothing left in
// order. Its objects have keys that make some libraries hand them to the stock
// writer, which input that is in order cannot show. For compare it returns tables.
func (g *generator) disordered(int) []protocol.Request {
	g.large = 0
	if g.op == protocol.Compare {
		return several(8, func() protocol.Request {
			baseline, candidate := g.tables()
			return compareRequest(g.spell(baseline, false), g.spell(candidate, false), g.engine())
		})
	}
	w := g.writer()
	objects := several(24, func() any { return jsontree.Obj(g.word(), g.scalar()).With("a", nil) })
	requests := []protocol.Request{g.valid(w), g.carry(w, jsontree.Obj("a", objects))}
	return mapped(append(requests, mapped(requests, generate.Twin)...), g.held)
}
