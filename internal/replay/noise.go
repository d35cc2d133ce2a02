package replay

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"hash/maphash"
	"maps"
	"slices"

	"github.com/conform/conform/internal/display"
	"github.com/conform/conform/reference/bodydiff"
)

// What differs between a pair's baseline and its control is excused in that pair.
// But the two can also agree by chance, on a latency or on which server answered,
// while the candidate does not. So before any pair is compared, a study of the
// replay finds the masks that hold even where the control showed nothing.

// noise is what a study found.
type noise struct {
	// common has the masks for all pairs of a kind. The second list is applied
	// after the first, as it knows values by what the first leaves of them.
	common     map[kind][2][]Mask
	everywhere map[maskName]bool // those that hold in every pair to which they could apply
}

// A kind stands for an endpoint. An id may be noise in the answers of one, and
// not in those of another.
type kind uint64

// kindOf tells endpoints apart by their routes and by the names at the top of their bodies.
func kindOf(p pair, r response) (k kind) {
	add := func(s string) { k += kind(maphash.String(seed, s)) }
	add(p.route)
	if root := r.parts[bodyPart].Root(); root.Holds() != bodydiff.Array {
		for name, value := range root.Parts() {
			if !isID(name, value) {
				add(name)
			}
		}
	}
	return k
}

// hideNoise returns the baseline and the candidate without their noise, and the masks that hid it.
func (c Comparison) hideNoise(p pair, bodies []body, read []response, memory *room) (_ []response, used []maskName, err error) {
	common := c.noise.common[kindOf(p, read[baseline])]
	for _, masks := range common {
		read = masked(read, masks)
		for i, n := range hiddenBy(masks, read) {
			if n > 0 {
				used = append(used, masks[i].maskName)
			}
		}
	}
	// In a long replay, it saves time to ask the control no more than a pair needs.
	hurry := p.number >= studiedFirst
	if len(bodies) <= control || hurry && c.agree(read[baseline], read[candidate]) {
		return read, used, nil
	}
	again, err := c.read(bodies, control, memory)
	if err != nil {
		return nil, nil, err
	}
	again = masked(masked([]response{again}, common[0]), common[1])[0]
	var (
		three     = []response{read[baseline], again, read[candidate]}
		sightings []*sighting
		hidden    []response
	)
	if hurry {
		sightings, hidden = c.glance(three)
	}
	if hidden == nil {
		sightings, hidden = c.learn(three)
	}
	for _, s := range sightings {
		if name := (maskName{s.pattern, s.drop}); s.varies && !slices.Contains(used, name) {
			used = append(used, name)
		}
	}
	return []response{hidden[0], hidden[len(hidden)-1]}, used, nil
}

func (c Comparison) agree(a, b response) bool {
	if a.parts[bodyPart].Root().Digest() != b.parts[bodyPart].Root().Digest() && len(c.Ignore) == 0 {
		return false
	}
	agree := true
	return c.walk(a, b, func(f bodydiff.Finding) { agree = agree && f.Absorbed }) == nil && agree
}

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

func (s *study) conclude() *noise {
	n := &noise{common: map[kind][2][]Mask{}, everywhere: map[maskName]bool{}}
	for _, pattern := range slices.Sorted(maps.Keys(s.patterns)) {
		s.judge(n, maskName{pattern, false})
		s.judge(n, maskName{pattern, true})
	}
	return n
}

// judge gives a mask to the kinds of pair in which it is common noise: where all
// that it matches nearly always varies, or where it flips among a few values.
func (s *study) judge(n *noise, name maskName) {
	e := s.patterns[name.pattern]
	could := e.byKind // the pairs in which it could vary
	if parent := s.patterns[e.parent]; name.drop && parent != nil {
		could = parent.byKind
	}
	// Kinds that behave alike are counted together, as each may have few pairs.
	var wholly, flipping share
	for k, all := range could {
		t := e.of(k)
		if whole := t.whole[name.drop]; 2*whole >= all.pairs {
			wholly = share{wholly.count + whole, wholly.pairs + all.pairs}
		}
		if e.mayFlip(t, all.pairs, name) {
			flipping = share{flipping.count + t.varied[name.drop], flipping.pairs + all.pairs}
		}
	}
	if flipping.count == 0 {
		return
	}
	// These say so much that one pair's noise never excuses them in another.
	isVital := name.pattern == "$" || name.pattern == "@.status"
	flips := !isVital && flipping.isOften() && e.candidateIsAlike()
	mask, _ := newMask(name.pattern, name.drop)
	n.everywhere[name] = true
	for k, all := range could {
		t, masks := e.of(k), n.common[k]
		own := share{t.whole[name.drop], all.pairs}
		flipsHere := flips && e.mayFlip(t, all.pairs, name)
		switch {
		case own.count == own.pairs && !s.partial,
			!isVital && 2*own.count >= own.pairs && (own.isNearlyAll() || wholly.isNearlyAll()),
			flipsHere && e.explains(t) && !(name.drop && e.onlyKnown):
			masks[0] = append(masks[0], mask)
		case flipsHere && name.drop: // only what was seen to come and go may do so
			masks[1] = append(masks[1], Mask{name, mask.rule.Where(func(v bodydiff.Value) bool { return e.noisy[v.Digest()] })})
			fallthrough
		default:
			n.everywhere[name] = false
		}
		n.common[k] = masks
	}
}

// A share is so many of some pairs.
type share struct{ count, pairs int }

func (s share) isNearlyAll() bool { return s.count >= 9 && 10*s.count >= 9*s.pairs }
func (s share) isOften() bool     { return s.count >= 4 && 4*s.count >= s.pairs }

// of returns the tally of a kind, which may be empty.
func (e *evidence) of(k kind) *tally { return cmp.Or(e.byKind[k], &tally{}) }

// mayFlip reports whether a pattern varied often enough, in the pairs of one kind,
// to be flipping there. A few pairs may show nothing by chance.
func (e *evidence) mayFlip(t *tally, pairs int, name maskName) bool {
	switch varied := t.varied[name.drop]; {
	case varied > 0 || pairs >= 8:
		return 8*(varied+1) > pairs
	case name.drop:
		return t.pairs == 0 && !isElement(name.pattern)
	}
	return len(t.stable) > 0 && 4*e.noisyCount > 5*len(e.noisy) // its values recur, as no id does
}

// explains reports whether baseline and control agreed mostly on values that vary
// elsewhere. If not, their agreement is no chance.
func (e *evidence) explains(t *tally) bool {
	explained := 0
	for _, digest := range t.stable {
		if e.noisy[digest] {
			explained++
		}
	}
	return 4*explained >= 3*len(t.stable)
}

// candidateIsAlike reports whether the candidate flips as the control does. In an
// outage it is stuck at one value, or leaves the baseline far more often than chance
// allows (McNemar's test, at about 1 in 100).
func (e *evidence) candidateIsAlike() bool {
	excess := max(0, e.onlyCandidate-e.onlyControl)
	return len(e.inCandidate) > 1 && excess*excess <= 6*(e.onlyCandidate+e.onlyControl)
}
