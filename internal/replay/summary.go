package replay

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/conform/conform/internal/display"
	"github.com/conform/conform/reference/bodydiff"
)

// A Summary counts pairs, and groups their differences by path.
type Summary struct {
	agree, differ, errors int
	unpartnered           int // of those that differ
	firstError            error
	masks                 []maskCount
	groups                map[string]*group
	ungrouped             int // pairs with differences that are in no group
	notes                 []string
	notesOn               [topics]int
}

type maskCount struct {
	mask   string
	hidden int
}

// A group is the differences that one mask would hide.
type group struct {
	mask    string
	pairs   int
	moved   int // of those pairs, the ones in which values only changed places
	example example
}

const (
	maxGroups     = 10_000 // keys that are ids would otherwise make one for each pair
	notesPerTopic = 5
)

func newSummary(masks []bodydiff.Mask) *Summary {
	s := &Summary{groups: map[string]*group{}}
	for _, m := range masks {
		s.masks = append(s.masks, maskCount{mask: m.String()})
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
		g = &group{mask: mask, example: c.example}
		s.groups[mask] = g
	}
	if c.balance == 0 {
		g.moved++
	} else if g.moved == g.pairs {
		g.example = c.example // the first that did more than move says more
	}
	g.pairs++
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

// nearlyEvery reports whether that many pairs are nine in ten. One is no pattern.
func (s *Summary) nearlyEvery(pairs int) bool { return pairs >= 2 && 10*pairs >= 9*s.compared() }

// suggestions returns the masks of the paths that differ in nearly every pair.
//
// Noise in an array's elements keeps them from being paired rightly, and then
// their other members seem to differ too. To mask those would hide real changes,
// so a path whose values only moved waits until its array's noise is masked.
func (s *Summary) suggestions() (masks []string) {
	arrayOf := func(g *group) string { return strings.SplitAfter(g.mask, "[*]")[0] }
	noisy := map[string]bool{}
	for _, g := range s.groups {
		if s.nearlyEvery(g.pairs - g.moved) {
			noisy[arrayOf(g)] = true
		}
	}
	for _, g := range s.sorted() {
		if g.mask != "$" && (s.nearlyEvery(g.pairs-g.moved) || s.nearlyEvery(g.pairs) && !noisy[arrayOf(g)]) {
			masks = append(masks, g.mask)
		}
	}
	return masks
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
		return nil
	case s.unpartnered > 0:
		return errors.New("there is no pair to compare: no body has a partner")
	}
	return errors.New("there is no pair to compare")
}

// Notes returns what the user should know about how the bodies were read.
func (s *Summary) Notes() []string {
	more := 0
	for _, n := range s.notesOn {
		more += max(0, n-notesPerTopic)
	}
	if more > 0 {
		return append(slices.Clip(s.notes), fmt.Sprintf("and %d more like these; --format json has each pair's notes", more))
	}
	return s.notes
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
		return fmt.Sprintf("mask %s matched nothing", printed(m.mask))
	}
	return fmt.Sprintf("mask %s hid %s", printed(m.mask), display.Count(m.hidden, "value"))
}
