package fuzz

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/conform/conform/internal/jsontree"
	"github.com/conform/conform/internal/suite"
	"github.com/conform/conform/internal/suite/diagnose"
	"github.com/conform/conform/internal/suite/protocol"
	"github.com/conform/conform/internal/suite/result"
	"github.com/conform/conform/internal/suite/runner"
	"github.com/conform/conform/internal/suite/shrink"
	"github.com/conform/conform/internal/suite/target"
)

// A case may hold thousands of requests, and after the first few that are wrong the rest add little.
const mostWrongInCase = 8

// lookInto makes findings of a case's disagreements, and reports whether all of them were saved earlier.
func (s *session) lookInto(ctx context.Context, c *fuzzCase) (saved bool) {
	saved = true
	for _, position := range c.wrong[:min(len(c.wrong), mostWrongInCase)] {
		way := c.trials[position].Way()
		if !s.Thorough && s.shrunk[way] == mostOfOneWay || way.Hangs && s.timeouts > 0 {
			return false
		}
		s.allShrunk, s.shrunk[way] = s.allShrunk+1, s.shrunk[way]+1
		f := s.findAlone(ctx, c.trials[position])
		if f == nil && !s.Thorough && slices.ContainsFunc(s.Findings, (*Finding).isUnstable) {
			s.restartWorker(ctx, c.index) // only one such finding is shown, so another search would be wasted
			return false
		}
		if f == nil {
			f = s.findAfterOthers(ctx, c, position)
		}
		if ctx.Err() != nil {
			return false
		}
		f.Case = c.index + 1
		if f.known != wasSaved {
			saved = false
		}
		if f.known == isNew {
			s.add(f)
		}
		// What else is wrong in a spoiled process says nothing more.
		if !s.Thorough || f.isUnstable() || s.Stopped != "" {
			break
		}
	}
	return saved
}

// wrongAgain asks a wrong trial's request of the spare client, and reports whether it is wrong in the same way.
func (s *session) wrongAgain(ctx context.Context, t shrink.Trial) bool {
	again := shrink.Try(ctx, s.spare, t.Request, t.Want)
	// Where it could not be asked, nothing speaks against the first answer.
	return again.Way() == t.Way() || errors.Is(again.Err, target.ErrLost) || ctx.Err() != nil
}

// findAlone shrinks a disagreement. It returns nil if the request is not wrong by itself.
func (s *session) findAlone(ctx context.Context, first shrink.Trial) *Finding {
	if !first.Way().Hangs && !s.wrongAgain(ctx, first) || s.spoiledForGood(ctx, first) {
		return nil
	}
	smallest, known := s.shrinkUnlessKnown(ctx, first)
	if known != isNew {
		return &Finding{known: known}
	}
	// The tries all went to one process, where an earlier one may have spoiled a later.
	for _, t := range []shrink.Trial{smallest, first} {
		s.spare.Close(ctx)
		if s.wrongAgain(ctx, t) {
			return s.newFinding(t, nil)
		}
	}
	return nil
}

// findAfterOthers has the diagnosis search for the earlier requests that make one go wrong.
func (s *session) findAfterOthers(ctx context.Context, c *fuzzCase, position int) *Finding {
	t := c.trials[position]
	answered := slices.DeleteFunc(slices.Clone(c.trials[:position]), func(t shrink.Trial) bool { return t.Err != nil })
	earlier := mapped(answered, func(t shrink.Trial) protocol.Request { return t.Request })
	var cause result.Cause
	var before []protocol.Request
	if s.spoiledForGood(ctx, t) {
		cause.DependsOn, cause.Cases = result.OnState, 1
		cause.Message = "answers depend on earlier requests: one that was answered rightly before is now answered wrongly every time."
		s.Stopped = "restart the target, since it no longer answers as it did"
	} else {
		whole := s.vectorOf(t, earlier).Case()
		whole.Name = caseName(c.index)
		studied := diagnose.Study(ctx, diagnose.Judged{Case: whole, Verdict: s.verdict(t)}, s.claims, lentTarget{s, c.index})
		cause, before = firstCause(studied), studied.After
		if before != nil {
			t = studied.Trial // as it is answered after just those requests
		}
	}
	if before == nil && cause.DependsOn == result.OnState {
		before = append(s.latestRequests(c.index), earlier...)
	}
	s.restartWorker(ctx, c.index)
	s.spare.Close(ctx)
	f := s.newFinding(t, before)
	f.Cause, f.known = cause, s.recognize(t, before)
	return f
}

// keepControl remembers a small request that was answered rightly.
func (s *session) keepControl(t shrink.Trial) {
	const longest = 2000
	if n := len(t.Want.Bytes) + len(t.Request.Text("bytes")) + len(t.Request.Text("baseline")); t.Agrees() && t.Want.Refusal == nil && n < longest {
		s.control[t.Request.Text("op")] = t
	}
}

// spoiledForGood reports whether a target that cannot be restarted has stopped giving an answer that it once gave.
func (s *session) spoiledForGood(ctx context.Context, wrong shrink.Trial) bool {
	control, has := s.control[wrong.Request.Text("op")]
	if !has || wrong.Way().Hangs || s.lifetime() != diagnose.Unbounded {
		return false
	}
	const tries = 4 // so that answers that are wrong by chance are not taken for it
	for range tries {
		if t := shrink.Try(ctx, s.spare, control.Request, control.Want); t.Agrees() || errors.Is(t.Err, target.ErrLost) || ctx.Err() != nil {
			return false
		}
	}
	return true
}

// latestRequests returns what a case's worker was asked before it, as far back as a vector file can well hold.
func (s *session) latestRequests(index int) (requests []protocol.Request) {
	const mostBytes = 16 << 20
	size := 0
	for _, earlier := range slices.Backward(s.casesBefore(index)) {
		more, _ := s.plan.requests(earlier)
		for _, request := range more {
			size += len(jsontree.ASCII(request))
		}
		if size > mostBytes {
			break
		}
		requests = append(more, requests...)
	}
	return requests
}

// casesBefore returns the indexes of the cases that went to the same process before this one.
func (s *session) casesBefore(index int) (indexes []int) {
	for i := s.workers[index%len(s.workers)].since; i < index; i += len(s.workers) {
		indexes = append(indexes, i)
	}
	return indexes
}

func caseName(index int) string { return fmt.Sprint("case ", index+1) }

// explainFindings gives each finding that fails by itself its cause, which may be a limit of size.
func (s *session) explainFindings(ctx context.Context) {
	if s.GivenUp != "" { // the target hangs or is gone, so it is asked nothing more
		var cancel context.CancelFunc
		ctx, cancel = context.WithCancel(ctx)
		cancel()
	}
	for _, f := range s.Findings {
		if f.Cause.Message == "" {
			f.Cause = firstCause(diagnose.Study(ctx, f.evidence, s.claims, lentTarget{s, -1}))
		}
	}
}

func firstCause(studied diagnose.Studied) result.Cause {
	if len(studied.Causes) == 0 {
		return result.Cause{Cases: 1, Message: "an answer is wrong."}
	}
	return studied.Causes[0]
}

func (s *session) verdict(t shrink.Trial) suite.Verdict {
	return runner.Redact(s.Config.Target, t.Verdict())
}

func (s *session) lifetime() diagnose.Lifetime {
	switch t := s.Config.Target; {
	case t.Stateless:
		return diagnose.PerRequest
	case t.Transport == "process":
		return diagnose.PerClient
	}
	return diagnose.Unbounded
}

// A lentTarget is the target as the diagnosis may use it, to study one case.
type lentTarget struct {
	*session
	index int // of that case, or -1 if nothing was asked before it
}

func (t lentTarget) Open() diagnose.Client                { return t.spare.Clone() }
func (t lentTarget) Lifetime() diagnose.Lifetime          { return t.lifetime() }
func (t lentTarget) Rerun([]string) string                { return "" } // the saved vector holds the earlier requests
func (t lentTarget) Redact(v suite.Verdict) suite.Verdict { return runner.Redact(t.Config.Target, v) }

// Before returns cases that generate their requests again, since keeping them all would take gigabytes.
func (t lentTarget) Before(string) []suite.Case {
	if t.index < 0 {
		return nil
	}
	return mapped(t.casesBefore(t.index), func(index int) suite.Case {
		return suite.Case{Name: caseName(index), Run: func(ctx context.Context, asker suite.Asker) (v suite.Verdict) {
			requests, _ := t.plan.requests(index)
			for _, request := range requests {
				if _, v.Err = asker.Ask(ctx, request); errors.Is(v.Err, target.ErrLost) || ctx.Err() != nil {
					break
				}
			}
			return v
		}}
	})
}
