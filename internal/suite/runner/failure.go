package runner

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/conform/conform/internal/jsontree"
	"github.com/conform/conform/internal/suite"
	"github.com/conform/conform/internal/suite/diagnose"
	"github.com/conform/conform/internal/suite/protocol"
	"github.com/conform/conform/internal/suite/target"
)

// Known-failures files store what this file writes, so none of it may ever change.

var faultWords = map[suite.Fault]string{
	suite.Accepted:     "accepts",
	suite.Refused:      "refuses",
	suite.WrongCode:    "wrong code",
	suite.WrongSubject: "wrong subject",
	suite.Flawed:       "incomplete result",
	suite.WrongBytes:   "wrong bytes",
	suite.WrongHash:    "wrong hash",
	suite.WrongReading: "wrong reading",
	suite.WrongPaths:   "wrong paths",
}

// describeFailure says in a few words how a case went wrong, or returns "" if it
// passed. "wrong bytes at probe 12 [3fa2c1d9]" gives the kind of fault, the probe
// of a generated case, and a digest that tells one wrong answer from another.
// Error messages and unjudged refusals stay out of it, since they may vary by run.
func describeFailure(v suite.Verdict, claims protocol.Abilities) string {
	probe := ""
	if v.Probe > 0 {
		probe = fmt.Sprintf(" at probe %d", v.Probe)
	}
	switch {
	case v.Passed():
		return ""
	case errors.Is(v.Err, target.ErrTimeout):
		return "hangs" + probe
	case v.Err != nil && strings.HasPrefix(v.Err.Error(), protocol.ErrorPrefix):
		return "reports an error" + probe
	case v.Err != nil:
		return "gives no answer" + probe
	}
	x, fault := diagnose.FirstWrong(v, claims)
	wrong := []suite.Exchange{x}
	switch fault {
	case suite.Accepted, suite.Refused:
		return faultWords[fault] + probe
	case suite.NoFault: // a scenario's own check failed
		wrong = v.Exchanges
	}
	return fmt.Sprintf("%s%s [%s]", cmp.Or(faultWords[fault], "wrong answer"), probe, digestOfAnswers(wrong, claims))
}

func digestOfAnswers(exchanges []suite.Exchange, claims protocol.Abilities) string {
	hash := sha256.New()
	for _, x := range exchanges {
		a := x.Got
		a.Differences, a.Absorbed = slices.Sorted(slices.Values(a.Differences)), slices.Sorted(slices.Values(a.Absorbed))
		if a.Refusal != nil && !claims.Has(protocol.RefusalCodes) {
			a.Refusal = &protocol.Refusal{}
		}
		hash.Write(jsontree.ASCII(a.Tree(x.Request.Text("op"))))
	}
	return fmt.Sprintf("%x", hash.Sum(nil)[:4])
}
