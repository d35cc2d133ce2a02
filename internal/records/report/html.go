package report

import (
	_ "embed"
	"html/template"
	"io"
	"strings"
	"sync"

	"github.com/conform/conform/internal/records/audit"
	"github.com/conform/conform/internal/release"
	"github.com/conform/conform/internal/render/page"
)

var (
	//go:embed audit.html
	body string
	//go:embed audit.css
	style string
	//go:embed parts.html
	sharedParts string // with the page of a history

	auditPage = sync.OnceValue(func() *page.Template {
		return page.New(page.Source{Body: sharedParts + body, Style: style, Funcs: template.FuncMap{"checks": checks, "reason": reason}})
	})
)

// maxRows is how long one of the page's lists may be, for a browser's sake.
// The counts and the chart cover every record.
const maxRows = 10_000

// A list keeps its first rows, and counts the rest.
type list[Row any] struct {
	Rows []Row
	Rest int
}

func (l *list[Row]) add(row Row) {
	if len(l.Rows) < maxRows {
		l.Rows = append(l.Rows, row)
	} else {
		l.Rest++
	}
}

type htmlReport struct {
	w                io.Writer
	audit            *audit.Audit
	failures, passes list[*audit.Result]
	chart            chart
}

func (h *htmlReport) Add(r *audit.Result) error {
	if !r.OK() {
		h.failures.add(r)
		return nil
	}
	h.passes.add(r)
	if r.Findings != nil {
		h.chart.add(r)
	}
	return nil
}

func (h *htmlReport) Finish(s *audit.Summary) error {
	word, counts := verdict(s)
	return auditPage().Write(h.w, "Audit: "+sentenceCase(word), map[string]any{
		"Verdict": sentenceCase(word), "Counts": counts, "Tone": toneOf(word, s.Failed > 0), "Summary": s, "Tool": release.Version,
		"Inputs": inputs(h.audit), "Remarks": remarks(h.audit, s), "Types": typeRows(s),
		"Failures": h.failures, "Passes": h.passes, "PassedOver": passedOverRows(s), "Chart": &h.chart,
	})
}

func sentenceCase(word string) string { return word[:1] + strings.ToLower(word[1:]) }

// toneOf colours a verdict.
func toneOf(verdict string, failed bool) string {
	switch {
	case failed:
		return "bad"
	case verdict == "PASSED":
		return "good"
	}
	return "warn"
}

func passedOverRows(s *audit.Summary) (rows list[audit.PassedOver]) {
	for _, file := range s.PassedOver {
		rows.add(file)
	}
	return rows
}
