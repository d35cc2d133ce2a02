// Package history sets verified records in time, and looks across them.
//
// An audit judges each record alone, so it cannot tell that a week is missing or
// that one day stands in the place of another. A history can:
//
//  1. As the audit verifies a record, [History.Inspect] reads its window, its
//     series and its edges (window.go, series.go, entries.go).
//  2. [History.Add] files each record that passed under its series. A series is
//     the records of one system, which should follow each other in time.
//  3. [History.Finish] sorts each series by its windows, and sums up its edges (edges.go).
//  4. [History.Findings] walks them, for holes and double coverage (coverage.go)
//     and for changes of version, key and declaration (changes.go).
//
// A record that failed proves nothing, so it covers no time. A graph envelope
// has no window, and is only counted.
//
// An archive may hold millions of records. So a record is kept as a few numbers
// that refer to shared tables, and findings are made as they are asked for.
package history

import (
	"cmp"
	"encoding/hex"
	"maps"
	"slices"
	"time"

	"github.com/conform/conform/internal/records/audit"
	"github.com/conform/conform/verifier"
)

// Options are the flags that `conform history` adds to those of `conform verify`.
type Options struct {
	StartAt, EndAt string     // JSON pointers into the window
	Unix           string     // "s" or "ms" if times are integers; otherwise they are RFC 3339
	SeriesBy       string     // ByServer, ByFolder, a JSON pointer into the window, or "" for one series
	From, To       *time.Time // the period that should be covered; either may be nil
	Slack          time.Duration
	FailOnDrift    bool
}

// A History collects the results of one audit.
type History struct {
	Options

	// Finish sets these.
	Series []*Series    // in the order of their names
	Counts map[Kind]int // of the findings

	envelopes, failures int // how many of each the audit gave

	series   map[string]*Series
	unplaced []unplaced

	// Records refer to these by position.
	paths        []string
	reasons      []string
	keys         table[*audit.Key]
	declarations table[string] // sets of edges, packed
	labels       labelTable
	packed       []byte // the edges of all records
}

// A record is a diff record that passed and has a place. It holds no pointer,
// so the garbage collector need not look through millions of them.
type record struct {
	window
	source
	digest       [16]byte // half of a SHA-256 is enough to tell copies
	edgesAt      int      // where History.packed has the size of its edges, and then the edges
	declaration  int32
	version, key int16
}

// A source is a file, and a line if it is JSON Lines.
type source struct{ path, line int32 }

// An unplaced is a diff record that passed, but has no window or no series.
type unplaced struct {
	source
	series string
	reason int32
}

// A table numbers distinct values, from zero.
type table[T comparable] struct {
	values  []T
	numbers map[T]int32
}

func (t *table[T]) number(value T) int32 {
	n, known := t.numbers[value]
	if !known {
		if t.numbers == nil {
			t.numbers = map[T]int32{}
		}
		n = int32(len(t.values))
		t.numbers[value], t.values = n, append(t.values, value)
	}
	return n
}

// New starts a history.
func New(o Options) *History {
	return &History{Options: o, series: map[string]*Series{}}
}

// A reading is what Inspect takes from a record's bytes.
type reading struct {
	window
	series, server string
	edges          []entry
	problem        error // why the record has no place
}

// Inspect reads a record while the audit holds its bytes. It is the audit's
// Options.Inspect, and may be called from several goroutines.
func (h *History) Inspect(r *audit.Result, data []byte) any {
	if r.Kind != verifier.Diff {
		return nil
	}
	classes, windowText := split(data)
	var read reading
	var serverProblem, seriesProblem error
	read.edges, read.server, serverProblem = h.labels.read(classes)
	read.series, seriesProblem = h.seriesOf(r, windowText, read.server, serverProblem)
	read.window, read.problem = h.windowOf(windowText)
	read.problem = cmp.Or(read.problem, seriesProblem)
	return &read
}

// Add takes the audit's next result.
func (h *History) Add(r *audit.Result) {
	read, _ := r.Inspected.(*reading)
	switch {
	case !r.OK():
		h.failures++
		if read != nil && read.problem == nil {
			s := h.seriesNamed(read.series)
			s.failed = append(s.failed, claim{read.window, h.sourceOf(r)})
		}
	case r.Kind == verifier.Graph:
		h.envelopes++
	case r.Kind != verifier.Diff: // a file that is no record, whose hash or signature held
	case read.problem != nil:
		h.addUnplaced(r, read)
	default:
		h.place(r, read)
	}
}

func (h *History) place(r *audit.Result, read *reading) {
	rec := record{
		window: read.window, source: h.sourceOf(r), version: int16(r.Version), key: int16(h.keys.number(r.Signer)),
		declaration: h.declarations.number(declarationOf(read.edges)), edgesAt: h.storeEdges(read.edges),
	}
	hex.Decode(rec.digest[:], []byte(r.Hash[:2*len(rec.digest)]))

	s := h.seriesNamed(read.series)
	s.records = append(s.records, rec)
	if read.server != "" && len(s.servers) < serversInHint && !slices.Contains(s.servers, read.server) {
		s.servers = append(s.servers, read.server)
	}
}

func (h *History) addUnplaced(r *audit.Result, read *reading) {
	reason := read.problem.Error()
	if slices.ContainsFunc(read.edges, func(e entry) bool { return e.class().drifts() }) {
		reason += "; it records drift, which is not among the edges: conform show lists it"
	}
	h.unplaced = append(h.unplaced, unplaced{h.sourceOf(r), read.series, appendNew(&h.reasons, reason)})
}

func (h *History) sourceOf(r *audit.Result) source {
	return source{appendNew(&h.paths, r.Path), int32(r.Line)}
}

// appendNew appends s unless it is the last item already, and returns its position.
func appendNew(list *[]string, s string) int32 {
	if n := len(*list); n == 0 || (*list)[n-1] != s {
		*list = append(*list, s)
	}
	return int32(len(*list) - 1)
}

// name returns a record's name, as the audit gives it.
func (h *History) name(s source) string {
	r := audit.Result{Path: h.paths[s.path], Line: int(s.line)}
	return r.Name()
}

// Finish puts the records in order, after the last Add.
func (h *History) Finish() {
	for _, name := range slices.Sorted(maps.Keys(h.series)) {
		if s := h.series[name]; len(s.records) > 0 {
			s.finish()
			h.Series = append(h.Series, s)
		}
	}
	h.Counts = map[Kind]int{}
	for f := range h.Findings() {
		h.Counts[f.Kind]++
	}
}

// Placed counts the records that have a place in a series.
func (h *History) Placed() (n int) {
	for _, s := range h.Series {
		n += s.Len()
	}
	return n
}

// Drifting counts the drifting edges of all series.
func (h *History) Drifting() (n int) {
	for _, s := range h.Series {
		n += s.Drifting
	}
	return n
}

// Shortfall says why there is no history to judge, or returns "".
func (h *History) Shortfall() string {
	if len(h.Series) == 0 && len(h.unplaced) == 0 && h.failures == 0 {
		return "no diff record found to set in time"
	}
	return ""
}

// Failed reports whether a finding, or drift under FailOnDrift, fails the history.
func (h *History) Failed() bool {
	return h.FailOnDrift && h.Drifting() > 0 ||
		slices.ContainsFunc(Kinds, func(k Kind) bool { return k.Fails() && h.Counts[k] > 0 })
}
