package runner

import (
	"fmt"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/conform/conform/internal/jsontree"
	"github.com/conform/conform/internal/suite"
	"github.com/conform/conform/internal/suite/adapter"
	"github.com/conform/conform/internal/suite/protocol"
	"github.com/conform/conform/internal/suite/result"
	"github.com/conform/conform/internal/suite/target"
)

// answering returns a target that shakes hands as the reference does, and gives these members to all else.
func answering(members ...any) *target.Target {
	return target.Func("fake", func(text []byte) []byte {
		tree, _ := jsontree.Parse(text)
		if request := tree.(jsontree.Object); request.Text("op") != protocol.Describe {
			return protocol.Message(request.Get("id"), jsontree.Obj(members...))
		}
		return adapter.Answer(text)
	})
}

func TestWrongAnswersAreNotKept(t *testing.T) {
	const size, cases = 1 << 20, 12
	large := strings.Repeat("x", size)
	for name, members := range map[string][]any{
		"bytes":   {"bytes", large},
		"a value": {"bytes", `{"name":"` + large + `"}`},
		"a key":   {"bytes", `{"` + large + `":0}`},
		"a code":  {"refusal", jsontree.Obj("code", large)},
		"subject": {"refusal", jsontree.Obj("code", "c", "subject", []any{large})},
		"error":   {"error", large},
	} {
		config := configFor(t)
		for i := range cases {
			config.Corpus.Cases = append(config.Corpus.Cases, caseNamed(fmt.Sprint("c", i)))
		}
		config.Target = answering(members...)
		s, err := Start(t.Context(), config)
		if err != nil {
			t.Fatal(err)
		}
		before := liveHeap()
		for _, c := range s.Cases {
			if r := s.Judge(t.Context(), c); !r.Status.Bad() {
				t.Fatalf("%s: the case is %s", name, r.Status)
			}
		}
		if kept := liveHeap() - before; kept > cases*size/3 {
			t.Errorf("%s: %d wrong answers of %d bytes left %d bytes behind", name, cases, size, kept)
		}
		s.Close(t.Context())
	}
}

func liveHeap() int {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return int(stats.HeapAlloc)
}

func TestWhatAResultShows(t *testing.T) {
	only := func(to *target.Target, names ...string) result.Result {
		config := configFor(t, names...)
		config.Target = to
		return run(t, config).Results[0]
	}
	if r := only(answering("error", "no"), "a"); r.Expected != `bytes {"name":"a"}` {
		t.Errorf("an errored case expects %q", r.Expected)
	}
	if r := only(answering("refusal", jsontree.Obj("message", "too odd")), "a"); !strings.Contains(r.Got, "too odd") {
		t.Errorf("a refusal without a code is shown as %q", r.Got)
	}
	long := strings.Repeat("a", 2*longestText)
	if r := only(answering("bytes", ""), long); !strings.Contains(r.Request, long) {
		t.Error("the request of a run's one case is cut")
	}
	if r := only(answering("bytes", ""), long, "b"); len(r.Request) > longestText+len("...") {
		t.Errorf("a request among several is shown at %d bytes", len(r.Request))
	}
}

func TestGlobsMatchExactlyTheChosen(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		var all, chosen []string
		for range 40 {
			name := ""
			for range 1 + random.IntN(5) {
				name += string("ab/"[random.IntN(3)])
			}
			if !slices.Contains(all, name) {
				if all = append(all, name); random.IntN(3) > 0 {
					chosen = append(chosen, name)
				}
			}
		}
		globs := globsFor(chosen, all)
		for _, name := range all {
			if slices.ContainsFunc(globs, func(glob string) bool { return suite.Match(glob, name) }) != slices.Contains(chosen, name) {
				t.Fatalf("%q is wrongly taken or left by %q, for %q", name, globs, chosen)
			}
		}
	}
	if got := globsFor([]string{"diff/a", "diff/b", "value/a"}, []string{"diff/a", "diff/b", "value/a", "value/b"}); !slices.Equal(got, []string{"d*", "value/a*"}) {
		t.Errorf("got %q", got)
	}
}
