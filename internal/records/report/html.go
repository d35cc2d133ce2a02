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

	auditPage = sync.OnceValue(func() *page.Template {
		return page.New(page.Source{Body: body, Style: style, Funcs: template.FuncMap{"checks": checks, "reason": reason}})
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
	word = word[:1] + strings.ToLower(word[1:])
	tone := "good"
	if s.Failed > 0 {
		tone = "bad"
	} else if !s.Complete() || s.Unproven > 0 {
		tone = "warn"
	}
	var passedOver list[audit.PassedOver]
	for _, file := range s.PassedOver {
		passedOver.add(file)
	}
	return auditPage().Write(h.w, "Audit: "+word, map[string]any{
		"Verdict": word, "Counts": counts, "Tone": tone, "Summary": s, "Tool": release.Version,
		"Inputs": inputs(h.audit), "Remarks": remarks(h.audit, s), "Types": typeRows(s),
		"Failures": h.failures, "Passes": h.passes, "PassedOver": passedOver, "Chart": &h.chart,
	})
}
