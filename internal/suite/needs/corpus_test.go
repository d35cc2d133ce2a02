package needs_test

import (
	"slices"
	"testing"

	"github.com/conform/conform/internal/suite/adapter"
	"github.com/conform/conform/internal/suite/corpus"
	"github.com/conform/conform/internal/suite/needs"
	"github.com/conform/conform/internal/suite/protocol"
)

func TestCorpusNeedsExactlyWhatItUses(t *testing.T) {
	embedded, err := corpus.Embedded()
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range embedded.Stored().Cases {
		// Defined keeps the fuzzer from listing an id that is no string after another
		// fault. This recorded answer is what settles, in G2, that such an id comes last.
		settled := c.Name == "diff/precedence/level-before-later-id"
		var derived []string
		for _, x := range c.Run(t.Context(), adapter.Reference).Exchanges {
			derived = append(derived, needs.Of(x.Request).Names()...)
			if err := needs.Defined(x.Request); err != nil && !settled {
				t.Errorf("%s is not defined: %v", c.Name, err)
			}
		}
		derived = slices.Compact(slices.Sorted(slices.Values(derived)))
		stated := slices.DeleteFunc(slices.Sorted(slices.Values(c.Needs.Names())), func(name string) bool { return name == protocol.RefusalCodes })
		if !slices.Equal(stated, derived) {
			t.Errorf("%s states that it needs %v, but its requests need %v", c.Name, stated, derived)
		}
	}
}
