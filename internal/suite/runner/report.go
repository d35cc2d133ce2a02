package runner

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/conform/conform/internal/display"
	"github.com/conform/conform/internal/release"
	"github.com/conform/conform/internal/suite"
	"github.com/conform/conform/internal/suite/corpus"
	"github.com/conform/conform/internal/suite/profile"
	"github.com/conform/conform/internal/suite/protocol"
	"github.com/conform/conform/internal/suite/result"
	"github.com/conform/conform/internal/suite/target"
)

// Report records the run, once each of s.Cases has been judged.
func (s *Session) Report(ctx context.Context) *result.Report {
	r := &result.Report{
		Format: result.Format, Tool: release.Version, Date: time.Now().UTC().Format(time.DateOnly),
		Suite: s.suite(), Target: Describe(s.Target, s.claims()), Filters: s.Filter.Flags(),
		Requested: profile.Names(s.Profiles), Notes: s.Notes,
	}
	r.Complete = r.Suite.Embedded && len(r.Filters) == 0 && len(r.Requested) == 0 && s.givenUp == ""
	r.Target.RefusedRequestBytes = s.refusedSize
	if s.UpdateKnown && s.givenUp == "" {
		s.Known.update(r, s.namable())
	}
	for _, c := range s.Cases {
		res := s.excuse(s.result(c))
		r.Results = append(r.Results, res)
		r.Summary.Add(res.Status)
	}
	r.Parts = s.parts(r.Results)
	r.Assess(s.offered)
	r.Problems = s.problems(r)
	r.Verdict, r.Conclusion = r.Conclude()
	s.evidence.diagnose(ctx, s, r)
	return r
}

// problems lists what fails the run apart from its cases.
func (s *Session) problems(r *result.Report) (problems []string) {
	if s.givenUp != "" {
		problems = append(problems, result.GivenUpPrefix+s.givenUp)
	}
	if s.Known != nil {
		problems = slices.Concat(problems, s.Known.dropped(r.Target), s.Known.stale(s.namable()))
	}
	judged := slices.DeleteFunc(slices.Clone(s.Cases), func(c suite.Case) bool { return s.outcomes[c.Name].skip != "" })
	skipped := s.Filter.Skipped(suite.InProfiles(s.offered, s.Profiles))
	return slices.Concat(problems, r.ProfileProblems(), s.Required.Unmet(s.claims(), judged), s.Required.LeftOut(s.claims().Abilities, skipped))
}

// namable returns the outcome of every case that a known-failures file may name.
// Those that were not on offer, such as a later suite's, count as skipped, so that
// one file serves under any --suite.
func (s *Session) namable() map[string]outcome {
	cases := s.all
	if s.Corpus.Embedded {
		newest, _ := corpus.Embedded() // s.Corpus came from it
		cases = slices.Concat(cases, newest.Cases)
	}
	outcomes := map[string]outcome{}
	for _, c := range cases {
		outcomes[c.Name] = outcome{skip: result.NotClaimed}
	}
	for _, c := range s.offered {
		if len(s.claims().Lacks(c.Needs)) == 0 {
			outcomes[c.Name] = filteredOut
		}
	}
	maps.Copy(outcomes, s.outcomes)
	return outcomes
}

func (s *Session) describeSuite() result.Suite {
	d := result.Suite{
		Cases: len(s.offered), Embedded: s.Corpus.Embedded,
		Added: len(s.all) - len(s.Corpus.Cases), SequencesLeftOut: len(s.all) - len(s.offered),
	}
	d.Version, d.Digest = s.Corpus.Identity()
	if d.Added > 0 {
		_, d.AddedDigest = s.Added.Identity()
	}
	return d
}

// Describe returns what a report says of a target.
func Describe(t *target.Target, claims protocol.Claims) result.Target {
	show := func(s string) string { return display.Exact(display.Clip(t.Redact(s), 200)) }
	return result.Target{
		Transport: t.Transport, Address: display.Text(t.Address), Name: show(claims.Name), Version: show(claims.Version),
		Ops: claims.Ops, SchemaVersions: claims.Versions, Features: claims.Features, Algorithms: claims.Digests(),
		Unclaimed: claims.Missing(protocol.AllClaims.Names()), MaxRequestBytes: claims.MaxRequestBytes,
		As: t.As, TrimNewline: t.TrimNewline, NotJudged: t.NotJudged,
	}
}

// excuse makes a known failure of a case that went wrong as the file says it does.
func (s *Session) excuse(r result.Result) result.Result {
	if r.Status.Bad() && s.Known.excuses(r.Name, s.outcomes[r.Name].failure) {
		r.Status = result.KnownFailure
	}
	return r
}

func (s *Session) result(c suite.Case) result.Result {
	o := s.outcomes[c.Name]
	if o.skip != "" {
		return result.Result{Name: c.Name, Status: result.Skipped, Rules: c.Rules, Skip: o.skip, Sampled: o.sampled, Message: o.reason}
	}
	r, _ := s.evidence.result(c.Name)
	r.Sampled = o.sampled
	return r
}
