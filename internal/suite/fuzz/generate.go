package fuzz

import (
	"math/rand/v2"
	"slices"

	"github.com/conform/conform/internal/jsontree"
	"github.com/conform/conform/internal/suite/protocol"
	"github.com/conform/conform/internal/suite/shrink"
)

// Generate returns one case of a seed: a request that a target with these
// claims can be asked. It depends on its arguments alone. The claims must leave
// an operation to fuzz.
func Generate(seed uint64, index int, claims protocol.Abilities) protocol.Request {
	random := rand.New(rand.NewPCG(seed, uint64(index)))
	for first := true; ; first = false {
		if request := draft(random, index, claims, first); shrink.Askable(request, claims) {
			return request
		}
	}
}

// usableOps lists the claimed operations that have the version or the engine that they need.
func usableOps(claims protocol.Abilities) []string {
	return slices.DeleteFunc(slices.Clone(claims.Ops), func(op string) bool {
		return (op == protocol.EncodeGraph || op == protocol.Diff) && len(claims.Versions) == 0 ||
			op == protocol.Compare && len(engines(claims)) == 0
	})
}

func engines(claims protocol.Abilities) []string {
	return slices.DeleteFunc([]string{protocol.Ordered, protocol.Unordered}, func(engine string) bool { return !claims.Has(engine) })
}

// weights share the cases out by how many ways each operation has to go wrong.
// Values are written by encode_graph and diff too.
var weights = map[string]int{protocol.EncodeValue: 2, protocol.EncodeGraph: 3, protocol.Diff: 5, protocol.Verify: 7, protocol.Compare: 5}

// One case in sweepEvery belongs to the sweep through Unicode, and another to the ladder of sizes.
const sweepEvery = 10

// draft returns a request that is likely to be askable.
func draft(random *rand.Rand, index int, claims protocol.Abilities, first bool) protocol.Request {
	g := newGenerator(random, claims)
	ops := usableOps(claims)
	switch turn, place := index/sweepEvery, index%sweepEvery; {
	case first && place == sweepEvery-1:
		return g.sweep(ops[turn%len(ops)], turn/len(ops))
	case first && place == sweepEvery/2:
		return g.climb(ops[turn%len(ops)], turn/len(ops))
	}
	var weighted []string
	for _, op := range ops {
		weighted = append(weighted, slices.Repeat([]string{op}, weights[op])...)
	}
	var request protocol.Request
	switch op := pick(g, weighted...); op {
	case protocol.EncodeValue:
		request = g.encodeValue()
	case protocol.EncodeGraph:
		request = g.perhapsFaulty(g.encodeGraph)
	case protocol.Diff:
		request = g.perhapsFaulty(g.diff)
	case protocol.Verify:
		request = g.verify()
	default:
		request = g.compare()
	}
	if g.oneIn(50) {
		request = request.With("comment", g.word())
	}
	return request
}

// A generator makes the parts of one request.
type generator struct {
	random *rand.Rand
	claims protocol.Abilities

	// Strings are mostly made of a few fragments, so that they meet, share
	// prefixes and collide far more often than independent ones would.
	fragments []string
	illFormed string // the one $bytes string that a request may hold
	large     int    // how many more parts may be large
}

func newGenerator(random *rand.Rand, claims protocol.Abilities) *generator {
	g := &generator{random: random, claims: claims}
	g.fragments = several(2+g.below(6), g.fragment)
	g.illFormed = pick(g, "", "a", "\u00e9") + pick(g, illFormed...) + pick(g, "", "", "z")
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

// A path leads to a value inside another, by the index of each member or element.
type path []int

// places lists the paths in v of the values that match. It does not enter tags.
func places(v any, match func(any) bool) (found []path) {
	var visit func(v any, at path)
	visit = func(v any, at path) {
		if match(v) {
			found = append(found, slices.Clone(at))
		}
		if tag, _ := protocol.Tag(v); tag == "" {
			for i, child := range children(v) {
				visit(child, append(at, i))
			}
		}
	}
	visit(v, nil)
	return found
}

func children(v any) []any {
	switch v := v.(type) {
	case []any:
		return v
	case document:
		return []any{v.value}
	case jsontree.Object:
		values := make([]any, len(v))
		for i, m := range v {
			values[i] = m.Value
		}
		return values
	}
	return nil
}

// changeAt returns a copy of v in which the value at a path has been changed.
func changeAt(v any, at path, change func(any) any) any {
	if len(at) == 0 {
		return change(v)
	}
	switch v := v.(type) {
	case []any:
		return replaced(v, at[0], changeAt(v[at[0]], at[1:], change))
	case jsontree.Object:
		m := v[at[0]]
		return replaced(v, at[0], jsontree.Member{Name: m.Name, Value: changeAt(m.Value, at[1:], change)})
	}
	return document{changeAt(v.(document).value, at[1:], change)}
}

// changeOne changes one of the values of type T inside v, if there is any.
func changeOne[T any](g *generator, v any, change func(T) any) any {
	found := places(v, func(v any) bool {
		_, isT := v.(T)
		tag, _ := protocol.Tag(v)
		return isT && tag == ""
	})
	if len(found) == 0 {
		return v
	}
	return changeAt(v, pick(g, found...), func(v any) any { return change(v.(T)) })
}

func replaced[S ~[]T, T any](list S, i int, with T) S {
	list = slices.Clone(list)
	list[i] = with
	return list
}

func without[S ~[]T, T any](list S, i int) S { return slices.Delete(slices.Clone(list), i, i+1) }

func inserted[S ~[]T, T any](g *generator, list S, element T) S {
	return slices.Insert(slices.Clone(list), g.below(len(list)+1), element)
}

// index chooses a place in a list that is not empty, and favours its ends.
func (g *generator) index(length int) int {
	return pick(g, 0, length-1, g.below(length), g.below(length))
}

// changeElement changes one element of a list, if it has any.
func (g *generator) changeElement(list []any, change func(jsontree.Object) any) []any {
	if len(list) == 0 {
		return list
	}
	i := g.index(len(list))
	if element, isObject := list[i].(jsontree.Object); isObject {
		return replaced(list, i, change(element))
	}
	return list
}
