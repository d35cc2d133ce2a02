package replay

import (
	"hash/maphash"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/conform/conform/reference/bodydiff"
)

// A map that is keyed by ids gets a wildcard, so that its mask holds for other ids too.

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
