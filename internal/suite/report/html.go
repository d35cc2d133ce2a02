package report

import (
	"cmp"
	_ "embed"
	"html/template"
	"io"
	"slices"
	"strings"

	"github.com/conform/conform/internal/render/page"
	"github.com/conform/conform/internal/suite"
	"github.com/conform/conform/internal/suite/result"
)

var (
	//go:embed run.html
	runBody string
	//go:embed comparison.html
	comparisonBody string
	//go:embed report.css
	pageStyle string

	pageFuncs = template.FuncMap{
		"verdict":      verdictLook,
		"sentence":     sentenceOf,
		"standings":    shownStandings,
		"profile":      profileLook,
		"details":      detailsOf,
		"status":       func(s result.Status) look { return statusLooks[s] },
		"number":       func(index int) int { return index + 1 },
		"wrong":        wentWrong,
		"score":        score,
		"facts":        factsOf,
		"title":        titleOf,
		"topic":        func(rule string) string { return suite.Rules[rule].Topic },
		"ruleAndCount": ruleAndCount,
		"join":         strings.Join,
		"sides":        sidesOf,
	}
	runPage        = page.New(page.Source{Body: runBody, Style: pageStyle, Funcs: pageFuncs})
	comparisonPage = page.New(page.Source{Body: comparisonBody, Style: pageStyle, Funcs: pageFuncs})
)

// A shownCause is a cause with its example.
type shownCause struct {
	result.Cause
	Number  int
	Example *result.Result
}

// A shownCase is a result with the numbers of its causes.
type shownCase struct {
	result.Result
	Causes []int
}

// HTML writes one page that works offline.
func HTML(w io.Writer, r *result.Report) error {
	var causes []shownCause
	results, causesOf := r.ResultsByName(), map[string][]int{}
	for i, cause := range r.Causes {
		causes = append(causes, shownCause{cause, i + 1, results[cause.Smallest]})
		for _, name := range cause.Names {
			causesOf[name] = append(causesOf[name], i+1)
		}
	}
	var cases []shownCase
	for _, res := range r.Results {
		cases = append(cases, shownCase{res, causesOf[res.Name]})
	}
	slices.SortStableFunc(cases, func(a, b shownCase) int { return cmp.Compare(urgency(a.Status), urgency(b.Status)) })
	return runPage.Write(w, verdictLook(r).Word+": "+titleOf(r), map[string]any{
		"Run": r, "Causes": causes, "Rules": ruleRows(r), "Cases": cases,
	})
}

// urgency puts the worst status first.
func urgency(s result.Status) int {
	return slices.Index([]result.Status{result.Failed, result.Errored, result.KnownFailure, result.Skipped, result.Passed, absent}, s)
}
