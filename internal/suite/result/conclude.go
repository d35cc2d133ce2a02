package result

import (
	"fmt"
	"slices"
	"strings"

	"github.com/conform/conform/internal/display"
)

// GivenUpPrefix starts the first problem of a run that was given up.
const GivenUpPrefix = "given up: "

func (r *Report) givenUp() bool {
	return len(r.Problems) > 0 && strings.HasPrefix(r.Problems[0], GivenUpPrefix)
}

// Conclude returns the verdict, and a sentence for it. Load compares a saved
// report's sentence with this one, so a released wording must never change.
func (r *Report) Conclude() (Verdict, string) {
	s, limits := r.Summary, r.limits()
	switch {
	case r.givenUp():
		return Incomplete, "the run was given up"
	case s.Judged() == 0:
		return Incomplete, "no case was judged"
	case s.Failed+s.Errored > 0:
		return Failing, fmt.Sprintf("%d of %s went wrong", s.Failed+s.Errored, display.Count(s.Judged(), "judged case"))
	case len(r.Problems) > 0:
		return Failing, "no case went wrong, but the run has " + display.Count(len(r.Problems), "problem")
	case len(r.Requested) > 0 && slices.Equal(r.Profiles, r.Requested):
		return Conformant, fmt.Sprintf("%s, suite %s", strings.Join(r.Profiles, ", "), r.Suite.Version)
	case limits == nil && r.Complete:
		return Conformant, fmt.Sprintf("all %d cases passed, with every claim made", s.Passed)
	}
	return Partial, strings.Join(append([]string{display.Count(s.Passed, "case") + " passed and none failed"}, limits...), ", ")
}

// limits says what keeps a run in which nothing failed from being conformant.
func (r *Report) limits() (limits []string) {
	if r.Summary.KnownFailure > 0 {
		limits = append(limits, "apart from "+display.Count(r.Summary.KnownFailure, "known failure"))
	}
	if len(r.Requested) > 0 {
		unearned := slices.DeleteFunc(slices.Clone(r.Requested), func(name string) bool { return slices.Contains(r.Profiles, name) })
		return append(limits, "so not yet "+strings.Join(unearned, " or "))
	}
	tooLarge := 0
	for _, result := range r.Results {
		if result.Skip == TooLarge {
			tooLarge++
		}
	}
	if len(r.Target.Unclaimed) > 0 || r.Summary.Skipped > tooLarge {
		limits = append(limits, "within what the target claims")
	}
	if tooLarge > 0 {
		limits = append(limits, fmt.Sprintf("without %s too large for the target (%s)", display.Count(tooLarge, "case"), r.Target.LimitText()))
	}
	if len(r.Filters) > 0 {
		limits = append(limits, "in a filtered run")
	}
	if !r.Suite.Embedded {
		limits = append(limits, "with vectors other than the embedded suite")
	}
	return limits
}

// LimitText says how the target limits the size of requests, or is empty.
func (t Target) LimitText() string {
	var texts []string
	if t.MaxRequestBytes > 0 {
		texts = append(texts, fmt.Sprintf("max_request_bytes is %d", t.MaxRequestBytes))
	}
	if t.RefusedRequestBytes > 0 {
		texts = append(texts, fmt.Sprintf("HTTP 413 at %d bytes", t.RefusedRequestBytes))
	}
	return strings.Join(texts, ", ")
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
