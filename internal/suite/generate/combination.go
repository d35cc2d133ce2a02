package generate

import (
	"fmt"
	"slices"
	"sync"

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

// adjacentByRule parts the texts, so that an answer that is wrong only in its escapes, or only in NFC, cites the right rule.
var adjacentByRule = sync.OnceValue(func() (parts []ruledTexts) {
	for _, list := range adjacentTexts() {
		parts = append(parts, ruledTexts{"V5", list.name, only(list.texts, isNFC)},
			ruledTexts{"V3", list.name + " that NFC changes", only(list.texts, changesInNFC)})
	}
	return only(parts, func(part ruledTexts) bool { return len(part.texts) > 0 })
})

type ruledTexts struct {
	rule, label string
	texts       []string
}

func adjacentCharacters(p prober) {
	for _, part := range adjacentByRule() {
		q := p.carrying(part.rule).upTo(40 * len(part.texts))
		q.ask(part.label+", as elements", func() request { return p.carry(obj("a", jsontree.Strings(part.texts))) })
		q.ask(part.label+", as values", func() request { return p.carry(byIndex(part.texts)) })
		q.ask(part.label+", as keys", func() request {
			return p.carry(obj("a", mapped(part.texts, func(text string) any { return obj(text, nil) })))
		})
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
	everySet := func(label string, keys []string, size int) {
		p.carrying("V4").upTo(50_000).ask("every "+label+" awkward keys, in every order", func() request {
			return p.carry(obj("a", mapped(withoutRepeats(tuples(keys, size)), func(set []string) any { return keyed(set) })))
		})
	}
	everySet("two", Rivals, 2)
	everySet("three", sharpest, 3)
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
