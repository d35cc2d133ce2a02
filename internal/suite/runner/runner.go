// Package runner puts cases to a target and records the run.
//
// A run shakes hands with the target and chooses its cases (runner.go). It skips
// those that the target cannot be asked, and lets each of the others judge its
// answers; it is given up if the target is lost or keeps hanging (judge.go). The
// verdicts then become a result.Report (report.go), on their way through two
// gates: a known-failures file may excuse a failure (known.go), and --require
// fails a run that judged too little (require.go).
package runner

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/conform/conform/internal/display"
	"github.com/conform/conform/internal/suite"
	"github.com/conform/conform/internal/suite/corpus"
	"github.com/conform/conform/internal/suite/profile"
	"github.com/conform/conform/internal/suite/protocol"
	"github.com/conform/conform/internal/suite/result"
	"github.com/conform/conform/internal/suite/target"
)

// A Config describes a run.
type Config struct {
	Corpus   *corpus.Corpus
	Added    *corpus.Corpus    // more cases beside an embedded Corpus, or nil
	Profiles []profile.Profile // if any, only their cases run, and each must be earned
	Filter   suite.Filter
	Target   *target.Target
	Timeout  time.Duration
	Jobs     int

	Known       *Known // nil if nothing may fail
	UpdateKnown bool   // make Known fit the run, unless that is given up
	Required    Required

	Notes []string // for the report

	// Rerun returns the command that runs some cases alone. It is given a name, or
	// a list of names and globs as --run takes it.
	Rerun func(cases string) string
}

// A Session is a run in progress.
type Session struct {
	Config
	Cases []suite.Case // those that the profiles and the filter left

	all      []suite.Case // of Corpus and Added
	offered  []suite.Case // those of all that apply to this kind of target
	client   *target.Client
	suite    func() result.Suite
	evidence evidence

	sawListedHang atomic.Bool

	mu          sync.Mutex
	outcomes    map[string]outcome // of the cases run so far
	timeouts    int                // in a row
	refusedSize int                // of the smallest request of a generated case that got HTTP 413
	givenUp     string             // why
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
	r := s.Report(ctx)
	return r, ctx.Err()
}

// Start chooses the cases and shakes hands with the target. The caller must call Close.
func Start(ctx context.Context, config Config) (*Session, error) {
	s := &Session{Config: config, outcomes: map[string]outcome{}}
	err := s.chooseCases()
	if err != nil {
		return nil, err
	}
	if s.client, err = target.Dial(ctx, config.Target, config.Timeout); err != nil {
		return nil, err
	}
	s.suite = sync.OnceValue(s.describeSuite)
	go s.suite() // its digest takes a while
	return s, nil
}

func (s *Session) chooseCases() error {
	s.all = s.Corpus.Cases
	if s.Added != nil {
		joined, err := corpus.Join(s.Corpus, s.Added)
		if err != nil {
			return err
		}
		s.all = joined.Cases
	}
	s.offered = s.all
	if s.Target.Stateless {
		s.offered = suite.WithoutSequences(s.all)
	}
	if _, err := s.Filter.Apply(s.all); err != nil {
		return err
	}
	s.Cases = slices.DeleteFunc(suite.InProfiles(s.offered, s.Profiles), func(c suite.Case) bool { return !s.Filter.Keeps(c) })
	return nil
}

// Close ends the target.
func (s *Session) Close(ctx context.Context) { s.client.Close(ctx) }

func (s *Session) claims() protocol.Claims { return s.client.Claims() }

// judgeAll shares the cases out among the jobs, in their order, and ends the target.
func (s *Session) judgeAll(ctx context.Context) {
	bar := display.StartProgress("cases", len(s.Cases))
	defer bar.Stop()
	queue := make(chan suite.Case, len(s.Cases))
	for _, c := range s.Cases {
		if c.RunSample != nil && s.maySample() {
			c.Run = c.RunSample
		}
		queue <- c
	}
	close(queue)
	var workers sync.WaitGroup
	for job := range max(1, min(s.Jobs, len(s.Cases))) {
		client := s.client
		if job > 0 {
			client = s.client.Clone()
		}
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

// maySample reports whether the run may save time by samples. Only one of the
// whole suite does, against a target of several versions, which would be asked
// much the same at each. A profile or a known failure rests on every probe.
func (s *Session) maySample() bool {
	return len(s.Cases) == len(s.offered) && len(s.Profiles) == 0 && s.Known == nil && len(s.claims().Versions) > 1
}

// Judge runs one case, for callers that choose the cases themselves.
func (s *Session) Judge(ctx context.Context, c suite.Case) result.Result {
	s.judge(ctx, s.client, c)
	return s.excuse(s.result(c))
}
