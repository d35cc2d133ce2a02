package generate

import (
	"fmt"
	"slices"

	"github.com/conform/conform/internal/nfc"
	"github.com/conform/conform/internal/suite/protocol"
	"github.com/conform/conform/internal/versions"
)

// dice give numbers that look random, and are the same on every platform and in every release of Go.
type dice uint64

func (d *dice) below(n int) int {
	*d = *d*6364136223846793005 + 1442695040888963407 // Knuth's MMIX generator
	return int(*d >> 33 % dice(n))
}

func pick[T any](d *dice, list []T) T { return list[d.below(len(list))] }

// idFamilies are ids that are hard to tell apart or to sort, although no two are equal in NFC.
var idFamilies = [][]string{
	{"a", "b", "c", "d", "e"},
	{"\U0001f600", "\uff01", "\ue000", "a\U00010000", "a\uffff"},
	{"e\u0301", "f", "\u212b", "\u00d0", "e"},
	{"", "a", "a\x00", "a\x00b", "b"},
	{"10", "9", "-1", "__proto__", "constructor"},
	{"e\u0301", "toString", "__proto__", "", "0"},
}

// drawnRequest returns the number'th of a series of requests with up to five ids. In a
// diff, the observed graph is often the declared one but for a single thing.
func (p prober) drawnRequest(number int) request {
	d := new(dice(number))
	ids := cycle(idFamilies, number)
	signs := p.row().Signs
	draw := func() (nodes []string, links []link) {
		for _, id := range scattered(ids) {
			if d.below(4) > 0 {
				nodes = inserted(nodes, d.below(len(nodes)+1), id)
			}
		}
		for range len(nodes) * d.below(3) {
			// The last node is mostly left without an edge.
			ends := nodes[:max(1, len(nodes)-d.below(2))]
			if l := (link{from: pick(d, ends), to: pick(d, ends), kind: pick(d, versions.EdgeKinds[:2])}); !slices.Contains(links, l) {
				links = append(links, l)
			}
		}
		return nodes, links
	}
	build := func(nodes []string, links []link, provenance string, spell func(string) string) graph {
		return graph{
			nodesOf(mapped(nodes, spell)...),
			listOf(len(links), func(i int) any {
				return edge(spell(links[i].from), spell(links[i].to), links[i].kind, provenance, pick(d, signs))
			}),
		}
	}
	asGiven := func(id string) string { return id }
	nodes, links := draw()
	first := build(nodes, links, declared, asGiven)
	if p.op == protocol.EncodeGraph {
		return p.encodeGraph(graph{first.nodes, slices.Concat(build(nodes, links[:len(links)/2], observed, asGiven).edges, first.edges)})
	}
	switch number / len(idFamilies) % 6 {
	case 0: // only the signs differ
	case 1:
		first.nodes, nodes = append(first.nodes, node("only declared")), append(nodes, "only observed")
	case 2:
		links = links[min(1, len(links)):]
	case 3:
		links = listOf(len(links), func(i int) link { return link{from: links[i].to, to: links[i].from, kind: links[i].kind} })
	default:
		nodes, links = draw()
	}
	spell := cycle([]func(string) string{asGiven, nfc.String}, number)
	return p.diff(first, build(nodes, links, observed, spell), object{})
}

func smallGraphs(p prober) {
	count := 50
	if p.op == protocol.Diff {
		count = 120
	}
	for number := range count {
		p.graphRule("G4 G3", "D2 D4 D7").ask(fmt.Sprint("small graph ", number+1), func() request { return p.drawnRequest(number) })
	}
}

// A graphFault spoils a graph for one step of G2 or D6.
type graphFault struct {
	name, needs, code string
	nodes, edges      []any
}

// rankedFaults returns a fault for each step that looks at nodes or edges, the one that wins first.
func (p prober) rankedFaults(side string) []graphFault {
	e := func(from, to string) object { return edge(from, to, "supervise", side, "deny") }
	faults := []graphFault{
		{"null as an edge", protocol.Untyped, "invalid.edges", nil, []any{nil}},
		{"an unknown level", protocol.Untyped, "invalid.level", []any{node("l").With("level", "tool")}, nil},
		{"a weight below zero", "", "invalid.weight", nil, []any{e(name(1), name(1)).With("weight", num(-1))}},
		{"a repeated id", "", "duplicate_node", nodesOf("r", "r"), nil},
		{"a repeated edge", "", "duplicate_edge", nil, []any{e(name(1), name(0)), e(name(1), name(0))}},
		{"dangling edges", "", "dangling_edge", nil, []any{e(name(0), "x"), e(name(0), "y")}},
		{"labels that are equal in NFC", "", "uncanonical.duplicate_label_key", []any{node("k").With("labels", keysEqualInNFC)}, nil},
		{"ids that are equal in NFC", "", "uncanonical.duplicate_id_after_nfc", nodesOf("\u00e0", "a\u0300"), nil},
	}
	if p.op == protocol.Diff {
		other := e(name(0), name(1)).With("provenance", otherSide(side))
		faults = append(faults, graphFault{"the other side's provenance", "", "invalid.provenance", nil, []any{other}})
	}
	return faults
}

// spoilt returns a small graph with these faults, the last of them first.
func spoilt(side string, faults ...graphFault) graph {
	g := plainGraph(2, 1, side)
	for _, f := range faults {
		g = joined(graph{f.nodes, f.edges}, g)
	}
	return g
}

// spellings are equal in NFC. Only the first of each is in NFC.
var spellings = [][]string{
	{"\u00c5", "\u212b", "A\u030a"},
	{"\uac01", "\uac00\u11a8", "\u1100\u1161\u11a8"},
	{"\U0001d157\U0001d165", "\U0001d15e"},
	{"K", "\u212a"},
}

func combinedKeyFaults(p prober) {
	for turn, f := range equalKeys() {
		p := p.carrying("V4").needing(f.needs)
		for _, h := range p.holders() {
			p.expecting(h.equalKeysCode).ask(f.name+h.name, func() request { return h.hold(f.value) })
			if turn%2 == 0 {
				p.expecting("label_value").ask(f.name+h.name+", inside an array", func() request { return h.hold(obj("a", []any{f.value})) })
			}
		}
	}
}

func combinedGraphFaults(p prober) {
	ask := func(p prober, side string, faults ...graphFault) {
		label := faults[0].name
		for _, f := range faults[1:] {
			p, label = p.needing(f.needs), label+", after "+f.name
		}
		p.needing(faults[0].needs).expecting(faults[0].code).ask(label+", "+side, func() request { return p.admit(spoilt(side, faults...), side) })
	}
	p = p.admitting("G2")
	ranking := p.needing(protocol.RefusalCodes)
	count := len(p.rankedFaults(declared))
	for winner := range count {
		for loser := winner + 1; loser < count; loser++ {
			q, s := ranking, side(winner*count+loser)
			faults := p.rankedFaults(s)
			if faults[loser].code == "invalid.provenance" {
				q = q.on("D6", "G2")
			}
			ask(q, s, faults[winner], faults[loser])
		}
	}
	if p.op == protocol.Diff {
		for i, f := range p.rankedFaults(declared) {
			earlier := p.rankedFaults(observed)[max(2, i-1)]
			ranking.on("D6").needing(f.needs).expecting(declared+"."+f.code).
				ask(f.name+" in the declared graph, and "+earlier.name+" in the observed one", func() request {
					return p.diff(spoilt(declared, f), spoilt(observed, earlier), object{})
				})
		}
	}
	for turn, ids := range rivalPairs() {
		// The least is named, whichever comes first.
		a, b, s := cycle(ids[:], turn/2), cycle(ids[:], turn/2+1), side(turn)
		e := func(from, to string) any { return edge(from, to, "supervise", s, "deny") }
		label := fmt.Sprintf(" %+q and %+q", a, b)
		ask(p, s, graphFault{name: "the repeated ids" + label, code: "duplicate_node", nodes: nodesOf(a, b, a, b)})
		ask(p, s, graphFault{name: "repeated edges to" + label, code: "duplicate_edge", nodes: nodesOf(a, b), edges: []any{e(a, a), e(a, b), e(a, a), e(a, b)}})
		ask(p, s, graphFault{name: "edges from the missing" + label, code: "dangling_edge", edges: []any{e(a, name(0)), e(b, name(0))}})
		ask(p, s, graphFault{name: "an edge between a node and a missing one," + label, code: "dangling_edge", nodes: []any{node(b)}, edges: []any{e(b, a)}})
		ask(p, s, graphFault{name: "two labels without bytes," + label, code: "label_value",
			nodes: []any{node("k").With("labels", obj(a, keysEqualInNFC, b, keysEqualInNFC))}})
		if turn < 8 {
			twice := func(id string) []string { return []string{id + "\u00e9", id + "e\u0301"} }
			four := slices.Concat(twice(a), twice(b))
			ask(p, s, graphFault{name: "two pairs of ids that are equal in NFC, after" + label, code: "duplicate_id_after_nfc", nodes: nodesOf(four...)})
			ask(p, s, graphFault{name: "two pairs of labels that are equal in NFC, after" + label, code: "duplicate_label_key", nodes: []any{node("k").With("labels", keyed(four))}})
		}
	}
	// The least is the least by its words, not by their place in G1's lists.
	for turn, kinds := range withoutRepeats(tuples(versions.EdgeKinds, 2)) {
		s := side(turn)
		a, b := edge(name(1), name(0), kinds[0], s, "deny"), edge(name(1), name(0), kinds[1], s, "deny")
		if turn%2 == 0 {
			a = a.With("provenance", side(turn+1))
		}
		ask(p, s, graphFault{name: fmt.Sprint("repeated edges of the kinds ", kinds), code: "duplicate_edge", edges: []any{a, b, a, b}})
	}
	for turn, id := range []string{"", "0", "null", "__proto__", "toString"} {
		s := side(turn)
		ask(p, s, graphFault{name: fmt.Sprintf("the id %q twice", id), code: "duplicate_node", nodes: nodesOf(id, id)})
		for _, end := range edgeEnds {
			ask(p, s, graphFault{name: fmt.Sprintf("an edge %s the missing %q", end, id), code: "dangling_edge", edges: []any{edge(name(0), name(0), "invoke", s, "deny").With(end, id)}})
		}
	}
	// Something that is nearly the same stands before, between or after the two copies.
	twin := edge(name(0), name(1), "invoke", declared, "deny")
	for place := range 3 {
		for _, near := range []object{twin.With("provenance", observed), twin.With("kind", "message"), twin.With("to", name(0)), twin.With("from", name(1))} {
			for _, second := range []object{twin, twin.With("sign", "allow"), twin.With("weight", num(2))} {
				ask(p, declared, graphFault{name: fmt.Sprintf("an edge again as %s, and %s at index %d", compact(second), compact(near), place),
					code: "duplicate_edge", edges: inserted([]any{twin, second}, place, any(near))})
			}
		}
		for _, near := range []string{"e\u0301", "\u00c9", "\u00e9\x00"} {
			ask(p, side(place), graphFault{name: fmt.Sprintf("an id twice, and %+q at index %d", near, place),
				code: "duplicate_node", nodes: inserted([]any{node("\u00e9"), node("\u00e9").With("kind", "prompt")}, place, any(node(near)))})
		}
	}
	for _, equal := range spellings {
		for turn, ids := range withoutRepeats(tuples(equal, 2)) {
			ask(p.admitting("G2 V3"), side(turn), graphFault{name: fmt.Sprintf("the ids %+q", ids), code: "duplicate_id_after_nfc", nodes: nodesOf(ids[0], ids[1])})
		}
	}
}

// equalKeys returns objects with two keys that V1 and V3 make one.
func equalKeys() (faults []valueFault) {
	for _, equal := range spellings {
		for _, keys := range withoutRepeats(tuples(equal, 2)) {
			faults = append(faults, valueFault{name: fmt.Sprintf("the keys %+q", keys), value: keyed(keys)})
		}
	}
	for _, keys := range [][2]string{{"a", "a"}, {"\u00e9", "\u00e9"}, {"e\u0301", "e\u0301"}, {"e\u0301", "\u00e9"}, {"\u00e9", "e\u0301"}} {
		faults = append(faults, valueFault{name: fmt.Sprintf("the symbol %+q and the string %+q as keys", keys[0], keys[1]), needs: "atom map",
			value: obj("$map", []any{[]any{obj("$atom", keys[0]), num(1)}, []any{keys[1], num(1)}})})
	}
	return faults
}
