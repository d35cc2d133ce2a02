package report

import (
	"bytes"
	"encoding/json"
	"encoding/xml"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/conform/conform/internal/dev/browsertest"
	"github.com/conform/conform/internal/dev/recordtest"
	"github.com/conform/conform/internal/dev/testenv"
	"github.com/conform/conform/internal/records/audit"
	"github.com/conform/conform/reference/canonical"
)

// render audits for real. If edit is not nil, it changes each result on its way
// to the report, to give it text that no file system would take as a name.
func written(t *testing.T, format string, o audit.Options, edit func(*audit.Result)) []byte {
	t.Helper()
	o.Jobs, o.MaxBytes = 2, 1<<30
	o.FS = recordtest.Host{}
	a, err := audit.New(o)
	if err != nil {
		t.Fatal(err)
	}
	var out bytes.Buffer
	report := New(a, Output{W: &out, Format: format})
	s, err := a.Run(t.Context(), func(r *audit.Result) error {
		if edit != nil {
			edit(r)
		}
		return report.Add(r)
	})
	if err != nil {
		t.Fatal(err)
	}
	if edit != nil {
		a.Paths = []string{browsertest.Hostile}
		s.PassedOver = append(s.PassedOver, audit.PassedOver{Path: browsertest.Hostile, Reason: browsertest.Hostile})
	}
	if err := report.Finish(s); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

func write(t *testing.T, name string, data []byte) {
	if err := os.WriteFile(name, data, 0o666); err != nil {
		t.Fatal(err)
	}
}

// damagedExample enters a copy of the example archive in which the last file
// but one was changed, and another is gone.
func damagedExample(t *testing.T) audit.Options {
	example := os.DirFS(filepath.Join(testenv.Root(t), "examples", "archive"))
	t.Chdir(t.TempDir())
	if err := os.CopyFS("archive", example); err != nil {
		t.Fatal(err)
	}
	data, _ := os.ReadFile("archive/records/2026-09-01.json")
	write(t, "archive/records/2026-09-01.json", append(data, '\n'))
	os.Remove("archive/records/2026-03-01.json")
	os.Remove("archive/records/2026-03-01.json.sig")
	return audit.Options{Paths: []string{"archive"}, Sums: []string{"archive/SHA256SUMS"}, Keys: []string{"archive/keys/ml-dsa-87.pem", "archive/keys/ed25519.pem"}}
}

const hostile = browsertest.Hostile + "\x7f\u009b\U000E0041\xff"

func makeHostile(r *audit.Result) {
	r.Path, r.Source.File = hostile+r.Path, hostile
	if r.Findings != nil {
		r.Findings.Window = hostile
	}
	if r.Signer != nil {
		r.Signer = &audit.Key{File: hostile}
	}
	if !r.OK() {
		r.Message, r.Differences = hostile, []string{hostile}
	}
}

func TestHostileTextIsEscapedInEveryFormat(t *testing.T) {
	o := damagedExample(t)
	for _, format := range Formats.Names() {
		out := string(written(t, format, o, makeHostile))
		if strings.ContainsAny(out, "\x00\x1b\r\x7f\u009b\u202e\U000E0041") || !utf8.ValidString(out) || !strings.Contains(out, "alert(1)") {
			t.Errorf("%s has a raw control character, or lost the text:\n%q", format, out)
		}
	}
}

func TestJSONIsALineForEachResult(t *testing.T) {
	var codes []string
	for line := range bytes.Lines(written(t, "json", damagedExample(t), makeHostile)) {
		var r jsonLine
		if err := json.Unmarshal(line, &r); err != nil || r.Format != 1 || r.HashSource != "--sums" || r.OK != (r.Code == "") {
			t.Fatalf("%s: %v", line, err)
		}
		if !strings.HasPrefix(r.Path, hostile[:len(hostile)-1]+"<0xFF>") {
			t.Errorf("the path came back as %q", r.Path)
		}
		codes = append(codes, r.Code)
	}
	if got := strings.Join(codes, ","); got != ",,,hash,,,,missing" {
		t.Errorf("codes %s", got)
	}
}

func TestJUnitHasFailuresFirst(t *testing.T) {
	var suites struct {
		Tests    int `xml:"tests,attr"`
		Failures int `xml:"failures,attr"`
		Cases    []struct {
			Failure struct {
				Type string `xml:"type,attr"`
			} `xml:"failure"`
		} `xml:"testsuite>testcase"`
	}
	if err := xml.Unmarshal(written(t, "junit", damagedExample(t), makeHostile), &suites); err != nil {
		t.Fatal(err)
	}
	if got := fmt.Sprint(suites); got != "{8 2 [{{hash}} {{missing}} {{}} {{}} {{}} {{}} {{}} {{}}]}" {
		t.Errorf("got %s", got)
	}
}

func TestTextFoldsLinesThatFailAlike(t *testing.T) {
	o := damagedExample(t)
	data, _ := os.ReadFile("archive/records/2026-10.jsonl")
	write(t, "archive/records/2026-10.jsonl", bytes.TrimSpace(data))
	out := string(written(t, "text", o, nil))
	if !strings.Contains(out, "and the same for the next 2 lines") || !strings.Contains(out, "3 passed, 5 failed") {
		t.Error(out)
	}
}

func TestPage(t *testing.T) {
	o := damagedExample(t)
	p := browsertest.Open(t, written(t, "html", o, nil))
	p.CheckLooks("audit-few")
	for selector, want := range map[string]string{
		"#verdict": "1 record failed its checks", "#checked": "the other 6 passed", "#failures": "a final newline was added",
		"#inputs": "ML-DSA-87, fingerprint", "#passes": "sha256:bbf51854f612", "#chart": "not a timeline",
	} {
		if got := p.Text(selector); !strings.Contains(got, want) {
			t.Errorf("%s lacks %q:\n%s", selector, want, got)
		}
	}
	widths := browsertest.Eval[string](p, `[...document.querySelectorAll("#chart rect.bad")].map(r => r.getAttribute("width")).join()`)
	if widths != "100%,33.33%,33.33%" { // the records have 1, 3 and 1 undeclared edges
		t.Errorf("bars of widths %s", widths)
	}
	p.Focus("#passes input")
	if p.Press("2026-10-02"); p.Count("#passes tbody tr") != 1 {
		t.Errorf("a search for one window shows:\n%s", p.Text("#passes tbody tr"))
	}

	p.Load(written(t, "html", o, makeHostile))
	p.CheckLooks("audit-hostile")
	if n := browsertest.Eval[int](p, `document.querySelectorAll("main img, main script").length`); n > 0 {
		t.Errorf("hostile text made %d elements", n)
	}
	if got := p.Text("#failures"); !strings.Contains(got, "<script>alert(1)</script>") || !strings.Contains(got, "<U+202E>") {
		t.Errorf("hostile text is not shown as text:\n%s", got)
	}

	p.Load(written(t, "html", audit.Options{Paths: []string{"archive/keys"}}, nil))
	if got := p.Text("#verdict"); !strings.Contains(got, "Incomplete") || !strings.Contains(got, "No record found") {
		t.Errorf("the verdict on no record is %q", got)
	}
}

// drifting returns a line with a record of so many undeclared edges, and changed signs.
func drifting(t *testing.T, hour, undeclared, changed int) []byte {
	var edges []recordtest.Edge
	for i := range undeclared + changed {
		edges = append(edges, recordtest.Edge{"s/server", fmt.Sprint("s/tool/", i)})
	}
	return append(recordtest.Record{Window: canonical.Object{"hour": hour}, Undeclared: edges[changed:], Changed: edges[:changed]}.Bytes(t), '\n')
}

func TestPageOfThousandsShowsTheOneBadHour(t *testing.T) {
	t.Chdir(t.TempDir())
	var log []byte
	for hour := range 3000 {
		undeclared := hour / 200 % 5
		if hour == 1777 {
			undeclared = 23
		}
		log = append(log, drifting(t, hour, undeclared, hour/1100)...)
	}
	write(t, "hourly.jsonl", log)
	p := browsertest.Open(t, written(t, "html", audit.Options{Paths: []string{"."}, NoHash: true}, nil))
	p.CheckLooks("audit-thousands")
	if bars := p.Texts("#chart .rank"); len(bars) != maxBars || strings.Join(strings.Fields(bars[0]), " ") != "hourly.jsonl:1778 24 edges" {
		t.Errorf("the bars are %q", bars)
	}
	if got := p.Text("#verdict.warn"); !strings.Contains(got, "Passed, with exceptions") || !strings.Contains(got, "waived by --no-hash") {
		t.Errorf("the banner is %q", got)
	}
	if got := p.Text("#unchecked"); !strings.Contains(got, "integrity was not checked for 3000 records") {
		t.Errorf("the verdict is %q", got)
	}
}

func TestALongListSaysWhatItLeavesOut(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, "l.jsonl", bytes.Repeat([]byte("x\n"), maxRows+7))
	if out := written(t, "html", audit.Options{Paths: []string{"."}}, nil); !bytes.Contains(out, []byte("leaves out the other 7.")) {
		t.Error("the page does not say so")
	}
}
