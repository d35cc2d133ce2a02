// Package diagnose names the few bugs behind many failing cases.
package diagnose

import (
	"slices"

	"github.com/conform/conform/internal/protocol"
	"github.com/conform/conform/internal/run"
)

// Causes groups the failing cases by their main rule.
func Causes(judged []Judged, _ protocol.Abilities) []run.Cause {
	var causes []run.Cause
	for _, j := range judged {
		if j.Verdict.Passed() {
			continue
		}
		at := slices.IndexFunc(causes, func(c run.Cause) bool { return c.Rule == j.Case.Rules[0] })
		if at < 0 {
			at, causes = len(causes), append(causes, run.Cause{Rule: j.Case.Rules[0], Message: "these cases share a rule", Smallest: j.Case.Name})
		}
		causes[at].Cases++
		causes[at].Names = append(causes[at].Names, j.Case.Name)
	}
	slices.SortStableFunc(causes, func(a, b run.Cause) int { return b.Cases - a.Cases })
	return causes
}
