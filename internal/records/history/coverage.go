package history

import (
	"fmt"
	"iter"
	"slices"
	"sort"
)

// The findings of this file ask whether each moment is covered exactly once.

// withFurthest yields the first record of each window, beside the earlier record
// that reaches furthest, which is nil at first. That need not be its neighbour:
// a record for a month reaches past the days within it.
func (s *Series) withFurthest() iter.Seq2[*record, *record] {
	return func(yield func(furthest, next *record) bool) {
		var furthest *record
		for same := range s.windows() {
			next := &same[0]
			if !yield(furthest, next) {
				return
			}
			if furthest == nil || next.end.compare(furthest.end) >= 0 {
				furthest = next
			}
		}
	}
}

// gaps yields the times that no record covers: between two records, before the
// first if the period has a start, and after the last if it has an end.
func (s *Series) gaps(yield func(Finding) bool) {
	h := s.history
	last := &s.records[0]
	for furthest, next := range s.withFurthest() {
		switch {
		case furthest != nil:
			if !s.gap(yield, window{furthest.end, next.start}, furthest.source, next.source) {
				return
			}
		case h.From != nil:
			if !s.gap(yield, window{instantOf(*h.From), next.start}, next.source) {
				return
			}
		}
		if next.end.compare(last.end) >= 0 {
			last = next
		}
	}
	if h.To != nil {
		s.gap(yield, window{last.end, instantOf(*h.To)}, last.source)
	}
}

// gap yields the part of hole that is within the period, if it is longer than
// the slack. It reports whether to go on.
func (s *Series) gap(yield func(Finding) bool, hole window, neighbours ...source) bool {
	h := s.history
	if h.From != nil {
		hole.start = later(hole.start, instantOf(*h.From))
	}
	if h.To != nil {
		hole.end = earlier(hole.end, instantOf(*h.To))
	}
	if hole.end.since(hole.start) <= h.Slack {
		return true
	}
	return yield(s.finding(Gap, hole, func() string {
		return fmt.Sprintf("no record covers %s (%s)%s", hole, hole.length(), s.failedIn(hole))
	}, slices.Clone(neighbours)...))
}

// failedIn names a record that failed, and that says it belongs in hole.
func (s *Series) failedIn(hole window) string {
	slack := s.history.Slack
	i := sort.Search(len(s.failed), func(i int) bool { return s.failed[i].end.since(hole.start) > slack })
	if i == len(s.failed) || hole.end.since(s.failed[i].start) <= slack {
		return ""
	}
	return fmt.Sprintf("; %s has a window there, but did not pass", s.history.name(s.failed[i].source))
}

// overlaps yields each window that starts before an earlier one has ended.
func (s *Series) overlaps(yield func(Finding) bool) {
	for furthest, next := range s.withFurthest() {
		if furthest == nil || furthest.end.since(next.start) <= s.history.Slack {
			continue
		}
		shared := window{next.start, earlier(furthest.end, next.end)}
		message := func() string { return fmt.Sprintf("two windows both cover %s (%s)", shared, shared.length()) }
		if !yield(s.finding(Overlap, shared, message, furthest.source, next.source)) {
			return
		}
	}
}

// duplicates yields each record that is there more than once.
func (s *Series) duplicates(yield func(Finding) bool) {
	for same := range copies(s.records) {
		if len(same) == 1 {
			continue
		}
		message := func() string { return fmt.Sprintf("the record of %s is there %d times", same[0].window, len(same)) }
		if !yield(s.finding(Duplicate, same[0].window, message, sourcesOf(same)...)) {
			return
		}
	}
}

// conflicts yields each window that has different records.
func (s *Series) conflicts(yield func(Finding) bool) {
	for same := range s.windows() {
		if same[0].digest == same[len(same)-1].digest {
			continue
		}
		message := func() string {
			different := 0
			for range copies(same) {
				different++
			}
			return fmt.Sprintf("%d different records have the window %s", different, same[0].window)
		}
		if !yield(s.finding(Conflict, same[0].window, message, sourcesOf(same)...)) {
			return
		}
	}
}

// sourcesOf lists records in the order in which they were read.
func sourcesOf(records []record) []source {
	sources := make([]source, len(records))
	for i, r := range records {
		sources[i] = r.source
	}
	slices.SortFunc(sources, source.compare)
	return sources
}
