// Package nfc is Normalization Form C exactly as UAX #15 defines it, pinned to
// Unicode 15.0 (V3).
//
// It takes its tables from x/text's norm package but not its algorithm, which
// inserts U+034F into runs of more than 30 marks and follows whichever Unicode
// version the Go release has.
//
// Every function here expects well-formed UTF-8; callers check that first.
package nfc

import (
	"cmp"
	"slices"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
	"golang.org/x/text/unicode/rangetable"
)

// Version is the Unicode version whose characters are normalized. Characters
// assigned later are left as they are, and nothing composes across them.
const Version = "15.0.0"

var assigned = rangetable.Assigned(Version)

func isAssigned(r rune) bool { return unicode.Is(assigned, r) }

// String returns the NFC of s.
func String(s string) string {
	// Characters only ever leave the quick check's "yes" set in later Unicode
	// versions, so its "yes" holds for 15.0 whichever tables are built in.
	if norm.NFC.QuickSpanString(s) == len(s) {
		return s
	}
	chars := decompose(s)
	reorder(chars)
	out := make([]byte, 0, len(s))
	for _, c := range compose(chars) {
		out = utf8.AppendRune(out, c.r)
	}
	return string(out)
}

// A char is a code point with what composition needs to know of it.
type char struct {
	r      rune
	class  uint8 // canonical combining class; 0 for a starter
	second bool  // it may be the second of a pair that composes
}

// decompose returns the full canonical decomposition of s, except that Hangul
// syllables stay whole: they would only be put together again.
func decompose(s string) []char {
	chars := make([]char, 0, utf8.RuneCountInString(s))
	for i, r := range s {
		if r < utf8.RuneSelf || !isAssigned(r) {
			chars = append(chars, char{r: r})
			continue
		}
		parts := norm.NFD.PropertiesString(s[i:]).Decomposition()
		if parts == nil {
			chars = append(chars, charOf(r))
		}
		for _, part := range string(parts) {
			chars = append(chars, charOf(part))
		}
	}
	return chars
}

func charOf(r rune) char {
	var buf [utf8.UTFMax]byte
	p := norm.NFC.Properties(utf8.AppendRune(buf[:0], r))
	return char{r: r, class: p.CCC(), second: !p.BoundaryBefore()}
}

// reorder sorts each run of marks by class, however long it is.
func reorder(chars []char) {
	for start := 0; start < len(chars); start++ {
		end := start
		for end < len(chars) && chars[end].class != 0 {
			end++
		}
		slices.SortStableFunc(chars[start:end], func(a, b char) int { return cmp.Compare(a.class, b.class) })
		start = end
	}
}

// compose applies the canonical composition algorithm in place.
func compose(chars []char) []char {
	out := chars[:0]
	starter := -1
	for _, c := range chars {
		last := len(out) - 1
		if starter >= 0 && c.second && (last == starter || out[last].class < c.class) {
			if composite, ok := pair(out[starter].r, c.r); ok {
				out[starter].r = composite
				continue
			}
		}
		if c.class == 0 {
			starter = len(out)
		}
		out = append(out, c)
	}
	return out
}
