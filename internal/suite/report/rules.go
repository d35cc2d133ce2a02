package report

import (
	"cmp"
	"maps"
	"slices"
	"strings"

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
func (r ruleRow) Topic() string { return ruleTopics[r.Rule] }

// Wrong reports whether one of the rule's cases went wrong in any run.
func (r ruleRow) Wrong() bool {
	return slices.ContainsFunc(r.Runs, func(s result.Summary) bool { return s.Judged() > s.Passed })
}

var ruleTopics = map[string]string{
	"V1": "Which values have bytes",
	"V2": "UTF-8 without whitespace",
	"V3": "Strings in NFC",
	"V4": "Order of members",
	"V5": "Escapes",
	"V6": "Integers",
	"V7": "Arrays and empty containers",
	"V8": "Strings are opaque",
	"V9": "Refusing a value",

	"G1": "Vocabulary of graphs",
	"G2": "Admitting a graph",
	"G3": "The envelope",
	"G4": "Order of nodes and edges",
	"G5": "Refusing a graph",
	"G6": "Form of ids",

	"D1": "Labels of edges",
	"D2": "The four classes",
	"D3": "The abstaining sign",
	"D4": "Coverage counts",
	"D5": "The window",
	"D6": "Refusing a diff",
	"D7": "The record's bytes",
	"D8": "Nothing else enters",

	"H1": "Versions",
	"H2": "Algorithms",
	"H3": "The hash",

	"A1":  "Verifying JSON",
	"A2":  "Verifying the version",
	"A3":  "Verifying the algorithm",
	"A4":  "Verifying the hash",
	"A5":  "Verifying canonical form",
	"A6":  "Verifying shape",
	"A7":  "Verifying vocabulary",
	"A8":  "Verifying order",
	"A9":  "Verifying membership",
	"A10": "Verifying counts",

	"B1":  "Reading a body",
	"B2":  "Paths of differences",
	"B3":  "What a string carries",
	"B4":  "Embedded documents",
	"B5":  "Forms",
	"B6":  "Ordered arrays",
	"B7":  "Unordered arrays",
	"B8":  "Ignored paths",
	"B9":  "Equal numbers",
	"B10": "One policy for both engines",
	"B11": "Absent is not null",
	"B12": "Exact numbers",
	"B13": "Repeated names, lone surrogates",
	"B14": "Quoted keys in paths",
	"B15": "Leftover elements",
}
