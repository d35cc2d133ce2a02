package generate

import (
	"slices"
	"sync"
	"unicode"
	"unicode/utf16"

	"golang.org/x/text/unicode/norm"

	"github.com/conform/conform/internal/nfc"
	"github.com/conform/conform/internal/suite/needs"
)

// A Repertoire sorts the characters of Unicode 13.0. What it records of them
// never changes in later versions, so probes do not depend on the Go release.
type Repertoire struct {
	All        []rune    // but for the two planes of private use
	Marks      []rune    // of a combining class above zero
	Composites []rune    // with a canonical decomposition, Hangul apart
	Unstable   []rune    // those of them that NFC replaces: singletons and exclusions
	Pairs      [][2]rune // that NFC composes, Hangul apart
}

// Characters returns the Repertoire, which takes a moment to work out.
var Characters = sync.OnceValue(func() (c Repertoire) {
	const privatePlanes = 0xF0000
	for r := range unicode.MaxRune + 1 {
		if r > privatePlanes && r&0xFFFF < 0xFFFD || !needs.Known(r) || utf16.IsSurrogate(r) {
			continue
		}
		c.All = append(c.All, r)
		properties := norm.NFD.PropertiesString(string(r))
		if properties.CCC() > 0 {
			c.Marks = append(c.Marks, r)
		}
		if properties.Decomposition() == nil {
			continue
		}
		c.Composites = append(c.Composites, r)
		if !isNFC(string(r)) {
			c.Unstable = append(c.Unstable, r)
			continue
		}
		parts := []rune(string(properties.Decomposition()))
		c.Pairs = append(c.Pairs, [2]rune{[]rune(nfc.String(string(parts[:len(parts)-1])))[0], parts[len(parts)-1]})
	}
	return c
})

// halves returns the characters that stand first (0) or second (1) in a pair that composes.
func (c Repertoire) halves(which int) []rune {
	return slices.Compact(slices.Sorted(slices.Values(listOf(len(c.Pairs), func(i int) rune { return c.Pairs[i][which] }))))
}

// The characters at both edges of each range that Hangul composition tests, inside it and outside.
// The syllables are with and without a final consonant.
var (
	hangulLeading   = []rune{0x10FF, 0x1100, 0x1102, 0x1112, 0x1113, 0x115F, 0x3131, 0xA960}
	hangulVowels    = []rune{0x1160, 0x1161, 0x1175, 0x1176, 0x11A7, 0x314F, 0xD7B0}
	hangulFinals    = []rune{0x11A7, 0x11A8, 0x11C2, 0x11C3, 0x11FF, 0xD7CB}
	hangulSyllables = []rune{0xABE4, 0xAC00, 0xAC01, 0xAC1B, 0xAC1C, 0xD788, 0xD789, 0xD7A3, 0xD7C0}
)

// blocked are sequences in which something keeps two characters from composing, or only seems to.
var blocked = []string{
	"a\u0305\u0301", "a\u0301\u0301", "a\u0316\u0301", "a\u0316\u0323", "a\u034f\u0301", "a\u200d\u0301", "ab\u0301", "\u0301a",
	"\u0301\u0323", "a\u0315\u0300\u05ae\u0300b", "\u1e0b\u0323", "\u1e0d\u0307", "\u0112\u0300", "E\u0300\u0304", "\u00c5\u0301\u0323",
	"\u1100\u0300\u1161", "\uac00\u0300\u11a8", "\u1100\u1161\u0334\u11a8", "\u0b47\u0300\u0b3e", "\u09c7\u0334\u09be",
	"\u0dd9\u0dcf\u0dca", "\u0dd9\u0dca\u0dcf", "\u0cc6\u0cc2\u0cd5", "\u0f71\u0f72\u0f71", "\u0f73\u0f71", "a\u0344", "\u0344\u0323",
	"\u0915\u093c", "\u0928\u093c", "\u05e9\u05bc\u05c1", "\u2add\u0338", "=\u0338", "<\u0334\u0338", "\U0001d157\U0001d165",
	"\U00011099\U000110ba", "\U00011935\U00011930", "\U00011099\u0334\U000110ba",
}
