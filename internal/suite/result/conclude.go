package result

import (
	"fmt"
	"strings"

	"github.com/conform/conform/internal/display"
)

// Conclude returns the verdict of a run that was not given up, and a sentence for it.
func (r *Report) Conclude() (Verdict, string) {
	s := r.Summary
	switch {
	case s.Judged() == 0:
		return Incomplete, "no case was judged"
	case s.Failed+s.Errored > 0:
		return Failing, fmt.Sprintf("%d of %s went wrong", s.Failed+s.Errored, display.Count(s.Judged(), "judged case"))
	case len(r.Problems) > 0:
		return Failing, "no case went wrong, but the run has " + display.Count(len(r.Problems), "problem")
	}
	var limits []string
	if s.KnownFailure > 0 {
		limits = append(limits, "apart from "+display.Count(s.KnownFailure, "known failure"))
	}
	if len(r.Target.Unclaimed) > 0 || s.Skipped > 0 {
		limits = append(limits, "within what the target claims")
	}
	if len(r.Filters) > 0 {
		limits = append(limits, "in a filtered run")
	}
	if !r.Suite.Embedded {
		limits = append(limits, "with vectors other than the embedded suite")
	}
	if limits == nil && r.Complete {
		return Conformant, fmt.Sprintf("all %d cases passed, with every claim made", s.Passed)
	}
	return Partial, strings.Join(append([]string{display.Count(s.Passed, "case") + " passed and none failed"}, limits...), ", ")
}

// String lists the counts that are not zero, after the two that always matter.
func (s Summary) String() string {
	text := fmt.Sprintf("%d passed, %d failed", s.Passed, s.Failed)
	if s.Errored > 0 {
		text += fmt.Sprintf(", %d errored", s.Errored)
	}
	if s.KnownFailure > 0 {
		text += ", " + display.Count(s.KnownFailure, "known failure")
	}
	if s.Skipped > 0 {
		text += fmt.Sprintf(", %d skipped", s.Skipped)
	}
	return text
}
