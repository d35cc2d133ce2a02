// Package diagnose names the few bugs behind many failing cases. It runs after
// judging, never changes a verdict, and knows no list of bugs.
//
// It is a pipeline of four steps, and each only reads what the one before it made.
//
//  1. Observe (observe*.go). Each wrong answer gives clues. A clue is an instance of
//     a topic, such as "the slash is escaped", and topics.go has the table of those.
//  2. Group (group.go, vote.go). Clues of one topic make a cause. A cause that
//     another accounts for, as a wrong string accounts for a wrong record, is
//     folded into it. Where answers show no rule, the failing cases vote for one.
//  3. Experiment (experiment*.go). Each cause's smallest case is put to the target
//     again. That shows whether it depends on earlier requests or on chance, or else
//     how small its request can be, and whether other operations share the bug.
//  4. Attribute (attribute.go). The findings settle each cause's rule, and
//     message.go puts it into words.
//
// A cause is reported only if it has evidence of its own, and an explanation only
// if it gives exactly the wrong answers and no passing case speaks against it.
package diagnose

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/conform/conform/internal/suite"
	"github.com/conform/conform/internal/suite/protocol"
	"github.com/conform/conform/internal/suite/result"
	"github.com/conform/conform/internal/suite/shrink"
)

// An Investigator is the implementation under test, as a run or the fuzzer lends it to the diagnosis.
type Investigator struct {
	Open     func() Client // returns a client that has asked nothing yet
	Lifetime Lifetime
	Claims   protocol.Abilities
	Redact   func(suite.Verdict) suite.Verdict // removes the target's secrets
	Before   func(name string) []suite.Case    // the cases that a case's process had run before it, in their order
	Rerun    func(names []string) string       // the command that runs these cases in one process, or ""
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

// Causes returns the bugs that explain the failing cases, the likeliest first,
// from their answers alone. It needs the passing cases too.
func Causes(judged []Judged, claims protocol.Abilities) (reported []result.Cause) {
	var evidence []Evidence
	for _, j := range judged {
		evidence = append(evidence, Examine(j, claims))
	}
	causes, passes := group(evidence)
	for _, c := range causes {
		reported = append(reported, c.report(passes))
	}
	return reported
}

// Investigate is Causes with experiments, for a limited time. It also returns a
// command for each case that fails only after other cases, by the case's name.
func (in Investigator) Investigate(ctx context.Context, evidence []Evidence, limit time.Duration) (reported []result.Cause, reruns map[string]string) {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	causes, passes := group(evidence)
	l := &lab{Investigator: in, ctx: ctx, passes: passes}
	var kept []*cause
	for i, c := range causes {
		// Every try at a case that hangs costs a whole timeout.
		if ctx.Err() == nil && i < mostRepeated && (i == 0 || !c.failures[0].timedOut) {
			l.experiment(c, kept)
		}
		if at := slices.IndexFunc(kept, c.isSameBugAs); at >= 0 {
			kept[at].add(c.failures...)
		} else {
			kept = append(kept, c)
		}
	}
	for _, c := range kept {
		if c.dependsOn == result.OnState {
			reruns = l.findReruns(c)
		}
		reported = append(reported, c.report(passes))
	}
	return reported, reruns
}

// A Disagreement is one wrong answer that the fuzzer met.
type Disagreement struct {
	Name     string // of its case
	Trial    shrink.Trial
	Earlier  []protocol.Request // what its case had asked before it
	Controls []shrink.Trial     // small ones that were answered rightly, earlier in the run

	Topic string                  // if set, the one of its [Topics] that shrinking must keep
	Known func(shrink.Trial) bool // if set, the study ends as soon as this holds for a smaller wrong trial
}

// A Finding is what a study found out about a disagreement.
type Finding struct {
	Cause result.Cause
	Rules []string // for its vector: at least one
	// Trial is the smallest request that fails in a fresh process, or else the one that came.
	Trial          shrink.Trial
	After          []protocol.Request // the earlier requests that spoil it, if they were found
	Known          bool               // Disagreement.Known held for Trial
	SpoiledForGood bool               // a target that cannot be restarted now fails a control
}

// Study is Investigate for one disagreement.
func (in Investigator) Study(ctx context.Context, d Disagreement) Finding {
	ctx, cancel := context.WithTimeout(ctx, 3*UsualTime)
	defer cancel()
	asCase := func(name string, t shrink.Trial, earlier []protocol.Request) Evidence {
		v := &suite.Vector{Name: name, Before: earlier, Request: t.Request, Expect: t.Want}
		return Examine(Judged{v.Case(), in.Redact(t.Verdict())}, in.Claims)
	}
	evidence := []Evidence{asCase(d.Name, d.Trial, d.Earlier)}
	for _, control := range d.Controls {
		evidence = append(evidence, asCase("a small request", control, nil))
	}
	causes, passes := group(evidence)
	c := causes[max(0, slices.IndexFunc(causes, func(c *cause) bool { return c.clues[0].String() == d.Topic }))]
	l := &lab{Investigator: in, ctx: ctx, passes: passes, topic: d.Topic, known: d.Known}
	if c.trial = d.Trial; ctx.Err() == nil {
		l.experiment(c, nil)
	}
	cause := c.report(nil)
	rule := cmp.Or(cause.Rule, protocol.OpOf(d.Trial.Request).Rule)
	return Finding{Cause: cause, Rules: []string{rule}, Trial: c.trial, After: c.after, Known: c.isKnown, SpoiledForGood: c.isSpoiledForGood}
}
