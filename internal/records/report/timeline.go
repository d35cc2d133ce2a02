package report

import (
	"fmt"
	"strings"
	"time"

	"github.com/conform/conform/internal/records/history"
)

// A timeline is drawn as lanes, each a strip that is stretched to the page's
// width. Distance along a lane is time, on one axis for the whole page.
const laneWidth = 1000.0

// characterWidth is that of a caption's letters, on a sheet of A4.
const characterWidth = laneWidth / 70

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

// A caption is some words at a place on the axis.
type caption struct {
	X      float64
	Label  string
	Anchor string // which part of the words stands there: start, middle or end
}

// Percent returns where the caption stands, for SVG.
func (c caption) Percent() string { return fmt.Sprintf("%.2f%%", 100*c.X/laneWidth) }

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
	{0, 1, "Jan"}, {0, 2, "Jan 2006"}, {0, 3, "Jan 2006"}, {0, 6, "Jan 2006"},
	{0, 12, "2006"}, {0, 24, "2006"}, {0, 60, "2006"}, {0, 120, "2006"}, {0, 600, "2006"},
	{0, 2400, "2006"}, {0, 24000, "2006"},
}

// ticks returns the most round times that fit. Each names what starts there, so
// there is none at the very end. If twelve months or fewer are shown, each has its
// name, but a January amid them has its year.
func (a axis) ticks() (ticks []caption) {
	for _, step := range tickSteps {
		t, room := a.start.Truncate(step.fixed), maxTicks
		if step.months > 0 {
			months := 12*a.start.Year() + int(a.start.Month()) - 1
			t = time.Date(0, time.Month(months-months%step.months+1), 1, 0, 0, 0, 0, time.UTC)
		}
		if step.months == 1 {
			room = 12
		}
		for ticks = nil; (t.Before(a.end) || t.Equal(a.start)) && len(ticks) <= room; t = t.AddDate(0, step.months, 0).Add(step.fixed) {
			layout := step.layout
			if step.fixed > 0 && t.Equal(t.Truncate(day)) {
				layout = "2 Jan"
			}
			if step.months == 1 && t.Month() == time.January && t.After(a.start) {
				layout = "2006"
			}
			if !t.Before(a.start) && a.x(t)+characterWidth*float64(len(layout)) < laneWidth {
				ticks = append(ticks, caption{a.x(t), t.Format(layout), "start"})
			}
		}
		if len(ticks) <= room {
			break
		}
	}
	return ticks
}

// A lane shows the times at which one thing was so.
type lane struct {
	Label, Tone   string
	Class, Note   string // of an edge
	Grid, Borders string // paths: at the ticks, and between records
	Holes         *lane  // drawn over it
	Captions      []caption

	axis        axis
	spans       [][2]float64
	captionsEnd float64
}

// add marks a stretch that starts no earlier than the last one did. Stretches
// that the eye could not tell apart are joined, so a lane has few of them.
func (l *lane) add(start, end time.Time) {
	const joined = 2
	from, to := l.axis.x(start), l.axis.x(end)
	if n := len(l.spans); n > 0 && from < l.spans[n-1][1]+joined {
		l.spans[n-1][1] = max(l.spans[n-1][1], to)
	} else {
		l.spans = append(l.spans, [2]float64{from, to})
	}
}

// addCaption writes the dates of a stretch beneath it, if the last caption has left room.
func (l *lane) addCaption(start, end time.Time) {
	c := caption{(l.axis.x(start) + l.axis.x(end)) / 2, history.Period(start, end), "middle"}
	if len(c.Label) > len("2006-01-02 to 2006-01-02") {
		c.Label = start.Format("2006-01-02 15:04")
	}
	width := characterWidth * float64(len(c.Label))
	left := min(max(c.X-width/2, 0), laneWidth-width)
	switch left {
	case 0:
		c.X, c.Anchor = 0, "start"
	case laneWidth - width:
		c.X, c.Anchor = laneWidth, "end"
	}
	if left >= l.captionsEnd {
		l.Captions, l.captionsEnd = append(l.Captions, c), left+width+2*characterWidth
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
