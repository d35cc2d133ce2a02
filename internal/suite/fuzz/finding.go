package fuzz

import (
	"bytes"
	"cmp"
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
)

// A Finding is a disagreement, shrunk.
type Finding struct {
	Case   int // which case of the seed showed it, from 1
	Vector *suite.Vector
	Result result.Result
	Cause  result.Cause
	Path   string // where it was saved, if it was

	known    familiarity // unless it is new, the finding may hold nothing else
	trial    shrink.Trial
	evidence diagnose.Judged
}

// isUnstable reports whether the finding depends on more than its request.
func (f *Finding) isUnstable() bool {
	return f.Cause.DependsOn == result.OnState || f.Cause.DependsOn == result.OnChance
}

// opRules stand in where the diagnosis blames no rule, as for a crash.
var opRules = map[string]string{
	protocol.EncodeValue: "V1", protocol.EncodeGraph: "G3", protocol.Diff: "D7", protocol.Verify: "A1", protocol.Compare: "B1",
}

// newFinding returns the finding of a trial that is wrong after some requests, or by itself.
func (s *session) newFinding(t shrink.Trial, before []protocol.Request) *Finding {
	v := s.vectorOf(t, before)
	f := &Finding{Vector: v, trial: t, evidence: diagnose.Judged{Case: v.Case(), Verdict: s.verdict(t)}}
	for _, cause := range diagnose.Causes([]diagnose.Judged{f.evidence}, s.claims) {
		if cause.Rule != "" && !slices.Contains(v.Rules, cause.Rule) {
			v.Rules = append(v.Rules, cause.Rule)
		}
	}
	if v.Rules == nil {
		v.Rules = []string{opRules[t.Request.Text("op")]}
	}
	f.Result = runner.Result(v.Case(), f.evidence.Verdict, s.claims)
	return f
}

// vectorOf returns a trial as a vector that still lacks its rules. Of what the target said, it holds only a digest.
func (s *session) vectorOf(t shrink.Trial, before []protocol.Request) *suite.Vector {
	v := &suite.Vector{
		Why:    "Fuzzing found that an implementation disagreed with the reference on this request. " + s.wrongAnswerNote(t),
		Source: "reference", Before: before, Request: t.Request, Expect: t.Want,
	}
	sum := sha256.New()
	for _, request := range append(slices.Clone(before), t.Request) {
		sum.Write(jsontree.ASCII(request))
		needed := needs.Of(request)
		v.Needs = append(v.Needs, needed.Features...)
		if request.Text("op") == protocol.Verify && t.Request.Text("op") == protocol.Verify && len(needed.Versions) > 0 {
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
		if !f.isUnstable() {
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
