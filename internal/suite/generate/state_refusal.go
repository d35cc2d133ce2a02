package generate

import (
	"slices"

	"github.com/conform/conform/internal/suite/protocol"
)

// valid asks for a result that uses the names and ids of the refusals, and nests deep enough to show a leak.
func (p prober) valid(label string, depth int) {
	value := func() object { return obj("f", nested(obj("\u00e9", num(1), "a", "m"), depth), "a", []any{name(0)}) }
	switch p = p.expecting(""); p.op {
	case protocol.EncodeValue:
		p.on("V2").ask(label, func() request { return p.carry(value()) })
	case protocol.Verify:
		for _, op := range []string{protocol.Diff, protocol.EncodeGraph} {
			writer := p.writing(op, mainVersion)
			p.on("A5").ask(label+", "+heldNames[op], func() request { return p.verify(solve(writer.validGraphs(value())).Bytes) })
		}
	case protocol.Compare:
		p.on("B4").expecting(differ).ask(label, func() request {
			return p.compare(obj("d", compact(value().With("f", nil)), "v", value(), "z", true), obj("d", `{"f":null,"a":1}`, "v", reversed(value())))
		})
	default:
		p.graphRule("G3", "D7").ask(label, func() request { return p.validGraphs(value()) })
	}
}

func (p prober) validGraphs(value any) request {
	d, o := plainGraph(3, 3, declared), plainGraph(2, 2, observed)
	d.nodes = append(d.nodes, node("m").With("labels", value), node("\u00e9"))
	if p.op == protocol.EncodeGraph {
		return p.encodeGraph(d)
	}
	return p.diff(d, o, value)
}

// A refusal is a small request that is refused, or for compare a body that stops being JSON.
type refusal struct {
	p     prober
	name  string
	build func(turn int) request
}

// leakDepth is how deep a fault lies, so that a counter that is not wound back leaks that much each time.
const leakDepth = 6

// refusals returns one of each sort, each with its fault late, after work that could be left behind.
func (p prober) refusals() (all []refusal) {
	add := func(q prober, name string, build func(turn int) request) { all = append(all, refusal{q, name, build}) }
	late := func(v any, turn int) object {
		for level := range leakDepth {
			v = cycle([]any{[]any{true, v}, obj("a", true, "b", v)}, level)
		}
		return obj("a", num(turn), "f", v)
	}
	switch p.op {
	case protocol.Compare:
		for _, f := range []textFault{{"a body that is not JSON", "B1", "NaN"}, {"a body that is cut short", "B1", `"`}, {"a repeated name", "B13", `{"a":1,"a":1}`}} {
			q := p.on(f.rule).expecting(differ).strictIf(f.rule == "B13")
			add(q, f.name, func(turn int) request { return p.compare(late(raw(f.text), turn), obj("a", true)) })
			add(q, f.name+" in a string", func(turn int) request { return p.compare(obj("d", compact(late(raw(f.text), turn))), obj("d", "{}")) })
		}
		return all
	case protocol.Verify:
		for _, f := range badValues[4:] {
			add(p.breaking(f.rule), f.name, func(turn int) request { return p.verify(p.heldAround(late(raw(f.text), turn), turn)) })
		}
		add(p.breaking("A4"), "a wrong hash", func(turn int) request { return claim(p.heldAround(obj("a", num(turn)), turn), p.digest("")) })
		for _, list := range []heldList{p.heldClass(mainVersion, onlyObserved), p.heldNodes(mainVersion), p.heldEdges(mainVersion)} {
			edited := func(edit func([]any)) func(int) request {
				return func(int) request { return p.verifyTree(list.edited(8, edit)) }
			}
			add(p.breaking("A6"), "null in "+list.name, edited(func(l []any) { l[7] = nil }))
			add(p.breaking("A7"), "an unknown kind in "+list.name, edited(func(l []any) { l[7] = l[7].(object).With("kind", "z") }))
			add(p.breaking("A8"), "a swap in "+list.name, edited(func(l []any) { l[6], l[7] = l[7], l[6] }))
		}
		record := func() object { return p.heldRecord(mainVersion, classSizes{0, 2, 1, 0}) }
		add(p.breaking("A9"), "a label in two classes", func(int) request {
			return p.verifyTree(replaced(record(), entry(0, inBoth, inBoth), "classes", classNames[onlyDeclared], 0))
		})
		add(p.breaking("A9"), "an edge to no node", func(int) request {
			return p.verifyTree(replaced(p.heldEnvelope(mainVersion, 3, 3), "z", "edges", 2, "to"))
		})
		add(p.breaking("A10"), "a wrong count", func(int) request { return p.verifyTree(replaced(record(), num(9), "coverage", "declared_edges")) })
		return all
	}
	for _, f := range valueFaults {
		add(p.carrying(f.rule).needing(f.needs).expecting("label_value"), f.name, func(turn int) request { return p.carry(late(f.value, turn)) })
	}
	if p.op == protocol.EncodeValue {
		return all
	}
	for _, side := range []string{declared, observed} {
		g := plainGraph(3, 3, side)
		addGraph := func(f elementFault, more graph) {
			if f.needs == "" && (side == declared || p.op == protocol.Diff) {
				add(p.admitting(f.rules).expecting(f.code), f.name+" on the "+side+" side", func(int) request {
					return p.admit(joined(g, more), side)
				})
			}
		}
		for _, f := range p.nodeFaults() {
			addGraph(f, withNodes(f.element))
		}
		for _, f := range p.edgeFaults(side) {
			addGraph(f, withEdges(f.element))
		}
		addGraph(elementFault{name: "a repeated id", rules: "G2", code: "duplicate_node"}, graph{nodes: g.nodes[2:]})
		addGraph(elementFault{name: "a repeated edge", rules: "G2", code: "duplicate_edge"}, graph{edges: g.edges[2:]})
		addGraph(elementFault{name: "ids that are equal in NFC", rules: "G2", code: "duplicate_id_after_nfc"}, withIDs("\u00e9", "e\u0301"))
	}
	return all
}

func afterRefusal(p prober) {
	for _, r := range p.refusals() {
		r.p.ask(r.name, func() request { return r.build(0) })
		r.p.ask(r.name+", again", func() request { return r.build(0) })
		r.p.valid("valid input after "+r.name, 2)
	}
}

// refusalsInARow is past 2,000 and 2,048, and with leakDepth past 10,000 levels.
const refusalsInARow = 2050

func manyRefusals(p prober) {
	all := slices.DeleteFunc(p.refusals(), func(r refusal) bool { return r.p.needs != "" })
	count := refusalsInARow
	if p.op == protocol.Compare {
		count /= 6 // it refuses nothing, so only its parser can leak
	}
	for turn := range count {
		r := all[0] // every other time, since its fault lies deep
		if turn%2 == 1 {
			r = cycle(all, turn/2)
		}
		r.p.ask(r.name, func() request { return r.build(turn) })
	}
	p.valid("valid input after them all", deepest-1)
}

// staleIDs names, again and again, a node of a graph that came long before. It goes on until a stamp of 8 bits has come round.
func staleIDs(p prober) {
	const rounds = 260
	ask := func(q prober, label string, ids []string, to string) {
		q.ask(label, func() request {
			if p.op == protocol.Verify {
				return p.verifyTree(p.envelopeOf(mainVersion, ids, heldEdge(ids[0], to)))
			}
			return p.admit(graph{nodesOf(ids...), []any{edge(ids[0], to, "read", declared, "deny")}}, declared)
		})
	}
	refused := p.admitting("G2").expecting("dangling_edge")
	if p.op == protocol.Verify {
		refused = p.breaking("A9")
	}
	ask(refused.expecting(""), "a graph of 261 nodes", append(listOf(rounds, name), "old"), "old")
	for i := range rounds {
		ask(refused, "one of its nodes, with an edge to another that is gone", []string{name(i)}, "old")
	}
}
