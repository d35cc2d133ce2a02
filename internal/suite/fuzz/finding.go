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
	// Fleeting is set if the request was answered otherwise when it was asked alone.
	Fleeting bool
	Path     string // where it was saved, if it was

	evidence diagnose.Judged
}

// opRules stand in where the diagnosis blames no rule, as for a crash.
var opRules = map[string]string{
	protocol.EncodeValue: "V1", protocol.EncodeGraph: "G3", protocol.Diff: "D7", protocol.Verify: "A1", protocol.Compare: "B1",
}

// investigate shrinks a disagreement. It asks the result once more of a new
// process, since a vector that needs earlier requests to fail would pass in a run.
func (s *session) investigate(ctx context.Context, index int, first shrink.Trial) *Finding {
	client := s.clients[0]
	repeats := func(t shrink.Trial) bool {
		client.Close(ctx)
		again := shrink.Try(ctx, client, t.Request, t.Want)
		// Where it could not be asked, nothing speaks against the first answer.
		return again.Way() == t.Way() || errors.Is(again.Err, target.ErrLost) || ctx.Err() != nil
	}
	t, fleeting := shrink.Smallest(ctx, client, first, nil).Trial, false
	if !repeats(t) {
		t, fleeting = first, !repeats(first)
	}

	v := vectorOf(t)
	f := &Finding{Case: index + 1, Vector: v, Fleeting: fleeting}
	f.evidence = diagnose.Judged{Case: suite.Case{Name: v.Name, Why: v.Why, Needs: needs.Of(t.Request)}, Verdict: runner.Redact(s.Config.Target, t.Verdict())}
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

// vectorOf returns a trial as a vector that still lacks its rules. It holds nothing that the target said.
func vectorOf(t shrink.Trial) *suite.Vector {
	op, needed := t.Request.Text("op"), needs.Of(t.Request)
	sum := sha256.Sum256(jsontree.ASCII(t.Request))
	v := &suite.Vector{
		Name:  fmt.Sprintf("fuzz/%s-%x", strings.ReplaceAll(op, "_", "-"), sum[:5]),
		Why:   "Fuzzing found that an implementation disagreed with the reference on this request.",
		Needs: needed.Features, Source: "reference", Request: t.Request, Expect: t.Want,
	}
	if t.Fault == suite.WrongCode || t.Fault == suite.WrongSubject {
		v.Needs = slices.Sorted(slices.Values(append(v.Needs, protocol.RefusalCodes)))
	}
	if op == protocol.Verify && len(needed.Versions) > 0 {
		v.NeedsVersion = needed.Versions[0]
	}
	return v
}

// add keeps a finding if the diagnosis gives it a cause of its own, or if it is
// the smallest case of a cause; a finding that it displaces goes.
func (s *session) add(f *Finding) {
	if slices.ContainsFunc(s.Findings, func(old *Finding) bool { return old.Vector.Name == f.Vector.Name }) {
		return
	}
	s.Findings = append(s.Findings, f)
	s.diagnose()
	rank := func(f *Finding) int {
		return slices.IndexFunc(s.Causes, func(c result.Cause) bool { return c.Smallest == f.Vector.Name })
	}
	s.Findings = slices.DeleteFunc(s.Findings, func(f *Finding) bool { return rank(f) < 0 })
	slices.SortStableFunc(s.Findings, func(a, b *Finding) int { return cmp.Compare(rank(a), rank(b)) })
	s.diagnose()
}

func (s *session) diagnose() {
	var evidence []diagnose.Judged
	for _, f := range s.Findings {
		evidence = append(evidence, f.evidence)
	}
	s.Causes = diagnose.Causes(evidence, s.claims)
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
