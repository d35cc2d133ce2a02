// Package display makes other people's text safe to show and easy to read.
package display

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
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

// Spell is like Text, but leaves only printable ASCII, so that look-alikes can
// be told apart and every character is one column wide.
func Spell(s string) string {
	return escape(s, func(r rune) bool { return ' ' <= r && r <= '~' })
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

// Count returns "1 case" or "2 cases" for a noun whose plural adds an s.
func Count[N int | int64](n N, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
