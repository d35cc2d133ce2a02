package report

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/conform/conform/internal/display"
	"github.com/conform/conform/internal/suite/result"
)

// A summary is for reading, so its lists end long before its size limit.
const (
	maxSummaryCauses = 10
	maxSummaryItems  = 50
)

var toneMarks = map[string]string{"good": "✅", "warn": "⚠️", "bad": "❌", "plain": "➖"}

func marked(l look) string { return toneMarks[l.Tone] + " " + l.Word }

// Markdown writes a job summary.
func Markdown(w io.Writer, r *result.Report) error {
	var m markdown
	m.block("## %s: %s", marked(verdictLook(r)), codeSpan(titleOf(r)))
	if earnedAsRequested(r) {
		m.block("**%s**: %s", r.Summary, codeSpan(headline(r)))
	} else {
		m.block("**%s**: %s.", r.Summary, prose(r.Conclusion))
	}
	m.list(len(r.Problems), maxSummaryItems, func(i int) string { return "❌ " + prose(r.Problems[i]) })
	m.header("The run", "")
	for _, f := range factsOf(r) {
		if f.Value != "" {
			m.row(f.Label, codeSpan(f.Value))
		}
	}
	m.causes(r)
	m.profiles(r)
	m.parts(r)
	m.wrongRules(r)
	m.wrongCases(r, "Cases that went wrong", result.Failed, result.Errored)
	m.wrongCases(r, "Known failures", result.KnownFailure)
	return m.writeTo(w)
}

func (m *markdown) causes(r *result.Report) {
	if len(r.Causes) == 0 {
		return
	}
	m.block("### Likely causes")
	results := r.ResultsByName()
	for i, cause := range r.Causes[:min(len(r.Causes), maxSummaryCauses)] {
		m.block("**Cause %d** (%s): %s", i+1, prose(ruleAndCount(cause)), prose(cause.Message))
		m.list(len(cause.Fixes), maxSummaryItems, func(i int) string {
			return "In " + prose(cause.Fixes[i].Language) + ": " + codeSpan(cause.Fixes[i].Text)
		})
		if cause.Outline != "" {
			m.block("Smallest request: %s", codeSpan(cause.Outline))
		}
		if cause.Rerun != "" {
			m.block("Rerun: %s", codeSpan(cause.Rerun))
		}
		if res := results[cause.Smallest]; res != nil {
			m.block("<details><summary>Its smallest case</summary>\n\n%s\n\n</details>", codeBlock(Failure(*res)))
		}
	}
	if rest := len(r.Causes) - maxSummaryCauses; rest > 0 {
		m.block("The HTML and JSON reports list %s.", display.Count(rest, "more cause"))
	}
}

// ruleAndCount is "V4, 12 cases".
func ruleAndCount(cause result.Cause) string {
	return strings.TrimPrefix(cause.Rule+", "+display.Count(cause.Cases, "case"), ", ")
}

func (m *markdown) profiles(r *result.Report) {
	shown := shownStandings(r)
	if len(shown) == 0 {
		return
	}
	m.block("### Profiles")
	m.header("Profile", "Status", "Details")
	for _, s := range shown {
		m.row(codeSpan(s.Name), marked(profileLook(s.Status)), codeSpan(strings.Join(detailsOf(s), "; ")))
	}
}

func (m *markdown) parts(r *result.Report) {
	if len(r.Parts) == 0 {
		return
	}
	m.block("### By operation")
	m.header("Part", "Cases", "Not claimed")
	for _, part := range r.Parts {
		m.row(codeSpan(part.Name), marked(score(part.Summary)), codeSpan(strings.Join(part.Unclaimed, ", ")))
	}
}

func (m *markdown) wrongRules(r *result.Report) {
	rows := slices.DeleteFunc(ruleRows(r), func(row ruleRow) bool { return !row.Wrong() })
	if len(rows) > 0 {
		m.block("### Rules whose cases went wrong")
		m.rules(rows, "Cases")
	}
}

func (m *markdown) rules(rows []ruleRow, columns ...string) {
	m.header(append([]string{"Rule", "About"}, columns...)...)
	for _, row := range rows {
		cells := []string{prose(row.Rule), row.Topic()}
		for _, s := range row.Runs {
			cells = append(cells, marked(score(s)))
		}
		m.row(cells...)
	}
}

func (m *markdown) wrongCases(r *result.Report, heading string, statuses ...result.Status) {
	cases := slices.DeleteFunc(slices.Clone(r.Results), func(res result.Result) bool { return !slices.Contains(statuses, res.Status) })
	if len(cases) == 0 {
		return
	}
	m.block("### %s", heading)
	m.list(len(cases), maxSummaryItems, func(i int) string {
		return fmt.Sprintf("%s: %s", codeSpan(cases[i].Name), prose(cases[i].Message))
	})
}
