package generate

import (
	"fmt"
	"slices"

	"github.com/conform/conform/internal/jsontree"
	"github.com/conform/conform/internal/suite/protocol"
)

var equality = []topic{
	equalityTopic("look-alike", "Texts that only look alike are taken for equal, because they are decoded, folded or tidied first.", LookAlikes),
	equalityTopic("collision", "Texts are taken for equal because their hashes are.", collisionGroups()),
	{kind: "look-alike", name: "joins", why: "Fields are joined into one key, so that text can move from one field to the next unseen.",
		write: joins, verify: verifying(joins, protocol.Diff), compare: joinsCompared},
	{kind: "look-alike", name: "words", why: "A word is trimmed, folded, matched in part or looked up in the wrong list.",
		write: almostWords, verify: almostWordsHeld},
	{kind: "look-alike", name: "names", why: "A member is tidied or left out because its name suggests what it means.",
		write: tellingMembers, verify: verifying(tellingMembers, protocol.Diff), compare: tellingMembersCompared},
	{kind: "look-alike", name: "extras", why: "A member too many goes unseen, because of its name or its value.",
		verify: extraMembersHeld},
	{kind: "collision", name: "values", why: "Values are taken for equal because the host's equality, or a digest of their parts, says so.",
		write: confusableValues, verify: verifying(confusableValues, protocol.Diff), compare: confusableValuesCompared},
	{kind: "collision", name: "siblings", why: "A value is given the bytes, or spared the checks, of one beside it that the host takes for equal.",
		write: alikeSiblings, unsampled: true},
	{kind: "collision", name: "claimed-hash", why: "A claimed hash is compared in part, as a number, or by a sum or an xor of its parts.",
		verify: claimedHashes},
}

func collisionGroups() []Group {
	return listOf(len(Collisions), func(i int) Group {
		c := Collisions[i]
		return Group{fmt.Sprintf("a collision under %s of "+c.Format, c.Hash, "TEXT"), []string{c.A, c.B}}
	})
}

// equalityTopic puts groups of unequal texts to every test of equality: one
// group at a time, and then all of them in a crowd, where a table may take over.
func equalityTopic(kind, why string, groups []Group) topic {
	write := func(p prober) {
		for _, g := range groups {
			p.askUnequal(g.Name, []Group{g}, 0)
		}
		p.upTo(1<<20).askUnequal("every group, lengthened", lengthened(groups), 0)
		p.upTo(1<<20).askUnequal("every group, in a crowd", groups, haystack-4*len(groups))
		if p.op != protocol.EncodeValue {
			eachPair(groups, func(label string, held, named string, crowd, turn int) {
				p.admitting("G2").expecting("dangling_edge").ask(label, func() request {
					g := plainGraph(crowd, 1, side(turn))
					e := edge(name(0), name(0), "invoke", side(turn), "deny").With(cycle([]string{"from", "to"}, turn/2), named)
					return p.admit(graph{append(g.nodes, node(held)), append(g.edges, e)}, side(turn))
				})
			})
		}
	}
	verify := func(p prober) {
		write(p.holding(protocol.Diff, mainVersion))
		p.upTo(1<<18).holding(protocol.EncodeGraph, mainVersion).askUnequal("every group", groups, 270)
		eachPair(groups, func(label string, held, named string, crowd, turn int) {
			p.breaking("A9").ask(label, func() request {
				ids := slices.Sorted(slices.Values(append(listOf(crowd, name), held)))
				e := heldEdge(name(0), name(0)).With(cycle([]string{"from", "to"}, turn/2), named)
				nodes := listOf(len(ids), func(i int) any { return heldNode(ids[i]) })
				return p.verify(compact(p.heldEnvelope(heldVersion(turn), 1, 0).With("nodes", nodes).With("edges", []any{e})))
			})
		})
		p.breaking("A10").upTo(1<<20).ask("one node fewer than the ends of every group, in a crowd", func() request {
			ids := append(textsOf(groups), listOf(haystack, name)...)
			links := listOf(len(ids), func(i int) link { return link{ids[i], ids[i], "read", onlyDeclared} })
			record := parsed(solve(p.writing(protocol.Diff, mainVersion).wire(ids, links)).Bytes)
			return p.verify(compact(replaced(record, num(len(ids)-1), "coverage", "declared_nodes")))
		})
	}
	return topic{kind: kind, name: "texts", why: why, write: write, verify: verify, compare: func(p prober) { p.askUnequalCompared(groups) }}
}

// lengthened returns each group's first two texts with a long ending, since a hash may be kept only for
// long text. A hash that reads from the start collides for them too.
func lengthened(groups []Group) []Group {
	ending := filler(270)
	return listOf(len(groups), func(i int) Group {
		return Group{groups[i].Name, []string{groups[i].Texts[0] + ending, groups[i].Texts[1] + ending}}
	})
}

func textsOf(groups []Group) (texts []string) {
	for _, g := range groups {
		texts = append(texts, g.Texts...)
	}
	return texts
}

// eachPair yields an id that a graph holds and one that its edge names: each
// group's first text with each other, both ways round, and for many groups among many nodes too.
func eachPair(groups []Group, yield func(label string, held, named string, crowd, turn int)) {
	turn := 0
	pair := func(g Group, held, named string, crowd int) {
		yield(fmt.Sprintf("%s: an edge names %+q, and one of %d nodes is %+q", g.Name, named, crowd+1, held), held, named, crowd, turn)
		turn++
	}
	for _, g := range groups {
		for _, other := range g.Texts[1:] {
			pair(g, g.Texts[0], other, 1)
		}
		pair(g, g.Texts[1], g.Texts[0], 1)
		if len(g.Texts) == 2 || turn%2 == 0 {
			pair(g, g.Texts[0], g.Texts[1], 260)
		}
	}
}

// askUnequal writes texts as keys, as values, as ids on one side, and as ids on opposite sides.
func (p prober) askUnequal(label string, groups []Group, crowd int) {
	p.carrying("V4").ask(label+", as keys and values", func() request {
		// Each is also seen before a decomposed accent, since a cache may hold only what NFC changes.
		texts := textsOf(groups)
		for _, text := range texts {
			texts = append(texts, text+"e\u0301")
		}
		o := keyed(reversed(append(texts, listOf(crowd, name)...)))
		return p.carry(o.With("~values", jsontree.Strings(slices.Concat(texts, texts))))
	})
	if p.op == protocol.EncodeValue {
		return
	}
	wire := func(first, others class) request {
		ids := listOf(max(1, crowd/3), name)
		links := linksAmong(ids, crowd)
		if len(groups) > 1 {
			ids = append(ids, "e\u0301") // with an id that NFC changes, all may go through a table of new names
		}
		for _, g := range groups {
			for i, text := range g.Texts {
				c := either(i == 0, first, others)
				ids, links = append(ids, text), append(links, link{text, name(0), "read", c}, link{name(0), text, "read", c})
			}
		}
		return p.wire(ids, links)
	}
	p.graphRule("G2 G4", "D1 G2").ask(label+", as ids of one graph", func() request { return wire(inBoth, inBoth) })
	if p.op == protocol.Diff {
		p.on("D1", "D4").ask(label+", one declared and the others observed", func() request { return wire(onlyDeclared, onlyObserved) })
		if crowd == 0 {
			p.on("D1", "D4").ask(label+", one observed and the others declared", func() request { return wire(onlyObserved, onlyDeclared) })
		}
	}
}

func joins(p prober) {
	for _, s := range Separators {
		if p.op != protocol.Diff {
			break
		}
		p.on("D4").ask(fmt.Sprintf("lists of ids that join to the same text with %+q", s), func() request {
			return p.diff(graph{nodes: []any{node("a" + s + "b"), node("c")}}, graph{nodes: []any{node("a"), node("b" + s + "c")}}, object{})
		})
	}
	for _, crowd := range []int{0, 1000} {
		p := p.upTo(crowd * 400)
		p.carrying("V4").ask(fmt.Sprintf("objects whose keys join to the same text, after %d others", crowd), func() request {
			objects := slices.Repeat([]any{obj("b", nil, "a", nil)}, crowd)
			for _, s := range Separators {
				objects = append(objects, obj("c"+s+"b", num(1), "a", num(2)), obj("c", num(1), "b"+s+"a", num(2)), obj("c", num(1), "b", num(2), "a", num(3)),
					obj("b"+s+"a", num(1), "c", num(2)), obj("b", num(1), "a"+s+"c", num(2)), []any{"a" + s + "b"}, []any{"a", "b"})
			}
			return p.carry(obj("a", objects))
		})
		if p.op == protocol.EncodeValue {
			continue
		}
		for _, classes := range [][2]class{{inBoth, inBoth}, {onlyDeclared, onlyObserved}} {
			p.graphRule("G2 G4", "D1 D7").ask(fmt.Sprintf("labels that join to the same text, in %s and %s, among %d others", classNames[classes[0]], classNames[classes[1]], crowd), func() request {
				ids := listOf(max(1, crowd/4), name)
				links := linksAmong(ids, crowd)
				ids = append(ids, "a", "c")
				for _, s := range Separators {
					ids = append(ids, "a"+s+"b", "b"+s+"c")
					links = append(links, link{"a" + s + "b", "c", "read", classes[0]}, link{"a", "b" + s + "c", "read", classes[1]})
				}
				// A key may also be blind to direction.
				return p.wire(ids, append(links, link{"a", "c", "read", classes[0]}, link{"c", "a", "read", classes[1]}))
			})
		}
	}
}

func joinsCompared(p prober) {
	for _, s := range Separators {
		p.on(p.arrayRule()).expecting(differ).strictIf(p.unordered()).ask(fmt.Sprintf("elements whose parts join to the same text with %+q", s), func() request {
			return p.compareEverywhere([][2]any{
				{[]any{"a" + s + "b", "c"}, []any{"a", "b" + s + "c"}}, {[]any{"a" + s + "b"}, []any{"a", "b"}},
				{"k=a" + s + "b&j=1", "k=a&k=b&j=1"},
			})
		})
	}
}

func confusableValues(p prober) {
	for _, times := range []int{1, 30} {
		p.carrying("V7").ask(fmt.Sprintf("values that a memo could confuse, %d times over", times), func() request {
			var values []any
			for _, pair := range unequalValues {
				if pair.b != pythonModulus { // it would need a tag
					values = append(values, parsed(pair.a), parsed(pair.b))
				}
			}
			return p.carry(obj("a", slices.Repeat(values, times)))
		})
	}
}

func confusableValuesCompared(p prober) {
	p = p.expecting(differ)
	var firsts, others []any
	for _, pair := range unequalValues {
		firsts, others = append(firsts, raw(pair.a)), append(others, raw(pair.b))
		p := p.on("B2", p.arrayRule()).strictIf(pair.strict && p.unordered())
		for _, place := range valuePlaces[:2] {
			p.ask(fmt.Sprintf("%s against %s, as %s", pair.a, pair.b, place.name), func() request {
				return p.compare(place.put(raw(pair.a), false), place.put(raw(pair.b), true))
			})
		}
		p.ask(fmt.Sprintf("%s against %s, before 70 elements in another order", pair.a, pair.b), func() request {
			list := listOf(70, func(i int) any { return name(i) })
			return p.compare(inserted(list, 0, any(raw(pair.a))), inserted(scattered(list), 0, any(raw(pair.b))))
		})
	}
	p.askCrowded(firsts, others)
}
