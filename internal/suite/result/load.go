package result

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/conform/conform/internal/suite/profile"
)

// Load reads a saved report. It ignores members that it does not know, and
// refuses a report that contradicts itself or a suite that is built in. That
// catches a careless edit; it cannot show that the run took place.
func Load(text []byte) (*Report, error) {
	var head struct {
		Format int `json:"format"`
	}
	if err := json.Unmarshal(text, &head); err != nil {
		return nil, fmt.Errorf("not a run report: %w", err)
	}
	if head.Format > Format {
		return nil, fmt.Errorf("the report has format %d, which is newer than this tool's %d", head.Format, Format)
	}
	r := new(Report)
	if err := json.Unmarshal(text, r); err != nil {
		return nil, fmt.Errorf("not a run report: %w", err)
	}
	if r.Format < 1 || r.Results == nil || !slices.Contains([]Verdict{Conformant, Partial, Failing, Incomplete}, r.Verdict) {
		return nil, errors.New(`not a run report: save one with "conform run --format json"`)
	}
	for _, check := range []func() error{r.checkCases, r.checkClaims, r.checkProfiles, r.checkVerdict} {
		if err := check(); err != nil {
			return nil, fmt.Errorf("the report contradicts itself: %w", err)
		}
	}
	if err := r.checkSuite(); err != nil {
		return nil, fmt.Errorf("the report contradicts the suite that it names: %w", err)
	}
	_, r.Conclusion = r.Conclude() // it may have been left out
	return r, nil
}

func (r *Report) checkCases() error {
	var counted, inParts Summary
	for _, result := range r.Results {
		counted.Add(result.Status)
	}
	for _, part := range r.Parts {
		inParts = inParts.plus(part.Summary)
	}
	results := r.ResultsByName()
	whole := len(r.Filters) == 0 && len(r.Requested) == 0
	switch {
	case counted != r.Summary || counted.Judged()+counted.Skipped != len(r.Results):
		return errors.New("its summary does not count its results")
	case r.Parts != nil && inParts != counted:
		return errors.New("its parts do not count its results")
	case len(results) < len(r.Results):
		return errors.New("it holds a case twice")
	case r.Complete && (!whole || !r.Suite.Embedded || r.givenUp() || len(r.Results) != r.Suite.Cases):
		return errors.New("it says that it is complete, but does not hold the whole embedded suite")
	case whole && r.Suite.Cases > 0 && len(r.Results) != r.Suite.Cases:
		return fmt.Errorf("it names no filter, but holds %d of %d cases", len(r.Results), r.Suite.Cases)
	}
	for _, result := range r.Results {
		if result.Skip != "" && result.Status != Skipped || result.Status == Passed && result.Message != "" {
			return fmt.Errorf("the status of %.200q does not go with its message", result.Name)
		}
	}
	for _, cause := range r.Causes {
		for _, name := range cause.Names {
			if results[name] == nil || !results[name].Status.Bad() {
				return fmt.Errorf("a cause names %.200q, which did not go wrong", name)
			}
		}
	}
	return nil
}

// checkClaims lets a name be neither claimed nor unclaimed: it may be newer than
// the report. That no case passed without its claims is for checkSuite to see.
func (r *Report) checkClaims() error {
	for _, name := range r.Target.Claims().Names() {
		if slices.Contains(r.Target.Unclaimed, name) {
			return fmt.Errorf("its claims and its list of what is unclaimed disagree on %.60s", name)
		}
	}
	return nil
}

// checkProfiles checks what can be told without knowing which cases a profile has.
func (r *Report) checkProfiles() error {
	var listed, earned []string
	for _, s := range r.Standings {
		listed = append(listed, s.Name)
		if s.Status != ProfileEarned {
			continue
		}
		earned = append(earned, s.Name)
		if !r.Suite.Embedded || s.Summary.Passed > r.Summary.Passed {
			return fmt.Errorf("it does not hold the cases that earn %.60q", s.Name)
		}
		known, _ := profile.Parse([]string{s.Name}) // a later release may have more
		for _, p := range known {
			if status, reason := r.profileStatus(p, s.Summary, 0, 0); status != ProfileEarned {
				return fmt.Errorf("it says that %s is earned, but %s", p.Name, reason)
			}
		}
	}
	switch {
	case !slices.Equal(earned, r.Profiles):
		return errors.New("its profiles are not those that its profile results earn")
	case len(r.Requested) > 0 && !slices.Equal(listed, r.Requested):
		return errors.New("its profile results are not those of the requested profiles")
	case r.Verdict.Green() && r.ProfileProblems() != nil:
		return fmt.Errorf("its verdict is %q, but %s", r.Verdict, r.ProfileProblems()[0])
	}
	return nil
}

func (r *Report) checkVerdict() error {
	verdict, conclusion := r.Conclude()
	_, dateErr := time.Parse(time.DateOnly, r.Date)
	switch {
	case r.Verdict != verdict:
		return fmt.Errorf("its verdict is %q, but its results give %q", r.Verdict, verdict)
	case r.Conclusion != "" && r.Conclusion != conclusion:
		return fmt.Errorf("its conclusion is %.200q, but its results give %.200q", r.Conclusion, conclusion)
	case r.Date != "" && dateErr != nil:
		return fmt.Errorf("its date is %.60q, which is no day", r.Date)
	}
	return nil
}
