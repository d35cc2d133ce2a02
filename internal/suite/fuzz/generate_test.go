package fuzz

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/conform/conform/internal/jsontree"
	"github.com/conform/conform/internal/suite/adapter"
	"github.com/conform/conform/internal/suite/generate"
	"github.com/conform/conform/internal/suite/needs"
	"github.com/conform/conform/internal/suite/profile"
	"github.com/conform/conform/internal/suite/protocol"
	"github.com/conform/conform/internal/suite/shrink"
)

// claiming returns the abilities that are named as --require names them.
func claiming(names string) protocol.Abilities {
	all, listed := protocol.Everything, strings.Fields(names)
	unlisted := func(name string) bool { return !slices.Contains(listed, name) }
	return protocol.Abilities{
		Ops:      slices.DeleteFunc(slices.Clone(all.Ops), unlisted),
		Versions: slices.DeleteFunc(slices.Clone(all.Versions), func(v int) bool { return unlisted(protocol.VersionName(v)) }),
		Features: slices.DeleteFunc(slices.Clone(all.Features), unlisted),
	}
}

func generated(t *testing.T, claims protocol.Claims, index int, profiles ...profile.Profile) []protocol.Request {
	t.Helper()
	s, err := newScope(claims, profiles)
	if err != nil {
		t.Fatal(err)
	}
	requests, _ := s.generate(1, index)
	return requests
}

// Every tenth case is of the sweep, and another tenth is of one size.
const tenth, sweepPlace, sizePlace = 10, 9, 5

var narrowClaims = []string{
	"diff v3", "encode_value", "encode_value map", "encode_value atom bytes", "encode_graph v1 v4 untyped", "diff v2 float opaque bigint",
	"verify", "verify v4 strict_verify", "compare ordered", "compare unordered", "compare unordered strict_compare",
}

func TestAsksAllThatIsClaimedAndNothingElse(t *testing.T) {
	for _, names := range narrowClaims {
		t.Run(names, func(t *testing.T) {
			t.Parallel()
			claims := claiming(names)
			var used []string
			const cases = 56
			for index := range cases {
				for _, request := range generated(t, protocol.Claims{Abilities: claims}, index) {
					if err := needs.Defined(request); err != nil {
						t.Fatalf("case %d: %v", index, err)
					}
					used = append(used, needs.Of(request).Names()...)
				}
			}
			slices.Sort(used)
			if used, want := slices.Compact(used), slices.Sorted(slices.Values(claims.Names())); !slices.Equal(used, want) {
				t.Errorf("the cases need %v, want %v", used, want)
			}
		})
	}
}

// A digest that differs between platforms, or between runs, fails here. It
// changes with the generator, the reference or what counts as askable.
func TestSeedGivesTheSameCasesEverywhere(t *testing.T) {
	digest := func(seed uint64) string {
		h := sha256.New()
		for index := range 100 {
			h.Write(jsontree.ASCII(Generate(seed, index, protocol.Everything)))
		}
		return fmt.Sprintf("%x", h.Sum(nil)[:8])
	}
	const want = "9e78941064738895"
	if got := digest(7); got != want {
		t.Errorf("seed 7 gives cases of digest %s, want %s", got, want)
	}
	if digest(8) == want {
		t.Error("seed 8 gives the cases of seed 7")
	}
}

func TestDefaultCasesSweepAllOfUnicode(t *testing.T) {
	all := generate.Characters().All
	blocks := (len(all) + sweepBlock - 1) / sweepBlock
	if needed := blocks * len(protocol.Everything.Ops) * tenth; needed > DefaultCases {
		t.Errorf("the sweep takes %d cases, and the default is %d", needed, DefaultCases)
	}
	seen := map[rune]bool{}
	for block := range blocks {
		for _, r := range string(jsontree.Compact(Generate(1, block*tenth+sweepPlace, claiming("encode_value")))) {
			seen[r] = true
		}
	}
	for _, r := range all {
		if r >= ' ' && !seen[r] {
			t.Fatalf("%U was never asked", r)
		}
	}
	// Unicode 13.0 has 143,859 characters and 65 controls; then come private use and noncharacters.
	if want := 143859 + 65 + 6400 + 3 + 66; len(all) != want {
		t.Errorf("the repertoire has %d characters, want %d", len(all), want)
	}
}

func TestDefaultCasesHaveEverySize(t *testing.T) {
	if needed := len(everySize) * len(protocol.Everything.Ops) * tenth; needed > DefaultCases {
		t.Errorf("the sizes take %d cases, and the default is %d", needed, DefaultCases)
	}
	turn := slices.Index(everySize, 255)
	request := Generate(1, turn*tenth+sizePlace, claiming("diff v3"))
	window := request.Object("options").Object("window")
	got := []int{len(request.Object("declared").Array("nodes")), len(request.Object("observed").Array("edges")), len(window.Text("text")), len(window.Array("array")), len(window.Object("object"))}
	if !slices.Equal(got, slices.Repeat([]int{255}, len(got))) {
		t.Errorf("the size of 255 has the sizes %v", got)
	}
}

func TestReachesEveryRefusal(t *testing.T) {
	for names, codes := range map[string]string{
		"verify strict_verify": "json version algorithm hash uncanonical shape vocabulary order membership counts",
		"encode_graph v3 untyped bytes map": `invalid.schema_version invalid.nodes invalid.edges invalid.id invalid.kind invalid.level invalid.labels
			invalid.from invalid.to invalid.provenance invalid.weight invalid.sign duplicate_node duplicate_edge dangling_edge invalid.algorithm
			uncanonical.invalid_utf8 uncanonical.label_key uncanonical.label_value uncanonical.duplicate_label_key uncanonical.duplicate_id_after_nfc`,
	} {
		t.Run(names, func(t *testing.T) {
			t.Parallel()
			missing := strings.Fields(codes)
			for index := 0; index < 1000 && len(missing) > 0; index++ {
				for _, request := range generated(t, protocol.Claims{Abilities: claiming(names)}, index) {
					answer, _ := adapter.Solve(request)
					missing = slices.DeleteFunc(missing, func(code string) bool {
						return code == strings.TrimPrefix(cmp.Or(answer.Refusal, &protocol.Refusal{}).Code, "uncanonical.invalid_graph.")
					})
				}
			}
			if len(missing) > 0 {
				t.Errorf("no case is refused as %v", missing)
			}
		})
	}
}

func TestAskableIsWarierThanDefined(t *testing.T) {
	const envelope = `{"schema_version":1,"nodes":[],"edges":[]`
	for why, c := range map[string]struct {
		request protocol.Request
		claims  string
	}{
		"a parser may skip a byte-order mark":              {compareRequest("\ufeff{}", "{}", "ordered"), "compare ordered strict_compare"},
		"in a document too":                                {compareRequest(`["\ufeff{}"]`, `["{}"]`, "ordered"), "compare ordered strict_compare"},
		"a float in an unknown member is A5's or A6's":     {shrink.VerifyRequest(envelope + `,"x":1.5}`), "verify strict_verify"},
		"a lax verifier may stumble before it checks A4":   {shrink.VerifyRequest(envelope+`,"x":"\ud800"}`).With("hash", "00"), "verify"},
		"a lax verifier may stumble before it looks at A2": {shrink.VerifyRequest(`{"schema_version":9,"x":1e999}`), "verify"},
	} {
		if err := needs.Defined(c.request); err != nil || len(claiming(c.claims).Lacks(needs.Of(c.request))) > 0 {
			t.Errorf("%s: it is not even defined and claimed: %v", why, err)
		}
		if shrink.Askable(c.request, claiming(c.claims)) {
			t.Errorf("%s, but the request is askable", why)
		}
	}
}

func BenchmarkGenerate(b *testing.B) {
	for index := 0; b.Loop(); index++ {
		Generate(1, index, protocol.Everything)
	}
}
