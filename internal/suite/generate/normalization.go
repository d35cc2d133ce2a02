package generate

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"golang.org/x/text/unicode/norm"

	"github.com/conform/conform/internal/jsontree"
	"github.com/conform/conform/internal/nfc"
)

type textList struct {
	name  string
	texts []string
}

func edgeTexts() []textList {
	twoFinals := crossed(hangulFinals[:3], hangulFinals[:3])
	return []textList{
		{"a leading consonant and a vowel", crossed(hangulLeading, hangulVowels)},
		{"a syllable and a final consonant", crossed(hangulSyllables, hangulFinals)},
		{"a syllable and a vowel", crossed(hangulSyllables[1:3], hangulVowels)},
		{"three jamo", crossed(hangulLeading[1:5], hangulVowels[1:4], hangulFinals)},
		{"a second final consonant", slices.Concat(prefixed("\u1100\u1161", twoFinals), prefixed("\uac00", twoFinals))},
		{"blocked composition", blocked},
	}
}

// numbered keeps texts apart that may be equal in NFC.
func numbered(texts []string) []string {
	return listOf(len(texts), func(i int) string { return fmt.Sprint(texts[i], "/", i) })
}

func edgesOfNFC(p prober) {
	for _, list := range edgeTexts() {
		p.carrying("V3").ask(list.name+", each alone", func() request { return p.carry(obj("a", jsontree.Strings(list.texts))) })
		p.askTexts("V3", list.name, 10_000, func() []string { return numbered(list.texts) })
		p.carrying("V3").ask(list.name+", in one long string that is not NFC", func() request {
			return p.carry(obj("a", "e\u0301"+Filler(1100)+strings.Join(list.texts, " ")))
		})
	}
}

func edgesOfNFCHeld(p prober) {
	for _, list := range edgeTexts() {
		for turn, text := range list.texts {
			if changesInNFC(text) {
				p.breaking("A5", "V3").ask(fmt.Sprintf("%+q", text), func() request { return p.verify(p.heldAround(obj("a", text), turn)) })
			}
		}
	}
}

func edgesOfNFCCompared(p prober) {
	for _, list := range edgeTexts() {
		if slices.ContainsFunc(list.texts, changesInNFC) {
			p.on("B1").expecting(differ).ask(list.name+", against its NFC", func() request { return p.compareTexts(list.texts) })
		}
	}
}

// The sweep's probes are counted here, so that listing them needs no Repertoire.
const (
	sweepBlocks   = 32 // of all characters
	pairingBlocks = 8  // of first halves, each against every second half
)

// block returns one of so many nearly equal parts of a list.
func block[T any](list []T, i, parts int) []T { return list[len(list)*i/parts : len(list)*(i+1)/parts] }

// runs returns the characters in short strings, so that one that NFC changes makes few others take the slow path.
func runs(characters []rune) (texts []string) {
	for run := range slices.Chunk(characters, 128) {
		texts = append(texts, string(run))
	}
	return texts
}

func alone(characters []rune, spell func(string) string) []string {
	return listOf(len(characters), func(i int) string { return spell(string(characters[i])) })
}

func sweep(p prober) {
	ask := func(label string, texts func(Repertoire) []string) {
		p.carrying("V3").upTo(60_000).ask(label, func() request { return p.carry(obj("a", jsontree.Strings(texts(Characters())))) })
	}
	ask("every character that decomposes, alone", func(c Repertoire) []string { return alone(c.Composites, strings.Clone) })
	ask("every character that decomposes, decomposed", func(c Repertoire) []string { return alone(c.Composites, norm.NFD.String) })
	ask("every character that decomposes, before a mark that sorts early", func(c Repertoire) []string { return crossed(c.Composites, []rune{0x0323}) })
	ask("every pair that composes", func(c Repertoire) []string {
		return listOf(len(c.Pairs), func(i int) string { return string(c.Pairs[i][:]) })
	})
	// Marks of the classes 1, 220, 230 and 240 place each mark's own class, and show whether it blocks.
	for _, other := range []rune{0x0334, 0x0323, 0x0301, 0x0345} {
		ask(fmt.Sprintf("every mark before and after %U", other), func(c Repertoire) []string {
			return slices.Concat(crossed([]rune{'a'}, c.Marks, []rune{other}), crossed([]rune{'a'}, []rune{other}, c.Marks))
		})
	}
	ask("every mark in one run, in no order", func(c Repertoire) []string { return []string{"a" + string(scattered(c.Marks))} })
	for i := range pairingBlocks {
		ask(fmt.Sprintf("every first half of a pair before every second half, part %d", i+1), func(c Repertoire) []string {
			firsts, seconds := block(c.halves(0), i, pairingBlocks), c.halves(1)
			return listOf(len(firsts), func(j int) string { return strings.Join(crossed(firsts[j:j+1], seconds), "") })
		})
	}
	syllables := func(step int) []rune { return listOf(11172/step, func(i int) rune { return 0xAC00 + rune(i*step) }) }
	ask("every fifth Hangul syllable, decomposed", func(Repertoire) []string {
		return []string{norm.NFD.String(string(syllables(5)))}
	})
	ask("every Hangul syllable without a final consonant, before one", func(Repertoire) []string { return crossed(syllables(28), hangulFinals[:4]) })
	for i := range sweepBlocks {
		ask(fmt.Sprintf("every character, part %d of %d", i+1, sweepBlocks), func(c Repertoire) []string { return runs(block(c.All, i, sweepBlocks)) })
	}
}

// unstableSamples is how many refusals sample the characters that NFC replaces, and the pairs that it composes.
const unstableSamples = 100

// unstableEnds returns the ends of each run of characters that NFC replaces.
var unstableEnds = sync.OnceValue(func() []rune {
	return slices.DeleteFunc(slices.Clone(Characters().Unstable), func(r rune) bool { return !isNFC(string(r-1)) && !isNFC(string(r+1)) })
})

func sweepHeld(p prober) {
	p = p.breaking("A5", "V3")
	for i := range unstableSamples {
		p.ask(fmt.Sprintf("character %d of a sample of those that NFC replaces", i+1), func() request {
			ends := unstableEnds()
			return p.verify(p.heldAround(obj("a", string(ends[len(ends)*i/unstableSamples])), i))
		})
		p.ask(fmt.Sprintf("pair %d of a sample of those that compose", i+1), func() request {
			c := Characters()
			second := cycle(c.halves(1), i)
			pairs := slices.DeleteFunc(slices.Clone(c.Pairs), func(pair [2]rune) bool { return pair[1] != second })
			pair := cycle(pairs, i)
			return p.verify(p.heldAround(obj("a", string(pair[:])), i))
		})
	}
}

func sweepCompared(p prober) {
	p.on("B1").expecting(differ).upTo(1<<20).ask("every character that NFC replaces, against its NFC", func() request {
		return p.compare(byIndex(alone(Characters().Unstable, strings.Clone)), byIndex(alone(Characters().Unstable, nfc.String)))
	})
	p.on("B1").expecting(agree).upTo(1<<20).ask("every seventh character, spelled in two ways", func() request {
		all := Characters().All
		texts := byIndex(runs(listOf(len(all)/7, func(i int) rune { return all[i*7] })))
		return p.compare(texts, escaped(texts))
	})
}
