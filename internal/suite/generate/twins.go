package generate

import (
	"slices"
	"strings"

	"github.com/conform/conform/internal/jsontree"
	"github.com/conform/conform/internal/suite"
	"github.com/conform/conform/internal/suite/protocol"
)

// twinsOf returns the probes for the twins of one suite's vectors, so that a later suite's change no earlier case.
func twinsOf(stored []suite.Case, suiteNumber int) func(prober) {
	return func(p prober) {
		for _, c := range stored {
			v := c.Vector
			if c.Suite != suiteNumber || v == nil || v.Expect.Bytes == "" || c.Part != p.part() {
				continue
			}
			q := p.carrying("V4").needing(strings.Join(v.Needs, " ")).upTo(6 * len(v.Expect.Bytes))
			if algorithm := v.Request.Text("algorithm"); algorithm != "sha256" {
				q.algorithm = algorithm
			}
			q.ask("the twin of "+v.Name, func() request { return twinOf(v.Request) })
		}
	}
}

// twinOf returns a writer's request with nothing left in order: nodes, edges and
// members are reversed, and each object of the user's own gains two members that
// belong at the other end.
func twinOf(r request) request {
	twin := slices.Clone(r)
	for i, m := range r {
		switch m.Name {
		case "value":
			twin[i].Value = disordered(m.Value)
		case "options":
			twin[i].Value = obj("window", disordered(m.Value.(object).Get("window")))
		case "graph", declared, observed:
			twin[i].Value = disorderedGraph(m.Value.(object))
		}
	}
	return twin
}

func disorderedGraph(g object) object {
	for _, list := range []string{"nodes", "edges"} {
		elements := reversed(g.Array(list))
		for i, element := range elements {
			o := element.(object)
			if labels := o.Get("labels"); list == "nodes" && i < 8 { // a few, since a large graph would double
				o = o.With("labels", disordered(labels))
			}
			elements[i] = reversed(o)
		}
		g = g.With(list, elements)
	}
	return reversed(g)
}

func disordered(v any) any {
	first, last := jsontree.Member{Name: "~twin", Value: "e\u0301"}, jsontree.Member{Name: " twin"}
	switch tag, content := protocol.Tag(v); tag {
	case "":
	case "$map":
		pairs := []any{[]any{first.Name, first.Value}}
		for _, pair := range reversed(content.([]any)) {
			pairs = append(pairs, []any{pair.([]any)[0], disordered(pair.([]any)[1])})
		}
		return obj(tag, append(pairs, []any{last.Name, last.Value}))
	default:
		return v
	}
	switch v := v.(type) {
	case []any:
		return listOf(len(v), func(i int) any { return disordered(v[i]) })
	case object:
		o := object{first}
		for _, m := range reversed(v) {
			o = append(o, jsontree.Member{Name: m.Name, Value: disordered(m.Value)})
		}
		return append(o, last)
	}
	return v
}
