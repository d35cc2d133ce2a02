package result

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/conform/conform/internal/suite"
	"github.com/conform/conform/internal/suite/corpus"
	"github.com/conform/conform/internal/suite/profile"
	"github.com/conform/conform/internal/versions"
)

// Checkable reports whether the run's digest is that of a suite that is built in,
// so that Load has checked its cases.
func (r *Report) Checkable() bool {
	_, known := corpus.SuiteOf(r.Suite.Digest)
	return known
}

// offered returns the cases of a checkable run's suite, as they were on offer to its target.
func (r *Report) offered() ([]suite.Case, error) {
	number, _ := corpus.SuiteOf(r.Suite.Digest)
	named, err := corpus.Suite(number)
	if err != nil {
		return nil, err
	}
	cases := named.Cases
	if r.Suite.SequencesLeftOut > 0 {
		cases = suite.WithoutSequences(cases)
	}
	switch {
	case r.Suite.Version != strconv.Itoa(number):
		return nil, fmt.Errorf("its digest is that of suite %d, not of %.60q", number, r.Suite.Version)
	case r.Suite.SequencesLeftOut > 0 && r.Target.Transport != "oneshot" && r.Target.As == "":
		return nil, errors.New("only a one-shot target may leave the sequences out")
	case r.Suite.Added < 0 || r.Suite.Cases != len(cases)+r.Suite.Added:
		return nil, fmt.Errorf("suite %d has %d cases for this target, not %d", number, len(cases), r.Suite.Cases-r.Suite.Added)
	}
	return cases, nil
}

// checkSuite sets the report against the suite whose digest it gives.
func (r *Report) checkSuite() error {
	if !r.Checkable() {
		// Only a later suite can earn anything under a digest that is not known here.
		number, _ := strconv.Atoi(r.Suite.Version)
		if number <= corpus.Newest && (r.Verdict == Conformant || len(r.Profiles) > 0) {
			return fmt.Errorf("suite %.60q has another digest, or does not exist", r.Suite.Version)
		}
		return nil
	}
	cases, err := r.offered()
	if err != nil {
		return err
	}
	results, mustHold := r.ResultsByName(), r.selection()
	for _, c := range cases {
		switch res := results[c.Name]; {
		case res == nil && mustHold(c):
			return fmt.Errorf("it lacks the case %s", c.Name)
		case res != nil && !r.explains(c, res):
			return fmt.Errorf("with these claims, the case %s cannot be %s", c.Name, res.Status)
		}
		delete(results, c.Name)
	}
	if len(results) > r.Suite.Added {
		stray := slices.IndexFunc(r.Results, func(res Result) bool { return results[res.Name] != nil })
		return fmt.Errorf("the suite has no case %.200q", r.Results[stray].Name)
	}
	return r.checkStandings(cases)
}

// selection returns a test for the cases that the run's profiles and filters must have left.
func (r *Report) selection() func(suite.Case) bool {
	var filter suite.Filter
	for _, flag := range r.Filters {
		name, word, _ := strings.Cut(flag, " ")
		switch glob := strings.Trim(word, `'"`); name {
		case "--run":
			filter.Run = append(filter.Run, glob)
		case "--skip":
			filter.Skip = append(filter.Skip, glob)
		default:
			// The rules that a case cites are outside the digest, and may have been corrected since.
			return func(suite.Case) bool { return false }
		}
	}
	profiles, _ := profile.Parse(r.Requested)
	return func(c suite.Case) bool {
		return filter.Keeps(c) && (len(r.Requested) == 0 || profile.AnyCovers(profiles, c.Needs))
	}
}

// explains reports whether the target's claims let the case be judged, or be skipped, as it was.
func (r *Report) explains(c suite.Case, res *Result) bool {
	t := r.Target
	switch claimed := len(t.Claims().Lacks(c.Needs)) == 0; {
	case !claimed || res.Status != Skipped:
		return claimed == (res.Status != Skipped)
	case res.Skip == NotClaimed:
		return len(t.Claims().Missing(versions.Algorithms)) > 0
	case res.Skip == TooLarge:
		return t.MaxRequestBytes > 0 || t.RefusedRequestBytes > 0 && c.Generated()
	case res.Skip == CannotAsk:
		return t.As != ""
	}
	return r.givenUp()
}

func (r *Report) checkStandings(cases []suite.Case) error {
	derived := *r
	derived.Assess(cases)
	for _, s := range r.Standings {
		i := slices.IndexFunc(derived.Standings, func(d Standing) bool { return d.Name == s.Name })
		// Added vectors, of which nothing is known here, can only have cost a profile.
		if i < 0 || r.Suite.Added > 0 && s.Status != ProfileEarned {
			continue
		}
		d := derived.Standings[i]
		if d.Status != s.Status {
			return fmt.Errorf("it gives %s as %.60q, but its results make that %q", s.Name, s.Status, d.Status)
		}
		if r.Suite.Added == 0 && (d.Summary != s.Summary || !slices.Equal(d.Extensions, s.Extensions) ||
			!slices.Equal(d.Unclaimed, s.Unclaimed) || !slices.Equal(d.NotJudged, s.NotJudged)) {
			return fmt.Errorf("what it says beside the profile %s is not what its results give", s.Name)
		}
	}
	if i := slices.IndexFunc(r.Profiles, func(name string) bool { return !slices.Contains(derived.Profiles, name) }); i >= 0 {
		return fmt.Errorf("the suite has no profile %.60q", r.Profiles[i])
	}
	return nil
}

// AllStandings returns the run's standings. For a run from before there were
// profiles, it works them out if it knows the suite.
func (r *Report) AllStandings() []Standing {
	derived := *r
	if r.Standings == nil && r.Checkable() {
		if cases, err := r.offered(); err == nil {
			derived.Assess(cases)
		}
	}
	return derived.Standings
}
