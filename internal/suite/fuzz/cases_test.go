package fuzz

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/conform/conform/internal/jsontree"
	"github.com/conform/conform/internal/suite"
	"github.com/conform/conform/internal/suite/corpus"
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

func planned(t testing.TB, seed uint64, claims protocol.Abilities, profiles ...profile.Profile) plan {
	t.Helper()
	p, err := newPlan(seed, protocol.Claims{Abilities: claims}, profiles)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func requestsOf(p plan, cases int) (all []protocol.Request) {
	for index := range cases {
		requests, _ := p.requests(index)
		all = append(all, requests...)
	}
	return all
}

// randomRequests returns small requests and their mutants, which owe nothing to the suite.
func randomRequests(t *testing.T, claims string, count int) (all []protocol.Request) {
	p := planned(t, 1, claiming(claims))
	for index := range count {
		g := p.generator(index, p.parts[0])
		g.large = 0
		all = append(all, g.withMutants(g.small())...)
	}
	return all
}

func TestAsksAllThatIsClaimedAndNothingElse(t *testing.T) {
	for _, names := range []string{
		"diff v3", "encode_value", "encode_value map", "encode_value atom bytes", "encode_graph v1 v4 untyped", "diff v2 float opaque bigint",
		"verify", "verify v4 strict_verify", "compare ordered", "compare unordered", "compare unordered strict_compare",
	} {
		claims := claiming(names)
		var used []string
		for _, request := range append(requestsOf(planned(t, 1, claims), 4), randomRequests(t, names, 30)...) {
			if _, err := jsontree.Parse(jsontree.Compact(request)); err != nil {
				t.Fatalf("%s: a request is not JSON: %v", names, err)
			}
			if err := needs.Defined(request); err != nil {
				t.Fatalf("%s: %v", names, err)
			}
			used = append(used, needs.Of(request).Names()...)
		}
		slices.Sort(used)
		if used, want := slices.Compact(used), slices.Sorted(slices.Values(claims.Names())); !slices.Equal(used, want) {
			t.Errorf("the cases need %v, want %v", used, want)
		}
	}
}

// A digest that differs between platforms, or between runs, fails here. It
// changes with the mutations, the suite or what counts as askable.
func TestSeedGivesTheSameCasesEverywhere(t *testing.T) {
	digest := func(seed uint64) string {
		h := sha256.New()
		for _, request := range requestsOf(planned(t, seed, protocol.Everything), 20) {
			h.Write(jsontree.ASCII(request))
		}
		return fmt.Sprintf("%x", h.Sum(nil)[:8])
	}
	const want = "7a1e167854e30564"
	if got := digest(7); got != want {
		t.Errorf("seed 7 gives cases of digest %s, want %s", got, want)
	}
	if digest(8) == want {
		t.Error("seed 8 gives the cases of seed 7")
	}
}

func TestDefaultCasesComeToEveryGeneratedCase(t *testing.T) {
	p := planned(t, 1, protocol.Everything)
	reached := map[string]bool{}
	for _, part := range p.parts {
		for _, c := range part.generated[:min(len(part.generated), DefaultCases/len(p.parts)/2)] {
			reached[c.Name] = true
		}
	}
	all, _ := corpus.Embedded()
	for _, c := range all.Cases {
		if c.Generated() && len(c.Needs.Ops) == 1 && !reached[c.Name] {
			t.Errorf("%s is never reached", c.Name)
		}
	}
}

func TestEveryKindOfTheSuiteGivesNewRequests(t *testing.T) {
	p := planned(t, 1, claiming("diff v3 untyped"))
	part, tried := p.parts[0], map[string]bool{}
	for index, c := range part.generated {
		kind := strings.Split(c.Name, "/")[1]
		if tried[kind] || strings.HasSuffix(c.Name, "-large") || strings.HasSuffix(c.Name, "-huge") || len(c.Requests()) > longSequence {
			continue
		}
		tried[kind] = true
		if own := spelledProbes(c); !slices.ContainsFunc(p.generator(index, part).probesOf(c), func(r protocol.Request) bool { return !own[compact(r)] }) {
			t.Errorf("%s gives no request but its own", c.Name)
		}
	}
	all, _ := corpus.Embedded()
	for _, c := range all.Cases {
		if kind := strings.Split(c.Name, "/")[1]; c.Generated() && !tried[kind] {
			t.Fatalf("the kind %s was never tried", kind)
		}
	}
}

func spelledProbes(c suite.Case) map[string]bool {
	spelled := map[string]bool{}
	for _, build := range c.Requests() {
		spelled[compact(build())] = true
	}
	return spelled
}

func TestMutationLeavesTheSuiteAsItIs(t *testing.T) {
	p := planned(t, 1, protocol.Everything)
	for _, part := range p.parts {
		for index, c := range part.stored[:40] {
			before := compact(c.Vector.Request)
			if p.generator(index, part).mutant(c.Vector.Request); compact(c.Vector.Request) != before {
				t.Fatalf("%s was changed in place", c.Name)
			}
		}
	}
}

func TestMutationReachesEveryRefusal(t *testing.T) {
	for claims, codes := range map[string]string{
		"verify strict_verify": "json version algorithm hash uncanonical shape vocabulary order membership counts",
		"encode_graph v3 untyped bytes map": `invalid.schema_version invalid.nodes invalid.edges invalid.id invalid.kind invalid.level invalid.labels
			invalid.from invalid.to invalid.provenance invalid.weight invalid.sign duplicate_node duplicate_edge dangling_edge invalid.algorithm
			uncanonical.invalid_utf8 uncanonical.label_key uncanonical.label_value uncanonical.duplicate_label_key uncanonical.duplicate_id_after_nfc`,
	} {
		missing := strings.Fields(codes)
		for _, request := range randomRequests(t, claims, 600) {
			code := cmp.Or(solved(request).Want.Refusal, &protocol.Refusal{}).Code
			missing = slices.DeleteFunc(missing, func(wanted string) bool { return wanted == strings.TrimPrefix(code, "uncanonical.invalid_graph.") })
		}
		if len(missing) > 0 {
			t.Errorf("no request is refused as %v", missing)
		}
	}
}

func TestProfilesNarrowTheCases(t *testing.T) {
	profiles, _ := profile.Parse([]string{"writer-v3", "graph-v1", "comparer-ordered"})
	asked := mapped(requestsOf(planned(t, 1, protocol.Everything, profiles...), 12), func(r protocol.Request) string {
		return r.Text("op") + " " + r.Text("arrays") + compact(r.Get("schema_version"))
	})
	if got, want := slices.Compact(slices.Sorted(slices.Values(asked))), []string{"compare orderednull", "diff 3", "encode_graph 1"}; !slices.Equal(got, want) {
		t.Errorf("asked %q, want %q", got, want)
	}
	if _, err := newPlan(1, protocol.Claims{Abilities: claiming("diff v2")}, profiles[:1]); err == nil || !strings.Contains(err.Error(), "v3") {
		t.Errorf("an unclaimed profile gave %v", err)
	}
}

func TestAskableIsWarierThanDefined(t *testing.T) {
	const envelope = `{"schema_version":1,"nodes":[],"edges":[]`
	comparing := func(baseline, candidate string) protocol.Request {
		return jsontree.Obj("op", protocol.Compare, "baseline", baseline, "candidate", candidate, "arrays", protocol.Ordered, "ignore", []any{})
	}
	for why, c := range map[string]struct {
		request protocol.Request
		claims  string
	}{
		"a parser may skip a byte-order mark":              {comparing("\ufeff{}", "{}"), "compare ordered strict_compare"},
		"in a document too":                                {comparing(`["\ufeff{}"]`, `["{}"]`), "compare ordered strict_compare"},
		"a float in an unknown member is A5's or A6's":     {shrink.VerifyRequest(envelope + `,"x":1.5}`), "verify strict_verify"},
		"a lax verifier may stumble before it checks A4":   {shrink.VerifyRequest(envelope+`,"x":"\ud800"}`).With("hash", "00"), "verify"},
		"a lax verifier may stumble before it looks at A2": {shrink.VerifyRequest(`{"schema_version":9,"x":1e999}`), "verify"},
	} {
		if err := needs.Defined(c.request); err != nil || len(claiming(c.claims).Lacks(needs.Of(c.request))) > 0 {
			t.Errorf("%s: it is not even defined and claimed: %v", why, err)
		}
		if needs.Askable(c.request, claiming(c.claims)) {
			t.Errorf("%s, but the request is askable", why)
		}
	}
}

// BenchmarkMakeCases makes 500 cases, and works out their answers.
func BenchmarkMakeCases(b *testing.B) {
	p := planned(b, 1, protocol.Everything)
	for b.Loop() {
		mapped(requestsOf(p, 500), solved)
	}
}
