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
		err := step.run(w, step)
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
