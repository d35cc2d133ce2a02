package fuzz

import (
	"strconv"
	"strings"

	"github.com/conform/conform/internal/nfc"
	"github.com/conform/conform/internal/suite/generate"
)

var (
	// awkward characters are those that some encoder, parser or sort treats in its own way.
	awkward = [][]rune{
		[]rune("\"\\/<>&'=%+.,:;[]{}$#`-_ "),
		[]rune("\x00\x01\b\t\n\v\f\r\x1a\x1b\x1f\x7f\u0080\u0085\u009f"),
		[]rune("\u00a0\u00ad\u034f\u0600\u200b\u200c\u200d\u2028\u2029\u202e\u3000\u3160\ufe0f\ufeff\ufffd"),
		[]rune("aAbBkKzZ019\u00df\u00e9\u00ff\u0130\u0131\u017f\u03c2\u0660\u07ff\u0800"),
		[]rune("\u0300\u0301\u0307\u0308\u0316\u0323\u0327\u0338\u0344\u0345\u0f73\u3099\u09be\u09c7\u09cb"),
		// Where the orders of UTF-8 and UTF-16 part (V4, G4).
		[]rune("\ud7fb\ue000\uf8ff\ufb01\ufdd0\uff01\ufffe\uffff"),
		[]rune("\U00010000\U00010041\U0001d11e\U0001f600\U0001f601\U0001ffff\U00020000\U000e0001\U000f0000\U0010ffff"),
	}

	// words mean something to a host language, to the protocol or to a record.
	words = strings.Fields(`null true false nil NaN undefined None 0 1 2 9 10 01 -1 -0 1.0 1e3 4294967295
		__proto__ constructor toString toJSON length hasOwnProperty $int $bytes $map $ref
		id kind level labels from to sign provenance weight window classes coverage nodes edges algorithm schema_version
		allow unset unknown sha384 srv/server srv/tool/a %2F %s \u0041 \n \\ \" \/ &amp; </script> ../
		2026-09-14T00:00:00Z {} [] {"b":1,"a":2} [2,1] b=2&a=1 ","sign":"x "schema_version":9,`)

	// moreIllFormed adds to generate.IllFormed.
	moreIllFormed = []string{
		"\xbf", "\xc0\x80", "\xc1\xbf", "\xc3", "\xe9", "\xe0\x9f\xbf", "\xed\xbf\xbf",
		"\xed\xa0\xbd\xed\xb8\x80", "\xf0\x8f\xbf\xbf", "\xf5\x80\x80\x80", "\xf8\x88\x80\x80\x80", "\xfe",
	}
)

func (g *generator) word() string { return pick(g, words...) }

func (g *generator) mark() string {
	return string(pick(g, pick(g, generate.Characters().Marks, awkward[4])...))
}

// fragment returns a character, or a few that act on one another.
func (g *generator) fragment() string {
	c := generate.Characters()
	switch g.below(23) {
	case 0:
		return string(pick(g, c.All...))
	case 1:
		return string(rune(g.below(0x100)))
	case 2:
		return string(pick(g, pick(g, c.Composites, c.Unstable, compatibilityCharacters())...))
	case 3:
		return decomposed(string(pick(g, c.Composites...)))
	case 4: // a mark may block a composition, or move in front of it
		parts := []rune(decomposed(string(pick(g, c.Composites...))))
		return string(parts[0]) + pick(g, g.mark(), g.awkward()) + string(parts[1:])
	case 5: // the letter of an escape would compose with the mark
		return pick(g, "\n", "\t", "\r", "\f", "\b", "\x1a", "\x0e", "\"", "\\", "<", "=") + g.mark()
	case 6:
		return string(pick(g, c.Composites...)) + strings.Join(several(1+g.below(3), g.mark), "")
	case 7:
		return g.hangul()
	case 8:
		return g.word()
	case 9:
		return pick(g, "\uff01", "\ue000", "\uffff")
	case 10:
		return pick(g, "\U00010000", "\U0001f600")
	case 11:
		return pick(g, generate.Hazards...).Text
	case 12:
		return pick(g, generate.Rivals...)
	case 13:
		return g.almostComposing()
	}
	return g.awkward()
}

func (g *generator) awkward() string { return string(pick(g, pick(g, awkward...)...)) }

func (g *generator) shortText() string {
	if g.oneIn(8) {
		return g.word()
	}
	return strings.Join(several(pick(g, 0, 1, 1, 1, 2, 2, 2, 3, 3, 5), func() string {
		if g.oneIn(5) {
			return g.fragment()
		}
		return pick(g, g.fragments...)
	}), "")
}

// text returns a string, which now and then has up to about most characters.
func (g *generator) text(most int) string {
	n := g.size(1, most)
	switch {
	case n == 0:
		return g.shortText()
	case g.oneIn(5): // some normalizers cut a run of marks at 30
		return pick(g, "a", g.fragment()) + strings.Join(several(min(n, 300), g.mark), "")
	case g.oneIn(4):
		return strings.Join(several(min(n, 2048), func() string { return pick(g, g.fragments...) }), "")
	case g.oneIn(3):
		return strings.Repeat(pick(g, "a", g.awkward()), min(n, 4098))
	}
	// What follows the filler lies across the end of a buffer of about that size.
	return strings.Repeat("a", n-1) + g.fragment() + g.shortText()
}

// plantText puts one text into another, between two of its characters.
func (g *generator) plantText(s, text string) string {
	runes := []rune(s)
	at := g.index(len(runes) + 1)
	return string(runes[:at]) + text + string(runes[at:])
}

// names returns n strings that differ in NFC, and are hard to tell apart or to sort.
func (g *generator) names(n int) []string {
	var names []string
	seen := map[string]bool{}
	for len(names) < n {
		var name string
		switch {
		case len(names) > 0 && g.oneIn(2):
			name = g.relative(pick(g, names...))
		case n > 20 && !g.oneIn(4):
			name = pick(g, g.fragments...) + strconv.Itoa(g.below(2*n))
		default:
			name = g.text(max(8, 1024/n))
		}
		if key := nfc.String(name); !seen[key] {
			names, seen[key] = append(names, name), true
		}
	}
	return names
}

// relative returns a string that a careless comparison might take for s, or put on its wrong side.
func (g *generator) relative(s string) string {
	runes := []rune(s)
	stem := string(runes[:max(len(runes)-1, 0)])
	if others := textsLike(s); others != nil && !g.oneIn(4) {
		return pick(g, others...)
	}
	switch g.below(8) {
	case 0:
		return strings.Map(swapCase, s)
	case 1:
		return s + pick(g, " ", "\x00", "-", "/", "!", "\"", "\n", "0", "\u200d")
	case 2:
		return stem
	case 3:
		return pick(g, g.fragments...) + s
	case 4, 5:
		return stem + pick(g, g.fragments...)
	}
	return s + pick(g, g.fragments...)
}

func swapCase(r rune) rune {
	if lower := r | ' '; 'a' <= lower && lower <= 'z' {
		return r ^ ' '
	}
	return r
}

// twoSpellings returns two strings that are equal in NFC, and start as s does.
func (g *generator) twoSpellings(s string) (string, string) {
	if other := decomposed(s); other == s {
		s += pick(g, "\u00e9", "\u212a", "\uac01", string(pick(g, generate.Characters().Composites...)))
	}
	pair := shuffled(g, []string{s, decomposed(s)})
	return pair[0], pair[1]
}
