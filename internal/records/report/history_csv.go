package report

import (
	"io"
	"strconv"
	"strings"

	"github.com/conform/conform/internal/records/audit"
	"github.com/conform/conform/internal/render/sheet"
)

// historyColumns are named as the members of the JSON are. The first says what
// a row is: failed, incomplete, finding or edge. New ones go at the end.
var historyColumns = []string{
	"type", "series", "kind", "fails", "start", "end", "paths", "message",
	"from", "to", "class", "first_seen", "last_seen", "records",
}

type historyCSV struct{ sheet *sheet.Writer }

func newHistoryCSV(w io.Writer) *historyCSV { return &historyCSV{sheet.New(w, historyColumns...)} }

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
func (c *historyCSV) finish(o *outcome) error {
	if shortfall := o.shortfall(); shortfall != "" {
		c.row(map[string]string{"type": "incomplete", "fails": "true", "message": shortfall})
	}
	const pathsInCell = 100 // Excel keeps 32,767 characters of a cell
	for f := range o.Findings() {
		start, end := timesOf(f)
		c.row(map[string]string{
			"type": "finding", "series": f.Series, "kind": string(f.Kind), "fails": strconv.FormatBool(f.Kind.Fails()),
			"start": start, "end": end, "paths": strings.Join(somePaths(f, pathsInCell), " | "), "message": f.Message(),
		})
	}
	for _, s := range o.Series {
		for _, e := range s.Edges {
			j := jsonEdgeOf(s, e)
			c.row(map[string]string{
				"type": "edge", "series": s.Name, "kind": j.Kind, "fails": strconv.FormatBool(o.FailOnDrift && e.Drifts()),
				"from": j.From, "to": j.To, "class": j.Class, "first_seen": j.FirstSeen, "last_seen": j.LastSeen, "records": strconv.Itoa(j.Records),
			})
		}
	}
	return c.sheet.Flush()
}
