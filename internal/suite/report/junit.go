package report

import (
	"cmp"
	"io"
	"slices"
	"strings"

	"github.com/conform/conform/internal/render/junit"
	"github.com/conform/conform/internal/suite/result"
)

var junitOutcomes = map[result.Status]junit.Outcome{
	result.Passed:       junit.Passed,
	result.Failed:       junit.Failed,
	result.Errored:      junit.Errored,
	result.Skipped:      junit.Skipped,
	result.KnownFailure: junit.Skipped,
}

// JUnit writes a test case for each result, and one for each other reason that
// the run is not green: readers of JUnit know no verdict but that of the cases.
func JUnit(w io.Writer, r *result.Report) error {
	// The version stays out of the name, by which CI systems keep a history.
	suite := junit.Suite{Name: "conform: " + r.Target.Name, Cases: runFaults(r)}
	suite.Properties = []junit.Property{{Name: "verdict", Value: string(r.Verdict)}, {Name: "conclusion", Value: sentenceOf(r)}}
	for _, f := range factsOf(r) {
		suite.Properties = append(suite.Properties, junit.Property{Name: f.Key, Value: f.Value})
	}
	for _, s := range shownStandings(r) {
		value := strings.Join(append([]string{profileLook(s.Status).Word}, detailsOf(s)...), "; ")
		suite.Properties = append(suite.Properties, junit.Property{Name: "profile " + s.Name, Value: value})
	}
	causes := causesByCase(r)
	for _, res := range r.Results {
		suite.Cases = append(suite.Cases, junitCase(res, causes[res.Name]))
	}
	return junit.Write(w, "conform", suite)
}

func runFaults(r *result.Report) []junit.Case {
	var cases []junit.Case
	if r.Verdict == result.Incomplete {
		cases = append(cases, junit.Case{Class: "run", Name: "the run is complete", Outcome: junit.Errored, Message: r.Conclusion})
	}
	for _, problem := range r.Problems {
		cases = append(cases, junit.Case{Class: "run", Name: clipped(problem, 200), Outcome: junit.Failed, Message: problem})
	}
	return cases
}

func junitCase(res result.Result, cause *result.Cause) junit.Case {
	topic, _, _ := strings.Cut(res.Name, "/")
	c := junit.Case{
		Class: topic, Name: res.Name, Outcome: junitOutcomes[res.Status],
		Type: strings.Join(res.Rules, " "), Message: cmp.Or(res.Message, string(res.Status)),
	}
	if wentWrong(res.Status) {
		c.Detail = Failure(res)
	}
	if res.Status == result.KnownFailure {
		c.Message = "known failure: " + res.Message
	}
	if cause != nil {
		c.Detail = "Likely cause, of " + Causes([]result.Cause{*cause}) + c.Detail
	}
	return c
}

// causesByCase gives each case the likeliest cause that names it.
func causesByCase(r *result.Report) map[string]*result.Cause {
	causes := map[string]*result.Cause{}
	for _, cause := range slices.Backward(r.Causes) {
		for _, name := range cause.Names {
			causes[name] = &cause
		}
	}
	return causes
}
