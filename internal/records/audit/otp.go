package audit

import (
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/conform/conform/internal/nfc"
)

const otpFault = "Erlang/OTP's NFC (String.normalize/2) leaves just these characters apart, " +
	"so a writer such as beam_mcp does this to honest text; see \"NFC in your runtime\" in docs/implementing.md"

// looksLikeOTP reports whether text is not NFC, and only where Erlang/OTP's
// would not be. OTP composes only onto the first character of a grapheme
// cluster. So it leaves apart the halves of a vowel sign after a consonant
// (U+0995 U+09C7 U+09BE), and whatever follows a prefix (U+0600 U+1100 U+1161).
func looksLikeOTP(text []byte) bool {
	found, previous := false, rune(0)
	for len(text) > 0 {
		segment := text[:norm.NFC.NextBoundary(text, true)]
		if !nfc.IsNormal(segment) {
			first, _ := utf8.DecodeRune(segment)
			if !joinsCluster(previous, first) {
				return false
			}
			found = true
		}
		previous, _ = utf8.DecodeLastRune(segment)
		text = text[len(segment):]
	}
	return found
}

// joinsCluster reports whether r, a character that others can compose with, is
// in the same grapheme cluster as the one before it (UAX #29).
func joinsCluster(previous, r rune) bool {
	const malayalamDotReph = 0x0D4E // a prefix too
	isLeadingJamo := func(r rune) bool { return 0x1100 <= r && r <= 0x115F }
	return unicode.IsMark(r) && previous != '"' ||
		unicode.Is(unicode.Prepended_Concatenation_Mark, previous) || previous == malayalamDotReph ||
		isLeadingJamo(previous) && isLeadingJamo(r)
}
