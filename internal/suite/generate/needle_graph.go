package generate

import (
	"fmt"
	"slices"

	"github.com/conform/conform/internal/jsontree"
	"github.com/conform/conform/internal/suite/protocol"
)

// An elementFault is a node or an edge that G2 refuses wherever it stands.
type elementFault struct {
	name, rules, needs, code string
	element                  any
}

func (p prober) nodeFaults() []elementFault {
	good := node("m")
	faults := []elementFault{
		{"labels that are equal in NFC", "G2 V4", "", "duplicate_label_key", good.With("labels", keysEqualInNFC)},
		{"keys that are equal in NFC inside a label", "G2 V4", "", "label_value", good.With("labels", obj("a", keysEqualInNFC))},
		{"a float in a label", "G2 V1", "float", "label_value", good.With("labels", obj("a", obj("$float", "0.5")))},
		{"an ill-formed id", "G2 V3", "bytes", "invalid_utf8", node(protocol.Text("m\xff"))},
		{"a number as an id", "G2", "untyped", "invalid.id", node(num(7))},
		{"an unknown kind of node", "G1", "untyped", "invalid.kind", good.With("kind", "tools")},
		{"an unknown level", "G1", "untyped", "invalid.level", good.With("level", "tool")},
		{"an array as labels", "G1", "untyped", "invalid.labels", good.With("labels", []any{})},
		{"a node without its level", "G2", "untyped", "invalid.level", good.Without("level")},
		{"null as a node", "G2", "untyped", "invalid.nodes", nil},
	}
	if !slices.Contains(p.row().NodeKinds, "resource_template") {
		faults = append(faults, elementFault{"a later version's kind of node", "G1 H1", "", "invalid.kind", good.With("kind", "resource_template")})
	}
	return faults
}

func (p prober) edgeFaults(provenance string) []elementFault {
	good := edge(name(0), name(1), "supervise", provenance, "deny")
	faults := []elementFault{
		{"an edge from no node", "G2", "", "dangling_edge", good.With("from", name(0)+"0")},
		{"an edge to no node", "G2", "", "dangling_edge", good.With("to", "z")},
		{"a weight below zero", "G1", "", "invalid.weight", good.With("weight", num(-1))},
		{"another version's sign", "G1 H1", "", "invalid.sign", good.With("sign", foreignSign(p.version))},
		{"true as a weight", "G1", "untyped", "invalid.weight", good.With("weight", true)},
		{"an edge without its from", "G2", "untyped", "invalid.from", good.Without("from")},
		{"a number as an edge's to", "G2", "untyped", "invalid.to", good.With("to", num(1))},
		{"an unknown kind of edge", "G1", "untyped", "invalid.kind", good.With("kind", "Read")},
		{"an unknown provenance", "G1", "untyped", "invalid.provenance", good.With("provenance", provenance+"_")},
		{"an unknown sign", "G1", "untyped", "invalid.sign", good.With("sign", "denied")},
	}
	if p.op == protocol.Diff {
		faults = append(faults, elementFault{"the other side's provenance", "D6", "", "invalid.provenance", good.With("provenance", otherSide(provenance))})
	}
	return faults
}

// foreignSign returns a sign that only other versions have.
func foreignSign(version int) string {
	if version == 1 {
		return "unset"
	}
	return "unknown"
}

// stackBytes bounds the request for a list of n, beside a quarter as many of the other sort.
func stackBytes(n int) int { return n*(edgeBytes+nodeBytes/4) + 2*leastRecord }

func elementNeedles(p prober) {
	ask := func(f elementFault, s spot, side string, build func() graph) {
		p.admitting(f.rules).needing(f.needs).expecting(f.code).upTo(stackBytes(s.Of)).ask(fmt.Sprintf("%s %v", f.name, s), func() request {
			return p.admit(build(), side)
		})
	}
	for turn, f := range p.nodeFaults() {
		for i, s := range spots(turn, 1) {
			ask(f, s, side(turn+i), func() graph {
				g := plainGraph(s.Of-1, s.Of/4, side(turn+i))
				return graph{inserted(g.nodes, s.Index, f.element), g.edges}
			})
		}
	}
	faults := map[string][]elementFault{declared: p.edgeFaults(declared), observed: p.edgeFaults(observed)}
	for turn := range faults[declared] {
		for i, s := range spots(turn, 1) {
			f := faults[side(turn+i)][turn]
			ask(f, s, side(turn+i), func() graph {
				nodes := s.Of / 4
				if f.code == "dangling_edge" {
					nodes = s.Of // a lookup may change its method with their number
				}
				g := plainGraph(nodes, s.Of-1, side(turn+i))
				return graph{g.nodes, inserted(g.edges, s.Index, f.element)}
			})
		}
	}
	for turn, s := range []spot{{40, 41}, {269, 270}, {haystack - 1, haystack}} {
		f := elementFault{name: "an edge to a node that is spelled otherwise", rules: "G2 V3", code: "dangling_edge"}
		ask(f, s, side(turn), func() graph {
			g := plainGraph(s.Of-1, s.Of/4, side(turn))
			return graph{append(g.nodes, node("\u00e9")), append(g.edges, edge(name(0), "e\u0301", "read", side(turn), "deny"))}
		})
	}
	if p.op == protocol.Diff {
		// One side's checks may be spared because it looks like the other.
		for _, f := range faults[observed][1:4] {
			p.admitting(f.rules).expecting(f.code).upTo(2*stackBytes(270)).ask(f.name+" in one of two graphs of 270 edges that are otherwise alike", func() request {
				o := plainGraph(270, 270, observed)
				o.edges[157] = f.element
				return p.diff(plainGraph(270, 270, declared), o, object{})
			})
		}
	}
}

func pairNeedles(p prober) {
	// The twins are neighbours in NFC, and may be far apart before it.
	twins := func(index int) (string, string) { return name(index) + "\u00e9", name(index) + "e\u0301" }
	pairs := append(distant(), [2]spot{{0, 4100}, {4096, 4100}})
	for turn, at := range pairs {
		first, second, n := at[0].Index, at[1].Index, at[1].Of
		a, b := twins(first)
		if second-first > 1 {
			a, b = "\u00e9", "e\u0301"
		}
		p.carrying("V4").expecting(p.labelCode("duplicate_label_key")).upTo(n*20).ask("keys that are equal in NFC "+between(at), func() request {
			o := keyed(listOf(n, name))
			o[first], o[second] = jsontree.Member{Name: a}, jsontree.Member{Name: b}
			return p.carry(o)
		})
		if p.op == protocol.EncodeValue || n > haystack && p.op == protocol.Diff {
			continue
		}
		p := p.upTo(stackBytes(n))
		p.admitting("G2").expecting("duplicate_node").ask("one id "+between(at), func() request {
			g := plainGraph(n-1, min(n/4, 270), side(turn))
			return p.admit(graph{inserted(g.nodes, second, any(node(name(first)).With("kind", "prompt"))), g.edges}, side(turn))
		})
		p.admitting("G2").expecting("duplicate_edge").ask("one edge with two signs "+between(at), func() request {
			g := plainGraph(min(n/4, 270), n-1, side(turn+1))
			return p.admit(graph{g.nodes, inserted(g.edges, second, any(g.edges[first].(object).With("sign", "allow")))}, side(turn+1))
		})
		p.admitting("G2 V3").expecting("duplicate_id_after_nfc").ask("ids that are equal in NFC "+between(at), func() request {
			g := plainGraph(n-2, 3, side(turn/2))
			return p.admit(graph{inserted(inserted(g.nodes, first, any(node(a))), second, any(node(b))), g.edges}, side(turn/2))
		})
	}
	p.carrying("V4").expecting(p.labelCode("duplicate_label_key")).ask("keys that are equal in NFC after 1,100 shared characters", func() request {
		return p.carry(keyed([]string{Filler(1100) + "\u00e9", Filler(1100) + "f", Filler(1100) + "e\u0301"}))
	})
	if p.op != protocol.EncodeValue {
		p.admitting("G2 V3").expecting("duplicate_id_after_nfc").ask("ids that are equal in NFC after 1,100 shared characters", func() request {
			return p.admit(withIDs(Filler(1100)+"\u00e9", Filler(1100)+"f", Filler(1100)+"e\u0301"), declared)
		})
	}
}

// firstElementNeedles spoil a late member of an early element, and an early member of a late one. The element decides.
func firstElementNeedles(p prober) {
	p = p.admitting("G2").needing(protocol.RefusalCodes).needing(protocol.Untyped)
	for turn, f := range []struct{ list, early, late string }{
		{"nodes", "level", "kind"}, {"nodes", "labels", "level"}, {"edges", "kind", "to"},
		{"edges", "provenance", "kind"}, {"edges", "sign", "provenance"}, {"edges", "weight", "sign"},
	} {
		n := cycle([]int{haystack, 270, 270}, turn)
		p.expecting("invalid."+f.early).upTo(2*stackBytes(n)).ask(fmt.Sprintf("a bad %s first and a bad %s last, among %d %s", f.early, f.late, n, f.list), func() request {
			g := plainGraph(n, n, side(turn))
			list := g.edges
			if f.list == "nodes" {
				list, g.edges = g.nodes, nil
			}
			list[0], list[n-1] = list[0].(object).With(f.early, true), list[n-1].(object).With(f.late, true)
			return p.admit(g, side(turn))
		})
	}
}

func rankedNeedles(p prober) {
	firstElementNeedles(p)
	for turn, n := range []int{41, haystack} {
		p := p.admitting("G2").needing(protocol.RefusalCodes).upTo(stackBytes(n) * 3 / 2)
		e := func(from, to string) object { return edge(from, to, "supervise", side(turn), "deny") }
		for _, f := range []struct {
			name, code  string
			first, last graph
		}{
			{"three repeated ids, the least between the others", "duplicate_node",
				withIDs(name(9)), withIDs(name(n-9), name(n-9), name(5), name(7))},
			{"repeated ids whose least differs by UTF-8 and UTF-16", "duplicate_node",
				withIDs("\U0001f600", "\U0001f600"), withIDs("\uff01", "\uff01")},
			{"two repeated edges, the least last", "duplicate_edge",
				withEdges(e(name(9), name(0)), e(name(9), name(0))), withEdges(e(name(5), name(0)), e(name(5), name(0)))},
			{"two dangling edges, the least last", "dangling_edge", withEdges(e(name(9), "a")), withEdges(e(name(5), "b"))},
			{"a dangling edge first and a repeated one last", "duplicate_edge",
				withEdges(e(name(0), "a")), withEdges(e(name(n-1), name(0)), e(name(n-1), name(0)))},
			{"a repeated id first and a bad weight last", "invalid.weight",
				withIDs(name(0)), withEdges(e(name(n-1), name(0)).With("weight", num(-1)))},
			{"ids that are equal in NFC first and bad labels last", "duplicate_label_key",
				withIDs("\u00e0", "a\u0300"), withLabels("\u00ff", keysEqualInNFC)},
		} {
			p.expecting(f.code).ask(fmt.Sprintf("%s, around %d nodes", f.name, n), func() request {
				edges := n / 4
				if f.last.edges != nil {
					edges = n
				}
				return p.admit(joined(f.first, plainGraph(n, edges, side(turn)), f.last), side(turn))
			})
		}
		if p.op == protocol.Diff {
			p.on("D6").expecting("declared.dangling_edge").ask(fmt.Sprintf("a fault after %d declared edges, and one in a small observed graph", n), func() request {
				d := plainGraph(n/4, n, declared)
				d.edges = append(d.edges, edge(name(0), "z", "read", declared, "deny"))
				return p.diff(d, withIDs("a", "a"), object{})
			})
		}
	}
}
