package profile_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/conform/conform/internal/suite/corpus"
	"github.com/conform/conform/internal/suite/profile"
	"github.com/conform/conform/internal/suite/protocol"
)

func TestEachCaseIsOfOneProfileUnlessItSpansTwo(t *testing.T) {
	all, err := corpus.Embedded()
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range all.Cases {
		n := c.Needs
		want := 1
		if len(n.Ops) > 1 || len(n.Versions) > 1 || n.Has(protocol.Ordered) && n.Has(protocol.Unordered) {
			want = 0
		}
		of := slices.DeleteFunc(slices.Clone(profile.All), func(p profile.Profile) bool { return !p.Covers(n) })
		if len(of) != want {
			t.Errorf("%s, which needs %q, is of %q", c.Name, n.Names(), profile.Names(of))
		}
	}
}

func TestExtensions(t *testing.T) {
	needs := []protocol.Abilities{
		{Ops: []string{protocol.Verify}, Versions: []int{4}, Features: []string{protocol.StrictVerify, protocol.Bytes}},
		{Ops: []string{protocol.Diff}, Versions: []int{1}, Features: []string{protocol.Float}},
		{Ops: []string{protocol.Diff}, Versions: []int{3}, Features: []string{protocol.Atom}},
	}
	for name, want := range map[string]string{"verifier": "v4 bytes sha384 sha512", "writer-v1": "float", "writer-v3": "atom sha384 sha512", "encoder": ""} {
		profiles, err := profile.Parse([]string{name, name})
		if err != nil || len(profiles) != 1 {
			t.Fatal(profiles, err)
		}
		if got := strings.Join(profiles[0].Extensions(needs), " "); got != want {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
}
