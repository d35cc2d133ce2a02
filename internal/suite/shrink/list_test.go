package shrink

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func indexes(n int) []int {
	list := make([]int, n)
	for i := range list {
		list[i] = i
	}
	return list
}

func TestListKeepsWhatIsNeededInFewTries(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		list := indexes(1 + random.IntN(5000))
		needed := slices.Compact(slices.Sorted(slices.Values([]int{random.IntN(len(list)), random.IntN(len(list))})))
		least := len(needed)
		if random.IntN(2) == 0 {
			least = max(least, random.IntN(len(list)+1))
		}
		tries := 0
		got := List(list, func(shorter []int) bool {
			tries++
			return len(shorter) >= least && slices.Contains(shorter, needed[0]) && slices.Contains(shorter, needed[len(needed)-1])
		}, func() bool { return false })
		if len(got) != least || tries > 250 {
			t.Fatalf("of %d with %v needed, %d were left after %d tries, want %d", len(list), needed, len(got), tries, least)
		}
	}
}

func TestListCutsWholeBlocks(t *testing.T) {
	got := List(indexes(1<<16), func(shorter []int) bool { return len(shorter) > 0 && len(shorter)%512 == 0 }, func() bool { return false })
	if len(got) != 512 {
		t.Errorf("%d were left, want 512", len(got))
	}
}

func TestPairUp(t *testing.T) {
	got := pairUp([]string{"a", "x", "b", "a"}, []string{"b", "a", "y", "z", "w"})
	if want := []pair{{0, 1}, {1, 2}, {2, 0}, {3, 3}, {-1, 4}}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
