package generate_test

import (
	"flag"
	"fmt"
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	"github.com/conform/conform/internal/jsontree"
	"github.com/conform/conform/internal/suite"
	"github.com/conform/conform/internal/suite/adapter"
	"github.com/conform/conform/internal/suite/corpus"
	"github.com/conform/conform/internal/suite/generate"
	"github.com/conform/conform/internal/suite/needs"
	"github.com/conform/conform/internal/suite/protocol"
)

var everyProbe = flag.Bool("every-probe", false, "check every probe of every case, which takes most of a minute")

func cases(t testing.TB) (stored, generated []suite.Case) {
	all, err := corpus.Embedded()
	if err != nil {
		t.Fatal(err)
	}
	stored = all.Stored().Cases
	return stored, all.Cases[len(stored):]
}

// TestProbesAreFair holds probes to what their case says of them, so that no correct implementation
// fails one. Without -every-probe it takes the second of every case, since the first may be
// a small control, and from there every seventeenth.
func TestProbesAreFair(t *testing.T) {
	stored, generated := cases(t)
	intents := generate.Intents(stored)
	usual := debug.SetGCPercent(400) // collecting the large requests would take half of the time
	t.Cleanup(func() { debug.SetGCPercent(usual) })
	for _, c := range generated {
		t.Run(c.Name, func(t *testing.T) {
			t.Parallel()
			// Only a case's author knows whether it is about the refusal's code.
			unused := slices.DeleteFunc(c.Needs.Names(), func(name string) bool { return name == protocol.RefusalCodes })
			requests := c.Requests()
			for i, build := range requests {
				if i%17 != min(1, len(requests)-1) && len(unused) == 0 && !*everyProbe {
					continue
				}
				request := build()
				needed := needs.Of(request)
				unused = slices.DeleteFunc(unused, func(name string) bool { return slices.Contains(needed.Names(), name) })
				for _, fault := range unfairness(c, request, needed, intents[c.Name][i]) {
					t.Errorf("probe %d %s", i+1, fault)
				}
			}
			if len(unused) > 0 {
				t.Errorf("no probe needs %v", unused)
			}
		})
	}
}

func unfairness(c suite.Case, request protocol.Request, needed protocol.Abilities, intent string) (faults []string) {
	if lacks := c.Needs.Lacks(needed); len(lacks) > 0 {
		faults = append(faults, fmt.Sprint("also needs ", lacks))
	}
	if err := needs.Defined(request); err != nil {
		faults = append(faults, fmt.Sprint("is not defined: ", err))
	}
	if answer, _ := adapter.Solve(request); !meets(answer, intent) {
		faults = append(faults, fmt.Sprintf("was meant to give %q, but gives %.200s", intent, jsontree.ASCII(answer.Tree(request.Text("op")))))
	}
	for _, algorithm := range []string{"sha384", "sha512"} {
		asked := request.Text("algorithm") == algorithm || strings.Contains(request.Text("bytes"), fmt.Sprintf(`"algorithm":%q`, algorithm))
		if asked && !strings.Contains(c.Name, algorithm) {
			faults = append(faults, "needs "+algorithm)
		}
	}
	if size := len(protocol.Message(jsontree.Int(99999), request)); size > mostBytes(c.Name) {
		faults = append(faults, fmt.Sprintf("has %d bytes", size))
	}
	return faults
}

func meets(answer protocol.Answer, intent string) bool {
	switch intent {
	case "":
		return answer.Refusal == nil
	case "agree":
		return len(answer.Differences) == 0
	case "differ":
		return len(answer.Differences) > 0
	}
	return answer.Refusal != nil && (intent == "*" || strings.HasSuffix(answer.Refusal.Code, intent))
}

func mostBytes(name string) int {
	switch {
	case strings.HasSuffix(name, "-huge"):
		return 16 << 20
	case strings.HasSuffix(name, "-large"):
		return 1 << 20
	}
	return 64 << 10
}

// BenchmarkListCases is what every command that loads the suite pays.
func BenchmarkListCases(b *testing.B) {
	stored, _ := cases(b)
	for b.Loop() {
		generate.Cases(stored)
	}
}

// BenchmarkBuildProbes builds every request, and works out no answer that none of them holds.
func BenchmarkBuildProbes(b *testing.B) {
	_, generated := cases(b)
	for b.Loop() {
		for _, c := range generated {
			for _, build := range c.Requests() {
				build()
			}
		}
	}
}
