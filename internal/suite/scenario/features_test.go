package scenario

import (
	"bytes"
	"context"
	"io"
	"io/fs"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/cucumber/godog"

	"github.com/conform/conform/features"
	"github.com/conform/conform/internal/suite"
	"github.com/conform/conform/internal/suite/adapter"
	"github.com/conform/conform/internal/suite/needs"
	"github.com/conform/conform/internal/suite/protocol"
)

func featureFiles(t testing.TB) map[string][]byte {
	t.Helper()
	names, err := fs.Glob(features.FS, "*.feature")
	if err != nil || len(names) == 0 {
		t.Fatalf("no features: %v", err)
	}
	files := map[string][]byte{}
	for _, name := range names {
		if files[name], err = features.FS.ReadFile(name); err != nil {
			t.Fatal(err)
		}
	}
	return files
}

func allCases(t testing.TB) []suite.Case {
	t.Helper()
	var all []suite.Case
	for name, text := range featureFiles(t) {
		cases, err := Load(name, text)
		if err != nil {
			t.Fatal(err)
		}
		all = append(all, cases...)
	}
	return all
}

// TestFeatures has godog run the files as they are written, not as Load cuts them up.
func TestFeatures(t *testing.T) {
	var worlds []*world
	status := godog.TestSuite{
		ScenarioInitializer: func(sc *godog.ScenarioContext) {
			w := newWorld(t.Context(), adapter.Reference)
			var current *godog.Step
			sc.StepContext().Before(func(ctx context.Context, s *godog.Step) (context.Context, error) {
				current = s
				return ctx, nil
			})
			for _, d := range vocabulary {
				sc.Step(d.pattern, func() error {
					s, err := d.bind(current)
					if err != nil {
						return err
					}
					return s.take(w)
				})
			}
			worlds = append(worlds, w)
		},
		Options: &godog.Options{Format: "progress", Output: io.Discard, Strict: true, FS: features.FS, Paths: []string{"."}, TestingT: t},
	}.Run()
	if want := len(allCases(t)); status != 0 || len(worlds) != want {
		t.Errorf("godog ran %d of %d scenarios, with status %d", len(worlds), want, status)
	}
}

func TestReferencePassesEveryCase(t *testing.T) {
	for _, c := range allCases(t) {
		t.Run(c.Name, func(t *testing.T) {
			t.Parallel()
			if v := c.Run(t.Context(), adapter.Reference); !v.Passed() {
				t.Errorf("%s %v\n%s", v.Failure, v.Err, c.Text())
			}
		})
	}
}

func TestFeaturesAreASCII(t *testing.T) {
	for name, text := range featureFiles(t) {
		unprintable := func(r rune) bool { return r != '\n' && (r < ' ' || r > '~') }
		if line := firstLine(text, func(line []byte) bool { return bytes.ContainsFunc(line, unprintable) }); line != 0 {
			t.Errorf("%s:%d: not printable ASCII", name, line)
		}
	}
}

func TestNamesFollowTheirFile(t *testing.T) {
	for name, text := range featureFiles(t) {
		for _, s := range scenariosOf(t, text) {
			if prefix := namePrefix + strings.TrimSuffix(name, ".feature") + "/"; !strings.HasPrefix(s.name, prefix) {
				t.Errorf("%s is in %s", s.name, name)
			}
		}
	}
}

func TestEveryStepIsUsed(t *testing.T) {
	used := map[*definition]bool{}
	for _, text := range featureFiles(t) {
		for _, s := range scenariosOf(t, text) {
			for _, step := range s.steps {
				used[step.definition] = true
			}
		}
	}
	for _, d := range vocabulary {
		if !used[d] {
			t.Errorf("no scenario uses %s", d.pattern)
		}
	}
}

var (
	documentedStep    = regexp.MustCompile(`(?m)^(?:Given|When|Then) (.+)`)
	documentedFeature = regexp.MustCompile("(?s)```gherkin\n(.*?)```")
)

func TestDocs(t *testing.T) {
	page, err := os.ReadFile("../../../docs/scenarios.md")
	if err != nil {
		t.Fatal(err)
	}
	undocumented := slices.Clone(vocabulary)
	for _, m := range documentedStep.FindAllSubmatch(page, -1) {
		matches := func(d *definition) bool { return d.pattern.Match(m[1]) }
		if !slices.ContainsFunc(vocabulary, matches) {
			t.Errorf("there is no step %s", m[1])
		}
		undocumented = slices.DeleteFunc(undocumented, matches)
	}
	for _, d := range undocumented {
		t.Errorf("the page lacks %s", d.pattern)
	}
	cases, err := Load("the example", documentedFeature.FindSubmatch(page)[1])
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range cases {
		if v := c.Run(t.Context(), adapter.Reference); !v.Passed() {
			t.Errorf("%s: %s", c.Name, v.Failure)
		}
	}
}

func BenchmarkLoadAll(b *testing.B) {
	for b.Loop() {
		allCases(b)
	}
}

// BenchmarkCase includes the reference's own work.
func BenchmarkCase(b *testing.B) {
	cases := allCases(b)
	for i := 0; b.Loop(); i++ {
		cases[i%len(cases)].Run(b.Context(), adapter.Reference)
	}
}

// A lax engine must not be failed for a strict rule, nor skipped without cause.
func TestStrictCompareIsNeededExactly(t *testing.T) {
	for _, c := range allCases(t) {
		depends := false
		for _, e := range c.Run(t.Context(), adapter.Reference).Exchanges {
			depends = depends || needs.Of(e.Request).Has(protocol.StrictCompare)
		}
		if needs := c.Needs.Has(protocol.StrictCompare); needs != depends {
			t.Errorf("%s needs strict_compare: %t, depends on it: %t", c.Name, needs, depends)
		}
	}
}
