package verifier

import (
	"bytes"
	"fmt"
	"strconv"
	"unicode/utf8"

	"github.com/conform/conform/internal/nfc"
)

// This file is A5: the bytes are what group V writes for their content. The
// scanner calls a check here for each space, name, number, run of text and escape.

// refuseSpace notes the whitespace that was read from start on (V2).
func (s *scanner) refuseSpace(start int) {
	if s.pos == len(s.data) && bytes.HasSuffix(s.data, []byte("\n")) {
		s.note(ruleCanonical, start, "the record ends with a newline, which canonical JSON does not have")
	} else {
		s.note(ruleCanonical, start, "there is whitespace outside a string, which canonical JSON does not have")
	}
}

// requirePlainInteger judges the number that was read from start on (V1, V6).
func (s *scanner) requirePlainInteger(start, integerEnd int) {
	switch number := s.data[start:s.pos]; {
	case s.failed(ruleCanonical):
	case s.pos != integerEnd:
		s.note(ruleCanonical, start, fmt.Sprintf("the number %s has a fraction or an exponent; canonical JSON has only plain integers", excerpt(number)))
	case string(number) == "-0":
		s.note(ruleCanonical, start, "zero is written -0; canonical JSON writes 0")
	}
}

// requireNFC judges the run of unescaped characters that was read from start on (V3).
//
// A string is in NFC if each such run is: the characters that V5 escapes compose
// with nothing. Checking the string as it is spelled would be wrong, as the n of
// \n composes with a tilde after it.
func (s *scanner) requireNFC(start int) {
	if run := s.data[start:s.pos]; !s.failed(ruleCanonical) && !nfc.IsNormal(run) {
		s.note(ruleCanonical, start, fmt.Sprintf("the text %s is not in Unicode normalization form C (NFC), as canonical JSON requires",
			strconv.QuoteToASCII(excerpt(run))))
	}
}

// requireCanonicalEscape judges the escape at pos, which stands for r (V5).
func (s *scanner) requireCanonicalEscape(spelling []byte, r rune) {
	if !s.failed(ruleCanonical) && string(spelling) != canonicalEscape(r) {
		s.note(ruleCanonical, s.pos, wrongEscape(spelling, r))
	}
}

// canonicalEscape returns V5's escape for r, or "" if r stands for itself.
func canonicalEscape(r rune) string {
	if int(r) < len(escapes) {
		return escapes[r]
	}
	return ""
}

var escapes = func() [utf8.RuneSelf]string {
	table := [utf8.RuneSelf]string{'"': `\"`, '\\': `\\`, '\b': `\b`, '\t': `\t`, '\n': `\n`, '\f': `\f`, '\r': `\r`}
	for c := range ' ' {
		if table[c] == "" {
			table[c] = fmt.Sprintf(`\u%04x`, c)
		}
	}
	return table
}()

func wrongEscape(spelling []byte, r rune) string {
	switch {
	case !utf8.ValidRune(r):
		return fmt.Sprintf("a string holds the escape %s, half of a surrogate pair, which is no character", spelling)
	case canonicalEscape(r) != "":
		return fmt.Sprintf("a string holds the escape %s where canonical JSON writes %s", spelling, canonicalEscape(r))
	}
	return fmt.Sprintf("a string holds the escape %s where canonical JSON writes the character itself", spelling)
}

// requireMemberOrder judges a name against the one before it, if there is one (V4).
func (s *scanner) requireMemberOrder(previous, name text, offset int) {
	if previous != nil && !s.failed(ruleCanonical) && compareUTF16(previous, name) >= 0 {
		s.note(ruleCanonical, offset, misplaced(previous, name))
	}
}

// misplaced words the fault of a member that may not follow previous.
func misplaced(previous, name text) string {
	if bytes.Equal(previous, name) {
		return fmt.Sprintf("the member %s appears twice", name.quote())
	}
	return fmt.Sprintf("members are out of canonical order: %s comes after %s", name.quote(), previous.quote())
}
