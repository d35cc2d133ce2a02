package report

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/conform/conform/internal/suite"
	"github.com/conform/conform/internal/suite/result"
)

// A ruleRow counts the cases that cite one rule, in each of some runs.
type ruleRow struct {
	Rule string           `json:"rule"`
	Runs []result.Summary `json:"runs"`
}

// ruleRows returns a row for each rule that any run cites, in the format's order.
func ruleRows(runs ...*result.Report) []ruleRow {
	counts := map[string][]result.Summary{}
	for i, r := range runs {
		for _, res := range r.Results {
			for _, rule := range res.Rules {
				if counts[rule] == nil {
					counts[rule] = make([]result.Summary, len(runs))
				}
				counts[rule][i].Add(res.Status)
			}
		}
	}
	rows := []ruleRow{}
	for _, rule := range slices.SortedFunc(maps.Keys(counts), compareRuleIDs) {
		rows = append(rows, ruleRow{rule, counts[rule]})
	}
	return rows
}

func compareRuleIDs(a, b string) int {
	group := func(rule string) int { return strings.Index("VGDHAB", rule[:min(1, len(rule))]) }
	return cmp.Or(cmp.Compare(group(a), group(b)), cmp.Compare(len(a), len(b)), cmp.Compare(a, b))
}

// Topic says in a few words what the rule is about.
func (r ruleRow) Topic() string { return suite.Rules[r.Rule].Topic }

// Wrong reports whether one of the rule's cases went wrong in any run.
func (r ruleRow) Wrong() bool {
	return slices.ContainsFunc(r.Runs, func(s result.Summary) bool { return s.Judged() > s.Passed })
}
