package shrink

import (
	"context"
	"errors"
	"strings"

	"github.com/conform/conform/internal/suite"
	"github.com/conform/conform/internal/suite/protocol"
	"github.com/conform/conform/internal/suite/target"
)

// A Trial is a request, the reference's answer and the target's.
type Trial struct {
	Request   protocol.Request
	Want, Got protocol.Answer
	Fault     suite.Fault
	Err       error // the target gave no answer to judge

	codes bool // the target claims refusal_codes
}

// Try puts a request to the target, and judges the answer.
func Try(ctx context.Context, asker suite.Asker, request protocol.Request, want protocol.Answer) Trial {
	got, err := asker.Ask(ctx, request)
	return Judged(request, want, got, err, asker.Claims().Abilities)
}

// Judged returns the trial of a request that has been asked.
func Judged(request protocol.Request, want, got protocol.Answer, err error, claims protocol.Abilities) Trial {
	t := Trial{Request: request, Want: want, Got: got, Err: err, codes: claims.Has(protocol.RefusalCodes)}
	if err == nil {
		t.Fault = suite.Judge(want, got, claims)
	}
	return t
}

// Agrees reports whether the target gave the right answer.
func (t Trial) Agrees() bool { return t.Err == nil && t.Fault == suite.NoFault }

// Verdict returns the trial as the outcome of a case.
func (t Trial) Verdict() suite.Verdict {
	return suite.Verdict{Err: t.Err, Failure: string(t.Fault), Exchanges: []suite.Exchange{{Request: t.Request, Got: t.Got, Want: &t.Want}}}
}

// A Way is how a target is wrong, apart from the request's particulars.
type Way struct {
	Op    string
	Hangs bool

	fault            suite.Fault
	want, got        string // refusal codes
	errored, skipped bool
}

// Way returns how the trial went wrong.
func (t Trial) Way() Way {
	w := Way{Op: t.Request.Text("op"), Hangs: errors.Is(t.Err, target.ErrTimeout), fault: t.Fault, want: t.Want.Code(), errored: t.Err != nil}
	_, w.skipped = errors.AsType[suite.Skip](t.Err)
	if t.codes { // otherwise the code may be any text, and differ with each request
		w.got = t.Got.Code()
	}
	return w
}

// IsAdapterError reports whether the target answered with an "error" of its own, and so is still running.
func IsAdapterError(err error) bool {
	return err != nil && strings.HasPrefix(err.Error(), protocol.ErrorPrefix)
}
