// Package fuzz tests a target against the reference on generated requests.
//
// A case is a few requests that go to the same process. It is made from a
// seed, its number and the target's claims alone (cases.go). Its requests are small
// random ones (small.go), and mutants of those and of the suite's own (mutate.go).
// So the fuzzer knows every kind of request that the suite knows, and holds no copy of any.
// Every mutant is checked, before it is sent, to have one answer for every correct implementation.
//
// Package diagnose shrinks a disagreement, or traces it to the earlier requests
// that cause it, and it becomes a vector (finding.go). If a vector that was saved
// earlier shows the same bug, the disagreement is passed over (known.go).
package fuzz

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/conform/conform/internal/display"
	"github.com/conform/conform/internal/suite"
	"github.com/conform/conform/internal/suite/adapter"
	"github.com/conform/conform/internal/suite/diagnose"
	"github.com/conform/conform/internal/suite/profile"
	"github.com/conform/conform/internal/suite/protocol"
	"github.com/conform/conform/internal/suite/result"
	"github.com/conform/conform/internal/suite/runner"
	"github.com/conform/conform/internal/suite/shrink"
	"github.com/conform/conform/internal/suite/target"
)

// DefaultCases is enough to come to each of the suite's generated cases.
const DefaultCases = 5000

// One bug disagrees on many cases, so a run ends once it has enough to show.
const (
	mostFindings = 5
	mostTimeouts = 5 // in a row; twice as many in all
	mostVectors  = 100

	mostDisagreed = 200 // unless there are known disagreements, to which the run may have to add all that are left

	// These hold unless the run is thorough.
	mostStudied  = 16
	mostOfOneWay = 3
)

// longestControl bounds the request by which a service is seen to be spoiled for good.
const longestControl = 2000

// ErrNothingClaimed reports a target that cannot be asked anything.
var ErrNothingClaimed = errors.New("the target claims nothing to fuzz")

// A Config describes a run.
type Config struct {
	Target   *target.Target
	Timeout  time.Duration
	Seed     uint64
	Cases    int
	Jobs     int
	Profiles []profile.Profile // if any, only their requests are asked

	// Known holds the vectors of disagreements that are to be passed over.
	Known []*suite.Vector
	// Thorough makes the run look into every disagreement, so that its vectors
	// stand for all of them. It is set when there are Known ones, too.
	Thorough bool
}

// A Report is what a run found.
type Report struct {
	Target   result.Target
	Profiles []string
	Planned  int            // cases
	Judged   map[string]int // cases, by operation or by profile
	Skipped  map[string]int // cases of which no request could be asked, by reason
	parts    []string       // the keys of Judged, in their order

	Disagreed int        // cases, apart from those passed over
	Findings  []*Finding // one for each cause, as far as the diagnosis can tell
	Variants  []*Finding // in a thorough run, other forms of those causes

	PassedOver int      // cases whose disagreement is known
	Outdated   []string // the known vectors that no longer fail as they did

	Stopped string // why the run ended before its last case, with enough found
	GivenUp string // why it could not go on
}

type session struct {
	Config
	Report
	plan         plan
	claims       protocol.Abilities
	workers      []*worker
	investigator diagnose.Investigator
	// spare asks about known bugs, so that this leaves the workers' processes as they are.
	spare *target.Client
	saved knownBugs // from Config.Known
	found knownBugs // in this run

	controls              map[string]shrink.Trial // for each part, a request that was answered rightly
	studied               map[shrink.Way]int
	allStudied            int
	timeouts, timeoutsRow int
}

// A worker asks every Jobs'th case.
type worker struct {
	*target.Client
	since int // the first case that its process was asked
}

// Run asks the cases of a seed, in order. If ctx ends, it returns the report so
// far with its error; any other error means that there is no run to report.
func Run(ctx context.Context, config Config) (*Report, error) {
	client, err := target.Dial(ctx, config.Target, config.Timeout)
	if err != nil {
		return nil, err
	}
	config.Thorough = config.Thorough || len(config.Known) > 0
	s := &session{Config: config, workers: []*worker{{Client: client}}, spare: client.Clone(), controls: map[string]shrink.Trial{}, studied: map[shrink.Way]int{}}
	for len(s.workers) < min(config.Jobs, config.Cases) {
		s.workers = append(s.workers, &worker{client.Clone(), len(s.workers)})
	}
	defer func() {
		s.spare.Close(ctx)
		for _, w := range s.workers {
			w.Close(ctx)
		}
	}()
	if s.plan, err = newPlan(config.Seed, client.Claims(), config.Profiles); err != nil {
		return nil, err
	}
	s.claims, s.investigator = client.Claims().Abilities, runner.Investigator(config.Target, client)
	s.Report = Report{
		Target: runner.Describe(config.Target, client.Claims()), Profiles: profile.Names(config.Profiles), Planned: config.Cases,
		Judged: map[string]int{}, Skipped: map[string]int{}, parts: mapped(s.plan.parts, func(p part) string { return p.name }),
	}
	s.learnKnown(ctx)
	s.askAll(ctx)
	return &s.Report, ctx.Err()
}

// A fuzzCase is a case's requests with their right answers, and then what came of asking them.
type fuzzCase struct {
	index  int
	part   string
	trials []shrink.Trial

	judged int
	wrong  []int // indexes of trials
	skip   suite.Skip
}

// askAll puts a case to every worker at once, and then looks at the answers in
// order, so that the findings do not depend on which came first.
func (s *session) askAll(ctx context.Context) {
	bar := display.StartProgress("cases", s.Cases)
	defer bar.Stop()
	generating, stop := context.WithCancel(ctx)
	defer stop()
	queues := make([]<-chan *fuzzCase, len(s.workers))
	for i := range queues {
		queues[i] = s.prepare(generating, i)
	}
	over := func() bool { return ctx.Err() != nil || s.GivenUp != "" || s.Stopped != "" }
	for first := 0; first < s.Cases && !over(); first += len(s.workers) {
		round := make([]*fuzzCase, min(len(s.workers), s.Cases-first))
		var asking sync.WaitGroup
		for i := range round {
			asking.Go(func() {
				if round[i] = <-queues[i]; round[i] != nil {
					s.ask(ctx, round[i], s.workers[i])
				}
			})
		}
		asking.Wait()
		for i := 0; i < len(round) && !over(); i++ {
			s.note(ctx, round[i])
			bar.Step()
		}
	}
}

// prepare generates one worker's cases while the target works on earlier ones.
func (s *session) prepare(ctx context.Context, worker int) <-chan *fuzzCase {
	queue := make(chan *fuzzCase, 16)
	go func() {
		defer close(queue)
		for index := worker; index < s.Cases; index += len(s.workers) {
			requests, part := s.plan.requests(index)
			select {
			case queue <- &fuzzCase{index: index, part: part, trials: mapped(requests, solved)}:
			case <-ctx.Done():
				return
			}
		}
	}()
	return queue
}

// solved returns an askable request with its right answer, which it is sure to have.
func solved(request protocol.Request) shrink.Trial {
	want, _ := adapter.Solve(request)
	return shrink.Trial{Request: request, Want: want}
}

// ask puts the case's requests to a worker, until one gets no answer.
// A target that starts anew for each request is slow, and gets only the last that it can be asked.
func (s *session) ask(ctx context.Context, c *fuzzCase, w *worker) {
	onlyOne := s.Config.Target.Stateless
	if onlyOne {
		slices.Reverse(c.trials)
	}
	for i, planned := range c.trials {
		t := shrink.Try(ctx, w, planned.Request, planned.Want)
		c.trials[i] = t
		if skip, skipped := errors.AsType[suite.Skip](t.Err); skipped {
			c.skip = skip
			continue
		}
		if c.judged++; !t.Agrees() {
			c.wrong = append(c.wrong, i)
		}
		if onlyOne || t.Err != nil && !shrink.IsAdapterError(t.Err) {
			return
		}
	}
}

// note counts a case, looks into its disagreements, and decides whether the run goes on.
func (s *session) note(ctx context.Context, c *fuzzCase) {
	var last shrink.Trial // the last wrong one, which is the only one that can have got no answer
	if len(c.wrong) > 0 {
		last = c.trials[c.wrong[len(c.wrong)-1]]
	}
	switch {
	case errors.Is(last.Err, target.ErrLost):
		// The request never reached the target, so it is not to blame.
		s.GivenUp = last.Err.Error()
		if failure, ok := errors.AsType[*target.Error](last.Err); ok && failure.Stderr != "" {
			s.GivenUp += "; its stderr ends: " + failure.Stderr
		}
		return
	case c.judged == 0:
		s.Skipped[string(c.skip)]++
		return
	}
	s.Judged[c.part]++
	if t := c.trials[0]; t.Agrees() && len(compact(t.Request)) < longestControl {
		s.controls[c.part] = t
	}
	isNew := len(c.wrong) > 0 && !s.lookInto(ctx, c)
	switch {
	case isNew:
		s.Disagreed++
	case len(c.wrong) > 0:
		s.PassedOver++
	}
	if last.Err != nil && !shrink.IsAdapterError(last.Err) {
		s.restartWorker(ctx, c.index)
	}
	if isNew && errors.Is(last.Err, target.ErrTimeout) {
		s.timeouts, s.timeoutsRow = s.timeouts+1, s.timeoutsRow+1
	} else {
		s.timeoutsRow = 0
	}
	switch {
	case s.Stopped != "":
	case s.timeoutsRow == mostTimeouts:
		s.GivenUp = fmt.Sprintf("%d cases in a row got no answer within %v (--timeout)", mostTimeouts, s.Timeout)
	case s.timeouts == 2*mostTimeouts:
		s.Stopped = fmt.Sprintf("%d cases got no answer within %v (--timeout)", s.timeouts, s.Timeout)
	case len(s.Findings) >= mostFindings || len(s.Findings)+len(s.Variants) >= mostVectors,
		!s.Thorough && s.allStudied >= mostStudied, len(s.Known) == 0 && s.Disagreed >= mostDisagreed:
		s.Stopped = "mend these first, since they may hide others"
	}
}

// restartWorker gives the worker that asked a case a new process for its next one.
func (s *session) restartWorker(ctx context.Context, index int) {
	w := s.workers[index%len(s.workers)]
	w.Close(ctx)
	w.since = index + len(s.workers)
}
