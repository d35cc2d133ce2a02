package fuzz

import (
	"encoding/json"
	"math/big"
	"slices"
	"strings"

	"github.com/conform/conform/internal/jsontree"
	"github.com/conform/conform/internal/suite/classify"
	"github.com/conform/conform/internal/suite/generate"
	"github.com/conform/conform/internal/suite/protocol"
	"github.com/conform/conform/internal/versions"
)

// This file changes values by their JSON types alone. In a graph or a record
// that is enough for every fault: a repeated element is a duplicate, a changed
// string a dangling edge or an unknown word, and a changed number a wrong count.

// changed returns v with one small change, somewhere inside it.
func (g *generator) changed(v any) any {
	if tag, _ := protocol.Tag(v); tag != "" && !g.inText || g.oneIn(16) {
		return g.substitute(v)
	}
	switch v := v.(type) {
	case jsontree.Object:
		if len(v) == 0 || g.oneIn(5) {
			return g.changedObject(v)
		}
		i := g.index(len(v))
		if other := g.index(len(v)); isContainer(v[other].Value) { // it has more places to change
			i = other
		}
		return replaced(v, i, jsontree.Member{Name: v[i].Name, Value: g.changed(v[i].Value)})
	case []any:
		if len(v) == 0 {
			return []any{g.value(1)}
		}
		return g.changedArray(v)
	case json.Number:
		return g.changedNumber(string(v))
	case string:
		return g.changedString(v)
	}
	return g.substitute(v)
}

func isContainer(v any) bool {
	switch v.(type) {
	case jsontree.Object, []any:
		return true
	}
	return false
}

// substitute returns a value that may pass for v, one that has no bytes, or any other.
func (g *generator) substitute(v any) any {
	switch g.below(5) {
	case 0, 1:
		return pick(g, generate.Confusions(v)...)
	case 2, 3:
		return g.withoutBytes()
	}
	return g.value(2)
}

func (g *generator) changedObject(object jsontree.Object) any {
	if len(object) == 0 || g.oneIn(3) {
		// The format has these names, in other places or at other versions.
		name := pick(g, "weight", "weight", "algorithm", "sign", "declared_sign", "declared_sign_only", g.shortText(), g.shortText())
		object = inserted(g, object, jsontree.Member{Name: name, Value: pick(g, g.scalar(), g.withoutBytes(), any("allow"), any("sha256"))})
		if len(object) > 1 || g.oneIn(2) {
			return object
		}
	}
	one, other := pick(g, object...), pick(g, object...)
	switch g.below(6) {
	case 0:
		return inserted(g, pick(g, object, object.Without(one.Name)), jsontree.Member{Name: g.relative(one.Name), Value: one.Value})
	case 1:
		for _, name := range g.twoSpellings(one.Name) {
			object = inserted(g, object, jsontree.Member{Name: name, Value: one.Value})
		}
		return object
	case 2:
		if from := object.Array(other.Name); len(from) > 0 { // such as a label that is in two classes
			return object.With(one.Name, inserted(g, object.Array(one.Name), pick(g, from...)))
		}
		return object.With(one.Name, other.Value).With(other.Name, pick(g, one, other).Value)
	case 3:
		if g.mayTag(protocol.Map) { // with a key that is no text, or is another's
			key := pick(g, nil, any(jsontree.Int(1)), protocol.Text(g.illFormed), any(jsontree.Obj("$atom", one.Name)))
			return g.asMap(object, []any{key, nil})
		}
	}
	return reordered(g, object)
}

func (g *generator) changedArray(array []any) []any {
	i, j := g.index(len(array)), g.index(len(array))
	row, _ := array[i].(jsontree.Object)
	otherRow, _ := array[j].(jsontree.Object)
	switch n := g.below(12); {
	case n < 3:
		return reordered(g, array)
	case n == 3:
		return inserted(g, array, g.changed(array[i]))
	case n == 4 && len(row) > 0 && len(otherRow) > 0: // two rows trade a member, so each column holds what it did
		name := pick(g, row...).Name
		return replaced(replaced(array, i, any(row.With(name, otherRow.Get(name)))), j, any(otherRow.With(name, row.Get(name))))
	case n == 5 && row.Get("id") != nil:
		for _, id := range g.twoSpellings(row.Text("id")) {
			array = inserted(g, array, any(row.With("id", id)))
		}
		return array
	}
	return replaced(array, i, g.changed(array[i]))
}

// changedNumber returns a neighbour, or what a narrow type or a loose test takes for the same.
func (g *generator) changedNumber(number string) any {
	n, isInteger := new(big.Int).SetString(number, 10)
	switch {
	case g.oneIn(6):
		return g.number(g.digits())
	case g.oneIn(4) && isInteger:
		var fraction any = json.Number(number + ".0")
		if !g.inText {
			fraction = jsontree.Obj("$float", number+".0")
		}
		return pick(g, any(number), any(number != "0"), g.substitute(json.Number(number)), fraction)
	case !isInteger:
		return json.Number(pick(g, strings.Replace(number, ".", "0.", 1), strings.Replace(number, ".", ".0", 1), number+"0", number+"1"))
	}
	return g.number(n.Add(n, big.NewInt(pick[int64](g, 1, 1, 1, -1, -1, -1, 0, -3, 256, 1<<32))).String())
}

func (g *generator) changedString(s string) any {
	switch {
	case classify.IsFixedWord(s):
		return g.otherWord(s)
	case g.inText && (document(s) != nil || strings.Contains(s, "&")):
		return g.changedBody(s)
	}
	return g.relative(s)
}

// vocabularies are the lists of G1 and H2, with the words of every version.
var vocabularies = func() [][]string {
	var signs, nodeKinds []string
	for _, row := range versions.Rows {
		signs, nodeKinds = append(signs, row.Signs...), append(nodeKinds, row.NodeKinds...)
	}
	return [][]string{signs, nodeKinds, versions.Levels, versions.EdgeKinds, versions.Provenances, versions.Algorithms}
}()

// otherWord mostly returns one of the same list, and else one of another or a near miss.
func (g *generator) otherWord(word string) string {
	if i := slices.IndexFunc(vocabularies, func(list []string) bool { return slices.Contains(list, word) }); i >= 0 && !g.oneIn(3) {
		return pick(g, vocabularies[i]...)
	}
	return pick(g, g.relative(word), pick(g, words...), pick(g, pick(g, vocabularies...)...))
}

// rearranged changes what should not matter: the order of members, at times of
// elements and of a form's segments too, and how a document is spelled.
func (g *generator) rearranged(v any) any {
	return rebuilt(v, func(v any) any {
		switch v := v.(type) {
		case jsontree.Object:
			return shuffled(g, v)
		case []any:
			return pick(g, v, shuffled(g, v))
		case string:
			return pick(g, v, strings.Join(shuffled(g, strings.Split(v, "&")), "&"))
		}
		return v
	}, g.spell)
}

// renamed changes the keys and strings of v, apart from the format's own words.
func renamed(v any, rename func(string) string) any {
	unlessFixed := func(s string) string {
		if classify.IsFixedWord(s) {
			return s
		}
		return rename(s)
	}
	return rebuilt(v, func(v any) any {
		switch v := v.(type) {
		case jsontree.Object:
			return jsontree.Object(mapped(v, func(m jsontree.Member) jsontree.Member {
				return jsontree.Member{Name: unlessFixed(m.Name), Value: m.Value}
			}))
		case string:
			return unlessFixed(v)
		}
		return v
	}, compact)
}

// rebuilt changes every value in v, the inner ones first. It enters documents, which it spells anew, but no tags.
func rebuilt(v any, change func(any) any, spell func(any) string) any {
	inner := func(v any) any { return rebuilt(v, change, spell) }
	if tag, _ := protocol.Tag(v); tag != "" {
		return v
	}
	switch v := v.(type) {
	case jsontree.Object:
		return change(jsontree.Object(mapped(v, func(m jsontree.Member) jsontree.Member { return jsontree.Member{Name: m.Name, Value: inner(m.Value)} })))
	case []any:
		return change(mapped(v, inner))
	case string:
		if tree := document(v); tree != nil {
			return spell(inner(tree))
		}
	}
	return change(v)
}
