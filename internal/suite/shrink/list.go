package shrink

import (
	"math/bits"
	"slices"
)

const (
	// A list of up to shortList elements costs little enough to try every run of it.
	shortList = 64
	// A list that needs more than fewElements needs them for their number: no rule is about so many things at once.
	fewElements = 8
)

// List returns as few of the elements as keep accepts, in their order. It asks
// no more once spent reports true.
func List[S ~[]T, T any](list S, keep func(S) bool, spent func() bool) S {
	return dropRuns(reducer{spent: spent, noteLimit: func(func() bool) {}}, list, keep)
}

// dropRuns drops runs of elements.
func dropRuns[S ~[]T, T any](r reducer, list S, keep func(S) bool) S {
	if len(list) > shortList {
		list = dropFromLong(r, list, keep)
	}
	if len(list) > shortList {
		return list
	}
	for run := len(list); run > 0 && !r.spent(); run = min(run-1, (run+1)/2) {
		for end := len(list); end > 0 && !r.spent(); end -= run {
			if shorter := slices.Delete(slices.Clone(list), max(end-run, 0), end); keep(shorter) {
				list = shorter
			}
		}
	}
	return checkLimit(r, list, keep)
}

// dropFromLong drops one run at each of a few places, in a number of tries that grows with the logarithm of the length.
func dropFromLong[S ~[]T, T any](r reducer, list S, keep func(S) bool) S {
	if keep(list[:0]) {
		return list[:0]
	}
	places := []float64{1, 0, 0.5}
	for _, place := range places {
		shorten := func(length int) bool {
			shorter := cut(list, place, length)
			kept := keep(shorter)
			if kept {
				list = shorter
			}
			return kept
		}
		if len(list) <= shortList || !shorten(len(list)-1) {
			continue
		}
		for tooShort := 0; tooShort+1 < len(list) && !r.spent(); {
			if length := between(tooShort, len(list)); !shorten(length) {
				tooShort = length
			}
		}
	}
	if len(list) > shortList {
		list = checkLimit(r, list, keep)
	}
	// A bug at the edge of a buffer survives only a cut of whole buffers.
	for _, place := range places {
		for run, misses := 1<<(bits.Len(uint(len(list)))-1), 0; run >= fewElements && misses < 2 && len(list) > shortList && !r.spent(); run /= 2 {
			if shorter := cut(list, place, max(len(list)-run, 0)); keep(shorter) {
				list, misses = shorter, 0
			} else {
				misses++
			}
		}
	}
	return list
}

// checkLimit notes a limit if the list is long and cannot lose an element from inside, where nothing special is likely to stand.
func checkLimit[S ~[]T, T any](r reducer, list S, keep func(S) bool) S {
	if len(list) <= fewElements {
		return list
	}
	for _, place := range []float64{0.3, 0.7} {
		shorter, kept := cut(list, place, len(list)-1), false
		drop := func() bool {
			kept = keep(shorter)
			return kept
		}
		if place < 0.5 {
			drop()
		} else {
			r.noteLimit(drop)
		}
		if kept {
			return dropRuns(r, dropAround(r, shorter, place, keep), keep)
		}
	}
	return list
}

// dropAround drops the longest run at a place that it can.
func dropAround[S ~[]T, T any](r reducer, list S, place float64, keep func(S) bool) S {
	for run := len(list) / 2; run > 0 && !r.spent(); run /= 2 {
		if shorter := cut(list, place, max(len(list)-run, 0)); keep(shorter) {
			list = shorter
		}
	}
	return list
}

// cut returns the list at a shorter length. What goes is one run, at a place from 0 (the start) to 1 (the end).
func cut[S ~[]T, T any](list S, place float64, length int) S {
	before := int(place * float64(length))
	return slices.Concat(list[:before], list[len(list)-(length-before):])
}

// between returns the length to try next in a binary search. Programmers choose
// round limits, so those and their neighbours come first.
func between(low, high int) int {
	var likely []int
	for _, base := range []int{2, 10} {
		for round := base; round <= high; round *= base {
			likely = append(likely, round-1, round, round+1)
		}
	}
	likely = slices.DeleteFunc(likely, func(n int) bool { return n <= low || n >= high })
	if len(likely) == 0 {
		return (low + high) / 2
	}
	slices.Sort(likely)
	return likely[len(likely)/2]
}
