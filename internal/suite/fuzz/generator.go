package fuzz

import (
	"math/rand/v2"
	"slices"
	"strconv"

	"github.com/conform/conform/internal/suite/generate"
	"github.com/conform/conform/internal/suite/protocol"
)

// A generator makes the requests of one case.
type generator struct {
	random *rand.Rand
	op     string
	claims protocol.Claims // narrowed to the op, and to the case's profile
	asIs   bool            // the target cannot be given unknown members or paths to ignore

	// Strings are mostly made of a few fragments, so that they meet, share
	// prefixes and collide far more often than independent ones would.
	fragments []string
	illFormed string // the one $bytes string that a request may hold
	large     int    // how many more parts may be large
}

func newGenerator(random *rand.Rand, claims protocol.Claims, asIs bool) *generator {
	g := &generator{random: random, op: claims.Ops[0], claims: claims, asIs: asIs}
	g.fragments = several(2+g.below(6), g.fragment)
	if g.oneIn(8) {
		g.fragments = pick(g, confusables...)
	}
	g.illFormed = pick(g, "", "a", "\u00e9") + pick(g, pick(g, generate.IllFormed, moreIllFormed)...) + pick(g, "", "", "z")
	g.large = pick(g, 0, 0, 1, 1, 2)
	return g
}

func (g *generator) below(n int) int  { return g.random.IntN(n) }
func (g *generator) oneIn(n int) bool { return g.below(n) == 0 }

func pick[T any](g *generator, choices ...T) T { return choices[g.below(len(choices))] }

func shuffled[S ~[]T, T any](g *generator, list S) S {
	list = slices.Clone(list)
	g.random.Shuffle(len(list), func(i, j int) { list[i], list[j] = list[j], list[i] })
	return list
}

func several[T any](n int, one func() T) []T {
	list := make([]T, n)
	for i := range list {
		list[i] = one()
	}
	return list
}

func numbered[T any](n int, one func(number string) T) []T {
	list := make([]T, n)
	for i := range list {
		list[i] = one(strconv.Itoa(i))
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

// inTurn returns each element of a list in turn, starting again at its end.
func inTurn[T any](list []T, turn int) T { return list[turn%len(list)] }

// thresholds are the sizes at which buffers, counters and sorts tend to change their ways.
var thresholds = []int{8, 10, 12, 16, 20, 32, 50, 64, 100, 128, 256, 500, 512, 1000, 1024, 2048, 4096, 8192, 10000, 16384, 32768, 65536}

// size returns a length below small or, while the request has room, one up to about most.
func (g *generator) size(small, most int) int {
	if g.large == 0 || !g.oneIn(6) {
		return g.below(small)
	}
	g.large--
	return g.largeSize(most)
}

// largeSize gives every modest size a chance, and beyond them those near a threshold.
func (g *generator) largeSize(most int) int {
	if g.oneIn(2) {
		return g.below(min(most, pick(g, 20, 40, 80, 300)) + 1)
	}
	fit, _ := slices.BinarySearch(thresholds, most+1)
	return thresholds[min(g.below(fit), g.below(fit+fit/2))] + g.below(5) - 2
}
