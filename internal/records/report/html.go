package report

import (
	_ "embed"
	"html/template"
	"io"
	"sync"

	"github.com/conform/conform/internal/display"
	"github.com/conform/conform/internal/records/audit"
	"github.com/conform/conform/internal/release"
	"github.com/conform/conform/internal/render/page"
)

var (
	//go:embed audit.html
	auditBody string
	//go:embed parts.html
	sharedParts string // with the page of a history
	//go:embed report.css
	style string

	auditPage = lazyPage(auditBody)
)

func lazyPage(body string) func() *page.Template {
	return sync.OnceValue(func() *page.Template {
		return page.New(page.Source{Body: sharedParts + body, Style: style, Funcs: template.FuncMap{"checks": checks, "reason": reason}})
	})
}

// maxRows is how long one of the page's lists may be, for a browser's sake.
// The counts and the chart cover every record.
const maxRows = 10_000

// A list keeps its first rows, and counts the rest.
type list[Row any] struct {
	Rows []Row
	Rest int
}

func firstRows[Row any](rows []Row, n int) list[Row] {
	return list[Row]{rows[:min(len(rows), n)], max(len(rows)-n, 0)}
}

func (l *list[Row]) add(row Row) {
	if len(l.Rows) < maxRows {
		l.Rows = append(l.Rows, row)
	} else {
		l.Rest++
	}
}

// A frame is what the pages of an audit and of a history share. Each starts with its
// verdict in a sentence, then says what it is about, what was checked, and what was not.
type frame struct {
	Verdict, Sentence string
	Facts             []fact
	Checks            []check
	Unchecked         []string
	Failures          list[*audit.Result]
	Summary           *audit.Summary
}

// Tone colours the verdict.
func (f frame) Tone() string {
	switch {
	case f.Verdict == "failed":
		return "bad"
	case f.Verdict == "passed" && leftOut(f.Summary) == nil:
		return "good"
	}
	return "warn"
}

// Word is the verdict, which says if a pass does not cover everything.
func (f frame) Word() string {
	if f.Verdict == "passed" && leftOut(f.Summary) != nil {
		return "Passed, with exceptions"
	}
	return capital(f.Verdict)
}

func (f frame) Excluded() list[string]             { return firstRows(f.Summary.Excluded, maxRows) }
func (f frame) PassedOver() list[audit.PassedOver] { return firstRows(f.Summary.PassedOver, maxRows) }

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
	f := frame{Verdict: s.Verdict(), Failures: h.failures, Summary: s}
	f.Sentence = conclusion(faults(s, s.Shortfall()), soundness(s, s.Passed), leftOut(s))
	f.Facts = []fact{{"tool", "conform " + release.Version}}
	if h.audit.Command != nil {
		f.Facts = append(f.Facts, fact{"command", display.ShellCommand(h.audit.Command)})
	}
	f.Facts = append(f.Facts, inputs(h.audit)...)
	f.Checks, f.Unchecked = auditChecks(h.audit, s)
	if h.chart.Records > 0 {
		f.Checks = append(f.Checks, driftCheck(s.Drifted, "drift is in "+display.Count(s.Drifted, "record"), false))
	}
	f.Unchecked = append(f.Unchecked, "Each record was judged alone, so a gap in time does not show. "+unseen)
	return auditPage().Write(h.w, "Audit: "+f.Word(), struct {
		frame
		Types  []typeRow
		Passes list[*audit.Result]
		Chart  *chart
	}{f, typeRows(s), h.passes, &h.chart})
}
