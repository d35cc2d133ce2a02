package replay

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/conform/conform/internal/display"
)

// A Summary counts pairs, and groups their differences by path.
type Summary struct {
	agree, differ, errors int
	unpartnered           int // of those that differ
	firstError            error
	unchecked             error // an option that had nothing to act on
	reordered             int   // arrays that only changed order
	skipped               int   // entries of HAR files
	masks                 []maskCount
	hasControl            bool
	everywhere            map[maskName]bool
	learnt                map[maskName]*learntMask
	groups                map[string]*group
	ungrouped             int // pairs with differences that are in no group
	notes                 []string
	notesOn               [topics]int
}

type maskCount struct {
	maskName
	hidden int
}

// A learntMask is one that came from the control.
type learntMask struct {
	maskName
	everywhere bool // and not only in some of the pairs that have its path
	pairs      int  // in which it hid something
	firstPair  string
}

// A group is the differences that one mask would hide.
type group struct {
	mask    string
	pairs   int
	moved   int // of those pairs, the ones in which values only changed places
	example example
	noisy   int // the pairs in which they look like noise
	first   [2]uint64
	varies  [2]bool // whether a side has had another value than its first
}

const (
	maxGroups     = 10_000 // keys that are ids would otherwise make one for each pair
	notesPerTopic = 5
)

func newSummary(c Comparison) *Summary {
	s := &Summary{groups: map[string]*group{}, learnt: map[maskName]*learntMask{}}
	for _, m := range c.Masks {
		s.masks = append(s.masks, maskCount{maskName: m.maskName})
	}
	if c.noise != nil {
		s.hasControl, s.everywhere = true, c.noise.everywhere
	}
	return s
}

func (s *Summary) add(o *outcome) {
	switch {
	case o.err != nil:
		s.errors++
		s.firstError = cmp.Or(s.firstError, fmt.Errorf("%s: %w", o.name, o.err))
	case o.agrees():
		s.agree++
	default:
		s.differ++
	}
	if o.missing != "" {
		s.unpartnered++
	}
	for i, n := range o.hidden {
		s.masks[i].hidden += n
	}
	s.reordered += o.reordered
	for _, name := range o.learnt {
		if s.learnt[name] == nil && len(s.learnt) < maxGroups {
			s.learnt[name] = &learntMask{maskName: name, everywhere: s.everywhere[name], firstPair: o.name}
		}
		if l := s.learnt[name]; l != nil {
			l.pairs++
		}
	}
	for _, n := range o.notes {
		s.notesOn[n.topic]++
		if s.notesOn[n.topic] <= notesPerTopic {
			s.notes = append(s.notes, n.text)
		}
	}
	grouped := !o.ungrouped
	for _, mask := range o.inOrder() {
		grouped = s.group(mask, o.changes[mask]) && grouped
	}
	if !grouped {
		s.ungrouped++
	}
}

// group counts a change, unless that takes one group too many.
func (s *Summary) group(mask string, c *change) bool {
	g := s.groups[mask]
	if g == nil {
		if len(s.groups) == maxGroups {
			return false
		}
		g = &group{mask: mask, example: c.example, first: c.first}
		s.groups[mask] = g
	}
	if c.sums[baseline] == c.sums[candidate] {
		g.moved++
	} else if g.moved == g.pairs {
		g.example = c.example // the first that did more than move says more
	}
	if g.pairs++; c.noisy {
		g.noisy++
	}
	for side, first := range c.first {
		g.varies[side] = g.varies[side] || first != g.first[side]
	}
	return true
}

// compared returns how many pairs had two bodies and got a verdict.
func (s *Summary) compared() int { return s.agree + s.differ - s.unpartnered }

// sorted returns the groups, the commonest first.
func (s *Summary) sorted() []*group {
	return slices.SortedFunc(maps.Values(s.groups), func(a, b *group) int {
		return cmp.Or(b.pairs-a.pairs, strings.Compare(a.mask, b.mask))
	})
}

// learntMasks returns what was learnt from the control, first what holds everywhere.
func (s *Summary) learntMasks() []*learntMask {
	return slices.SortedFunc(maps.Values(s.learnt), func(a, b *learntMask) int {
		return cmp.Or(strings.Compare(a.extent(), b.extent()), strings.Compare(a.maskName.String(), b.maskName.String()))
	})
}

// extent says where a learnt mask held.
func (l *learntMask) extent() string {
	switch {
	case l.everywhere:
		return "everywhere"
	case l.pairs == 1:
		return "only in " + display.Exact(l.firstPair)
	}
	return fmt.Sprintf("only in %s and %d more", display.Exact(l.firstPair), l.pairs-1)
}

// maskLines returns the lines that tell of each mask, learnt or given.
func (s *Summary) maskLines() (lines []string) {
	extent := ""
	for _, l := range s.learntMasks() {
		if l.extent() != extent {
			extent = l.extent()
			lines = append(lines, "learnt from the control, and excused "+extent+":")
		}
		lines = append(lines, "  "+l.maskName.String())
	}
	if s.hasControl && len(lines) == 0 {
		lines = append(lines, "the control showed no noise")
	}
	for _, m := range s.masks {
		lines = append(lines, m.String())
	}
	return lines
}

// Differs reports whether any pair differs.
func (s *Summary) Differs() bool { return s.differ > 0 }

// Err says why the verdict is not whole, or is nil.
func (s *Summary) Err() error {
	switch {
	case s.errors == 1:
		return s.firstError
	case s.errors > 1:
		return fmt.Errorf("%d pairs could not be compared; the first is %w", s.errors, s.firstError)
	case s.compared() > 0:
		return s.unchecked
	case s.unpartnered > 0:
		return noPartner{errors.New("there is no pair to compare: no body has a partner")}
	}
	return errors.New("there is no pair to compare")
}

type noPartner struct{ error }

func (noPartner) Hint() string {
	return "files pair by their names, and the entries of HAR files by their requests: see --ignore-host and --ignore-param"
}

// Notes returns what the user should know about how the bodies were read.
func (s *Summary) Notes() []string {
	notes, more := slices.Clip(s.notes), 0
	if l := s.learnt[maskName{pattern: "$"}]; l != nil {
		notes = append(notes, fmt.Sprintf("in %s the whole body is noise, as it has no parts; the first is %s", display.Count(l.pairs, "pair"), l.firstPair))
	}
	for _, n := range s.notesOn {
		more += max(0, n-notesPerTopic)
	}
	if more > 0 {
		return append(notes, fmt.Sprintf("and %d more like these; --format json has each pair's notes", more))
	}
	return notes
}

// Idle returns a sentence for each mask that matched nothing.
func (s *Summary) Idle() (lines []string) {
	for _, m := range s.masks {
		if m.hidden == 0 {
			lines = append(lines, m.String())
		}
	}
	return lines
}

func (m maskCount) String() string {
	if m.hidden == 0 {
		return fmt.Sprintf("%s matched nothing", m.maskName)
	}
	return fmt.Sprintf("%s hid %s", m.maskName, display.Count(m.hidden, "value"))
}
