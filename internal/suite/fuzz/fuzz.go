// Package fuzz tests a target against the reference on generated requests.
//
// Requests are made near the edges of the rules, from a seed and the target's
// claims alone. Each is checked, before it is sent, to have one answer for every
// correct implementation. A disagreement is shrunk, diagnosed and turned into a vector.
package fuzz

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/conform/conform/internal/display"
	"github.com/conform/conform/internal/suite/adapter"
	"github.com/conform/conform/internal/suite/protocol"
	"github.com/conform/conform/internal/suite/result"
	"github.com/conform/conform/internal/suite/runner"
	"github.com/conform/conform/internal/suite/shrink"
	"github.com/conform/conform/internal/suite/target"
)

// DefaultCases is enough to put every character of Unicode 13.0 to every operation.
const DefaultCases = 5000

// One bug disagrees on many cases, so only so many are looked into.
const (
	mostFindings  = 5
	mostShrunk    = 16 // in all
	mostOfOneWay  = 3
	mostDisagreed = 200
	mostTimeouts  = 5 // in a row; twice as many in all
)

// ErrNothingClaimed reports a target that cannot be asked anything.
var ErrNothingClaimed = errors.New("the target claims nothing to fuzz")

// A Config describes a run.
type Config struct {
	Target  *target.Target
	Timeout time.Duration
	Seed    uint64
	Cases   int
	Jobs    int
}

// A Report is what a run found.
type Report struct {
	Target    result.Target
	Planned   int            // cases
	Asked     map[string]int // cases, by operation
	Disagreed int
	Findings  []*Finding // one for each cause, as far as the diagnosis can tell
	Causes    []result.Cause
	Stopped   string // why the run ended before its last case, with enough found
	GivenUp   string // why it could not go on
}

type session struct {
	Config
	Report
	clients []*target.Client
	claims  protocol.Abilities

	shrunk                map[shrink.Way]int
	allShrunk             int
	timeouts, timeoutsRow int
}

// Run asks the cases of a seed, in order. If ctx ends, it returns the report so
// far with its error; any other error means that there is no run to report.
func Run(ctx context.Context, config Config) (*Report, error) {
	client, err := target.Dial(ctx, config.Target, config.Timeout)
	if err != nil {
		return nil, err
	}
	s := &session{Config: config, clients: []*target.Client{client}, claims: client.Claims().Abilities, shrunk: map[shrink.Way]int{}}
	s.Report = Report{Target: runner.Describe(config.Target, client.Claims()), Planned: config.Cases, Asked: map[string]int{}}
	for len(s.clients) < min(config.Jobs, config.Cases) {
		s.clients = append(s.clients, client.Clone())
	}
	defer func() {
		for _, client := range s.clients {
			client.Close(ctx)
		}
	}()
	if len(usableOps(s.claims)) == 0 {
		return nil, ErrNothingClaimed
	}
	s.askAll(ctx)
	return &s.Report, ctx.Err()
}

// askAll puts a case to every client at once, and then looks at the answers in
// order, so that the findings do not depend on which came first.
func (s *session) askAll(ctx context.Context) {
	bar := display.StartProgress("cases", s.Cases)
	defer bar.Stop()
	generating, stop := context.WithCancel(ctx)
	defer stop()
	queues := make([]<-chan shrink.Trial, len(s.clients))
	for i := range queues {
		queues[i] = s.generate(generating, i, len(queues))
	}
	over := func() bool { return ctx.Err() != nil || s.GivenUp != "" || s.Stopped != "" }
	for first := 0; first < s.Cases && !over(); first += len(s.clients) {
		round := make([]shrink.Trial, min(len(s.clients), s.Cases-first))
		var asking sync.WaitGroup
		for i := range round {
			asking.Go(func() {
				if t, ok := <-queues[i]; ok {
					round[i] = shrink.Try(ctx, s.clients[i], t.Request, t.Want)
				}
			})
		}
		asking.Wait()
		for i := 0; i < len(round) && !over(); i++ {
			s.note(ctx, first+i, round[i])
			bar.Step()
		}
	}
}

// generate prepares every step-th case while the target works on earlier ones.
func (s *session) generate(ctx context.Context, first, step int) <-chan shrink.Trial {
	queue := make(chan shrink.Trial, 32)
	go func() {
		defer close(queue)
		for index := first; index < s.Cases; index += step {
			request := Generate(s.Seed, index, s.claims)
			want, _ := adapter.Solve(request) // an askable request has an answer
			select {
			case queue <- shrink.Trial{Request: request, Want: want}:
			case <-ctx.Done():
				return
			}
		}
	}()
	return queue
}

// note counts a case, and looks into it if it disagrees in a way that is still of interest.
func (s *session) note(ctx context.Context, index int, t shrink.Trial) {
	if errors.Is(t.Err, target.ErrLost) {
		// The case never reached the target, so it is not to blame.
		s.GivenUp = t.Err.Error()
		if failure, ok := errors.AsType[*target.Error](t.Err); ok && failure.Stderr != "" {
			s.GivenUp += "; its stderr ends: " + failure.Stderr
		}
		return
	}
	way := t.Way()
	s.Asked[way.Op]++
	if way.Hangs {
		s.timeouts, s.timeoutsRow = s.timeouts+1, s.timeoutsRow+1
	} else {
		s.timeoutsRow = 0
	}
	if t.Agrees() {
		return
	}
	s.Disagreed++
	if s.allShrunk < mostShrunk && s.shrunk[way] < mostOfOneWay && (!way.Hangs || s.timeouts == 1) {
		s.allShrunk, s.shrunk[way] = s.allShrunk+1, s.shrunk[way]+1
		s.add(s.investigate(ctx, index, t))
	}
	switch {
	case s.timeoutsRow == mostTimeouts:
		s.GivenUp = fmt.Sprintf("%d cases in a row got no answer within %v (--timeout)", mostTimeouts, s.Timeout)
	case s.timeouts == 2*mostTimeouts:
		s.Stopped = fmt.Sprintf("%d cases got no answer within %v (--timeout)", s.timeouts, s.Timeout)
	case len(s.Findings) == mostFindings || s.allShrunk == mostShrunk || s.Disagreed == mostDisagreed:
		s.Stopped = "mend these first, since they may hide others"
	}
}
