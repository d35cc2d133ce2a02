package fuzz

import (
	"fmt"
	"strings"
	"testing"

	"github.com/conform/conform/internal/suite/protocol"
)

func replacing(pairs ...string) bug {
	return func(_ protocol.Request, a *protocol.Answer) { a.Bytes = strings.NewReplacer(pairs...).Replace(a.Bytes) }
}

// onlyBeside returns a character that the first cases have in no output without another one.
func onlyBeside(t *testing.T, other rune, cases int) rune {
	var with, without string
	for _, request := range requestsOf(planned(t, 1, claiming("encode_value")), cases) {
		if bytes := solved(request).Want.Bytes; strings.ContainsRune(bytes, other) {
			with += bytes
		} else {
			without += bytes
		}
	}
	for _, r := range with {
		if other < r && r <= 0xffff && !strings.ContainsRune(without, r) {
			return r
		}
	}
	t.Fatalf("no character comes only beside %U", other)
	return 0
}

func TestKnownDisagreementsHideNoOtherBug(t *testing.T) {
	const cases = 20
	known, err := ReadKnown(saveAll(t, fuzz(t, Config{Cases: cases, Thorough: true, Target: planted("encode_value", replacing("\x7f", `\u007f`))})))
	if err != nil || len(known) == 0 {
		t.Fatalf("%d vectors were saved: %v", len(known), err)
	}
	hidden := onlyBeside(t, '\x7f', cases)
	for _, c := range []struct {
		why             string
		bug             bug
		isNew, outdated bool
	}{
		{"the same bug", replacing("\x7f", `\u007f`), false, false},
		{"it is mended", replacing(), false, true},
		{"another character is escaped too", replacing("\x7f", `\u007f`, "\u0085", `\u0085`), true, false},
		{"so is one that only the same request has", replacing("\x7f", `\u007f`, string(hidden), fmt.Sprintf(`\u%04x`, hidden)), true, false},
		{"there is a bug of another cause too", replacing("\x7f", `\u007f`, "/", `\/`), true, false},
		{"the same request now fails in another way", replacing("\x7f", `\u007F`), true, true},
	} {
		r := fuzz(t, Config{Cases: cases, Known: known, Target: planted("encode_value", c.bug)})
		if (r.Disagreed > 0) != c.isNew || (len(r.Outdated) == len(known)) != c.outdated || !c.isNew && !c.outdated && r.PassedOver == 0 {
			t.Errorf("%s:\n%s", c.why, r.Text())
		}
	}
}
