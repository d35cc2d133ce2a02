package generate

import (
	"cmp"
	"encoding/hex"
	"encoding/json"
	"slices"

	"github.com/conform/conform/internal/jsontree"
	"github.com/conform/conform/internal/suite/protocol"
	"github.com/conform/conform/internal/versions"
)

type (
	object  = jsontree.Object
	request = protocol.Request
	// raw is text that is written as it is, wherever a value may stand.
	raw = json.Number
)

func obj(pairs ...any) object { return jsontree.Obj(pairs...) }
func num(n int) raw           { return jsontree.Int(n) }
func compact(v any) string    { return string(jsontree.Compact(v)) }

// parsed reads JSON text that is known to be good.
func parsed(text string) any {
	v, err := jsontree.Parse([]byte(text))
	if err != nil {
		panic("generate: " + err.Error())
	}
	return v
}

// within returns the value at a path of names and indexes.
func within(tree any, path ...any) any {
	for _, step := range path {
		if name, isName := step.(string); isName {
			tree = tree.(object).Get(name)
		} else {
			tree = tree.([]any)[step.(int)]
		}
	}
	return tree
}

// replaced returns a copy of a tree with another value at a path of names and indexes.
func replaced(tree any, value any, path ...any) any {
	if len(path) == 0 {
		return value
	}
	if name, isName := path[0].(string); isName {
		o := tree.(object)
		return o.With(name, replaced(o.Get(name), value, path[1:]...))
	}
	list, i := slices.Clone(tree.([]any)), path[0].(int)
	list[i] = replaced(list[i], value, path[1:]...)
	return list
}

// nested returns a value inside so many containers, arrays and objects in turn.
func nested(v any, depth int) any {
	for level := range depth {
		if level%2 == 0 {
			v = []any{num(level), v}
		} else {
			v = obj("z", v, "a", num(level))
		}
	}
	return v
}

// deepest leaves room, within the format's 64 levels, for a graph around a value and a little inside it.
const deepest = 57

// nameList returns the first n names as an array.
func nameList(n int) []any { return listOf(n, func(i int) any { return name(i) }) }

// objectOf returns n members, each made from its index.
func objectOf(n int, member func(i int) (string, any)) object {
	o := make(object, n)
	for i := range o {
		o[i].Name, o[i].Value = member(i)
	}
	return o
}

// keyed returns an object with these keys, each of which holds its index.
func keyed(keys []string) object {
	return objectOf(len(keys), func(i int) (string, any) { return keys[i], num(i) })
}

// allHolding returns an object with these keys, each of which holds v.
func allHolding(keys []string, v any) object {
	return objectOf(len(keys), func(i int) (string, any) { return keys[i], v })
}

// byIndex returns an object that holds each text under a plain key.
func byIndex(texts []string) object {
	return objectOf(len(texts), func(i int) (string, any) { return name(i), texts[i] })
}

// carry returns a request in which an object of the user's own is written: as
// the value, as a node's labels, or as the window.
func (p prober) carry(v any) request {
	switch p.op {
	case protocol.EncodeValue:
		return obj("op", p.op, "value", v)
	case protocol.EncodeGraph:
		return p.encodeGraph(withLabels("a", v))
	}
	return p.diff(graph{}, graph{}, v)
}

// carrying cites a rule of group V, and then the rule for the place that carry uses.
func (p prober) carrying(rule string) prober {
	switch p.op {
	case protocol.EncodeValue:
		return p.on(rule)
	case protocol.EncodeGraph:
		p = p.on(rule, "G3")
	default:
		p = p.on(rule, "D5")
	}
	p.carried = true
	return p
}

func (p prober) encodeGraph(g graph) request {
	return p.withAlgorithm(obj("op", protocol.EncodeGraph, "schema_version", num(p.version), "graph", g.tree(p.version)))
}

func (p prober) diff(declared, observed graph, window any) request {
	return p.withAlgorithm(obj("op", protocol.Diff, "schema_version", num(p.version),
		"declared", declared.tree(p.version), "observed", observed.tree(p.version), "options", obj("window", window)))
}

func (p prober) withAlgorithm(r request) request {
	if p.algorithm != "" {
		return r.With("algorithm", p.algorithm)
	}
	return r
}

// verify claims the right hash for held bytes.
func (p prober) verify(held string) request { return claim(held, p.digest(held)) }

func (p prober) verifyTree(held any) request { return p.verify(compact(held)) }

func claim(held, hash string) request {
	return obj("op", protocol.Verify, "bytes", protocol.Text(held), "hash", hash)
}

func (p prober) digest(held string) string {
	h := versions.NewHash(cmp.Or(p.algorithm, versions.DefaultAlgorithm))
	h.Write([]byte(held))
	return hex.EncodeToString(h.Sum(nil))
}
