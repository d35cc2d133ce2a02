package report

import (
	"fmt"
	"strings"
	"time"
)

// A timeline is drawn as lanes, each a strip that is stretched to the page's
// width. Distance along a lane is time, on one axis for the whole page.
const laneWidth = 1000.0

// An axis is the time that the lanes show.
type axis struct{ start, end time.Time }

func (a *axis) include(t time.Time) {
	if t.Before(a.start) {
		a.start = t
	}
	if t.After(a.end) {
		a.end = t
	}
}

// secondsAfter is Time.Sub without its limit of 292 years.
func secondsAfter(t, u time.Time) float64 {
	return float64(t.Unix()-u.Unix()) + float64(t.Nanosecond()-u.Nanosecond())/1e9
}

func (a axis) x(t time.Time) float64 {
	if a.end.Equal(a.start) {
		return laneWidth / 2
	}
	return laneWidth * secondsAfter(t, a.start) / secondsAfter(a.end, a.start)
}

// A tick is a round time on the axis.
type tick struct {
	X     float64
	Label string
}

// Percent returns where the tick stands, for SVG.
func (t tick) Percent() string { return fmt.Sprintf("%.2f%%", 100*t.X/laneWidth) }

// Anchor keeps a label near either end from leaving the page.
func (t tick) Anchor() string {
	const margin = 0.06 * laneWidth
	switch {
	case t.X < margin:
		return "start"
	case t.X > laneWidth-margin:
		return "end"
	}
	return "middle"
}

// maxTicks is as many labels as fit side by side. A narrow page shows every other one.
const maxTicks = 8

const day = 24 * time.Hour

// tickSteps are the distances between ticks, the shortest first.
var tickSteps = []struct {
	fixed  time.Duration
	months int
	layout string
}{
	{time.Second, 0, "15:04:05"}, {5 * time.Second, 0, "15:04:05"}, {15 * time.Second, 0, "15:04:05"},
	{time.Minute, 0, "15:04"}, {5 * time.Minute, 0, "15:04"}, {15 * time.Minute, 0, "15:04"},
	{time.Hour, 0, "15:04"}, {3 * time.Hour, 0, "15:04"}, {6 * time.Hour, 0, "15:04"}, {12 * time.Hour, 0, "15:04"},
	{day, 0, "2 Jan"}, {2 * day, 0, "2 Jan"}, {7 * day, 0, "2 Jan"}, {14 * day, 0, "2 Jan"},
	{0, 1, "Jan 2006"}, {0, 2, "Jan 2006"}, {0, 3, "Jan 2006"}, {0, 6, "Jan 2006"},
	{0, 12, "2006"}, {0, 24, "2006"}, {0, 60, "2006"}, {0, 120, "2006"}, {0, 600, "2006"},
	{0, 2400, "2006"}, {0, 24000, "2006"},
}

// ticks returns the most that fit.
func (a axis) ticks() (ticks []tick) {
	for _, step := range tickSteps {
		t := a.start.Truncate(step.fixed)
		if step.months > 0 {
			months := 12*a.start.Year() + int(a.start.Month()) - 1
			t = time.Date(0, time.Month(months-months%step.months+1), 1, 0, 0, 0, 0, time.UTC)
		}
		for ticks = nil; !t.After(a.end) && len(ticks) <= maxTicks; t = t.AddDate(0, step.months, 0).Add(step.fixed) {
			layout := step.layout
			if step.fixed > 0 && t.Equal(t.Truncate(day)) {
				layout = "2 Jan"
			}
			if !t.Before(a.start) {
				ticks = append(ticks, tick{a.x(t), t.Format(layout)})
			}
		}
		if len(ticks) <= maxTicks {
			break
		}
	}
	return ticks
}

// A lane shows the times at which one thing was so.
type lane struct {
	Label, Tone string
	Class, Note string // of an edge
	Count       int    // of the stretches that were added

	spans [][2]float64
}

// add marks a stretch that starts no earlier than the last one did. Stretches
// that the eye could not tell apart are joined, so a lane has few of them.
func (l *lane) add(a axis, start, end time.Time) {
	const joined = 2
	l.Count++
	from, to := a.x(start), a.x(end)
	if n := len(l.spans); n > 0 && from < l.spans[n-1][1]+joined {
		l.spans[n-1][1] = max(l.spans[n-1][1], to)
	} else {
		l.spans = append(l.spans, [2]float64{from, to})
	}
}

// Path draws the stretches. Its outline keeps even an instant visible.
func (l *lane) Path() string {
	var d strings.Builder
	for _, span := range l.spans {
		fmt.Fprintf(&d, "M%.1f 2V8H%.1fV2Z", span[0], span[1])
	}
	return d.String()
}

// rules draws a vertical line across a lane at each x.
func rules(xs []float64) string {
	var d strings.Builder
	for _, x := range xs {
		fmt.Fprintf(&d, "M%.1f 0V10", x)
	}
	return d.String()
}
