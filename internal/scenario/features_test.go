package scenario

import (
	"bytes"
	"io"
	"io/fs"
	"testing"

	"github.com/cucumber/godog"

	"github.com/conform/conform/features"
	"github.com/conform/conform/internal/adapter"
	"github.com/conform/conform/internal/suite"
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
			w.register(sc, vocabulary)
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
