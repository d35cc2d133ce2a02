package generate

import (
	"fmt"
	"slices"
	"strings"

	"github.com/conform/conform/internal/jsontree"
	"github.com/conform/conform/internal/suite/protocol"
)

// Colliding holds the two texts of each of the collisions.
var Colliding = Groups(mapped(collisions, func(c collision) Group {
	return Group{fmt.Sprintf("a collision under %s of "+c.Format, c.Hash, "TEXT"), []string{c.A, c.B}}
}))

// written puts groups to every test of equality: one group at a time, and then
// all of them in a crowd, where a table may take over.
func (groups Groups) written(p prober) {
	for _, g := range groups {
		p.askUnequal(g.Name, Groups{g}, 0)
	}
	p.upTo(1<<20).askUnequal("every group, lengthened", lengthened(groups), 0)
	p.upTo(1<<20).askUnequal("every group, in a crowd", groups, haystack-4*len(groups))
}

// dangling has edges that name a text which is only like a node's id.
func (groups Groups) dangling(p prober) {
	eachPair(groups, func(label string, held, named string, crowd, turn int) {
		p.admitting("G2").expecting("dangling_edge").ask(label, func() request {
			g := plainGraph(crowd, 1, side(turn))
			e := edge(name(0), name(0), "invoke", side(turn), "deny").With(cycle(edgeEnds, turn/2), named)
			return p.admit(graph{append(g.nodes, node(held)), append(g.edges, e)}, side(turn))
		})
	})
}

func (groups Groups) held(p prober) {
	p.upTo(1<<18).holding(protocol.EncodeGraph, mainVersion).askUnequal("every group", groups, 270)
	eachPair(groups, func(label string, held, named string, crowd, turn int) {
		p.breaking("A9").ask(label, func() request {
			ids := slices.Sorted(slices.Values(append(listOf(crowd, name), held)))
			e := heldEdge(name(0), name(0)).With(cycle(edgeEnds, turn/2), named)
			return p.verifyTree(p.envelopeOf(heldVersion(turn), ids, e))
		})
	})
	p.breaking("A10").upTo(1<<20).ask("one node fewer than the ends of every group, in a crowd", func() request {
		ids := append(textsOf(groups), listOf(haystack, name)...)
		links := mapped(ids, func(id string) link { return link{id, id, "read", onlyDeclared} })
		record := recordOf(p.writing(protocol.Diff, mainVersion).wire(ids, links))
		return p.verifyTree(replaced(record, num(len(ids)-1), "coverage", "declared_nodes"))
	})
}

// lengthened returns each group's first two texts with a long ending, since a hash may be kept only for
// long text. A hash that reads from the start collides for them too.
func lengthened(groups []Group) []Group {
	ending := Filler(270)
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
			c := first
			for _, text := range g.Texts {
				ids, links = append(ids, text), append(links, link{text, name(0), "read", c}, link{name(0), text, "read", c})
				c = others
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
	if p.op == protocol.Diff {
		for _, s := range separators {
			p.on("D4").ask(fmt.Sprintf("lists of ids that join to the same text with %+q", s), func() request {
				return p.diff(withIDs("a"+s+"b", "c"), withIDs("a", "b"+s+"c"), object{})
			})
		}
	}
	for _, crowd := range []int{0, 1000} {
		p := p.upTo(crowd * 400)
		p.carrying("V4").ask(fmt.Sprintf("objects whose keys join to the same text, after %d others", crowd), func() request {
			objects := slices.Repeat([]any{obj("b", nil, "a", nil)}, crowd)
			for _, s := range separators {
				objects = append(objects, obj("c"+s+"b", num(1), "a", num(2)), obj("c", num(1), "b"+s+"a", num(2)), obj("c", num(1), "b", num(2), "a", num(3)),
					obj("b"+s+"a", num(1), "c", num(2)), obj("b", num(1), "a"+s+"c", num(2)), []any{"a" + s + "b"}, []any{"a", "b"})
			}
			return p.carry(obj("a", objects))
		})
		if p.op == protocol.EncodeValue {
			continue
		}
		for _, classes := range [][2]class{{inBoth, inBoth}, {onlyDeclared, onlyObserved}} {
			label := fmt.Sprintf("labels that join to the same text, in %s and %s, among %d others", classNames[classes[0]], classNames[classes[1]], crowd)
			p.graphRule("G2 G4", "D1 D7").ask(label, func() request {
				ids := listOf(max(1, crowd/4), name)
				links := linksAmong(ids, crowd)
				ids = append(ids, "a", "c")
				for _, s := range separators {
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
	for _, s := range separators {
		p.on(p.arrayRule()).expecting(differ).strictIfUnordered().ask(fmt.Sprintf("elements whose parts join to the same text with %+q", s), func() request {
			return p.compareEverywhere([]bodyPair{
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
			return p.compareBeforeShuffled(raw(pair.a), raw(pair.b), 70)
		})
	}
	p.askCrowded(firsts, others)
}

func (groups Groups) compared(p prober) {
	p = p.expecting(differ)
	var firsts, others []any
	for _, g := range groups {
		var pairs []bodyPair
		for i, text := range g.Texts[1:] {
			pairs = append(pairs, bodyPair{g.Texts[0], text})
			firsts, others = append(firsts, g.Texts[0]), append(others, text)
			// One difference alone also tells on a program whose paths are not judged.
			place := cycle(valuePlaces, len(firsts))
			p.on("B2").ask(fmt.Sprintf("%s: %+q against %+q, as %s", g.Name, g.Texts[0], text, place.name), func() request {
				return p.compare(place.put(g.Texts[0], false), place.put(g.Texts[i+1], true))
			})
		}
		p.on("B2", p.arrayRule()).ask(g.Name+", as values in every place", func() request { return p.compareEverywhere(pairs) })
		p.on("B5").ask(g.Name+", as a form's values", func() request {
			return p.compare(formOf(byIndex(slices.Repeat(g.Texts[:1], len(g.Texts)))), formOf(byIndex(g.Texts)))
		})
		quoted := slices.ContainsFunc(g.Texts, func(text string) bool { return strings.ContainsAny(text, `.[]"`) })
		p.on("B2", "B5").strictIf(quoted).ask(g.Name+", as keys", func() request { return p.compareKeys(g.Texts) })
		if !quoted {
			p.on("B8").strictIfUnordered().ask(g.Name+", as keys of which one is ignored", func() request {
				return p.compare(keyed(g.Texts), keyed(inserted(g.Texts, 0, "~")), "$."+g.Texts[0], "$.~")
			})
		}
		p.on(p.arrayRule()).ask(g.Name+", before 40 elements in another order", func() request {
			return p.compareBeforeShuffled(g.Texts[0], g.Texts[1], 40)
		})
	}
	p.askCrowded(firsts, others)
	for _, length := range []int{270, 1100} {
		p.on(p.arrayRule(), "B2").upTo(1<<20).ask(fmt.Sprintf("every group, with %d more characters, in every place", length), func() request {
			return p.compareEverywhere(listOf(len(groups), func(i int) bodyPair {
				return bodyPair{groups[i].Texts[0] + Filler(length), groups[i].Texts[1] + Filler(length)}
			}))
		})
	}
}

// askCrowded sets values against others among 1,031 elements that agree.
func (p prober) askCrowded(firsts, others []any) {
	p.on(p.arrayRule(), "B15").strictIfUnordered().ask("every pair, among 1,031 elements", func() request {
		crowd := nameList(haystack)
		own := func(values []any) []any {
			return listOf(len(values), func(i int) any { return obj(name(i), values[i]) })
		}
		return p.compare(obj("bare", slices.Concat(crowd, firsts), "held", own(firsts)), obj("bare", slices.Concat(crowd, others), "held", own(others)))
	})
}
