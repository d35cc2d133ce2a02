package main

import (
	"go/parser"
	"go/token"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

const sample = `package p

func (t *T) f(n int) error {
	for n < 2 {
		n++
		if !t.a && t.b(true) {
			break
		}
	}
	return t.err
}
`

func catalogOf(t *testing.T, text string) *catalog {
	t.Helper()
	c := &catalog{}
	if err := c.add("p.go", text); err != nil {
		t.Fatal(err)
	}
	return c
}

func changesOf(c *catalog, function string) (changes []string) {
	for _, m := range c.all() {
		if m.key.function == function {
			changes = append(changes, m.key.change)
		}
	}
	return changes
}

func TestOperators(t *testing.T) {
	want := []string{
		"«return t.err → »",
		"for n «< → >=» 2 {", "for n «< → <=» 2 {", "for n < «2 → 3» {", "for n < «2 → 1» {",
		"«n++ → »", "n«++ → --»",
		"if «!t.a && t.b(true) → true» {", "if «!t.a && t.b(true) → false» {", "if !t.a «&& → ||» t.b(true) {",
		"if «!t.a → true» && t.b(true) {", "if !t.a && «t.b(true) → true» {", "if «! → »t.a && t.b(true) {", "if !t.a && t.b(«true → false») {",
		"«break → »", "«break → continue»", "return «t.err → nil»",
	}
	if diff := cmp.Diff(want, changesOf(catalogOf(t, sample), "T.f")); diff != "" {
		t.Error(diff)
	}
}

func TestKeysOutliveOtherEdits(t *testing.T) {
	edited := strings.NewReplacer("package p\n", "package p\n\nfunc g(n int) { n++ }\n", "\tfor", "\tprintln()\n\tfor", "break", "break // why").Replace(sample)
	after := changesOf(catalogOf(t, edited), "T.f")
	for _, change := range changesOf(catalogOf(t, sample), "T.f") {
		if !slices.Contains(after, change) {
			t.Errorf("%s is lost", change)
		}
	}
}

func TestEveryCopyCountsItsLoop(t *testing.T) {
	c := catalogOf(t, sample)
	text := c.files[0].withMutants()
	if _, err := parser.ParseFile(token.NewFileSet(), "p.go", text, 0); err != nil {
		t.Fatal(err)
	}
	if got, want := strings.Count(text, "mutant.Step()"), len(c.all())+1; got != want {
		t.Errorf("%d loops count their steps, want %d", got, want)
	}
}

func TestTally(t *testing.T) {
	mutations := catalogOf(t, sample).all()
	listedAs := func(reason string) string { return "p.go T.f\n\t" + reason + ": why\n\t\t«return t.err → »\n" }
	all := len(mutations)
	for _, test := range []struct {
		why, list       string
		first           fate // all others are killed
		killed, visible int
		complaint       string
	}{
		{"all are killed", "", crashed, all, all, ""},
		{"a survivor must be listed", "", survived, all - 1, all, "unlisted survivor"},
		{"an equivalent one does not count", listedAs("equivalent"), survived, all - 1, all - 1, ""},
		{"a whole function", "p.go T.f\n\tapi: why\n\t\t*\n", survived, all - 1, all - 1, ""},
		{"a whole file", "p.go *\n\tapi: why\n\t\t*\n", survived, all - 1, all - 1, ""},
		{"another function excuses nothing", "p.go g\n\tapi: why\n\t\t*\n", survived, all - 1, all, "unlisted survivor"},
		{"a missed one counts against the suite", listedAs(missed), survived, all - 1, all, "fewer than 95%"},
		{"so does one killed by chance", listedAs(chance), crashed, all - 1, all, "fewer than 95%"},
		{"a killed one must leave the list", listedAs("cost"), wrongAnswer, all, all, "stale entry"},
	} {
		l, err := parseList("list", "# format 1\n"+test.list)
		if err != nil {
			t.Fatal(err)
		}
		verdicts := slices.Repeat([]verdict{{Fate: wrongAnswer}}, all)
		verdicts[0].Fate = test.first
		got := count(mutations, verdicts, l)
		if killed, visible := got.score(); killed != test.killed || visible != test.visible {
			t.Errorf("%s: %d of %d, want %d of %d", test.why, killed, visible, test.killed, test.visible)
		}
		if text := strings.Join(got.complaints, "\n"); !strings.HasPrefix(text, test.complaint) || test.complaint == "" && text != "" {
			t.Errorf("%s: the complaints are %q, want %q", test.why, text, test.complaint)
		}
	}
}

func TestBadLists(t *testing.T) {
	for why, text := range map[string]string{
		"an unknown reason": "p.go f\n\tdull: why\n",
		"no explanation":    "p.go f\n\tcost\n",
		"no reason":         "p.go f\n\tcost: why\np.go g\n\t\t*\n",
		"no function":       "p.go\n",
		"a repeat":          "p.go f\n\tcost: why\n\t\t*\n\tapi: why\n\t\t*\n",
	} {
		if _, err := parseList("list", "# format 1\n"+text); err == nil {
			t.Errorf("a list with %s was read", why)
		}
	}
	if _, err := readLists("survivors"); err != nil {
		t.Error(err)
	}
}

func TestOnlyTheMutantsFaultIsAKill(t *testing.T) {
	m := catalogOf(t, sample).all()[0]
	if v, err := causeOfDeath(m, "fatal error: stack overflow"); err != nil || v.Fate != ranAway {
		t.Errorf("a stack overflow gives %v, %v", v, err)
	}
	if v, err := causeOfDeath(m, ""); err == nil {
		t.Errorf("a process that was ended from outside gives %v", v)
	}
}
