package fuzz

import (
	"math/rand/v2"
	"slices"

	"github.com/conform/conform/internal/suite/generate"
	"github.com/conform/conform/internal/suite/protocol"
)

// A generator makes the random choices of one case.
type generator struct {
	random *rand.Rand
	claims protocol.Claims // narrowed to one op
	inText bool            // values are for a record or a body, which have no tags and may spell any number

	// Strings are mostly made of a few fragments, so that they meet, share
	// prefixes and collide far more often than independent ones would.
	fragments []string
	illFormed string // the one $bytes string that a request may hold
	large     int    // how many more parts may be large
}

func newGenerator(random *rand.Rand, claims protocol.Claims) *generator {
	g := &generator{random: random, claims: claims}
	g.fragments = several(2+g.below(6), g.fragment)
	if g.oneIn(8) {
		g.fragments = pick(g, confusables...).Texts
	}
	g.illFormed = pick(g, "", "a", "\u00e9") + pick(g, pick(g, generate.IllFormed, moreIllFormed)...) + pick(g, "", "", "z")
	g.large = pick(g, 0, 0, 1, 1, 2)
	return g
}

func (g generator) forText() *generator {
	g.inText = true
	return &g
}

func (g *generator) below(n int) int  { return g.random.IntN(n) }
func (g *generator) oneIn(n int) bool { return g.below(n) == 0 }

func pick[T any](g *generator, choices ...T) T { return choices[g.below(len(choices))] }

// thresholds are the sizes at which buffers, counters and sorts tend to change their ways.
var thresholds = []int{8, 10, 12, 16, 20, 32, 50, 64, 100, 128, 256, 500, 512, 1000, 1024, 2048, 4096, 8192, 10000, 16384, 32768, 65536}

// size returns a length below small or, while the case has room, one up to about
// most. Every modest size has a chance, and beyond them those near a threshold.
func (g *generator) size(small, most int) int {
	if g.large == 0 || !g.oneIn(6) {
		return g.below(small)
	}
	g.large--
	if g.oneIn(2) {
		return g.below(min(most, pick(g, 20, 40, 80, 300)) + 1)
	}
	fit, _ := slices.BinarySearch(thresholds, most+1)
	return thresholds[g.below(fit)] + g.below(5) - 2
}

// index chooses a place in a list that is not empty. In a long one it favours
// the ends, and those of the blocks that code may cut it into.
func (g *generator) index(length int) int {
	if fit, _ := slices.BinarySearch(thresholds, length); length > 16 && g.oneIn(3) {
		return thresholds[max(g.below(fit), g.below(fit))] - g.below(2)
	}
	if length > 8 && g.oneIn(3) {
		return pick(g, 0, length-1)
	}
	return g.below(length)
}

func several[T any](n int, one func() T) []T {
	list := make([]T, n)
	for i := range list {
		list[i] = one()
	}
	return list
}

func mapped[T, U any](list []T, change func(T) U) []U {
	changed := make([]U, len(list))
	for i, element := range list {
		changed[i] = change(element)
	}
	return changed
}

// The functions below return changed copies, since the suite's requests are shared.

func shuffled[S ~[]T, T any](g *generator, list S) S {
	list = slices.Clone(list)
	g.random.Shuffle(len(list), func(i, j int) { list[i], list[j] = list[j], list[i] })
	return list
}

func replaced[S ~[]T, T any](list S, i int, with T) S {
	return slices.Concat(list[:i], S{with}, list[i+1:])
}

func inserted[S ~[]T, T any](g *generator, list S, element T) S {
	i := g.index(len(list) + 1)
	return slices.Concat(list[:i], S{element}, list[i:])
}

// reordered drops, repeats or moves some of the elements of a list that is not empty.
func reordered[S ~[]T, T any](g *generator, list S) S {
	i, j := g.index(len(list)), g.index(len(list))
	switch g.below(7) {
	case 0:
		return slices.Delete(slices.Clone(list), i, i+1)
	case 1:
		return slices.Delete(slices.Clone(list), min(i, j), max(i, j)+1)
	case 2:
		return slices.Insert(slices.Clone(list), i, list[i])
	case 3:
		return inserted(g, list, list[i])
	case 4:
		return shuffled(g, list)
	case 5:
		j = (i + 1) % len(list)
	}
	return replaced(replaced(list, i, list[j]), j, list[i])
}
