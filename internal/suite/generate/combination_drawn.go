package generate

import (
	"fmt"
	"slices"

	"github.com/conform/conform/internal/suite/protocol"
	"github.com/conform/conform/internal/versions"
)

// This file draws input of middling size, where there are too many combinations to try them all.

// nearlyEqualGraphs are as real ones: most nodes are on both sides, and the few others have edges among themselves.
func nearlyEqualGraphs(p prober) {
	for turn, own := range tuples([]int{0, 1, 2, 5}, 2) {
		shared := cycle([]int{24, 110, 60}, turn)
		p.on("D4", "D2").upTo(60_000).ask(fmt.Sprintf("%d shared nodes, %d only declared and %d only observed", shared, own[0], own[1]), func() request {
			d := new(dice(turn))
			ids := scattered(rivals(shared+own[0]+own[1], asciiRivals))
			both := ids[:shared]
			common := d.links(shared/2, both, both)
			side := func(provenance string, own []string) graph {
				links := slices.Concat(common, d.links(turn%3, both, both),
					d.links(len(own), own, both), d.links(len(own), both, own), d.links(3*len(own), own, own))
				g := withIDs(slices.Concat(own, both)...)
				for i, l := range links {
					if slices.Index(links, l) == i {
						g.edges = append(g.edges, edge(l.from, l.to, l.kind, provenance, pick(d, p.row().Signs)))
					}
				}
				return g
			}
			return p.diff(side(declared, ids[shared:][:own[0]]), side(observed, ids[shared+own[0]:]), object{})
		})
	}
}

func (d *dice) links(n int, from, to []string) []link {
	return listOf(n, func(int) link { return link{from: pick(d, from), to: pick(d, to), kind: pick(d, versions.EdgeKinds)} })
}

// An embedded value is spelled as a document in a string.
type embedded struct{ value any }

// Few keys and scalars, so that much is equal by chance. Two of the keys are quoted in a path.
var (
	drawnKeys    = []string{"a", "b", "a.b", "", "0"}
	drawnScalars = []any{num(0), num(1), num(2), num(3), "1", "x", nil, true, raw("1.5"), "a=1&b=2", "b=2&a=1"}
)

// body draws a value of at most so many levels.
func (d *dice) body(levels int) any {
	if levels == 0 {
		return pick(d, drawnScalars)
	}
	first, count := d.below(len(drawnKeys)), 1+d.below(3)
	row := func(levels int) any {
		return object(objectOf(count, func(i int) (string, any) {
			return cycle(drawnKeys, first+i), d.body(d.below(levels + 1))
		}))
	}
	rows := pick(d, []int{2, 3, 9, 17})
	switch d.below(7) {
	case 0:
		return row(levels - 1)
	case 1:
		return embedded{row(levels - 1)}
	case 2:
		return listOf(rows, func(int) any { return row(0) })
	case 3:
		return listOf(rows, func(int) any { return listOf(count, func(int) any { return d.body(0) }) })
	case 4:
		return listOf(rows, func(int) any { return d.body(0) })
	}
	return listOf(count, func(int) any { return d.body(levels - 1) })
}

// edited returns a value in which one thing has moved, gone or been repeated. Much that a digest sums up stays the same.
func (d *dice) edited(v any) any {
	switch v := v.(type) {
	case embedded:
		return embedded{d.edited(v.value)}
	case object:
		o, i, j := slices.Clone(v), d.below(len(v)), d.below(len(v))
		if i != j && d.below(2) == 0 {
			o[i].Value, o[j].Value = o[j].Value, o[i].Value
		} else {
			o[i].Value = d.edited(o[i].Value)
		}
		return reversed(o)
	case []any:
		list, i := slices.Clone(v), d.below(len(v))
		j := (i + 1 + d.below(max(1, len(v)-1))) % len(v)
		switch d.below(8) {
		case 0:
			return inserted(list, j, list[i])
		case 1:
			list[i] = list[j]
		case 2:
			list[i], list[j] = list[j], list[i]
		case 3:
			return reversed(list)
		case 4, 5:
			list[i], list[j] = traded(list[i], list[j])
		default:
			list[i] = d.edited(list[i])
		}
		return list
	}
	return pick(d, drawnScalars)
}

// traded returns two rows that have exchanged their first cells, or two other values that have exchanged places.
func traded(a, b any) (any, any) {
	if x, isObject := a.(object); isObject {
		if y, _ := b.(object); y != nil {
			return x.With(x[0].Name, y[0].Value), y.With(y[0].Name, x[0].Value)
		}
	}
	if x, isArray := a.([]any); isArray {
		if y, _ := b.([]any); y != nil {
			return replaced(x, y[0], 0), replaced(y, x[0], 0)
		}
	}
	return b, a
}

// spelledOut puts each embedded value into its string.
func spelledOut(v any) any {
	switch v := v.(type) {
	case embedded:
		return compact(spelledOut(v.value))
	case object:
		return object(objectOf(len(v), func(i int) (string, any) { return v[i].Name, spelledOut(v[i].Value) }))
	case []any:
		return listOf(len(v), func(i int) any { return spelledOut(v[i]) })
	}
	return v
}

func editedBodies(p prober) {
	p = p.strict()
	sets := 1
	if p.unordered() {
		sets = 4
	}
	for turn := range sets {
		pairs := func() []bodyPair {
			d := new(dice(turn))
			return listOf(90, func(int) bodyPair {
				baseline := d.body(1 + d.below(3))
				candidate := d.edited(baseline)
				if d.below(3) == 0 {
					candidate = d.edited(candidate)
				}
				return bodyPair{spelledOut(baseline), spelledOut(candidate)}
			})
		}
		// Ignoring what differs in order decides whether order is set aside at all (B7).
		ignoring := func(step int) request {
			paths := solve(p.comparePairs(pairs()).With("arrays", protocol.Ordered)).Differences
			return p.comparePairs(pairs(), listOf(len(paths)/step, func(i int) string { return paths[i*step] })...)
		}
		label := fmt.Sprintf("90 values and their edits, of set %d", turn+1)
		q := p.on(p.arrayRule(), "B15").expecting(differ)
		q.ask(label, func() request { return p.comparePairs(pairs()) })
		q.ask(label+", as elements", func() request { return p.comparePairs(asElements(pairs())) })
		q = q.on("B8", p.arrayRule())
		q.ask(label+", with half of what differs in order ignored", func() request { return ignoring(2) })
		q.expecting(agree).ask(label+", with all that differs in order ignored", func() request { return ignoring(1) })
	}
}
