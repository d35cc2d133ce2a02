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
	one.Target.Unclaimed, one.Date, one.Profiles = []string{"verify"}, "2026-10-31", []string{"graph-v2"}
	one.Target.As, one.Target.TrimNewline, one.Target.NotJudged = "encode_graph", true, []string{"hashes"}
	for _, format := range Formats.Names() {
		texts := []string{rendered(t, format, concluded(one))}
		if format != "junit" {
			texts = append(texts, rendered(t, format, other, one))
		}
		for i, text := range texts {
			for _, want := range []string{"first-target", "2.5", "encode_graph", "verify", "1.7", "d1635d", "2026-10-31", "graph-v2", "newline", "hashes"} {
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

func junitTotalsOf(t *testing.T, r *result.Report) junitTotals {
	t.Helper()
	var root struct {
		Suite junitTotals `xml:"testsuite"`
	}
	if err := xml.Unmarshal([]byte(rendered(t, "junit", r)), &root); err != nil {
		t.Fatal(err)
	}
	return root.Suite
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

// profileRun is a run that earned the profiles that it was asked for.
func profileRun(name string, profiles ...string) *result.Report {
	r := runOf(name, result.Passed)
	r.Complete, r.Requested, r.Profiles = false, profiles, profiles
	for _, p := range profiles {
		r.Standings = append(r.Standings, result.Standing{Name: p, Status: result.ProfileEarned, Extensions: []string{"float"}, Unclaimed: []string{"opaque"}})
	}
	return concluded(r)
}

func TestEarnedProfilesAreNamedWithTheVerdict(t *testing.T) {
	r := profileRun("x", "writer-v3")
	for _, format := range []string{"text", "junit", "markdown", "html", "svg"} {
		text := rendered(t, format, r)
		if !strings.Contains(text, "conformant: writer-v3, suite 1.7") || format != "svg" && !strings.Contains(text, "not claimed: opaque") {
			t.Errorf("%s does not name the profile and its extensions:\n%.2000s", format, text)
		}
	}
	if badge := rendered(t, "svg", r, runOf("y", result.Passed)); !strings.Contains(badge, "2 of 2 runs conformant in their profiles<") {
		t.Errorf("a profile passes for the whole suite:\n%s", badge)
	}
}

func TestMatrixOfProfiles(t *testing.T) {
	one, other := profileRun("x", "encoder", "writer-v3"), profileRun("y", "writer-v3")
	other.Standings[0].Status = result.ProfileFailed
	for format, row := range map[string]string{
		"text":     `(?m)^encoder +earned +not run\n(.*\n){2}writer-v3 +earned +failed$`,
		"markdown": "`writer-v3` \\| ✅ earned \\| ❌ failed",
		"html":     `>writer-v3</th>.*>earned<.*>failed<`,
		"json":     `(?s)"profile": "encoder",.*"earned".*null.*"profile": "writer-v1"`,
	} {
		if text := rendered(t, format, one, other); !regexp.MustCompile(row).MatchString(text) {
			t.Errorf("%s does not match %s:\n%.1500s", format, row, text)
		}
	}
}

func TestARequestIsWholeWhenItsCaseRunsAlone(t *testing.T) {
	request := strings.Repeat("x", 5000)
	for _, r := range []*result.Report{runOf("x", result.Failed), runOf("x", result.Failed, result.Passed)} {
		r.Results[0].Request = request
		if whole := strings.Contains(rendered(t, "text", r), request); whole != (len(r.Results) == 1) {
			t.Errorf("among %d cases, whole = %v", len(r.Results), whole)
		}
	}
}

func TestEditedRunsStayText(t *testing.T) {
	r := editedRun(browsertest.Hostile + "\xff\uffff")
	for format, text := range map[string]string{
		"text": rendered(t, "text", r), "junit": rendered(t, "junit", r), "svg": rendered(t, "svg", r), "html": rendered(t, "html", r), "markdown": rendered(t, "markdown", r),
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
	for _, format := range []string{"text", "json", "markdown", "html"} {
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
