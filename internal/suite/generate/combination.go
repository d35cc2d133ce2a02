package generate

import (
	"fmt"
	"slices"

	"github.com/conform/conform/internal/jsontree"
)

// awkward holds characters that mean something to an escaper, a decoder or NFC. The sharpest come first.
var awkward = []string{
	`\`, `"`, "\n", "\x1e", "u", "n", "\u0307", "\ufeff", "\U0001f600", " ",
	"\u0323", "\u0338", "=", "/", "0", "\x00", "\x7f", "\u00e9", "\u2028", "\ufffd", "\uffff", "\u212b", "\u1100", "\u1161", "\u11a8",
	"\U0001d15e", "\U0001d165", "\u0344", "%", "$", ",", "&",
}

func adjacentTexts() []textList {
	return []textList{
		{"every two awkward characters", words(awkward, 2)},
		{"every three awkward characters", words(awkward[:10], 3)},
		{"runs of backslashes and quotes", slices.Concat(words(awkward[:2], 4), words(awkward[:2], 5), words(awkward[:2], 6))},
		// The letter that ends an escape could compose with the mark.
		{"every control character before a mark", crossed(listOf(32, func(i int) rune { return rune(i) }), []rune{0x0301, 0x0307, 0x0323})},
	}
}

func adjacentCharacters(p prober) {
	for _, list := range adjacentTexts() {
		// An answer that is wrong only in NFC, or only in its escapes, then cites the right rule.
		for _, part := range []struct {
			rule, label string
			texts       []string
		}{
			{"V5", list.name, only(list.texts, isNFC)},
			{"V3", list.name + " that NFC changes", only(list.texts, changesInNFC)},
		} {
			label, texts := part.label, part.texts
			if len(texts) == 0 {
				continue
			}
			q := p.carrying(part.rule).upTo(40 * len(texts))
			q.ask(label+", as elements", func() request { return p.carry(obj("a", jsontree.Strings(texts))) })
			q.ask(label+", as values", func() request { return p.carry(byIndex(texts)) })
			q.ask(label+", as keys", func() request {
				return p.carry(obj("a", listOf(len(texts), func(i int) any { return obj(texts[i], nil) })))
			})
		}
	}
	p.askIDs("V3", "every two of the most awkward characters", 4000, func() []string { return words(awkward[:10], 2) })
}

func adjacentCharactersCompared(p prober) {
	for _, list := range adjacentTexts() {
		texts := list.texts
		p := p.upTo(150 * len(texts))
		p.on("B1").expecting(agree).ask(list.name+", spelled in two ways", func() request { return p.compare(byIndex(texts), escaped(reversed(byIndex(texts)))) })
		p.on("B4").expecting(agree).ask(list.name+", in a document", func() request {
			return p.compare(obj("d", compact(byIndex(texts))), obj("d", string(escaped(reversed(byIndex(texts))))))
		})
	}
	keys := slices.Concat(words([]string{".", "[", "]", `"`, `\`, "$", "0", "\n", "e\u0301", "\U0001f600", " ", "*"}, 2), awkward)
	keys = slices.Compact(slices.Sorted(slices.Values(keys)))
	p.on("B14").expecting(differ).strict().ask("every two characters of a path, as keys that differ", func() request {
		return p.compare(keyed(keys), keyed(inserted(keys, 0, "~")))
	})
}

// fewKeys has every small set of keys, in every order.
func fewKeys(p prober) {
	sharpest := slices.Concat(Rivals[:6], []string{"a\U0001f600", "a\uff01", "\u212b"})
	for _, sets := range []struct {
		name string
		keys [][]string
	}{{"two", withoutRepeats(tuples(Rivals, 2))}, {"three", withoutRepeats(tuples(sharpest, 3))}} {
		p.carrying("V4").upTo(50_000).ask("every "+sets.name+" awkward keys, in every order", func() request {
			return p.carry(obj("a", listOf(len(sets.keys), func(i int) any { return keyed(sets.keys[i]) })))
		})
	}
	for _, pair := range rivalPairs() {
		for _, keys := range [][]string{pair[:], reversed(pair[:])} {
			p.carrying("V4").ask(fmt.Sprintf("only the keys %+q", keys), func() request { return p.carry(keyed(keys)) })
		}
	}
}

// fewIDs has every two ids that some wrong order puts the other way round.
func fewIDs(p prober) {
	p = p.graphRule("G4", "D7")
	for _, ids := range rivalPairs() {
		ask := func(end string, links ...link) {
			p.ask(fmt.Sprintf("two edges that differ only in their %s, %+q", end, ids), func() request {
				return p.wire([]string{ids[1], "m", ids[0]}, links)
			})
		}
		ask("from", link{ids[1], "m", "read", inBoth}, link{ids[0], "m", "read", inBoth})
		ask("to", link{"m", ids[1], "read", inBoth}, link{"m", ids[0], "read", inBoth})
	}
}

// rivalPairs returns the pairs of ids that some wrong order puts the other way round.
func rivalPairs() [][2]string {
	return [][2]string{
		{"\U0001f600", "\uff01"}, {"\U00010000", "\ue000"}, {"\U0010ffff", "\uffff"}, {"\ue000", "\uff01"}, {"\ud7fb", "\U00010000"}, {"\ud7fb", "\ue000"},
		{"f", "e\u0301"}, {"\u212b", "\u00ff"}, {"\ufa6c", "\uff01"}, {"\U0002f800", "\ud7fb"}, // NFC moves these out of the BMP, and into it
		{"", "\x00"}, {"a", "a\x00"}, {"a", "a\x01"}, {"a", "a b"}, {"a-", "a/"}, {"\n", "A"}, {`"`, "#"},
		{"10", "9"}, {"Z", "a"}, {"\x7f", "\u00ff"}, {"\u00ff", "\u0100"},
	}
}
