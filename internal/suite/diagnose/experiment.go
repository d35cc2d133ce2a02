package diagnose

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/conform/conform/internal/suite"
	"github.com/conform/conform/internal/suite/protocol"
	"github.com/conform/conform/internal/suite/result"
	"github.com/conform/conform/internal/suite/shrink"
	"github.com/conform/conform/internal/suite/target"
)

// A Target is the implementation under test, as the runner lends it to the diagnosis.
type Target interface {
	// Open returns a client that has asked nothing yet.
	Open() Client
	Lifetime() Lifetime
	// Before returns the cases that a case's worker had run before it, in their order.
	Before(name string) []suite.Case
	// Rerun returns the command that runs these cases in one process, or "".
	Rerun(names []string) string
	// Redact removes the target's secrets from a verdict.
	Redact(suite.Verdict) suite.Verdict
}

// A Client asks one process or connection. After Close, it starts another when it is next asked.
type Client interface {
	suite.Asker
	Close(context.Context)
}

// A Lifetime says how long a target can remember a request.
type Lifetime int

// The lifetimes.
const (
	PerRequest Lifetime = iota // each request has a process of its own
	PerClient                  // each client has a process of its own
	Unbounded                  // a service or a function, which cannot be started anew
)

// The effort is bounded, so that a failing run still ends soon.
const (
	UsualTime    = 30 * time.Second // for all the experiments of a run
	mostRepeated = 24               // causes whose smallest case is run again
	mostStudied  = 3                // causes that get the other experiments too: as many as the text report shows in full
)

// An investigation is the experiments that follow one run.
type investigation struct {
	Target
	ctx    context.Context
	claims protocol.Abilities
	passes []*pass
	reruns map[string]string
}

// Investigate is Causes with the target at hand, for a limited time. It also returns a command for
// each case that fails only after other cases, by the case's name.
func Investigate(ctx context.Context, evidence []Evidence, claims protocol.Abilities, t Target, limit time.Duration) (_ []result.Cause, reruns map[string]string) {
	causes, in := investigate(ctx, evidence, claims, t, limit)
	return reportAll(causes, in.passes), in.reruns
}

// Studied is what the experiments found out about one failing case.
type Studied struct {
	Causes []result.Cause
	// Trial is the smallest request that fails in a fresh process or, if the first
	// cause depends on state, the one that is spoiled. It is zero if none was found.
	Trial shrink.Trial
	// After holds the earlier requests that spoil it.
	After []protocol.Request
}

// Study is Investigate for one failing case.
func Study(ctx context.Context, j Judged, claims protocol.Abilities, t Target) Studied {
	causes, _ := investigate(ctx, []Evidence{Examine(j, claims)}, claims, t, UsualTime)
	if len(causes) == 0 {
		return Studied{}
	}
	return Studied{Causes: reportAll(causes, nil), Trial: causes[0].trial, After: causes[0].after}
}

func investigate(ctx context.Context, evidence []Evidence, claims protocol.Abilities, t Target, limit time.Duration) ([]*cause, *investigation) {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	causes, passes := explain(evidence)
	in := &investigation{Target: t, ctx: ctx, claims: claims, passes: passes, reruns: map[string]string{}}

	var kept []*cause
	var unstable *cause // the first that depends on state or on chance
	for i, c := range causes {
		// Every try at a case that hangs costs a whole timeout.
		if ctx.Err() != nil || i >= mostRepeated || i > 0 && c.failures[0].timedOut {
			kept = append(kept, c)
			continue
		}
		again := in.repeat(c.failures[0])
		switch {
		case again.inconclusive:
		case again.failsAlone && len(kept) < mostStudied:
			in.studyRepeatable(c, again)
		case again.failsAlone:
		case unstable == nil:
			in.studyUnrepeatable(c, again)
		default:
			// One leak or one race shows in many ways, which the answers alone made into many causes.
			unstable.add(c.failures...)
			continue
		}
		// The same threshold or the same two strings, met in another place, are the same bug.
		if at := slices.IndexFunc(kept, func(k *cause) bool { return c.finding != "" && k.finding == c.finding }); at >= 0 {
			kept[at].add(c.failures...)
			continue
		}
		if unstable == nil && (c.dependsOn == result.OnState || c.dependsOn == result.OnChance) {
			unstable = c
		}
		kept = append(kept, c)
	}
	if unstable != nil && unstable.dependsOn == result.OnState {
		in.findReruns(unstable)
	}
	return kept, in
}

// A repetition is what came of running a failing case again, by itself.
type repetition struct {
	inconclusive bool               // the time ran out, or the target was lost
	failsAlone   bool               // so does the request that it failed on
	trial        shrink.Trial       // that request, if the case failed and the request has a right answer
	earlier      []protocol.Request // the case's requests before it
}

func (in *investigation) repeat(f *failure) (r repetition) {
	client := &recorder{Client: in.Open()}
	defer client.Close(in.ctx)
	verdict := f.Run(in.ctx, client)
	if r.inconclusive = in.inconclusive(verdict.Err); r.inconclusive || verdict.Passed() {
		return r
	}
	r.failsAlone = true
	x, fault := Judged{f.Case, verdict}.wrongExchange(in.claims)
	if x.Want == nil || fault == suite.NoFault && verdict.Err == nil || errors.Is(verdict.Err, target.ErrTimeout) {
		return r
	}
	r.trial = shrink.Judged(x.Request, *x.Want, x.Got, verdict.Err, in.claims)
	if r.earlier = client.before(x.Request); len(r.earlier) > 0 {
		alone := in.ask(nil, r.trial)
		r.inconclusive, r.failsAlone = in.inconclusive(alone.Err), !alone.Agrees()
	}
	return r
}

// inconclusive reports whether an experiment that ended with err says nothing about the bug.
func (in *investigation) inconclusive(err error) bool {
	_, skipped := errors.AsType[suite.Skip](err)
	return in.ctx.Err() != nil || skipped || errors.Is(err, target.ErrLost)
}

// ask puts a trial's request to a new client, after some other requests.
func (in *investigation) ask(first []protocol.Request, t shrink.Trial) shrink.Trial {
	client := in.Open()
	defer client.Close(in.ctx)
	for _, request := range first {
		if _, err := client.Ask(in.ctx, request); in.ctx.Err() != nil || errors.Is(err, target.ErrLost) {
			break
		}
	}
	return shrink.Try(in.ctx, client, t.Request, t.Want)
}

// run runs a case with a new client, after some other cases. It also returns the latest requests.
func (in *investigation) run(first []suite.Case, c suite.Case) (suite.Verdict, *recorder) {
	client := &recorder{Client: in.Open()}
	defer client.Close(in.ctx)
	for _, earlier := range first {
		if verdict := earlier.Run(in.ctx, client); in.ctx.Err() != nil || errors.Is(verdict.Err, target.ErrLost) {
			break
		}
	}
	return c.Run(in.ctx, client), client
}

// examineTrial finds the clues in a wrong trial that was made from a failure.
func (in *investigation) examineTrial(t shrink.Trial, from *failure) *failure {
	c := from.Case
	c.Rules = from.rules
	return examine(Judged{c, in.Redact(t.Verdict())}, in.claims)
}

// mostRecorded bounds the requests that a recorder holds, by their rough size in bytes.
const mostRecorded = 8 << 20

// A recorder is a client that remembers its latest requests.
type recorder struct {
	Client
	requests []protocol.Request
	size     int
}

func (r *recorder) Ask(ctx context.Context, request protocol.Request) (protocol.Answer, error) {
	for r.size > mostRecorded {
		r.size -= roughSize(r.requests[0])
		r.requests[0], r.requests = nil, r.requests[1:]
	}
	r.requests, r.size = append(r.requests, request), r.size+roughSize(request)
	return r.Client.Ask(ctx, request)
}

// before returns the requests that came before the last time that this one was asked.
func (r *recorder) before(request protocol.Request) []protocol.Request {
	for i, asked := range slices.Backward(r.requests) {
		if same(asked, request) {
			return r.requests[:i]
		}
	}
	return nil
}
