package generate

import (
	"fmt"
	"math/big"
	"slices"
	"strings"

	"github.com/conform/conform/internal/suite/protocol"
)

// manyThings is past what 16 bits can count.
const manyThings = 65_540

// milestones returns the short names, among n, on both sides of where an index gains a digit or a byte.
func milestones(n int) (names []string) {
	for _, i := range []int{1, 10, 100, 256, 1000, 10_000, 1 << 15, 1 << 16, n - 1} {
		if i < n {
			names = append(names, shortName(i-1), shortName(i))
		}
	}
	return names
}

func highCounts(p prober) {
	p = p.on("V7").upTo(1 << 20)
	p.upTo(2000).ask("an array of 257 elements", func() request { return p.carry(obj("a", slices.Repeat([]any{nil}, 257))) })
	p.carrying("V7").ask("an array of 131,080 elements", func() request {
		return p.carry(obj("a", listOf(2*manyThings, func(i int) any { return num(i % 7) })))
	})
	p.carrying("V4").ask("an object of 65,540 members", func() request {
		return p.carry(keyed(append(listOf(manyThings-3, shortName), Rivals[:3]...)))
	})
}

func highCountsOfGraph(p prober) {
	highCounts(p)
	// Two indexes and a kind no longer fit 31 bits. Diff has the graph that is past 65,535 nodes.
	p.on("G4").upTo(1<<21).ask("23,200 nodes, with edges among those whose index gains a digit or a byte", func() request {
		g := withIDs(slices.Concat(listOf(23_200, shortName), prefixed("~", Rivals))...)
		ends := milestones(23_200)
		for _, l := range slices.Concat(everyLink(ends, ends), everyLink(prefixed("~", Rivals), ends[:1]), everyLink(ends[:1], prefixed("~", Rivals))) {
			g.edges = append(g.edges, edge(l.from, l.to, l.kind, declared, "deny"))
		}
		return p.encodeGraph(g)
	})
}

func highCountsOfDiff(p prober) {
	p = p.on("D4", "D2").upTo(1 << 23)
	p.upTo(60_000).ask("260 edges on each side", func() request {
		return p.diff(plainGraph(20, 260, declared), plainGraph(20, 260, observed), object{})
	})
	p.upTo(60_000).ask("a node with exactly 256 edges", p.star)
	p.ask("65,540 nodes, with edges whose ends are 65,536 apart", func() request {
		ends := append(milestones(manyThings), shortName(2), shortName(1<<16+1))
		d, o := withIDs(listOf(manyThings, shortName)...), withIDs(ends...)
		for i := range len(ends) * len(ends) {
			from, to := ends[i/len(ends)], cycle(ends, i)
			if i%4 != 0 {
				d.edges = append(d.edges, edge(from, to, "read", declared, "deny"))
			}
			if i%3 != 0 {
				o.edges = append(o.edges, edge(from, to, "read", observed, "deny"))
			}
		}
		return p.diff(d, o, object{})
	})
	p.ask("65,540 observed edges", func() request {
		const nodes = 21_000 // more than a bounded table of ids tends to hold
		all := nodesOf(listOf(nodes, shortName)...)
		edges := listOf(manyThings, func(i int) any { return edge(shortName(i%nodes), shortName(i/nodes), "read", observed, "deny") })
		for _, id := range Rivals {
			all, edges = append(all, node("~"+id)), append(edges, edge("~"+id, "~"+id, "read", observed, "deny"))
		}
		last := edges[manyThings-1].(object).With("provenance", declared)
		return p.diff(graph{nodesOf(last.Text("from"), last.Text("to")), []any{last}}, graph{all, edges}, object{})
	})
}

// star returns a diff in which one node has as many edges as make a byte wrap to zero.
func (p prober) star() request {
	return p.wire(listOf(257, name), listOf(256, func(i int) link { return link{name(0), name(i + 1), "read", onlyDeclared} }))
}

func highCountsHeld(p prober) {
	p.breaking("A10").ask("a count that leaves out a node with exactly 256 edges", func() request {
		record := recordOf(p.writing(protocol.Diff, mainVersion).star())
		return p.verifyTree(replaced(record, num(256), "coverage", "declared_nodes"))
	})
	record := p.heldRecord(mainVersion, classSizes{1, 2, 3, 4})
	for _, m := range record.Object("coverage") {
		for _, bits := range []uint{8, 16, 32, 64} {
			q := p.breaking("A10")
			if strings.HasSuffix(m.Name, "_nodes") {
				q = p.on("A10") // a graph may have any number of nodes that no edge touches
			}
			if bits == 64 {
				q = q.needing(protocol.BigInt)
			}
			q.ask(fmt.Sprintf("2^%d added to %s", bits, m.Name), func() request {
				count, _ := new(big.Int).SetString(compact(m.Value), 10)
				return p.verifyTree(replaced(record, raw(count.SetBit(count, int(bits), 1).String()), "coverage", m.Name))
			})
		}
	}
	p.on("A10").upTo(1<<30).ask("a record of 65,540 entries", func() request {
		return p.verifyTree(p.heldRecord(mainVersion, classSizes{1, manyThings, 1, 1}))
	})
}
