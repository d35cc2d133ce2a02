package scenario

import (
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/cucumber/godog"

	"github.com/conform/conform/internal/suite"
)

// run has godog run the scenario against a target.
func (s *scenario) run(ctx context.Context, target suite.Asker) suite.Verdict {
	w := newWorld(ctx, target)
	var used []*definition
	for _, step := range s.steps {
		used = appendNew(used, step.definition)
	}
	status := godog.TestSuite{
		ScenarioInitializer: func(sc *godog.ScenarioContext) { w.register(sc, used) },
		Options: &godog.Options{
			Format: "progress", Output: io.Discard, Strict: true,
			FeatureContents: []godog.Feature{{Name: s.name, Contents: []byte(s.text())}},
		},
	}.Run()
	verdict := w.verdict
	// godog's status is 0 also when it ran nothing, so the steps are counted.
	if verdict.Passed() && (status != 0 || w.stepsPassed != len(s.steps) || len(verdict.Exchanges) == 0) {
		verdict.Failure = fmt.Sprintf("the scenario did not run to its end: %d of %d steps passed, and godog's status is %d", w.stepsPassed, len(s.steps), status)
	}
	return verdict
}

// register has godog run the given steps in w, and keeps the first failure.
func (w *world) register(sc *godog.ScenarioContext, definitions []*definition) {
	var current *godog.Step
	sc.StepContext().Before(func(ctx context.Context, s *godog.Step) (context.Context, error) {
		current = s
		return ctx, nil
	})
	for _, d := range definitions {
		sc.Step(d.pattern, func() error {
			s, err := d.bind(current)
			if err != nil {
				return err
			}
			return d.run(w, s)
		})
	}
	sc.StepContext().After(func(ctx context.Context, s *godog.Step, status godog.StepResultStatus, err error) (context.Context, error) {
		switch {
		case status == godog.StepPassed:
			w.stepsPassed++
		case err != nil && w.verdict.Passed():
			w.verdict.Failure = fmt.Sprintf("%s %s (step %d): %v", keywords[s.Type], show(strings.TrimSuffix(s.Text, ":")), w.stepsPassed+1, err)
		}
		return ctx, nil
	})
}
