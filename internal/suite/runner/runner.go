// Package runner puts cases to a target and records the run.
//
// A run shakes hands with the target, skips the cases that need more than it
// claims, and lets each of the others judge its answers (runner.go). It is given
// up if the target is lost or keeps hanging. The verdicts then become a
// result.Report (report.go), on their way through two gates: a known-failures
// file may excuse a failure (known.go), and --require fails a run that judged
// too little (require.go).
package runner

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/conform/conform/internal/display"
	"github.com/conform/conform/internal/suite"
	"github.com/conform/conform/internal/suite/corpus"
	"github.com/conform/conform/internal/suite/protocol"
	"github.com/conform/conform/internal/suite/result"
	"github.com/conform/conform/internal/suite/target"
)

// A run is given up after maxTimeouts in a row: the other cases would only hang too.
const maxTimeouts = 5

// A Config describes a run.
type Config struct {
	Corpus  *corpus.Corpus
	Filter  suite.Filter
	Target  *target.Target
	Timeout time.Duration
	Jobs    int

	Known       *Known // nil if nothing may fail
	UpdateKnown bool   // make Known fit the run, unless that is given up
	Required    Required

	// Rerun returns the command that runs one case alone.
	Rerun func(name string) string
}

// A Session is a run in progress.
type Session struct {
	Config
	Cases    []suite.Case // those that the filter left
	client   *target.Client
	identity func() (version, digest string)

	mu       sync.Mutex
	verdicts map[string]suite.Verdict // of the cases judged so far
	timeouts int
	givenUp  string
}

// Run judges every case. It fails only if there is no run to report.
func Run(ctx context.Context, config Config) (*result.Report, error) {
	s, err := Start(ctx, config)
	if err != nil {
		return nil, err
	}
	s.judgeAll(ctx)
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	return s.Report(), nil
}

// Start filters the cases and shakes hands with the target. The caller must call Close.
func Start(ctx context.Context, config Config) (*Session, error) {
	cases, err := config.Filter.Apply(config.Corpus.Cases)
	if err != nil {
		return nil, err
	}
	client, err := target.Dial(ctx, config.Target, config.Timeout)
	if err != nil {
		return nil, err
	}
	s := &Session{Config: config, Cases: cases, client: client, identity: sync.OnceValues(config.Corpus.Identity), verdicts: map[string]suite.Verdict{}}
	go s.identity() // while the cases wait for the target
	return s, nil
}

// Close ends the target.
func (s *Session) Close(ctx context.Context) { s.client.Close(ctx) }

func (s *Session) claims() protocol.Claims { return s.client.Claims() }

// judgeAll gives each worker a target of its own, and ends them all.
func (s *Session) judgeAll(ctx context.Context) {
	bar := display.StartProgress("cases", len(s.Cases))
	defer bar.Stop()
	queue := make(chan suite.Case, len(s.Cases))
	for _, c := range s.Cases {
		queue <- c
	}
	close(queue)
	clients := []*target.Client{s.client}
	for len(clients) < min(s.Jobs, len(s.Cases)) {
		clients = append(clients, s.client.Clone())
	}
	var workers sync.WaitGroup
	for _, client := range clients {
		workers.Go(func() {
			defer client.Close(ctx)
			for c := range queue {
				s.judge(ctx, client, c)
				bar.Step()
			}
		})
	}
	workers.Wait()
}

// Judge runs one case, for callers that choose the cases themselves.
func (s *Session) Judge(ctx context.Context, c suite.Case) result.Result {
	s.judge(ctx, s.client, c)
	return s.excuse(s.result(c))
}

func (s *Session) judge(ctx context.Context, client *target.Client, c suite.Case) {
	s.mu.Lock()
	over := s.givenUp != "" || ctx.Err() != nil
	s.mu.Unlock()
	if over || len(s.claims().Lacks(c.Needs)) > 0 {
		return
	}
	verdict := c.Run(ctx, client)

	s.mu.Lock()
	defer s.mu.Unlock()
	if errors.Is(verdict.Err, target.ErrLost) {
		// The case never reached the target, so it is not to blame.
		s.givenUp = verdict.Err.Error()
		if failure, ok := errors.AsType[*target.Error](verdict.Err); ok && failure.Stderr != "" {
			s.givenUp += "; its stderr ends: " + failure.Stderr
		}
		return
	}
	s.verdicts[c.Name] = verdict
	if !errors.Is(verdict.Err, target.ErrTimeout) {
		s.timeouts = 0
	} else if s.timeouts++; s.timeouts == maxTimeouts {
		s.givenUp = fmt.Sprintf("%d cases in a row got no answer within %v (--timeout)", maxTimeouts, s.Timeout)
	}
}
