package result

import (
	"fmt"
	"slices"
	"strings"

	"github.com/conform/conform/internal/display"
	"github.com/conform/conform/internal/suite"
	"github.com/conform/conform/internal/suite/profile"
	"github.com/conform/conform/internal/suite/protocol"
)

// A Standing is how a run fared in one profile.
type Standing struct {
	Name       string        `json:"name"`
	Status     ProfileStatus `json:"status"`
	Reason     string        `json:"reason,omitempty"` // why it was not earned
	Summary    Summary       `json:"summary"`
	Extensions []string      `json:"extensions"`           // those that were claimed
	Unclaimed  []string      `json:"unclaimed"`            // those that were not
	NotJudged  []string      `json:"not_judged,omitempty"` // what else the target was not asked
}

// A ProfileStatus says whether a profile was earned, or what chiefly kept it from that.
type ProfileStatus string

// The statuses of a profile.
const (
	ProfileEarned        ProfileStatus = "earned"
	ProfileKnownFailures ProfileStatus = "known_failures" // it would be earned but for them
	ProfileFailed        ProfileStatus = "failed"
	ProfileIncomplete    ProfileStatus = "incomplete" // some of its cases were not run, or only sampled
	ProfileUnclaimed     ProfileStatus = "unclaimed"
)

// Assess sets Standings and Profiles from the results, given all the cases that
// were on offer before any filter. Only an embedded suite has profiles.
func (r *Report) Assess(offered []suite.Case) {
	r.Profiles, r.Standings = []string{}, []Standing{}
	if !r.Suite.Embedded {
		return
	}
	results := r.ResultsByName()
	for _, p := range profile.All {
		if len(r.Requested) > 0 && !slices.Contains(r.Requested, p.Name) {
			continue
		}
		s := r.standing(p, offered, results)
		r.Standings = append(r.Standings, s)
		if s.Status == ProfileEarned {
			r.Profiles = append(r.Profiles, p.Name)
		}
	}
}

// ResultsByName finds the run's cases.
func (r *Report) ResultsByName() map[string]*Result {
	results := make(map[string]*Result, len(r.Results))
	for i := range r.Results {
		results[r.Results[i].Name] = &r.Results[i]
	}
	return results
}

func (r *Report) standing(p profile.Profile, offered []suite.Case, results map[string]*Result) Standing {
	s, claims := Standing{Name: p.Name}, r.Target.Claims()
	var needs []protocol.Abilities
	var notRun, sampled int
	var notAsked []string
	for _, c := range offered {
		if !p.Covers(c.Needs) {
			continue
		}
		needs = append(needs, c.Needs)
		res := results[c.Name]
		if res != nil {
			s.Summary.Add(res.Status)
		}
		switch {
		case len(claims.Lacks(c.Needs)) > 0:
		case res == nil || res.Status == Skipped && (res.Skip == GivenUp || res.Skip == ""):
			notRun++
		case res.Sampled:
			sampled++
		case res.Skip == TooLarge || res.Skip == CannotAsk:
			notAsked = append(notAsked, res.Message)
		}
	}
	extensions := p.Extensions(needs)
	s.Unclaimed = claims.Missing(extensions)
	s.Extensions = slices.DeleteFunc(extensions, func(name string) bool { return slices.Contains(s.Unclaimed, name) })
	if s.Status, s.Reason = r.profileStatus(p, s.Summary, notRun, sampled); s.Status != ProfileUnclaimed {
		s.NotJudged = slices.Concat(r.Target.NotJudged, tally(notAsked))
	}
	return s
}

// profileStatus is the rule by which a profile is earned.
func (r *Report) profileStatus(p profile.Profile, s Summary, notRun, sampled int) (status ProfileStatus, reason string) {
	unclaimed, limit := p.Unclaimed(r.Target.Claims()), r.Target.RequestLimit()
	switch {
	case len(unclaimed) > 0:
		return ProfileUnclaimed, "the target does not claim " + strings.Join(unclaimed, ", ")
	case s.Failed+s.Errored > 0:
		return ProfileFailed, fmt.Sprintf("%d of %s went wrong", s.Failed+s.Errored, display.Count(s.Judged(), "judged case"))
	case limit > 0 && limit < profile.MinRequestBytes:
		return ProfileIncomplete, "the target must take requests of 1 MiB, but " + r.Target.LimitText()
	case notRun > 0 && r.givenUp():
		return ProfileIncomplete, "the run was given up"
	case notRun > 0:
		return ProfileIncomplete, "a filter left out " + display.Count(notRun, "case")
	case sampled > 0:
		return ProfileIncomplete, "it was only sampled, to save time; --profile " + p.Name + " asks it in full"
	case s.Judged() == 0:
		return ProfileIncomplete, "none of its cases was judged"
	case s.KnownFailure > 0:
		return ProfileKnownFailures, display.Count(s.KnownFailure, "known failure")
	}
	return ProfileEarned, ""
}

// tally returns each reason once, with its number of cases.
func tally(reasons []string) (lines []string) {
	count := map[string]int{}
	for _, reason := range reasons {
		count[reason]++
	}
	for _, reason := range slices.Compact(slices.Sorted(slices.Values(reasons))) {
		lines = append(lines, fmt.Sprintf("%s (%s)", display.Count(count[reason], "case"), reason))
	}
	return lines
}

// ProfileProblems returns a problem for each requested profile that was not fully
// tested. One whose cases went wrong needs none: those speak for themselves.
func (r *Report) ProfileProblems() (problems []string) {
	for _, s := range r.Standings {
		if len(r.Requested) > 0 && (s.Status == ProfileUnclaimed || s.Status == ProfileIncomplete) {
			problems = append(problems, fmt.Sprintf("the profile %s is not earned: %s", s.Name, s.Reason))
		}
	}
	return problems
}
