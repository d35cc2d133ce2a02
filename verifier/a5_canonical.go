package verifier

import (
	"fmt"
	"strconv"
	"unicode/utf8"

	"github.com/conform/conform/internal/nfc"
)

// string reads the string at pos. It returns nil if the scanner has stopped.
func (s *scanner) string() text {
	s.pos++
	start := s.pos
	for {
		s.literalRun()
		switch c := s.at(); {
		case c == '"':
			s.pos++
			return s.data[start : s.pos-1]
		case c == '\\':
			s.escape()
		case c < ' ' && s.pos < len(s.data):
			s.stop(fmt.Sprintf("not JSON: a string holds the control character U+%04X unescaped", c))
			return nil
		default:
			s.unexpected("the rest of a string")
			return nil
		}
	}
}

// literalRun reads characters that stand for themselves.
//
// A string is in NFC (V3) if each such run is: the characters that V5 escapes
// compose with nothing. Checking the string as it is spelled would be wrong, as
// the n of \n composes with a tilde after it.
func (s *scanner) literalRun() {
	data, start, end := s.data, s.pos, s.pos
	ascii := true
	for end < len(data) {
		if c := data[end]; c < utf8.RuneSelf {
			if c < ' ' || c == '"' || c == '\\' {
				break
			}
			end++
			continue
		}
		_, size := utf8.DecodeRune(data[end:])
		if size == 1 { // ill-formed
			break
		}
		ascii = false
		end += size
	}
	s.pos = end
	if !ascii && !s.failed(ruleCanonical) && !nfc.IsNormal(data[start:end]) {
		s.note(ruleCanonical, start, fmt.Sprintf("the text %s is not in Unicode normalization form C (NFC), as canonical JSON requires",
			strconv.QuoteToASCII(excerpt(data[start:end]))))
	}
}

// escape reads the escape at pos.
func (s *scanner) escape() {
	rest := s.data[s.pos:]
	r, size := decodeEscape(rest)
	if size == 0 {
		s.stop("not JSON: a string holds a backslash that starts no whole escape")
		return
	}
	if spelling := rest[:size]; !s.failed(ruleCanonical) && string(spelling) != canonicalEscape(r) {
		s.note(ruleCanonical, s.pos, wrongEscape(spelling, r))
	}
	s.pos += size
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
