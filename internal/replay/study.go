package replay

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/conform/conform/internal/display"
	"github.com/conform/conform/reference/bodydiff"
)

// A study takes the first pairs of a replay, and a sample of the rest.
const studiedFirst, studiedOneIn = 2000, 32

// What a study keeps is bounded. Past that, noise is excused pair by pair.
const (
	maxTallies     = 50_000
	stablePerTally = 64
	maxNoisy       = 500_000
	noisyPerPath   = 4096
)

type study struct {
	patterns       map[string]*evidence
	tallies, noisy int
	partial        bool // it has not seen every pair
}

// evidence is what the pairs show at one pattern.
type evidence struct {
	parent     string
	byKind     map[kind]*tally
	noisy      map[uint32]bool // the values that were seen to vary
	noisyCount int             // how often, repeats included
	onlyKnown  bool            // as a sighting was
	// In how many pairs only the candidate, or only the control, left the baseline.
	onlyCandidate, onlyControl int
	inCandidate                map[uint32]bool // up to two of the things that it held
}

// A tally counts the pairs of one kind that have a pattern.
type tally struct {
	pairs         int
	varied, whole map[bool]int // by whether it took a drop
	stable        []uint32     // the first values on which baseline and control agreed
}

// A specimen is one pair of a study, with its baseline set against each other side.
type specimen struct {
	kind               kind
	control, candidate []*sighting
}

var errNoControl = errors.New("no pair has a control")

func (c Comparison) study(ctx context.Context, r *Replay) (*noise, error) {
	c.noise = &noise{}
	s := study{patterns: map[string]*evidence{}}
	sampled := false
	sample := numbered(r.pairs, func(p pair) bool {
		sampled = p.number >= studiedFirst
		// By a multiplicative hash, since every nth pair could always be the same endpoint.
		return p.missing == "" && (!sampled || uint32(p.number)*2654435769 < 1<<32/studiedOneIn)
	})
	var studied, without, unlike int
	for one, err := range inParallel(ctx, sample, c.specimen) {
		switch {
		case err == errNoControl:
			without++
		case err == nil: // any other error is reported when the pair is compared
			s.add(one)
			if studied++; isUnlike(one.control) {
				unlike++
			}
		}
	}
	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case studied == 0 && without > 0:
		return nil, errNoControl
	case 2*unlike > studied:
		return nil, fmt.Errorf("the control is no second recording of the baseline: in %d of %s it has another status, or nothing in common with it",
			unlike, display.Count(studied, "pair"))
	}
	s.partial = s.partial || sampled
	return s.conclude(), nil
}

func (c Comparison) specimen(p pair, memory *room) (one specimen, err error) {
	bodies, err := p.read(memory)
	if err != nil {
		return one, err
	}
	if len(bodies) <= control {
		return one, errNoControl
	}
	read, err := c.readAll(bodies, memory)
	if err != nil {
		return one, err
	}
	one = specimen{kind: kindOf(p, read[baseline]), candidate: acrossKeys(new(looker).look(read[baseline], read[candidate]))}
	one.control, _ = c.learn([]response{read[baseline], read[control]})
	for _, s := range slices.Concat(one.control, one.candidate) {
		s.example = bodydiff.Value{} // it would keep the body in memory
	}
	return one, nil
}

// isUnlike reports whether a control answered otherwise altogether, as it does if
// the service was down. To learn from a replay of those would excuse everything.
func isUnlike(sightings []*sighting) bool {
	var lost, kept bool
	for _, s := range sightings {
		switch {
		case s.varies && (s.pattern == "@.status" || s.pattern == "$" && s.drop):
			return true
		case s.parent == "$" && s.drop && s.scope == "":
			lost = true
		case s.parent == "$":
			kept = true
		}
	}
	return lost && !kept
}

func (s *study) add(one specimen) {
	inControl := map[string]bool{} // whether it varies, by pattern
	for _, seen := range one.control {
		if e, t := s.tally(seen, one.kind); t != nil {
			s.count(seen, e, t)
			inControl[seen.pattern] = seen.varies
		}
	}
	for _, seen := range one.candidate {
		e := s.patterns[seen.pattern]
		if e == nil {
			continue
		}
		if len(e.inCandidate) < 2 {
			e.inCandidate[seen.inSecond] = true
		}
		if seen.varies && !inControl[seen.pattern] {
			e.onlyCandidate++
		}
		if seen.varies {
			delete(inControl, seen.pattern)
		}
	}
	for pattern, varies := range inControl {
		if varies {
			s.patterns[pattern].onlyControl++
		}
	}
}

// tally returns where a sighting is counted, or nil if it is not.
func (s *study) tally(seen *sighting, k kind) (*evidence, *tally) {
	e := s.patterns[seen.pattern]
	if seen.oneKey { // the pairs in which that key is stable are counted under a wildcard
		return nil, nil
	}
	if e != nil && e.byKind[k] != nil {
		return e, e.byKind[k]
	}
	if s.tallies == maxTallies {
		s.partial = true
		return nil, nil
	}
	if e == nil {
		e = &evidence{parent: seen.parent, byKind: map[kind]*tally{}, noisy: map[uint32]bool{}, inCandidate: map[uint32]bool{}}
		s.patterns[seen.pattern] = e
	}
	s.tallies++
	e.byKind[k] = &tally{varied: map[bool]int{}, whole: map[bool]int{}}
	return e, e.byKind[k]
}

func (s *study) count(seen *sighting, e *evidence, t *tally) {
	t.pairs++
	t.stable = append(t.stable, seen.stable[:min(len(seen.stable), stablePerTally-len(t.stable))]...)
	if !seen.varies {
		return
	}
	t.varied[seen.drop]++
	e.onlyKnown = e.onlyKnown || seen.onlyKnown
	if seen.whole() {
		t.whole[seen.drop]++
	}
	for _, digest := range seen.noisy {
		if len(e.noisy) < noisyPerPath && s.noisy < maxNoisy {
			e.noisy[digest] = true
			e.noisyCount++
			s.noisy++
		}
	}
}
