package generate_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/conform/conform/internal/jsontree"
	"github.com/conform/conform/internal/suite"
	"github.com/conform/conform/internal/suite/corpus"
	"github.com/conform/conform/internal/suite/generate"
	"github.com/conform/conform/internal/suite/needs"
	"github.com/conform/conform/internal/suite/protocol"
)

func cases(t *testing.T) (stored, generated []suite.Case) {
	all, err := corpus.Embedded()
	if err != nil {
		t.Fatal(err)
	}
	stored = all.Stored().Cases
	return stored, all.Cases[len(stored):]
}

// TestProbesAreFair holds every probe to what its case says of it, so that no correct implementation fails one.
func TestProbesAreFair(t *testing.T) {
	stored, generated := cases(t)
	intents := generate.Intents(stored)
	for _, c := range generated {
		t.Run(c.Name, func(t *testing.T) {
			t.Parallel()
			// The large probes of other versions differ from those of version 3 only in their words.
			if c.Family != "" && mostBytes(c.Name) > 64<<10 && len(c.Needs.Versions) > 0 && c.Needs.Versions[0] != 3 {
				return
			}
			stated := slices.DeleteFunc(c.Needs.Names(), func(name string) bool { return name == protocol.RefusalCodes })
			unused, number := slices.Clone(stated), 0
			for v := range c.Probes {
				_, label, _ := strings.Cut(v.Why, "Here: ")
				derived := needs.Of(v.Request)
				unused = slices.DeleteFunc(unused, func(name string) bool { return slices.Contains(derived.Names(), name) })
				if lacks := c.Needs.Lacks(derived); len(lacks) > 0 {
					t.Errorf("%s It also needs %v", label, lacks)
				}
				if err := needs.Defined(v.Request); err != nil {
					t.Errorf("%s It is not defined: %v", label, err)
				}
				if intent := intents[c.Name][number]; !meets(v.Expect, intent) {
					t.Errorf("%s It was meant to give %q, but gives %.200s", label, intent, jsontree.ASCII(v.Expect.Tree(v.Request.Text("op"))))
				}
				if algorithm := digestOf(v); algorithm != "" && !strings.Contains(c.Name, algorithm) {
					t.Errorf("%s It needs %s", label, algorithm)
				}
				size := len(protocol.Message(jsontree.Int(99999), v.Request))
				if size > mostBytes(c.Name) {
					t.Errorf("%s It has %d bytes", label, size)
				}
				number++
			}
			if len(unused) > 0 {
				t.Errorf("no probe needs %v", unused)
			}
		})
	}
}

func meets(answer protocol.Answer, intent string) bool {
	switch intent {
	case "":
		return answer.Refusal == nil
	case "agree", "differ":
		return intent == "agree" == (len(answer.Differences) == 0)
	}
	return answer.Refusal != nil && (intent == "*" || strings.HasSuffix(answer.Refusal.Code, intent))
}

// digestOf returns the algorithm that a probe needs besides the default.
func digestOf(v *suite.Vector) string {
	for _, algorithm := range []string{"sha384", "sha512"} {
		if v.Request.Text("algorithm") == algorithm || strings.Contains(v.Request.Text("bytes"), fmt.Sprintf(`"algorithm":%q`, algorithm)) {
			return algorithm
		}
	}
	return ""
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
