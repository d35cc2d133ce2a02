package generate

import (
	"fmt"
	"slices"
	"strings"

	"github.com/conform/conform/internal/jsontree"
	"github.com/conform/conform/internal/suite/protocol"
)

var equality = []topic{
	equalityTopic("look-alike", "Texts that only look alike are taken for equal, because they are decoded, folded or tidied first.", LookAlikes),
	equalityTopic("collision", "Texts are taken for equal because their hashes are.", collisionGroups()),
	{kind: "look-alike", name: "joins", why: "Fields are joined into one key, so that text can move from one field to the next unseen.",
		write: joins, verify: verifying(joins, protocol.Diff), compare: joinsCompared},
	{kind: "collision", name: "values", why: "Values are taken for equal because the host's equality, or a digest of their parts, says so.",
		write: confusableValues, verify: verifying(confusableValues, protocol.Diff), compare: confusableValuesCompared},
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
		for _, g := range groups {
			for i, text := range g.Texts {
				c := map[bool]class{true: first, false: others}[i == 0]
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

// valuePlaces are the places in which compare sets one value against another.
var valuePlaces = []struct {
	name string
	put  func(v any, candidate bool) any
}{
	{"members", func(v any, _ bool) any { return obj("v", v) }},
	{"elements", func(v any, candidate bool) any {
		if candidate {
			return []any{v, "y", "x"}
		}
		return []any{v, "x", "y"}
	}},
	{"members of elements", func(v any, _ bool) any { return []any{obj("v", v), "x"} }},
	{"members of documents", func(v any, _ bool) any { return compact(obj("v", v)) }},
}

// compareEverywhere sets each pair against each other in every one of the valuePlaces.
func (p prober) compareEverywhere(pairs [][2]any) request {
	var baseline, candidate object
	for i, pair := range pairs {
		for j, place := range valuePlaces {
			key := fmt.Sprint("p", i, "-", j)
			baseline = append(baseline, jsontree.Member{Name: key, Value: place.put(pair[0], false)})
			candidate = append(candidate, jsontree.Member{Name: key, Value: place.put(pair[1], true)})
		}
	}
	return p.compare(baseline, candidate)
}

// compareKeys gives the first key to the baseline and the others to the candidate,
// and then all to both, in an object and in a form.
func (p prober) compareKeys(keys []string) request {
	same := func(keys []string) object {
		return listOf(len(keys), func(i int) jsontree.Member { return jsontree.Member{Name: keys[i], Value: true} })
	}
	bodies := listOf(2, func(i int) object {
		own := same([][]string{keys[:1], keys[1:]}[i])
		all := []object{keyed(keys), reversed(keyed(keys))}[i]
		return obj("one", own, "all", all, "one-form", formOf(own)+"&~=1", "all-form", formOf(all))
	})
	return p.compare(bodies[0], bodies[1])
}

func (p prober) askUnequalCompared(groups []Group) {
	p = p.expecting(differ)
	var firsts, others []any
	for _, g := range groups {
		var pairs [][2]any
		for i, text := range g.Texts[1:] {
			pairs = append(pairs, [2]any{g.Texts[0], text})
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
			p.on("B8").strictIf(p.unordered()).ask(g.Name+", as keys of which one is ignored", func() request {
				return p.compare(keyed(g.Texts), keyed(inserted(g.Texts, 0, "~")), "$."+g.Texts[0], "$.~")
			})
		}
		p.on(p.arrayRule()).ask(g.Name+", before 40 elements in another order", func() request {
			list := listOf(40, func(i int) any { return name(i) })
			return p.compare(inserted(list, 0, any(g.Texts[0])), inserted(scattered(list), 0, any(g.Texts[1])))
		})
	}
	p.askCrowded(firsts, others)
}

// askCrowded sets values against others among 1,031 elements that agree.
func (p prober) askCrowded(firsts, others []any) {
	p.on(p.arrayRule(), "B15").strictIf(p.unordered()).ask("every pair, among 1,031 elements", func() request {
		crowd := listOf(haystack, func(i int) any { return name(i) })
		own := func(values []any) []any {
			return listOf(len(values), func(i int) any { return obj(name(i), values[i]) })
		}
		return p.compare(obj("bare", slices.Concat(crowd, firsts), "held", own(firsts)), obj("bare", slices.Concat(crowd, others), "held", own(others)))
	})
}

func joins(p prober) {
	for _, crowd := range []int{0, 1000} {
		p := p.upTo(crowd * 400)
		p.carrying("V4").ask(fmt.Sprintf("objects whose keys join to the same text, after %d others", crowd), func() request {
			objects := slices.Repeat([]any{obj("b", nil, "a", nil)}, crowd)
			for _, s := range Separators {
				objects = append(objects, obj("c"+s+"b", num(1), "a", num(2)), obj("c", num(1), "b"+s+"a", num(2)), obj("c", num(1), "b", num(2), "a", num(3)),
					obj("a"+s+"b", num(1), "c", num(2)), obj("a", num(1), "b"+s+"c", num(2)), []any{"a" + s + "b"}, []any{"a", "b"})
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
				if len(pair.b) < 16 || pair.b[0] != '2' { // the others need a tag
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

// A Forgery makes a wrong hash out of the right one, as bytes or as digits.
type Forgery struct {
	Name  string
	Forge func(hash string) string
}

// Forgeries are the wrong hashes that a comparison by sums, by xor or as numbers takes for right.
var Forgeries = forgeries()

func forgeries() []Forgery {
	const digits = "0123456789abcdef"
	// shift changes the digit at an index, which is counted from the end if it is below zero.
	shift := func(hash string, i int, change func(int) int) string {
		i = (i + len(hash)) % len(hash)
		return hash[:i] + string(digits[change(strings.IndexByte(digits, hash[i]))&15]) + hash[i+1:]
	}
	all := []Forgery{
		{"reversed", func(h string) string { return string(reversed([]byte(h))) }},
		{"with its halves swapped", func(h string) string { return h[len(h)/2:] + h[:len(h)/2] }},
		{"with a zero before it", func(h string) string { return "0" + h }},
		{"with a zero byte before it", func(h string) string { return "00" + h }},
		{"with a digit after it", func(h string) string { return h + "0" }},
		{"twice", func(h string) string { return h + h }},
		{"with 256 more digits", func(h string) string { return h + strings.Repeat("0", 256) }},
	}
	for _, apart := range []int{1, 2, 4, 8, 16, 32} {
		all = append(all, Forgery{fmt.Sprintf("with two groups of %d digits swapped", apart), func(h string) string {
			at := 0
			for h[at:at+apart] == h[at+apart:at+2*apart] {
				at += 2 * apart
			}
			return h[:at] + h[at+apart:at+2*apart] + h[at:at+apart] + h[at+2*apart:]
		}}, Forgery{fmt.Sprintf("with one bit flipped in two digits %d apart", apart), func(h string) string {
			// The flip must be the same in the digits' values and in their ASCII codes.
			at := 0
			for h[at] > '9' || h[at+apart] > '9' {
				at++
			}
			flip := func(d int) int { return d ^ 1 }
			return shift(shift(h, at, flip), at+apart, flip)
		}}, Forgery{fmt.Sprintf("with one digit raised and one lowered, %d apart", apart), func(h string) string {
			at := 0
			for strings.ContainsRune("9f", rune(h[at])) || strings.ContainsRune("0a", rune(h[at+apart])) {
				at++
			}
			return shift(shift(h, at, func(d int) int { return d + 1 }), at+apart, func(d int) int { return d - 1 })
		}})
	}
	return all
}

func claimedHashes(p prober) {
	for _, p := range p.algorithms() {
		p = p.breaking("A4")
		held := func(turn int) string { return p.heldAround(object{}, turn) }
		for turn, f := range Forgeries {
			p.ask("the hash "+f.Name, func() request { return claim(held(turn), f.Forge(p.digest(held(turn)))) })
		}
		for i := range len(p.digest("")) {
			p.ask(fmt.Sprintf("the hash with digit %d changed", i), func() request {
				hash := []byte(p.digest(held(i)))
				hash[i] = map[bool]byte{true: '1', false: '0'}[hash[i] == '0']
				return claim(held(i), string(hash))
			})
		}
		p.ask("the hash without its leading zeros", func() request {
			for i := 0; ; i++ {
				if held := p.heldAround(obj("n", num(i)), 0); p.digest(held)[0] == '0' {
					return claim(held, strings.TrimLeft(p.digest(held), "0"))
				}
			}
		})
		for _, size := range []int{1100, 66_000} {
			for _, at := range []int{0, size / 2, size} {
				p.upTo(size+leastRecord*2).ask(fmt.Sprintf("the hash of bytes that differ at %d of %d", at, size), func() request {
					return claim(p.heldAround(obj("p", planted("!", at, size)), 0), p.digest(p.heldAround(obj("p", planted("?", at, size)), 0)))
				})
			}
		}
	}
}
