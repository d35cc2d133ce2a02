package replay

import (
	"cmp"
	"slices"

	"github.com/conform/conform/reference/bodydiff"
)

// A valueSet is the values at one pattern, in each of two recordings.
type valueSet [2][]bodydiff.Value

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
