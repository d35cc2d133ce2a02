package report

import (
	"encoding/xml"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"

	"github.com/conform/conform/internal/dev/browsertest"
	"github.com/conform/conform/internal/suite"
	"github.com/conform/conform/internal/suite/result"
)

func TestEveryFormatNamesItsRuns(t *testing.T) {
	one, other := runOf("first-target", result.Passed), runOf("second-target", result.Failed)
	one.Target.Unclaimed = []string{"verify"}
	for _, format := range append(Names(), "svg") {
		texts := []string{rendered(t, format, concluded(one))}
		if format != "junit" {
			texts = append(texts, rendered(t, format, other, one))
		}
		for i, text := range texts {
			for _, want := range []string{"first-target", "2.5", "encode_graph", "verify", "1.7", "d1635d"} {
				if !strings.Contains(text, want) {
					t.Errorf("%s of %d runs lacks %q", format, i+1, want)
				}
			}
		}
	}
}

type junitTotals struct {
	Tests    int `xml:"tests,attr"`
	Failures int `xml:"failures,attr"`
	Errors   int `xml:"errors,attr"`
	Skipped  int `xml:"skipped,attr"`
}

func junitTotalsOf(t *testing.T, r *result.Report) (totals junitTotals) {
	t.Helper()
	if err := xml.Unmarshal([]byte(rendered(t, "junit", r)), &totals); err != nil {
		t.Fatal(err)
	}
	return totals
}

func TestJUnitCountsTheCases(t *testing.T) {
	got := junitTotalsOf(t, runOf("x", result.Passed, result.Failed, result.Errored, result.Skipped, result.KnownFailure))
	if want := (junitTotals{5, 1, 1, 2}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestVerdictShowsInEveryFormat(t *testing.T) {
	unmet, givenUp, filtered := runOf("conformant", result.Passed), runOf("conformant", result.Passed), runOf("conformant", result.Passed)
	unmet.Problems = []string{"diff is required"}
	givenUp.Verdict, givenUp.Conclusion = result.Incomplete, "given up"
	filtered.Filters = []string{"--rule V4"}
	for _, c := range []struct {
		*result.Report
		heading, tone, badge string
	}{
		{runOf("x", result.Passed), "✅ Conformant", "good", "conformant"},
		{concluded(filtered), "⚠️ Partial", "warn", "partial, 1 of 1 passed"},
		{runOf("conformant", result.Passed, result.KnownFailure), "⚠️ Partial", "warn", "partial, 1 known failure"},
		{runOf("conformant", result.Passed, result.Errored), "❌ Failed", "bad", "1 of 2 failed"},
		{concluded(unmet), "❌ Failed", "bad", "failed"},
		{givenUp, "❌ Incomplete", "bad", "incomplete"},
		{runOf("conformant", result.Skipped), "❌ Incomplete", "bad", "incomplete"},
	} {
		if totals := junitTotalsOf(t, c.Report); (totals.Failures+totals.Errors > 0) != (c.tone == "bad") {
			t.Errorf("%s: JUnit counts %+v", c.Conclusion, totals)
		}
		for format, want := range map[string]string{"markdown": "## " + c.heading, "html": `class="verdict ` + c.tone, "svg": ">" + c.badge + "</text>"} {
			if got := rendered(t, format, c.Report); !strings.Contains(got, want) {
				t.Errorf("%s: %s lacks %q", c.Conclusion, format, want)
			}
		}
		both := rendered(t, "svg", runOf("x", result.Passed), c.Report)
		if strings.Contains(both, "conformant</text>") != (c.tone == "good") || !strings.Contains(both, badgeColours[c.tone]) {
			t.Errorf("%s: beside a conformant run, the badge is\n%s", c.Conclusion, both)
		}
	}
}

func TestEditedRunsStayText(t *testing.T) {
	r := editedRun(browsertest.Hostile + "\xff\uffff")
	for format, text := range map[string]string{
		"junit": rendered(t, "junit", r), "svg": rendered(t, "svg", r), "html": rendered(t, "html", r), "markdown": rendered(t, "markdown", r),
		"text of two": rendered(t, "text", r, r), "html of two": rendered(t, "html", r, r), "markdown of two": rendered(t, "markdown", r, r),
	} {
		if strings.ContainsAny(text, "\x00\x1b\r\u202e\uffff") || !utf8.ValidString(text) {
			t.Errorf("%s holds a raw control character", format)
		}
		if format == "junit" || format == "svg" {
			if err := xml.Unmarshal([]byte(text), new(struct{})); err != nil {
				t.Errorf("%s: %v", format, err)
			}
		}
	}
}

func TestChanges(t *testing.T) {
	const p, f, e, k, s = result.Passed, result.Failed, result.Errored, result.KnownFailure, result.Skipped
	for _, c := range []struct {
		before, after result.Status
		want          string
	}{
		{p, f, "Broke"}, {p, e, "Broke"}, {p, k, "Broke"},
		{f, p, "Fixed"}, {e, p, "Fixed"}, {k, p, "Fixed"},
		{f, k, "Still wrong"}, {k, e, "Still wrong"},
		{p, s, "No longer judged"}, {f, s, "No longer judged"}, {k, absent, "No longer judged"}, {p, absent, "No longer judged"},
		{s, f, "Newly judged, and wrong"}, {absent, k, "Newly judged, and wrong"},
		{s, p, "Newly judged, and passed"}, {absent, p, "Newly judged, and passed"},
		{p, p, ""}, {s, s, ""}, {s, absent, ""}, {absent, s, ""},
	} {
		changes := compare([]Saved{{"", runOf("x", c.before)}, {"", runOf("other", p)}, {"", runOf("x", c.after)}}).changes
		if len(changes) != 1 || changes[0].From != 0 || changes[0].To != 2 {
			t.Fatalf("changes = %+v, want one from the first run to the third", changes)
		}
		got := ""
		for _, g := range changes[0].Groups() {
			got += strings.Repeat(g.Word, len(g.Cases))
		}
		if got != c.want {
			t.Errorf("%s, then %s: %q, want %q", c.before, c.after, got, c.want)
		}
	}
}

func TestOtherSuitesAreWarnedOf(t *testing.T) {
	one, other := runOf("x", result.Passed), runOf("y", result.Passed)
	other.Suite.Digest = "07e4"
	for format := range comparisonFormats {
		const warning = "suite digests of runs 1 and 2 differ"
		if !strings.Contains(rendered(t, format, one, other), warning) || strings.Contains(rendered(t, format, one, one), warning) {
			t.Errorf("%s must warn if and only if the digests differ", format)
		}
	}
}

func TestRulesAreThoseOfTheFormat(t *testing.T) {
	spec, err := os.ReadFile("../../../docs/format.md")
	if err != nil {
		t.Fatal(err)
	}
	var want, got []string
	for _, match := range regexp.MustCompile(`(?m)^[-|] \*\*([A-Z]\d+)\*\*`).FindAllSubmatch(spec, -1) {
		want = append(want, string(match[1]))
	}
	for rule := range suite.Rules {
		got = append(got, rule)
	}
	slices.SortFunc(got, compareRuleIDs)
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}
