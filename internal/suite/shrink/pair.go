package shrink

// A pair holds the indexes of two elements that belong together, one of each of
// two lists. An element without a partner is paired with -1.
type pair [2]int

// pairEqual pairs the elements that have equal keys. Those of b alone come last.
func pairEqual(a, b []string) []pair {
	waiting := map[string][]int{}
	for j, key := range b {
		waiting[key] = append(waiting[key], j)
	}
	pairs, taken := make([]pair, len(a)), make([]bool, len(b))
	for i, key := range a {
		pairs[i] = pair{i, -1}
		if partners := waiting[key]; len(partners) > 0 {
			pairs[i][1], taken[partners[0]], waiting[key] = partners[0], true, partners[1:]
		}
	}
	for j := range b {
		if !taken[j] {
			pairs = append(pairs, pair{-1, j})
		}
	}
	return pairs
}

// pairUp is pairEqual, and then pairs the other elements in their order.
func pairUp(a, b []string) []pair {
	all := pairEqual(a, b)
	pairs, rest := all[:len(a)], all[len(a):]
	for i := range pairs {
		if pairs[i][1] < 0 && len(rest) > 0 {
			pairs[i][1], rest = rest[0][1], rest[1:]
		}
	}
	return append(pairs, rest...)
}

// pairedOnly returns the two lists with only the elements that are in these pairs, each in its own order.
func pairedOnly[T any](pairs []pair, a, b []T) (_, _ []T) {
	side := func(side int, list []T) []T {
		kept := make([]bool, len(list))
		for _, p := range pairs {
			if p[side] >= 0 {
				kept[p[side]] = true
			}
		}
		rest := make([]T, 0, len(pairs))
		for i, element := range list {
			if kept[i] {
				rest = append(rest, element)
			}
		}
		return rest
	}
	return side(0, a), side(1, b)
}
