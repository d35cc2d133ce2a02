package generate

import (
	"fmt"
	"math/big"
	"slices"
	"strings"

	"github.com/conform/conform/internal/jsontree"
	"github.com/conform/conform/internal/nfc"
	"github.com/conform/conform/internal/suite/protocol"
	"github.com/conform/conform/reference/canonical"
)

var inflation = []topic{
	{kind: "inflation", name: "strings", why: "A long string takes a fast path, or is scanned a word at a time, and one kind of character is missed.",
		write: longStrings, verify: verifying(longStrings, protocol.Diff), compare: longStringsCompared},
	{kind: "inflation", name: "prefixes", why: "Keys or ids are sorted, hashed or told apart by only a part of their text.",
		write: sharedPrefixes, verify: verifying(sharedPrefixes, protocol.Diff, protocol.EncodeGraph), compare: sharedPrefixesCompared},
	{kind: "inflation", name: "members", why: "An object with many members is sorted or matched in another way than a small one.",
		write: manyMembers, verify: verifying(manyMembers, protocol.Diff), compare: manyMembersCompared},
	{kind: "inflation", name: "arrays", why: "A long array, or one whose elements look alike, takes a path of its own.",
		write: longArrays, verify: verifying(longArrays, protocol.EncodeGraph), compare: longArraysCompared},
	{kind: "inflation", name: "depth", why: "Past some depth a value is handed to other code, which keeps fewer rules.",
		write: deepValues, verify: verifying(deepValues, protocol.Diff, protocol.EncodeGraph), compare: deepValuesCompared},
	{kind: "inflation", name: "numbers", why: "A number is handled in words or in groups of digits, and goes wrong where two meet.",
		write: longIntegers, verify: verifying(longIntegers, protocol.Diff), compare: longNumbersCompared},
	{kind: "inflation", name: "graphs", why: "A large graph is indexed, merged or sorted in another way than a small one.",
		write: largeGraphs, verify: verifying(largeGraphs, protocol.Diff)},
	{kind: "inflation", name: "shape", why: "A sort key, an index or a scan assumes something of ids and keys that the format does not promise.",
		write: oddShapes, verify: verifying(oddShapes, protocol.Diff, protocol.EncodeGraph), compare: oddShapesCompared},
	{kind: "inflation", name: "extremes", why: "A weight, a version or a sum of counts is read into a type too narrow for it.",
		write: extremeWeights, verify: extremeNumbersHeld},
	{kind: "inflation", name: "version", why: "The code for large graphs knows the signs and the counts of only one version.",
		write: largeGraphOfVersion, verify: largeGraphsOfVersionsHeld, unsampled: true},
	{kind: "inflation", name: "embedded", why: "A long string is no longer looked into, or is judged by how it starts.",
		compare: longEmbedded},
	{kind: "inflation", name: "repeats", why: "Long arrays first cancel what they share at the same place or at their end, which leaves other copies of a repeated element.",
		compare: repeatsCompared},
	{kind: "inflation", name: "counts", why: "A count or an index is kept in 8 or 16 bits, or a list stops at some length.",
		write: highCounts, verify: highCountsHeld, compare: highCountsCompared},
}

// A Hazard is text that a shortcut gets wrong, and the rule that it then breaks.
type Hazard struct{ Name, Text, Rule string }

// Hazards holds one of each sort. Those that are ASCII come first, and those that NFC changes last.
var Hazards = []Hazard{
	{"a quote", `"`, "V5"}, {"a backslash", `\`, "V5"}, {"a line feed", "\n", "V5"}, {"short escapes", "\b\f", "V5"},
	{"a tab and a return", "\t\r", "V5"}, {"U+0000", "\x00", "V5"}, {"U+000B", "\v", "V5"}, {"U+001F", "\x1f", "V5"},
	{"U+007F", "\x7f", "V5"}, {"marks of HTML", "</&'>", "V5"}, {"text like an escape", `\u00e9\n`, "V5"},
	{"text like JSON", ` {"b": 1, "a": [2.0]} `, "V8"},
	{"marks of templates", "$&%s{0}$1{from}{to}{kind}{id}{}", "V8"},
	{"text like a record", `"},{"to":"classes":`, "V8"},
	{"C1 controls", "\u0080\u0085\u009f", "V5"}, {"Latin-1", "\u00e9\u00a0\u00ff", "V5"}, {"line separators", "\u2028\u2029", "V5"},
	{"low bytes like a quote", "\u0122\u015c\u010a", "V5"}, {"U+FEFF", "\ufeff", "V3"}, {"U+FFFD", "\ufffd", "V3"},
	{"noncharacters", "\uffff\U0010ffff", "V3"}, {"an emoji", "\U0001f600", "V5"}, {"compatibility forms", "\ufb01\u00b2", "V3"},
	{"a combining accent", "e\u0301", "V3"}, {"marks out of order", "q\u0307\u0323", "V3"}, {"a singleton", "\u212b", "V3"},
	{"an excluded composite", "\u0958", "V3"}, {"Hangul jamo", "\u1112\u1161\u11ab", "V3"}, {"a two-part vowel", "\u09c7\u09be", "V3"},
	{"kana with a voicing mark", "\u304b\u3099", "V3"}, {"an ideograph that NFC replaces", "\U0002f800", "V3"},
}

// hazardText joins the hazards that a test lets through.
func hazardText(keep func(text string) bool) string {
	var all strings.Builder
	for _, h := range Hazards {
		if keep(h.Text) {
			all.WriteString(h.Text)
		}
	}
	return all.String()
}

func isASCII(s string) bool { return !strings.ContainsFunc(s, func(r rune) bool { return r > 0x7f }) }
func isNFC(s string) bool   { return nfc.String(s) == s }

// planted returns length characters of filler, with a text at an index among them.
func planted(text string, index, length int) string {
	f := filler(length)
	return f[:index] + text + f[index:]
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
	return listOf(3, func(i int) string {
		return filler(66_000) + hazardText([]func(string) bool{isASCII, isNFC, noAccents}[i])
	})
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

// Rivals are endings whose order differs by UTF-8, by UTF-16, before NFC, once
// escaped or quoted, by number, by locale or as signed bytes. The sharpest come first.
var Rivals = []string{
	"\U0001f600", "\uff01", "e\u0301", "f", "", "!", "\n", "Z", "10", "9", `"`, "#", "\x00", " ", "/", `\`, "_",
	"a", "a\x00", "a b", "a/", "a-", "A", "\x7f", "\u00ff", "\u0100", "\ud7fb", "\ue000", "\uffff", "\U00010000", "\u212b",
}

// rivals returns n names in no order, among which every one of the Rivals decides.
func rivals(n int, endings []string) []string {
	return scattered(listOf(n, func(i int) string { return fmt.Sprint(i/len(endings)*7, "~", cycle(endings, i)) }))
}

// asciiRivals is for the path that is taken when all text is ASCII.
var asciiRivals = slices.DeleteFunc(slices.Clone(Rivals), func(s string) bool { return !isASCII(s) })

// sharing returns texts that differ only after a prefix, or only between a prefix and a suffix.
func sharing(length int) []string {
	endings := Rivals
	if length > 100 {
		endings = Rivals[:8]
	}
	shared := filler(length)
	texts := listOf(len(endings), func(i int) string { return shared + endings[i] })
	return scattered(append(texts, shared+"2"+shared, shared+"1"+shared))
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
	for _, length := range []int{4200, 66_000} {
		texts := func() []string { return prefixed(filler(length), []string{"b", "a"}) }
		p.askTexts(either(p.op == protocol.EncodeGraph, "G4", "V4"), fmt.Sprintf("two texts that share %d characters", length), 3*length, texts)
	}
	many := func() []string {
		names := rivals(300, Rivals)
		return listOf(len(names), func(i int) string { return filler(70) + names[i] })
	}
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

// Sizes lie just past the numbers at which code tends to change its method.
var Sizes = []int{9, 17, 33, 65, 130, 260, 520, 1030}

func manyMembers(p prober) {
	ask := func(label string, n int, keys func() []string) {
		p.carrying("V4").upTo(n*30).ask(fmt.Sprintf("%d keys %s", n, label), func() request { return p.carry(keyed(keys())) })
	}
	for _, n := range append(slices.Clone(Sizes), 4100) {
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
				return p.carry(obj("tables", listOf(len(sorts), func(sort int) any {
					table := keyed(append(listOf(n, name), odd...))
					for at := range table {
						table[at].Value = sorts[sort]
					}
					return table
				})))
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
