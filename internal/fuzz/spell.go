package fuzz

import (
	"fmt"
	"strings"
	"unicode/utf16"

	"github.com/conform/conform/internal/jsontree"
)

func (g *generator) space() string { return pick(g, " ", " ", "\n", "\t", "\r\n", "  ") }

// unquoted returns s as V5 escapes it, without the quotes.
func unquoted(s string) string {
	quoted := jsontree.Compact(s)
	return string(quoted[1 : len(quoted)-1])
}

// escape spells a character as an escape, whether or not it needs one.
func (g *generator) escape(r rune) string {
	if r == '/' && g.oneIn(2) {
		return `\/`
	}
	var escaped string
	for _, unit := range utf16.AppendRune(nil, r) {
		escaped += fmt.Sprintf(pick(g, `\u%04x`, `\u%04X`), unit)
	}
	return escaped
}

// quoteOneOddly quotes s with one character escaped, by choice one that encoders differ on.
func (g *generator) quoteOneOddly(s string) string {
	runes := []rune(s)
	if len(runes) == 0 {
		return `""`
	}
	i := g.index(len(runes))
	for tries := 0; tries < 4 && isPlain(unquoted(string(runes[i]))); tries++ {
		i = g.below(len(runes))
	}
	return `"` + unquoted(string(runes[:i])) + g.escape(runes[i]) + unquoted(string(runes[i+1:])) + `"`
}

// spell writes a body as JSON. If loose, it varies whitespace and escapes (B1).
func (g *generator) spell(v any, loose bool) string {
	var parts []string
	var text string
	switch v := v.(type) {
	case document:
		text = g.spell(g.spell(v.value, loose && g.oneIn(2)), loose)
	case form:
		text = g.spell(strings.Join(v, "&"), loose)
	case []any:
		for _, element := range v {
			parts = append(parts, g.spell(element, loose))
		}
		text = "[" + strings.Join(parts, ",") + "]"
	case jsontree.Object:
		for _, m := range v {
			parts = append(parts, g.spell(m.Name, loose)+":"+g.spell(m.Value, loose))
		}
		text = "{" + strings.Join(parts, ",") + "}"
	default:
		text = string(jsontree.Compact(v))
		if s, isString := v.(string); isString && loose && g.oneIn(3) {
			text = pick(g, g.quoteOneOddly(s), string(jsontree.ASCII(s)))
		}
	}
	if loose && g.oneIn(6) {
		return pick(g, g.space()+text, text+g.space())
	}
	return text
}
