package report

import (
	"cmp"
	_ "embed"
	"fmt"
	"io"
	"maps"
	"slices"
	"time"

	"github.com/conform/conform/internal/display"
	"github.com/conform/conform/internal/records/audit"
	"github.com/conform/conform/internal/records/history"
)

var (
	//go:embed history.html
	historyBody string

	historyPage = lazyPage(historyBody)
)

// The page's limits, for a browser's sake. The counts cover everything.
const (
	maxTimelines      = 100
	maxEdgeLanes      = 2000 // shared evenly among the timelines
	maxFindingsOfKind = 1000
)

type historyHTML struct {
	w        io.Writer
	failures list[*audit.Result]
}

func (p *historyHTML) addFailure(r *audit.Result) error {
	p.failures.add(r)
	return nil
}

func (p *historyHTML) finish(h *History) error {
	f := frame{Verdict: h.Verdict(), Sentence: h.Sentence(), Facts: h.heading(), Failures: p.failures, Summary: h.summary}
	f.Checks, f.Unchecked = h.checks()
	findings, faults := findingRows(h)
	a := axisOf(h)
	return historyPage().Write(p.w, "History: "+f.Word(), struct {
		frame
		Period    string
		Timelines list[*timeline]
		Findings  list[findingRow]
	}{f, history.Period(a.start, a.end), timelines(h.Series, a, faults), findings})
}

type findingRow struct {
	Kind                         history.Kind
	Title, Tone, Series, Message string
	Paths                        []string
}

// findingRows lists findings by kind, and counts those that fail in each series.
// Each kind has room of its own, so that thousands of one cannot hide another.
func findingRows(h *History) (rows list[findingRow], faults map[string]int) {
	faults = map[string]int{}
	byKind := map[history.Kind][]findingRow{}
	for f := range h.Findings() {
		if f.Kind.Fails() {
			faults[f.Series]++
		}
		if len(byKind[f.Kind]) == maxFindingsOfKind {
			rows.Rest++
			continue
		}
		row := findingRow{f.Kind, kindWords[f.Kind].title, kindTone(f.Kind), f.Series, f.Message(), somePaths(f, pathsShown)}
		byKind[f.Kind] = append(byKind[f.Kind], row)
	}
	for _, kind := range history.Kinds {
		rows.Rows = append(rows.Rows, byKind[kind]...)
	}
	return rows, faults
}

func kindTone(k history.Kind) string {
	if k.Fails() {
		return "bad"
	}
	return "info"
}

// axisOf spans every series, and the period.
func axisOf(h *History) (a axis) {
	if len(h.Series) > 0 {
		a = axis{h.Series[0].Start, h.Series[0].End}
	}
	for _, s := range h.Series {
		a.include(s.Start)
		a.include(s.End)
	}
	if h.Counts[history.Vanished] > 0 {
		for f := range h.Findings() {
			if f.Kind == history.Vanished {
				a.include(f.Start)
				a.include(f.End)
			}
		}
	}
	for _, bound := range []*time.Time{h.Start, h.End} {
		if bound != nil {
			a.include(*bound)
		}
	}
	return a
}

// A timeline is one series, laid out.
type timeline struct {
	Title, Extent string
	Faults        int
	Ticks         []caption
	Covered       *lane
	Lanes         []*lane
	Drift         list[*lane]
	NeverObserved list[*history.Edge]

	axis axis
	grid string
}

// timelines lays out the series, those with findings that fail first if there are too many.
func timelines(series []*history.Series, a axis, faults map[string]int) (all list[*timeline]) {
	if len(series) > maxTimelines {
		series = slices.Clone(series)
		slices.SortStableFunc(series, func(a, b *history.Series) int { return cmp.Compare(faults[b.Name], faults[a.Name]) })
		series, all.Rest = series[:maxTimelines], len(series)-maxTimelines
	}
	ticks := a.ticks()
	var grid []float64
	for _, t := range ticks {
		grid = append(grid, t.X)
	}
	for _, s := range series {
		t := &timeline{Title: title(s), Extent: extent(s), Faults: faults[s.Name], Ticks: ticks, axis: a, grid: rules(grid)}
		t.Covered = t.newLane("Records", "good")
		t.drawFindings(s)
		t.drawRecords(s)
		t.drawEdges(s, maxEdgeLanes/len(series))
		all.Rows = append(all.Rows, t)
	}
	return all
}

func (t *timeline) newLane(label, tone string) *lane {
	return &lane{Label: label, Tone: tone, Grid: t.grid, axis: t.axis}
}

// drawFindings adds a lane for each kind of finding that s has. Gaps go on that of the records.
func (t *timeline) drawFindings(s *history.Series) {
	lanes := map[history.Kind]*lane{}
	for f := range s.Findings() {
		l := lanes[f.Kind]
		if l == nil {
			l = t.newLane(kindWords[f.Kind].title, kindTone(f.Kind))
			if lanes[f.Kind] = l; f.Kind != history.Gap {
				t.Lanes = append(t.Lanes, l)
			}
		}
		l.add(f.Start, f.End)
		if f.Kind == history.Gap {
			l.addCaption(f.Start, f.End)
		}
	}
	t.Covered.Holes = lanes[history.Gap]
}

// drawRecords fills the lane of all records, and adds one for each key, and for each of several versions.
func (t *timeline) drawRecords(s *history.Series) {
	const fewRecords = 40 // so few that each can be seen
	versions, keys := map[int]*lane{}, map[*audit.Key]*lane{}
	var borders []float64
	for r := range s.Records() {
		t.Covered.add(r.Start, r.End)
		if x := t.axis.x(r.Start); s.Len() <= fewRecords && x > t.Covered.spans[len(t.Covered.spans)-1][0]+laneWidth/100 {
			borders = append(borders, x)
		}
		if versions[r.Version] == nil {
			versions[r.Version] = t.newLane(fmt.Sprint("Format version ", r.Version), "plain")
		}
		versions[r.Version].add(r.Start, r.End)
		if r.Key == nil {
			continue
		}
		if keys[r.Key] == nil {
			keys[r.Key] = t.newLane("Signed by "+r.Key.File, "plain")
			t.Lanes = append(t.Lanes, keys[r.Key])
		}
		keys[r.Key].add(r.Start, r.End)
	}
	t.Covered.Borders = rules(borders)
	if len(versions) > 1 {
		for _, version := range slices.Sorted(maps.Keys(versions)) {
			t.Lanes = append(t.Lanes, versions[version])
		}
	}
}

// drawEdges adds a lane for each drifting edge, and lists those never observed, up to room of each.
func (t *timeline) drawEdges(s *history.Series, room int) {
	drifting := firstRows(s.Edges[:s.Drifting], room)
	t.Drift.Rest, t.NeverObserved = drifting.Rest, firstRows(s.Edges[s.Drifting:], room)
	lanes := map[*history.Edge]*lane{}
	for _, e := range drifting.Rows {
		l := t.newLane(edgeWords(e), "warn")
		l.Class = classWords[e.Class]
		l.Note = fmt.Sprintf("In %s, first %s and last %s; %s.",
			display.Count(e.Records, "record"), history.Moment(e.FirstSeen), history.Moment(e.LastSeen), trendWords[e.Trend])
		lanes[e], t.Drift.Rows = l, append(t.Drift.Rows, l)
	}
	for r := range s.Records() {
		for e := range r.Drift() {
			if l := lanes[e]; l != nil {
				l.add(r.Start, r.End)
			}
		}
	}
}
