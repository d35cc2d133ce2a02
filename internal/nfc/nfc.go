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
	"strings"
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
	// Nothing moves or composes across a starter. So whenever the text so far ends
	// in one, all before it is final, and need not be held.
	var out strings.Builder
	out.Grow(len(s))
	var held []char
	for i, r := range s {
		if r < utf8.RuneSelf && len(held) == 1 { // ASCII composes with nothing before it
			out.WriteRune(held[0].r)
			held[0] = char{r: r}
			continue
		}
		held = appendDecomposed(held, r, s[i:])
		if held[len(held)-1].class == 0 {
			reorder(held)
			held = compose(held)
			last := len(held) - 1
			write(&out, held[:last])
			held = append(held[:0], held[last])
		}
	}
	reorder(held)
	write(&out, compose(held))
	return out.String()
}

func write(out *strings.Builder, chars []char) {
	for _, c := range chars {
		out.WriteRune(c.r)
	}
}

// A char is a code point with what composition needs to know of it.
type char struct {
	r      rune
	class  uint8 // canonical combining class; 0 for a starter
	second bool  // it may be the second of a pair that composes
}

// appendDecomposed appends the full canonical decomposition of r, which s starts
// with, except that Hangul syllables stay whole: they would only be put together again.
func appendDecomposed(chars []char, r rune, s string) []char {
	if r < utf8.RuneSelf || !isAssigned(r) {
		return append(chars, char{r: r})
	}
	parts := norm.NFD.PropertiesString(s).Decomposition()
	if parts == nil {
		return append(chars, charOf(r))
	}
	for _, part := range string(parts) {
		chars = append(chars, charOf(part))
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
		if end-start > 1 {
			slices.SortStableFunc(chars[start:end], func(a, b char) int { return cmp.Compare(a.class, b.class) })
		}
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
