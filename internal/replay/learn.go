package replay

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/conform/conform/reference/bodydiff"
)

// This file learns the noise of one pair: the narrowest masks that make its
// baseline and its control agree.
//
// To compare the two would not do. Noise in an array keeps the right elements from
// being paired, and then their other members seem to differ too. So the values at
// each pattern, such as $.attempts[*].at, are compared as multisets, in which it
// does not matter who is paired with whom.

// copiesToLearn is how many times the memory of a body it takes to learn from it.
const copiesToLearn = 5

// A sighting is what two recordings of one response hold at one pattern.
type sighting struct {
	place
	varies, drop bool // whether it takes a mask, and one that drops
	// The digests of the values that both recordings hold equally often, and of the others.
	stable, noisy []uint32
	inSecond      uint32 // the sum of the second recording's digests
	hasContainers bool   // beside the values to hide, it has some whose parts have sightings of their own
	optional      bool   // not all that could hold it do, or it has several types
	example       bodydiff.Value
	// moved says that the values are stable, but are not with the same neighbours.
	moved bool
	// onlyKnown says that the values are elements with parts, and that only those
	// that were seen to come and go may do so. Others could differ in any part.
	onlyKnown bool
	// oneKey says that it is about one key of a map whose other keys behave otherwise.
	oneKey bool
}

// whole reports whether every value at the pattern is noise.
func (s *sighting) whole() bool {
	return s.varies && len(s.stable) == 0 && !s.hasContainers && !s.onlyKnown
}

// mask returns the mask that hides the noise of a sighting. It spares stable
// values: of a list of headers, it hides the date and not the content type.
func (s *sighting) mask() Mask {
	mask, _ := newMask(s.pattern, s.drop) // the pattern is of our making
	if s.whole() || strings.HasSuffix(s.pattern, "~") {
		return mask
	}
	mask.rule = mask.rule.Where(func(v bodydiff.Value) bool {
		switch {
		case s.onlyKnown:
			return has(s.noisy, v.Digest())
		case s.moved:
			return has(s.stable, v.Digest())
		}
		return !has(s.stable, v.Digest()) && !(s.hasContainers && v.Holds() != bodydiff.Absent)
	})
	return mask
}

func masksOf(sightings []*sighting) (masks []Mask) {
	for _, s := range sightings {
		if s.varies {
			masks = append(masks, s.mask())
		}
	}
	return masks
}

// learn returns what the first two responses show, and all of them with that noise hidden.
func (c Comparison) learn(responses []response) ([]*sighting, []response) {
	all := new(looker).look(responses[0], responses[1])
	// Which elements come and go can be told only once the noise in them is hidden.
	inUneven := slices.DeleteFunc(slices.Clone(all), func(s *sighting) bool { return !s.inUneven })
	if masks := masksOf(inUneven); len(masks) > 0 {
		responses = masked(responses, masks)
		all = new(looker).look(responses[0], responses[1])
	}
	all = slices.DeleteFunc(all, func(s *sighting) bool { return s.inUneven })
	c.findMoved(all, responses[:2])
	all = acrossKeys(all)
	return append(acrossKeys(inUneven), all...), masked(responses, masksOf(all))
}

// glance is a short cut for learn, which finds only plain noise. It returns the first
// and the last of three responses with that hidden, if they then agree.
func (c Comparison) glance(responses []response) ([]*sighting, []response) {
	all := (&looker{onlyNoise: true}).look(responses[0], responses[1])
	if slices.ContainsFunc(all, func(s *sighting) bool { return s.inUneven }) {
		return nil, nil
	}
	all = acrossKeys(all)
	if hidden := masked([]response{responses[0], responses[2]}, masksOf(all)); c.agree(hidden[0], hidden[1]) {
		return all, hidden
	}
	return nil, nil
}

// A place is where a set of values stands.
type place struct {
	pattern  string
	general  string // the pattern, with * for each key of a map
	parent   string // the general pattern of what holds the values
	scope    string // the pattern of the outermost array or map above them, if there is one
	holders  int    // how many values of the first recording could hold one of the set
	inUneven bool   // it lies in elements that come and go
}

func (p place) child(step string, holders int) place {
	child := place{p.pattern + step, p.general + step, p.general, p.scope, holders, p.inUneven}
	if step == "[*]" || step == ".*" {
		child.scope = cmp.Or(p.scope, p.pattern)
	}
	return child
}

func isElement(pattern string) bool {
	return strings.HasSuffix(pattern, "[*]") || strings.HasSuffix(pattern, ".*")
}

type looker struct {
	sightings []*sighting
	onlyNoise bool // it does not look into what is stable
}

// look returns a sighting for every pattern in two responses.
func (l *looker) look(a, b response) []*sighting {
	for part := range roots {
		var g valueSet
		for side, r := range []response{a, b} {
			if root := r.parts[part].Root(); root.Type() != bodydiff.Absent {
				g[side] = append(g[side], root)
			}
		}
		// A recording without statuses says nothing about them.
		if part == bodyPart || len(g[0]) == len(g[1]) {
			l.values(place{pattern: roots[part : part+1], general: roots[part : part+1], holders: 1}, g)
		}
	}
	return l.sightings
}

func (l *looker) values(at place, g valueSet) {
	if len(g[0])+len(g[1]) == 0 || len(at.pattern) > longestPath {
		return
	}
	digests := mapped(g, bodydiff.Value.Digest)
	if l.onlyNoise && at.pattern == at.general && slices.Equal(digests[0], digests[1]) { // acrossKeys needs every key
		return
	}
	s := l.add(at, digests)
	s.example = g.any()
	types, holds := mapped(g, bodydiff.Value.Type), mapped(g, bodydiff.Value.Holds)
	isElement := isElement(at.pattern)
	hasSeveralTypes := len(g[0]) > 0 && slices.Min(types[0]) != slices.Max(types[0])
	s.optional = hasSeveralTypes || isElement && at.holders > 1 || !isElement && len(g[0]) != at.holders

	scalars := mapped(g.holding(bodydiff.Absent), bodydiff.Value.Digest)
	hasContainers := len(scalars[0])+len(scalars[1]) < len(g[0])+len(g[1])
	switch {
	case at.inUneven: // which values belong together is unknown, so only what never recurs is noise
		s.varies = !hasContainers && len(g[0]) > 0 && len(g[1]) > 0 && !overlap(scalars)
	case !slices.Equal(types[0], types[1]):
		s.varies, s.drop = true, true
		if !isElement {
			return
		}
		at.inUneven, s.onlyKnown = true, hasContainers && len(g[0]) > 0 && len(g[1]) > 0
	case !slices.Equal(holds[0], holds[1]): // such as random text that now and then reads as a form
		s.varies = true
		return
	default:
		s.varies, s.hasContainers = !slices.Equal(scalars[0], scalars[1]), hasContainers
	}
	if hasContainers {
		arrays := g.holding(bodydiff.Array)
		l.values(at.child("[*]", len(arrays[0])), arrays.parts())
		l.members(at, g.holding(bodydiff.Object), true)
		l.members(at, g.holding(bodydiff.Form), false)
	}
}

// add adds the sighting of two sorted lists of digests.
func (l *looker) add(at place, digests [2][]uint32) *sighting {
	s := &sighting{place: at}
	for _, digest := range digests[1] {
		s.inSecond += digest
	}
	for _, digest := range slices.Compact(slices.Sorted(slices.Values(slices.Concat(digests[:]...)))) {
		if count(digests[0], digest) == count(digests[1], digest) {
			s.stable = append(s.stable, digest)
		} else {
			s.noisy = append(s.noisy, digest)
		}
	}
	l.sightings = append(l.sightings, s)
	return s
}

// members looks at the members of some objects or forms.
func (l *looker) members(at place, g valueSet, mayBeMaps bool) {
	byName := map[string]valueSet{}
	for side, objects := range g {
		for _, object := range objects {
			for name, value := range object.Parts() {
				members := byName[name]
				members[side] = append(members[side], value)
				byName[name] = members
			}
		}
	}
	isMap, own := keyedByIDs(byName)
	if isMap = isMap && mayBeMaps; isMap {
		l.add(at.child("[*]~", 0), nameDigests(byName)).varies = own[0] > 0 && own[1] > 0
	}
	if isMap && (own[0]+own[1] > 0 || len(byName) > manyKeys) {
		l.values(at.child(".*", len(g[0])), g.parts())
		return
	}
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		member := at.child(maskOf("$" + spell(name))[1:], len(g[0]))
		if isMap {
			member.general = at.general + ".*"
		}
		l.values(member, byName[name])
	}
}
