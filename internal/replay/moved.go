package replay

import (
	"maps"
	"slices"

	"github.com/conform/conform/reference/bodydiff"
)

// maxTrials bounds how often findMoved compares one pair.
const maxTrials = 200

// findMoved widens sightings until their masks make two responses agree. What
// multisets cannot show is a value that went to another element, as a rank does.
func (c Comparison) findMoved(sightings []*sighting, responses []response) {
	byScope := map[string][]*sighting{}
	for _, s := range sightings {
		if s.scope != "" && len(s.stable) > 0 && (s.example.Holds() == bodydiff.Absent || s.optional) {
			byScope[s.scope] = append(byScope[s.scope], s)
		}
	}
	if len(byScope) == 0 {
		return
	}
	trials := 0
	// differing returns the scopes that still differ if some sightings are widened.
	differing := func(widened ...*sighting) (scopes map[string]bool, inOrderOnly bool) {
		trials++
		masks := masksOf(sightings)
		for _, s := range widened {
			masks = append(masks, s.widened().mask())
		}
		hidden, scopes := masked(responses, masks), map[string]bool{}
		c.walk(hidden[0], hidden[1], func(f bodydiff.Finding) { // an error will show when the pair is compared
			if f.Absorbed {
				return
			}
			path := maskOf(f.Path)
			for end := 1; end < min(len(path), longestPath); end += stepLength(path[end:]) {
				if byScope[path[:end]] != nil {
					scopes[path[:end]] = true
				}
			}
		})
		return scopes, hidden[0].parts[bodyPart].Root().Digest() == hidden[1].parts[bodyPart].Root().Digest()
	}
	scopes, inOrderOnly := differing()
	for _, scope := range slices.Sorted(maps.Keys(scopes)) {
		enough := func(some []*sighting) bool {
			if trials >= maxTrials {
				return false
			}
			scopes, _ := differing(some...)
			return !scopes[scope]
		}
		// Most likely it is noise that we know of, and a value of it recurred by chance.
		needed, sure := fewest(slices.DeleteFunc(slices.Clone(byScope[scope]), func(s *sighting) bool { return !s.varies }), enough)
		if needed == nil {
			needed, sure = fewest(byScope[scope], enough)
		}
		for _, s := range needed {
			// One member that clearly moves among the rest is noise like any other.
			if *s = *s.widened(); sure && !inOrderOnly {
				s.noisy, s.stable, s.moved = slices.Concat(s.noisy, s.stable), nil, false
			}
		}
	}
}

// widened returns a sighting whose mask hides its stable values too.
func (s sighting) widened() *sighting {
	s.moved = !s.varies && s.example.Holds() == bodydiff.Absent
	s.varies, s.drop = true, s.drop || s.optional
	s.hasContainers, s.onlyKnown = s.hasContainers && !s.drop, false
	if !s.moved {
		s.noisy, s.stable = slices.Concat(s.noisy, s.stable), nil
	}
	return &s
}

// fewest returns as few of the suspects as are enough, or nil if it finds no way. It
// is sure if just one will do, and no other in its place. Short values are
// suspected first: a rank or a flag moves, and a name stays.
func fewest(suspects []*sighting, enough func([]*sighting) bool) (needed []*sighting, sure bool) {
	slices.SortStableFunc(suspects, func(a, b *sighting) int { return len(a.example.String()) - len(b.example.String()) })
	for i, s := range suspects {
		if s.example.Holds() == bodydiff.Absent && enough(suspects[i:i+1]) {
			needed = append(needed, s)
		}
	}
	if len(needed) > 0 {
		return needed[:1], len(needed) == 1
	}
	if len(suspects) == 0 || !enough(suspects) {
		return nil, false
	}
	for i := len(suspects) - 1; i >= 0; i-- {
		if others := slices.Concat(suspects[:i], suspects[i+1:]); enough(others) {
			suspects = others
		}
	}
	return suspects, false
}
