package generate

import (
	"cmp"
	"encoding/hex"
	"encoding/json"
	"slices"
	"strconv"
	"strings"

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

// listOf returns n things, each made from its index.
func listOf[T any](n int, element func(i int) T) []T {
	list := make([]T, n)
	for i := range list {
		list[i] = element(i)
	}
	return list
}

func either[T any](condition bool, then, otherwise T) T {
	if condition {
		return then
	}
	return otherwise
}

// cycle returns the i'th element of a list that starts again at its end.
func cycle[T any](list []T, i int) T { return list[i%len(list)] }

// scattered returns the elements in an order without runs, which is always the same.
func scattered[S ~[]T, T any](list S) S {
	const stride = 104729 // a prime above every list's length, so that each index comes once
	return listOf(len(list), func(i int) T { return list[int64(i+1)*stride%int64(len(list))] })
}

func reversed[S ~[]T, T any](list S) S {
	list = slices.Clone(list)
	slices.Reverse(list)
	return list
}

// inserted returns a copy of a list with more elements at an index.
func inserted[S ~[]T, T any](list S, i int, elements ...T) S {
	return slices.Concat(list[:i], elements, list[i:])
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

// filler returns n ASCII letters and digits. Their period is a prime, so that a
// block that is lost, repeated or moved changes the text.
func filler(n int) string {
	const period = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ012345678"
	return strings.Repeat(period, n/len(period)+1)[:n]
}

// name returns the i'th of a series of ASCII names that ascend.
func name(i int) string { return "n" + strconv.Itoa(100_000 + i)[1:] }

// keyed returns an object with these keys, each of which holds its index.
func keyed(keys []string) object {
	return listOf(len(keys), func(i int) jsontree.Member { return jsontree.Member{Name: keys[i], Value: num(i)} })
}

// carry returns a request in which an object of the user's own is written: as
// the value, as a node's labels, or as the window.
func (p prober) carry(v any) request {
	switch p.op {
	case protocol.EncodeValue:
		return obj("op", p.op, "value", v)
	case protocol.EncodeGraph:
		return p.encodeGraph(graph{nodes: []any{node("a").With("labels", v)}})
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

func claim(held, hash string) request {
	return obj("op", protocol.Verify, "bytes", protocol.Text(held), "hash", hash)
}

func (p prober) digest(held string) string {
	h := versions.NewHash(cmp.Or(p.algorithm, versions.DefaultAlgorithm))
	h.Write([]byte(held))
	return hex.EncodeToString(h.Sum(nil))
}

// compare takes the bodies as values.
func (p prober) compare(baseline, candidate any, ignore ...string) request {
	return obj("op", protocol.Compare, "baseline", compact(baseline), "candidate", compact(candidate),
		"arrays", p.engine, "ignore", jsontree.Strings(ignore))
}

func (p prober) strictIf(strict bool) prober {
	if strict {
		return p.needing(protocol.StrictCompare)
	}
	return p
}

// agreeing expects the bodies to agree, or else to differ.
func (p prober) agreeing(agreement bool) prober {
	if agreement {
		return p.expecting(agree)
	}
	return p.expecting(differ)
}

func (p prober) unordered() bool { return p.engine == protocol.Unordered }

// arrayRule is the engine's rule for arrays.
func (p prober) arrayRule() string {
	if p.unordered() {
		return "B7"
	}
	return "B6"
}
