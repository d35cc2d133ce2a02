package fuzz

import (
	"fmt"
	"regexp"
	"strings"
	"unicode/utf16"

	"github.com/conform/conform/internal/jsontree"
	"github.com/conform/conform/internal/suite/protocol"
)

// This file changes a record, a body or a document as text.

// document returns the object or array that a text spells, or nil. Unlike
// classify.Document it is strict, since what it returns is spelled again.
func document(text string) any {
	if start := strings.TrimSpace(text); !strings.HasPrefix(start, "{") && !strings.HasPrefix(start, "[") {
		return nil
	}
	if tree, err := jsontree.Parse([]byte(text)); err == nil {
		return tree
	}
	return nil
}

func compact(v any) string { return string(jsontree.Compact(v)) }

func (g *generator) spell(v any) string {
	return string(pick(g, jsontree.Compact, jsontree.Compact, jsontree.ASCII)(v))
}

// changedText changes what a text carries (B3), or else its spelling. The result may be ill-formed.
func (g *generator) changedText(text string) string {
	switch tree, segments := document(text), strings.Split(text, "&"); {
	case g.oneIn(4):
	case tree != nil:
		return compact(g.changed(tree))
	case len(segments) > 1 && g.oneIn(2):
		return strings.Join(reordered(g, segments), "&")
	case len(segments) > 1:
		i := g.index(len(segments))
		return strings.Join(replaced(segments, i, g.relative(segments[i])), "&")
	}
	return g.misspelt(text)
}

// changedBody is changedText where the text must stay well-formed.
func (g *generator) changedBody(text string) string {
	return strings.ToValidUTF8(g.changedText(text), "?")
}

// misspellings say what may stand in the place of something in JSON text. Some are allowed, and others only by a lax parser.
var misspellings = []struct {
	find *regexp.Regexp
	with []string // $0 is what was found
}{
	{regexp.MustCompile(`[,:\[\]{}]`), []string{"$0 ", " $0", "$0\n", "\t$0", "$0\r\n", "", "$0$0", ",$0", "$0/**/", "$0\f", "\u00a0$0"}},
	{regexp.MustCompile(`\b\d+\b`), []string{"$0.0", "${0}e0", "${0}E+0", "0$0", "+$0", "-$0", "$0.", "-0", "NaN", "Infinity"}},
	{regexp.MustCompile(`"[,:\]}]`), []string{`\ud800$0`, `\udc00$0`, `\udc00\ud800$0`, `\x41$0`, `\u00e$0`, `\'$0`, `\/$0`, `\u001F$0`, `\u000a$0`, "\t$0"}},
}

// escapable matches a character, by choice one that encoders differ on.
var escapable = []*regexp.Regexp{regexp.MustCompile(`[^ -~]|[/<>&']`), regexp.MustCompile(`(?s).`)}

// misspelt changes a text at one place, or adds to its ends what a parser may trim, skip or stop at.
func (g *generator) misspelt(text string) string {
	from := g.index(len(text) + 1)
	replace := func(find *regexp.Regexp, with func(found string) string) string {
		at := find.FindStringIndex(text[from:])
		if at == nil {
			return text[:from]
		}
		start, end := from+at[0], from+at[1]
		return text[:start] + with(text[start:end]) + text[end:]
	}
	switch g.below(7) {
	case 0:
		extra := pick(g, " ", " ", "\n", "\n", "\t", "\r\n", "\x00", "\v", "\f", "\x1a", "\u0085", "\u00a0", "\u2028", "\ufeff", ",", "}", "{}")
		return pick(g, extra+text, text+extra, text+extra, "["+text+"]", compact(strings.ToValidUTF8(text, "?")))
	case 1:
		extra := g.fragment()
		if g.claims.Has(protocol.Bytes) && g.oneIn(2) {
			extra = g.illFormed
		}
		return text[:from] + extra + text[from:]
	case 2, 3:
		return replace(pick(g, escapable...), g.escaped)
	}
	m := pick(g, misspellings...)
	return replace(m.find, func(found string) string { return m.find.ReplaceAllString(found, pick(g, m.with...)) })
}

func (g *generator) escaped(text string) (escapes string) {
	for _, unit := range utf16.Encode([]rune(text)) {
		escapes += fmt.Sprintf(pick(g, `\u%04x`, `\u%04X`), unit)
	}
	return escapes
}
