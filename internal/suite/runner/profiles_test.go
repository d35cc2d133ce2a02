package runner

import (
	"bytes"
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/conform/conform/internal/jsontree"
	"github.com/conform/conform/internal/suite"
	"github.com/conform/conform/internal/suite/adapter"
	"github.com/conform/conform/internal/suite/corpus"
	"github.com/conform/conform/internal/suite/profile"
	"github.com/conform/conform/internal/suite/protocol"
	"github.com/conform/conform/internal/suite/result"
	"github.com/conform/conform/internal/suite/target"
)

// edited is the reference with some text of its answers replaced.
func edited(oldnew ...string) *target.Target {
	return target.Func("edited", func(request []byte) []byte {
		return []byte(strings.NewReplacer(oldnew...).Replace(string(adapter.Answer(request))))
	})
}

func describing(members string) *target.Target { return edited(`"ops":`, members+`,"ops":`) }

func profileConfig(t *testing.T, to *target.Target, names ...string) Config {
	t.Helper()
	cases, err := corpus.Suite(1)
	if err != nil {
		t.Fatal(err)
	}
	profiles, err := profile.Parse(names)
	if err != nil {
		t.Fatal(err)
	}
	return Config{Corpus: cases, Profiles: profiles, Target: to, Timeout: time.Minute, Jobs: 1}
}

// saved returns the run as "conform report" would read it.
func saved(r *result.Report) (*result.Report, error) {
	text, err := json.Marshal(r)
	if err != nil {
		return nil, err
	}
	return result.Load(text)
}

func TestEarningAProfile(t *testing.T) {
	const oneCase = "graph/digest/sha384"
	for _, tt := range []struct {
		why         string
		target      *target.Target
		skip, known string
		status      result.ProfileStatus
		verdict     result.Verdict
	}{
		{why: "the reference", target: edited(), status: result.ProfileEarned, verdict: result.Conformant},
		{why: "without an extension", target: edited(`"atom",`, ``), status: result.ProfileEarned, verdict: result.Conformant},
		{why: "with sha256 alone", target: describing(`"algorithms":["sha256"]`), status: result.ProfileEarned, verdict: result.Conformant},
		{why: "without sha256", target: describing(`"algorithms":["sha384"]`), status: result.ProfileUnclaimed, verdict: result.Failing},
		{why: "with a limit of 1 MiB", target: describing(`"max_request_bytes":1048576`), status: result.ProfileEarned, verdict: result.Conformant},
		{why: "with a lower one, though no case is larger", target: describing(`"max_request_bytes":1048575`), status: result.ProfileIncomplete, verdict: result.Failing},
		{why: "without its version", target: edited(`[1,2,3,4]`, `[1,2,4]`), status: result.ProfileUnclaimed, verdict: result.Incomplete},
		{why: "with a wrong answer", target: edited(`sha384`, `sha-384`), status: result.ProfileFailed, verdict: result.Failing},
		{why: "with known failures", target: edited(`sha384`, `sha-384`), known: "update", status: result.ProfileKnownFailures, verdict: result.Partial},
		{why: "cut by a filter", target: edited(), skip: oneCase, status: result.ProfileIncomplete, verdict: result.Failing},
		{why: "cut, with known failures", target: edited(`sha512`, `sha-512`), skip: oneCase, known: "update", status: result.ProfileIncomplete, verdict: result.Failing},
		{why: "with a filter that cuts only others", target: edited(), skip: "diff/*", status: result.ProfileEarned, verdict: result.Conformant},
	} {
		t.Run(tt.why, func(t *testing.T) {
			config := profileConfig(t, tt.target, "graph-v3")
			config.Filter.Skip = strings.Fields(tt.skip)
			if tt.known != "" {
				config.Known, config.UpdateKnown = known(t, ""), true
			}
			r := run(t, config)
			if s := r.Standings[0]; s.Status != tt.status || r.Verdict != tt.verdict || (len(r.Profiles) == 1) != (tt.status == result.ProfileEarned) {
				t.Errorf("got %s, %q and %+v; want %s and %s", r.Verdict, r.Profiles, s, tt.verdict, tt.status)
			}
			if _, err := saved(r); err != nil {
				t.Error("an honest report is refused:", err)
			}
		})
	}
}

func TestABugCostsOnlyItsOwnProfile(t *testing.T) {
	r := run(t, profileConfig(t, edited(`"kind":"diff"`, `"kind":"graph"`)))
	want := slices.DeleteFunc(profile.Names(profile.All), func(name string) bool { return name == "verifier" })
	if r.Verdict != result.Failing || !slices.Equal(r.Profiles, want) {
		t.Errorf("got %s with %q", r.Verdict, r.Profiles)
	}
}

func TestOnlyTheEmbeddedSuiteEarnsProfiles(t *testing.T) {
	if r := run(t, configFor(t, "ok")); r.Profiles == nil || len(r.Profiles) > 0 {
		t.Errorf("other vectors earn %#v", r.Profiles)
	}
	for name, verdict := range map[string]result.Verdict{"ok": result.Conformant, "bad": result.Failing} {
		config := profileConfig(t, edited(`"name\":\"bad`, `"name\":\"BAD`), "encoder")
		config.Added = &corpus.Corpus{Cases: []suite.Case{caseNamed(name)}}
		r, err := saved(run(t, config))
		if err != nil || r.Verdict != verdict || r.Suite.Added != 1 || (len(r.Profiles) == 1) != (name == "ok") {
			t.Errorf("with the added case %s: %v, %+v", name, err, r)
		}
	}
}

// generatedCase asks for the bytes of strings of these sizes, and goes on past a skip.
func generatedCase(name string, sizes ...int) suite.Case {
	c := caseNamed(name)
	c.Probes = func(func(*suite.Vector) bool) {}
	c.Run = func(ctx context.Context, asker suite.Asker) (v suite.Verdict) {
		for _, size := range sizes {
			_, err := asker.Ask(ctx, jsontree.Obj("op", protocol.EncodeValue, "value", jsontree.Obj("a", strings.Repeat("a", size))))
			if v.Err == nil {
				v.Err = err
			}
		}
		return v
	}
	return c
}

func TestStatus413(t *testing.T) {
	stored := generatedCase("stored", 2<<20)
	stored.Probes = nil
	for _, tt := range []struct {
		why    string
		limit  int
		c      suite.Case
		status result.Status
		earned bool
	}{
		{"above 1 MiB", 1 << 20, generatedCase("large", 1<<20-100, 1<<20), result.Skipped, true},
		{"below it, though not in the first probe", 1e6, generatedCase("large", 2<<20, 1e6), result.Skipped, false},
		{"in a stored case", 1 << 20, stored, result.Errored, false},
	} {
		t.Run(tt.why, func(t *testing.T) {
			server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				if request, _ := io.ReadAll(r.Body); len(request) > tt.limit {
					w.WriteHeader(http.StatusRequestEntityTooLarge)
				} else {
					w.Write(adapter.Answer(request))
				}
			}))
			defer server.Close()
			config := configFor(t, "ok")
			config.Corpus.Embedded, config.Corpus.Cases = true, append(config.Corpus.Cases, tt.c)
			config.Target, _ = target.HTTP(server.URL, nil)
			r := run(t, config)
			if r.Results[1].Status != tt.status || slices.Contains(r.Profiles, "encoder") != tt.earned {
				t.Errorf("got %+v and %q", r.Results[1], r.Profiles)
			}
			if tt.status == result.Skipped && (r.Verdict != result.Partial || !strings.Contains(r.Conclusion, "1 case too large for the target (HTTP 413 at")) {
				t.Errorf("%s: %s", r.Verdict, r.Conclusion)
			}
		})
	}
}

func TestStatedLimitIsNamed(t *testing.T) {
	config := configFor(t, "ok")
	config.Corpus.Embedded, config.Corpus.Cases = true, append(config.Corpus.Cases, generatedCase("large", 2<<20))
	config.Target = describing(`"max_request_bytes":1048576`)
	r := run(t, config)
	if want := "1 case passed and none failed, without 1 case too large for the target (max_request_bytes is 1048576)"; r.Verdict != result.Partial || r.Conclusion != want {
		t.Errorf("%s: %s", r.Verdict, r.Conclusion)
	}
	if s := r.Standings[0]; s.Status != result.ProfileEarned || len(s.NotJudged) != 1 {
		t.Errorf("got %+v", s)
	}
}

func TestOneShotTargetsNeedNoSequences(t *testing.T) {
	for _, stateless := range []bool{true, false} {
		config := configFor(t, "ok", "sequence/bad")
		config.Corpus.Embedded, config.Corpus.Cases[1].Sequence, config.Target.Stateless = true, true, stateless
		if r := run(t, config); (r.Verdict == result.Conformant) != stateless || (r.Suite.SequencesLeftOut == 1) != stateless {
			t.Errorf("stateless = %v: %s, %+v", stateless, r.Verdict, r.Suite)
		}
	}
}

func TestOnlyARunOfEverythingIsSampled(t *testing.T) {
	for why, tt := range map[string]struct {
		change func(*Config)
		whole  bool
	}{
		"everything":     {func(*Config) {}, false},
		"a filter":       {func(c *Config) { c.Filter.Skip = []string{"ok"} }, true},
		"a profile":      {func(c *Config) { c.Profiles = profile.All[:1] }, true},
		"known failures": {func(c *Config) { c.Known = known(t, "") }, true},
		"one version": {func(c *Config) {
			c.Target = c.Target.Claiming(protocol.Abilities{Ops: protocol.Everything.Ops, Versions: []int{3}})
		}, true},
	} {
		config := configFor(t, "bad", "ok")
		config.Corpus.Cases[0].RunSample = caseNamed("ok").Run
		tt.change(&config)
		if status := run(t, config).Results[0].Status; (status != result.Passed) != tt.whole {
			t.Errorf("%s: the case %s", why, status)
		}
	}
}

func TestASampleEarnsNoProfile(t *testing.T) {
	newest, err := corpus.Embedded()
	if err != nil {
		t.Fatal(err)
	}
	config := profileConfig(t, edited())
	config.Corpus = &corpus.Corpus{Embedded: true, Cases: slices.DeleteFunc(slices.Clone(newest.Cases), func(c suite.Case) bool {
		return !c.Matches("generated/type/graph-v*") && !c.Matches("value/key/*")
	})}
	r := run(t, config)
	s := r.Standings[slices.Index(profile.Names(profile.All), "graph-v1")]
	if !slices.Contains(r.Profiles, "encoder") || slices.Contains(r.Profiles, s.Name) || !strings.Contains(s.Reason, "only sampled") {
		t.Errorf("got %q and %+v", r.Profiles, s)
	}
	config.Profiles, _ = profile.Parse([]string{s.Name})
	if r = run(t, config); !slices.Contains(r.Profiles, s.Name) {
		t.Errorf("asked in full: %+v", r.Standings)
	}
}

func TestEditedReportsAreRefused(t *testing.T) {
	honest := run(t, profileConfig(t, edited(`"atom",`, ``), "graph-v3"))
	text, _ := json.Marshal(honest)
	first := func(r *result.Report, status result.Status) int {
		return slices.IndexFunc(r.Results, func(res result.Result) bool { return res.Status == status })
	}
	for _, tt := range []struct {
		phrase string
		edit   func(*result.Report)
	}{
		{"lacks the case", func(r *result.Report) { r.Results = r.Results[1:] }},
		{"lacks the case", func(r *result.Report) { r.Results[0].Name = "mine" }},
		{"holds a case twice", func(r *result.Report) { r.Results = append(r.Results, r.Results[0]) }},
		{`has no case "mine"`, func(r *result.Report) {
			r.Results = append(r.Results, result.Result{Name: "mine", Status: result.Passed})
		}},
		{"cannot be skipped", func(r *result.Report) { r.Results[first(r, result.Passed)].Status = result.Skipped }},
		{"cannot be passed", func(r *result.Report) {
			i := first(r, result.Skipped)
			r.Results[i] = result.Result{Name: r.Results[i].Name, Status: result.Passed}
		}},
		{"cannot be skipped", func(r *result.Report) { r.Target.Features, r.Target.Unclaimed = protocol.Everything.Features, nil }},
		{"cannot be passed", func(r *result.Report) { r.Target.Features = nil }},
		{"has 1837 cases", func(r *result.Report) { r.Suite.Cases = len(r.Results) }},
		{"only a one-shot target", func(r *result.Report) { r.Suite.SequencesLeftOut = 1 }},
		{"that of suite 1", func(r *result.Report) { r.Suite.Version = "2" }},
		{"another digest", func(r *result.Report) { r.Suite.Digest = strings.Repeat("0", 64) }},
		{"not those that its profile results earn", func(r *result.Report) { r.Profiles = append(r.Profiles, "verifier") }},
		{"lacks the case", func(r *result.Report) {
			r.Requested, r.Profiles, r.Standings[0].Name = []string{"writer-v3"}, []string{"writer-v3"}, "writer-v3"
		}},
		{`no profile "everything"`, func(r *result.Report) {
			r.Requested, r.Profiles, r.Standings[0].Name = []string{"everything"}, []string{"everything"}, "everything"
		}},
		{"but the target must take", func(r *result.Report) { r.Target.MaxRequestBytes = 1000 }},
		{"beside the profile", func(r *result.Report) { r.Standings[0].Unclaimed = nil }},
		{"names no filter", func(r *result.Report) { r.Requested = nil }},
		{"is no day", func(r *result.Report) { r.Date = "2026-13-01" }},
	} {
		r, err := result.Load(bytes.Clone(text))
		if err != nil {
			t.Fatal(err)
		}
		// Each edit is careful enough to keep the counts and the verdict in step.
		tt.edit(r)
		r.Summary, r.Parts = result.Summary{}, []result.Part{{}}
		for _, res := range r.Results {
			r.Summary.Add(res.Status)
		}
		r.Parts[0].Summary, r.Standings[0].Summary = r.Summary, r.Summary
		r.Verdict, r.Conclusion = r.Conclude()
		if _, err := saved(r); err == nil || !strings.Contains(err.Error(), tt.phrase) {
			t.Errorf("got %v, want %q", err, tt.phrase)
		}
	}
}
