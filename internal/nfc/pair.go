package nfc

import (
	"sync"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
	"golang.org/x/text/unicode/rangetable"
)

// Hangul composes by arithmetic (The Unicode Standard, section 3.12).
const (
	syllableBase, syllables = 0xAC00, leads * vowels * tails
	leadBase, leads         = 0x1100, 19
	vowelBase, vowels       = 0x1161, 21
	tailBase, tails         = 0x11A7, 28 // the first "tail" stands for none
)

// pair returns the primary composite of a starter and the character after it.
func pair(a, b rune) (rune, bool) {
	if within(a, leadBase, leads) && within(b, vowelBase, vowels) {
		return syllableBase + ((a-leadBase)*vowels+(b-vowelBase))*tails, true
	}
	if within(a, syllableBase, syllables) && (a-syllableBase)%tails == 0 && within(b, tailBase+1, tails-1) {
		return a + (b - tailBase), true
	}
	composite, ok := composites()[[2]rune{a, b}]
	return composite, ok
}

func within(r, base, count rune) bool { return base <= r && r < base+count }

// composites maps each pair to its primary composite. Package norm keeps its
// own map private, so this one is rebuilt from the decompositions: a character
// that NFC leaves whole is the composite of its last part and all before it.
var composites = sync.OnceValue(func() map[[2]rune]rune {
	table := make(map[[2]rune]rune)
	var buf [utf8.UTFMax]byte
	rangetable.Visit(assigned, func(r rune) {
		whole := utf8.AppendRune(buf[:0], r)
		parts := norm.NFD.Properties(whole).Decomposition()
		if parts == nil || !norm.NFC.IsNormalString(string(r)) {
			return
		}
		last, size := utf8.DecodeLastRune(parts)
		first, _ := utf8.DecodeRune(norm.NFC.Bytes(parts[:len(parts)-size]))
		table[[2]rune{first, last}] = r
	})
	return table
})
