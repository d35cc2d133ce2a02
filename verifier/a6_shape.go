package verifier

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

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

// The shapes of a diff record (D7) and of an envelope (G3).
var (
	classesShape     = newShape("classes", classNames[:]...)
	entryShape       = newShape("an entry of this class", "from", "kind", "to")
	changedSignShape = newShape("an entry of changed_sign", "declared_sign", "from", "kind", "observed_sign", "to")
	nodeShape        = newShape("a node", "id", "kind", "labels", "level")
	edgeShape        = newShape("an edge", "from", "kind", "provenance", "sign", "to")
)

var coverageShape = func() *shape {
	sh := newShape("coverage", countNames[:]...)
	for _, which := range signCounts {
		sh.fields[which].optional = true
	}
	return sh
}()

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

// requireRoot applies A6 to the record's own members: besides schema_version
// and algorithm, which A2 and A3 have judged, it has exactly those wanted.
func (r *record) requireRoot(what string, wanted ...int) {
	extra := func(m rootMember) {
		if m.present() {
			r.note(ruleShape, m.offset, extraMember(m.name, what))
		}
	}
	extra(r.unknown)
	var missing []string
	for which := rootNodes; which < len(r.root); which++ {
		if !slices.Contains(wanted, which) {
			extra(r.root[which])
		} else if !r.root[which].present() {
			missing = append(missing, strconv.Quote(rootNames[which]))
		}
	}
	if missing != nil && !r.failed(ruleShape) {
		r.note(ruleShape, 0, fmt.Sprintf("%s must have %s", what, strings.Join(missing, " and ")))
	}
}

// readCoverage requires each count to be an integer that is not negative.
func (r *record) readCoverage() {
	r.object(coverageShape, func(which int, name string) {
		first := r.peek()
		start := r.pos
		switch {
		case isDigit(first):
			r.number()
		case first == '-':
			r.number()
			r.note(ruleShape, start, fmt.Sprintf("the count %s is negative", name))
		default:
			r.mistyped("the count "+name, "an integer")
		}
		r.counts[which] = count{offset: start, value: r.data[start:r.pos]}
	})
}

// requireSignCounts applies A6 to the counts that not every version has.
func (r *record) requireSignCounts(row versions.Row) {
	for _, which := range signCounts {
		switch offset := r.counts[which].offset; {
		case r.failed(ruleShape):
		case row.SignCounts && offset == 0:
			r.note(ruleShape, r.root[rootCoverage].valueOffset, fmt.Sprintf("version %d's coverage must have %q", row.Record, countNames[which]))
		case !row.SignCounts && offset != 0:
			r.note(ruleShape, offset, extraMember(text(countNames[which]), fmt.Sprintf("version %d's coverage", row.Record)))
		}
	}
}
