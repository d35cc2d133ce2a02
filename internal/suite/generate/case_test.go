package generate_test

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/conform/conform/internal/jsontree"
	"github.com/conform/conform/internal/suite"
	"github.com/conform/conform/internal/suite/adapter"
	"github.com/conform/conform/internal/suite/generate"
	"github.com/conform/conform/internal/suite/protocol"
)

// A fake is the reference, with other claims and with some answers spoilt.
type fake struct {
	claims protocol.Abilities
	asked  int
	spoil  map[int]error // by the request's number: an error, or nil for wrong bytes
}

func (f *fake) Claims() protocol.Claims { return protocol.Claims{Abilities: f.claims} }

func (f *fake) Ask(_ context.Context, r protocol.Request) (protocol.Answer, error) {
	f.asked++
	if err, spoilt := f.spoil[f.asked]; spoilt {
		return protocol.Answer{Bytes: "wrong"}, err
	}
	return adapter.Solve(r)
}

func named(t *testing.T, name string) suite.Case {
	_, generated := cases(t)
	i := slices.IndexFunc(generated, func(c suite.Case) bool { return c.Name == "generated/"+name })
	if i < 0 {
		t.Fatalf("there is no case %s", name)
	}
	return generated[i]
}

func TestVerdictPointsAtOneProbe(t *testing.T) {
	c := named(t, "inflation/value/depth")
	probes := slices.Collect(c.Probes)
	skip, crash := suite.Skip("too large"), errors.New("crashed")
	for _, test := range []struct {
		reason       string
		spoil        map[int]error
		probe, asked int
		err          error
	}{
		{"a pass keeps nothing", nil, 0, len(probes), nil},
		{"the first wrong answer ends the case", map[int]error{2: nil, 3: nil}, 2, 2, nil},
		{"so does an error", map[int]error{3: crash}, 3, 3, crash},
		{"a skip lets the others be asked", map[int]error{2: skip, 4: skip}, 2, len(probes), skip},
		{"a failure outranks a skip", map[int]error{1: skip, 4: nil}, 4, 4, nil},
	} {
		target := &fake{claims: protocol.Everything, spoil: test.spoil}
		v := c.Run(t.Context(), target)
		if v.Probe != test.probe || target.asked != test.asked || v.Err != test.err || v.Passed() != (test.probe == 0) || len(v.Exchanges) != min(1, test.probe) {
			t.Fatalf("%s: after %d requests, probe %d: %q, %v", test.reason, target.asked, v.Probe, v.Failure, v.Err)
		}
		if test.probe > 0 {
			x, want := v.Exchanges[0], probes[test.probe-1]
			if !slices.Equal(jsontree.ASCII(x.Request), jsontree.ASCII(want.Request)) || x.Want.Bytes != want.Expect.Bytes {
				t.Errorf("%s: the exchange is not that of %s", test.reason, want.Name)
			}
		}
	}
}

func TestOnlyWhatIsAskedElsewhereIsSampled(t *testing.T) {
	for _, name := range []string{"type/diff-v1/member-untyped", "type/graph-v3/member-untyped", "nfc/diff-v3/edges", "nfc/verify/edges", "nfc/compare-ordered/edges"} {
		c := named(t, name)
		all := len(slices.Collect(c.Probes))
		asked := func(run func(context.Context, suite.Asker) suite.Verdict, claims protocol.Abilities) int {
			target := &fake{claims: claims}
			if verdict := run(t.Context(), target); verdict.Sampled != (target.asked < all) {
				t.Errorf("%s asks %d of %d probes, and says sampled: %v", name, target.asked, all, verdict.Sampled)
			}
			return target.asked
		}
		alone, sampled, whole := asked(c.RunSample, c.Needs), asked(c.RunSample, protocol.Everything), asked(c.Run, protocol.Everything)
		if alone != all || whole != all || sampled == 0 || sampled >= all {
			t.Errorf("%s has %d probes, and asks %d of a target that claims no more, %d of one that claims all, and %d when run whole", name, all, alone, sampled, whole)
		}
	}
}

func TestLeastClaimsMeetEveryKind(t *testing.T) {
	_, generated := cases(t)
	const common = "boundary collision combination inflation look-alike needle nfc state"
	const writing = "allocation " + common
	want := map[string]string{"encode_value": writing + " twin", "verify": writing + " type", "compare ordered": common, "compare unordered": common}
	for _, version := range protocol.Everything.Versions {
		want[suite.PartOf(protocol.EncodeGraph, version)], want[suite.PartOf(protocol.Diff, version)] = writing+" twin", writing+" twin"
	}
	got := map[string][]string{}
	for _, c := range generated {
		if strings.Join(c.Needs.Names(), " ") == c.Part && !strings.HasSuffix(c.Name, "-huge") {
			got[c.Part] = append(got[c.Part], strings.Split(c.Name, "/")[1])
		}
	}
	for part, kinds := range want {
		if met := strings.Join(slices.Compact(slices.Sorted(slices.Values(got[part]))), " "); met != kinds {
			t.Errorf("a target that claims only %s meets %s, not %s", part, met, kinds)
		}
	}
}

// TestTwinsAreOutOfOrder finds every stored vector whose objects a stock writer would leave as they should be.
func TestTwinsAreOutOfOrder(t *testing.T) {
	stored, generated := cases(t)
	var twins strings.Builder
	for _, c := range generated {
		if strings.HasPrefix(c.Name, "generated/twin/") {
			twins.WriteString(c.Text())
		}
	}
	// A stock writer passes if the bytes hold each object of the user's own just as it was given.
	stockPasses := func(r protocol.Request) bool {
		answer, _ := adapter.Solve(r)
		own := []any{r.Get("value"), r.Object("options").Get("window")}
		for _, node := range r.Object("graph").Array("nodes") {
			own = append(own, node.(jsontree.Object).Get("labels"))
		}
		own = slices.DeleteFunc(own, func(v any) bool { return v == nil })
		return len(own) > 0 && !slices.ContainsFunc(own, func(v any) bool { return !strings.Contains(answer.Bytes, string(jsontree.Compact(v))) })
	}
	found := 0
	for _, c := range stored {
		if c.Vector == nil || c.Vector.Expect.Bytes == "" || !stockPasses(c.Vector.Request) {
			continue
		}
		found++
		if !strings.Contains(twins.String(), `the twin of `+c.Name+`"`) || stockPasses(generate.Twin(c.Vector.Request)) {
			t.Errorf("%s has no twin that a stock writer fails", c.Name)
		}
	}
	if found < 100 {
		t.Errorf("only %d vectors were found to be canonical already", found)
	}
}
