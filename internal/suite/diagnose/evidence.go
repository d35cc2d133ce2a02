package diagnose

import (
	"github.com/conform/conform/internal/suite"
	"github.com/conform/conform/internal/suite/adapter"
	"github.com/conform/conform/internal/suite/protocol"
)

// A Judged is a case and its verdict.
type Judged struct {
	Case    suite.Case
	Verdict suite.Verdict
}

func (j Judged) last() (x suite.Exchange) {
	if n := len(j.Verdict.Exchanges); n > 0 {
		x = j.Verdict.Exchanges[n-1]
	}
	return x
}

// Wanted returns the right answer of an exchange: the stored one or, for a
// scenario, which stores none, the reference's. It is nil if there is neither.
func Wanted(x suite.Exchange) *protocol.Answer {
	if x.Want != nil {
		return x.Want
	}
	if want, err := adapter.Solve(x.Request); err == nil {
		return &want
	}
	return nil
}

// FirstWrong returns the first exchange whose answer is wrong, with its Want set.
func FirstWrong(v suite.Verdict, claims protocol.Abilities) (suite.Exchange, suite.Fault) {
	for _, x := range v.Exchanges {
		if x.Want = Wanted(x); x.Want == nil {
			continue
		}
		if fault := suite.Judge(*x.Want, x.Got, claims); fault != suite.NoFault {
			return x, fault
		}
	}
	return suite.Exchange{}, suite.NoFault
}
