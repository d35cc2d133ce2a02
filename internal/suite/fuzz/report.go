package fuzz

import (
	"fmt"
	"strings"

	"github.com/conform/conform/internal/display"
	"github.com/conform/conform/internal/suite/protocol"
	"github.com/conform/conform/internal/suite/report"
)

// Text returns the report for people: the causes, each finding, and what was asked.
func (r *Report) Text() string {
	var b strings.Builder
	line := func(format string, args ...any) { b.WriteString(display.Lines(fmt.Sprintf(format, args...)) + "\n") }
	claims := "everything"
	if len(r.Target.Unclaimed) > 0 {
		claims = strings.Join(r.Target.Claimed(), ", ") + "; not " + strings.Join(r.Target.Unclaimed, ", ")
	}
	line("target  %s %s (%s)", r.Target.Name, r.Target.Version, r.Target.Address)
	line("claims  %s\n", claims)
	b.WriteString(report.Causes(r.Causes))
	for _, f := range r.Findings {
		b.WriteString(report.Failure(f.Result))
		line("  found     by case %d", f.Case)
		if f.Fleeting {
			line("  note      asked alone, it was answered otherwise: the target keeps state between requests, or is not deterministic")
		}
		if f.Path != "" {
			line("  saved     %s", display.Text(f.Path))
		}
		line("")
	}
	var parts []string
	asked := 0
	for _, op := range protocol.Everything.Ops {
		if n := r.Asked[op]; n > 0 {
			parts, asked = append(parts, fmt.Sprintf("%d %s", n, op)), asked+n
		}
	}
	if asked > 0 {
		line("asked   %s", strings.Join(parts, ", "))
	}
	if r.Stopped != "" {
		line("stopped early: %s", r.Stopped)
	}
	count := display.Count(asked, "case")
	if asked < r.Planned {
		count = fmt.Sprintf("%d of %s", asked, display.Count(r.Planned, "case"))
	}
	if r.Disagreed == 0 {
		line("%s, no disagreement", count)
	} else {
		line("%s, %s, %d shown", count, display.Count(r.Disagreed, "disagreement"), len(r.Findings))
	}
	return b.String()
}
