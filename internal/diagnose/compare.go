package diagnose

import (
	"fmt"
	"slices"
	"strings"

	"github.com/conform/conform/internal/adapter"
	"github.com/conform/conform/internal/protocol"
	"github.com/conform/conform/internal/suite"
)

// examineCompare says how the paths are wrong. Which rule is to blame is left to weighing.
func (f *failure) examineCompare() {
	x := f.exchange
	if x.Want.Refusal != nil || x.Got.Refusal != nil {
		return
	}
	k := clue{topic: "paths", says: "bodies are compared wrongly"}
	missed, invented := without(x.Want.Differences, x.Got.Differences), without(x.Got.Differences, x.Want.Differences)
	switch {
	case len(missed) > 0 && len(invented) > 0:
		k.example = fmt.Sprintf("%s is reported instead of %s", quoted(invented[0]), quoted(missed[0]))
	case len(missed) > 0:
		k.example = "the difference at " + quoted(missed[0]) + " is missed"
	case len(invented) > 0:
		k.example = "a difference is reported at " + quoted(invented[0]) + ", where there is none"
	default:
		k.example = fmt.Sprintf("absorbed is %s instead of %s", spelled(strings.Join(x.Got.Absorbed, " ")), spelled(strings.Join(x.Want.Absorbed, " ")))
	}
	gives := func(request protocol.Request) bool {
		answer, err := adapter.Solve(request)
		return err == nil && suite.SameSet(answer.Differences, x.Got.Differences)
	}
	other := protocol.Ordered
	if x.Request.Text("arrays") == other {
		other = protocol.Unordered
	}
	if !gives(x.Request) && gives(x.Request.With("arrays", other)) {
		k.guesses = append(k.guesses, guess{says: "the answers are those of the " + other + " engine"})
	}
	if !gives(x.Request) && gives(x.Request.With("ignore", []any{})) {
		k.guesses = append(k.guesses, guess{says: "the answers are those without ignore"})
	}
	if slices.ContainsFunc(missed, func(inner string) bool {
		return slices.ContainsFunc(invented, func(outer string) bool { return strings.HasPrefix(inner, outer) })
	}) {
		k.guesses = append(k.guesses, guess{says: "the comparison stops above the place that differs"})
	}
	f.note(k)
}
