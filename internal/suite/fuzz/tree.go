package fuzz

import (
	"slices"
	"strings"

	"github.com/conform/conform/internal/jsontree"
	"github.com/conform/conform/internal/suite/protocol"
	"github.com/conform/conform/internal/suite/shrink"
)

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
	return slices.Insert(slices.Clone(list), g.index(len(list)+1), element)
}

// index chooses a place in a list that is not empty. It favours the ends of the
// list and, in a long one, the ends of the blocks that code may cut it into.
func (g *generator) index(length int) int {
	if fit, _ := slices.BinarySearch(thresholds, length); length > 16 && g.oneIn(2) {
		return thresholds[max(g.below(fit), g.below(fit))] - g.below(2)
	}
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

func isText(v any) bool {
	s, isString := v.(string)
	return isString && !shrink.IsFixedWord(s)
}

// mapText changes the keys and strings in v, apart from the format's own words and what is in a tag.
func mapText(v any, change func(string) string) any {
	if tag, _ := protocol.Tag(v); tag != "" {
		return v
	}
	switch v := v.(type) {
	case string:
		if isText(v) && !slices.Contains(protocol.Everything.Ops, v) {
			return change(v)
		}
	case form:
		return form(mapped(v, func(segment string) string {
			key, value, _ := strings.Cut(segment, "=")
			return change(key) + "=" + change(value)
		}))
	case document:
		return document{mapText(v.value, change)}
	case []any:
		return mapped(v, func(element any) any { return mapText(element, change) })
	case jsontree.Object:
		return jsontree.Object(mapped(v, func(m jsontree.Member) jsontree.Member {
			if !slices.Contains(requestMembers, m.Name) {
				m.Name = mapText(m.Name, change).(string)
			}
			return jsontree.Member{Name: m.Name, Value: mapText(m.Value, change)}
		}))
	}
	return v
}

var requestMembers = []string{"op", "value", "graph", "options"}
