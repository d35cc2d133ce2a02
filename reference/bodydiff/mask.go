package bodydiff

import "slices"

// A Mask hides the values that a pattern matches, such as ids and timestamps.
// It is no part of group B.
//
// Each body is masked by itself before anything is compared, and a hidden value
// then counts as absent. So elements that differ only in what is hidden cancel
// (B7), which [Options.Ignore] cannot bring about. The other elements of an
// array keep their indexes. Like a path, a mask goes into documents and forms
// without a step.
//
// The zero Mask hides nothing.
type Mask struct {
	pattern  string
	steps    []step
	names    bool // it hides the names in the objects that its steps lead to
	keepType bool
	where    func(Value) bool
}

// KeepType returns a mask that leaves to be seen that a value is there, and its
// JSON type. It hides all else that m does.
func (m Mask) KeepType() Mask {
	m.keepType = true
	return m
}

// Where returns a mask that passes over each match for which hide returns false,
// with all that is in it. It is meant for [Body.With], under which a value's
// digest is what it was before.
func (m Mask) Where(hide func(Value) bool) Mask {
	m.where = hide
	return m
}

// A hiding is how much of a value is hidden.
type hiding byte

const (
	none hiding = iota
	allButType
	wholly
)

// With returns a copy of b in which more masks have hidden what they match.
func (b *Body) With(masks ...Mask) *Body {
	masked := *b
	masked.pages, masked.hidden = make([]*[pageSize]node, len(b.pages)), nil
	for i, page := range b.pages {
		masked.pages[i] = new(*page)
	}
	masked.hide(masks)
	return &masked
}

func (b *Body) hide(masks []Mask) {
	for _, m := range masks {
		b.hidden = append(b.hidden, m.hide(b.root()))
	}
	setDigests(b.root())
}

// String returns the pattern.
func (m Mask) String() string { return m.pattern }

// A step selects parts of a value: what RFC 9535 calls a segment.
type step struct {
	anyDepth bool // .., which also selects from all that is under the value
	all      bool // *
	names    []string
	indexes  []int64 // one below zero counts from the end
}

// hide hides what m matches in a body, and returns how many values that is.
func (m Mask) hide(root value) int {
	if m.pattern == "" {
		return 0
	}
	return m.hideIn(root, []int{0})
}

// hideIn is hide for a value that the pattern can reach in several ways. Taken
// has the number of steps that each way has used, ascending.
func (m Mask) hideIn(v value, taken []int) (hidden int) {
	var room [4]int // spares the usual pattern an allocation
	switch {
	case len(taken) == 0:
	case v.kind == document && (m.names || taken[len(taken)-1] < len(m.steps)):
		for inner := range v.parts() {
			hidden += m.hideIn(inner, taken)
		}
	case taken[len(taken)-1] == len(m.steps):
		return m.hideMatch(v)
	case v.kind == array || v.kind == sequence:
		i, length := int64(0), int64(v.len())
		for element := range v.parts() {
			hidden += m.hideIn(element, m.advance(room[:0], taken, func(s step) bool {
				return s.all || slices.Contains(s.indexes, i) || slices.Contains(s.indexes, i-length)
			}))
			i++
		}
	case v.kind == object || v.kind == form || v.kind == bag:
		for name, member := range v.members() {
			hidden += m.hideIn(member, m.advance(room[:0], taken, func(s step) bool {
				return s.all && !isRest(v.kind, name) || slices.ContainsFunc(s.names, func(n string) bool { return n == string(name) })
			}))
		}
	}
	v.holdsHidden = v.holdsHidden || hidden > 0
	return hidden
}

func (m Mask) hideMatch(v value) (hidden int) {
	switch {
	case m.where != nil && !m.where(Value{v}):
		return 0
	case m.names && v.jsonType() != Object:
		return 0
	case m.names:
		v.kind, v.holdsHidden = bag, true
		return v.len()
	case m.keepType:
		v.hiding = max(v.hiding, allButType)
	default:
		v.hiding = wholly
	}
	return 1
}

// advance appends to next the ways that lead on to one part of a value.
func (m Mask) advance(next, taken []int, selects func(step) bool) []int {
	for _, n := range taken {
		if m.steps[n].anyDepth {
			next = append(next, n)
		}
		if selects(m.steps[n]) {
			next = append(next, n+1)
		}
	}
	return slices.Compact(next)
}
