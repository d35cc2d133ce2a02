package generate

import (
	"fmt"
	"math/big"
	"slices"
	"strings"

	"github.com/conform/conform/internal/jsontree"
	"github.com/conform/conform/internal/suite/protocol"
	"github.com/conform/conform/reference/canonical"
)

// hazardText joins the hazards that a test lets through.
func hazardText(keep func(text string) bool) string {
	return strings.Join(only(mapped(Hazards, func(h Hazard) string { return h.Text }), keep), "")
}

// plantings puts a text in every lane of a 32-byte word, and in longer strings at either end and between.
func plantings(text string) []string {
	texts := listOf(34, func(i int) string { return planted(text, i, 33) })
	for _, at := range [][2]int{{63, 70}, {64, 70}, {300, 300}, {0, 1100}, {555, 1100}, {1100, 1100}, {4200, 4200}} {
		texts = append(texts, planted(text, at[0], at[1]))
	}
	return texts
}

// pastSixteenBits returns strings of over 65,535 characters, which a test for ASCII, for NFC or for accents would tell apart.
func pastSixteenBits() []string {
	noAccents := func(s string) bool { return !strings.ContainsAny(s, "\u0301\u0307") }
	return prefixed(Filler(66_000), []string{hazardText(isASCII), hazardText(isNFC), hazardText(noAccents)})
}

func longStrings(p prober) {
	for _, h := range Hazards {
		p.askKeysAndValues(h.Rule, h.Name+" in strings of 33 to 4,200 characters", 14_000, func() []string { return plantings(h.Text) })
		p.askIDs(h.Rule, h.Name+" in strings of 70 and 1,100 characters", 3000, func() []string {
			return []string{planted(h.Text, 1100, 1100), planted(h.Text, 67, 70), planted(h.Text, 7, 70), planted(h.Text, 31, 70)}
		})
	}
	p.askTexts("V5", "strings that are all escapes", 15_000, func() []string {
		return []string{strings.Repeat("\x01", 1100), strings.Repeat(`\`, 1101), strings.Repeat(`"\`, 550)}
	})
	p.askTexts("V3", "strings that NFC lengthens, and long runs of marks", 15_000, func() []string {
		return []string{strings.Repeat("\ufb2c", 400), "a" + strings.Repeat("\u0301\u0323", 150), "o" + strings.Repeat("\u0316", 300) + "\u0308"}
	})
	p.carrying("V5").upTo(200_000).ask("strings of 66,000 characters", func() request { return p.carry(obj("a", jsontree.Strings(pastSixteenBits()))) })
}

// rivals returns n names in no order, among which every one of the Rivals decides.
func rivals(n int, endings []string) []string {
	return scattered(listOf(n, func(i int) string { return fmt.Sprint(i/len(endings)*7, "~", cycle(endings, i)) }))
}

// asciiRivals is for the path that is taken when all text is ASCII.
var asciiRivals = only(Rivals, isASCII)

// sharing returns texts that differ only after a prefix, or only between a prefix and a suffix.
func sharing(length int) []string {
	endings := Rivals
	if length > 100 {
		endings = Rivals[:8]
	}
	shared := Filler(length)
	return scattered(append(prefixed(shared, endings), shared+"2"+shared, shared+"1"+shared))
}

var prefixLengths = []int{3, 4, 7, 8, 15, 16, 31, 32, 64, 260, 1025, 4100}

func sharedPrefixes(p prober) {
	for _, length := range prefixLengths {
		label := fmt.Sprintf("that share %d characters", length)
		p.carrying("V4").ask("keys "+label, func() request { return p.carry(keyed(sharing(length))) })
		if p.op != protocol.EncodeValue && length < 2000 {
			p.graphRule("G4", "D7").upTo(length*160).ask("ids "+label, func() request {
				ids := sharing(length)
				return p.wire(ids, linksAmong(ids, 2*len(ids)))
			})
		}
	}
	orderRule := "V4"
	if p.op == protocol.EncodeGraph {
		orderRule = "G4"
	}
	for _, length := range []int{4200, 66_000} {
		texts := func() []string { return prefixed(Filler(length), []string{"b", "a"}) }
		p.askTexts(orderRule, fmt.Sprintf("two texts that share %d characters", length), 3*length, texts)
	}
	many := func() []string { return prefixed(Filler(70), rivals(300, Rivals)) }
	p.carrying("V4").ask("300 keys that share 70 characters", func() request { return p.carry(keyed(many())) })
	if p.op != protocol.EncodeValue {
		p.graphRule("G4", "D7").upTo(1<<20).ask("300 ids that share 70 characters", func() request { return p.wire(many(), linksAmong(many(), 270)) })
	}
}

// An arrangement is an order of input for which a sort may have a shortcut.
type arrangement struct {
	name    string
	arrange func(names []string) []string
}

func byUTF16(names []string) []string {
	return slices.SortedFunc(slices.Values(names), canonical.Compare)
}

var arrangements = []arrangement{
	{"sorted by UTF-8", func(names []string) []string { return slices.Sorted(slices.Values(names)) }},
	{"sorted by UTF-16 before NFC", byUTF16},
	{"in reverse", func(names []string) []string { return reversed(byUTF16(names)) }},
	{"sorted but for the last", func(names []string) []string {
		names = byUTF16(names)
		return append(names[1:], names[0])
	}},
	{"sorted but for two in the middle", func(names []string) []string {
		names = byUTF16(names)
		slices.Reverse(names[255:257])
		return names
	}},
}

// sizesPastThresholds lie just past the numbers at which code tends to change its method.
var sizesPastThresholds = []int{9, 17, 33, 65, 130, 260, 520, 1030}

func manyMembers(p prober) {
	ask := func(label string, n int, keys func() []string) {
		p.carrying("V4").upTo(n*30).ask(fmt.Sprintf("%d keys %s", n, label), func() request { return p.carry(keyed(keys())) })
	}
	for _, n := range append(slices.Clone(sizesPastThresholds), 4100) {
		ask("in no order", n, func() []string { return rivals(n, Rivals) })
	}
	for _, n := range []int{40, 1030} {
		ask("of ASCII", n, func() []string { return rivals(n, asciiRivals) })
		ask("that are numbers", n, func() []string { return listOf(n, func(i int) string { return fmt.Sprint(i) }) })
		ask("with some that hosts reserve", n, func() []string {
			return append(scattered(listOf(n-6, name)), "toJSON", "__proto__", "constructor", "length", "", "hasOwnProperty")
		})
		p.carrying("V3").ask(fmt.Sprintf("%d ASCII keys, with values of every sort", n), func() request {
			o := keyed(scattered(listOf(n, name)))
			for i, v := range oddValues() {
				o[n-1-i].Value = v
			}
			return p.carry(o)
		})
		p.carrying("V1").needing("atom map").ask(fmt.Sprintf("%d keys, half of them symbols", n), func() request {
			keys := rivals(n, Rivals)
			return p.carry(obj("$map", listOf(n, func(i int) any {
				return []any{cycle([]any{keys[i], obj("$atom", keys[i])}, i), cycle([]any{num(i), num(i), obj("$atom", "e\u0301")}, i)}
			})))
		})
	}
	// A table whose values are all of one sort invites the stock writer, whatever its keys are.
	for _, n := range []int{0, 40, 270} {
		for i, odd := range [][]string{{"10", "9", "-"}, {"\uff01", "\U0001f600"}, {"__proto__", "toJSON"}, {"e\u0301", "f"}, {"\x7f", "\x1f", "</"}} {
			p.carrying("V4").upTo(n*200).ask(fmt.Sprintf("the keys %+q and %d more, in tables that each hold one sort of value", odd, n), func() request {
				sorts := []any{"v", true, nil, num(i), object{}, []any{"v"}}
				keys := append(listOf(n, name), odd...)
				return p.carry(obj("tables", mapped(sorts, func(v any) any { return allHolding(keys, v) })))
			})
		}
	}
	for _, a := range arrangements {
		ask(a.name, 300, func() []string { return a.arrange(rivals(300, Rivals)) })
		ask("of ASCII, "+a.name, 300, func() []string { return a.arrange(listOf(300, name)) })
	}
}

// oddValues are values that a path for plain ones gets wrong.
func oddValues() []any {
	return []any{
		true, false, nil, num(-1), obj("$int", "9007199254740993"), obj("$int", "-9223372036854775808"), "", "7",
		hazardText(isASCII), hazardText(isNFC), "e\u0301", []any{}, object{}, []any{num(2), num(1), num(2)},
		obj("\uff01", num(1), "\U0001f600", num(2), "9", nil, "10", nil),
	}
}

func longArrays(p prober) {
	p = p.carrying("V7")
	elements := []struct {
		name string
		at   func(i int) any
	}{
		{"integers", func(i int) any { return num(i * 7 % 251) }},
		{"strings", func(i int) any { return name(i * 7 % 251) }},
	}
	for _, e := range elements {
		p.upTo(100_000).ask(e.name+", in arrays of many lengths", func() request {
			lengths := []int{15, 16, 17, 64, 100, 255, 256, 257, 1000, 1024, 1025, 4097}
			return p.carry(obj("a", listOf(len(lengths), func(i int) any { return listOf(lengths[i], e.at) })))
		})
		p.ask("260 "+e.name+" and then a value of another sort", func() request {
			odd := oddValues()
			return p.carry(obj("a", listOf(len(odd), func(i int) any { return append(listOf(260, e.at), odd[i]) })))
		})
		p.ask("1,030 "+e.name+" with values of other sorts among them", func() request {
			return p.carry(obj("a", inserted(listOf(1030, e.at), 1027, oddValues()...), "b", append(listOf(1030, e.at), true)))
		})
	}
	for _, odd := range []object{
		obj("b", nil, "c", nil), obj("a", num(1), "b", num(2)), obj("b", nil), obj("b", nil, "a", nil, "c", nil), obj("b,a", nil), {},
	} {
		p.carrying("V4").ask("260 objects of one shape, and one like "+compact(odd), func() request {
			rows := listOf(260, func(i int) any { return obj("b", num(i), "a", "e\u0301") })
			return p.carry(obj("rows", inserted(rows, 258, any(odd))))
		})
	}
	p.ask("1,030 empty containers", func() request {
		return p.carry(obj("a", listOf(1030, func(i int) any { return cycle([]any{object{}, []any{}}, i) })))
	})
}

func deepValues(p prober) {
	for _, depth := range []int{5, 9, 17, 33, deepest - 1} {
		p.carrying("V4").ask(fmt.Sprintf("values of every sort, %d levels down", depth), func() request {
			return p.carry(obj("a", nested(oddValues(), depth)))
		})
	}
	p.carrying("V4").ask("members to sort on each of many levels of objects", func() request {
		v := object{}
		for range deepest {
			v = obj("\uff01", "e\u0301", "\U0001f600", v, "a", []any{})
		}
		return p.carry(v)
	})
}

// aroundPowers returns, as tagged integers of both signs, the powers of a base and their neighbours.
func aroundPowers(base int64, exponents []int) (integers []any) {
	for _, e := range exponents {
		power := new(big.Int).Exp(big.NewInt(base), big.NewInt(int64(e)), nil)
		for step := range int64(3) {
			digits := new(big.Int).Add(power, big.NewInt(step-1)).String()
			integers = append(integers, obj("$int", digits), obj("$int", "-"+digits))
		}
	}
	return integers
}

func longIntegers(p prober) {
	p = p.carrying("V6")
	from := func(first, count int) []int { return listOf(count, func(i int) int { return first + i }) }
	ask := func(p prober, label string, base int64, exponents []int) {
		p.ask(label, func() request { return p.carry(obj("a", aroundPowers(base, exponents))) })
	}
	ask(p, "powers of 2 within 64 bits, and their neighbours", 2, from(1, 62))
	ask(p, "powers of 10 within 64 bits, and their neighbours", 10, from(1, 18))
	p.ask("every integer from -300 to 1,100", func() request {
		return p.carry(obj("a", listOf(1401, func(i int) any { return num(i - 300) })))
	})
	p = p.needing(protocol.BigInt)
	ask(p, "powers of 2 past 64 bits, and their neighbours", 2, []int{63, 64, 65, 96, 127, 128, 256, 512, 1023, 1024, 4096})
	ask(p, "powers of 10 past 64 bits, and their neighbours", 10, append(from(19, 22), 100, 308, 309, 1000, 4099))
	p.ask("an integer past 64 bits after 1,030 small ones", func() request {
		return p.carry(obj("a", append(listOf(1030, func(i int) any { return num(i) }), obj("$int", "18446744073709551617"))))
	})
}
