package generate

import (
	"fmt"
	"slices"
	"strings"

	"github.com/conform/conform/internal/jsontree"
	"github.com/conform/conform/internal/suite/protocol"
)

var state = []topic{
	{kind: stateKind, name: "after-refusal", why: "A refusal leaves something behind, such as half-written bytes or ids already seen, and the next request meets it.",
		write: afterRefusal, verify: afterRefusal, compare: afterRefusal, unsampled: true},
	{kind: stateKind, name: "many-refusals", why: "Each refusal leaks a little, such as a level of depth or a pooled buffer, until valid input fails.",
		write: manyRefusals, verify: manyRefusals, compare: manyRefusals},
	{kind: stateKind, name: "neighbours", why: "A cache leaves one thing out of its key, or is spoilt by its first use.",
		write: neighbours, verify: neighboursHeld, compare: neighboursCompared},
	{kind: stateKind, name: "sizes", why: "A buffer or a table that has grown, or filled, is not cleared for the next request.",
		write: afterGrowth, verify: verifying(afterGrowth, protocol.Diff), compare: afterGrowthCompared},
	{kind: stateKind, name: "settings", why: "What was worked out for one version, digest, engine or operation is used for another.",
		write: acrossSettings, verify: acrossSettingsHeld, compare: acrossEngines, unsampled: true},
}

// valid asks for a result that uses the names and ids of the refusals, and nests deep enough to show a leak.
func (p prober) valid(label string, depth int) {
	value := func() object { return obj("f", nested(obj("\u00e9", num(1), "a", "m"), depth), "a", []any{name(0)}) }
	switch p = p.expecting(""); p.op {
	case protocol.EncodeValue:
		p.on("V2").ask(label, func() request { return p.carry(value()) })
	case protocol.Verify:
		for _, op := range []string{protocol.Diff, protocol.EncodeGraph} {
			writer := p.writing(op, mainVersion)
			p.on("A5").ask(label+", "+heldNames[op], func() request { return p.verify(solve(writer.validGraphs(value())).Bytes) })
		}
	case protocol.Compare:
		p.on("B4").expecting(differ).ask(label, func() request {
			return p.compare(obj("d", compact(value().With("f", nil)), "v", value(), "z", true), obj("d", `{"f":null,"a":1}`, "v", reversed(value())))
		})
	default:
		p.graphRule("G3", "D7").ask(label, func() request { return p.validGraphs(value()) })
	}
}

func (p prober) validGraphs(value any) request {
	d, o := plainGraph(3, 3, declared), plainGraph(2, 2, observed)
	d.nodes = append(d.nodes, node("m").With("labels", value), node("\u00e9"))
	if p.op == protocol.EncodeGraph {
		return p.encodeGraph(d)
	}
	return p.diff(d, o, value)
}

// A refusal is a small request that is refused, or for compare a body that stops being JSON.
type refusal struct {
	p     prober
	name  string
	build func(turn int) request
}

// leakDepth is how deep a fault lies, so that a counter that is not wound back leaks that much each time.
const leakDepth = 6

// refusals returns one of each sort, each with its fault late, after work that could be left behind.
func (p prober) refusals() (all []refusal) {
	add := func(q prober, name string, build func(turn int) request) { all = append(all, refusal{q, name, build}) }
	late := func(v any, turn int) object {
		for level := range leakDepth {
			v = cycle([]any{[]any{true, v}, obj("a", true, "b", v)}, level)
		}
		return obj("a", num(turn), "f", v)
	}
	switch p.op {
	case protocol.Compare:
		for _, f := range []heldFault{{"a body that is not JSON", "B1", "NaN"}, {"a body that is cut short", "B1", `"`}, {"a repeated name", "B13", `{"a":1,"a":1}`}} {
			q := p.on(f.rule).expecting(differ).strictIf(f.rule == "B13")
			add(q, f.name, func(turn int) request { return p.compare(late(raw(f.text), turn), obj("a", true)) })
			add(q, f.name+" in a string", func(turn int) request { return p.compare(obj("d", compact(late(raw(f.text), turn))), obj("d", "{}")) })
		}
		return all
	case protocol.Verify:
		for _, f := range badValues[4:] {
			add(p.breaking(f.rule), f.name, func(turn int) request { return p.verify(p.heldAround(late(raw(f.text), turn), turn)) })
		}
		add(p.breaking("A4"), "a wrong hash", func(turn int) request { return claim(p.heldAround(obj("a", num(turn)), turn), p.digest("")) })
		for _, list := range []heldList{p.heldClass(mainVersion, onlyObserved), p.heldNodes(mainVersion), p.heldEdges(mainVersion)} {
			edited := func(edit func([]any)) func(int) request {
				return func(int) request { return p.verify(compact(list.edited(8, edit))) }
			}
			add(p.breaking("A6"), "null in "+list.name, edited(func(l []any) { l[7] = nil }))
			add(p.breaking("A7"), "an unknown kind in "+list.name, edited(func(l []any) { l[7] = l[7].(object).With("kind", "z") }))
			add(p.breaking("A8"), "a swap in "+list.name, edited(func(l []any) { l[6], l[7] = l[7], l[6] }))
		}
		record := func() object { return p.heldRecord(mainVersion, [classCount]int{0, 2, 1, 0}) }
		add(p.breaking("A9"), "a label in two classes", func(int) request {
			return p.verify(compact(replaced(record(), entry(0, inBoth, inBoth), "classes", classNames[onlyDeclared], 0)))
		})
		add(p.breaking("A9"), "an edge to no node", func(int) request {
			return p.verify(compact(replaced(p.heldEnvelope(mainVersion, 3, 3), "z", "edges", 2, "to")))
		})
		add(p.breaking("A10"), "a wrong count", func(int) request { return p.verify(compact(replaced(record(), num(9), "coverage", "declared_edges"))) })
		return all
	}
	for _, f := range valueFaults {
		add(p.carrying(f.rule).needing(f.needs).expecting("label_value"), f.name, func(turn int) request { return p.carry(late(f.value, turn)) })
	}
	if p.op == protocol.EncodeValue {
		return all
	}
	for _, side := range []string{declared, observed} {
		g := plainGraph(3, 3, side)
		addGraph := func(f elementFault, more graph) {
			if f.needs == "" && (side == declared || p.op == protocol.Diff) {
				add(p.admitting(f.rules).expecting(f.code), f.name+" on the "+side+" side", func(int) request {
					return p.admit(graph{slices.Concat(g.nodes, more.nodes), slices.Concat(g.edges, more.edges)}, side)
				})
			}
		}
		for _, f := range p.nodeFaults() {
			addGraph(f, graph{nodes: []any{f.element}})
		}
		for _, f := range p.edgeFaults(side) {
			addGraph(f, graph{edges: []any{f.element}})
		}
		addGraph(elementFault{name: "a repeated id", rules: "G2", code: "duplicate_node"}, graph{nodes: g.nodes[2:]})
		addGraph(elementFault{name: "a repeated edge", rules: "G2", code: "duplicate_edge"}, graph{edges: g.edges[2:]})
		addGraph(elementFault{name: "ids that are equal in NFC", rules: "G2", code: "duplicate_id_after_nfc"}, graph{nodes: []any{node("\u00e9"), node("e\u0301")}})
	}
	return all
}

func afterRefusal(p prober) {
	for _, r := range p.refusals() {
		r.p.ask(r.name, func() request { return r.build(0) })
		r.p.ask(r.name+", again", func() request { return r.build(0) })
		r.p.valid("valid input after "+r.name, 2)
	}
}

// refusalsInARow is past 2,000 and 2,048, and with leakDepth past 10,000 levels.
const refusalsInARow = 2050

func manyRefusals(p prober) {
	all := slices.DeleteFunc(p.refusals(), func(r refusal) bool { return r.p.needs != "" })
	count := refusalsInARow
	if p.op == protocol.Compare {
		count /= 6 // it refuses nothing, so only its parser can leak
	}
	for turn := range count {
		// Every other one is the first, whose fault lies deep.
		r := cycle(all, turn%2*(turn/2))
		r.p.ask(r.name, func() request { return r.build(turn) })
	}
	p.valid("valid input after them all", deepest-1)
}

// An edit changes one thing in a request or in held bytes.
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
		if size == "large" && len(edits) > 20 && i%2 == 1 {
			continue
		}
		p.expecting(e.intent).ask(fmt.Sprintf("the %s request with %s", size, e.name), func() request { return replaced(base(), e.value, e.path...).(object) })
		if size == "small" || i == len(edits)-1 {
			p.ask("the "+size+" request as it first was", base)
		}
	}
}

// neighbourSizes are the lengths of the lists in a request. A cache may be kept only for large ones.
var neighbourSizes = []struct {
	name string
	n    int
}{{"small", 3}, {"large", 130}}

func neighbours(p prober) {
	for _, size := range neighbourSizes {
		n, mid := size.n, size.n/2
		value := func() object {
			return keyed(listOf(n, name)).With("t", planted("e\u0301", n*2, n*4)).With("v", []any{num(1), "a", obj("k", num(0))})
		}
		valueEdits := func(path ...any) []edit {
			in := func(more ...any) []any { return slices.Concat(path, more) }
			return []edit{
				{"another number", "", num(mid + 1), in(name(mid))},
				{"true for 1", "", true, in("v", 0)},
				{"a string for 1", "", "1", in("v", 0)},
				{"another letter case", "", "A", in("v", 1)},
				{"another key deep down", "", obj("j", num(0)), in("v", 2)},
				{"an array in another order", "", []any{"a", num(1), obj("k", num(0))}, in("v")},
				{"another accent in the middle of a string", "", planted("e\u0300", n*2, n*4), in("t")},
				{"keys that are equal in NFC", "label_value", valueFaults[0].value, in("v", 2)},
			}
		}
		if p.op == protocol.EncodeValue {
			p.on("V2").askNeighbours(size.name, func() request { return p.carry(value()) }, valueEdits("value"))
			continue
		}
		side := func(provenance string) graph {
			g := plainGraph(n, n, provenance)
			return graph{append(g.nodes, node("m")), g.edges}
		}
		graphEdits := func(member, provenance string) []edit {
			return []edit{
				{"another sign in " + member, "", "allow", at(member, "edges", mid, "sign")},
				{"another kind of edge in " + member, "", "invoke", at(member, "edges", mid, "kind")},
				{"another end of an edge in " + member, "", name(1), at(member, "edges", mid, "to")},
				{"another id that no edge names in " + member, "", "k", at(member, "nodes", n, "id")},
				{"an id changed under its edge in " + member, "dangling_edge", name(n + 1), at(member, "nodes", mid, "id")},
				{"a bad weight in " + member, "invalid.weight", num(-1), at(member, "edges", mid, "weight")},
				{"bad labels in " + member, "duplicate_label_key", valueFaults[0].value, at(member, "nodes", mid, "labels")},
				{"another version's number in " + member, "invalid.schema_version", num(p.version%4 + 1), at(member, "schema_version")},
				{"another provenance in " + member, map[bool]string{true: "invalid.provenance"}[p.op == protocol.Diff], provenance, at(member, "edges", mid, "provenance")},
			}
		}
		p := p.graphRule("G3 G2", "D2 D5 D6").upTo(2*n*(nodeBytes+edgeBytes) + n*30)
		if p.op == protocol.EncodeGraph {
			p.askNeighbours(size.name, func() request {
				return replaced(p.encodeGraph(side(declared)), value(), "graph", "nodes", mid, "labels").(object)
			}, slices.Concat(graphEdits("graph", observed), valueEdits("graph", "nodes", mid, "labels"), []edit{
				{"another kind of node", "", "prompt", at("graph", "nodes", mid, "kind")},
				{"another level", "", "module", at("graph", "nodes", mid, "level")},
			}))
			continue
		}
		base := func() request { return p.diff(side(declared), side(observed), value()) }
		p.askNeighbours(size.name, base, slices.Concat(graphEdits(declared, observed), graphEdits(observed, declared), valueEdits("options", "window")))
		p.expecting("declared.invalid.provenance").ask("the "+size.name+" request with its graphs swapped", func() request { return p.diff(side(observed), side(declared), value()) })
		p.expecting("observed.invalid.provenance").ask("the "+size.name+" request with one graph twice", func() request { return p.diff(side(declared), side(declared), value()) })
	}
}

func neighboursHeld(p prober) {
	for _, size := range neighbourSizes {
		n, mid := size.n, size.n/2
		for _, h := range []struct {
			list  heldList
			edits []edit
		}{
			{p.heldClass(mainVersion, changedSign), []edit{
				{"another sign", "", "hold", at("classes", "changed_sign", mid, "observed_sign")},
				{"another window", "", obj("a", nil), at("window")},
				{"another version's sign", "A7", "unknown", at("classes", "changed_sign", mid, "declared_sign")},
				{"an unknown kind", "A7 strict", "invoka", at("classes", "changed_sign", mid, "kind")},
				{"equal signs", "A9 strict", "deny", at("classes", "changed_sign", mid, "declared_sign")},
				{"a wrong count", "A10 strict", num(n + 1), at("coverage", "declared_edges")},
			}},
			{p.heldEdges(mainVersion), []edit{
				{"another level", "", "module", at("nodes", 0, "level")},
				{"a node's id changed under its edges", "A9 strict", "m00000", at("nodes", 0, "id")},
				{"an unknown kind", "A7 strict", "reed", at("edges", mid, "kind")},
			}},
		} {
			base := func() object { return h.list.around(max(n, 4)) }
			for _, e := range h.edits {
				rule, strict := strings.CutSuffix(e.intent, " strict")
				q := p.on("A4").needing(map[bool]string{true: protocol.StrictVerify}[strict])
				held := func() string { return compact(base()) }
				other := func() string { return compact(replaced(base(), e.value, e.path...)) }
				what := fmt.Sprintf("%s %s with %s", size.name, h.list.name, e.name)
				q.ask("before "+what, func() request { return p.verify(held()) })
				q.breaking("A4").ask(what+", and the earlier hash", func() request { return claim(other(), p.digest(held())) })
				q.on(cycle([]string{rule, "A4"}, map[bool]int{true: 1}[rule == ""])).expecting(verifierCodes[rule]).ask(what, func() request { return p.verify(other()) })
				q.breaking("A4").ask("the earlier bytes, and the hash of "+what, func() request { return claim(held(), p.digest(other())) })
			}
		}
	}
}

func neighboursCompared(p prober) {
	for _, size := range neighbourSizes {
		n := size.n
		body := func(v any) string {
			return compact(inserted(keyed(listOf(n, name)), n/2, obj("d", compact(obj("p", planted("", 0, n*2), "v", v, "q", filler(n*2))), "f", fmt.Sprint("a=1&v=", v))...))
		}
		base := func() request { return p.compare(raw(body(num(1))), raw(body(num(2)))) }
		p.on("B4", "B5").expecting(differ).askNeighbours(size.name, base, []edit{
			{"another baseline", agree, body(num(2)), at("baseline")},
			{"another candidate", agree, body(num(1)), at("candidate")},
			{"an empty candidate", differ, "{}", at("candidate")},
		})
		p.on("B8").expecting(differ).strictIf(p.unordered()).askNeighbours(size.name, base, []edit{
			{"a path to ignore", differ, jsontree.Strings([]string{"$.d.v"}), at("ignore")},
			{"another path to ignore", differ, jsontree.Strings([]string{"$.f.v"}), at("ignore")},
			{"two paths to ignore", agree, jsontree.Strings([]string{"$.d", "$.f"}), at("ignore")},
		})
		// Comparing must not reorder or use up what a cache holds, and a path belongs to its place, not to its value.
		list := func() []any { return listOf(n, func(i int) any { return name(i) }) }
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
		p.carrying("V2").upTo(1<<17+n).ask(fmt.Sprintf("then a string of %d characters", n), func() request { return p.carry(obj("a", filler(n))) })
	}
	if p.op == protocol.EncodeValue {
		return
	}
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

func acrossSettings(p prober) {
	value := obj("b", "e\u0301", "a", nil)
	if p.op == protocol.EncodeValue {
		// Compare quotes a key without NFC, and so may share a cache that it must not.
		const text = "e\u0301.only"
		q := p.needing("compare ordered strict_compare")
		comparer := q
		comparer.engine = protocol.Ordered
		for _, key := range []string{text, text + "2"} {
			compare := func() {
				q.on("B14").expecting(differ).ask("a key quoted by compare", func() request { return comparer.compare(obj(key, num(1)), obj(key, num(2))) })
			}
			if key == text {
				compare()
			}
			q.on("V3").ask("the same key written", func() request { return p.carry(obj(key, key)) })
			compare()
		}
		return
	}
	for _, other := range p.algorithms()[1:] {
		for _, algorithm := range []string{"", other.algorithm, "", other.algorithm, "sha256"} {
			writer := p
			writer.algorithm = algorithm
			other.on("H2", "H3").ask(fmt.Sprintf("one input with the algorithm %q", algorithm), func() request { return writer.validGraphs(value) })
		}
	}
	if p.version == 4 {
		return
	}
	q := p.needing(protocol.VersionName(p.version + 1))
	for _, version := range []int{p.version + 1, p.version, p.version + 1} {
		writer := p.writing(p.op, version)
		q.on("H1").ask(fmt.Sprint("one input at version ", version), func() request { return writer.validGraphs(value) })
		for _, w := range []struct{ list, member, word string }{
			{"edges", "sign", "ungoverned"}, {"edges", "sign", "unknown"}, {"nodes", "kind", "resource_template"},
		} {
			known := slices.Contains(slices.Concat(writer.row().Signs, writer.row().NodeKinds), w.word)
			q.on("H1", "G1").expecting(map[bool]string{false: "invalid." + w.member}[known]).ask(fmt.Sprintf("%s at version %d", w.word, version), func() request {
				return replaced(writer.validGraphs(value), w.word, map[bool]string{true: declared, false: "graph"}[p.op == protocol.Diff], w.list, 0, w.member).(object)
			})
		}
	}
}

func acrossSettingsHeld(p prober) {
	for _, version := range []int{3, 1, 2, 1, 3} {
		for _, sign := range []string{"deny", "ungoverned", "unknown"} {
			q := p.on("A7", "H1")
			if sign != "deny" && (sign == "unknown") != (version == 1) {
				q = q.expecting(verifierCodes["A7"])
			}
			q.ask(fmt.Sprintf("an envelope of version %d with the sign %s", version, sign), func() request {
				return p.verify(compact(replaced(p.heldEnvelope(version, 1, 1), sign, "edges", 0, "sign")))
			})
		}
		p.on("A2", "H1").ask(fmt.Sprint("a record of version ", version), func() request { return p.verify(compact(p.heldRecord(version, [classCount]int{1, 1, 1, 1}))) })
	}
	for _, version := range []int{4, 3} {
		q := p.needing("v4 strict_verify").on("A7", "H1").expecting(map[int]string{3: verifierCodes["A7"]}[version])
		q.ask(fmt.Sprint("a resource_template at version ", version), func() request {
			return p.verify(compact(replaced(p.heldEnvelope(version, 1, 1), "resource_template", "nodes", 0, "kind")))
		})
	}
	for _, other := range p.algorithms()[1:] {
		for _, holder := range []prober{other, p} {
			for _, version := range []int{3, 2} {
				other.on("A3", "A4").ask(fmt.Sprintf("a record of version %d, after one with the algorithm %q", version, holder.algorithm), func() request {
					q := map[int]prober{3: holder, 2: p}[version]
					return q.verify(compact(q.heldRecord(version, [classCount]int{})))
				})
			}
		}
	}
}

func acrossEngines(p prober) {
	if !p.unordered() {
		return
	}
	for turn, n := range []int{2, 300} {
		for _, embed := range []bool{false, true} {
			for i := range 3 {
				comparer := p
				comparer.engine = cycle([]string{protocol.Ordered, protocol.Unordered}, turn+i)
				p.needing(protocol.Ordered).on("B10").agreeing(comparer.unordered()).ask(fmt.Sprintf("%d elements reversed, %s", n, comparer.engine), func() request {
					list := listOf(n, func(i int) any { return name(i) })
					if embed {
						return comparer.compare(obj("d", compact(list)), obj("d", compact(reversed(list))))
					}
					return comparer.compare(list, reversed(list))
				})
			}
		}
	}
}
