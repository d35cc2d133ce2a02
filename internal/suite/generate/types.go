package generate

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"

	"github.com/conform/conform/internal/suite/protocol"
)

// Confusions returns values of every other JSON type that could pass for v. They
// include what derived deserializers accept: an object as the array of its
// values, and a word as an object whose only key it is.
func Confusions(v any) []any {
	others := []any{nil, true, false, num(0), num(1), "", compact(v), []any{}, []any{v}, object{}}
	switch v := v.(type) {
	case string:
		others = append(others, obj(v, nil), obj(v, object{}), obj(v, []any{}), listOf(len(v), func(i int) any { return num(int(v[i])) }))
	case []any:
		others = append(others, object(objectOf(len(v), func(i int) (string, any) { return fmt.Sprint(i), v[i] })))
		if len(v) > 0 {
			others = append(others, v[0])
		}
	case object:
		others = append(others, listOf(len(v), func(i int) any { return []any{v[i].Name, v[i].Value} }))
		for _, values := range orders(listOf(len(v), func(i int) any { return v[i].Value })) {
			others = append(others, values)
		}
	}
	return only(others, func(other any) bool { return reflect.TypeOf(other) != reflect.TypeOf(v) })
}

// orders returns the values in every order, since a struct may declare its fields in any.
// Of more than five it returns the given order: the counts, which are equal where it matters.
func orders(values []any) [][]any {
	if len(values) < 2 || len(values) > 5 {
		return [][]any{values}
	}
	var all [][]any
	for _, rest := range orders(values[1:]) {
		for i := range len(values) {
			all = append(all, inserted(rest, i, values[0]))
		}
	}
	return all
}

// eachMember visits every value that has a path.
func eachMember(v any, path []any, visit func(v any, path []any)) {
	if len(path) > 0 {
		visit(v, path)
	}
	switch v := v.(type) {
	case object:
		for _, m := range v {
			eachMember(m.Value, append(slices.Clip(path), m.Name), visit)
		}
	case []any:
		for i, element := range v {
			eachMember(element, append(slices.Clip(path), i), visit)
		}
	}
}

// confusion labels a probe by its place and by its number among that place's Confusions.
func confusion(path []any, number int, other any) string {
	return fmt.Sprintf("confusion %d at %v: %.60s", number+1, path, compact(other))
}

// rulesBeforeShape check two of a record's members before A6 checks them all.
var rulesBeforeShape = map[any]string{"schema_version": "A2", "algorithm": "A3"}

func confusedHeld(p prober) {
	// In a record of one loop every count that is not about signs is 1, so they are right in any order.
	loop := func(version int) object {
		record := p.heldRecord(version, classSizes{0, 1, 0, 0})
		for _, count := range []string{"declared_nodes", "observed_nodes", "nodes_in_both"} {
			record = replaced(record, num(1), "coverage", count).(object)
		}
		return record
	}
	for _, h := range []struct {
		name, needs string
		held        object
		only        string // the one member to confuse, or "" for all
		step        int
	}{
		{"a record", "", p.heldRecord(3, classSizes{1, 1, 1, 1}), "", 1},
		{"an envelope", "", p.heldEnvelope(3, 1, 1), "", 1},
		{"a record of version 1", "", loop(1), "coverage", 1},
		{"a record of one loop", "", loop(3), "classes", 3},
		{"a record of version 1", "", p.heldRecord(1, classSizes{1, 1, 0, 0}), "", 7},
		{"a record of version 2", "", p.heldRecord(2, classSizes{1, 0, 1, 0}), "", 7},
		{"an envelope of version 1", "", p.heldEnvelope(1, 1, 1), "", 7},
		{"an envelope of version 2", "", p.heldEnvelope(2, 1, 1), "", 7},
		{"an envelope of version 4", "v4", p.heldEnvelope(4, 1, 1), "", 7},
	} {
		turn := 0
		eachMember(h.held, nil, func(v any, path []any) {
			if h.only != "" && path[0] != h.only || h.needs != "" && path[0] == "schema_version" {
				return
			}
			p := p.breaking(cmp.Or(rulesBeforeShape[path[0]], "A6")).needing(h.needs)
			for i, other := range Confusions(v) {
				if turn++; turn%h.step == 0 {
					p.ask(h.name+", "+confusion(path, i, other), func() request { return p.verifyTree(replaced(h.held, other, path...)) })
				}
			}
		})
	}
	// The counts, in the two orders that D4 suggests.
	for _, order := range [][]int{{1, 6, 3, 8, 5, 0, 2, 7, 4, 9}, {1, 6, 0, 2, 7, 3, 8, 5, 4, 9}} {
		p.breaking("A6").ask(fmt.Sprint("the counts as an array, in the order ", order), func() request {
			record := p.heldRecord(3, classSizes{1, 2, 3, 4})
			return p.verifyTree(record.With("coverage", listOf(len(order), func(i int) any { return record.Object("coverage")[order[i]].Value })))
		})
	}
	// In an empty record every order is the same.
	p.breaking("A6").ask("the counts of an empty record as an array", func() request {
		return p.verifyTree(p.heldRecord(3, classSizes{}).With("coverage", slices.Repeat([]any{num(0)}, 10)))
	})
	p.breaking("A6").ask("the classes of an empty record as an array", func() request {
		return p.verifyTree(p.heldRecord(3, classSizes{}).With("classes", slices.Repeat([]any{[]any{}}, 4)))
	})
}

func confusedGraphs(p prober) {
	p = p.admitting("G2 G1").needing(protocol.Untyped).expecting(anyRefusal)
	weighted := func(provenance string) graph {
		g := plainGraph(1, 1, provenance)
		return graph{g.nodes, []any{g.edges[0].(object).With("weight", num(2))}}
	}
	whole, members := p.encodeGraph(weighted(declared)), []string{"graph"}
	if p.op == protocol.Diff {
		whole, members = p.diff(weighted(declared), weighted(observed), object{}), []string{declared, observed, "options"}
	}
	for turn, member := range members {
		eachMember(whole.Get(member), []any{member}, func(v any, path []any) {
			for i, other := range Confusions(v) {
				// A weight may be null, and the two sides of a diff share the confusions out.
				if other == nil && path[len(path)-1] == "weight" || p.op == protocol.Diff && member != "options" && (i+turn)%2 == 0 {
					continue
				}
				p.ask(confusion(path, i, other), func() request { return replaced(whole, other, path...).(object) })
			}
		})
	}
}
