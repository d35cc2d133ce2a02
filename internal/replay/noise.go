package replay

import (
	"cmp"
	"hash/maphash"
	"maps"
	"slices"
	"strings"

	"github.com/conform/conform/reference/bodydiff"
)

// What differs between a pair's baseline and its control is excused in that pair.
// But the two can also agree by chance, on a latency or on which server answered,
// while the candidate does not. So before any pair is compared, a study of the
// replay finds the masks that hold even where the control showed nothing.

// noise is what a study found.
type noise struct {
	common     map[kind]commonMasks
	everywhere map[maskName]bool // those that hold in every pair to which they could apply
}

// commonMasks are the masks for all pairs of a kind.
type commonMasks struct {
	always []Mask
	// optional drops a member only where one side lacks it, or has another type.
	optional []Mask
	// known drops elements that were seen to come and go. It is applied last, as it
	// knows them by what the others leave of them.
	known []Mask
}

// stages returns the masks for a baseline and a candidate, in the order to apply them.
func (m commonMasks) stages(read []response) [2][]Mask {
	first := slices.Clip(m.always)
	for _, mask := range m.optional {
		if typeAt(mask, read[baseline]) != typeAt(mask, read[candidate]) {
			first = append(first, mask)
		}
	}
	return [2][]Mask{first, m.known}
}

// typeAt returns the type of the one value that a mask matches.
func typeAt(mask Mask, r response) (t bodydiff.Type) {
	mask.rule = mask.rule.Where(func(v bodydiff.Value) bool {
		t = v.Type()
		return false
	})
	masked([]response{r}, []Mask{mask})
	return t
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
	common := c.noise.common[kindOf(p, read[baseline])].stages(read)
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

func (s *study) conclude() *noise {
	n := &noise{common: map[kind]commonMasks{}, everywhere: map[maskName]bool{}}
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
			!isVital && 2*own.count >= own.pairs && (own.isNearlyAll() || wholly.isNearlyAll()):
			masks.always = append(masks.always, mask)
		case flipsHere && name.drop && !strings.Contains(name.pattern, "*"):
			masks.optional = append(masks.optional, mask)
		case flipsHere && e.explains(t) && !(name.drop && e.onlyKnown):
			masks.always = append(masks.always, mask)
		case flipsHere && name.drop:
			masks.known = append(masks.known, Mask{name, mask.rule.Where(func(v bodydiff.Value) bool { return e.noisy[v.Digest()] })})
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
