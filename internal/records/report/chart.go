package report

import (
	"fmt"
	"slices"

	"github.com/conform/conform/internal/records/audit"
)

const maxBars = 10

// A chart ranks the records with the most drift. An audit does not read
// windows, so bars in the order of input would only look like a timeline.
type chart struct {
	Records int             // the diff records that passed
	Worst   []*audit.Result // the most drift first; of equals, the first read
}

func (c *chart) add(r *audit.Result) {
	c.Records++
	drift := r.Findings.Drift()
	place := len(c.Worst)
	for place > 0 && c.Worst[place-1].Findings.Drift() < drift {
		place--
	}
	if drift > 0 && place < maxBars {
		c.Worst = slices.Insert(c.Worst, place, r)
		c.Worst = c.Worst[:min(len(c.Worst), maxBars)]
	}
}

// Percent returns the length of a bar of so many edges, as a part of the longest.
func (c *chart) Percent(edges int) string {
	return fmt.Sprintf("%.4g%%", 100*float64(edges)/float64(c.Worst[0].Findings.Drift()))
}
