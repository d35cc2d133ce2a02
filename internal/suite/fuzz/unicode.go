package fuzz

import (
	"slices"
	"strings"
	"sync"

	"golang.org/x/text/unicode/norm"

	"github.com/conform/conform/internal/jsontree"
	"github.com/conform/conform/internal/suite/generate"
	"github.com/conform/conform/internal/suite/protocol"
)

// compatibilityCharacters returns those that NFKC replaces and NFC does not.
var compatibilityCharacters = sync.OnceValue(func() []rune {
	return slices.DeleteFunc(slices.Clone(generate.Characters().All), func(r rune) bool {
		s := string(r)
		return norm.NFD.PropertiesString(s).Decomposition() != nil || norm.NFKD.PropertiesString(s).Decomposition() == nil
	})
})

// decomposed returns s with each character decomposed: another spelling of the same NFC.
func decomposed(s string) string {
	var b strings.Builder
	for _, r := range s {
		b.WriteString(norm.NFD.String(string(r)))
	}
	return b.String()
}

// hangul returns jamo and syllables, from inside the ranges that compose and from both sides of their edges.
func (g *generator) hangul() string {
	one := func(edges []rune, inside int) string { return string(pick(g, rune(inside), pick(g, edges...))) }
	lead, vowel := one(generate.HangulLeading, 0x1100+g.below(19)), one(generate.HangulVowels, 0x1161+g.below(21))
	final, second := one(generate.HangulFinals, 0x11A8+g.below(27)), one(generate.HangulFinals, 0x11A8+g.below(27))
	syllable := one(generate.HangulSyllables, 0xAC00+28*g.below(19*21)+pick(g, 0, 0, g.below(28)))
	return pick(g, lead+vowel, lead+vowel+final, lead+vowel+final+second, lead+g.mark()+vowel,
		syllable, syllable+final, syllable+final+second, syllable+vowel, syllable+g.mark()+final)
}

// almostComposing returns characters that NFC composes, or that only a careless NFC does.
func (g *generator) almostComposing() string {
	pair, other := pick(g, generate.Characters().Pairs...), pick(g, generate.Characters().Pairs...)
	first, second := string(pair[0]), string(pair[1])
	return pick(g, g.hangul(), g.hangul(), pick(g, generate.Blocked...),
		first+g.mark()+second, first+second+second, first+string(other[1])+second, first+string(other[0])+second)
}

// nfcEdges returns many such texts, each in a string of its own.
func (g *generator) nfcEdges(int) []protocol.Request {
	return single(g.carryText(jsontree.Strings(several(60, g.almostComposing))))
}

// sweepBlock characters go into one case, so that DefaultCases put every one to all five operations.
const sweepBlock = 2048

// sweep puts one block of Unicode 13.0 to the operation, composed and decomposed.
// Random draws would need millions of characters to find a bug on a single one.
func (g *generator) sweep(turn int) []protocol.Request {
	block := inTurn(slices.Collect(slices.Chunk(generate.Characters().All, sweepBlock)), turn)
	var texts []any
	for part := range slices.Chunk(shuffled(g, block), 256) {
		text := "a" + string(part)
		texts = append(texts, text)
		if other := decomposed(text); other != text {
			texts = append(texts, other)
		}
	}
	return single(g.carryText(texts))
}
