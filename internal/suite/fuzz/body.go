package fuzz

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/conform/conform/internal/jsontree"
	"github.com/conform/conform/internal/suite/adapter"
	"github.com/conform/conform/internal/suite/protocol"
)

// A body is a JSON value with these in place of the strings that carry something (B3).
type (
	document struct{ value any }
	form     []string // its segments
)

var (
	// equalNumbers has a row for each value that B9 lets be spelled in several ways.
	equalNumbers = [][]json.Number{
		{"1.0", "1.00", "1e0", "10e-1", "0.1E1", "1E+0"}, {"100.0", "1e2", "1.0e+02"}, {"0.5", "5e-1", "0.50"}, {"-2.5", "-25e-1"},
		{"0", "-0"}, {"0.0", "-0.0", "0e5"}, {"0.1", "0.10"}, {"1e400", "10e399"}, {"1e-400", "0.1e-399"}, {"1e9999", "10.0e9998"},
		{"9007199254740993.0", "9.007199254740993e15"},
	}
	// nearMisses almost carry a document or a form, or are JSON only to a lax parser.
	nearMisses = []string{
		"a=1", "a=1&", "&a=1&b=2", "a=1&&b=2", "a=1&b", "=1&b=2", "a=1;b=2", "a=&b=", "a==1&b=2=3", "1.0", "1.00", "null", `"a"`, `"{}"`,
		"{", "[1,]", `{"a":1,}`, "{'a':1}", "[01]", "[1.]", "[+1]", "[NaN]", "[1]x", "[1][2]", "\f[1]", "\u00a0[1]", "[\"\t\"]",
		`{"a":1,"a":2}`, `{"a":1,"\u0061":1}`, `["\ud800"]`, `{"\udc00":1}`, `["a=1&b=2"]`, `{"a":"x=1&y=2","a":2}`,
	}
)

func compareRequest(baseline, candidate, engine string) protocol.Request {
	return jsontree.Obj("op", protocol.Compare, "baseline", baseline, "candidate", candidate, "arrays", engine, "ignore", []any{})
}

func (g *generator) compare() protocol.Request {
	engine := g.engine()
	baseline, candidate := g.bodies(engine)
	return g.compareBodies(baseline, candidate, engine)
}

func (g *generator) engine() string { return pick(g, engines(g.claims.Abilities)...) }

// lacksB15 reports whether the target can be given no paths to ignore and hardly any leftovers.
func (g *generator) lacksB15(engine string) bool {
	return engine == protocol.Unordered && !g.claims.Has(protocol.StrictCompare)
}

// bodies returns two that agree, or nearly.
func (g *generator) bodies(engine string) (baseline, candidate any) {
	if !g.lacksB15(engine) && g.oneIn(6) {
		return g.multisets()
	}
	baseline = g.body(pick(g, 0, 1, 1, 2, 2, 3, 4), true)
	switch g.below(25) {
	case 0:
		baseline = g.nest(g.body(1, true), g.below(deepest))
	case 1, 2:
		baseline = g.nest(g.form(), g.below(2))
	case 3:
		for baseline = g.body(0, true); !g.oneIn(5) && embedding(baseline) < 8; {
			baseline = pick[any](g, []any{document{g.nest(baseline, 1)}}, jsontree.Obj("a", document{g.nest(baseline, 1)}))
		}
	}
	changes := pick(g, 0, 1, 1, 2, 3)
	if g.lacksB15(engine) {
		changes = g.below(2)
	}
	candidate = baseline
	for range changes {
		candidate = g.alter(candidate)
	}
	if !g.oneIn(4) {
		candidate = g.rearrange(candidate, g.below(3))
	}
	return baseline, candidate
}

// compareBodies spells two bodies, now and then with a fault, and perhaps ignores some paths.
func (g *generator) compareBodies(baseline, candidate any, engine string) protocol.Request {
	texts := shuffled(g, []string{g.bodyText(baseline), g.bodyText(candidate)})
	if g.oneIn(20) {
		texts[1] = g.misspelt(texts[0])
	}
	request := compareRequest(texts[0], texts[1], engine)
	if !g.lacksB15(engine) && !g.asIs && g.oneIn(3) {
		return request.With("ignore", g.ignore(request))
	}
	return request
}

// misspelt returns a body's text with a small change, after which it is likely to be no JSON.
func (g *generator) misspelt(text string) string {
	return pick(g, g.surround(text), strings.ToValidUTF8(g.damage(text), "?"), g.respellToken(text))
}

// tables returns two arrays of rows, with all their arrays and forms in another order. In
// half of the candidates, two rows have also traded one member. Each column then holds
// what it did, so that only a comparison of whole rows finds the difference.
func (g *generator) tables() (baseline, candidate any) {
	next := 0
	number := func() any {
		next++
		return jsontree.Int(next)
	}
	array := func() any { return several(2+g.below(2), number) }
	pairs := func() any { return form{fmt.Sprint("a=", number()), fmt.Sprint("b=", number())} }
	embedded := func() any { return document{jsontree.Obj("t", array(), "b", pairs())} }
	columns := several(2+g.below(3), func() func() any { return pick(g, array, array, number, pairs, embedded) })
	rows := several(2+g.below(3), func() any {
		var row jsontree.Object
		for i, cell := range columns {
			row = row.With(string(rune('t'+i)), cell())
		}
		return row
	})
	if g.oneIn(4) { // outside an array, nothing is cancelled
		return rows[0], g.rearrange(rows[0], 2)
	}
	traded := slices.Clone(rows)
	if g.oneIn(2) {
		first, second := rows[0].(jsontree.Object), rows[1].(jsontree.Object)
		name := pick(g, first.Names()...)
		traded[0], traded[1] = first.With(name, second.Get(name)), second.With(name, first.Get(name))
	}
	return rows, g.rearrange(traded, pick(g, 1, 2, 2))
}

// multisets returns two arrays drawn from so few elements that some cancel and some are left over (B7, B15).
func (g *generator) multisets() (baseline, candidate any) {
	g.large = 0
	leaves, length, depth := several(2+g.below(3), g.leaf), pick(g, 3, 5, 16, 30), g.below(3)
	var element func(depth int) any
	element = func(depth int) any {
		if depth == 0 {
			return pick(g, leaves...)
		}
		inner := several(g.below(4), func() any { return element(depth - 1) })
		return pick[any](g, inner, inner, inner, jsontree.Obj("a", inner), document{inner})
	}
	bag := func() any { return several(g.below(length), func() any { return element(depth) }) }
	return bag(), bag()
}

// embedding counts the documents that stand in one another.
func embedding(v any) (n int) {
	for _, child := range children(v) {
		n = max(n, embedding(child))
	}
	if _, isDocument := v.(document); isDocument {
		n++
	}
	return n
}

// bodyText spells a body, which need not be JSON (B1).
func (g *generator) bodyText(v any) string {
	if segments, isForm := v.(form); isForm && !g.oneIn(4) {
		return strings.Join(segments, "&")
	}
	if s, isString := v.(string); isString && !g.oneIn(4) {
		return s
	}
	return g.spell(v, g.oneIn(2))
}

func (g *generator) body(depth int, top bool) any {
	if depth == 0 || !top && g.oneIn(3) || g.oneIn(20) {
		return g.leaf()
	}
	n := g.size(5, 256)
	if n > 8 {
		depth = min(depth, 2)
	}
	var v any
	if g.oneIn(2) {
		array := several(n, func() any { return g.body(depth-1, false) })
		for i := 1; i < len(array); i++ { // elements that are alike compete to cancel (B7)
			if other := array[g.below(i)]; g.oneIn(3) {
				array[i] = pick(g, other, g.rearrange(other, 2), g.alter(other))
			}
		}
		v = array
	} else {
		object := jsontree.Obj()
		for _, name := range g.names(n) {
			object = object.With(g.key(name), g.body(depth-1, false))
		}
		v = object
	}
	if g.oneIn(5) {
		return document{v}
	}
	return v
}

// key leaves B14 out for a target that does not claim it.
func (g *generator) key(name string) string {
	if g.claims.Has(protocol.StrictCompare) {
		return name
	}
	return "k" + strings.NewReplacer(".", "", "[", "", "]", "", `"`, "").Replace(name)
}

func (g *generator) leaf() any {
	switch g.below(10) {
	case 0:
		return pick[any](g, nil, true, false, []any{}, jsontree.Obj())
	case 1:
		return jsontree.Int(g.below(3))
	case 2, 3:
		if !g.claims.Has(protocol.StrictCompare) {
			return pick(g, equalNumbers[g.below(4)]...)
		}
		return pick(g, json.Number(g.digits(true)+pick(g, "", "", ".0", ".5", "e-20")), pick(g, pick(g, equalNumbers...)...))
	case 4, 5:
		return g.form()
	case 6:
		return pick(g, nearMisses...)
	case 7:
		composite, _ := g.twoSpellings(g.shortText())
		return composite
	}
	return g.text(8192)
}

func (g *generator) form() form {
	keys := several(1+g.size(4, 64), func() string { return pick(g, "a", "b", "c", "a[]", "%61", "a+b", g.key(g.shortText())) })
	return several(1+len(keys), func() string { return pick(g, keys...) + "=" + g.formValue() })
}

func (g *generator) formValue() string {
	return pick(g, "", "1", "2", "1.0", "x=1", "x=2", "%20", "+", "%2f", "%2F", "[1,2]", "[2,1]", "[1, 2]", strings.ReplaceAll(g.shortText(), "&", ""))
}

// ignore returns paths at, above, below and beside those that the comparison reports (B8).
func (g *generator) ignore(request protocol.Request) []any {
	answer, _ := adapter.Solve(request)
	ordered, _ := adapter.Solve(request.With("arrays", protocol.Ordered))
	paths := slices.Concat(answer.Differences, answer.Absorbed, ordered.Differences)
	if len(paths) == 0 {
		paths = []string{"$.a"}
	}
	if g.oneIn(8) {
		return jsontree.Strings(ordered.Differences)
	}
	return several(1+g.below(3), func() any {
		p := pick(g, paths...)
		_, size := utf8.DecodeLastRuneInString(p)
		return pick(g, p, p, p, p[:max(strings.LastIndexAny(p, ".["), 1)], p[:len(p)-size], p+pick(g, "a", ".a", "[0]"), strings.Map(swapCase, p))
	})
}
