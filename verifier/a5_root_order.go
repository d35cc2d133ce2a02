package verifier

import (
	"cmp"
	"slices"
)

// This file is the part of A5 that orders the record's own members: by V4 in a
// diff record, and by G3 in an envelope. Which it is, is not known until the end.

// A rootOrder follows the record's own members in both orders.
type rootOrder struct {
	previous       text     // the last member
	previousInG3   text     // the last of the four that G3 names
	nextInG3       int      // the first of those that may still come
	diff, envelope misorder // the first member that is out of each order
}

// A misorder is a member that must not follow the one before it.
type misorder struct {
	offset         int // 0 for none
	previous, name text
}

// add takes the next member, which is rootNames[which], or -1 for an unknown one.
func (o *rootOrder) add(which int, name text, offset int) {
	if o.previous != nil && o.diff.offset == 0 && compareUTF16(o.previous, name) >= 0 {
		o.diff = misorder{offset, o.previous, name}
	}
	o.previous = name
	if rootVersion <= which && which <= rootEdges {
		if which < o.nextInG3 && o.envelope.offset == 0 {
			o.envelope = misorder{offset, o.previousInG3, name}
		}
		o.previousInG3, o.nextInG3 = name, which+1
	}
}

func (r *record) requireRootOrder(m misorder, advice string) {
	if m.offset != 0 {
		r.note(ruleCanonical, m.offset, misplaced(m.previous, m.name)+advice)
	}
}

// requireDistinctRoot looks for a repeat among members that G3 does not know.
// They may stand in any order, yet a repeat is A5's fault and not A6's. Only an
// envelope that fails anyway has any, so this is left to a second reading.
func (r *record) requireDistinctRoot() {
	offsets := make([]int, 0, r.unknowns)
	s := scanner{data: r.data}
	for object := s.open('}'); s.more(&object); s.value() {
		name, offset := s.name()
		if which := slices.IndexFunc(rootNames[:], name.is); which < 0 {
			offsets = append(offsets, offset)
		} else if last := r.root[which].offset; last != offset {
			r.note(ruleCanonical, last, misplaced(name, name))
			return
		}
	}
	compare := func(a, b int) int { return compareSpellings(r.data[a+1:], r.data[b+1:]) }
	slices.SortFunc(offsets, compare)
	for i := 1; i < len(offsets); i++ {
		if a, b := offsets[i-1], offsets[i]; compare(a, b) == 0 {
			name := r.data[a+1 : closingQuote(r.data, a)]
			r.note(ruleCanonical, max(a, b), misplaced(name, name))
			return
		}
	}
}

// compareSpellings orders the strings that a and b start in by their bytes. It
// reads no further than they agree, so one long name cannot slow a sort down.
func compareSpellings(a, b []byte) int {
	escaped := false
	for i := 0; ; i++ {
		if a[i] != b[i] || a[i] == '"' && !escaped {
			return cmp.Compare(a[i], b[i])
		}
		escaped = a[i] == '\\' && !escaped
	}
}
