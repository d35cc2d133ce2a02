package shrink

import (
	"encoding/json"
	"slices"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/conform/conform/internal/jsontree"
	"github.com/conform/conform/internal/suite/classify"
	"github.com/conform/conform/internal/suite/protocol"
)

// A reducer makes values smaller. Each of its functions proposes smaller values
// to keep, goes on from every one that keep accepts, and returns the last of them.
type reducer struct {
	spent     func() bool               // the effort allowed has been made
	noteLimit func(dropOne func() bool) // calls dropOne, which shortens a long list that is unlikely to give
	documents bool                      // strings may carry JSON (B3)
}

// reduceEach reduces the elements in place, the last first: edges go before their nodes.
// Of a list that had to stay long, it reduces only those at the ends.
func reduceEach[S ~[]T, T any](r reducer, list S, keep func(S) bool, reduce func(T, func(T) bool) T) S {
	for i := len(list) - 1; i >= 0 && !r.spent(); i-- {
		if len(list) <= 2*fewElements || i < 2 || i >= len(list)-2 {
			list = replaced(list, i, reduce(list[i], func(element T) bool { return keep(replaced(list, i, element)) }))
		}
	}
	return list
}

func replaced[S ~[]T, T any](list S, i int, with T) S {
	list = slices.Clone(list)
	list[i] = with
	return list
}

// children returns an array's elements or an object's values.
func children(v any) []any {
	values, _ := v.([]any)
	object, _ := v.(jsontree.Object)
	for _, m := range object {
		values = append(values, m.Value)
	}
	return values
}

// simplest is what any value is first replaced with.
const simplest = json.Number("0")

func (r reducer) value(v any, keep func(any) bool) any {
	if s, isString := v.(string); r.spent() || isString && classify.IsFixedWord(s) {
		return v
	}
	for _, other := range append([]any{simplest}, alternatives(v)...) {
		if keep(other) {
			return r.value(other, keep)
		}
	}
	if tag, content := protocol.Tag(v); tag == "$float" {
		return v // some hosts read a float only in its full spelling
	} else if tag != "" {
		return jsontree.Obj(tag, r.inside(content, func(content any) bool { return keep(jsontree.Obj(tag, content)) }))
	}
	return r.inside(v, keep)
}

// alternatives lists what may stand in for v: its first parts, or itself without a tag.
func alternatives(v any) []any {
	switch tag, content := protocol.Tag(v); tag {
	case "":
		return children(v)[:min(len(children(v)), 8)]
	case "$int":
		if digits, _ := content.(string); isNumber(digits) {
			return []any{json.Number(digits)}
		}
	case "$atom":
		return []any{content}
	case "$map":
		pairs, _ := content.([]any)
		object := jsontree.Obj()
		for _, pair := range pairs {
			if pair, _ := pair.([]any); len(pair) == 2 {
				name, _ := pair[0].(string)
				object = object.With(name, pair[1])
			}
		}
		return []any{object}
	}
	return nil
}

func isNumber(text string) bool {
	v, _ := jsontree.Parse([]byte(text))
	return v == json.Number(text)
}

// inside reduces v without changing its type.
func (r reducer) inside(v any, keep func(any) bool) any {
	switch v := v.(type) {
	case []any:
		keepArray := func(array []any) bool { return keep(array) }
		v = dropRuns(r, v, keepArray)
		if zeros := slices.Repeat([]any{simplest}, len(v)); keep(zeros) {
			return zeros
		}
		return reduceEach(r, v, keepArray, r.value)
	case jsontree.Object:
		keepObject := func(object jsontree.Object) bool { return keep(object) }
		return reduceEach(r, dropRuns(r, v, keepObject), keepObject, r.member)
	case string:
		if r.documents {
			return r.jsonText(v, func(s string) bool { return keep(s) })
		}
		return r.text(v, func(s string) bool { return keep(s) })
	case json.Number:
		return json.Number(r.text(string(v), func(s string) bool { return isNumber(s) && keep(json.Number(s)) }))
	}
	return v
}

func (r reducer) member(m jsontree.Member, keep func(jsontree.Member) bool) jsontree.Member {
	m.Value = r.value(m.Value, func(v any) bool { return keep(jsontree.Member{Name: m.Name, Value: v}) })
	if !classify.IsFixedWord(m.Name) {
		m.Name = r.text(m.Name, func(name string) bool { return keep(jsontree.Member{Name: name, Value: m.Value}) })
	}
	return m
}

// text drops characters, and turns those that do not matter into letters.
func (r reducer) text(s string, keep func(string) bool) string {
	for _, letter := range []string{"a", "b", "c"} {
		if s == letter || keep(letter) {
			return letter
		}
	}
	keepParts := func(parts []string) bool { return keep(strings.Join(parts, "")) }
	if plain := strings.Repeat("a", len(s)); keep(plain) {
		s = plain
	}
	parts := dropRuns(r, strings.Split(s, ""), keepParts)
	if plain := slices.Repeat([]string{"a"}, len(parts)); keepParts(plain) {
		parts = plain
	}
	if n := len(parts); n > fewElements {
		// What matters has moved to an end by now, and the rest is padding. Its length may count in characters, UTF-16 units or bytes.
		const end = 3
		middle := strings.Join(parts[end:n-end], "")
		for _, length := range []int{n - 2*end, len(utf16.Encode([]rune(middle))), len(middle)} {
			if padded := slices.Concat(parts[:end], slices.Repeat([]string{"a"}, length), parts[n-end:]); keepParts(padded) {
				parts = padded
				break
			}
		}
	}
	for i := 0; i < len(parts) && !r.spent(); i++ {
		for _, letter := range []string{"a", "b"} {
			unusual := parts[i] > "z" || parts[i] < "0" || !utf8.ValidString(parts[i])
			if nearEnd := min(i, len(parts)-1-i) < 4; (unusual || len(parts) > fewElements) && (nearEnd || len(parts) <= shortList) && parts[i] != "a" {
				if other := replaced(parts, i, letter); keepParts(other) {
					parts = other
				}
			}
		}
	}
	return strings.Join(parts, "")
}

// jsonText reduces text that may be JSON: as a value if its spelling does not
// matter, and otherwise by cutting parts out of it.
func (r reducer) jsonText(s string, keep func(string) bool) string {
	if tree, err := jsontree.ParseLoose([]byte(s)); err == nil && !r.spent() {
		if plain := string(jsontree.Compact(tree)); plain == s || keep(plain) {
			s = string(jsontree.Compact(r.value(tree, func(v any) bool { return keep(string(jsontree.Compact(v))) })))
			if len(s) > 16 {
				return s
			}
		}
	}
	return r.text(r.cutParts(s, keep), keep)
}

// cutParts drops members and elements from text, and leaves the rest as it is spelled.
func (r reducer) cutParts(s string, keep func(string) bool) string {
	head, parts, tail := splitContainer(s)
	join := func(parts []string) string { return head + strings.Join(parts, ",") + tail }
	keepParts := func(parts []string) bool { return keep(join(parts)) }
	return join(reduceEach(r, dropRuns(r, parts, keepParts), keepParts, r.cutParts))
}

// splitContainer splits text at the commas of its first object or array, which need not be valid.
func splitContainer(s string) (head string, parts []string, tail string) {
	head = s
	depth, start, quoted := 0, 0, false
	for i := 0; i < len(s); i++ {
		switch c := s[i]; {
		case quoted && c == '\\':
			i++
		case c == '"' || quoted:
			quoted = quoted != (c == '"')
		case c == '[' || c == '{':
			if depth++; depth == 1 {
				head, start = s[:i+1], i+1
			}
		case c == ',' && depth == 1:
			parts, start = append(parts, s[start:i]), i+1
		case (c == ']' || c == '}') && depth > 0:
			if depth--; depth == 0 {
				return head, append(parts, s[start:i]), s[i:]
			}
		}
	}
	if depth > 0 {
		parts = append(parts, s[start:])
	}
	return head, parts, ""
}

// repeatedStrings reduces each string that occurs several times in all its places at
// once, so that an id keeps its edges.
func (r reducer) repeatedStrings(v any, keep func(any) bool) {
	var repeated []string
	counts := map[string]int{}
	jsontree.MapStrings(v, func(s string) string {
		isFloat := strings.ContainsAny(s, ".eE") && isNumber(s) // see value
		if counts[s]++; counts[s] == 2 && !classify.IsFixedWord(s) && !isFloat {
			repeated = append(repeated, s)
		}
		return s
	})
	for _, old := range repeated[:min(len(repeated), 2*fewElements)] {
		replace := func(with string) any {
			return jsontree.MapStrings(v, func(s string) string {
				if s == old {
					return with
				}
				return s
			})
		}
		v = replace(r.text(old, func(with string) bool { return !r.spent() && keep(replace(with)) }))
	}
}
