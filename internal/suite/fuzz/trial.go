package fuzz

import (
	"context"
	"errors"

	"github.com/conform/conform/internal/suite"
	"github.com/conform/conform/internal/suite/protocol"
	"github.com/conform/conform/internal/suite/target"
)

// A trial is a request, the reference's answer and the target's.
type trial struct {
	request   protocol.Request
	want, got protocol.Answer
	fault     suite.Fault
	codes     bool  // the target claims refusal_codes
	err       error // the target gave no answer to judge
}

func try(ctx context.Context, asker suite.Asker, request protocol.Request, want protocol.Answer) trial {
	t := trial{request: request, want: want, codes: asker.Claims().Has(protocol.RefusalCodes)}
	if t.got, t.err = asker.Ask(ctx, request); t.err == nil {
		t.fault = suite.Judge(want, t.got, asker.Claims().Abilities)
	}
	return t
}

func (t trial) agrees() bool { return t.err == nil && t.fault == suite.NoFault }

func (t trial) verdict() suite.Verdict {
	return suite.Verdict{Err: t.err, Failure: string(t.fault), Exchanges: []suite.Exchange{{Request: t.request, Got: t.got, Want: &t.want}}}
}

// A way is how a target is wrong, apart from the request's particulars.
type way struct {
	op             string
	fault          suite.Fault
	want, got      string // refusal codes
	errored, hangs bool
}

func (t trial) way() way {
	w := way{op: t.request.Text("op"), fault: t.fault, want: codeOf(t.want), errored: t.err != nil, hangs: errors.Is(t.err, target.ErrTimeout)}
	if t.codes { // otherwise the code may be any text, and differ with each request
		w.got = codeOf(t.got)
	}
	return w
}

func codeOf(a protocol.Answer) string {
	if a.Refusal == nil {
		return ""
	}
	return a.Refusal.Code
}
