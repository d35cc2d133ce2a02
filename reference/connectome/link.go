package connectome

import (
	"cmp"

	"github.com/conform/conform/internal/versions"
	"github.com/conform/conform/reference/canonical"
)

// A link is an edge in numbers, so that ids are compared and quoted once per
// node rather than once per edge. Its ends index a list of ids, and its words
// their vocabularies, of which kinds and provenances are in ascending order.
type link struct {
	from, to               int32
	given                  int32 // its index among the caller's edges
	kind, provenance, sign uint8
}

func compareLabels(a, b link) int {
	switch {
	case a.from != b.from:
		return cmp.Compare(a.from, b.from)
	case a.to != b.to:
		return cmp.Compare(a.to, b.to)
	}
	return cmp.Compare(a.kind, b.kind)
}

// sortLinks sorts by (from, to, kind, provenance) in linear time, with two
// stable counting sorts: by the last three fields as one number, then by from.
func sortLinks(links []link, ids int) {
	kinds, provenances := len(versions.EdgeKinds), len(versions.Provenances)
	rest := func(l link) int { return (int(l.to)*kinds+int(l.kind))*provenances + int(l.provenance) }
	nextByRest, nextByFrom := make([]int32, ids*kinds*provenances), make([]int32, ids)
	for _, l := range links {
		nextByRest[rest(l)]++
		nextByFrom[l.from]++
	}
	countsToOffsets(nextByRest)
	countsToOffsets(nextByFrom)
	byRest := make([]link, len(links))
	for _, l := range links {
		byRest[nextByRest[rest(l)]] = l
		nextByRest[rest(l)]++
	}
	for _, l := range byRest {
		links[nextByFrom[l.from]] = l
		nextByFrom[l.from]++
	}
}

// countsToOffsets replaces each count with the sum of those before it.
func countsToOffsets(counts []int32) {
	var sum int32
	for i, count := range counts {
		counts[i], sum = sum, sum+count
	}
}

// sortBy renumbers the edges' ends by their places in sorted, which holds all
// of the graph's ids, and sorts the edges. It returns each node's new number.
func (g *admitted) sortBy(sorted []string) []int32 {
	numbers, _ := number(sorted)
	renumbered := make([]int32, len(g.ids))
	for i, id := range g.ids {
		renumbered[i] = numbers[id]
	}
	for i, l := range g.edges {
		g.edges[i].from, g.edges[i].to = renumbered[l.from], renumbered[l.to]
	}
	sortLinks(g.edges, len(sorted))
	return renumbered
}

// quotedIDs holds the bytes of each id, side by side so that they stay in the processor's cache.
type quotedIDs struct {
	bytes  []byte
	starts []int // by id, and the end of the last
}

func quoteAll(ids []string) quotedIDs {
	q := quotedIDs{starts: make([]int, len(ids)+1)}
	for i, id := range ids {
		q.bytes, _ = canonical.Append(q.bytes, id) // admission has checked that the id has bytes
		q.starts[i+1] = len(q.bytes)
	}
	return q
}

func (q quotedIDs) of(id int32) []byte { return q.bytes[q.starts[id]:q.starts[id+1]] }
