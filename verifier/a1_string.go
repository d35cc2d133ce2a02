package verifier

import (
	"fmt"
	"unicode/utf8"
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
func (s *scanner) literalRun() {
	start := s.pos
	s.literalASCIIRun()
	if s.at() < utf8.RuneSelf {
		return // ASCII is in NFC
	}
	for {
		_, size := utf8.DecodeRune(s.data[s.pos:])
		if size <= 1 { // the end, a byte that is ill-formed, or one that literalASCII lacks
			break
		}
		s.pos += size
		s.literalASCIIRun()
	}
	s.requireNFC(start)
}

func (s *scanner) literalASCIIRun() {
	data, end := s.data, s.pos
	for end < len(data) && literalASCII[data[end]] {
		end++
	}
	s.pos = end
}

// literalASCII holds the bytes that are a character and need no escape in JSON.
var literalASCII = func() (table [256]bool) {
	for c := ' '; c < utf8.RuneSelf; c++ {
		table[c] = c != '"' && c != '\\'
	}
	return table
}()

// escape reads the escape at pos.
func (s *scanner) escape() {
	rest := s.data[s.pos:]
	r, size := decodeEscape(rest)
	if size == 0 {
		s.stop("not JSON: a string holds a backslash that starts no whole escape")
		return
	}
	s.requireCanonicalEscape(rest[:size], r)
	s.pos += size
}
