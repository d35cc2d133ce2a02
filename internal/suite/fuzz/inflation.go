package fuzz

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/conform/conform/internal/jsontree"
	"github.com/conform/conform/internal/suite/generate"
	"github.com/conform/conform/internal/suite/protocol"
	"github.com/conform/conform/internal/suite/shrink"
	"github.com/conform/conform/internal/versions"
	"github.com/conform/conform/reference/canonical"
)

// inflation makes a small request large in one way. All that is added is plain and
// valid, so that a fast path is taken, and a fault is a needle in a haystack. It is
// planted either before that, to be carried along, or afterwards.
func (g *generator) inflation(turn int) []protocol.Request {
	g.large = 0
	if g.op == protocol.Compare {
		return several(2, g.inflatedComparison)
	}
	w := g.writer()
	small := g.valid(w)
	if w.op != protocol.EncodeValue && g.oneIn(4) {
		small = g.carry(w, g.object())
	}
	if g.op != protocol.Verify && g.oneIn(3) {
		return single(g.inflate(w, g.withFault(small)))
	}
	large := g.held(g.inflate(w, small))
	needles := []protocol.Request{large, g.withFault(large)}
	switch g.op { // each sort of fault comes in its turn
	case protocol.Verify:
		if g.claims.Has(protocol.StrictVerify) {
			for _, rewrite := range []rewriting{inTurn(strictRewritings, turn), (*generator).disorder} {
				needles = append(needles, shrink.VerifyRequest(g.rewritten(large.Text("bytes"), rewrite)))
			}
		}
	case protocol.EncodeGraph, protocol.Diff:
		needles[1] = g.plant(large, inTurn(graphFaults, turn))
	}
	return shuffled(g, needles)
}

func (g *generator) inflate(w writer, request protocol.Request) protocol.Request {
	switch {
	case g.oneIn(5):
		return mapText(request, g.lengthening(len(places(request, isText)))).(jsontree.Object)
	case w.op != protocol.EncodeValue && !g.oneIn(4):
		return g.inflateGraphs(w, request)
	}
	return g.inflateCarried(request)
}

// haystack returns how many things to add: just past a number at which code tends to change its method.
func (g *generator) haystack() int {
	n := len(generate.Sizes)
	return generate.Sizes[max(g.below(n), g.below(n/2))] + g.below(8)
}

// spread puts each needle at a place of its own in the hay, so that two of them may be far apart.
func spread[S ~[]T, T any](g *generator, hay, needles S) S {
	for _, needle := range needles {
		hay = inserted(g, hay, needle)
	}
	return hay
}

// hayNames returns names that sort before, among or after others, in an order for which a sort may have a shortcut.
func (g *generator) hayNames(n int) []string {
	starts := pick(g, []string{"!"}, []string{"~"}, []string{"!", "m", "~"}, []string{"\uff01", "\U0001f600", "e"}, []string{""})
	names := numbered(n, func(number string) string { return pick(g, starts...) + "7" + number })
	switch g.below(5) {
	case 0:
		slices.Sort(names)
	case 1:
		slices.SortFunc(names, canonical.Compare)
	case 2:
		slices.SortFunc(names, func(a, b string) int { return canonical.Compare(b, a) })
	case 3:
		return shuffled(g, names)
	}
	return names
}

// hayValues returns values that differ, and are all of one type.
func (g *generator) hayValues(n int) []any {
	return numbered(n, pick(g,
		func(number string) any { return json.Number(number) },
		func(number string) any { return "v" + number },
		func(number string) any { return jsontree.Obj("a", json.Number(number), "b", true) }))
}

func (g *generator) hayMembers(n int) (members jsontree.Object) {
	values := g.hayValues(n)
	for i, name := range g.hayNames(n) {
		members = append(members, jsontree.Member{Name: name, Value: values[i]})
	}
	return members
}

// inflateCarried inflates the value, the window, or the labels of one node.
func (g *generator) inflateCarried(request protocol.Request) protocol.Request {
	switch request.Text("op") {
	case protocol.EncodeValue:
		return request.With("value", g.inflateValue(request.Get("value")))
	case protocol.EncodeGraph:
		return request.With("graph", g.inList(request.Object("graph"), "nodes", func(node jsontree.Object) any {
			return node.With("labels", g.inflateValue(node.Get("labels")))
		}))
	}
	options := request.Object("options")
	return request.With("options", options.With("window", g.inflateValue(options.Get("window"))))
}

// inflateValue puts a value deep down or into a long array, or fills one of its own arrays or objects.
func (g *generator) inflateValue(v any) any {
	switch n := g.haystack(); g.below(6) {
	case 0:
		return jsontree.Obj("a", g.nest(v, g.below(deepest-8)))
	case 1:
		return jsontree.Obj("a", inserted(g, g.hayValues(n), v))
	case 2:
		v = jsontree.Obj("a", v, "b", []any{g.scalar()})
		return changeOne(g, v, func(array []any) any { return spread(g, g.hayValues(n), array) })
	default:
		return changeOne(g, v, func(object jsontree.Object) any { return spread(g, g.hayMembers(n), object) })
	}
}

// inflateGraphs adds nodes, and edges among them. A diff's labels fall into every class, or nearly all into one.
func (g *generator) inflateGraphs(w writer, request protocol.Request) protocol.Request {
	edges := g.haystack()
	ids := g.hayNames(pick(g, g.haystack(), edges/8+8))
	edges = min(edges, len(ids)*len(ids))
	oneSide := pick(g, "", "", "declared", "observed")
	row, _ := versions.OfGraph(w.version)
	signs := pick(g, row.Signs, row.Signs[:1])
	for _, member := range []string{"graph", "declared", "observed"} {
		graph := request.Object(member)
		var moreNodes, moreEdges []any
		for _, id := range ids {
			moreNodes = append(moreNodes, plainNode(id))
		}
		for i := range edges {
			if member == "graph" || member == oneSide || oneSide == "" && !g.oneIn(8) {
				provenance := strings.Replace(member, "graph", "declared", 1)
				moreEdges = append(moreEdges, plainEdge(ids[i/len(ids)], inTurn(ids, i), "read", provenance, pick(g, signs...)))
			}
		}
		nodes, hasNodes := graph.Get("nodes").([]any)
		links, hasEdges := graph.Get("edges").([]any)
		if hasNodes && hasEdges {
			request = request.With(member, graph.With("nodes", spread(g, moreNodes, nodes)).With("edges", spread(g, moreEdges, links)))
		}
	}
	return request
}

// lengthening returns a function that puts the same long text before each of so many strings, after it, or both.
func (g *generator) lengthening(texts int) func(string) string {
	const mostAdded = 128 << 10
	n := min(g.haystack()*pick(g, 1, 1, 1, 4, 64), mostAdded/(texts+1))
	before := g.index(n + 1)
	prefix, suffix := filler(before), filler(n-before)
	return func(s string) string { return prefix + s + suffix }
}

// filler returns n letters. Their period is a prime, so that a block that is lost or repeated changes the text.
func filler(n int) string {
	const period = "abcdefghijklmnopqrstuvw"
	return strings.Repeat(period, n/len(period)+1)[:n]
}

// inflatedComparison puts two small bodies into the same haystack.
func (g *generator) inflatedComparison() protocol.Request {
	engine, n := g.engine(), g.haystack()
	baseline, candidate := g.bodies(engine)
	at := g.index(n)
	if g.lacksB15(engine) {
		at = 0 // the only index at which it can be asked about a leftover
	}
	var inflate func(body any) any
	switch g.below(7) {
	case 0, 1:
		change := g.lengthening(len(places([]any{baseline, candidate}, func(any) bool { return true })))
		inflate = func(body any) any { return mapText(body, change) }
	case 2:
		hay := g.hayValues(n)
		inflate = func(body any) any { return replaced(hay, at, body) }
	case 3: // the body's own elements or members, among others
		elements, members := g.hayValues(n), g.hayMembers(n)
		inflate = func(body any) any {
			if object, isObject := body.(jsontree.Object); isObject {
				return spread(g, members, object)
			}
			return slices.Insert(slices.Clone(elements), at, children(body)...)
		}
	case 4:
		hay, pairs := form(numbered(n, func(number string) string { return "k" + number + "=1" })), g.form()
		baseline, candidate = pairs, pick(g, pairs, g.alterForm(pairs), g.alterForm(pairs))
		inflate = func(body any) any { return jsontree.Obj("a", slices.Insert(slices.Clone(hay), at, body.(form)...)) }
	case 5:
		text := filler(n * pick(g, 1, 4, 64))
		inflate = func(body any) any { return jsontree.Obj("a", document{jsontree.Obj("p", text, "z", body)}) }
	default:
		hay := g.hayMembers(n)
		inflate = func(body any) any { return replaced(hay, at, jsontree.Member{Name: "needle", Value: body}) }
	}
	baseline, candidate = inflate(baseline), inflate(candidate)
	if g.oneIn(2) {
		candidate = g.rearrange(candidate, g.below(3))
	}
	return g.compareBodies(baseline, candidate, engine)
}
