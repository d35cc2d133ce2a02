package verifier

import (
	"bytes"
	"fmt"
	"unicode/utf8"
)

// A scanner reads JSON (A1), and hands each piece that it reads to a check of A5.
//
// Bytes that are not JSON, or nest too deep, stop it: pos jumps to the end,
// where every loop ends, so callers need no error checks.
type scanner struct {
	data    []byte
	pos     int
	depth   int
	tooDeep bool
	fault   fault
}

// stop refuses the bytes under A1.
func (s *scanner) stop(message string) {
	if !s.failed(ruleJSON) {
		s.note(ruleJSON, s.pos, message)
	}
	s.pos = len(s.data)
}

// unexpected stops at a byte that is not the one wanted.
func (s *scanner) unexpected(wanted string) {
	r, size := utf8.DecodeRune(s.data[s.pos:])
	switch {
	case size == 0:
		s.stop("the record is cut short: its JSON ends in the middle")
	case r == utf8.RuneError && size == 1:
		s.stop(fmt.Sprintf("not UTF-8: byte 0x%02X is not part of a character", s.data[s.pos]))
	default:
		s.stop(fmt.Sprintf("not JSON: found %+q instead of %s", r, wanted))
	}
}

// at returns the byte at pos, or 0 at the end.
func (s *scanner) at() byte {
	if s.pos < len(s.data) {
		return s.data[s.pos]
	}
	return 0
}

// peek moves to the next token and returns its first byte.
func (s *scanner) peek() byte {
	if c := s.at(); c > ' ' {
		return c
	}
	return s.skipSpace()
}

func (s *scanner) skipSpace() byte {
	start := s.pos
	for c := s.at(); c == ' ' || c == '\n' || c == '\r' || c == '\t'; c = s.at() {
		s.pos++
	}
	if s.pos > start {
		s.refuseSpace(start)
	}
	return s.at()
}

// skip moves past literal if it comes next.
func (s *scanner) skip(literal string) bool {
	rest := s.data[s.pos:]
	if len(rest) < len(literal) || string(rest[:len(literal)]) != literal {
		return false
	}
	s.pos += len(literal)
	return true
}

// value reads a value of any type.
func (s *scanner) value() {
	switch c := s.peek(); {
	case c == '"':
		s.string()
	case c == '{':
		s.members(s.open('}'), nil)
	case c == '[':
		for array := s.open(']'); s.more(&array); {
			s.value()
		}
	case c == '-' || isDigit(c):
		s.number()
	case s.skip("null"), s.skip("true"), s.skip("false"):
	default:
		s.unexpected("a value")
	}
}

// A container is an object or array that is being read.
type container struct {
	closer  byte
	started bool // it has had a member or element
}

// open enters the object or array at pos.
func (s *scanner) open(closer byte) container {
	s.pos++
	if s.depth++; s.depth > MaxDepth {
		s.tooDeep = true
		s.stop("")
	}
	return container{closer: closer}
}

// more moves to the next member or element, or else leaves the container.
func (s *scanner) more(c *container) bool {
	switch next := s.peek(); {
	case next == c.closer:
		s.pos++
		s.depth--
		return false
	case !c.started:
		c.started = true
		return true
	case next == ',':
		s.pos++
		return true
	case c.closer == '}':
		s.unexpected("',' or '}'")
	default:
		s.unexpected("',' or ']'")
	}
	return false
}

// name reads a member's name and its colon.
func (s *scanner) name() (name text, offset int) {
	if s.peek() != '"' {
		s.unexpected("a member's name")
		return nil, s.pos
	}
	offset = s.pos
	name = s.string()
	if s.peek() == ':' {
		s.pos++
	} else {
		s.unexpected("':'")
	}
	return name, offset
}

// members reads the rest of an object; previous is the last name read, if any.
func (s *scanner) members(object container, previous text) {
	for s.more(&object) {
		name, offset := s.name()
		s.requireMemberOrder(previous, name, offset)
		previous = name
		s.value()
	}
}

// number reads a number.
func (s *scanner) number() {
	start := s.pos
	s.skip("-")
	if !s.skip("0") {
		s.digits()
	}
	integerEnd := s.pos
	if s.skip(".") {
		s.digits()
	}
	if s.skip("e") || s.skip("E") {
		if !s.skip("+") {
			s.skip("-")
		}
		s.digits()
	}
	s.requirePlainInteger(start, integerEnd)
}

func (s *scanner) digits() {
	if !isDigit(s.at()) {
		s.unexpected("a digit")
	}
	for isDigit(s.at()) {
		s.pos++
	}
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

// typeName names the type of the value that starts with c.
func typeName(c byte) string {
	switch c {
	case '"':
		return "a string"
	case '{':
		return "an object"
	case '[':
		return "an array"
	case 't', 'f':
		return "a boolean"
	case 'n':
		return "null"
	}
	return "a number"
}

// notAnObject says what the bytes are instead.
func (r *record) notAnObject() {
	switch {
	case r.pos == len(r.data):
		r.stop("the record is empty")
	case bytes.HasPrefix(r.data, []byte("\xEF\xBB\xBF")):
		r.stop("the record starts with a byte-order mark, which JSON does not allow; some editors add one")
	case bytes.HasPrefix(r.data, []byte("\xFF\xFE")), bytes.HasPrefix(r.data, []byte("\xFE\xFF")):
		r.stop("the record is in UTF-16, not UTF-8; some editors and shells save text that way")
	default:
		r.unexpected("the '{' that a record starts with")
	}
}
