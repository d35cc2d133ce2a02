package generate

import (
	"fmt"
	"slices"

	"github.com/conform/conform/internal/suite/protocol"
)

// A spot is an index in a list of some length.
type spot struct{ Index, Of int }

func (s spot) String() string { return fmt.Sprintf("at index %d of %d", s.Index, s.Of) }

// haystack is past 1,000 and 1,024, and is a multiple of no usual block.
const haystack = 1031

// seamSpots are the spots on both sides of the ends of blocks.
var seamSpots = []spot{
	{7, 41}, {8, 41}, {15, 41}, {16, 41}, {31, 41}, {32, 41}, {49, 70}, {50, 70}, {63, 70}, {64, 70}, {99, 135}, {100, 135},
	{127, 135}, {128, 135}, {199, 270}, {200, 270}, {255, 270}, {256, 270}, {257, 270},
	{499, 530}, {500, 530}, {511, 530}, {512, 530}, {999, haystack}, {1000, haystack}, {1023, haystack}, {1024, haystack},
}

// spots returns where the turn'th fault of a table is planted: first or in the
// middle, at as many seamSpots as asked, and last. A table's faults share the places
// out, since code that skips a place skips it for every check.
func spots(turn, seams int) []spot {
	all := []spot{{turn % 2 * 157, 270}}
	for i := range seams {
		all = append(all, cycle(seamSpots, (turn*seams+i)*10)) // 10 and the number of Seams share no factor
	}
	return append(all, spot{haystack - 1, haystack})
}

// distant returns pairs of indexes: neighbours across the end of a block, and two that are far apart.
func distant() (pairs [][2]spot) {
	for _, s := range []spot{{16, 41}, {32, 41}, {64, 70}, {100, 135}, {128, 135}, {256, 270}} {
		pairs = append(pairs, [2]spot{{s.Index - 1, s.Of}, s}, [2]spot{s, {s.Of - 1, s.Of}})
	}
	pairs = append(pairs, [2]spot{{0, 270}, {1, 270}}, [2]spot{{268, 270}, {269, 270}})
	for _, at := range [][2]int{{999, 1000}, {1023, 1024}, {0, haystack - 1}} {
		pairs = append(pairs, [2]spot{{at[0], haystack}, {at[1], haystack}})
	}
	return pairs
}

func between(pair [2]spot) string {
	return fmt.Sprintf("at indexes %d and %d of %d", pair[0].Index, pair[1].Index, pair[1].Of)
}

// A valueFault is a value that has no bytes.
type valueFault struct {
	name, rule, needs string
	value             any
}

var keysEqualInNFC = obj("\u00e9", num(1), "f", num(2), "e\u0301", num(3))

var valueFaults = []valueFault{
	{"keys that are equal in NFC", "V4", "", keysEqualInNFC},
	{"a float", "V1", "float", obj("$float", "0.5")},
	{"a whole float", "V1", "float", obj("$float", "1.0")},
	{"ill-formed text", "V3", "bytes", protocol.Text("a\xff")},
	{"a host value", "V1", "opaque", obj("$opaque", "tuple")},
	{"an integer key", "V1", "map", obj("$map", []any{[]any{num(1), nil}})},
}

// A holder is a place for an object of the user's own.
type holder struct {
	name          string
	equalKeysCode string // the refusal if two of the object's own keys are equal in NFC
	hold          func(v any) request
}

// holders returns the places in which a value without bytes is refused. A diff refuses labels that never reach its record.
func (p prober) holders() []holder {
	all := []holder{{"", p.labelCode("duplicate_label_key"), p.carry}}
	if p.op == protocol.Diff {
		all = append(all, holder{" in a label", "duplicate_label_key", func(v any) request {
			return p.admit(withLabels("a", v), observed)
		}})
	}
	return all
}

// A valueStack is a large valid object, with one value of the caller's at a spot.
type valueStack struct {
	name  string
	plant func(v any, s spot) object
}

var valueStacks = []valueStack{
	{"integers", func(v any, s spot) object {
		return obj("a", replaced(listOf(s.Of, func(i int) any { return num(i % 10) }), v, s.Index))
	}},
	{"strings", func(v any, s spot) object { return obj("a", replaced(slices.Repeat([]any{"s"}, s.Of), v, s.Index)) }},
	{"members", func(v any, s spot) object { return keyed(listOf(s.Of, name)).With(name(s.Index), v) }},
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
			p.ask(f.name+h.name+", last of 4,100 integers", func() request { return h.hold(valueStacks[0].plant(f.value, spot{4099, 4100})) })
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

// textSpots are in each lane of a word, and far into longer strings.
var textSpots = []spot{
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
				return p.admit(withNodes(node(text())), side(turn))
			})
		}
	}
}
