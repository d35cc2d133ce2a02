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

// NewMismatch describes two sequences of bytes that differ.
func NewMismatch(expected, got string) *Mismatch {
	offset := display.FirstDifference(expected, got)
	before, restExpected, restGot := display.Excerpts(expected, got, columnsBefore, columnsAfter, display.Spell)
	m := &Mismatch{
		Offset:    offset,
		Pointer:   display.Spell(display.Clip(jsontree.PointerAt([]byte(expected), offset), 300)),
		Caret:     len(before),
		HexOffset: max(0, offset/hexRow-hexRowsBefore) * hexRow,
		Structure: structure(expected, got),
	}
	excerpt := func(s, rest string) Excerpt {
		window := s[m.HexOffset:min(len(s), m.HexOffset+hexLength)]
		switch rest {
		case "":
			rest = "<end>"
		case "<end>":
			rest = "<U+003C>end>"
		}
		return Excerpt{Length: len(s), Text: before + rest, Hex: hex.EncodeToString([]byte(window))}
	}
	m.Expected, m.Got = excerpt(expected, restExpected), excerpt(got, restGot)
	return m
}
