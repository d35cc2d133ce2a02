package generate

import (
	"fmt"
	"slices"

	"github.com/conform/conform/internal/jsontree"
	"github.com/conform/conform/internal/suite/protocol"
)

var needles = []topic{
	{kind: "needle", name: "value", why: "A check is skipped in a large value, or for one place in it.",
		write: valueNeedles, verify: heldValueNeedles, compare: changeNeedles},
	{kind: "needle", name: "text", why: "A long string is checked only in part, or a word at a time.",
		write: textNeedles, verify: heldTextNeedles, compare: characterNeedles},
	{kind: "needle", name: "element", why: "A check of each node, edge or entry is skipped in a large input, or for one place in it.",
		write: elementNeedles, verify: heldElementNeedles, compare: syntaxNeedles},
	{kind: "needle", name: "pair", why: "Two things are set against each other only if they are near, or in the same block.",
		write: pairNeedles, verify: heldPairNeedles, compare: swapNeedles},
	{kind: "needle", name: "precedence", why: "A large input is checked in pieces, so that an early fault hides a later one that outranks it.",
		write: rankedNeedles, verify: heldRankedNeedles},
	{kind: "needle", name: "count", why: "The counts of a large record are checked loosely, or not at all.",
		verify: heldCountNeedles},
}

// A Spot is an index in a list of some length.
type Spot struct{ Index, Of int }

func (s Spot) String() string { return fmt.Sprintf("at index %d of %d", s.Index, s.Of) }

// haystack is past 1,000 and 1,024, and is a multiple of no usual block.
const haystack = 1031

// Seams are the spots on both sides of the ends of blocks.
var Seams = []Spot{
	{7, 41}, {8, 41}, {15, 41}, {16, 41}, {31, 41}, {32, 41}, {49, 70}, {50, 70}, {63, 70}, {64, 70}, {99, 135}, {100, 135},
	{127, 135}, {128, 135}, {199, 270}, {200, 270}, {255, 270}, {256, 270}, {257, 270},
	{499, 530}, {500, 530}, {511, 530}, {512, 530}, {999, haystack}, {1000, haystack}, {1023, haystack}, {1024, haystack},
}

// spots returns where the turn'th fault of a table is planted: first or in the
// middle, at as many Seams as asked, and last. A table's faults share the places
// out, since code that skips a place skips it for every check.
func spots(turn, seams int) []Spot {
	all := []Spot{{turn % 2 * 157, 270}}
	for i := range seams {
		all = append(all, cycle(Seams, (turn*seams+i)*10)) // 10 and the number of Seams share no factor
	}
	return append(all, Spot{haystack - 1, haystack})
}

// distant returns pairs of indexes: neighbours across the end of a block, and two that are far apart.
func distant() (pairs [][2]Spot) {
	for _, s := range []Spot{{16, 41}, {32, 41}, {64, 70}, {100, 135}, {128, 135}, {256, 270}} {
		pairs = append(pairs, [2]Spot{{s.Index - 1, s.Of}, s}, [2]Spot{s, {s.Of - 1, s.Of}})
	}
	pairs = append(pairs, [2]Spot{{0, 270}, {1, 270}}, [2]Spot{{268, 270}, {269, 270}})
	for _, at := range [][2]int{{999, 1000}, {1023, 1024}, {0, haystack - 1}} {
		pairs = append(pairs, [2]Spot{{at[0], haystack}, {at[1], haystack}})
	}
	return pairs
}

func between(pair [2]Spot) string {
	return fmt.Sprintf("at indexes %d and %d of %d", pair[0].Index, pair[1].Index, pair[1].Of)
}

// A valueFault is a value that has no bytes.
type valueFault struct {
	name, rule, needs string
	value             any
}

var valueFaults = []valueFault{
	{"keys that are equal in NFC", "V4", "", obj("\u00e9", num(1), "f", num(2), "e\u0301", num(3))},
	{"a float", "V1", "float", obj("$float", "0.5")},
	{"a whole float", "V1", "float", obj("$float", "1.0")},
	{"ill-formed text", "V3", "bytes", protocol.Text("a\xff")},
	{"a host value", "V1", "opaque", obj("$opaque", "tuple")},
	{"an integer key", "V1", "map", obj("$map", []any{[]any{num(1), nil}})},
}

// A holder is a place for an object of the user's own.
type holder struct {
	name string
	hold func(v any) request
}

// holders returns the places in which a value without bytes is refused. A diff refuses labels that never reach its record.
func (p prober) holders() []holder {
	all := []holder{{"", p.carry}}
	if p.op == protocol.Diff {
		all = append(all, holder{" in a label", func(v any) request { return p.admit(graph{nodes: []any{node("a").With("labels", v)}}, observed) }})
	}
	return all
}

// A valueStack is a large valid object, with one value of the caller's at a spot.
type valueStack struct {
	name  string
	plant func(v any, s Spot) object
}

var valueStacks = []valueStack{
	{"integers", func(v any, s Spot) object {
		return obj("a", replaced(listOf(s.Of, func(i int) any { return num(i % 10) }), v, s.Index))
	}},
	{"strings", func(v any, s Spot) object { return obj("a", replaced(slices.Repeat([]any{"s"}, s.Of), v, s.Index)) }},
	{"members", func(v any, s Spot) object { return keyed(listOf(s.Of, name)).With(name(s.Index), v) }},
}

func valueNeedles(p prober) {
	for turn, f := range valueFaults {
		p := p.carrying(f.rule).needing(f.needs).expecting("label_value")
		for i, stack := range valueStacks {
			p := p
			if f.needs == protocol.Bytes {
				p = p.expecting(anyRefusal) // a label's own string has a code of its own
			}
			for j, s := range spots(turn*len(valueStacks)+i, 2) {
				h := cycle(p.holders(), i+j)
				p.ask(fmt.Sprintf("%s among %s%s, %v", f.name, stack.name, h.name, s), func() request { return h.hold(stack.plant(f.value, s)) })
			}
		}
		for _, h := range p.holders() {
			p.ask(f.name+h.name+", last of 4,100 integers", func() request { return h.hold(valueStacks[0].plant(f.value, Spot{4099, 4100})) })
			p.ask(f.name+h.name+", in the last of 270 objects of one shape", func() request {
				return h.hold(obj("a", append(slices.Repeat([]any{obj("v", num(1))}, 269), obj("v", f.value))))
			})
			p.ask(fmt.Sprintf("%s%s, %d levels down", f.name, h.name, deepest), func() request { return h.hold(obj("a", nested(f.value, deepest))) })
		}
	}
	for turn, f := range []struct {
		name, needs, code string
		key               any
	}{
		{"an integer key", "map", "label_key", num(7)},
		{"an ill-formed key", "map bytes", "invalid_utf8", protocol.Text("n\xff")},
		{"a symbol that is also a key as a string", "map atom", "duplicate_label_key", obj("$atom", name(1))},
	} {
		for _, s := range spots(turn, 1) {
			p.carrying("V1").needing(f.needs).expecting(p.labelCode(f.code)).ask(fmt.Sprintf("%s %v", f.name, s), func() request {
				pairs := listOf(s.Of-1, func(i int) any { return []any{name(i), num(i)} })
				return p.carry(obj("$map", inserted(pairs, s.Index, any([]any{f.key, nil}))))
			})
		}
	}
}

// labelCode returns the refusal for a fault in the object that carry writes. Only a node's labels tell faults apart.
func (p prober) labelCode(code string) string {
	if p.op == protocol.EncodeGraph {
		return code
	}
	return "label_value"
}

// IllFormed holds each way in which bytes fail to be UTF-8.
var IllFormed = []string{"\x80", "\xff", "\xc0\xaf", "\xe2\x82", "\xed\xa0\x80", "\xed\xb0\x80", "\xf0\x9f\x98", "\xf4\x90\x80\x80", "\xe0\x80\xaf"}

// textSpots are in each lane of a word, and far into longer strings.
var textSpots = []Spot{
	{0, 40}, {1, 40}, {2, 40}, {3, 40}, {4, 40}, {5, 40}, {6, 40}, {7, 40}, {15, 40}, {16, 40}, {31, 40}, {32, 35}, {35, 35},
	{63, 70}, {64, 70}, {255, 300}, {256, 300}, {0, 1100}, {555, 1100}, {1023, 1100}, {1024, 1100}, {1100, 1100},
	{4095, 4200}, {4096, 4200}, {8200, 8200}, {66_000, 66_000},
}

func textNeedles(p prober) {
	p = p.needing(protocol.Bytes)
	for turn, s := range textSpots {
		bad := cycle(IllFormed, turn)
		text := func() any {
			return protocol.Text(cycle([]string{"", "", "\u00e9"}, turn) + planted(bad, s.Index, s.Of))
		}
		label := fmt.Sprintf("the bytes %x %v", bad, s)
		p := p.upTo(2*s.Of + 2*leastRecord)
		p.carrying("V3").expecting(p.labelCode("invalid_utf8")).ask(label+" in a string", func() request { return p.carry(obj("a", text())) })
		if s.Of > 10_000 {
			continue
		}
		p.carrying("V3").needing(protocol.Map).expecting(p.labelCode("invalid_utf8")).ask(label+" in a key", func() request {
			return p.carry(obj("$map", []any{[]any{text(), nil}}))
		})
		if p.op != protocol.EncodeValue {
			p.admitting("G2 V3").expecting("invalid_utf8").ask(label+" in an id", func() request {
				return p.admit(graph{nodes: []any{node(text())}}, side(turn))
			})
		}
	}
}

// An elementFault is a node or an edge that G2 refuses wherever it stands.
type elementFault struct {
	name, rules, needs, code string
	element                  any
}

func (p prober) nodeFaults() []elementFault {
	good := node("m")
	faults := []elementFault{
		{"labels that are equal in NFC", "G2 V4", "", "duplicate_label_key", good.With("labels", valueFaults[0].value)},
		{"keys that are equal in NFC inside a label", "G2 V4", "", "label_value", good.With("labels", obj("a", valueFaults[0].value))},
		{"a float in a label", "G2 V1", "float", "label_value", good.With("labels", obj("a", valueFaults[1].value))},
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
		other := map[string]string{declared: observed, observed: declared}[provenance]
		faults = append(faults, elementFault{"the other side's provenance", "D6", "", "invalid.provenance", good.With("provenance", other)})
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
	if p.op == protocol.EncodeValue {
		return
	}
	ask := func(f elementFault, s Spot, side string, build func() graph) {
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
				// A lookup may change its method with the number of nodes.
				g := plainGraph(map[bool]int{true: s.Of, false: s.Of / 4}[f.code == "dangling_edge"], s.Of-1, side(turn+i))
				return graph{g.nodes, inserted(g.edges, s.Index, f.element)}
			})
		}
	}
	for turn, s := range []Spot{{40, 41}, {269, 270}, {haystack - 1, haystack}} {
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
	pairs := append(distant(), [2]Spot{{0, 4100}, {4096, 4100}})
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
		return p.carry(keyed([]string{filler(1100) + "\u00e9", filler(1100) + "f", filler(1100) + "e\u0301"}))
	})
	if p.op != protocol.EncodeValue {
		p.admitting("G2 V3").expecting("duplicate_id_after_nfc").ask("ids that are equal in NFC after 1,100 shared characters", func() request {
			return p.admit(graph{nodes: []any{node(filler(1100) + "\u00e9"), node(filler(1100) + "f"), node(filler(1100) + "e\u0301")}}, declared)
		})
	}
}

func rankedNeedles(p prober) {
	if p.op == protocol.EncodeValue {
		return
	}
	for turn, n := range []int{41, 530} {
		p := p.admitting("G2").needing(protocol.RefusalCodes).upTo(stackBytes(n) * 3 / 2)
		e := func(from, to string) object { return edge(from, to, "supervise", side(turn), "deny") }
		for _, f := range []struct {
			name, code  string
			first, last graph
		}{
			{"three repeated ids, the least between the others", "duplicate_node",
				graph{nodes: []any{node(name(9))}}, graph{nodes: []any{node(name(n - 9)), node(name(n - 9)), node(name(5)), node(name(7))}}},
			{"repeated ids whose least differs by UTF-8 and UTF-16", "duplicate_node",
				graph{nodes: []any{node("\U0001f600"), node("\U0001f600")}}, graph{nodes: []any{node("\uff01"), node("\uff01")}}},
			{"two repeated edges, the least last", "duplicate_edge",
				graph{edges: []any{e(name(9), name(0)), e(name(9), name(0))}}, graph{edges: []any{e(name(5), name(0)), e(name(5), name(0))}}},
			{"two dangling edges, the least last", "dangling_edge", graph{edges: []any{e(name(9), "a")}}, graph{edges: []any{e(name(5), "b")}}},
			{"a dangling edge first and a repeated one last", "duplicate_edge",
				graph{edges: []any{e(name(0), "a")}}, graph{edges: []any{e(name(n-1), name(0)), e(name(n-1), name(0))}}},
			{"a repeated id first and a bad weight last", "invalid.weight",
				graph{nodes: []any{node(name(0))}}, graph{edges: []any{e(name(n-1), name(0)).With("weight", num(-1))}}},
			{"ids that are equal in NFC first and bad labels last", "duplicate_label_key",
				graph{nodes: []any{node("\u00e0"), node("a\u0300")}}, graph{nodes: []any{node("\u00ff").With("labels", valueFaults[0].value)}}},
		} {
			p.expecting(f.code).ask(fmt.Sprintf("%s, around %d nodes", f.name, n), func() request {
				g := plainGraph(n, map[bool]int{true: n, false: n / 4}[f.last.edges != nil], side(turn))
				return p.admit(graph{slices.Concat(f.first.nodes, g.nodes, f.last.nodes), slices.Concat(f.first.edges, g.edges, f.last.edges)}, side(turn))
			})
		}
		if p.op == protocol.Diff {
			p.on("D6").expecting("declared.dangling_edge").ask(fmt.Sprintf("a fault after %d declared edges, and one in a small observed graph", n), func() request {
				d := plainGraph(n/4, n, declared)
				d.edges = append(d.edges, edge(name(0), "z", "read", declared, "deny"))
				return p.diff(d, graph{nodes: []any{node("a"), node("a")}}, object{})
			})
		}
	}
}
