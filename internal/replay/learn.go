package replay

import (
	"cmp"
	"hash/maphash"
	"maps"
	"regexp"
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

// A valueSet is the values at one pattern, in each of two recordings.
type valueSet [2][]bodydiff.Value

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
	s.optional = isElement && at.holders > 1 || !isElement && len(g[0]) != at.holders || len(g[0]) > 0 && slices.Min(types[0]) != slices.Max(types[0])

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

// manyKeys is how many keys of a map are worth looking at one by one.
const manyKeys = 100

// acrossKeys merges the sightings of a map's keys into one with a wildcard. Unless
// all keys are noise, that one hides nothing, and those that are keep their own.
func acrossKeys(sightings []*sighting) (merged []*sighting) {
	byPattern := map[string][]*sighting{}
	for _, s := range sightings {
		if s.general == s.pattern {
			merged = append(merged, s)
		} else {
			byPattern[s.general] = append(byPattern[s.general], s)
		}
	}
	for _, pattern := range slices.Sorted(maps.Keys(byPattern)) {
		keys := byPattern[pattern]
		all := &sighting{place: place{pattern: pattern, parent: keys[0].parent}, varies: true, drop: keys[0].drop}
		for _, s := range keys {
			all.varies = all.varies && s.whole() && s.drop == all.drop
			all.stable, all.noisy, all.inSecond = append(all.stable, s.stable...), append(all.noisy, s.noisy...), all.inSecond+s.inSecond
		}
		merged = append(merged, all)
		for _, s := range keys {
			if s.varies && !all.varies {
				s.oneKey, merged = true, append(merged, s)
			}
		}
	}
	return merged
}

func nameDigests(byName map[string]valueSet) (digests [2][]uint32) {
	for side := range digests {
		for name, members := range byName {
			if len(members[side]) > 0 {
				digests[side] = append(digests[side], uint32(maphash.String(seed, name)))
			}
		}
		slices.Sort(digests[side])
	}
	return digests
}

// keyedByIDs reports whether members are those of a map whose keys are ids, and
// how many names each recording has that the other lacks.
func keyedByIDs(byName map[string]valueSet) (isMap bool, own [2]int) {
	ids, lengths := 0, map[int]bool{}
	for name, g := range byName {
		lengths[len(name)] = true
		if isID(name, g.any()) {
			ids++
		}
		for side := range g {
			if len(g[1-side]) == 0 {
				own[side]++
			}
		}
	}
	newKeys := own[0] > 0 && own[1] > 0
	// Random letters show by being all new, and all of one length that few words share.
	allRenamed := own[0] == own[1] && own[0]+own[1] == len(byName) && len(lengths) == 1 && slices.Min(slices.Collect(maps.Keys(lengths))) >= 6
	return ids > 0 && ids == len(byName) || newKeys && (2*ids > len(byName) || allRenamed), own
}

var numberedWord = regexp.MustCompile(`^[A-Za-z]+[0-9]{1,3}$`)

// isID reports whether a member's name looks like an id, as line2 and sha256 do not.
func isID(name string, value bodydiff.Value) bool {
	return strings.ContainsAny(name, "0123456789") && (value.Holds() != bodydiff.Absent || !numberedWord.MatchString(name))
}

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

// any returns a value of a set that is not empty.
func (g valueSet) any() bodydiff.Value {
	if len(g[0]) > 0 {
		return g[0][0]
	}
	return g[1][0]
}

// holding returns the values of g that hold one sort of parts.
func (g valueSet) holding(sort bodydiff.Type) (some valueSet) {
	for side, values := range g {
		for _, v := range values {
			if v.Holds() == sort {
				some[side] = append(some[side], v)
			}
		}
	}
	return some
}

// parts returns all the parts of the values of g.
func (g valueSet) parts() (parts valueSet) {
	for side, values := range g {
		for _, v := range values {
			for _, part := range v.Parts() {
				parts[side] = append(parts[side], part)
			}
		}
	}
	return parts
}

// mapped returns what f says of each value of g, sorted.
func mapped[T cmp.Ordered](g valueSet, f func(bodydiff.Value) T) (results [2][]T) {
	for side, values := range g {
		results[side] = make([]T, len(values))
		for i, v := range values {
			results[side][i] = f(v)
		}
		slices.Sort(results[side])
	}
	return results
}

func has(sorted []uint32, digest uint32) bool {
	_, found := slices.BinarySearch(sorted, digest)
	return found
}

func count(sorted []uint32, digest uint32) (n int) {
	for i, _ := slices.BinarySearch(sorted, digest); i+n < len(sorted) && sorted[i+n] == digest; {
		n++
	}
	return n
}

func overlap(sorted [2][]uint32) bool {
	return slices.ContainsFunc(sorted[0], func(digest uint32) bool { return has(sorted[1], digest) })
}
