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

// judgeAll judges the cases in their order, and ends the target.
func (s *Session) judgeAll(ctx context.Context) {
	clients := []*target.Client{s.client}
	for len(clients) < min(s.Jobs, len(s.Cases)) {
		clients = append(clients, s.client.Clone())
	}
	sampled := s.sampledFamilies()
	s.judgeEach(ctx, clients, s.Cases, sampled)

	// A sample stands for the whole only while its family is sound at every version.
	suspect := map[string]bool{}
	for _, c := range s.Cases {
		if o := s.outcomes[c.Name]; sampled[c.Family] && (o.failure != "" || o == notRun) {
			suspect[c.Family] = true
		}
	}
	again := slices.DeleteFunc(slices.Clone(s.Cases), func(c suite.Case) bool {
		return !suspect[c.Family] || s.outcomes[c.Name].failure != ""
	})
	s.judgeEach(ctx, clients, again, nil)

	var closing sync.WaitGroup
	for _, client := range clients {
		closing.Go(func() { client.Close(ctx) })
	}
	closing.Wait()
}

// sampledFamilies returns the families that may save time as suite.Case describes:
// those that are all in the run, unless a profile or a known failure rests on
// exactly which of their probes are asked. A target of one version is asked
// everything: that is quick enough, and only then can it earn its profiles.
func (s *Session) sampledFamilies() map[string]bool {
	sampled := map[string]bool{}
	if len(s.Profiles) > 0 || s.UpdateKnown || len(s.claims().Versions) < 2 {
		return sampled
	}
	for _, c := range s.offered {
		if soFar, seen := sampled[c.Family]; c.Family != "" && (soFar || !seen) {
			sampled[c.Family] = s.Filter.Keeps(c) && !s.Known.lists(c.Name)
		}
	}
	return sampled
}

// judgeEach shares the cases out among the clients.
func (s *Session) judgeEach(ctx context.Context, clients []*target.Client, cases []suite.Case, sampled map[string]bool) {
	bar := display.StartProgress("cases", len(cases))
	defer bar.Stop()
	queue := make(chan suite.Case, len(cases))
	for _, c := range cases {
		if !sampled[c.Family] {
			c = whole(c)
		}
		queue <- c
	}
	close(queue)
	var workers sync.WaitGroup
	for _, client := range clients {
		workers.Go(func() {
			for c := range queue {
				s.judge(ctx, client, c)
				bar.Step()
			}
		})
	}
	workers.Wait()
}

// whole returns the case as it asks all its probes.
func whole(c suite.Case) suite.Case {
	if c.RunWhole != nil {
		c.Run = c.RunWhole
	}
	return c
}

// Judge runs one case, for callers that choose the cases themselves.
func (s *Session) Judge(ctx context.Context, c suite.Case) result.Result {
	s.judge(ctx, s.client, whole(c))
	return s.excuse(s.result(c))
}
