package fuzz

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/conform/conform/internal/files"
	"github.com/conform/conform/internal/jsontree"
	"github.com/conform/conform/internal/suite"
	"github.com/conform/conform/internal/suite/diagnose"
	"github.com/conform/conform/internal/suite/needs"
	"github.com/conform/conform/internal/suite/protocol"
	"github.com/conform/conform/internal/suite/result"
	"github.com/conform/conform/internal/suite/runner"
	"github.com/conform/conform/internal/suite/shrink"
	"github.com/conform/conform/internal/suite/target"
)

// A Finding is a disagreement, shrunk.
type Finding struct {
	Case   int // which case of the seed showed it, from 1
	Vector *suite.Vector
	Result result.Result
	Cause  result.Cause
	Path   string // where it was saved, if it was

	trial    shrink.Trial
	evidence diagnose.Judged
}

// isUnstable reports whether a bug depends on more than its request.
func isUnstable(cause result.Cause) bool {
	return cause.DependsOn == result.OnState || cause.DependsOn == result.OnChance
}

// Only a sequence has more requests than this. It may have thousands, of which the later wrong ones add little.
const mostWrongInCase = mostProbes + 8

// lookInto makes findings of a case's disagreements, and reports whether all of them were saved earlier.
func (s *session) lookInto(ctx context.Context, c *fuzzCase) (allSaved bool) {
	allSaved = true
	for _, position := range c.wrong[:min(len(c.wrong), mostWrongInCase)] {
		way := c.trials[position].Way()
		if !s.Thorough && s.studied[way] == mostOfOneWay || way.Hangs && s.timeouts > 0 {
			return false
		}
		s.allStudied, s.studied[way] = s.allStudied+1, s.studied[way]+1
		found, known := s.study(ctx, c, position)
		if ctx.Err() != nil {
			return false
		}
		allSaved = allSaved && known == wasSaved
		if known == isNew {
			s.add(s.newFinding(found, c.index))
		}
		if isUnstable(found.Cause) { // what else is wrong in a spoiled process says nothing more
			s.restartWorker(ctx, c.index)
			break
		}
		if !s.Thorough {
			break
		}
	}
	return allSaved
}

// study hands a wrong trial to the diagnosis, unless it is known.
func (s *session) study(ctx context.Context, c *fuzzCase, position int) (diagnose.Finding, familiarity) {
	t, known := s.triage(ctx, c.trials[position])
	if known != isNew {
		return diagnose.Finding{}, known
	}
	d := diagnose.Disagreement{Name: caseName(c.index), Trial: t}
	for _, earlier := range c.trials[:position] {
		if earlier.Err == nil {
			d.Earlier = append(d.Earlier, earlier.Request)
		}
	}
	if control, has := s.controls[c.part]; has {
		d.Controls = []shrink.Trial{control}
	}
	if len(s.saved)+len(s.found) > 0 {
		d.Topic, d.Known = s.newTopic(t), func(smaller shrink.Trial) bool { return s.recognize(smaller, nil) != isNew }
	}
	in := s.investigator
	in.Before = func(string) []suite.Case { return mapped(s.casesBefore(c.index), s.replay) }
	found := in.Study(ctx, d)
	if found.SpoiledForGood {
		s.Stopped = "restart the target, since it no longer answers as it did"
	}
	if found.After == nil && found.Cause.DependsOn == result.OnState {
		found.After = append(s.latestRequests(c.index), d.Earlier...)
	}
	return found, s.recognize(found.Trial, found.After)
}

func caseName(index int) string { return fmt.Sprint("case ", index+1) }

// casesBefore returns the indexes of the cases that went to the same process before this one.
func (s *session) casesBefore(index int) (indexes []int) {
	for i := s.workers[index%len(s.workers)].since; i < index; i += len(s.workers) {
		indexes = append(indexes, i)
	}
	return indexes
}

// replay returns a case that makes its requests again, since keeping them all would take gigabytes.
func (s *session) replay(index int) suite.Case {
	return suite.Case{Name: caseName(index), Run: func(ctx context.Context, asker suite.Asker) (v suite.Verdict) {
		requests, _ := s.plan.requests(index)
		for _, request := range requests {
			if _, v.Err = asker.Ask(ctx, request); errors.Is(v.Err, target.ErrLost) || ctx.Err() != nil {
				break
			}
		}
		return v
	}}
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

func (s *session) newFinding(found diagnose.Finding, index int) *Finding {
	v := s.vectorOf(found)
	evidence := diagnose.Judged{Case: v.Case(), Verdict: s.verdict(found.Trial)}
	return &Finding{
		Case: index + 1, Vector: v, Cause: found.Cause, Result: runner.Result(evidence.Case, evidence.Verdict, s.claims),
		trial: found.Trial, evidence: evidence,
	}
}

// verdict returns a trial without the target's secrets.
func (s *session) verdict(t shrink.Trial) suite.Verdict { return s.investigator.Redact(t.Verdict()) }

// vectorOf returns a finding as a vector. Of what the target said, it holds only a digest.
func (s *session) vectorOf(found diagnose.Finding) *suite.Vector {
	t, before := found.Trial, found.After
	v := &suite.Vector{
		Why:   "Fuzzing found that an implementation disagreed with the reference on this request. " + s.wrongAnswerNote(t),
		Rules: found.Rules, Source: "reference", Before: before, Request: t.Request, Expect: t.Want,
	}
	sum := sha256.New()
	for _, request := range append(slices.Clone(before), t.Request) {
		sum.Write(jsontree.ASCII(request))
		needed := needs.Of(request)
		v.Needs = append(v.Needs, needed.Features...)
		if !protocol.OpOf(request).Versioned() && !protocol.OpOf(t.Request).Versioned() && len(needed.Versions) > 0 {
			v.NeedsVersion = needed.Versions[0]
		}
	}
	if t.Fault == suite.WrongCode || t.Fault == suite.WrongSubject {
		v.Needs = append(v.Needs, protocol.RefusalCodes)
	}
	v.Needs = slices.Compact(slices.Sorted(slices.Values(v.Needs)))
	v.Name = fmt.Sprintf("fuzz/%s-%x", strings.ReplaceAll(t.Request.Text("op"), "_", "-"), sum.Sum(nil)[:5])
	return v
}

// add makes a finding one of those shown if it has a cause of its own, or is the
// smallest case of a cause. Any that is left without a cause becomes a variant.
func (s *session) add(f *Finding) {
	sameName := func(old *Finding) bool { return old.Vector.Name == f.Vector.Name }
	if slices.ContainsFunc(s.Findings, sameName) || slices.ContainsFunc(s.Variants, sameName) {
		return
	}
	if s.Thorough {
		s.found.learn(s.fingerprintOf(f.trial, f.Vector.Before))
	}
	all := append(s.Findings, f)
	// One leak or one race shows in many ways, so the answers of such findings say nothing about their cause.
	var evidence []diagnose.Judged
	var leaders []string
	for _, f := range all {
		if !isUnstable(f.Cause) {
			evidence = append(evidence, f.evidence)
		} else if len(leaders) == 0 {
			leaders = append(leaders, f.Vector.Name)
		}
	}
	for _, cause := range diagnose.Causes(evidence, s.claims) {
		leaders = append(leaders, cause.Smallest)
	}
	rank := func(f *Finding) int { return slices.Index(leaders, f.Vector.Name) }
	s.Findings = nil
	for _, f := range all {
		if rank(f) >= 0 {
			s.Findings = append(s.Findings, f)
		} else if s.Thorough {
			s.Variants = append(s.Variants, f)
		}
	}
	slices.SortStableFunc(s.Findings, func(a, b *Finding) int { return cmp.Compare(rank(a), rank(b)) })
}

// Save writes the finding into a folder as a vector file. If another file has
// its name, that file stays, and the vector takes a name with a number.
func (f *Finding) Save(dir string) error {
	v := *f.Vector
	for n := 2; ; n++ {
		path := filepath.Join(dir, strings.TrimPrefix(v.Name, "fuzz/")+".json")
		_, err := os.Lstat(path)
		if errors.Is(err, fs.ErrNotExist) {
			err = files.WriteBytes(path, v.File())
		} else if err == nil && !holds(path, v.File()) {
			v.Name = fmt.Sprintf("%s-%d", f.Vector.Name, n)
			continue
		}
		if err == nil {
			f.Vector, f.Path = &v, path
		}
		return err
	}
}

func holds(path string, content []byte) bool {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() != int64(len(content)) {
		return false
	}
	held, err := os.ReadFile(path)
	return err == nil && bytes.Equal(held, content)
}
