package report

import (
	"fmt"

	"github.com/conform/conform/internal/records/audit"
)

// The drawing is stretched to the page's width, so it holds no text.
const (
	chartWidth  = 1000.0
	chartHeight = 200.0
	maxBars     = 120
)

// A chart has a bar for each diff record that passed, in input order. Past
// maxBars, neighbours share a bar, which shows the worst of them: a mean would
// hide one bad hour in a year.
type chart struct {
	Records     int
	PerBar      int
	First, Last string
	worst       []*audit.Result
}

func (c *chart) add(r *audit.Result) {
	if c.Records == 0 {
		c.PerBar, c.First = 1, r.Name()
	}
	if c.Records == maxBars*c.PerBar {
		for i := range maxBars / 2 {
			c.worst[i] = worse(c.worst[2*i], c.worst[2*i+1])
		}
		c.worst, c.PerBar = c.worst[:maxBars/2], 2*c.PerBar
	}
	if bar := c.Records / c.PerBar; bar < len(c.worst) {
		c.worst[bar] = worse(c.worst[bar], r)
	} else {
		c.worst = append(c.worst, r)
	}
	c.Records, c.Last = c.Records+1, r.Name()
}

func worse(a, b *audit.Result) *audit.Result {
	if b.Findings.Drift() > a.Findings.Drift() {
		return b
	}
	return a
}

// Worst returns the record with the most drift.
func (c *chart) Worst() *audit.Result {
	worst := c.worst[0]
	for _, r := range c.worst {
		worst = worse(worst, r)
	}
	return worst
}

// Top returns the count at the top of the axis. It is even, so its half is whole.
func (c *chart) Top() int { return max(2, (c.Worst().Findings.Drift()+1)/2*2) }

// Middle returns the count halfway up the axis.
func (c *chart) Middle() int { return c.Top() / 2 }

type bar struct {
	Title string
	Boxes []box
}

type box struct {
	Tone                string
	X, Y, Width, Height float32
}

// Bars lays the chart out.
func (c *chart) Bars() (bars []bar) {
	const thinnest = 2 // so that one edge beside thousands still shows
	slot, unit := chartWidth/float32(len(c.worst)), chartHeight/float32(c.Top())
	width := min(0.8*slot, 70)
	for i, r := range c.worst {
		f := r.Findings
		b := bar{Title: fmt.Sprintf("%s: %d undeclared, %d with a changed sign", r.Name(), f.ObservedButUndeclared, f.ChangedSign)}
		y := float32(chartHeight)
		stack := func(tone string, count int) {
			height := max(unit*float32(count), thinnest)
			y -= height
			b.Boxes = append(b.Boxes, box{tone, slot*float32(i) + (slot-width)/2, y, width, height})
		}
		if f.ObservedButUndeclared > 0 {
			stack("bad", f.ObservedButUndeclared)
		}
		if f.ChangedSign > 0 {
			stack("warn", f.ChangedSign)
		}
		if f.Drift() == 0 {
			stack("plain", 0)
		}
		bars = append(bars, b)
	}
	return bars
}
