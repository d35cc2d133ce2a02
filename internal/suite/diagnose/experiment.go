package diagnose

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/conform/conform/internal/jsontree"
	"github.com/conform/conform/internal/suite"
	"github.com/conform/conform/internal/suite/adapter"
	"github.com/conform/conform/internal/suite/classify"
	"github.com/conform/conform/internal/suite/needs"
	"github.com/conform/conform/internal/suite/protocol"
	"github.com/conform/conform/internal/suite/result"
	"github.com/conform/conform/internal/suite/shrink"
	"github.com/conform/conform/internal/suite/target"
)

// findings holds what the experiments found out about a cause.
type findings struct {
	dependsOn    result.Dependence
	circumstance circumstance
	finding      string // in words

	trial            shrink.Trial // the smallest failing request, or the one that is spoiled
	smallest         *failure     // its clues, if it was shrunk
	isMinimal        bool         // all that is left in it matters
	outline, request string
	isRightAs        map[*detour]bool // for each detour that could be taken

	after    []protocol.Request // the requests that spoil it
	spoilers []suite.Case       // and their cases
	rerun    string

	isKnown, isSpoiledForGood bool // see Finding
}

// A circumstance is what a bug needs, apart from what its request says.
type circumstance int

const (
	afterOthers circumstance = iota + 1
	withLargeOutput
	withManyEdges
	withTwoStrings
)

func (f *findings) isUnstable() bool {
	return f.dependsOn == result.OnState || f.dependsOn == result.OnChance
}

// A lab runs the experiments that follow one run.
type lab struct {
	Investigator
	ctx    context.Context
	passes []*pass
	topic  string                  // see Disagreement
	known  func(shrink.Trial) bool // likewise
}

// experiment runs a cause's smallest case again by itself, and goes on from what that shows.
func (l *lab) experiment(c *cause, earlier []*cause) {
	f := c.failures[0]
	verdict, trial, before := l.run(nil, f.Case)
	failsAlone := !verdict.Passed()
	if len(before) > 0 && trial.Request != nil {
		alone := l.ask(nil, trial)
		verdict.Err, failsAlone = alone.Err, !alone.Agrees()
	}
	switch {
	case l.isInconclusive(verdict.Err):
	case !failsAlone && slices.ContainsFunc(earlier, (*cause).isUnstable):
		c.dependsOn = result.OnChance // it will be merged into that one, so a search would be wasted
	case !failsAlone:
		l.findSpoilers(c, trial, before)
	case trial.Request == nil || len(earlier) >= mostStudied && c.doubt == noDoubt:
	case l.Lifetime == Unbounded && l.isSpoiledForGood(c), l.varies(c, trial):
	default:
		l.findSmallest(c, trial)
	}
	if c.trial.Request != nil && c.dependsOn != result.OnChance && !c.isKnown && !f.timedOut {
		l.takeDetours(c)
	}
}

// isInconclusive reports whether an experiment that ended with err says nothing about the bug.
func (l *lab) isInconclusive(err error) bool {
	_, skipped := errors.AsType[suite.Skip](err)
	return l.ctx.Err() != nil || skipped || errors.Is(err, target.ErrLost)
}

func (l *lab) timeLeft() time.Duration {
	deadline, _ := l.ctx.Deadline()
	return time.Until(deadline)
}

// ask puts a trial's request to a new client, after some other requests.
func (l *lab) ask(first []protocol.Request, t shrink.Trial) shrink.Trial {
	client := l.Open()
	defer client.Close(l.ctx)
	for _, request := range first {
		if _, err := client.Ask(l.ctx, request); l.ctx.Err() != nil || errors.Is(err, target.ErrLost) {
			break
		}
	}
	return shrink.Try(l.ctx, client, t.Request, t.Want)
}

// tryInstead asks a request in a trial's place, after some others. It is not asked
// unless the target must answer it, and must refuse both or neither.
func (l *lab) tryInstead(t shrink.Trial, first []protocol.Request, request protocol.Request) (isRight, wasAsked bool) {
	want, err := adapter.Solve(request)
	if err != nil || (want.Refusal == nil) != (t.Want.Refusal == nil) || !needs.Askable(request, l.Claims) {
		return false, false
	}
	t = l.ask(first, shrink.Trial{Request: request, Want: want})
	return t.Agrees(), !l.isInconclusive(t.Err)
}

// run runs a case with a new client, after some other cases. If it fails on a request that
// has a right answer, and does not hang, run also returns that trial and the requests before it.
func (l *lab) run(first []suite.Case, c suite.Case) (_ suite.Verdict, _ shrink.Trial, before []protocol.Request) {
	client := &recorder{Client: l.Open()}
	defer client.Close(l.ctx)
	for _, earlier := range first {
		if verdict := earlier.Run(l.ctx, client); l.ctx.Err() != nil || errors.Is(verdict.Err, target.ErrLost) {
			break
		}
	}
	verdict := c.Run(l.ctx, client)
	x, fault := wrongExchange(verdict, l.Claims)
	if x.Want == nil || fault == suite.NoFault && verdict.Err == nil || errors.Is(verdict.Err, target.ErrTimeout) {
		return verdict, shrink.Trial{}, nil
	}
	for i, asked := range slices.Backward(client.requests) {
		if same(asked, x.Request) {
			before = client.requests[:i]
			break
		}
	}
	return verdict, shrink.Judged(x.Request, *x.Want, x.Got, verdict.Err, l.Claims), before
}

// fails reports whether a case fails after some others.
func (l *lab) fails(first []suite.Case, c suite.Case) bool {
	verdict, _, _ := l.run(first, c)
	return !verdict.Passed() && !l.isInconclusive(verdict.Err)
}

// A recorder is a client that remembers its latest 8 MiB of requests.
type recorder struct {
	Client
	requests []protocol.Request
	size     int
}

func (r *recorder) Ask(ctx context.Context, request protocol.Request) (protocol.Answer, error) {
	for r.size > 8<<20 {
		r.size -= roughSize(r.requests[0])
		r.requests[0], r.requests = nil, r.requests[1:]
	}
	r.requests, r.size = append(r.requests, request), r.size+roughSize(request)
	return r.Client.Ask(ctx, request)
}

// longestKept bounds the smallest failing request, as a report holds it whole.
const longestKept = 4 << 20

// findSmallest shrinks a cause's request, and looks at what is left of it.
func (l *lab) findSmallest(c *cause, first shrink.Trial) {
	client := l.Open()
	defer client.Close(l.ctx)
	shrunk, reproduces := l.shrink(client, c, first)
	if !reproduces && l.Lifetime == PerClient {
		// The tries were all put to one process, where an earlier one must have spoiled a later.
		shrunk, reproduces = l.shrink(restarting{client}, c, first)
	}
	if !reproduces {
		return
	}
	if c.trial = shrunk.Trial; c.isKnown {
		return
	}
	c.smallest, c.isMinimal = l.observe(c, c.trial), shrunk.Finished || len(shrunk.Limits) > 0
	c.trigger = triggerOf(c.rule(), []*failure{c.smallest})
	request := l.redacted(c.trial.Request)
	if c.outline = outline(request, 600); len(jsontree.ASCII(request)) <= longestKept {
		c.request = string(jsontree.ASCII(request))
	}
	if !l.findThreshold(c, shrunk) && shrunk.Finished {
		l.findPair(c, classify.Request(request).Texts)
	}
}

// shrink shrinks a trial while it shows the cause, and reports whether the result also fails in a fresh process.
func (l *lab) shrink(client Client, c *cause, first shrink.Trial) (shrink.Result, bool) {
	ctx, stop := context.WithTimeout(l.ctx, l.timeLeft()*2/3) // a third is kept for what follows
	defer stop()
	shrunk := shrink.Smallest(ctx, client, first, func(t shrink.Trial) bool {
		showsCause := slices.ContainsFunc(l.observe(c, t).clues, func(k *clue) bool {
			return k.String() == l.topic || l.topic == "" && k.family() == c.clues[0].family()
		})
		if c.isKnown = c.isKnown || showsCause && l.known != nil && l.known(t); c.isKnown {
			stop()
		}
		return showsCause
	})
	if c.isKnown {
		return shrunk, true
	}
	client.Close(l.ctx)
	again := shrink.Try(l.ctx, client, shrunk.Request, shrunk.Want)
	return shrunk, again.Way() == first.Way() && !l.isInconclusive(again.Err)
}

// observe finds the clues in a wrong trial that was made from a cause's smallest case.
func (l *lab) observe(c *cause, t shrink.Trial) *failure {
	verdict := t.Verdict()
	if len(c.failures[0].Rules) > 0 {
		verdict.Exchanges[0].Rules = c.failures[0].rules
	}
	return observe(Judged{c.failures[0].Case, l.Redact(verdict)}, l.Claims)
}

// redacted returns a request of ours without secrets, since a scenario may have built it from an answer.
func (l *lab) redacted(request protocol.Request) protocol.Request {
	return l.Redact(shrink.Trial{Request: request, Fault: "shown"}.Verdict()).Exchanges[0].Request
}

// A restarting client gives each request a process of its own.
type restarting struct{ Client }

func (r restarting) Ask(ctx context.Context, request protocol.Request) (protocol.Answer, error) {
	r.Close(ctx)
	return r.Client.Ask(ctx, request)
}

// A detour leads a request's input through other code. If the answer is then right, the code that the two share is not to blame.
type detour struct {
	reroute func(t shrink.Trial, r protocol.Request) protocol.Request // nil if it does not apply to the trial
}

var (
	// The whole request serves as the value, so that its labels and its window lie as deep as they did.
	asValue = &detour{func(t shrink.Trial, r protocol.Request) protocol.Request {
		if !protocol.OpOf(t.Request).Takes(protocol.GraphInput) {
			return nil
		}
		return jsontree.Obj("op", protocol.EncodeValue, "value", r)
	}}
	asEnvelope = &detour{func(t shrink.Trial, r protocol.Request) protocol.Request {
		side, _, _ := strings.Cut(t.Want.Code(), ".")
		if !slices.Contains(protocol.OpOf(r).Members(protocol.GraphInput), side) {
			return nil
		}
		return jsontree.Obj("op", protocol.EncodeGraph, "schema_version", r.Get("schema_version"), "graph", r.Get(side))
	}}
	inOrder = &detour{func(_ shrink.Trial, r protocol.Request) protocol.Request {
		if r.Text("arrays") != protocol.Unordered {
			return nil
		}
		return r.With("arrays", protocol.Ordered)
	}}
)

// takeDetours tries each detour that applies. The requests that spoil the cause's go first, by both ways.
func (l *lab) takeDetours(c *cause) {
	c.isRightAs = map[*detour]bool{}
	for _, d := range []*detour{asValue, asEnvelope, inOrder} {
		request, first := d.reroute(c.trial, c.trial.Request), slices.Clone(c.after)
		if request == nil {
			continue
		}
		for _, earlier := range c.after {
			if rerouted := d.reroute(c.trial, earlier); rerouted != nil && needs.Askable(rerouted, l.Claims) {
				first = append(first, rerouted)
			}
		}
		if isRight, wasAsked := l.tryInstead(c.trial, first, request); wasAsked {
			c.isRightAs[d] = isRight
		}
	}
}
