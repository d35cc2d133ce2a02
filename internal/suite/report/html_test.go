package report

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/conform/conform/internal/dev/browsertest"
	"github.com/conform/conform/internal/display"
	"github.com/conform/conform/internal/suite/result"
)

func TestPageOfAHostileTarget(t *testing.T) {
	r := hostileRun(t)
	if totals := junitTotalsOf(t, r); totals.Failures != r.Summary.Failed || totals.Errors != r.Summary.Errored {
		t.Errorf("JUnit counts %+v of %s", totals, r.Summary)
	}
	p := browsertest.Open(t, []byte(rendered(t, "html", r)))
	p.CheckLooks("run-hostile")
	if got := p.Texts("h2")[0]; got != "Likely causes" {
		t.Errorf("the page opens with %q", got)
	}
	if got := p.Text(".facts"); !strings.Contains(got, `"'></title>`) || !strings.Contains(got, r.Suite.Digest) {
		t.Errorf("the facts lack the target's name or the digest:\n%s", got)
	}
	if n := browsertest.Eval[int](p, `document.querySelectorAll("main script, main img, main style").length`); n > 0 {
		t.Errorf("the target made %d elements", n)
	}

	p.Focus(".cause a")
	p.Press(browsertest.Enter)
	if got, want := p.Text("#cases output"), fmt.Sprintf("%d of %d", r.Causes[0].Cases, len(r.Results)); got != want {
		t.Errorf("the first cause's link gives %q, want %q", got, want)
	}
	p.Focus(`#rules a[data-search="rule:A1;"]`)
	p.Press(browsertest.Enter)
	if rules := p.Texts("#cases code + .muted"); len(rules) == 0 || slices.ContainsFunc(rules, func(s string) bool { return !slices.Contains(strings.Fields(s), "A1") }) {
		t.Errorf("the link of A1 lists cases of %q", rules)
	}

	p.Load([]byte(rendered(t, "html", r)))
	p.Focus("#cases input")
	p.Press("errored" + browsertest.Tab + browsertest.Tab + browsertest.Enter)
	if got, want := p.Text("#cases details[open]"), display.Text(browsertest.Hostile[:60]); !strings.Contains(got, want) {
		t.Errorf("the first errored case, opened by keyboard, shows %q", got)
	}

	for _, reports := range [][]*result.Report{{editedRun(browsertest.Hostile)}, {editedRun(browsertest.Hostile), editedRun(browsertest.Hostile)}} {
		p.Load([]byte(rendered(t, "html", reports...)))
		p.CheckLooks(fmt.Sprint("run-edited-", len(reports)))
	}
}

func TestByteView(t *testing.T) {
	p := browsertest.Open(t, nil)
	for _, c := range []struct {
		expected, got string
		marked        []string // on each side: the character, the byte and its ASCII
	}{
		{`{"a":"é"}`, `{"a":"è"}`, []string{"<U+00E9>", "a9", "·", "<U+00E8>", "a8", "·"}},
		{`{}`, "{}\n", []string{"<end>", "<U+000A>", "0a", "·"}},
		{strings.Repeat("x", 99) + "<b>", strings.Repeat("x", 99) + "\xff", []string{"<", "3c", "<", "<0xFF>", "ff", "·"}},
	} {
		r := runOf("x", result.Failed)
		r.Results[0].Mismatch = result.NewMismatch(c.expected, c.got)
		p.Load([]byte(rendered(t, "html", r)))
		p.Focus("#cases summary")
		p.Press(browsertest.Enter)
		if got := p.Texts("mark"); !slices.Equal(got, c.marked) {
			t.Errorf("%q against %q marks %q, want %q", c.expected, c.got, got, c.marked)
		}
	}
	const level = `new Set([...document.querySelectorAll(".side")].map(e => e.offsetTop)).size == 1`
	if !browsertest.Eval[bool](p, level) {
		t.Error("the two sides are not side by side")
	}
}

func TestComparisonPage(t *testing.T) {
	before, after := runOf("x", result.Passed, result.Failed, result.Failed), runOf("x", result.Errored, result.Passed, result.Skipped)
	p := browsertest.Open(t, []byte(rendered(t, "html", before, after, runOf("y", result.Passed, result.Passed, result.Passed))))
	p.CheckLooks("comparison")
	for selector, want := range map[string][]string{
		".verdict > strong":            {"Failed", "Failed", "Conformant"},
		".changes .tag, .changes code": {"Broke", "a", "No longer judged", "c", "Fixed", "b"},
		"#rules .tag":                  {"2 of 3 wrong", "1 of 2 wrong", "3 passed"},
	} {
		if got := p.Texts(selector); !slices.Equal(got, want) {
			t.Errorf("%s = %q, want %q", selector, got, want)
		}
	}
}
