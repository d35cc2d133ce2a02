package fuzz

import (
	"strings"
	"testing"

	"github.com/conform/conform/internal/suite/protocol"
)

func replacing(pairs ...string) bug {
	return func(_ protocol.Request, a *protocol.Answer) { a.Bytes = strings.NewReplacer(pairs...).Replace(a.Bytes) }
}

func TestKnownDisagreementsHideNoOtherBug(t *testing.T) {
	const cases = 40
	known, err := ReadKnown(saveAll(t, fuzz(t, Config{Cases: cases, Thorough: true, Target: planted("encode_value", replacing("\x7f", `\u007f`))})))
	if err != nil || len(known) == 0 {
		t.Fatalf("%d vectors were saved: %v", len(known), err)
	}
	for _, c := range []struct {
		why             string
		bug             bug
		isNew, outdated bool
	}{
		{"the same bug", replacing("\x7f", `\u007f`), false, false},
		{"it is mended", replacing(), false, true},
		{"another character is escaped too", replacing("\x7f", `\u007f`, "\u0085", `\u0085`), true, false},
		{"so is one that only the same request has", replacing("\x7f", `\u007f`, "\u0093", `\u0093`), true, false},
		{"there is a bug of another cause too", replacing("\x7f", `\u007f`, "/", `\/`), true, false},
		{"the same request now fails in another way", replacing("\x7f", `\u007F`), true, true},
	} {
		r := fuzz(t, Config{Cases: cases, Known: known, Target: planted("encode_value", c.bug)})
		if (r.Disagreed > 0) != c.isNew || (len(r.Outdated) == len(known)) != c.outdated || !c.isNew && !c.outdated && r.PassedOver == 0 {
			t.Errorf("%s:\n%s", c.why, r.Text())
		}
	}
}
