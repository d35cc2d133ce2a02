package result

import (
	"encoding/hex"

	"github.com/conform/conform/internal/display"
	"github.com/conform/conform/internal/jsontree"
)

// How much is shown around the first difference.
const (
	columnsBefore, columnsAfter = 36, 44
	hexRow, hexRowsBefore       = 16, 2
	hexLength                   = 6 * hexRow
)

// FirstDifference returns the index of the first byte in which a and b differ.
func FirstDifference(a, b string) int {
	i := 0
	for i < len(a) && i < len(b) && a[i] == b[i] {
		i++
	}
	return i
}

// NewMismatch describes two sequences of bytes that differ.
func NewMismatch(expected, got string) *Mismatch {
	offset := FirstDifference(expected, got)
	// The excerpts part at a whole character, though its first bytes may agree.
	split := min(display.RuneStart(expected, offset), display.RuneStart(got, offset))
	before := lead(expected[:split])
	m := &Mismatch{
		Offset:    offset,
		Pointer:   display.Spell(display.Clip(jsontree.PointerAt([]byte(expected), offset), 300)),
		Caret:     len(before),
		HexOffset: max(0, offset/hexRow-hexRowsBefore) * hexRow,
		Structure: structure(expected, got),
	}
	excerpt := func(s string) Excerpt {
		window := s[m.HexOffset:min(len(s), m.HexOffset+hexLength)]
		return Excerpt{Length: len(s), Text: before + trail(s[split:]), Hex: hex.EncodeToString([]byte(window))}
	}
	m.Expected, m.Got = excerpt(expected), excerpt(got)
	return m
}

// lead spells the end of s.
func lead(s string) string {
	text := ""
	for len(s) > 0 && len(text) < columnsBefore {
		start := display.RuneStart(s, len(s)-1)
		s, text = s[:start], display.Spell(s[start:])+text
	}
	if s != "" {
		return "..." + text
	}
	return text
}

// trail spells the start of s.
func trail(s string) string {
	if s == "" {
		return "<end>"
	}
	for end := range s {
		if text := display.Spell(s[:end]); len(text) >= columnsAfter {
			return text + "..."
		}
	}
	return display.Spell(s)
}
