// Package display makes other people's text safe to show and easy to read.
//
// A character that cannot be shown is written as a marker, such as <U+001B>.
// There are two sorts of function for that:
//
//   - [Exact] and [Spell] are for a name or a value as it came. They also mark
//     the < of a marker that is literally there, so no two texts come out alike
//     and [Unspell] can undo them. Apply them once.
//   - [Text] and [Lines] are for a line that is about to be printed. They leave
//     markers alone, so they do no harm to what was spelled before.
package display

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/language"
	"golang.org/x/text/message"
)

// Text returns s with every character that could steer a terminal, reorder a
// line, hide, or break XML written as its code point, such as <U+001B>. A byte
// that is not UTF-8 becomes <0xFF>.
func Text(s string) string { return escape(s, visible) }

// Lines is like Text, but keeps line ends and tabs.
func Lines(s string) string {
	s = strings.ReplaceAll(s, "\r\n", "\n")
	return escape(s, func(r rune) bool { return r == '\n' || r == '\t' || visible(r) })
}

// Exact is like Text, but tells the text "<U+00A0>" from that character: it
// becomes <U+003C>U+00A0>.
func Exact(s string) string { return Text(Literal(s)) }

// Spell is like Exact, but leaves only printable ASCII, so that look-alikes can
// be told apart and every character is one column wide.
func Spell(s string) string {
	return escape(Literal(s), func(r rune) bool { return ' ' <= r && r <= '~' })
}

var marker = regexp.MustCompile(`<(?:U\+[0-9A-F]{4,6}|0x[0-9A-F]{2})>`)

// Literal marks the < of each marker in s, and changes nothing else.
func Literal(s string) string {
	if !strings.Contains(s, "<") {
		return s
	}
	return marker.ReplaceAllStringFunc(s, func(m string) string { return "<U+003C>" + m[1:] })
}

// Unspell returns the text that Exact or Spell printed as s.
func Unspell(s string) string {
	return marker.ReplaceAllStringFunc(s, func(m string) string {
		n, _ := strconv.ParseUint(m[len("<U+"):len(m)-1], 16, 24)
		switch {
		case m[1] == '0':
			return string([]byte{byte(n)})
		case utf8.ValidRune(rune(n)):
			return string(rune(n))
		}
		return m
	})
}

func visible(r rune) bool {
	return r < utf8.RuneSelf && unicode.IsPrint(r) ||
		unicode.IsPrint(r) && !unicode.In(r, unicode.Other_Default_Ignorable_Code_Point, unicode.Variation_Selector)
}

func escape(s string, keep func(rune) bool) string {
	plain := 0 // printable ASCII, which all keep, is nearly all that is ever shown
	for plain < len(s) && ' ' <= s[plain] && s[plain] <= '~' {
		plain++
	}
	if plain == len(s) {
		return s
	}
	var b strings.Builder
	for len(s) > 0 {
		r, size := utf8.DecodeRuneInString(s)
		switch {
		case r == utf8.RuneError && size == 1:
			fmt.Fprintf(&b, "<0x%02X>", s[0])
		case keep(r):
			b.WriteString(s[:size])
		default:
			fmt.Fprintf(&b, "<U+%04X>", r)
		}
		s = s[size:]
	}
	return b.String()
}

// Clip cuts s to about n bytes, between characters, and marks the cut.
func Clip(s string, n int) string {
	if len(s) <= n {
		return s
	}
	return s[:RuneStart(s, n)] + "..."
}

// RuneStart returns the offset of the character of s that holds byte i.
func RuneStart(s string, i int) int {
	for back := i; back >= 0 && back > i-utf8.UTFMax; back-- {
		if back >= len(s) || utf8.RuneStart(s[back]) {
			return back
		}
	}
	return i
}

// WellFormed changes only the bytes of s that are not UTF-8, each to a marker such as <0xFF>.
func WellFormed(s string) string { return escape(s, func(rune) bool { return true }) }

// Thousands writes 8192 as 8,192.
func Thousands[N int | int64](n N) string { return message.NewPrinter(language.English).Sprint(n) }

// Count returns "1 case" or "2 cases" for a noun whose plural adds an s.
func Count[N int | int64](n N, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
