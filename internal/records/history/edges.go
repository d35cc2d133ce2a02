package history

import (
	"cmp"
	"slices"
	"time"
)

// The classes of an Edge.
const (
	Undeclared    = "observed_but_undeclared"
	ChangedSign   = "changed_sign"
	NeverObserved = "never_observed" // declared in some record of the series, and observed in none
)

var classOrder = []string{Undeclared, ChangedSign, NeverObserved}

// An Edge sums up the records of a series that have one label in one class.
type Edge struct {
	Label
	Class               string
	FirstSeen, LastSeen time.Time // the starts of windows
	Records             int       // copies count once

	first source
}

// Drifts reports whether e is drift, rather than dead authority.
func (e *Edge) Drifts() bool { return e.Class != NeverObserved }

// countEdges sets Edges and Drifting.
func (s *Series) countEdges() {
	all := map[entry]*Edge{}
	for same := range copies(s.records) {
		r := &same[0]
		start := r.start.time()
		for e := range s.history.edgesOf(r) {
			edge := all[e]
			if edge == nil {
				edge = &Edge{Label: s.history.labels.values[e.label()], FirstSeen: start, first: r.source}
				all[e] = edge
			}
			edge.LastSeen = start
			edge.Records++
		}
	}

	s.edges = map[entry]*Edge{}
	for e, edge := range all {
		everIn := func(c class) bool { return all[newEntry(e.label(), c)] != nil }
		switch {
		case e.class() == observedButUndeclared:
			edge.Class = Undeclared
		case e.class() == changedSign:
			edge.Class = ChangedSign
		case !everIn(declaredAndObserved) && !everIn(changedSign) && !everIn(observedButUndeclared):
			edge.Class = NeverObserved
		default:
			continue
		}
		s.Edges, s.edges[e] = append(s.Edges, edge), edge
		if edge.Drifts() {
			s.Drifting++
		}
	}
	slices.SortFunc(s.Edges, func(a, b *Edge) int {
		return cmp.Or(slices.Index(classOrder, a.Class)-slices.Index(classOrder, b.Class), a.FirstSeen.Compare(b.FirstSeen), a.Label.compare(b.Label))
	})
}

// Trend says how a drifting edge stands at the two ends of its series: "gone" if
// the last window lacks it, or else "new" if the first does, or else "lasting".
func (s *Series) Trend(e *Edge) string {
	switch {
	case e.LastSeen.Before(s.records[len(s.records)-1].start.time()):
		return "gone"
	case e.FirstSeen.After(s.Start):
		return "new"
	}
	return "lasting"
}
