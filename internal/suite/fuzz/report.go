package fuzz

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/conform/conform/internal/display"
	"github.com/conform/conform/internal/suite/report"
	"github.com/conform/conform/internal/suite/result"
)

// Incomplete returns why the run, whatever it found, did not do all that was asked, or nil.
func (r *Report) Incomplete() error {
	switch {
	case r.GivenUp != "":
		return errors.New("the run was given up: " + r.GivenUp)
	case len(r.Judged) == 0:
		return errors.New("nothing was judged: every case was skipped")
	case r.Stopped != "" && r.Disagreed == 0:
		return errors.New("the run could not go on: " + r.Stopped)
	}
	for _, name := range r.Profiles {
		if r.Judged[name] == 0 && r.Stopped == "" {
			return fmt.Errorf("no case of the profile %s was judged", name)
		}
	}
	return nil
}

// Text returns the report for people: the causes, each finding, and what was asked.
func (r *Report) Text() string {
	var b strings.Builder
	line := func(format string, args ...any) { b.WriteString(display.Lines(fmt.Sprintf(format, args...)) + "\n") }
	b.WriteString(report.Target(r.Target))
	if len(r.Profiles) > 0 {
		line("profile %s", strings.Join(r.Profiles, ", "))
	}
	line("")
	b.WriteString(report.Causes(mapped(r.Findings, (*Finding).shownCause)))
	for _, f := range r.Findings {
		b.WriteString(report.Failure(f.Result))
		line("  found     by case %d", f.Case)
		if dependence := f.dependence(); dependence != "" {
			line("  depends   on %s", dependence)
		}
		if f.Path != "" {
			line("  saved     %s", display.Text(f.Path))
		}
		line("")
	}
	if len(r.Variants) > 0 && r.Variants[0].Path != "" {
		line("saved   %s of these causes as well", display.Count(len(r.Variants), "other form"))
	}
	for _, name := range r.Outdated {
		line("known   %s no longer fails as it did, and excuses nothing", name)
	}
	var parts []string
	judged := 0
	for _, part := range r.parts {
		if n := r.Judged[part]; n > 0 {
			parts, judged = append(parts, fmt.Sprintf("%d %s", n, part)), judged+n
		}
	}
	if judged > 0 {
		line("asked   %s", strings.Join(parts, ", "))
	}
	for _, reason := range slices.Sorted(maps.Keys(r.Skipped)) {
		line("skipped %s: %s", display.Count(r.Skipped[reason], "case"), reason)
	}
	if r.Stopped != "" {
		line("stopped early: %s", r.Stopped)
	}
	line("%s", r.summary(judged))
	return b.String()
}

func (r *Report) summary(judged int) string {
	text := display.Count(judged, "case")
	if judged < r.Planned {
		text = fmt.Sprintf("%d of %s", judged, display.Count(r.Planned, "case"))
	}
	noun := "disagreement"
	if r.PassedOver > 0 {
		text, noun = text+", "+display.Count(r.PassedOver, "known disagreement")+" passed over", "new disagreement"
	}
	switch {
	case judged == 0:
		return text + " judged"
	case r.Disagreed == 0:
		return text + ", no " + noun
	}
	return fmt.Sprintf("%s, %s, %d shown", text, display.Count(r.Disagreed, noun), len(r.Findings))
}

// shownCause leaves out of the cause what the finding itself shows.
func (f *Finding) shownCause() result.Cause {
	cause := f.Cause
	cause.Smallest = f.Result.Name
	if cause.DependsOn != result.OnSize {
		cause.Outline = ""
	}
	return cause
}

func (f *Finding) dependence() string {
	switch f.Cause.DependsOn {
	case result.OnState:
		return "state: the vector first asks " + display.Count(len(f.Vector.Before), "earlier request")
	case result.OnChance:
		return "chance: the vector may pass"
	}
	return string(f.Cause.DependsOn)
}
