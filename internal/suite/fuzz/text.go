package fuzz

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/conform/conform/internal/nfc"
	"github.com/conform/conform/internal/suite/generate"
)

// This file makes random strings. Its tables add to those of package generate, which are frozen.
var (
	// awkward characters are those that some encoder, parser or sort treats in its own way.
	awkward = [][]rune{
		[]rune("\"\\/<>&'=%+.,:;[]{}$#`-_ "),
		[]rune("\x00\x01\b\t\n\v\f\r\x1a\x1b\x1f\x7f\u0080\u0085\u009f"),
		[]rune("\u00a0\u00ad\u034f\u0600\u200b\u200c\u200d\u2028\u2029\u202e\u3000\u3160\ufe0f\ufeff\ufffd"),
		[]rune("aAbBkKzZ019\u00df\u00e9\u00ff\u0130\u0131\u017f\u03c2\u0660\u07ff\u0800"),
		commonMarks,
		// Where the orders of UTF-8 and UTF-16 part (V4, G4).
		[]rune("\ud7fb\ue000\uf8ff\ufb01\ufdd0\uff01\ufffe\uffff"),
		[]rune("\U00010000\U00010041\U0001d11e\U0001f600\U0001f601\U0001ffff\U00020000\U000e0001\U000f0000\U0010ffff"),
	}
	commonMarks = []rune("\u0300\u0301\u0307\u0308\u0316\u0323\u0327\u0338\u0344\u0345\u0f73\u3099\u09be\u09c7\u09cb")

	// words mean something to a host language, to the protocol or to a record.
	words = strings.Fields(`null true false nil NaN undefined None 0 1 2 9 10 01 -1 -0 1.0 1e3 4294967295
		__proto__ constructor toString toJSON length hasOwnProperty $int $bytes $map $ref
		id kind level labels from to sign provenance weight window classes coverage nodes edges algorithm schema_version
		allow unset unknown sha384 srv/server srv/tool/a %2F %s \u0041 \n \\ \" \/ &amp; </script> ../
		2026-09-14T00:00:00Z {} [] {"b":1,"a":2} [2,1] b=2&a=1 ","sign":"x "schema_version":9,`)

	moreIllFormed = []string{
		"\xbf", "\xc0\x80", "\xc1\xbf", "\xc3", "\xe9", "\xe0\x9f\xbf", "\xed\xbf\xbf",
		"\xed\xa0\xbd\xed\xb8\x80", "\xf0\x8f\xbf\xbf", "\xf5\x80\x80\x80", "\xf8\x88\x80\x80\x80", "\xfe",
	}

	confusables = slices.Concat(generate.LookAlikes, generate.Colliding)
)

func (g *generator) awkward() string { return string(pick(g, pick(g, awkward...)...)) }

func (g *generator) mark() string {
	return string(pick(g, pick(g, generate.Characters().Marks, commonMarks)...))
}

// fragment returns a character, or a few that act on one another.
func (g *generator) fragment() string {
	c := generate.Characters()
	switch g.below(20) {
	case 0:
		return string(pick(g, c.All...))
	case 1:
		return string(rune(g.below(0x100)))
	case 2:
		return string(pick(g, pick(g, c.Composites, c.Unstable)...)) + strings.Join(several(g.below(3), g.mark), "")
	case 3: // what stands between the halves of a pair may block them, or move out of the way
		pair := pick(g, c.Pairs...)
		return string(pair[0]) + pick(g, "", g.mark(), g.awkward()) + string(pair[1])
	case 4: // the letter of an escape would compose with the mark
		return pick(g, "\n", "\t", "\r", "\f", "\b", "\x1a", "\x0e", "\"", "\\", "<", "=") + g.mark()
	case 5:
		syllable := string(rune(0xAC00 + g.below(11172)))
		return pick(g, syllable, norm.NFD.String(syllable)) + pick(g, "", string(rune(0x11A7+g.below(29))))
	case 6:
		return pick(g, words...)
	case 7:
		return pick(g, generate.Hazards...).Text
	case 8, 9:
		return pick(g, generate.Rivals...)
	case 10:
		return pick(g, "\uff01", "\ue000", "\U00010000", "\U0001f600")
	}
	return g.awkward()
}

func (g *generator) shortText() string {
	if g.oneIn(8) {
		return pick(g, words...)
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
	case g.oneIn(3):
		return strings.Repeat(pick(g, g.fragments...), min(n, 2050))
	}
	// What follows the filler lies across the end of a buffer of about that size.
	return generate.Filler(n-1) + g.fragment() + g.shortText()
}

// names returns n strings that differ in NFC, and are hard to tell apart or to sort.
func (g *generator) names(n int) (names []string) {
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
	for _, group := range confusables {
		if slices.Contains(group.Texts, s) && !g.oneIn(4) {
			return pick(g, group.Texts...)
		}
	}
	runes := []rune(s)
	at, stem := g.index(len(runes)+1), string(runes[:max(len(runes)-1, 0)])
	switch g.below(9) {
	case 0:
		return strings.Map(swapCase, s)
	case 1:
		return s + pick(g, " ", "\x00", "-", "/", "!", "\"", "\n", "0", "\u200d")
	case 2:
		return pick(g, stem, string(runes[:at]), string(runes[at:]))
	case 3:
		return g.respelled(s)
	case 4, 5:
		return string(runes[:at]) + g.text(4096) + string(runes[at:])
	}
	return pick(g, stem, s) + pick(g, g.fragments...)
}

func swapCase(r rune) rune {
	if r > unicode.MaxASCII {
		return r
	}
	if unicode.IsUpper(r) {
		return unicode.ToLower(r)
	}
	return unicode.ToUpper(r)
}

// respelled returns a string that is equal to s in NFC, and may be s.
func (g *generator) respelled(s string) string {
	if g.oneIn(2) {
		return nfc.String(s)
	}
	// One character at a time, since the library would put a joiner into a long run of marks.
	return strings.Join(mapped(strings.Split(s, ""), norm.NFD.String), "")
}

// twoSpellings returns two different strings that are equal in NFC, and start with s.
func (g *generator) twoSpellings(s string) []string {
	composite := pick(g, "\u00e9", "\u212a", "\uac01", string(pick(g, generate.Characters().Composites...)))
	return shuffled(g, []string{s + composite, s + norm.NFD.String(composite)})
}
