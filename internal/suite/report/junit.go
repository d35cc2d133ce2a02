package report

import (
	"cmp"
	"io"
	"slices"
	"strings"

	"github.com/conform/conform/internal/render/junit"
	"github.com/conform/conform/internal/run"
)

var junitOutcomes = map[run.Status]junit.Outcome{
	run.Passed:       junit.Passed,
	run.Failed:       junit.Failed,
	run.Errored:      junit.Errored,
	run.Skipped:      junit.Skipped,
	run.KnownFailure: junit.Skipped,
}

// JUnit writes a test case for each result, and one for each other reason that
// the run is not green: readers of JUnit know no verdict but that of the cases.
func JUnit(w io.Writer, r *run.Report) error {
	// The version stays out of the name, by which CI systems keep a history.
	suite := junit.Suite{Name: "conform: " + r.Target.Name, Cases: runFaults(r)}
	suite.Properties = []junit.Property{{Name: "verdict", Value: string(r.Verdict)}, {Name: "conclusion", Value: r.Conclusion}}
	for _, f := range factsOf(r) {
		suite.Properties = append(suite.Properties, junit.Property{Name: f.Key, Value: f.Value})
	}
	causes := causesByCase(r)
	for _, res := range r.Results {
		suite.Cases = append(suite.Cases, junitCase(res, causes[res.Name]))
	}
	return junit.Write(w, "conform", suite)
}

func runFaults(r *run.Report) []junit.Case {
	var cases []junit.Case
	if r.Verdict == run.Incomplete {
		cases = append(cases, junit.Case{Class: "run", Name: "the run is complete", Outcome: junit.Errored, Message: r.Conclusion})
	}
	for _, problem := range r.Problems {
		cases = append(cases, junit.Case{Class: "run", Name: clipped(problem, 200), Outcome: junit.Failed, Message: problem})
	}
	return cases
}

func junitCase(res run.Result, cause *run.Cause) junit.Case {
	topic, _, _ := strings.Cut(res.Name, "/")
	c := junit.Case{
		Class: topic, Name: res.Name, Outcome: junitOutcomes[res.Status],
		Type: strings.Join(res.Rules, " "), Message: cmp.Or(res.Message, string(res.Status)),
	}
	if wentWrong(res.Status) {
		c.Detail = Failure(res)
	}
	if res.Status == run.KnownFailure {
		c.Message = "known failure: " + res.Message
	}
	if cause != nil {
		c.Detail = "Likely cause, of " + Causes([]run.Cause{*cause}) + c.Detail
	}
	return c
}

// causesByCase gives each case the likeliest cause that names it.
func causesByCase(r *run.Report) map[string]*run.Cause {
	causes := map[string]*run.Cause{}
	for _, cause := range slices.Backward(r.Causes) {
		for _, name := range cause.Names {
			causes[name] = &cause
		}
	}
	return causes
}
