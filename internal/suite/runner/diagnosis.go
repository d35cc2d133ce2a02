package runner

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/conform/conform/internal/display"
	"github.com/conform/conform/internal/suite"
	"github.com/conform/conform/internal/suite/diagnose"
	"github.com/conform/conform/internal/suite/result"
	"github.com/conform/conform/internal/suite/target"
)

// diagnose adds the causes to a report whose results are final. It changes no
// status: only the command that reruns a case, if that case alone would pass.
func (e *evidence) diagnose(ctx context.Context, s *Session, r *result.Report) {
	var all []diagnose.Evidence
	for _, res := range r.Results {
		if res.Status == result.Passed || res.Status.Bad() {
			all = append(all, e.cases[res.Name].evidence)
		}
	}
	if !slices.ContainsFunc(r.Results, func(res result.Result) bool { return res.Status.Bad() }) {
		return
	}
	// A target that was slow in the run is slow in the experiments too.
	limit := min(max(time.Since(e.started), diagnose.UsualTime), 4*diagnose.UsualTime)
	if s.givenUp != "" {
		limit = 0 // the target hangs or is gone
	}
	bar := display.StartProgress("diagnosing", -1)
	defer bar.Stop()
	in := Investigator(s.Target, s.client)
	open := in.Open
	in.Before, in.Rerun, in.Open = e.before, s.rerunOf, func() diagnose.Client {
		bar.Step()
		return open()
	}
	var reruns map[string]string
	r.Causes, reruns = in.Investigate(ctx, all, limit)
	for i, res := range r.Results {
		if rerun := reruns[res.Name]; rerun != "" {
			r.Results[i].Rerun = rerun
		}
	}
}

// Investigator lends a target to the diagnosis, which opens clients like this one.
// It knows of no earlier cases and of no command to rerun them, until the caller sets those.
func Investigator(t *target.Target, client *target.Client) diagnose.Investigator {
	in := diagnose.Investigator{
		Open:     func() diagnose.Client { return client.Clone() },
		Lifetime: diagnose.Unbounded,
		Claims:   client.Claims().Abilities,
		Redact:   func(v suite.Verdict) suite.Verdict { return Redact(t, v) },
		Before:   func(string) []suite.Case { return nil },
		Rerun:    func([]string) string { return "" },
	}
	switch {
	case t.Stateless:
		in.Lifetime = diagnose.PerRequest
	case t.Transport == "process":
		in.Lifetime = diagnose.PerClient
	}
	return in
}

const (
	mostNamed    = 8    // more cases than this are given by globs
	longestRerun = 8000 // Windows's cmd takes 8,191 characters
)

// rerunOf returns the command that runs some cases in one process, or "".
func (s *Session) rerunOf(names []string) string {
	if len(names) > mostNamed {
		var runnable []string
		for _, c := range s.Corpus.Cases {
			if len(s.claims().Lacks(c.Needs)) == 0 {
				runnable = append(runnable, c.Name)
			}
		}
		names = globsFor(names, runnable)
	}
	list := strings.Join(names, ",")
	if s.Rerun == nil || len(list) > longestRerun {
		return ""
	}
	return s.Rerun(list)
}

// globsFor returns names and prefixes that end in *, which match the chosen names and none of the others among all.
func globsFor(chosen, all []string) []string {
	chosen = slices.Sorted(slices.Values(chosen))
	others := slices.DeleteFunc(slices.Sorted(slices.Values(all)), func(name string) bool {
		_, isChosen := slices.BinarySearch(chosen, name)
		return isChosen
	})
	var globs []string
	for _, name := range chosen {
		// In sorted order, the names that share the most with this one are its neighbours.
		at, _ := slices.BinarySearch(others, name)
		shared := 0
		for _, other := range others[max(at-1, 0):min(at+1, len(others))] {
			shared = max(shared, display.FirstDifference(name, other))
		}
		if shared < len(name) {
			name = name[:shared+1] + "*"
		}
		globs = append(globs, name)
	}
	return slices.Compact(globs)
}
