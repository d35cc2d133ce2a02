package generate

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/conform/conform/internal/suite/protocol"
	"github.com/conform/conform/internal/versions"
)

// A textFault is text that breaks a rule wherever it stands in held bytes or in a body.
type textFault struct{ name, rule, text string }

// badValues may stand for any value.
var badValues = []textFault{
	{"a space", "A5", " 1"}, {"a float", "A5", "1.0"}, {"an exponent", "A5", "1e2"}, {"minus zero", "A5", "-0"},
	{"members out of order", "A5", `{"b":1,"a":1}`}, {"a repeated member", "A5", `{"a":1,"a":1}`},
	{"members in the order of UTF-8", "A5", "{\"\uff01\":1,\"\U0001f600\":1}"},
	{"text that is not NFC", "A5", "\"e\u0301\""}, {"a needless escape", "A5", `"\u0061"`},
	{"a leading zero", "A1", "01"}, {"NaN", "A1", "NaN"}, {"a comma too many", "A1", "[1,]"},
}

// badTexts may stand anywhere in a string.
var badTexts = []textFault{
	{"a raw control character", "A1", "\x1f"}, {"a raw tab", "A1", "\t"}, {"an unknown escape", "A1", `\x`},
	{"an escaped slash", "A5", `\/`}, {"an escape in capitals", "A5", `\u001F`}, {"a long escape for a short one", "A5", `\u000a`},
	{"an escaped accent", "A5", `\u00e9`}, {"an escaped U+007F", "A5", `\u007f`}, {"an escaped U+2028", "A5", `\u2028`},
	{"an escaped pair of surrogates", "A5", `\ud83d\ude00`}, {"a lone surrogate", "A5", `\ud800`},
	{"a combining accent", "A5", "e\u0301"}, {"a singleton", "A5", "\u212b"}, {"Hangul jamo", "A5", "\u1112\u1161"},
}

func heldValueNeedles(p prober) {
	for turn, f := range badValues {
		p := p.breaking(f.rule)
		for i, s := range append(spots(turn, 3), spot{269, 270}, spot{269, 270}) {
			stack := cycle(valueStacks, i)
			p.ask(fmt.Sprintf("%s among %s, %v", f.name, stack.name, s), func() request { return p.verify(p.heldAround(stack.plant(raw(f.text), s), turn+i)) })
		}
		p.ask(fmt.Sprintf("%s, %d levels down", f.name, deepest), func() request {
			v := any(raw(f.text))
			for level := range deepest {
				v = cycle([]any{obj("a", v), []any{v}}, level)
			}
			return p.verify(p.heldAround(v, turn))
		})
		for kind, holder := range heldKinds {
			p.upTo(1<<17).ask(f.name+" after 66,000 bytes of "+holder, func() request {
				return p.verify(p.heldAround(obj("a", Filler(66_000), "b", raw(f.text)), kind))
			})
		}
	}
}

// heldEndNeedles has bytes around a record, which a reader that trims, or that decodes in pieces, does not see.
func heldEndNeedles(p prober) {
	p = p.breaking("A1")
	for turn, junk := range []string{"\xc3", "\xe2\x82", "\xf0\x9f\x98", "\x00", "\x1a", "\ufeff", "{}"} {
		for _, size := range []int{0, 9000, 70_000} {
			q := p.holdingText(junk).upTo(2*size + 4*leastRecord)
			held := func() string { return p.heldAround(obj("p", Filler(size)), turn) }
			q.ask(fmt.Sprintf("%+q after a record of over %d bytes", junk, size), func() request { return p.verify(held() + junk) })
			if turn >= 3 {
				q.ask(fmt.Sprintf("%+q before a record of over %d bytes", junk, size), func() request { return p.verify(junk + held()) })
			}
		}
	}
}

func heldTextNeedles(p prober) {
	heldEndNeedles(p)
	faults := slices.Clone(badTexts)
	for _, bad := range IllFormed {
		faults = append(faults, textFault{fmt.Sprintf("the bytes %x", bad), "A1", bad})
	}
	for turn, f := range faults {
		p := p.breaking(f.rule).holdingText(f.text)
		for i, s := range textSpots {
			// One fault of each sort goes everywhere, and the others take turns.
			everywhere := slices.Contains([]string{"\x1f", `\/`, "e\u0301", "\x80"}, f.text)
			if !everywhere && (i+turn)%5 != 0 && s != (spot{1100, 1100}) {
				continue
			}
			p.upTo(2*s.Of+4*leastRecord).ask(fmt.Sprintf("%s %v in a string", f.name, s), func() request {
				text := `"` + planted(f.text, s.Index, s.Of) + `"`
				switch i % 4 {
				case 0:
					return p.verify(p.heldAround(obj("a", raw(text)), turn))
				case 1:
					return p.verify(p.heldAround(raw("{"+text+":1}"), turn))
				case 2:
					return p.verifyTree(replaced(p.heldRecord(mainVersion, classSizes{inBoth: 1}), raw(text), "classes", classNames[inBoth], 0, "to"))
				}
				return p.verifyTree(replaced(p.heldEnvelope(mainVersion, 1, 0), raw(text), "nodes", 0, "id"))
			})
		}
	}
}

func heldElementNeedles(p prober) {
	with := func(member string, v any) func(object, int) any {
		return func(e object, _ int) any { return e.With(member, v) }
	}
	foreign := func(member string) func(object, int) any {
		return func(e object, version int) any { return e.With(member, foreignSign(version)) }
	}
	anyClass := func(version, turn int) heldList { return p.heldClass(version, class(turn)%classCount) }
	changed := func(version, _ int) heldList { return p.heldClass(version, changedSign) }
	nodes := func(version, _ int) heldList { return p.heldNodes(version) }
	edges := func(version, _ int) heldList { return p.heldEdges(version) }
	anyList := func(version, turn int) heldList {
		return cycle([]func(int, int) heldList{anyClass, nodes, anyClass, edges}, turn)(version, turn/2)
	}
	strict, lax := p.breaking, func(rule string) prober { return p.on(rule).expecting(verifierCodes[rule]) }
	for turn, f := range []struct {
		name  string
		p     prober
		list  func(version, turn int) heldList
		spoil func(element object, version int) any
	}{
		{"a space", strict("A5"), anyList, func(e object, _ int) any { return raw(strings.Replace(compact(e), ":", ": ", 1)) }},
		{"members out of order", strict("A5"), anyList, func(e object, _ int) any { return reversed(e) }},
		{"a repeated member", strict("A5"), anyList, func(e object, _ int) any { return inserted(e, 0, e[0]) }},
		{"an id that is not NFC", strict("A5", "V3"), anyClass, func(e object, _ int) any { return e.With("to", e.Text("to")+"e\u0301") }},
		{"a float in a label", strict("A5"), nodes, with("labels", obj("a", raw("1.5")))},
		{"a comma too many", strict("A1"), anyList, func(e object, _ int) any { return raw(strings.TrimSuffix(compact(e), "}") + ",}") }},
		{"one more member", strict("A6"), anyClass, with("weight", num(1))},
		{"a node with one more member", strict("A6"), nodes, with("name", "a")},
		{"an edge with a weight", strict("A6"), edges, with("weight", num(1))},
		{"a missing member", strict("A6"), anyList, func(e object, _ int) any { return e.Without("kind") }},
		{"a kind that is no string", strict("A6"), anyList, with("kind", nil)},
		{"an array as labels", strict("A6"), nodes, with("labels", []any{})},
		{"an unknown kind", strict("A7"), anyClass, func(e object, _ int) any { return e.With("kind", e.Text("kind")+"s") }},
		{"a later version's kind of node", strict("A7"), nodes, with("kind", "resource_template")},
		{"an unknown level", strict("A7"), nodes, with("level", "tool")},
		{"an unknown kind of edge", strict("A7"), edges, with("kind", "reads")},
		{"an unknown provenance", strict("A7"), edges, with("provenance", "declare")},
		{"another version's sign", lax("A7"), edges, foreign("sign")},
		{"another version's declared sign", lax("A7"), changed, foreign("declared_sign")},
		{"another version's observed sign", lax("A7"), changed, foreign("observed_sign")},
		{"equal signs", strict("A9"), changed, with("observed_sign", "allow")},
		{"an abstaining sign", strict("A9"), changed, func(e object, version int) any {
			row, _ := versions.OfRecord(version)
			return e.With(cycle([]string{"declared_sign", "observed_sign"}, version), row.Abstain)
		}},
		{"an edge to no node", strict("A9"), edges, func(e object, _ int) any { return e.With("to", e.Text("to")+"0") }},
	} {
		for i, s := range spots(turn, 1) {
			version := heldVersion(i + 1) // the largest is of the main version
			list := f.list(version, turn+i)
			f.p.upTo(stackBytes(s.Of)*5/4).ask(fmt.Sprintf("%s in %s, %v", f.name, list.name, s), func() request {
				return p.verifyTree(list.edited(s.Of, func(l []any) { l[s.Index] = f.spoil(l[s.Index].(object), version) }))
			})
		}
	}
}

func heldPairNeedles(p prober) {
	for turn, at := range append(distant(), [2]spot{{4095, 4100}, {4096, 4100}}) {
		first, second, n := at[0].Index, at[1].Index, at[1].Of
		p := p.upTo(stackBytes(n) * 5 / 4)
		version := heldVersion(turn / 2)
		lists := []heldList{p.heldClass(version, class(turn/2)%classCount), p.heldNodes(version), p.heldEdges(version)}
		if n > haystack {
			lists = lists[:1]
		}
		for _, list := range lists {
			ask := func(fault string, edit func([]any)) {
				p.breaking("A8").ask(fmt.Sprintf("%s in %s, %s", fault, list.name, between(at)), func() request { return p.verifyTree(list.edited(n, edit)) })
			}
			if second == first+1 {
				ask("a swap", func(l []any) { l[first], l[second] = l[second], l[first] })
				if second <= 1024 && second != 1000 {
					ask("a repeat", func(l []any) { l[second] = l[first] })
				}
			}
		}
		if second == first+1 && n <= haystack {
			p.breaking("A5", "V4").ask("members swapped "+between(at), func() request {
				o := keyed(listOf(n, name))
				o[first], o[second] = o[second], o[first]
				return p.verify(p.heldAround(o, turn/2))
			})
			p.breaking("A5", "V4").ask("a member repeated "+between(at), func() request {
				o := keyed(listOf(n, name))
				o[second] = o[first]
				return p.verify(p.heldAround(o, turn/2+1))
			})
		}
	}
	// A block of 2,000, 2,500 or 5,000 ends here too.
	const round = 10_000
	for _, list := range []heldList{p.heldClass(mainVersion, onlyDeclared), p.heldNodes(mainVersion)} {
		p.breaking("A8").upTo(1<<20).ask(fmt.Sprintf("a swap in %s, before index %d", list.name, round), func() request {
			return p.verifyTree(list.edited(round+2, func(l []any) { l[round-1], l[round] = l[round], l[round-1] }))
		})
	}
	heldOrderNeedles(p)
	heldClassNeedles(p)
}

// heldOrderNeedles ends a list with two elements that are in order only to a comparison that cuts a corner.
func heldOrderNeedles(p prober) {
	for _, f := range []struct {
		name    string
		n       int
		ascends [2]string // by UTF-16; by UTF-8 too, unless astral
		astral  bool
	}{
		{"the other encoding's order", 41, [2]string{"\U0001f600", "\uff01"}, true},
		{"the other encoding's order", haystack, [2]string{"\U0001f600", "\uff01"}, true},
		{"the other encoding's order after 1,100 characters", 3, [2]string{Filler(1100) + "\U0001f600", Filler(1100) + "\uff01"}, true},
		{"a swap that shows after 40 characters", 3, [2]string{Filler(40) + "a", Filler(40) + "b"}, false},
		{"a swap that shows after 4,200 characters", 3, [2]string{Filler(4200) + "a", Filler(4200) + "b"}, false},
		{"the order of quoted text", 270, [2]string{"a", "a!"}, false},
		{"the order of escaped text", 270, [2]string{"\n", "A"}, false},
	} {
		p := p.upTo(stackBytes(f.n) * 5 / 4)
		high, low := "z"+f.ascends[1], "z"+f.ascends[0]
		p.breaking("A8", "D7").ask(fmt.Sprintf("%s at the end of %d entries", f.name, f.n), func() request {
			return p.verifyTree(p.heldClass(mainVersion, onlyObserved).edited(f.n, func(l []any) {
				l[f.n-2], l[f.n-1] = obj("from", high, "kind", "read", "to", "a"), obj("from", low, "kind", "read", "to", "a")
			}))
		})
		p.breaking("A5", "V4").ask(fmt.Sprintf("%s at the end of %d members", f.name, f.n), func() request {
			return p.verify(p.heldAround(keyed(append(listOf(f.n-2, name), high, low)), f.n))
		})
		later, earlier := high, low // by UTF-8
		if f.astral {
			later, earlier = low, high
		}
		p.breaking("A8", "G4").ask(fmt.Sprintf("%s at the end of %d nodes", f.name, f.n), func() request {
			return p.verifyTree(p.heldNodes(mainVersion).edited(f.n, func(l []any) { l[f.n-2], l[f.n-1] = heldNode(later), heldNode(earlier) }))
		})
		p.breaking("A8", "G4").ask(fmt.Sprintf("%s at the end of %d edges", f.name, f.n), func() request {
			held := p.heldEnvelope(mainVersion, 1+f.n/4, f.n-2)
			from := name(f.n / 4)
			return p.verifyTree(held.With("nodes", append(held.Array("nodes"), heldNode(earlier), heldNode(later))).
				With("edges", append(held.Array("edges"), heldEdge(from, later), heldEdge(from, earlier))))
		})
	}
}

// heldClassNeedles puts one label in every two classes, of which one or both are large.
func heldClassNeedles(p prober) {
	turn := 0
	for long := range classCount {
		for other := range classCount {
			if other == long {
				continue
			}
			turn++
			version := heldVersion(turn)
			for i, s := range spots(turn, 1) {
				// The other class is as long, or has this one entry.
				index, length := 0, 1
				bothHaystacks := long == changedSign && other == onlyObserved || long == inBoth && other == onlyDeclared
				if i == 0 || i == 2 && bothHaystacks {
					index, length = s.Index, s.Of
				}
				label := fmt.Sprintf("the label %v in %s also in %s, which has %d", s, classNames[long], classNames[other], length)
				p.breaking("A9").upTo(stackBytes(s.Of+length)).ask(label, func() request {
					var sizes classSizes
					sizes[long], sizes[other] = s.Of, length
					return p.verifyTree(replaced(p.heldRecord(version, sizes), entry(s.Index, other, long), "classes", classNames[other], index))
				})
			}
		}
	}
}

func heldRankedNeedles(p prober) {
	type spoiler struct {
		rule  string
		spoil func(list []any, i int)
	}
	edit := func(f func(object) any) func([]any, int) { return func(l []any, i int) { l[i] = f(l[i].(object)) } }
	ranked := []spoiler{
		{"A1", edit(func(e object) any { return e.With("to", raw("NaN")) })},
		{"A5", edit(func(e object) any { return reversed(e) })},
		{"A6", edit(func(e object) any { return e.With("weight", num(1)) })},
		{"A7", edit(func(e object) any { return e.With("kind", "invoked") })},
		{"A8", func(l []any, i int) { l[i], l[i-1] = l[i-1], l[i] }},
		{"A9", edit(func(e object) any { return e.With("observed_sign", "allow") })},
	}
	for i, late := range ranked[:len(ranked)-1] {
		early := ranked[i+1]
		n := haystack
		if late.rule == "A6" {
			n = 4100 // shape and words are the likeliest to be checked a page at a time
		}
		ask := func(list heldList) {
			label := fmt.Sprintf("a fault of %s first and one of %s last, among %d of %s", early.rule, late.rule, n, list.name)
			p.breaking(late.rule, early.rule).needing(protocol.RefusalCodes).upTo(1<<20).ask(label, func() request {
				return p.verifyTree(list.edited(n, func(l []any) {
					early.spoil(l, 1)
					late.spoil(l, n-1)
				}))
			})
		}
		for _, list := range []heldList{p.heldNodes(mainVersion), p.heldEdges(mainVersion)} {
			if late.rule == "A6" || late.rule == "A7" {
				ask(list)
			}
		}
		ask(p.heldClass(mainVersion, changedSign))
	}
}

// heldCountNeedles moves each count just out of its bounds. Every node has an edge, so the lower bounds are met exactly.
func heldCountNeedles(p prober) {
	const labels = 1400 // over 1,000 on each side
	record := sync.OnceValue(func() object {
		links := linksAmong(listOf(600, name), labels)
		var ends []string
		for _, l := range links {
			ends = append(ends, l.from, l.to)
		}
		return recordOf(p.writing(protocol.Diff, mainVersion).wire(slices.Compact(slices.Sorted(slices.Values(ends))), links))
	})
	for _, f := range []struct {
		count string
		from  string // the count that the wrong value is next to
		by    int
	}{
		{"declared_edges", "declared_edges", 1}, {"observed_edges", "observed_edges", 1}, {"declared_and_observed", "declared_and_observed", -1},
		{"declared_and_observed", "declared_and_observed", 1},
		{"declared_endpoint_covered", "declared_endpoint_covered", -1}, {"declared_endpoint_covered", "declared_edges", 1},
		{"observed_endpoint_declared", "observed_endpoint_declared", -1}, {"observed_endpoint_declared", "observed_edges", 1},
		{"declared_nodes", "declared_nodes", -1}, {"observed_nodes", "observed_nodes", -1},
		{"nodes_in_both", "nodes_in_both", -1}, {"nodes_in_both", "observed_nodes", 1}, {"declared_sign_only", "", labels/4 + 1},
	} {
		p.breaking("A10").upTo(1<<18).ask(fmt.Sprintf("%s just out of bounds (%+d), among 1,400 entries", f.count, f.by), func() request {
			coverage := record().Object("coverage").With("observed_sign_only", num(0))
			value, _ := coverage.Int(f.from)
			return p.verifyTree(record().With("coverage", coverage.With(f.count, num(value+f.by))))
		})
	}
}
