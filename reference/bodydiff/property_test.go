package bodydiff_test

import (
	"errors"
	"regexp"
	"testing"
	"unicode/utf8"

	"github.com/conform/conform/internal/dev/bodytest"
	"github.com/conform/conform/reference/bodydiff"
)

const seeds = 3000

func TestAgreesWithTheNaiveEngine(t *testing.T) {
	var differing, absorbing int
	for seed := range uint64(seeds) {
		c := bodytest.Random(seed)
		result := compare(t, c.Baseline, c.Candidate, c.Options)
		checkAgainstNaive(t, c, result)
		differing += min(1, len(result.Differences))
		absorbing += min(1, len(result.Absorbed))
	}
	if differing < seeds/5 || differing > seeds*4/5 || absorbing < seeds/20 {
		t.Errorf("the cases are one-sided: %d differ and %d absorb", differing, absorbing)
	}
}

// With one or two digests for all values, only a real comparison tells them apart.
func TestNoAnswerRestsOnADigest(t *testing.T) {
	for _, bits := range []uint32{0, 1} {
		bodydiff.KeepDigestBits(t, bits)
		TestAgreesWithTheNaiveEngine(t)
	}
}

func checkAgainstNaive(t *testing.T, c bodytest.Case, result bodydiff.Result) {
	t.Helper()
	got := bodytest.Answer(result.Paths(), result.Absorbed)
	if want := bodytest.Strict.Compare(c.Baseline, c.Candidate, c.Options); got != want {
		t.Fatalf("%+v:\n got %s\nwant %s", c, got, want)
	}
}

func TestEnginesShareOnePolicy(t *testing.T) {
	for seed := range uint64(seeds) {
		checkPolicy(t, bodytest.Random(seed))
	}
}

// checkPolicy holds B10, and that with nothing ignored agreement is mutual.
func checkPolicy(t *testing.T, c bodytest.Case) {
	t.Helper()
	ordered := compare(t, c.Baseline, c.Candidate, bodydiff.Options{Arrays: bodydiff.Ordered, Ignore: c.Ignore})
	unordered := compare(t, c.Baseline, c.Candidate, bodydiff.Options{Ignore: c.Ignore})
	if ordered.Absorbed != nil || ordered.Differences == nil && (unordered.Differences != nil || unordered.Absorbed != nil) {
		t.Fatalf("%+v: ordered gives %+v, but unordered %+v", c, ordered, unordered)
	}
	forth := compare(t, c.Baseline, c.Candidate, bodydiff.Options{Arrays: c.Arrays})
	back := compare(t, c.Candidate, c.Baseline, bodydiff.Options{Arrays: c.Arrays})
	if len(forth.Differences) != len(back.Differences) {
		t.Fatalf("%+v: %+v one way, %+v the other", c, forth, back)
	}
}

// longNumber matches what the naive engine, which builds numbers, cannot read.
var longNumber = regexp.MustCompile(`[0-9]{4}`)

func FuzzCompare(f *testing.F) {
	for seed := range uint64(30) {
		c := bodytest.Random(seed)
		f.Add(c.Baseline, c.Candidate, "$[0]", c.Arrays == bodydiff.Ordered)
	}
	f.Add("a=\xff&b=1", "b=1&a=\xfe", "$.b", false)
	f.Add("10e99999999999999999999", "1e100000000000000000000", "", false)
	f.Fuzz(func(t *testing.T, baseline, candidate, ignore string, ordered bool) {
		c := bodytest.Case{Baseline: baseline, Candidate: candidate, Options: bodydiff.Options{Ignore: []string{ignore}}}
		if ordered {
			c.Arrays = bodydiff.Ordered
		}
		result, err := bodydiff.Compare([]byte(baseline), []byte(candidate), c.Options)
		if _, past := errors.AsType[*bodydiff.LimitError](err); past {
			return
		} else if err != nil {
			t.Fatal(err)
		}
		checkPolicy(t, c)
		if both := baseline + " " + candidate; len(both) < 1000 && utf8.ValidString(both) && !longNumber.MatchString(both) {
			checkAgainstNaive(t, c, result)
		}
	})
}
