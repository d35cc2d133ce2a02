// Package shrink finds the smallest request that a target still gets wrong.
//
// It proposes smaller requests: lists with fewer elements, shorter strings,
// plainer values. The reference gives each one's right answer, and the first
// that the target gets wrong in the same way replaces the original. What is left
// at the end is what the bug needs. If that is a long list or string, the bug
// needs its length, and the result holds the two requests on either side of that limit.
package shrink

import (
	"cmp"
	"context"
	"errors"
	"hash/maphash"
	"slices"
	"strings"
	"time"

	"github.com/conform/conform/internal/display"
	"github.com/conform/conform/internal/jsontree"
	"github.com/conform/conform/internal/suite"
	"github.com/conform/conform/internal/suite/adapter"
	"github.com/conform/conform/internal/suite/classify"
	"github.com/conform/conform/internal/suite/needs"
	"github.com/conform/conform/internal/suite/protocol"
	"github.com/conform/conform/internal/suite/target"
)

// Shrinking has a budget, counted in bytes of the requests that it considers,
// so that it ends in the same place on every machine. Only a very slow target
// meets the limit of time.
const (
	budget       = 48 << 20
	leastTries   = 96 // of a request so large that the budget would allow fewer
	costOfAsking = budget / 4000
	costOfCrash  = budget / 150 // the target has to be started again
	costOfHang   = budget / 6
	longestTime  = time.Minute
)

// mostLimits bounds what a result holds. The last ones are nearest to the smallest request.
const mostLimits = 6

// A Result is the smallest wrong trial that was found.
type Result struct {
	Trial
	Limits   []Limit
	Finished bool // nothing smaller was left to try
}

// A Limit is a request that is answered wrongly, and the same request, one
// element of a long list or string shorter, that is answered rightly.
type Limit struct{ Right, Wrong Trial }

// A shrinker looks for the smallest request that a target gets wrong in one way.
type shrinker struct {
	reducer
	ctx    context.Context
	target suite.Asker
	way    Way
	alike  func(Trial) bool
	wary   bool // requests must be Askable, and not only defined and claimed
	best   Trial
	text   string // the best request's measure
	left   int

	seed   maphash.Seed
	agreed map[uint64]bool  // by the hash of each request that was considered
	right  protocol.Request // the last proposal, if the target answers it rightly
	limits []Limit
}

// Smallest shrinks a wrong trial. Unless it is nil, alike says which of the
// trials that are wrong in the same way also show the same bug.
func Smallest(ctx context.Context, asker suite.Asker, first Trial, alike func(Trial) bool) Result {
	deadline := time.Now().Add(longestTime)
	s := &shrinker{ctx: ctx, target: asker, way: first.Way(), alike: alike, best: first, text: measure(first.Request),
		seed: maphash.MakeSeed(), agreed: map[uint64]bool{}}
	s.left = max(budget, leastTries*len(s.text))
	s.spent = func() bool { return s.left <= 0 || ctx.Err() != nil || time.Now().After(deadline) }
	s.noteLimit = s.limit
	// A case's author may have gone where Askable does not, and then no smaller request would be asked.
	s.wary = needs.Askable(first.Request, asker.Claims().Abilities)
	op := protocol.OpOf(first.Request)
	s.documents = op.Takes(protocol.BodyInput)
	for before := ""; before != s.text && !s.spent(); {
		before = s.text
		s.keep(s.best.Request.Without("comment"))
		switch {
		case op.Takes(protocol.RecordInput):
			s.shrinkRecord()
		case op.Takes(protocol.BodyInput):
			s.shrinkBodies()
		default:
			s.shrinkArguments(op)
		}
	}
	return Result{Trial: s.best, Limits: s.limits, Finished: !s.spent()}
}

var fillEmpty = strings.NewReplacer(`\"\"`, `\"zz\"`, `""`, `"zz"`)

// measure returns the text by which requests are ranked. An empty string ranks
// after a letter, since left in a request it would seem to matter. A claimed
// hash is blanked, since it changes at random with the record.
func measure(request protocol.Request) string {
	if hash := request.Text("hash"); hash != "" {
		request = request.With("hash", strings.Repeat("0", len(hash)))
	}
	return fillEmpty.Replace(string(jsontree.ASCII(request)))
}

// keep makes a request the best one if it is smaller, askable, and wrong in the same way.
func (s *shrinker) keep(request protocol.Request) bool {
	s.right = nil
	if s.spent() {
		return false
	}
	text := measure(request)
	s.left -= len(text)
	// Of two that are equally long, the one with more plain padding is the smaller.
	if cmp.Or(len(text)-len(s.text), strings.Count(s.text, "a")-strings.Count(text, "a"), cmp.Compare(text, s.text)) >= 0 {
		return false
	}
	key := maphash.String(s.seed, text)
	agreed, considered := s.agreed[key]
	if !considered {
		t, asked := s.ask(request, len(text))
		if asked && t.Way() == s.way && (s.alike == nil || s.alike(t)) {
			s.best, s.text = t, text
			return true
		}
		agreed = asked && t.Agrees()
		s.agreed[key] = agreed
	}
	if agreed {
		s.right = request
	}
	return false
}

// ask puts a request to the target, unless it is not askable or its right answer is of another sort.
func (s *shrinker) ask(request protocol.Request, size int) (t Trial, asked bool) {
	want, err := adapter.Solve(request)
	if err != nil || want.Code() != s.way.want || !s.mayAsk(request) {
		return t, false
	}
	t = Try(s.ctx, s.target, request, want)
	switch {
	case errors.Is(t.Err, target.ErrLost):
		s.left = 0
		return t, false
	case errors.Is(t.Err, target.ErrTimeout):
		s.left -= costOfHang
	case t.Err != nil && !IsAdapterError(t.Err):
		s.left -= costOfCrash
	default:
		s.left -= costOfAsking + size/4
	}
	return t, s.ctx.Err() == nil
}

func (s *shrinker) mayAsk(request protocol.Request) bool {
	claims := s.target.Claims().Abilities
	if s.wary {
		return needs.Askable(request, claims)
	}
	return needs.Defined(request) == nil && len(claims.Lacks(needs.Of(request))) == 0
}

// limit makes a proposal, and notes a limit if the target answers that rightly.
func (s *shrinker) limit(propose func() bool) {
	if s.right = nil; propose() || s.right == nil {
		return
	}
	want, _ := adapter.Solve(s.right)
	s.limits = append(s.limits[max(len(s.limits)+1-mostLimits, 0):], Limit{Trial{Request: s.right, Want: want, Got: want}, s.best})
}

// keepAs returns keep for one member of the best request.
func (s *shrinker) keepAs(member string) func(any) bool {
	return func(v any) bool { return s.keep(s.best.Request.With(member, v)) }
}

// shrinkPrefixes shortens what strings start with in all of them at once,
// since a bug may need them to start alike.
func (s *shrinker) shrinkPrefixes(in any) {
	var texts []string
	jsontree.MapStrings(in, func(text string) string {
		if !classify.IsFixedWord(text) {
			texts = append(texts, text)
		}
		return text
	})
	slices.Sort(texts)
	prefix := ""
	for i := 1; i < len(texts); i++ {
		if n := display.RuneStart(texts[i], display.FirstDifference(texts[i-1], texts[i])); n > len(prefix) {
			prefix = texts[i][:n]
		}
	}
	switch from := s.best.Request; {
	case len(prefix) > fewElements:
		s.reducer.text(prefix, func(with string) bool { return s.keep(Replace(from, prefix, with)) })
	case prefix != "": // so short a text may stand inside strings too, where it must stay
		s.keep(MapText(from, func(text string, spell func(string) string) string {
			return strings.ReplaceAll(strings.TrimPrefix(text, prefix), `"`+spell(prefix), `"`)
		}))
	}
}

// Replace returns the request with one text put for another in all its strings and keys.
func Replace(request protocol.Request, old, with string) protocol.Request {
	return MapText(request, func(text string, spell func(string) string) string {
		return strings.ReplaceAll(text, spell(old), spell(with))
	})
}

// MapText changes each string and key of a request's arguments, apart from the
// format's own words. A body or a held record is changed as a whole, and spell
// says how a string stands in it. The record gets a hash that is as right or as wrong as it was.
func MapText(request protocol.Request, change func(text string, spell func(string) string) string) protocol.Request {
	for _, input := range protocol.OpOf(request).Inputs {
		switch input.Kind {
		case protocol.HashInput, protocol.EngineInput:
		case protocol.RecordInput:
			request = rehasher(request)(change(heldBytes(request), unquoted))
		case protocol.BodyInput:
			request = request.With(input.Member, change(request.Text(input.Member), unquoted))
		default:
			request = request.With(input.Member, jsontree.MapStrings(request.Get(input.Member), func(s string) string {
				if classify.IsFixedWord(s) {
					return s
				}
				return change(s, strings.Clone)
			}))
		}
	}
	return request
}

// unquoted returns text as it stands inside a JSON string.
func unquoted(text string) string {
	quoted := jsontree.Compact(text)
	return string(quoted[1 : len(quoted)-1])
}
