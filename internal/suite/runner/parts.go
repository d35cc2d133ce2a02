package runner

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/conform/conform/internal/suite/protocol"
	"github.com/conform/conform/internal/suite/result"
)

// parts sums the results up by operation and version, in the protocol's order.
func (s *Session) parts(results []result.Result) []result.Part {
	summaries := map[string]result.Summary{}
	lacks := map[string][][]string{} // what each of a part's cases lacks
	for i, c := range s.Cases {
		summary := summaries[c.Part]
		summary.Add(results[i].Status)
		summaries[c.Part], lacks[c.Part] = summary, append(lacks[c.Part], s.claims().Lacks(c.Needs))
	}
	op := func(part string) int { return slices.Index(protocol.Everything.Ops, strings.Fields(part)[0]) }
	var parts []result.Part
	for _, name := range slices.SortedFunc(maps.Keys(summaries), func(a, b string) int { return cmp.Or(op(a)-op(b), strings.Compare(a, b)) }) {
		parts = append(parts, result.Part{Name: name, Summary: summaries[name], Unclaimed: unclaimed(lacks[name])})
	}
	return parts
}

// unclaimed says why a part's cases were skipped: the claims that all of them
// lack, such as the part's version, or else the claims that any of them lacks.
func unclaimed(lacks [][]string) []string {
	count := map[string]int{}
	for _, name := range slices.Concat(lacks...) {
		count[name]++
	}
	if all := slices.DeleteFunc(protocol.Everything.Names(), func(name string) bool { return count[name] < len(lacks) }); len(all) > 0 {
		return all
	}
	return slices.DeleteFunc(protocol.Everything.Names(), func(name string) bool { return count[name] == 0 })
}
