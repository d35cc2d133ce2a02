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

// rankedFaults returns a fault for each step that looks at nodes or edges, the one that wins first.
func (p prober) rankedFaults(side string) []graphFault {
	e := func(from, to string) object { return edge(from, to, "supervise", side, "deny") }
	faults := []graphFault{
		{"null as an edge", protocol.Untyped, "invalid.edges", withEdges(nil)},
		{"an unknown level", protocol.Untyped, "invalid.level", withNodes(node("l").With("level", "tool"))},
		{"a weight below zero", "", "invalid.weight", withEdges(e(name(1), name(1)).With("weight", num(-1)))},
		{"a repeated id", "", "duplicate_node", withIDs("r", "r")},
		{"a repeated edge", "", "duplicate_edge", withEdges(e(name(1), name(0)), e(name(1), name(0)))},
		{"dangling edges", "", "dangling_edge", withEdges(e(name(0), "x"), e(name(0), "y"))},
		{"labels that are equal in NFC", "", "uncanonical.duplicate_label_key", withLabels("k", keysEqualInNFC)},
		{"ids that are equal in NFC", "", "uncanonical.duplicate_id_after_nfc", withIDs("\u00e0", "a\u0300")},
	}
	if p.op == protocol.Diff {
		other := e(name(0), name(1)).With("provenance", otherSide(side))
		faults = append(faults, graphFault{"the other side's provenance", "", "invalid.provenance", withEdges(other)})
	}
	return faults
}

// askRefused plants a fault at the start of a small graph.
func (p prober) askRefused(side, label, code string, fault graph) {
	p.expecting(code).ask(label+", "+side, func() request { return p.admit(joined(fault, plainGraph(2, 1, side)), side) })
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
	p = p.admitting("G2")
	faultsInPairs(p.needing(protocol.RefusalCodes))
	faultsOfAwkwardIDs(p)
	nearDuplicates(p)
}

// faultsInPairs sets each fault behind each that it outranks, and in a diff also against one of the other side.
func faultsInPairs(p prober) {
	faults := map[string][]graphFault{declared: p.rankedFaults(declared), observed: p.rankedFaults(observed)}
	count := len(faults[declared])
	for i := range count {
		for j := i + 1; j < count; j++ {
			s := side(i*count + j)
			winner, loser := faults[s][i], faults[s][j]
			q := p.needing(winner.needs).needing(loser.needs)
			if loser.code == "invalid.provenance" {
				q = q.on("D6", "G2")
			}
			q.askRefused(s, winner.name+", after "+loser.name, winner.code, joined(loser.graph, winner.graph))
		}
	}
	if p.op != protocol.Diff {
		return
	}
	for i, f := range faults[declared] {
		earlier := faults[observed][max(2, i-1)]
		label := f.name + " in the declared graph, and " + earlier.name + " in the observed one"
		p.on("D6").needing(f.needs).expecting(declared+"."+f.code).ask(label, func() request {
			return p.diff(joined(f.graph, plainGraph(2, 1, declared)), joined(earlier.graph, plainGraph(2, 1, observed)), object{})
		})
	}
}

// faultsOfAwkwardIDs has faults of which the least must be named, and ids that a host may take for none.
func faultsOfAwkwardIDs(p prober) {
	for turn, ids := range rivalPairs() {
		a, b, s := cycle(ids[:], turn/2), cycle(ids[:], turn/2+1), side(turn)
		e := func(from, to string) any { return edge(from, to, "supervise", s, "deny") }
		ask := func(label, code string, fault graph) {
			p.askRefused(s, fmt.Sprintf("%s %+q and %+q", label, a, b), code, fault)
		}
		ask("the repeated ids", "duplicate_node", withIDs(a, b, a, b))
		ask("repeated edges to", "duplicate_edge", joined(withIDs(a, b), withEdges(e(a, a), e(a, b), e(a, a), e(a, b))))
		ask("edges from the missing", "dangling_edge", withEdges(e(a, name(0)), e(b, name(0))))
		ask("an edge between a node and a missing one,", "dangling_edge", joined(withIDs(b), withEdges(e(b, a))))
		ask("two labels without bytes,", "label_value", withLabels("k", obj(a, keysEqualInNFC, b, keysEqualInNFC)))
		if four := []string{a + "\u00e9", a + "e\u0301", b + "\u00e9", b + "e\u0301"}; turn < 8 {
			ask("two pairs of ids that are equal in NFC, after", "duplicate_id_after_nfc", withIDs(four...))
			ask("two pairs of labels that are equal in NFC, after", "duplicate_label_key", withLabels("k", keyed(four)))
		}
	}
	// The least is the least by its words, not by their place in G1's lists.
	for turn, kinds := range withoutRepeats(tuples(versions.EdgeKinds, 2)) {
		a, b := edge(name(1), name(0), kinds[0], observed, "deny"), edge(name(1), name(0), kinds[1], side(turn), "deny")
		p.askRefused(side(turn), fmt.Sprint("repeated edges of the kinds ", kinds), "duplicate_edge", withEdges(a, b, a, b))
	}
	for turn, id := range []string{"", "0", "null", "__proto__", "toString"} {
		p.askRefused(side(turn), fmt.Sprintf("the id %q twice", id), "duplicate_node", withIDs(id, id))
		for _, end := range edgeEnds {
			e := edge(name(0), name(0), "invoke", side(turn), "deny").With(end, id)
			p.askRefused(side(turn), fmt.Sprintf("an edge %s the missing %q", end, id), "dangling_edge", withEdges(e))
		}
	}
}

// nearDuplicates puts something that is nearly the same before, between or after two copies.
func nearDuplicates(p prober) {
	e := edge(name(0), name(1), "invoke", declared, "deny")
	for place := range 3 {
		for _, near := range []any{e.With("provenance", observed), e.With("kind", "message"), e.With("to", name(0)), e.With("from", name(1))} {
			for _, second := range []object{e, e.With("sign", "allow"), e.With("weight", num(2))} {
				label := fmt.Sprintf("an edge again as %s, and %s at index %d", compact(second), compact(near), place)
				p.askRefused(declared, label, "duplicate_edge", graph{edges: inserted([]any{e, second}, place, near)})
			}
		}
		for _, near := range []string{"e\u0301", "\u00c9", "\u00e9\x00"} {
			nodes := inserted([]any{node("\u00e9"), node("\u00e9").With("kind", "prompt")}, place, any(node(near)))
			p.askRefused(side(place), fmt.Sprintf("an id twice, and %+q at index %d", near, place), "duplicate_node", graph{nodes: nodes})
		}
	}
	for _, equal := range spellings {
		for turn, ids := range withoutRepeats(tuples(equal, 2)) {
			p.admitting("G2 V3").askRefused(side(turn), fmt.Sprintf("the ids %+q", ids), "duplicate_id_after_nfc", withIDs(ids...))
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
