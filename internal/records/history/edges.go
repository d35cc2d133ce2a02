package history

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/conform/conform/internal/records/outline"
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
	outline.Label
	Class               string
	FirstSeen, LastSeen time.Time       // the starts of windows
	Records             int             // copies count once
	Signs               []outline.Signs // each way in which its sign changed
	Trend               string          // of drift; see trend

	label       int32
	first       source
	since, last progress // before its first record, and with its last
	pause       progress // the most records of each sort between two of its own
}

// A progress counts the records of a series up to some point.
type progress struct{ observing, silent int }

// Drifts reports whether e is drift, rather than dead authority.
func (e *Edge) Drifts() bool { return e.Class != NeverObserved }

// countEdges sets Edges and Drifting.
func (s *Series) countEdges() {
	h := s.history
	entries := h.reader.Entries.Values
	byEntry := map[int32]*Edge{}
	byClass := map[outline.Entry]*Edge{} // whatever its signs
	var seen progress
	lastDeclaration := int32(none)
	for same := range copies(s.records) {
		r, before := same[0], seen
		if h.isSilent(r) {
			seen.silent++
		} else {
			seen.observing++
		}
		if h.declarationOf(r) != none {
			lastDeclaration = h.declarationOf(r)
		}
		start := r.start.time()
		for n := range h.entriesOf(r) {
			edge := byEntry[n]
			if edge == nil {
				e := outline.Entry{Label: entries[n].Label, Class: entries[n].Class}
				if byClass[e] == nil {
					byClass[e] = &Edge{Label: h.reader.Labels.Values[e.Label], FirstSeen: start, label: e.Label, first: r.source, since: before, last: before}
				}
				edge, byEntry[n] = byClass[e], byClass[e]
				if e.Class == outline.ChangedSign {
					edge.Signs = append(edge.Signs, entries[n].Signs)
				}
			}
			edge.pause.observing = max(edge.pause.observing, before.observing-edge.last.observing)
			edge.pause.silent = max(edge.pause.silent, before.silent-edge.last.silent)
			edge.LastSeen, edge.last = start, seen
			edge.Records++
		}
	}

	declared := h.declared(lastDeclaration)
	for e, edge := range byClass {
		everIn := func(c outline.Class) bool { return byClass[outline.Entry{Label: e.Label, Class: c}] != nil }
		_, isDeclared := slices.BinarySearch(declared, e.Label)
		switch {
		case e.Class == outline.ObservedButUndeclared && isDeclared:
			edge.Class, edge.Trend = Undeclared, "declared"
		case e.Class == outline.ObservedButUndeclared:
			edge.Class, edge.Trend = Undeclared, edge.trend(seen)
		case e.Class == outline.ChangedSign:
			edge.Class, edge.Trend = ChangedSign, edge.trend(seen)
		case !everIn(outline.DeclaredAndObserved) && !everIn(outline.ChangedSign) && !everIn(outline.ObservedButUndeclared):
			edge.Class = NeverObserved
		default:
			continue
		}
		s.Edges = append(s.Edges, edge)
		if edge.Drifts() {
			s.Drifting++
		}
	}
	slices.SortFunc(s.Edges, func(a, b *Edge) int {
		return cmp.Or(slices.Index(classOrder, a.Class)-slices.Index(classOrder, b.Class), a.FirstSeen.Compare(b.FirstSeen), a.Label.Compare(b.Label))
	})
	maps.DeleteFunc(byEntry, func(n int32, _ *Edge) bool { return !entries[n].Class.Drifts() })
	s.drift = byEntry
}

// trend says how drift stands at the end of a series of so many records. Its
// absence counts only in records that observed something, and only beyond the
// pauses that it had anyway.
func (e *Edge) trend(all progress) string {
	const week = 7 // records: what is used weekly is absent from the six between
	before, after, silentAfter := e.since.observing, all.observing-e.last.observing, all.silent-e.last.silent
	switch {
	case after >= max(week, 2*e.pause.observing, silentAfter, all.observing/100):
		return "gone"
	case after > e.pause.observing || silentAfter > e.pause.silent:
		return "unclear"
	case before > e.pause.observing && before >= min(week, e.Records):
		return "new"
	}
	return "lasting"
}

// declared returns the labels of a declaration, in ascending order.
func (h *History) declared(declaration int32) []int32 {
	if declaration == none {
		return nil
	}
	return slices.Collect(unpack([]byte(h.declarations.Values[declaration])))
}
