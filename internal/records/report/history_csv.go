package report

import (
	"strconv"
	"strings"

	"github.com/conform/conform/internal/records/audit"
	"github.com/conform/conform/internal/records/history"
	"github.com/conform/conform/internal/render/sheet"
)

// historyColumns are named as the members of the JSON are. The first says what
// a row is: failed, incomplete, excluded, waived, finding or edge. New ones go at the end.
var historyColumns = []string{
	"type", "series", "kind", "fails", "start", "end", "paths", "message",
	"from", "to", "class", "first_seen", "last_seen", "records", "trend",
}

type historyCSV struct{ sheet *sheet.Writer }

func newHistoryCSV(o Output) historyWriter { return &historyCSV{sheet.New(o.W, historyColumns...)} }

func (c *historyCSV) row(cells map[string]string) error {
	row := make([]string, len(historyColumns))
	for i, column := range historyColumns {
		row[i] = cells[column]
	}
	return c.sheet.Row(row...)
}

func (c *historyCSV) addFailure(r *audit.Result) error {
	return c.row(map[string]string{"type": "failed", "kind": r.Code, "fails": "true", "paths": r.Name(), "message": r.Message})
}

// finish leaves the errors of its rows to Flush.
func (c *historyCSV) finish(h *History) error {
	if shortfall := h.shortfall(); shortfall != "" {
		c.row(map[string]string{"type": "incomplete", "fails": "true", "message": shortfall})
	}
	for _, path := range h.summary.Excluded {
		c.row(map[string]string{"type": "excluded", "fails": "false", "paths": path})
	}
	for _, flag := range h.summary.Waived {
		c.row(map[string]string{"type": "waived", "fails": "false", "kind": strings.TrimPrefix(flag, "--")})
	}
	const pathsInCell = 100 // Excel keeps 32,767 characters of a cell
	for f := range h.Findings() {
		start, end := timesOf(f)
		c.row(map[string]string{
			"type": "finding", "series": f.Series, "kind": string(f.Kind), "fails": strconv.FormatBool(f.Kind.Fails()),
			"start": start, "end": end, "paths": strings.Join(somePaths(f, pathsInCell), " | "), "message": f.Message(),
		})
	}
	for _, s := range h.Series {
		for _, e := range s.Edges {
			c.row(map[string]string{
				"type": "edge", "series": s.Name, "kind": e.Kind, "fails": strconv.FormatBool(h.FailOnDrift && e.Drifts()),
				"from": e.From, "to": e.To, "class": e.Class, "records": strconv.Itoa(e.Records), "trend": e.Trend,
				"first_seen": history.FormatTime(e.FirstSeen), "last_seen": history.FormatTime(e.LastSeen), "message": edgeWords(e),
			})
		}
	}
	return c.sheet.Flush()
}
