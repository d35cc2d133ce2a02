package report

import (
	"fmt"
	"io"
	"strings"

	"github.com/conform/conform/internal/display"
	"github.com/conform/conform/internal/records/audit"
	"github.com/conform/conform/internal/release"
	"github.com/conform/conform/internal/render/junit"
)

type junitReport struct {
	w      io.Writer
	audit  *audit.Audit
	stream junit.Stream
}

func newJUnit(w io.Writer, a *audit.Audit) *junitReport {
	return &junitReport{w: w, audit: a, stream: junit.Stream{Name: "conform verify"}}
}

func (j *junitReport) Add(r *audit.Result) error { return j.stream.Add(junitCaseOf(r)) }

func junitCaseOf(r *audit.Result) junit.Case {
	c := junit.Case{Name: display.Exact(r.Name()), Outcome: junit.Failed, Type: r.Code}
	var details []string
	if r.Hash != "" {
		details = append(details, fmt.Sprintf("%s, %s %s", r.Type(), r.Algorithm, r.Hash))
	}
	if f := r.Findings; f != nil {
		details = append(details, fmt.Sprintf("%d undeclared, %d with a changed sign, %d never observed", f.ObservedButUndeclared, f.ChangedSign, f.DeclaredNeverObserved))
	}
	if r.OK() {
		c.Outcome, details = junit.Passed, append(details, display.Text(checks(r)))
	} else {
		c.Message = display.Text(reason(r))
	}
	if r.Undecided() {
		c.Outcome = junit.Errored
	}
	if r.Code == audit.Missing {
		c.Class = "conform verify: missing" // its name may be a record's too
	}
	for _, difference := range r.Differences {
		details = append(details, display.Exact(difference))
	}
	c.Detail = strings.Join(details, "\n")
	return c
}

// shortfallCase keeps a CI system that reads only the JUnit from seeing a pass.
func shortfallCase(shortfall string) junit.Case {
	return junit.Case{Name: "the audit as a whole", Outcome: junit.Errored, Message: shortfall}
}

func (j *junitReport) Finish(s *audit.Summary) error {
	if shortfall := s.Shortfall(); shortfall != "" {
		if err := j.stream.Add(shortfallCase(shortfall)); err != nil {
			return err
		}
	}
	return j.stream.Finish(j.w, junitProperties(inputs(j.audit), append(remarks(j.audit, s), s.Caveats()...), s))
}

func junitProperties(inputs []fact, notes []string, s *audit.Summary) []junit.Property {
	properties := []junit.Property{{Name: "tool", Value: "conform " + release.Version}}
	for _, f := range inputs {
		properties = append(properties, junit.Property(f))
	}
	for _, note := range notes {
		properties = append(properties, junit.Property{Name: "note", Value: note})
	}
	for _, flag := range s.Waived {
		properties = append(properties, junit.Property{Name: "waived", Value: flag})
	}
	for _, path := range s.Excluded {
		properties = append(properties, junit.Property{Name: "excluded", Value: path})
	}
	for _, file := range s.PassedOver {
		properties = append(properties, junit.Property{Name: "passed over", Value: file.Path})
	}
	return properties
}
