package report

import (
	"fmt"
	"io"
	"iter"
	"strings"

	"github.com/conform/conform/internal/display"
	"github.com/conform/conform/internal/records/audit"
	"github.com/conform/conform/internal/records/history"
	"github.com/conform/conform/internal/render/junit"
)

type historyJUnit struct {
	w      io.Writer
	stream junit.Stream
}

func newHistoryJUnit(o Output) historyWriter {
	return &historyJUnit{o.W, junit.Stream{Name: "conform history"}}
}

func (j *historyJUnit) addFailure(r *audit.Result) error { return j.stream.Add(junitCaseOf(r)) }

func (j *historyJUnit) finish(h *History) error {
	for c := range historyCases(h) {
		if err := j.stream.Add(c); err != nil {
			return err
		}
	}
	return j.stream.Finish(j.w, junitProperties(h.heading()[1:], h.caveats(), h.summary)) // which names the tool itself
}

// historyCases yields a case for each finding and each edge, and one that passes
// for each series that is covered. What only informs is a case that passes.
func historyCases(h *History) iter.Seq[junit.Case] {
	return func(yield func(junit.Case) bool) {
		if shortfall := h.shortfall(); shortfall != "" && !yield(shortfallCase(shortfall)) {
			return
		}
		faulty := map[string]bool{}
		for f := range h.Findings() {
			if f.Kind.Fails() {
				faulty[f.Series] = true
			}
			if !yield(findingCase(f)) {
				return
			}
		}
		for _, s := range h.Series {
			covered := junit.Case{Class: display.Exact(junitClass(s.Name)), Name: "no gap, overlap, duplicate or conflict", Outcome: junit.Passed, Detail: extent(s)}
			if !faulty[s.Name] && h.summary.Complete() && !yield(covered) {
				return
			}
			for _, e := range s.Edges {
				if !yield(edgeCase(s, e, h.FailOnDrift)) {
					return
				}
			}
		}
	}
}

func junitClass(series string) string { return strings.TrimSuffix("conform history: "+series, ": ") }

func findingCase(f history.Finding) junit.Case {
	paths := somePaths(f, pathsShown)
	name := fmt.Sprintf("%s at %s", f.Kind, history.FormatTime(f.Start))
	if !f.Kind.HasTime() {
		name = strings.Join(append([]string{string(f.Kind)}, paths...), ": ")
	}
	for i := range paths {
		paths[i] = display.Exact(paths[i])
	}
	return caseOf(junitClass(f.Series), name, string(f.Kind), f.Message(), paths, f.Kind.Fails())
}

func edgeCase(s *history.Series, e *history.Edge, failOnDrift bool) junit.Case {
	message := fmt.Sprintf("%s in %s, from %s to %s", classWords[e.Class], display.Count(e.Records, "record"),
		history.FormatTime(e.FirstSeen), history.FormatTime(e.LastSeen))
	return caseOf(junitClass(s.Name), classWords[e.Class]+": "+e.String(), e.Class, message, nil, failOnDrift && e.Drifts())
}

func caseOf(class, name, kind, message string, details []string, fails bool) junit.Case {
	c := junit.Case{Class: display.Exact(class), Name: display.Exact(name), Outcome: junit.Failed, Type: kind, Message: display.Exact(message)}
	if !fails {
		c.Outcome, details = junit.Passed, append([]string{c.Message}, details...)
	}
	c.Detail = strings.Join(details, "\n")
	return c
}
