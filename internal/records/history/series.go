package history

import (
	"bytes"
	"cmp"
	"fmt"
	"iter"
	"path/filepath"
	"slices"
	"time"

	"github.com/conform/conform/internal/jsontree"
	"github.com/conform/conform/internal/records/audit"
)

// The values of Options.SeriesBy that are not pointers.
const (
	ByServer = "server"
	ByFolder = "folder"
)

// A Series is the records of one system, in the order of their windows.
type Series struct {
	Name       string
	Start, End time.Time // of all its windows together
	Windows    int       // how many different ones it has
	Edges      []*Edge   // those that drifted, and then those never observed
	Drifting   int       // how many of the Edges drifted

	history *History
	records []record
	failed  []claim
	edges   map[entry]*Edge
	servers []string // of its records, for hints
}

// A claim is the window that a record which failed says that it has.
type claim struct {
	window
	source
}

// seriesOf returns the name of a record's series.
func (o *Options) seriesOf(r *audit.Result, windowText []byte, server string, serverProblem error) (string, error) {
	switch o.SeriesBy {
	case "":
		return "", nil
	case ByServer:
		return server, serverProblem
	case ByFolder:
		return filepath.ToSlash(filepath.Dir(r.Path)), nil
	}
	value, err := valueAt(windowText, o.SeriesBy, "--series")
	if err != nil {
		return "", err
	}
	switch value.Kind() {
	case 'n':
		return "", fmt.Errorf("%s in its window is null, which names no series", o.SeriesBy)
	case '"':
		return jsontree.Unquote(value), nil
	}
	return string(value), nil
}

func (h *History) seriesNamed(name string) *Series {
	s := h.series[name]
	if s == nil {
		s = &Series{Name: name, history: h}
		h.series[name] = s
	}
	return s
}

// Len counts the records, copies included.
func (s *Series) Len() int { return len(s.records) }

// finish sorts the records by their windows. On one window, copies stand
// together, in the order in which they were read.
func (s *Series) finish() {
	slices.SortFunc(s.records, func(a, b record) int {
		if order := a.window.compare(b.window); order != 0 {
			return order
		}
		return cmp.Or(bytes.Compare(a.digest[:], b.digest[:]), a.source.compare(b.source))
	})
	slices.SortStableFunc(s.failed, func(a, b claim) int { return a.end.compare(b.end) })
	end := s.records[0].end
	for same := range s.windows() {
		end = later(end, same[0].end)
		s.Windows++
	}
	s.Start, s.End = s.records[0].start.time(), end.time()
	s.countEdges()
}

// compare gives the order in which two records were read.
func (s source) compare(t source) int {
	return cmp.Or(cmp.Compare(s.path, t.path), cmp.Compare(s.line, t.line))
}

// windows yields the records of each window in turn. In a sound series, that is one at a time.
func (s *Series) windows() iter.Seq[[]record] {
	return runs(s.records, func(a, b *record) bool { return a.window == b.window })
}

// copies yields the records that have the same bytes, together.
func copies(records []record) iter.Seq[[]record] {
	return runs(records, func(a, b *record) bool { return a.digest == b.digest })
}

// runs cuts records wherever two neighbours are not alike.
func runs(records []record, alike func(a, b *record) bool) iter.Seq[[]record] {
	return func(yield func([]record) bool) {
		for rest := records; len(rest) > 0; {
			n := 1
			for n < len(rest) && alike(&rest[0], &rest[n]) {
				n++
			}
			if !yield(rest[:n]) {
				return
			}
			rest = rest[n:]
		}
	}
}

// A Record is what a timeline shows of one record.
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
		for i := range s.records {
			r := &s.records[i]
			if !yield(Record{r.start.time(), r.end.time(), int(r.version), s.history.keys.values[r.key], s, r}) {
				return
			}
		}
	}
}

// Drift yields the edges that drifted in r.
func (r Record) Drift() iter.Seq[*Edge] {
	return func(yield func(*Edge) bool) {
		for e := range r.series.history.edgesOf(r.record) {
			if e.class().drifts() && !yield(r.series.edges[e]) {
				return
			}
		}
	}
}
