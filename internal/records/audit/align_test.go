package audit

import (
	"slices"
	"sync"
	"testing"

	"pgregory.net/rapid"
)

// logOf is a log of the records with these numbers, and the evidence for those from 0 to n-1.
type logOf struct {
	n                       int
	held                    []int
	hashes, signatures, own bool
}

var signedNumbers = sync.OnceValue(func() (signatures []string) {
	for i := range 200 {
		signatures = append(signatures, sig(numbered(i)))
	}
	return signatures
})

func (l logOf) failures(t *testing.T) (failed int) {
	f, o := fileSet{"key": public}, Options{}
	var log, hashes []string
	for i := range l.n {
		hashes = append(hashes, sum(numbered(i)))
	}
	for _, i := range l.held {
		log = append(log, numbered(i))
	}
	f["l.jsonl"], f["l.sig"] = lines(log...), lines(signedNumbers()[:l.n]...)
	if l.own {
		f["S"], o.Sums = lines(hashes...), are("S")
	} else if l.hashes {
		f["l.sha256"] = lines(hashes...)
	}
	if o.NoSignature = !l.signatures; l.signatures {
		o.Keys = are("key")
	}
	f.enter(t)
	_, s, err := verify(t, o)
	if err != nil {
		t.Fatal(err)
	}
	return s.Failed
}

func count(n int) (all []int) {
	for i := range n {
		all = append(all, i)
	}
	return all
}

func TestOneAccidentIsOneFailure(t *testing.T) {
	const n = lookAhead + 10
	for why, accident := range map[string]func(held []int, at int) []int{
		"lost":                func(h []int, at int) []int { return slices.Delete(h, at, at+1) },
		"added":               func(h []int, at int) []int { return slices.Insert(h, at, 1000) },
		"repeated":            func(h []int, at int) []int { return slices.Insert(h, at, at) },
		"changed":             func(h []int, at int) []int { return slices.Replace(h, at, at+1, 1000) },
		"replaced by another": func(h []int, at int) []int { return slices.Replace(h, at, at+1, (at+n/2)%n) },
	} {
		for _, at := range []int{0, lookAhead - 1, lookAhead, n - 1} {
			for _, l := range []logOf{{hashes: true}, {signatures: true}, {hashes: true, signatures: true}, {own: true, signatures: true}} {
				l.n, l.held = n, accident(count(n), at)
				if failed := l.failures(t); failed != 1 {
					t.Errorf("line %d %s, with hashes %v, signatures %v, own %v: %d failures", at+1, why, l.hashes, l.signatures, l.own, failed)
				}
			}
		}
	}
}

func TestALostWeekIsAFailureForEachLine(t *testing.T) {
	for _, l := range []logOf{{hashes: true}, {signatures: true}} {
		l.n, l.held = 200, slices.Delete(count(200), 10, 178)
		if failed := l.failures(t); failed != 168 {
			t.Errorf("%d failures", failed)
		}
	}
}

func TestOnlyTheListedOrderPasses(t *testing.T) {
	logs := rapid.Custom(func(t *rapid.T) logOf {
		n := rapid.IntRange(2, 5).Draw(t, "n")
		hashes := rapid.Bool().Draw(t, "hashes")
		return logOf{n: n, held: rapid.SliceOfN(rapid.IntRange(0, n), 1, n+1).Draw(t, "held"), hashes: hashes, signatures: !hashes}
	})
	for seed := range 100 {
		if l := logs.Example(seed); (l.failures(t) == 0) != slices.Equal(l.held, count(l.n)) {
			t.Errorf("%+v: %d failures", l, l.failures(t))
		}
	}
}
