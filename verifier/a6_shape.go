package verifier

import (
	"fmt"
	"slices"

	"github.com/conform/conform/internal/versions"
)

// A shape is an object whose members the format fixes (A6).
type shape struct {
	what   string  // its name in messages
	fields []field // in V4's order
}

// A field is one member of a shape.
type field struct {
	name     string
	lead     string // the canonical bytes between the previous value and this one
	optional bool   // only some versions have it; the first field never is
}

func newShape(what string, names ...string) *shape {
	sh := &shape{what: what}
	comma := ""
	for _, name := range names {
		sh.fields = append(sh.fields, field{name: name, lead: comma + `"` + name + `":`})
		comma = ","
	}
	return sh
}

// object reads an object of shape sh, calling read at the value of each field.
//
// Canonical members have one spelling and one order, so it expects their very
// bytes. Anything else is a fault of A6 unless it is one of A1 or A5, and from
// there on only those two rules are applied to the object.
func (s *scanner) object(sh *shape, read func(i int, name string)) {
	if !s.expect('{', sh.what) {
		return
	}
	start := s.pos
	object := s.open('}')
	previous, missing := "", ""
	for i := range sh.fields {
		if f := &sh.fields[i]; s.skip(f.lead) {
			read(i, f.name)
			previous = f.name
		} else if !f.optional {
			missing = f.name
			break
		}
	}
	object.started = previous != ""
	if missing == "" && s.at() == '}' {
		s.more(&object)
		return
	}
	s.misshapen(sh, object, start, missing)
	if object.started {
		s.members(object, text(previous))
	} else {
		s.members(object, nil)
	}
}

// misshapen notes why an object departs from its shape at pos.
func (s *scanner) misshapen(sh *shape, object container, start int, missing string) {
	if s.failed(ruleShape) {
		return
	}
	if ahead := *s; ahead.more(&object) {
		name, offset := ahead.name()
		if !slices.ContainsFunc(sh.fields, func(f field) bool { return name.is(f.name) }) {
			s.note(ruleShape, offset, extraMember(name, sh.what))
			return
		}
	}
	s.note(ruleShape, start, fmt.Sprintf("%s must have %q", sh.what, missing))
}

func extraMember(name text, what string) string {
	return fmt.Sprintf("the member %s does not belong in %s", name.quote(), what)
}

// expect reports whether the next value is of the type that starts with first.
// If it is not, that is noted and the value is read.
func (s *scanner) expect(first byte, what string) bool {
	if s.at() == first || s.peek() == first {
		return true
	}
	s.mistyped(what, typeName(first))
	return false
}

func (s *scanner) mistyped(what, wanted string) {
	if !s.failed(ruleShape) {
		s.note(ruleShape, s.pos, fmt.Sprintf("%s must be %s, not %s", what, wanted, typeName(s.at())))
	}
	s.value()
}

// anyObject reads an object whose content is free.
func (s *scanner) anyObject(what string) {
	if s.expect('{', what) {
		s.value()
	}
}

// list reads an array, calling read at each element with its offset.
func (s *scanner) list(what string, read func(offset int)) {
	if !s.expect('[', what) {
		return
	}
	for array := s.open(']'); s.more(&array); {
		if s.failed(ruleShape) {
			s.value()
		} else {
			read(s.pos)
		}
	}
}

// word reads a string from a vocabulary that all versions share (A7). It
// returns its index there, which is also its place in sorted order.
func (s *scanner) word(what string, vocabulary []string) uint8 {
	if !s.expect('"', what) {
		return 0
	}
	offset, rest := s.pos, s.data[s.pos+1:]
	for i, known := range vocabulary {
		if n := len(known); n < len(rest) && rest[n] == '"' && string(rest[:n]) == known {
			s.pos += n + len(`""`)
			return uint8(i)
		}
	}
	if word := s.string(); !s.failed(ruleVocabulary) {
		s.note(ruleVocabulary, offset, fmt.Sprintf("%s is %s, not %s", what, word.quote(), either(vocabulary)))
	}
	return 0
}

// sightings are where each word first stood, for a vocabulary that depends on
// the version.
type sightings []sighting

type sighting struct {
	word   text
	offset int
}

// maxSightings is more words than any vocabulary has, so that many distinct
// ones include the first that is wrong.
var maxSightings = func() (n int) {
	for _, row := range versions.Rows {
		n = max(n, len(row.Signs), len(row.NodeKinds))
	}
	return n + 1
}()

// versionedWord reads a string that requireWords will judge.
func (s *scanner) versionedWord(what string, seen *sightings) text {
	if !s.expect('"', what) {
		return nil
	}
	offset := s.pos
	word := s.string()
	for _, earlier := range *seen {
		if string(earlier.word) == string(word) {
			return word
		}
	}
	if len(*seen) < maxSightings {
		*seen = append(*seen, sighting{word, offset})
	}
	return word
}

// requireWords applies A7 once the version is known.
func (s *scanner) requireWords(seen sightings, what string, version int, vocabulary []string) {
	for _, w := range seen {
		if !slices.ContainsFunc(vocabulary, w.word.is) {
			s.note(ruleVocabulary, w.offset, fmt.Sprintf("version %d has no %s %s, only %s", version, what, w.word.quote(), either(vocabulary)))
			return
		}
	}
}
