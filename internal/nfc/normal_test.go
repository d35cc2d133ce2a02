package nfc

import (
	"math/rand/v2"
	"testing"

	"golang.org/x/text/unicode/norm"
	"golang.org/x/text/unicode/rangetable"
)

func TestIsNormalAgreesWithString(t *testing.T) {
	check := func(s string) {
		if got, want := IsNormal([]byte(s)), String(s) == s; got != want {
			t.Fatalf("IsNormal(%+q) = %v, want %v", s, got, want)
		}
	}
	// U+09BE fails the quick check, so that the rest is really looked at.
	const slow = "\u09be"
	var marks []rune
	rangetable.Visit(assigned, func(r rune) {
		if r < 0x20000 || r >= 0x2F800 && r < 0x30000 {
			check(slow + string(r))
		}
		if charOf(r).class != 0 {
			marks = append(marks, r)
		}
	})
	seconds := map[rune]bool{0x1161: true, 0x11A7: true, 0x11A8: true, 0x0897: true, 0x0316: true}
	starters := map[rune]bool{0x1100: true, 0xAC00: true, 0xAC01: true, 0x105D2: true}
	for parts, composite := range composites() {
		starters[parts[0]], starters[composite], seconds[parts[1]] = true, true, true
	}
	for starter := range starters {
		for second := range seconds {
			check(string(starter) + string(second))
		}
	}

	random := rand.New(rand.NewPCG(1, 2))
	bases := []rune("aeou\u00e2\u01a1\u1ec7\u1ee3\u03b1\u1f82\u0dd9\u0ddc\u0ddd\u0cca\u1100\uac00\u0897")
	joiners := []rune("\u0300\u0301\u0302\u031b\u0323\u0313\u0345\u0dca\u0dcf\u0cd5\u1161\u11a8")
	for range 50_000 {
		var s []rune
		for range 1 + random.IntN(5) {
			from := [][]rune{bases, joiners, joiners, marks}[random.IntN(4)]
			s = append(s, from[random.IntN(len(from))])
		}
		check(string(s))
		check(slow + norm.NFC.String(string(s)))
	}
}
