package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/conform/conform/internal/jsontree"
	"github.com/conform/conform/internal/suite"
	"github.com/conform/conform/internal/suite/protocol"
	"github.com/conform/conform/internal/suite/result"
	"github.com/conform/conform/internal/suite/target"
)

// A run is given up after maxTimeouts in a row: the other cases would only hang too.
const maxTimeouts = 5

// Each listed hang costs the target a restart, often under a short --timeout. So
// that one slow start does not give such a run up, it is tried maxRestarts times.
const maxRestarts = 3

// An outcome is what the gates need to know of a case.
type outcome struct {
	skip    result.Skip
	reason  string // for the skip
	failure string // how it went wrong; see describeFailure
	sampled bool
}

var (
	notRun      = outcome{skip: result.GivenUp, reason: "not run: the run was given up"}
	filteredOut = outcome{skip: "filtered_out"} // no report holds such a case
)

func (s *Session) judge(ctx context.Context, client *target.Client, c suite.Case) {
	if lacks := s.claims().Lacks(c.Needs); len(lacks) > 0 {
		s.record(c, outcome{skip: result.NotClaimed, reason: "not claimed: " + strings.Join(lacks, ", ")})
		return
	}
	if s.isGivenUp() || ctx.Err() != nil {
		s.record(c, notRun)
		return
	}
	var asker suite.Asker = client
	if c.Generated() {
		asker = sizeWatcher{client, s}
	}
	verdict := c.Run(ctx, asker)
	for try := 1; try < maxRestarts && errors.Is(verdict.Err, target.ErrLost) && s.sawListedHang.Load(); try++ {
		verdict = c.Run(ctx, asker)
	}
	if errors.Is(verdict.Err, target.ErrLost) {
		// The case never reached the target, so it is not to blame.
		s.giveUp(lostReason(verdict.Err))
		s.record(c, notRun)
		return
	}
	if skipped, ok := s.skipFor(c, verdict.Err); ok {
		skipped.sampled = verdict.Sampled
		s.record(c, skipped)
		return
	}
	failure := describeFailure(Redact(s.Target, verdict), s.claims().Abilities)
	s.record(c, outcome{failure: failure, sampled: verdict.Sampled})
	s.evidence.add(s, client, c, verdict)
	s.countTimeouts(c, errors.Is(verdict.Err, target.ErrTimeout), failure)
}

// skipFor tells whether the error of a case's verdict only means that it could not be asked.
func (s *Session) skipFor(c suite.Case, err error) (outcome, bool) {
	reason, isSkip := errors.AsType[suite.Skip](err)
	skipped := outcome{skip: result.NotClaimed, reason: string(reason)}
	switch {
	case errors.Is(err, target.ErrStatus413) && !c.Generated():
		return outcome{}, false // stored cases are small, and every target must take them
	case errors.Is(err, target.ErrTooLarge):
		skipped.skip = result.TooLarge
	case s.Target.As != "":
		skipped.skip = result.CannotAsk
	}
	return skipped, isSkip
}

// A sizeWatcher notes the smallest request that gets HTTP 413. A case's verdict
// would show only one of those that did.
type sizeWatcher struct {
	suite.Asker
	session *Session
}

// longestID stands in for a request's id, so that its size is the same in every
// run, and never less than was sent.
const longestID = 9_999_999

func (w sizeWatcher) Ask(ctx context.Context, request protocol.Request) (protocol.Answer, error) {
	answer, err := w.Asker.Ask(ctx, request)
	if errors.Is(err, target.ErrStatus413) {
		s, size := w.session, len(protocol.Message(jsontree.Int(longestID), request))
		s.mu.Lock()
		defer s.mu.Unlock()
		s.refusedSize = min(cmp.Or(s.refusedSize, size), size)
	}
	return answer, err
}

// countTimeouts gives up after too many hangs in a row. One that the
// known-failures file expects neither counts nor ends the row.
func (s *Session) countTimeouts(c suite.Case, timedOut bool, failure string) {
	if timedOut && (s.Known.excuses(c.Name, failure) || s.UpdateKnown && s.Known.lists(c.Name)) {
		s.sawListedHang.Store(true)
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if !timedOut {
		s.timeouts = 0
		return
	}
	s.timeouts++
	if s.timeouts == maxTimeouts {
		s.givenUp = fmt.Sprintf("%d cases in a row got no answer within %v (--timeout)", maxTimeouts, s.Timeout)
		if s.Known != nil {
			s.givenUp += "; if they are known to hang, list them in " + s.Known.name
		}
	}
}

func lostReason(err error) string {
	if failure, ok := errors.AsType[*target.Error](err); ok && failure.Stderr != "" {
		return err.Error() + "; its stderr ends: " + failure.Stderr
	}
	return err.Error()
}

func (s *Session) record(c suite.Case, o outcome) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.outcomes[c.Name] = o
}

func (s *Session) giveUp(reason string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.givenUp = cmp.Or(s.givenUp, reason)
}

func (s *Session) isGivenUp() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.givenUp != ""
}
