package scenario

import (
	"context"
	"fmt"
	"strings"

	"github.com/conform/conform/internal/display"
	"github.com/conform/conform/internal/suite"
)

// run takes the steps in order, and stops at the first that fails.
//
// The files are plain Gherkin, and a test has godog run them as they are. A run
// does not use godog: it takes only text, which it would parse again for each
// case, and it cannot select one row of an outline, which is what a case is.
func (s *scenario) run(ctx context.Context, target suite.Asker) suite.Verdict {
	w := newWorld(ctx, target)
	for i, step := range s.steps {
		err := step.take(w)
		if err == nil {
			continue
		}
		if w.verdict.Err == nil {
			sentence := display.Text(display.Clip(strings.TrimSuffix(step.text, ":"), clipAt)) // it is spelled already
			w.verdict.Failure = fmt.Sprintf("%s %s (step %d): %v", step.keyword, sentence, i+1, err)
		}
		break
	}
	return w.verdict
}

// A step ends at its first fault, as a test does at t.Fatal: failf, mistakef and
// must unwind it with a stop, which take turns back into an error.
type stop struct{ error }

// A mistake is a fault of the scenario, where any other error is the target's.
type mistake struct{ error }

func failf(format string, args ...any)    { must(fmt.Errorf(format, args...)) }
func mistakef(format string, args ...any) { must(mistake{fmt.Errorf(format, args...)}) }

func must(err error) {
	if err != nil {
		panic(stop{err})
	}
}

// take runs the step, and returns its fault.
func (s step) take(w *world) (err error) {
	defer func() {
		r := recover()
		if stopped, ok := r.(stop); ok {
			err = stopped.error
		} else if r != nil {
			panic(r)
		}
	}()
	s.run(w, s)
	return nil
}
