package fuzz

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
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
	"github.com/conform/conform/internal/suite/shrink"
	"github.com/conform/conform/internal/suite/target"
)

// ReadKnown returns the vectors that were saved into a folder, which may be empty.
func ReadKnown(dir string) (vectors []*suite.Vector, err error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	for _, entry := range entries {
		if !strings.EqualFold(filepath.Ext(entry.Name()), ".json") {
			continue
		}
		file, err := jsontree.Open(filepath.Join(dir, entry.Name()), files.DefaultMaxBytes)
		if err != nil {
			return nil, err
		}
		more, err := suite.ReadVectors(file)
		if err != nil {
			return nil, err
		}
		vectors = append(vectors, more...)
	}
	return vectors, nil
}

// knownBugs holds, for each class of wrong trial that has been seen, the details
// that all of its trials had. So a bug that has shown in one form stands for that
// form alone, and stands for more only as it is seen not to depend on a detail.
type knownBugs []fingerprint

func (k *knownBugs) learn(f fingerprint) {
	i := slices.IndexFunc(*k, func(old fingerprint) bool { return old.class == f.class })
	if i < 0 {
		*k = append(*k, f)
		return
	}
	(*k)[i].details = slices.DeleteFunc((*k)[i].details, func(detail string) bool { return !slices.Contains(f.details, detail) })
}

func (k knownBugs) holds(f fingerprint) bool {
	return slices.ContainsFunc(k, func(old fingerprint) bool { return old.class == f.class && isSubset(old.details, f.details) })
}

func isSubset(part, whole []string) bool {
	return !slices.ContainsFunc(part, func(s string) bool { return !slices.Contains(whole, s) })
}

// A familiarity says whether a disagreement's bug has been seen before.
type familiarity int

const (
	isNew    familiarity = iota
	wasFound             // earlier in this run
	wasSaved
)

func (s *session) recognize(t shrink.Trial, before []protocol.Request) familiarity {
	if len(s.saved)+len(s.found) == 0 {
		return isNew
	}
	switch f := s.fingerprintOf(t, before); {
	case s.saved.holds(f):
		return wasSaved
	case s.found.holds(f):
		return wasFound
	}
	return isNew
}

const wrongAnswerIs = "The wrong answer had the digest "

// wrongAnswerNote is a sentence for a vector's why, which tells whether it later fails in another way.
func (s *session) wrongAnswerNote(t shrink.Trial) string {
	got := s.verdict(t).Exchanges[0].Got
	got.Differences, got.Absorbed = slices.Sorted(slices.Values(got.Differences)), slices.Sorted(slices.Values(got.Absorbed))
	text := string(jsontree.ASCII(got.Tree(t.Request.Text("op"))))
	// Messages are left out, since they may hold line numbers or times.
	switch {
	case t.Err != nil:
		text = fmt.Sprint("no answer ", errors.Is(t.Err, target.ErrTimeout), shrink.IsAdapterError(t.Err))
	case got.Refusal != nil && !s.claims.Has(protocol.RefusalCodes):
		text = "refusal"
	}
	sum := sha256.Sum256([]byte(text))
	return fmt.Sprintf("%s%x.", wrongAnswerIs, sum[:5])
}

// learnKnown asks the saved vectors. Only one that still fails as it did excuses anything.
func (s *session) learnKnown(ctx context.Context) {
	for _, v := range s.Known {
		c := v.Case()
		if len(s.claims.Lacks(c.Needs)) > 0 {
			continue
		}
		if c.Sequence {
			s.spare.Close(ctx)
		}
		verdict := c.Run(ctx, s.spare)
		if _, skipped := errors.AsType[suite.Skip](verdict.Err); skipped || errors.Is(verdict.Err, target.ErrLost) || ctx.Err() != nil {
			continue
		}
		t := shrink.Judged(v.Request, v.Expect, verdict.Exchanges[0].Got, verdict.Err, s.claims)
		if t.Agrees() || strings.Contains(v.Why, wrongAnswerIs) && !strings.Contains(v.Why, s.wrongAnswerNote(t)) {
			s.Outdated = append(s.Outdated, v.Name)
		} else {
			s.saved.learn(s.fingerprintOf(t, v.Before))
		}
		if c.Sequence {
			s.spare.Close(ctx)
		}
	}
}

// triage says whether a wrong trial is a known bug. It asks one process, where a
// study starts several, since a known bug may show thousands of times.
//
// A request may meet a known bug and a new one, and shrinking could lose the new
// one. So it returns the trial without the characters that a known bug needs.
func (s *session) triage(ctx context.Context, t shrink.Trial) (shrink.Trial, familiarity) {
	if len(s.saved)+len(s.found) == 0 || s.newTopic(t) != "" {
		return t, isNew
	}
	if !t.Way().Hangs && shrink.Try(ctx, s.spare, t.Request, t.Want).Way() != t.Way() {
		return t, isNew // it needs earlier requests, so it would pass below whatever were taken out
	}
	if t = s.withoutCharactersOf(ctx, s.saved, t); t.Agrees() {
		return t, wasSaved
	}
	if t = s.withoutCharactersOf(ctx, s.found, t); t.Agrees() {
		return t, wasFound
	}
	known := s.recognize(t, nil)
	if known == isNew && !t.Way().Hangs {
		shrinking, stop := context.WithCancel(ctx)
		defer stop()
		shrink.Smallest(shrinking, s.spare, t, func(smaller shrink.Trial) bool {
			if known = s.recognize(smaller, nil); known != isNew {
				stop()
			}
			return true
		})
	}
	return t, known
}

// newTopic returns something that the diagnosis sees in a wrong answer and in no known bug's, or "".
func (s *session) newTopic(t shrink.Trial) string {
	for _, topic := range s.topics(t) {
		hasTopic := func(bug fingerprint) bool { return slices.Contains(bug.topics, topic) }
		if !slices.ContainsFunc(s.saved, hasTopic) && !slices.ContainsFunc(s.found, hasTopic) {
			return topic
		}
	}
	return ""
}

// withoutCharactersOf returns what is left of a wrong trial without the characters of the bugs that could explain it.
func (s *session) withoutCharactersOf(ctx context.Context, bugs knownBugs, t shrink.Trial) shrink.Trial {
	way, topics := classOfWay(t), s.topics(t)
	for _, bug := range bugs {
		if t.Agrees() || bug.class.way != way || !isSubset(bug.topics, topics) {
			continue
		}
		if cleaned, ok := s.askWithout(ctx, t.Request, bug.characters()); ok {
			t = cleaned
		}
	}
	return t
}

// askWithout asks a request with a letter in the place of some characters. It fails unless the request has them all.
func (s *session) askWithout(ctx context.Context, request protocol.Request, characters []string) (shrink.Trial, bool) {
	for _, character := range characters {
		cleaned := shrink.Replace(request, character, "q")
		if slices.Equal(jsontree.Compact(cleaned), jsontree.Compact(request)) {
			return shrink.Trial{}, false
		}
		request = cleaned
	}
	if len(characters) == 0 || !needs.Askable(request, s.claims) {
		return shrink.Trial{}, false
	}
	t := shrink.Try(ctx, s.spare, request, solved(request).Want)
	return t, t.Err == nil
}

func (s *session) topics(t shrink.Trial) []string {
	return slices.Sorted(slices.Values(diagnose.Topics(diagnose.Judged{Verdict: s.verdict(t)}, s.claims)))
}
