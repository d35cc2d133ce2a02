// Package history sets verified records in time, and looks across them.
//
// An audit judges each record alone, so it cannot tell that a week is missing or
// that one day stands in the place of another. A history can:
//
//  1. As the audit verifies a record, the history reads its window, its series
//     and its edges (reading.go).
//  2. [History.Add] files each record that passed under its series. A series is
//     the records of one system, which should follow each other in time.
//  3. [History.Finish] finds a series for the records that name none (quiet.go),
//     sorts each series by its windows, sums up its edges (edges.go), and sets
//     the records against those of an earlier working paper (previous.go).
//  4. [History.Findings] walks them, for holes and double coverage (coverage.go)
//     and for changes from one window to the next (changes.go, keys.go).
//
// A record that failed proves nothing, so it covers no time. One that could not be
// checked is set in time as it stands: nothing passes then, and a gap would accuse
// the sender of our own want of a key. A graph envelope has no window, and is only counted.
//
// An archive may hold millions of records. So a record is kept as a few numbers
// that refer to shared tables, and findings are made as they are asked for.
package history

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"iter"
	"maps"
	"slices"
	"time"

	"github.com/conform/conform/internal/records/audit"
	"github.com/conform/conform/internal/records/outline"
	"github.com/conform/conform/verifier"
)

// A History collects the results of one audit.
type History struct {
	Options
	Start, End *time.Time // of the period; either may be nil
	Paper      *Paper     // that of Options.Previous, or nil

	// Finish sets these.
	Series []*Series    // in the order of their names
	Counts map[Kind]int // of the findings

	slack                          time.Duration
	envelopes, failures, undecided int // how many of each the audit gave
	dated                          bool
	hints                          []string

	series   map[string]*Series
	quiet    []quiet
	unplaced []unplaced

	// Records refer to these by position.
	paths        []string
	reasons      []string
	keys         outline.Table[*audit.Key]
	declarations outline.Table[string] // sets of labels, packed
	signs        outline.Table[string] // sets of signedLabels, packed
	signedLabels outline.Table[signedLabel]
	reader       outline.Reader
	contents     []content
	packed       []byte // the entries of all contents

	block     []record       // the one that is being filled
	lastEdges *outline.Edges // of the last content
}

// A record is a diff record that passed and has a window. It holds no pointer,
// so the garbage collector need not look through millions of them.
type record struct {
	window
	source
	digest    digest
	content   int32
	signs     int32 // none without its graphs
	key       int16
	version   uint8
	algorithm uint8 // a position in versions.Algorithms, where the stronger come later
}

// A content is what one record, or several in a row, say of their edges.
type content struct {
	end         int   // of its entries in History.packed. They start where those of the last end.
	declaration int32 // none if it has no edges: empty graphs take no declaration back
	silent      bool  // nothing was observed
}

const none = -1

// A digest is the SHA-256 of a record, whatever algorithm the record names.
type digest [sha256.Size]byte

// A source is a file, and a line if it is JSON Lines.
type source struct{ path, line int32 }

// An unplaced is a diff record that passed, but has no window or no series.
type unplaced struct {
	source
	series string
	reason int32
}

// Start starts the history of the audit that a will make, and adds to a what that
// takes. If an option is wrong, the error is an *outline.OptionError.
func Start(a *audit.Options, o Options) (*History, error) {
	h := &History{Options: o, series: map[string]*Series{}}
	err := h.readOptions()
	if err == nil && o.Previous != "" {
		h.Paper, err = h.readPaper(a.FS)
	}
	a.Inspect, a.Digest = h.inspect, true
	return h, err
}

// Add takes the audit's next result.
func (h *History) Add(r *audit.Result) {
	read, _ := r.Inspected.(*reading)
	h.dated = h.dated || read != nil && read.dated
	switch {
	case r.Undecided() && read != nil && read.problem == nil:
		h.undecided++
		h.place(r, read)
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
	if len(read.edges.Entries) == 0 {
		h.addQuiet(r, read)
		return
	}
	s := h.seriesNamed(read.series)
	s.records = append(s.records, h.keep(r, read))
	s.addServers(read.edges.Servers)
}

// keep stores a record. Blocks are never copied, as one growing slice would be.
func (h *History) keep(r *audit.Result, read *reading) *record {
	const blockSize = 4096
	if len(h.block) == cap(h.block) {
		h.block = make([]record, 0, blockSize)
	}
	if read.edges != h.lastEdges {
		h.lastEdges, h.packed = read.edges, pack(h.packed, read.edges.Entries)
		c := content{len(h.packed), none, !read.edges.Observed}
		if len(read.edges.Entries) > 0 {
			c.declaration = h.declarations.Number(string(pack(make([]byte, 0, 64), read.edges.Declared)))
		}
		h.contents = append(h.contents, c)
	}
	rec := read.record
	rec.source, rec.key = h.sourceOf(r), int16(h.keys.Number(r.Signer))
	rec.content, rec.signs = int32(len(h.contents)-1), h.signsOf(read.signs)
	h.block = append(h.block, rec)
	return &h.block[len(h.block)-1]
}

// pack appends numbers to packed, in a byte or two each.
func pack(packed []byte, numbers []int32) []byte {
	for _, n := range numbers {
		packed = binary.AppendUvarint(packed, uint64(n))
	}
	return packed
}

func unpack(packed []byte) iter.Seq[int32] {
	return func(yield func(int32) bool) {
		for rest := packed; len(rest) > 0; {
			n, size := binary.Uvarint(rest)
			if !yield(int32(n)) {
				return
			}
			rest = rest[size:]
		}
	}
}

// entriesOf yields a record's entries, as positions in the reader's table.
func (h *History) entriesOf(r *record) iter.Seq[int32] {
	start := 0
	if r.content > 0 {
		start = h.contents[r.content-1].end
	}
	return unpack(h.packed[start:h.contents[r.content].end])
}

func (h *History) declarationOf(r *record) int32 { return h.contents[r.content].declaration }
func (h *History) isSilent(r *record) bool       { return h.contents[r.content].silent }

func (h *History) addUnplaced(r *audit.Result, read *reading) {
	reason := read.problem.Error()
	if read.edges.Drifts {
		reason += "; it records drift, which is not among the edges"
	}
	h.unplaced = append(h.unplaced, unplaced{h.sourceOf(r), read.series, appendNew(&h.reasons, reason)})
	h.addHint(read.hint)
}

func (h *History) sourceOf(r *audit.Result) source {
	return source{appendNew(&h.paths, r.Path), int32(r.Line)}
}

// compare gives the order in which two records were read.
func (s source) compare(t source) int {
	return cmp.Or(cmp.Compare(s.path, t.path), cmp.Compare(s.line, t.line))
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

// Finish puts the records in order, after the last Add. It calls fail for each
// record that passed the audit, and that the keyring forbids now that its series is known.
func (h *History) Finish(fail func(*audit.Result, audit.Failure)) {
	h.placeQuiet(fail)
	for _, name := range slices.Sorted(maps.Keys(h.series)) {
		s := h.series[name]
		slices.SortStableFunc(s.failed, func(a, b claim) int { return a.end.compare(b.end) })
		if len(s.records) > 0 {
			s.finish()
			h.Series = append(h.Series, s)
		}
	}
	if h.Paper != nil {
		h.compareWithPaper()
	}
	h.Counts = map[Kind]int{}
	for f := range h.Findings() {
		h.Counts[f.Kind]++
	}
}

// Dated reports whether some record's window has a start, readable or not.
func (h *History) Dated() bool { return h.dated }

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
