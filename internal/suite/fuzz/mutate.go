package fuzz

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/conform/conform/internal/jsontree"
	"github.com/conform/conform/internal/nfc"
	"github.com/conform/conform/internal/suite/adapter"
	"github.com/conform/conform/internal/suite/classify"
	"github.com/conform/conform/internal/suite/needs"
	"github.com/conform/conform/internal/suite/protocol"
	"github.com/conform/conform/internal/suite/shrink"
	"github.com/conform/conform/reference/canonical"
)

// This file mutates a request by the kinds of its inputs. No mutation need know what it
// does to the answer: the reference works that out, and needs.Askable whether it is fair.

// mutant returns the request with a mutation or two, or nothing if a few tries give none that can be asked.
func (g *generator) mutant(request protocol.Request) []protocol.Request {
	const tries = 6
	for range tries {
		mutated := g.mutated(request)
		for g.oneIn(4) {
			mutated = g.mutated(mutated)
		}
		if needs.Askable(mutated, g.claims.Abilities) {
			return []protocol.Request{mutated}
		}
	}
	return nil
}

func (g *generator) mutated(request protocol.Request) protocol.Request {
	op := protocol.OpOf(request)
	switch {
	case g.oneIn(4):
		return g.everywhere(request, g.renaming(request))
	case g.oneIn(12):
		return g.everywhere(request, g.rearranged)
	case g.oneIn(12) && op.Versioned():
		return g.withOtherSetting(request)
	case g.oneIn(50):
		return request.With("comment", g.shortText()) // which must be ignored
	}
	in := pick(g, op.Inputs...)
	if in.Kind == protocol.HashInput || in.Kind == protocol.EngineInput { // they have few ways to go wrong
		in = pick(g, in, op.Inputs[0], op.Inputs[0])
	}
	switch in.Kind {
	case protocol.RecordInput:
		record, _ := protocol.ReadBytes(request.Get(in.Member))
		return g.withRecord(request, in, g.forText().changedText(record))
	case protocol.HashInput:
		return request.With(in.Member, g.wrongHash(request.Text(in.Member)))
	case protocol.BodyInput:
		return request.With(in.Member, g.forText().changedBody(request.Text(in.Member)))
	case protocol.EngineInput:
		return request.With(in.Member, pick(g, engines(g.claims)...))
	case protocol.PathsInput:
		return request.With(in.Member, g.pathsToIgnore(request.With(in.Member, []any{})))
	}
	return request.With(in.Member, g.changed(request.Get(in.Member)))
}

// everywhere makes the same change in all the inputs that hold values.
func (g *generator) everywhere(request protocol.Request, change func(any) any) protocol.Request {
	for _, in := range protocol.OpOf(request).Inputs {
		switch v := request.Get(in.Member); in.Kind {
		case protocol.RecordInput:
			if record, isText := v.(string); isText {
				request = g.withRecord(request, in, change(record).(string))
			}
		case protocol.ValueInput, protocol.GraphInput, protocol.OptionsInput, protocol.BodyInput:
			request = request.With(in.Member, change(v))
		}
	}
	return request
}

// renaming returns a change of one of a request's strings, or of them all, wherever they stand.
// What a probe is about mostly survives that, and then meets new text.
func (g *generator) renaming(request protocol.Request) func(any) any {
	const mostAdded, bytesPerString = 256 << 10, 8
	places := 1 + len(compact(request))/bytesPerString
	old, added := pick(g, append(classify.Request(request).Texts, "")...), g.text(max(8, mostAdded/places))
	with := pick(g, g.relative(old), added)
	rename := func(s string) string {
		if s == old {
			return with
		}
		return s
	}
	if len(added)*places < mostAdded {
		rename = pick(g, rename, rename, func(s string) string { return added + s }, func(s string) string { return s + added })
	}
	return func(v any) any { return renamed(v, rename) }
}

// withOtherSetting changes the algorithm or, in the graphs too, the version.
func (g *generator) withOtherSetting(request protocol.Request) protocol.Request {
	if algorithm := pick(g, g.claims.Digests()...); g.oneIn(2) {
		return request.With("algorithm", pick(g, algorithm, g.otherWord(algorithm)))
	}
	version := jsontree.Int(pick(g, g.claims.Versions...))
	for _, member := range protocol.OpOf(request).Members(protocol.GraphInput) {
		if graph := request.Object(member); graph != nil {
			request = request.With(member, graph.With("schema_version", version))
		}
	}
	return request.With("schema_version", version)
}

// withRecord mostly tidies the new record and claims its hash, so that the later rules of group A are reached.
func (g *generator) withRecord(request protocol.Request, in protocol.Input, record string) protocol.Request {
	before, _ := document(request.Text(in.Member)).(jsontree.Object)
	if after, isObject := document(record).(jsontree.Object); isObject && compact(after) == record && !g.oneIn(3) {
		record = compact(shrink.Recount(before, tidied(after)))
	}
	for _, member := range protocol.OpOf(request).Members(protocol.HashInput) {
		if !g.oneIn(12) {
			request = request.With(member, rightHash(record))
		}
	}
	return request.With(in.Member, protocol.Text(record))
}

// tidied puts a record's strings in NFC, and all below its top level in order (A5, A8).
func tidied(record jsontree.Object) jsontree.Object {
	record = jsontree.MapStrings(record, nfc.String).(jsontree.Object) // a copy, to sort in place
	for _, m := range record {
		jsontree.Walk(m.Value, func(v any) {
			object, _ := v.(jsontree.Object)
			slices.SortStableFunc(object, func(a, b jsontree.Member) int { return canonical.Compare(a.Name, b.Name) })
		})
	}
	sortKey := func(v any) []string {
		object, _ := v.(jsontree.Object)
		return mapped([]string{"id", "from", "to", "kind", "provenance"}, object.Text)
	}
	sortLists := func(holder jsontree.Object, compare func(a, b string) int) {
		for _, name := range holder.Names() {
			slices.SortStableFunc(holder.Array(name), func(a, b any) int { return slices.CompareFunc(sortKey(a), sortKey(b), compare) })
		}
	}
	sortLists(record, strings.Compare)                     // G4
	sortLists(record.Object("classes"), canonical.Compare) // D7
	return record
}

// wrongHash returns a hash that a careless comparison takes for the right one.
func (g *generator) wrongHash(hash string) string {
	if len(hash) < 2 {
		return "00"
	}
	i := g.index(len(hash))
	digits := string(reordered(g, []byte(hash)))
	return pick(g, hash[:i]+pick(g, "0", "f")+hash[i+1:], hash[:max(i, 1)], hash+"00", digits)
}

// pathsToIgnore returns paths at, above, below and beside those that a comparison reports (B8).
func (g *generator) pathsToIgnore(request protocol.Request) []any {
	answer, _ := adapter.Solve(request)
	ordered, _ := adapter.Solve(request.With("arrays", protocol.Ordered))
	if g.oneIn(8) {
		return jsontree.Strings(ordered.Differences)
	}
	paths := slices.Concat([]string{"$.a"}, answer.Differences, answer.Absorbed, ordered.Differences)
	return several(1+g.below(3), func() any {
		p := pick(g, paths...)
		_, lastSize := utf8.DecodeLastRuneInString(p)
		parent := p[:max(strings.LastIndexAny(p, ".["), 1)]
		return pick(g, p, p, p, parent, p[:len(p)-lastSize], p+pick(g, "a", ".a", "[0]"), strings.Map(swapCase, p))
	})
}
