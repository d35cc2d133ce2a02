package history

import (
	"cmp"
	"fmt"
	"iter"
	"slices"
	"sort"
	"time"

	"github.com/conform/conform/internal/display"
)

// The findings of this file ask whether each moment is covered exactly once, and was watched.

// withFurthest yields the first record of each window, beside the earlier record
// that reaches furthest, which is nil at first. That need not be its neighbour:
// a record for a month reaches past the days within it.
func (s *Series) withFurthest() iter.Seq2[*record, *record] {
	return func(yield func(furthest, next *record) bool) {
		var furthest *record
		for same := range s.windows() {
			next := same[0]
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
	last := s.records[0]
	for furthest, next := range s.withFurthest() {
		switch {
		case furthest != nil:
			if !s.gap(yield, window{furthest.end, next.start}, furthest.source, next.source) {
				return
			}
		case h.Start != nil:
			if !s.gap(yield, window{instantOf(*h.Start), next.start}, next.source) {
				return
			}
		}
		if next.end.compare(last.end) >= 0 {
			last = next
		}
	}
	if h.End != nil {
		s.gap(yield, window{last.end, instantOf(*h.End)}, last.source)
	}
}

// gap yields the part of hole that is within the period, if it is longer than
// the slack. It reports whether to go on.
func (s *Series) gap(yield func(Finding) bool, hole window, neighbours ...source) bool {
	h := s.history
	if h.Start != nil {
		hole.start = later(hole.start, instantOf(*h.Start))
	}
	if h.End != nil {
		hole.end = earlier(hole.end, instantOf(*h.End))
	}
	if hole.end.since(hole.start) <= h.slack {
		return true
	}
	return yield(s.finding(Gap, hole, func() string {
		return fmt.Sprintf("no record covers %s (%s)%s", hole, hole.length(), cmp.Or(s.failedIn(hole), summerTime(hole)))
	}, slices.Clone(neighbours)...))
}

// failedIn names a record that failed, and that says it belongs in hole: one of
// this series, or else one whose series could not be read.
func (s *Series) failedIn(hole window) string {
	h := s.history
	for _, failed := range [][]claim{s.failed, h.seriesNamed("").failed} {
		i := sort.Search(len(failed), func(i int) bool { return failed[i].end.since(hole.start) > h.slack })
		if i < len(failed) && hole.end.since(failed[i].start) > h.slack {
			return fmt.Sprintf("; %s has a window there, but did not pass", h.name(failed[i].source))
		}
	}
	return ""
}

// clockChanges are the weeks on whose Sunday clocks change in Europe, the Americas,
// Australia and New Zealand, each by its first day.
var clockChanges = []string{"03-08", "03-25", "04-01", "09-24", "10-01", "10-25", "11-01"}

// summerTime remarks on a gap or an overlap of one hour, within a day of such a Sunday.
func summerTime(w window) string {
	if (w.end.since(w.start) - time.Hour).Abs() > time.Second {
		return ""
	}
	for _, week := range clockChanges {
		first, _ := time.Parse(time.DateOnly, fmt.Sprintf("%04d-%s", w.start.time().Year(), week))
		sundayNoon := first.AddDate(0, 0, (7-int(first.Weekday()))%7).Add(12 * time.Hour)
		if w.start.time().Sub(sundayNoon).Abs() <= 36*time.Hour {
			return "; this looks like a change to or from summer time, in windows that give local time with a fixed offset"
		}
	}
	return ""
}

// overlaps yields each window that starts before an earlier one has ended.
func (s *Series) overlaps(yield func(Finding) bool) {
	for furthest, next := range s.withFurthest() {
		if furthest == nil || furthest.end.since(next.start) <= s.history.slack {
			continue
		}
		shared := window{next.start, earlier(furthest.end, next.end)}
		message := func() string {
			return fmt.Sprintf("two windows both cover %s (%s)%s", shared, shared.length(), summerTime(shared))
		}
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

// silences yields each stretch of records in which nothing was observed, unless
// it is no more than a night or a weekend among many records.
func (s *Series) silences(yield func(Finding) bool) {
	const longWeekend = 70 * time.Hour // three days, even if clocks changed
	isSilent := s.history.isSilent
	for run := range runs(s.records, func(a, b *record) bool { return isSilent(a) == isSilent(b) }) {
		first, last := run[0], run[len(run)-1]
		stretch := window{first.start, last.end}
		isLong := stretch.end.since(stretch.start) > longWeekend || len(run) >= max(3, len(s.records)/10)
		message := func() string {
			return fmt.Sprintf("nothing was observed in %s of %s (%s)", display.Count(len(run), "record"), stretch, stretch.length())
		}
		if isSilent(first) && isLong && !yield(s.finding(Silent, stretch, message, slices.Compact([]source{first.source, last.source})...)) {
			return
		}
	}
}

// sourcesOf lists records in the order in which they were read.
func sourcesOf(records []*record) []source {
	sources := make([]source, len(records))
	for i, r := range records {
		sources[i] = r.source
	}
	slices.SortFunc(sources, source.compare)
	return sources
}
