package connectome

import (
	"cmp"
	"slices"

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
	return cmp.Or(cmp.Compare(a.from, b.from), cmp.Compare(a.to, b.to), cmp.Compare(a.kind, b.kind))
}

// sortLinks sorts by (from, to, kind, provenance) in linear time: one stable
// pass for each field, the least significant first.
func sortLinks(links []link, ids int) {
	spare := make([]link, len(links))
	distribute(spare, links, len(versions.Provenances), func(l link) int { return int(l.provenance) })
	distribute(links, spare, len(versions.EdgeKinds), func(l link) int { return int(l.kind) })
	distribute(spare, links, ids, func(l link) int { return int(l.to) })
	distribute(links, spare, ids, func(l link) int { return int(l.from) })
}

// distribute is a counting sort of src into dst, by keys below n.
func distribute(dst, src []link, n int, key func(link) int) {
	next := make([]int, n+1)
	for _, l := range src {
		next[key(l)+1]++
	}
	for k := range n {
		next[k+1] += next[k]
	}
	for _, l := range src {
		k := key(l)
		dst[next[k]] = l
		next[k]++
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

// quoteAll returns the bytes of each id.
func quoteAll(ids []string) [][]byte {
	quoted := make([][]byte, len(ids))
	for i, id := range ids {
		// Admission has checked that the id has bytes.
		quoted[i], _ = canonical.Append(slices.Grow([]byte(nil), len(id)+2), id)
	}
	return quoted
}
