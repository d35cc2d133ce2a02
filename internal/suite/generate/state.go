package generate

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/conform/conform/internal/jsontree"
	"github.com/conform/conform/internal/suite/protocol"
)

// An edit changes one thing in a request.
type edit struct {
	name, intent string
	value        any
	path         []any
}

func at(path ...any) []any { return path }

// askNeighbours asks for a request twice, and then for each edit of it and for the request again.
func (p prober) askNeighbours(size string, base func() request, edits []edit) {
	p.ask(size+" request", base)
	p.ask("the same "+size+" request again", base)
	for i, e := range edits {
		q := p.expecting(e.intent)
		if refusesGraph := e.intent != "" && p.version != 0 && e.path[0] != "options"; refusesGraph {
			q = q.admitting("G2")
		}
		q.ask(fmt.Sprintf("the %s request with %s", size, e.name), func() request { return replaced(base(), e.value, e.path...).(object) })
		if size == "small" || e.intent == "" && i%3 == 2 || i == len(edits)-1 {
			p.ask("the "+size+" request as it first was", base)
		}
	}
}

// neighbourSizes are the lengths of the lists in a request. A cache may be kept only for large ones.
var neighbourSizes = []struct {
	name string
	n    int
}{{"small", 3}, {"large", 130}}

// cachedValue returns an object of over n members, among them the likeliest keys of a cache.
func cachedValue(n int) object {
	return keyed(listOf(n, name)).With("t", planted("e\u0301", n*2, n*4)).With("v", []any{num(1), "a", obj("k", num(0))}).
		With("started_at", "2026-01-01T00:00:00Z").With("ended_at", "2026-01-02T00:00:00Z")
}

// valueEdits returns those of a cachedValue that stands at a path.
func valueEdits(n int, path ...any) []edit {
	mid := n / 2
	in := func(more ...any) []any { return slices.Concat(path, more) }
	return []edit{
		{"another number", "", num(mid + 1), in(name(mid))},
		{"another start", "", "2026-01-01T00:00:00.000Z", in("started_at")},
		{"true for 1", "", true, in("v", 0)},
		{"a string for 1", "", "1", in("v", 0)},
		{"another letter case", "", "A", in("v", 1)},
		{"another key deep down", "", obj("j", num(0)), in("v", 2)},
		{"an array in another order", "", []any{"a", num(1), obj("k", num(0))}, in("v")},
		{"another accent in the middle of a string", "", planted("e\u0300", n*2, n*4), in("t")},
		{"keys that are equal in NFC", "label_value", keysEqualInNFC, in("v", 2)},
	}
}

func cachedGraph(n int, provenance string) graph {
	g := plainGraph(n, n, provenance)
	return graph{append(g.nodes, node("m")), g.edges}
}

// graphEdits returns those of a cachedGraph of one side.
func (p prober) graphEdits(n int, side string) []edit {
	mid, member, provenance, provenanceFault := n/2, p.graphMember(side), otherSide(side), ""
	if p.op == protocol.Diff {
		provenanceFault = "invalid.provenance"
	}
	return []edit{
		{"another sign in " + member, "", "allow", at(member, "edges", mid, "sign")},
		{"another kind of edge in " + member, "", "invoke", at(member, "edges", mid, "kind")},
		{"another end of an edge in " + member, "", name(1), at(member, "edges", mid, "to")},
		{"another id that no edge names in " + member, "", "k", at(member, "nodes", n, "id")},
		{"an id changed under its edge in " + member, "dangling_edge", name(n + 1), at(member, "nodes", mid, "id")},
		{"a bad weight in " + member, "invalid.weight", num(-1), at(member, "edges", mid, "weight")},
		{"bad labels in " + member, "duplicate_label_key", keysEqualInNFC, at(member, "nodes", mid, "labels")},
		{"another version's number in " + member, "invalid.schema_version", num(p.version%4 + 1), at(member, "schema_version")},
		{"another provenance in " + member, provenanceFault, provenance, at(member, "edges", mid, "provenance")},
	}
}

// cachedBytes bounds a request with two of cachedGraph and a cachedValue.
func cachedBytes(n int) int { return 2*n*(nodeBytes+edgeBytes) + n*30 }

func valueNeighbours(p prober) {
	for _, size := range neighbourSizes {
		p.on("V2").askNeighbours(size.name, func() request { return p.carry(cachedValue(size.n)) }, valueEdits(size.n, "value"))
	}
}

func graphNeighbours(p prober) {
	for _, size := range neighbourSizes {
		n, labels := size.n, at("graph", "nodes", size.n/2, "labels")
		base := func() request {
			return replaced(p.encodeGraph(cachedGraph(n, declared)), cachedValue(n), labels...).(object)
		}
		p.on("G3 G2").upTo(cachedBytes(n)).askNeighbours(size.name, base, slices.Concat(p.graphEdits(n, declared), valueEdits(n, labels...), []edit{
			{"another kind of node", "", "prompt", at("graph", "nodes", n/2, "kind")},
			{"another level", "", "module", at("graph", "nodes", n/2, "level")},
		}))
	}
}

func diffNeighbours(p prober) {
	for _, size := range neighbourSizes {
		n, p := size.n, p.upTo(cachedBytes(size.n))
		diffOf := func(first, second string) func() request {
			return func() request { return p.diff(cachedGraph(n, first), cachedGraph(n, second), cachedValue(n)) }
		}
		edits := slices.Concat(p.graphEdits(n, declared), p.graphEdits(n, observed), valueEdits(n, "options", "window"))
		p.on("D2 D5 D6").askNeighbours(size.name, diffOf(declared, observed), edits)
		p.on("D6").expecting("declared.invalid.provenance").ask("the "+size.name+" request with its graphs swapped", diffOf(observed, declared))
		p.on("D6").expecting("observed.invalid.provenance").ask("the "+size.name+" request with one graph twice", diffOf(declared, declared))
	}
}

// A heldEdit changes one thing in held bytes, which may then break a rule.
type heldEdit struct {
	name, breaks, needs string
	value               any
	path                []any
}

func neighboursHeld(p prober) {
	for _, size := range neighbourSizes {
		n, mid := size.n, size.n/2
		for _, h := range []struct {
			list  heldList
			edits []heldEdit
		}{
			{p.heldClass(mainVersion, changedSign), []heldEdit{
				{"another sign", "", "", "hold", at("classes", "changed_sign", mid, "observed_sign")},
				{"another window", "", "", obj("a", nil), at("window")},
				{"another version's sign", "A7", "", "unknown", at("classes", "changed_sign", mid, "declared_sign")},
				{"an unknown kind", "A7", protocol.StrictVerify, "invoka", at("classes", "changed_sign", mid, "kind")},
				{"equal signs", "A9", protocol.StrictVerify, "deny", at("classes", "changed_sign", mid, "declared_sign")},
				{"a wrong count", "A10", protocol.StrictVerify, num(n + 1), at("coverage", "declared_edges")},
			}},
			{p.heldEdges(mainVersion), []heldEdit{
				{"another level", "", "", "module", at("nodes", 0, "level")},
				{"a node's id changed under its edges", "A9", protocol.StrictVerify, "m00000", at("nodes", 0, "id")},
				{"an unknown kind", "A7", protocol.StrictVerify, "reed", at("edges", mid, "kind")},
			}},
		} {
			base := func() object { return h.list.around(max(n, 4)) }
			for _, e := range h.edits {
				q := p.on("A4").needing(e.needs)
				held := func() string { return compact(base()) }
				other := func() string { return compact(replaced(base(), e.value, e.path...)) }
				what := fmt.Sprintf("%s %s with %s", size.name, h.list.name, e.name)
				q.ask("before "+what, func() request { return p.verify(held()) })
				q.breaking("A4").ask(what+", and the earlier hash", func() request { return claim(other(), p.digest(held())) })
				q.on(cmp.Or(e.breaks, "A4")).expecting(verifierCodes[e.breaks]).ask(what, func() request { return p.verify(other()) })
				q.breaking("A4").ask("the earlier bytes, and the hash of "+what, func() request { return claim(held(), p.digest(other())) })
			}
		}
	}
}

func neighboursCompared(p prober) {
	for _, s := range separators {
		for _, ignore := range [][]string{{"$.a", "$.b"}, {"$.a" + s + "$.b"}} {
			p.on("B8").agreeing(len(ignore) == 2).strictIfUnordered().ask(fmt.Sprintf("the paths %+q ignored", ignore), func() request {
				return p.compare(obj("a", num(1), "b", num(1)), obj("a", num(2), "b", num(2)), ignore...)
			})
		}
	}
	for _, size := range neighbourSizes {
		n := size.n
		body := func(v any) string {
			carriers := obj("d", compact(obj("p", Filler(n*2), "v", v, "q", Filler(n*2))), "f", fmt.Sprint("a=1&v=", v))
			return compact(inserted(keyed(listOf(n, name)), n/2, carriers...))
		}
		base := func() request { return p.compare(raw(body(num(1))), raw(body(num(2)))) }
		p.on("B4", "B5").expecting(differ).askNeighbours(size.name, base, []edit{
			{"another baseline", agree, body(num(2)), at("baseline")},
			{"another candidate", agree, body(num(1)), at("candidate")},
			{"an empty candidate", differ, "{}", at("candidate")},
		})
		p.on("B8").expecting(differ).strictIfUnordered().askNeighbours(size.name, base, []edit{
			{"a path to ignore", differ, jsontree.Strings([]string{"$.d.v"}), at("ignore")},
			{"another path to ignore", differ, jsontree.Strings([]string{"$.f.v"}), at("ignore")},
			{"two paths to ignore", agree, jsontree.Strings([]string{"$.d", "$.f"}), at("ignore")},
		})
		// Comparing must not reorder or use up what a cache holds, and a path belongs to its place, not to its value.
		list := func() []any { return nameList(n) }
		for _, key := range []string{"a", "a", "b"} {
			p.on(p.arrayRule()).agreeing(p.unordered()).ask(fmt.Sprintf("a %s document in another order, under the key %s", size.name, key), func() request {
				return p.compare(obj(key, compact(list())), obj(key, compact(reversed(list()))))
			})
			p.on(p.arrayRule()).expecting(agree).ask(fmt.Sprintf("the %s document in its own order", size.name), func() request {
				return p.compare(obj(key, compact(reversed(list()))), obj(key, " "+compact(reversed(list()))))
			})
		}
	}
}

// twoLongTexts calls ask with texts of several lengths, and each time with another that differs in one place.
func twoLongTexts(p prober, ask func(p prober, label string, first, second func() string)) {
	for _, n := range []int{20_000, 70_000, 270_000} {
		text := func(mark string) func() string { return func() string { return planted(mark, n/3+1, n) } }
		ask(p.upTo(2*n+2*leastRecord), fmt.Sprintf("a string of %d characters", n), text("!"), text("?"))
	}
}

func largeNeighbours(p prober) {
	twoLongTexts(p.on("V2"), func(p prober, label string, first, second func() string) {
		p.ask(label, func() request { return p.carry(obj("a", first())) })
		p.ask(label+", with one changed", func() request { return p.carry(obj("a", second())) })
	})
}

func largeNeighboursHeld(p prober) {
	twoLongTexts(p.on("A4"), func(p prober, label string, first, second func() string) {
		held := func(text string) string { return p.heldAround(obj("a", text), 0) }
		p.ask(label, func() request { return p.verify(held(first())) })
		p.breaking("A4").ask(label+", with one changed and the earlier hash", func() request { return claim(held(second()), p.digest(held(first()))) })
		p.ask(label+", with one changed and its own hash", func() request { return p.verify(held(second())) })
	})
}

func largeNeighboursCompared(p prober) {
	twoLongTexts(p.on("B2"), func(p prober, label string, first, second func() string) {
		p.expecting(agree).ask(label, func() request { return p.compare(obj("a", first(), "b", nil), obj("b", nil, "a", first())) })
		p.expecting(differ).ask(label+", with one changed", func() request { return p.compare(obj("a", first(), "b", nil), obj("b", nil, "a", second())) })
	})
}

// growth is the numbers of different strings in successive requests: enough to fill a cache, then few, then the first again.
var growth = []int{2, 4200, 2, 300, 40, 2}

func afterGrowth(p prober) {
	for turn, n := range growth {
		p.carrying("V3").upTo(1<<17+n*40).ask(fmt.Sprintf("request %d, of %d different strings that NFC changes, each twice", turn+1, n), func() request {
			texts := listOf(n, func(i int) any { return fmt.Sprint("e\u0301", i) })
			return p.carry(obj("a", texts, "b", scattered(texts)))
		})
	}
	for _, n := range []int{70_000, 10, 5000, 4000, 10} {
		p.carrying("V2").upTo(1<<17+n).ask(fmt.Sprintf("then a string of %d characters", n), func() request { return p.carry(obj("a", Filler(n))) })
	}
}

func afterLargerGraphs(p prober) {
	// The ids come back in another order, so that a number kept for each is out of date.
	for turn, n := range []int{4, 300, 4, 9} {
		p.graphRule("G4", "D7 D4").upTo(1<<20).ask(fmt.Sprintf("then a graph of %d nodes", n), func() request {
			ids := rivals(n+turn, Rivals)[turn:]
			return p.wire(ids, linksAmong(ids, 2*n))
		})
	}
	p.admitting("G2").upTo(1<<20).expecting("dangling_edge").ask("then an edge to a node of an earlier graph", func() request {
		return p.admit(graph{[]any{node("a")}, []any{edge("a", "0~f", "read", declared, "deny")}}, declared)
	})
}

func afterGrowthCompared(p prober) {
	for turn, n := range growth {
		n = min(n, 1100)
		p.on("B4").expecting(differ).upTo(1<<20).ask(fmt.Sprintf("request %d, of %d different documents", turn+1, n), func() request {
			documents := func(format string) object {
				return byIndex(listOf(n, func(i int) string { return fmt.Sprintf(format, i) }))
			}
			return p.compare(documents(`{"a":%d}`), documents(`{"a": %d}`).With(name(turn%n), `{"a":-1}`))
		})
	}
}
