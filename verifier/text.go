package verifier

import (
	"cmp"
	"encoding/binary"
	"encoding/hex"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"
)

// A text is a JSON string as the record spells it, without its quotes. Under
// A5 a string has one spelling, so equal strings are equal texts.
type text []byte

// next returns the first character of t and the size of its spelling.
func (t text) next() (rune, int) {
	if t[0] == '\\' {
		if r, size := decodeEscape(t); size > 0 {
			return r, size
		}
	}
	return utf8.DecodeRune(t)
}

// is reports whether t spells word, with whatever escapes.
func (t text) is(word string) bool {
	for _, want := range word {
		if len(t) == 0 {
			return false
		}
		r, size := t.next()
		if r != want {
			return false
		}
		t = t[size:]
	}
	return len(t) == 0
}

// quote returns t as a message shows it.
func (t text) quote() string {
	var start strings.Builder
	for len(t) > 0 && start.Len() <= excerptSize {
		r, size := t.next()
		start.WriteRune(r)
		t = t[size:]
	}
	return quoteShort(start.String())
}

// decodeEscape returns the character that the escape at the start of b stands
// for, which may be a lone surrogate, and its size: 0 if it is not JSON.
func decodeEscape(b []byte) (rune, int) {
	if len(b) >= 2 {
		if i := strings.IndexByte(`"\/bfnrt`, b[1]); i >= 0 {
			return rune("\"\\/\b\f\n\r\t"[i]), 2
		}
	}
	unit, ok := decodeUnit(b)
	if !ok {
		return 0, 0
	}
	if low, ok := decodeUnit(b[unitSize:]); ok {
		if r := utf16.DecodeRune(unit, low); r != utf8.RuneError {
			return r, 2 * unitSize
		}
	}
	return unit, unitSize
}

const unitSize = len(`\u0000`)

func decodeUnit(b []byte) (rune, bool) {
	if len(b) < unitSize || b[0] != '\\' || b[1] != 'u' {
		return 0, false
	}
	var unit [2]byte
	_, err := hex.Decode(unit[:], b[2:unitSize])
	return rune(binary.BigEndian.Uint16(unit[:])), err == nil
}

// compareUTF8 orders strings by their UTF-8 bytes (G4), which is the order of
// their code points.
func compareUTF8(a, b text) int {
	return cmp.Compare(firstDifference(a, b))
}

// compareUTF16 orders strings by their UTF-16 code units (V4, D7).
func compareUTF16(a, b text) int {
	x, y := firstDifference(a, b)
	return cmp.Compare(utf16Rank(x), utf16Rank(y))
}

// utf16Rank moves U+E000 to U+FFFF behind the characters above U+FFFF, whose
// first code unit is below 0xE000.
func utf16Rank(r rune) rune {
	if 0xE000 <= r && r <= 0xFFFF {
		return r + unicode.MaxRune
	}
	return r
}

// firstDifference returns the first characters in which a and b differ, with
// -1 for the end of a string.
func firstDifference(a, b text) (x, y rune) {
	for {
		same := min(len(a), len(b))
		for i, c := range a[:same] {
			if c != b[i] || c == '\\' {
				same = i
				break
			}
		}
		for 0 < same && same < len(a) && !utf8.RuneStart(a[same]) {
			same--
		}
		x, a = a[same:].cut()
		y, b = b[same:].cut()
		if x != y || x < 0 {
			return x, y
		}
	}
}

// cut splits off the first character, or -1 if there is none.
func (t text) cut() (rune, text) {
	if len(t) == 0 {
		return -1, nil
	}
	if c := t[0]; c < utf8.RuneSelf && c != '\\' {
		return rune(c), t[1:]
	}
	r, size := t.next()
	return r, t[size:]
}
