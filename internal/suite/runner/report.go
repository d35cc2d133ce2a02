package runner

import (
	"strings"

	"github.com/conform/conform/internal/display"
	"github.com/conform/conform/internal/release"
	"github.com/conform/conform/internal/suite"
	"github.com/conform/conform/internal/suite/diagnose"
	"github.com/conform/conform/internal/suite/protocol"
	"github.com/conform/conform/internal/suite/result"
	"github.com/conform/conform/internal/suite/target"
)

// Report records the run as far as it has come, in the order of the cases.
func (s *Session) Report() *result.Report {
	r := &result.Report{
		Format: result.Format, Tool: release.Version, Target: Describe(s.Target, s.claims()), Filters: s.Filter.Flags(),
		Suite:    result.Suite{Cases: len(s.Corpus.Cases), Embedded: s.Corpus.Embedded},
		Complete: s.Corpus.Embedded && len(s.Filter.Flags()) == 0 && s.givenUp == "",
	}
	r.Suite.Version, r.Suite.Digest = s.identity()
	for _, c := range s.Cases {
		r.Results = append(r.Results, s.result(c))
	}
	if s.UpdateKnown && s.givenUp == "" {
		s.Known.Update(s.Corpus.Cases, r.Results)
	}

	var judged []suite.Case
	var evidence []diagnose.Judged
	for i, c := range s.Cases {
		r.Results[i] = s.excuse(r.Results[i])
		r.Summary.Add(r.Results[i].Status)
		if verdict, ok := s.verdicts[c.Name]; ok {
			judged = append(judged, c)
			if r.Results[i].Status != result.KnownFailure {
				evidence = append(evidence, diagnose.Judged{Case: c, Verdict: Redact(s.Target, verdict)})
			}
		}
	}
	r.Parts = s.parts(r.Results)
	r.Causes = diagnose.Causes(evidence, s.claims().Abilities)

	if s.Known != nil {
		r.Problems = s.Known.Stale(s.Corpus.Cases, r.Results)
	}
	r.Problems = append(r.Problems, s.Required.Unmet(s.claims().Abilities, judged)...)
	r.Problems = append(r.Problems, s.Required.LeftOut(s.claims().Abilities, s.Filter.Skipped(s.Corpus.Cases))...)
	r.Verdict, r.Conclusion = r.Conclude()
	if s.givenUp != "" {
		r.Verdict, r.Conclusion = result.Incomplete, "the run was given up"
		r.Problems = append([]string{"given up: " + s.givenUp}, r.Problems...)
	}
	return r
}

// Describe returns what a report says of a target.
func Describe(t *target.Target, claims protocol.Claims) result.Target {
	show := func(s string) string { return display.Text(display.Clip(t.Redact(s), 200)) }
	return result.Target{
		Transport: t.Transport, Address: display.Text(t.Address), Name: show(claims.Name), Version: show(claims.Version),
		Ops: claims.Ops, SchemaVersions: claims.Versions, Features: claims.Features, Unclaimed: claims.Lacks(protocol.Everything),
	}
}

func (s *Session) excuse(r result.Result) result.Result {
	if r.Status.Bad() && s.Known != nil && s.Known.Lists(r.Name) {
		r.Status = result.KnownFailure
	}
	return r
}

func (s *Session) result(c suite.Case) result.Result {
	verdict, judged := s.verdicts[c.Name]
	if !judged {
		message := "not run: the run was given up"
		if lacks := s.claims().Lacks(c.Needs); len(lacks) > 0 {
			message = "not claimed: " + strings.Join(lacks, ", ")
		}
		return result.Result{Name: c.Name, Status: result.Skipped, Rules: c.Rules, Message: message}
	}
	r := Result(c, Redact(s.Target, verdict), s.claims().Abilities)
	if r.Status.Bad() && s.Rerun != nil {
		r.Rerun = s.Rerun(c.Name)
	}
	return r
}
