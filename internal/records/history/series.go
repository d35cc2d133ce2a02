package history

import (
	"bytes"
	"cmp"
	"encoding/hex"
	"iter"
	"slices"
	"time"

	"github.com/conform/conform/internal/records/audit"
)

// A Series is the records of one system, in the order of their windows.
type Series struct {
	Name       string
	Start, End time.Time // of all its windows together
	Edges      []*Edge   // those that drifted, and then those never observed
	Drifting   int       // how many of the Edges drifted

	history *History
	records []*record
	failed  []claim
	losses  []loss
	drift   map[int32]*Edge // by entry
	servers []string        // that its records are about, in order
}

// A claim is the window that a record which failed says that it has.
type claim struct {
	window
	source
}

func (h *History) seriesNamed(name string) *Series {
	s := h.series[name]
	if s == nil {
		s = &Series{Name: name, history: h}
		h.series[name] = s
	}
	return s
}

func (s *Series) addServers(servers []string) {
	for _, server := range servers {
		if i, found := slices.BinarySearch(s.servers, server); !found {
			s.servers = slices.Insert(s.servers, i, server)
		}
	}
}

// Len counts the records, copies included.
func (s *Series) Len() int { return len(s.records) }

// compareRecords orders records by their windows. On one window, copies stand
// together, in the order in which they were read.
func compareRecords(a, b *record) int {
	if order := a.window.compare(b.window); order != 0 {
		return order
	}
	return cmp.Or(bytes.Compare(a.digest[:], b.digest[:]), a.source.compare(b.source))
}

func (s *Series) finish() {
	slices.SortFunc(s.records, compareRecords)
	end := s.records[0].end
	for _, r := range s.records {
		end = later(end, r.end)
	}
	s.Start, s.End = s.records[0].start.time(), end.time()
	s.countEdges()
}

// windows yields the records of each window in turn. In a sound series, that is one at a time.
func (s *Series) windows() iter.Seq[[]*record] {
	return runs(s.records, func(a, b *record) bool { return a.window == b.window })
}

// copies yields the records that have the same bytes, together.
func copies(records []*record) iter.Seq[[]*record] {
	return runs(records, func(a, b *record) bool { return a.digest == b.digest })
}

// runs cuts records wherever two neighbours are not alike.
func runs(records []*record, alike func(a, b *record) bool) iter.Seq[[]*record] {
	return func(yield func([]*record) bool) {
		for rest := records; len(rest) > 0; {
			n := 1
			for n < len(rest) && alike(rest[0], rest[n]) {
				n++
			}
			if !yield(rest[:n]) {
				return
			}
			rest = rest[n:]
		}
	}
}

// A Record is what a report shows of one record.
type Record struct {
	Start, End time.Time
	Version    int
	Key        *audit.Key // nil if no signature was checked

	series *Series
	record *record
}

// Records yields the records in the order of their windows.
func (s *Series) Records() iter.Seq[Record] {
	return func(yield func(Record) bool) {
		for _, r := range s.records {
			if !yield(Record{r.start.time(), r.end.time(), int(r.version), s.history.keys.Values[r.key], s, r}) {
				return
			}
		}
	}
}

// Name returns the record's path and, for JSON Lines, its line.
func (r Record) Name() string { return r.series.history.name(r.record.source) }

// Digest returns the SHA-256 of the record's bytes, in hexadecimal.
func (r Record) Digest() string { return hex.EncodeToString(r.record.digest[:]) }

// Drift yields the edges that drifted in r.
func (r Record) Drift() iter.Seq[*Edge] {
	return func(yield func(*Edge) bool) {
		for entry := range r.series.history.entriesOf(r.record) {
			if edge := r.series.drift[entry]; edge != nil && !yield(edge) {
				return
			}
		}
	}
}
