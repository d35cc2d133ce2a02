package fuzz

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/conform/conform/internal/dev/testenv"
	"github.com/conform/conform/internal/jsontree"
	"github.com/conform/conform/internal/suite/adapter"
	"github.com/conform/conform/internal/suite/corpus"
	"github.com/conform/conform/internal/suite/needs"
	"github.com/conform/conform/internal/suite/protocol"
	"github.com/conform/conform/internal/suite/result"
	"github.com/conform/conform/internal/suite/runner"
	"github.com/conform/conform/internal/suite/target"
)

// A bug turns the right answer to a request into a wrong one.
type bug func(request protocol.Request, answer *protocol.Answer)

func planted(claims string, b bug) *target.Target {
	return plantedWith(protocol.Claims{Name: "planted", Abilities: claiming(claims)}, b)
}

func plantedWith(claims protocol.Claims, b bug) *target.Target {
	return target.Func("planted", answering(claims, b))
}

func answering(claims protocol.Claims, b bug) func([]byte) []byte {
	return func(text []byte) []byte {
		tree, _ := jsontree.Parse(text)
		request := tree.(jsontree.Object)
		if request.Text("op") == protocol.Describe {
			return protocol.Message(request.Get("id"), claims.Tree())
		}
		answer, _ := adapter.Solve(request)
		b(request.Without("id"), &answer)
		return protocol.Message(request.Get("id"), answer.Tree(request.Text("op")))
	}
}

func fuzz(t *testing.T, config Config) *Report {
	t.Helper()
	if config.Timeout == 0 {
		config.Timeout = time.Minute
	}
	config.Seed, config.Jobs = 1, max(config.Jobs, 1)
	r, err := Run(t.Context(), config)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func runSuite(t *testing.T, cases *corpus.Corpus, err error, subject *target.Target) result.Summary {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
	r, err := runner.Run(t.Context(), runner.Config{Corpus: cases, Target: subject, Timeout: time.Minute, Jobs: 1})
	if err != nil {
		t.Fatal(err)
	}
	return r.Summary
}

func escapesDelete(_ protocol.Request, a *protocol.Answer) {
	a.Bytes = strings.ReplaceAll(a.Bytes, "\x7f", `\u007f`)
}

func TestFindsShrinksAndSavesWhatTheSuiteMisses(t *testing.T) {
	for _, c := range []struct {
		name, claims string
		bug          bug
		cases        int
		longest      int // the shrunk request, in bytes
	}{
		{"an invisible letter is escaped at the end of a key", "encode_value", func(_ protocol.Request, a *protocol.Answer) {
			a.Bytes = strings.ReplaceAll(a.Bytes, "\u3160\":", `\u3160":`)
		}, 100, 60},
		{"a record of version 2 with three changed signs is refused", "verify", func(r protocol.Request, a *protocol.Answer) {
			if record := r.Text("bytes"); a.Refusal == nil && strings.Count(record, `"declared_sign":`) == 3 && strings.Contains(record, `"schema_version":2`) {
				a.Refusal = &protocol.Refusal{Code: "counts"}
			}
		}, 100, 1000},
		{"differences under a key with a cedilla are dropped", "compare ordered", func(_ protocol.Request, a *protocol.Answer) {
			a.Differences = slices.DeleteFunc(a.Differences, func(path string) bool { return strings.ContainsAny(path, "\u0316\u0327") })
		}, 20, 110},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			subject := planted(c.claims, c.bug)
			embedded, err := corpus.Suite(2)
			if summary := runSuite(t, embedded, err, subject); summary.Passed == 0 || summary.Judged() != summary.Passed {
				t.Fatalf("suite 2 should miss the bug: %v", summary)
			}

			r := fuzz(t, Config{Target: subject, Cases: c.cases})
			if len(r.Findings) == 0 {
				t.Fatal("the bug was not found")
			}
			dir := t.TempDir()
			for _, f := range r.Findings {
				request := jsontree.ASCII(f.Vector.Request)
				if t.Logf("case %d: %s", f.Case, request); len(request) > c.longest {
					t.Errorf("it was shrunk to %d bytes, want at most %d", len(request), c.longest)
				}
				if err := f.Save(dir); err != nil {
					t.Fatal(err)
				}
			}

			saved, err := corpus.Open(dir, 1<<20)
			if summary := runSuite(t, saved, err, subject); summary.Failed != len(r.Findings) {
				t.Errorf("the saved vectors should fail: %v", summary)
			}
			if summary := runSuite(t, saved, err, target.Func("reference", adapter.Answer)); summary.Passed != len(r.Findings) {
				t.Errorf("the reference should pass the saved vectors: %v", summary)
			}
		})
	}
}

func TestCasesDoNotDependOnAnswers(t *testing.T) {
	const claims, cases = "encode_value", 12
	var asked []string
	fuzz(t, Config{Cases: cases, Target: planted(claims, func(r protocol.Request, a *protocol.Answer) {
		asked = append(asked, string(jsontree.ASCII(r)))
		escapesDelete(r, a)
	})})
	requests := requestsOf(planned(t, 1, claiming(claims)), cases)
	if len(asked) <= len(requests) {
		t.Fatal("nothing was shrunk between the cases")
	}
	for index, request := range requests {
		at := slices.Index(asked, string(jsontree.ASCII(request)))
		if at < 0 {
			t.Fatalf("request %d was not asked in its turn", index)
		}
		asked = asked[at+1:]
	}
}

func TestOneBugIsOneFindingWhateverTheJobs(t *testing.T) {
	subject := planted("encode_value", func(_ protocol.Request, a *protocol.Answer) { a.Bytes = strings.ReplaceAll(a.Bytes, "/", `\/`) })
	alone, together := fuzz(t, Config{Target: subject, Cases: 30}), fuzz(t, Config{Target: subject, Cases: 30, Jobs: 3})
	if alone.Text() != together.Text() {
		t.Errorf("one job:\n%s\nthree:\n%s", alone.Text(), together.Text())
	}
	if alone.Disagreed < 3 || len(alone.Findings) != 1 || alone.Findings[0].Cause.Rule != "V5" || alone.Findings[0].Vector.Rules[0] != "V5" {
		t.Errorf("want several disagreements and one finding, of V5:\n%s", alone.Text())
	}
}

func TestShrinkingStaysWithinTheClaims(t *testing.T) {
	for _, claims := range []string{"diff v3", "verify", "compare unordered"} {
		r := fuzz(t, Config{Cases: 6, Target: planted(claims, func(r protocol.Request, a *protocol.Answer) {
			if !needs.Askable(r, claiming(claims)) {
				t.Errorf("%s: asked %s", claims, jsontree.ASCII(r))
			}
			*a = protocol.Answer{Kind: "wrong", Differences: []string{"wrong"}}
		})})
		if r.Disagreed != 6 {
			t.Errorf("%s: %d of 6 wrong answers disagreed", claims, r.Disagreed)
		}
	}
}

func TestWrongCodeNeedsRefusalCodes(t *testing.T) {
	wrongCode := func(_ protocol.Request, a *protocol.Answer) {
		if a.Refusal != nil {
			a.Refusal.Code = "no"
		}
	}
	if r := fuzz(t, Config{Cases: 40, Target: planted("encode_value", wrongCode)}); r.Disagreed != 0 {
		t.Errorf("unclaimed, any refusal will do:\n%s", r.Text())
	}
	r := fuzz(t, Config{Cases: 40, Target: planted("encode_value refusal_codes", wrongCode)})
	if len(r.Findings) == 0 || !slices.Equal(r.Findings[0].Vector.Needs, []string{protocol.RefusalCodes}) {
		t.Errorf("want a vector that needs refusal_codes alone:\n%s", r.Text())
	}
}

func TestCrashIsAFinding(t *testing.T) {
	r := fuzz(t, Config{Cases: 60, Target: planted("encode_value", func(_ protocol.Request, a *protocol.Answer) {
		if strings.Contains(a.Bytes, "\U0001f600") {
			panic("astral")
		}
	})})
	if len(r.Findings) != 1 || r.Findings[0].Result.Status != result.Errored || len(r.Findings[0].Result.Request) > 60 || r.GivenUp != "" {
		t.Errorf("want one small errored finding:\n%s", r.Text())
	}
}

func TestGivesUpOnATargetThatOnlyHangs(t *testing.T) {
	release := make(chan struct{})
	defer close(release)
	r := fuzz(t, Config{Cases: 100, Timeout: 200 * time.Millisecond, Target: planted("encode_value", func(protocol.Request, *protocol.Answer) { <-release })})
	if !strings.Contains(r.GivenUp, "5 cases in a row") || len(r.Findings) != 1 || r.Judged[protocol.EncodeValue] != 5 {
		t.Errorf("given up: %q\n%s", r.GivenUp, r.Text())
	}
}

func TestSaysWhenADisagreementDoesNotRepeat(t *testing.T) {
	var once sync.Once
	r := fuzz(t, Config{Cases: 3, Target: planted("encode_value", func(_ protocol.Request, a *protocol.Answer) {
		once.Do(func() { *a = protocol.Answer{Bytes: "stale"} })
	})})
	if len(r.Findings) != 1 || r.Findings[0].Cause.DependsOn != result.OnChance {
		t.Errorf("want one finding that depends on chance:\n%s", r.Text())
	}
}

func TestKeepsToTheLimitsThatAreClaimed(t *testing.T) {
	claims := protocol.Claims{Name: "planted", Abilities: claiming("diff verify v3"), Algorithms: []string{"sha256", "sha512"}, MaxRequestBytes: 3000}
	r := fuzz(t, Config{Cases: 20, Target: plantedWith(claims, func(r protocol.Request, a *protocol.Answer) {
		if len(jsontree.ASCII(r)) > claims.MaxRequestBytes || r.Text("algorithm") == "sha384" || a.Algorithm == "sha384" {
			*a = protocol.Answer{Bytes: "wrong"}
		}
	})})
	if r.Disagreed > 0 || r.Judged["diff"]+r.Judged["verify"] < 19 || r.Incomplete() != nil {
		t.Errorf("want nearly every case judged, and none wrong:\n%s", r.Text())
	}
}

func TestARunThatJudgedNothingIsNoPass(t *testing.T) {
	claims := protocol.Claims{Name: "planted", Abilities: claiming("encode_value"), MaxRequestBytes: 10}
	r := fuzz(t, Config{Cases: 3, Target: plantedWith(claims, nil)})
	if r.Disagreed > 0 || r.Incomplete() == nil || !strings.Contains(r.Text(), "skipped 3 cases: the request is larger") || strings.Contains(r.Text(), "no disagreement") {
		t.Errorf("%v\n%s", r.Incomplete(), r.Text())
	}
}

func TestNothingClaimed(t *testing.T) {
	for _, claims := range []string{"", "diff encode_graph", "compare v3 strict_compare"} {
		if _, err := Run(t.Context(), Config{Target: planted(claims, nil), Timeout: time.Minute, Cases: 1, Jobs: 1}); !errors.Is(err, ErrNothingClaimed) {
			t.Errorf("claiming %q: got %v", claims, err)
		}
	}
}

func TestSaveKeepsOtherFiles(t *testing.T) {
	found := fuzz(t, Config{Cases: 50, Target: planted("encode_value", escapesDelete)}).Findings[0]
	dir := t.TempDir()
	save := func() string {
		f := *found
		if err := f.Save(dir); err != nil {
			t.Fatal(err)
		}
		return f.Path
	}
	first := save()
	if again := save(); again != first {
		t.Errorf("the same vector was saved as %s and as %s", first, again)
	}
	edited := append(found.Vector.File(), '\n')
	if err := os.WriteFile(first, edited, 0o666); err != nil {
		t.Fatal(err)
	}
	if second := save(); !strings.HasSuffix(second, "-2.json") || !holds(first, edited) {
		t.Errorf("saved as %s beside an edited %s", second, filepath.Base(first))
	}
	if both, err := corpus.Open(dir, 1<<20); err != nil || len(both.Cases) != 2 {
		t.Errorf("the folder should hold two vectors: %v", err)
	}
}

func TestExamplesAgreeWithTheReference(t *testing.T) {
	for program, adapter := range map[string][]string{"python3": {"-B", "python/adapter.py"}, "node": {"--", "javascript/adapter.mjs"}} {
		t.Run(program, func(t *testing.T) {
			t.Parallel()
			command := []string{testenv.Program(t, program), adapter[0], filepath.Join(testenv.Root(t), "examples", adapter[1])}
			if r := fuzz(t, Config{Cases: 30, Target: target.Command(command)}); r.Disagreed > 0 || r.GivenUp != "" {
				t.Error(r.GivenUp, r.Text())
			}
		})
	}
}
