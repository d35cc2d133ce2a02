package report

import (
	"cmp"
	_ "embed"
	"fmt"
	"html/template"
	"io"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/conform/conform/internal/display"
	"github.com/conform/conform/internal/records/audit"
	"github.com/conform/conform/internal/records/history"
	"github.com/conform/conform/internal/release"
	"github.com/conform/conform/internal/render/page"
)

var (
	//go:embed history.html
	historyBody string
	//go:embed history.css
	historyStyle string

	historyPage = sync.OnceValue(func() *page.Template {
		return page.New(page.Source{Body: sharedParts + historyBody, Style: style + historyStyle, Funcs: template.FuncMap{"reason": reason}})
	})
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

func (h *historyHTML) addFailure(r *audit.Result) error {
	h.failures.add(r)
	return nil
}

func (h *historyHTML) finish(o *outcome) error {
	word, counts := o.verdict()
	findings, faults := findingRows(o)
	failing := 0
	for _, n := range faults {
		failing += n
	}
	a := axisOf(o)
	return historyPage().Write(h.w, "History: "+sentenceCase(word), map[string]any{
		"Verdict": sentenceCase(word), "Counts": counts, "Tone": toneOf(word, o.summary.Failed > 0 || o.Failed()),
		"Shortfall": o.shortfall(), "Caveats": o.caveats(), "Hint": o.Hint(),
		"Summary": o.summary, "Placed": o.Placed(), "Failing": failing, "Drifting": o.Drifting(),
		"Start": history.FormatTime(a.start), "End": history.FormatTime(a.end), "Timelines": timelines(o, a, faults),
		"Findings": findings, "Failures": h.failures, "PassedOver": passedOverRows(o.summary),
		"Tool": release.Version, "Inputs": o.inputs(), "Remarks": evidenceRemarks(o.audit, o.summary),
	})
}

type findingRow struct {
	Kind                  history.Kind
	Tone, Series, Message string
	Paths                 []string
}

// findingRows lists findings by kind, and counts those that fail in each series.
// Each kind has room of its own, so that thousands of one cannot hide another.
func findingRows(o *outcome) (rows list[findingRow], faults map[string]int) {
	faults = map[string]int{}
	byKind := map[history.Kind][]findingRow{}
	for f := range o.Findings() {
		if f.Kind.Fails() {
			faults[f.Series]++
		}
		if len(byKind[f.Kind]) == maxFindingsOfKind {
			rows.Rest++
			continue
		}
		byKind[f.Kind] = append(byKind[f.Kind], findingRow{f.Kind, kindTone(f.Kind), f.Series, f.Message(), somePaths(f, pathsShown)})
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
func axisOf(o *outcome) (a axis) {
	if len(o.Series) > 0 {
		a = axis{o.Series[0].Start, o.Series[0].End}
	}
	for _, s := range o.Series {
		a.include(s.Start)
		a.include(s.End)
	}
	if o.From != nil {
		a.include(o.From.UTC())
	}
	if o.To != nil {
		a.include(o.To.UTC())
	}
	return a
}

// A timeline is one series, laid out.
type timeline struct {
	Title, Extent string
	Faults        int
	Ticks         []tick
	Grid, Borders string // paths: at the ticks, and between records
	Covered       *lane
	Lanes         []*lane
	Drift         list[*lane]
	NeverObserved list[*history.Edge]
}

// timelines lays out the series, those with findings that fail first if there are too many.
func timelines(o *outcome, a axis, faults map[string]int) (all list[*timeline]) {
	series := o.Series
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
		t := &timeline{Title: o.title(s), Extent: extent(s), Faults: faults[s.Name], Ticks: ticks, Grid: rules(grid)}
		t.drawFindings(s, a)
		t.drawRecords(s, a)
		t.drawEdges(s, a, maxEdgeLanes/len(series))
		all.Rows = append(all.Rows, t)
	}
	return all
}

// drawFindings adds a lane for each kind of finding that s has.
func (t *timeline) drawFindings(s *history.Series, a axis) {
	lanes := map[history.Kind]*lane{}
	for f := range s.Findings() {
		if lanes[f.Kind] == nil {
			lanes[f.Kind] = &lane{Label: strings.ReplaceAll(string(f.Kind), "_", " "), Tone: kindTone(f.Kind)}
			t.Lanes = append(t.Lanes, lanes[f.Kind])
		}
		if !f.Kind.Fails() { // a change happens at one moment
			f.End = f.Start
		}
		lanes[f.Kind].add(a, f.Start, f.End)
	}
}

// drawRecords adds the lane of all records, and one for each version and each key.
func (t *timeline) drawRecords(s *history.Series, a axis) {
	const fewRecords = 40 // so few that each can be seen
	t.Covered = &lane{Label: "records", Tone: "good"}
	versions, keys := map[int]*lane{}, map[*audit.Key]*lane{}
	var keyLanes []*lane
	var borders []float64
	for r := range s.Records() {
		t.Covered.add(a, r.Start, r.End)
		if x := a.x(r.Start); s.Len() <= fewRecords && x > t.Covered.spans[len(t.Covered.spans)-1][0]+laneWidth/100 {
			borders = append(borders, x)
		}
		if versions[r.Version] == nil {
			versions[r.Version] = &lane{Label: fmt.Sprint("version ", r.Version), Tone: "plain"}
		}
		versions[r.Version].add(a, r.Start, r.End)
		if r.Key == nil {
			continue
		}
		if keys[r.Key] == nil {
			keys[r.Key] = &lane{Label: "key " + r.Key.File, Tone: "plain"}
			keyLanes = append(keyLanes, keys[r.Key])
		}
		keys[r.Key].add(a, r.Start, r.End)
	}
	t.Borders = rules(borders)
	for _, version := range slices.Sorted(maps.Keys(versions)) {
		t.Lanes = append(t.Lanes, versions[version])
	}
	t.Lanes = append(t.Lanes, keyLanes...)
}

// drawEdges adds a lane for each drifting edge, and lists those never observed, up to room of each.
func (t *timeline) drawEdges(s *history.Series, a axis, room int) {
	drifting, dead := s.Edges[:s.Drifting], s.Edges[s.Drifting:]
	t.Drift.Rest = max(len(drifting)-room, 0)
	t.NeverObserved = list[*history.Edge]{dead[:min(len(dead), room)], max(len(dead)-room, 0)}
	lanes := map[*history.Edge]*lane{}
	for _, e := range drifting[:min(len(drifting), room)] {
		note := fmt.Sprintf("in %s: first %s, last %s", display.Count(e.Records, "record"), history.FormatTime(e.FirstSeen), history.FormatTime(e.LastSeen))
		lanes[e] = &lane{Label: e.String(), Class: classWords[e.Class], Note: note, Tone: "warn"}
		t.Drift.Rows = append(t.Drift.Rows, lanes[e])
	}
	for r := range s.Records() {
		for e := range r.Drift() {
			if l := lanes[e]; l != nil {
				l.add(a, r.Start, r.End)
			}
		}
	}
}
