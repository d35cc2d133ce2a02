package report

import (
	"encoding/hex"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/conform/conform/internal/display"
	"github.com/conform/conform/internal/suite/result"
)

const (
	bytesPerRow = 8
	rowsAround  = 3 // on each side of the row that differs
)

// A side is the expected or the actual half of a mismatch, as a page shows it.
type side struct {
	Title, Tone       string
	Length            int
	Before, At, After string // At is the first character that differs
	Rows              []hexRow
}

type hexRow struct {
	Offset int
	Bytes  []hexByte
}

type hexByte struct {
	Hex, Char string
	First     bool // the first byte that differs
}

// firstCharacter matches one character as an excerpt spells it, or its end.
var firstCharacter = regexp.MustCompile(`^(<U\+[0-9A-F]{4,6}>|<0x[0-9A-F]{2}>|<end>$|.)`)

func sidesOf(m *result.Mismatch) []side {
	return []side{newSide("Expected", "good", m, m.Expected), newSide("Got", "bad", m, m.Got)}
}

func newSide(title, tone string, m *result.Mismatch, e result.Excerpt) side {
	// The text was spelled when it was recorded, but a report may have been edited since.
	caret := max(0, min(m.Caret, len(e.Text)))
	before, rest := display.Text(e.Text[:caret]), display.Text(e.Text[caret:])
	at := firstCharacter.FindString(rest)
	s := side{Title: title, Tone: tone, Length: e.Length, Before: before, At: at, After: rest[len(at):]}

	data, _ := hex.DecodeString(e.Hex) // of damaged hex, what can be read
	for i, b := range data {
		if i%bytesPerRow == 0 {
			s.Rows = append(s.Rows, hexRow{Offset: m.HexOffset + i})
		}
		char := "·"
		if ' ' <= b && b <= '~' {
			char = string(rune(b))
		}
		row := &s.Rows[len(s.Rows)-1]
		row.Bytes = append(row.Bytes, hexByte{fmt.Sprintf("%02x", b), char, m.HexOffset+i == m.Offset})
	}
	s.Rows = slices.DeleteFunc(s.Rows, func(row hexRow) bool {
		distance := row.Offset/bytesPerRow - m.Offset/bytesPerRow
		return max(distance, -distance) > rowsAround
	})
	return s
}

// Padding keeps the characters of a short last row in their column.
func (r hexRow) Padding() string { return strings.Repeat("   ", bytesPerRow-len(r.Bytes)) }
