package fuzz

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/conform/conform/internal/jsontree"
	"github.com/conform/conform/internal/suite/protocol"
	"github.com/conform/conform/internal/suite/shrink"
	"github.com/conform/conform/internal/suite/target"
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

// The suite's probes have keys that share a prefix, which would make a known bug look new.
func TestShrinkingDropsASharedPrefix(t *testing.T) {
	spoil := replacing("\U0001f600\":", "\U0001f600\" :")
	subject := planted("encode_value", func(r protocol.Request, a *protocol.Answer) {
		keys := slices.Sorted(slices.Values(r.Object("value").Names()))
		if len(keys) == 2 && strings.TrimSuffix(keys[0], "\uff01") == strings.TrimSuffix(keys[1], "\U0001f600") {
			spoil(r, a)
		}
	})
	client, err := target.Dial(t.Context(), subject, time.Minute)
	if err != nil {
		t.Fatal(err)
	}
	request := jsontree.Obj("op", protocol.EncodeValue, "value", jsontree.Obj("!\uff01", nil, "!\U0001f600", nil))
	smallest := shrink.Smallest(t.Context(), client, shrink.Try(t.Context(), client, request, solved(request).Want), nil)
	if smallest.Agrees() || strings.Contains(compact(smallest.Request), "!") {
		t.Errorf("it was shrunk to %s", compact(smallest.Request))
	}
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
