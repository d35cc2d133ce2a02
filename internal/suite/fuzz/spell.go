package fuzz

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/conform/conform/internal/jsontree"
	"github.com/conform/conform/internal/suite/protocol"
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

// surround adds to text what a parser may trim, skip or stop at.
func (g *generator) surround(text string) string {
	extra := pick(g, g.space(), g.space(), pick(g, "\x00", "\v", "\f", "\x1a", "\u0085", "\u00a0", "\u2028"))
	return pick(g, extra+text, text+extra, text+extra, "\ufeff"+text, pick(g, "["+text+"]", text+text, text+",", string(jsontree.Compact(text))))
}

// damage cuts, drops, replaces or adds a few bytes.
func (g *generator) damage(text string) string {
	at := g.index(len(text) + 1)
	for at < len(text) && !utf8.RuneStart(text[at]) {
		at++
	}
	_, size := utf8.DecodeRuneInString(text[at:])
	extra := pick(g, string(rune(g.below(0x80))), g.awkward(), pick(g, ",", "0", "-", " ", "\n", "\ufeff", "}", "{}", "/**/", "\x00", "\f"))
	if g.claims.Has(protocol.Bytes) && g.oneIn(4) {
		extra = g.illFormed
	}
	return pick(g, text[:at], text[:at]+text[at+size:], text[:at]+extra+text[at:], text[:at]+extra+text[at:], text[:at]+extra+text[at+size:])
}

var token = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|[-+.\w]+|.`)

// respellToken writes one token in another way, which JSON may or may not allow.
func (g *generator) respellToken(text string) string {
	tokens := token.FindAllStringIndex(text, -1)
	if len(tokens) == 0 {
		return text
	}
	at := pick(g, tokens...)
	if escaped := slices.DeleteFunc(tokens, func(at []int) bool { return isPlain(text[at[0]:at[1]]) }); len(escaped) > 0 && g.oneIn(2) {
		at = pick(g, escaped...)
	}
	old := text[at[0]:at[1]]
	other := pick(g, g.space()+old, old+g.space(), old+old, ","+old)
	switch v, _ := jsontree.Parse([]byte(old)); v := v.(type) {
	case string:
		other = pick(g, g.quoteOneOddly(v), g.quoteOneOddly(v), g.quoteOneOddly(v), `"`+v+`"`,
			old[:len(old)-1]+pick(g, `\ud800`, `\udc00`, `\udc00\ud800`, `\x41`, `\u00e`, `\'`, `\a`)+`"`)
	case json.Number:
		other = pick(g, old+".0", old+"e0", old+"E+0", "0"+old, "+"+old, "-"+old, old+".", "-0", "NaN", "Infinity")
	}
	return text[:at[0]] + other + text[at[1]:]
}

func isPlain(token string) bool {
	return !strings.ContainsFunc(token, func(r rune) bool { return r > '~' || strings.ContainsRune(`\/<>&`, r) })
}
