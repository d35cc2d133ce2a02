package report

import (
	"bytes"
	"crypto/ed25519"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"golang.org/x/text/encoding/unicode"

	"github.com/conform/conform/internal/dev/recordtest"
	"github.com/conform/conform/internal/dev/testenv"
	"github.com/conform/conform/internal/records/audit"
	"github.com/conform/conform/internal/records/history"
	"github.com/conform/conform/internal/records/outline"
)

var exampleKey = ed25519.NewKeyFromSeed(make([]byte, ed25519.SeedSize))

// deliver writes a signed log for each word, such as "shop:.xq-", in a folder of
// that server's name. Each character is a day: clean, with drift, quiet, or missing.
func deliver(t *testing.T, folder, logs string) audit.Options {
	write(t, "key.pub", fmt.Appendf(nil, "%x", exampleKey.Public()))
	for log := range strings.FieldsSeq(logs) {
		server, days, _ := strings.Cut(log, ":")
		edge := []recordtest.Edge{{server + "/a", server + "/b"}}
		var lines, signatures []byte
		for day, char := range days {
			if r, isThere := map[rune]recordtest.Record{'.': {Agreed: edge}, 'x': {Undeclared: edge}, 'q': {}}[char]; isThere {
				r.Window = nthDay(day)
				lines, signatures = fmt.Appendf(lines, "%s\n", r.Bytes(t)), fmt.Appendf(signatures, "%x\n", ed25519.Sign(exampleKey, r.Bytes(t)))
			}
		}
		if err := os.MkdirAll(filepath.Join(folder, server), 0o777); err != nil {
			t.Fatal(err)
		}
		write(t, filepath.Join(folder, server, "log.jsonl"), lines)
		write(t, filepath.Join(folder, server, "log.jsonl.sig"), signatures)
	}
	return audit.Options{Paths: []string{folder}, Keys: []string{"key.pub"}}
}

func TestAgainstAnEarlierPaper(t *testing.T) {
	type options = history.Options
	for _, c := range []struct {
		why, then, now string
		before, after  options
		want           string
	}{
		{"more days, under other paths", "shop:.x crm:q.", "shop:.x.. crm:q..q", options{}, options{}, ""},
		{"drift written away", "shop:.x. crm:...", "shop:... crm:...", options{}, options{}, "rewritten 2"},
		{"a last day, which leaves no gap", "shop:...", "shop:..", options{}, options{}, "vanished 3"},
		{"a whole series", "shop:. crm:.", "shop:.", options{}, options{}, "vanished 1"},
		{"another server on the same days", "shop:. crm:.", "shop:. web:.", options{}, options{}, "vanished 1"},
		{"another's quiet day has the same bytes", "shop:.q crm:.q", "shop:.q crm:.", options{}, options{}, "vanished 2"},
		{"before the period", "shop:xx..", "shop:-...", options{}, options{From: "2026-01-03"}, ""},
		{"on its first day", "shop:xx..", "shop:-...", options{}, options{From: "2026-01-02"}, "rewritten 2"},
		{"after it", "shop:..xx", "shop:...", options{}, options{To: "2026-01-02"}, ""},
		{"on its last day", "shop:..xx", "shop:...", options{}, options{To: "2026-01-03"}, "rewritten 3"},
		{"a paper that failed", "shop:x-.", "shop:...", options{}, options{}, "rewritten 1"},
		{"folders have other names now", "shop:.q crm:.q", "shop:.q crm:.q", options{SeriesBy: "folder"}, options{SeriesBy: "folder"}, ""},
		{"and still hide nothing", "shop:xq crm:.q", "shop:.q crm:.", options{SeriesBy: "folder"}, options{SeriesBy: "folder"}, "rewritten 1, vanished 2"},
		{"series of another kind", "shop:.x", "shop:.x", options{SeriesBy: "none"}, options{}, ""},
		{"hide nothing either", "shop:.x.", "shop:..", options{}, options{SeriesBy: "none"}, "rewritten 2, vanished 3"},
		{"quiet days that have a server now", "shop:qq", "shop:qq.", options{}, options{}, ""},
	} {
		t.Chdir(t.TempDir())
		write(t, "paper.json", renderHistory(t, "json", deliver(t, "then", c.then), c.before))
		c.after.Previous = "paper.json"
		h, _, err := runHistory(t, "html", deliver(t, "now", c.now), c.after)
		if err != nil {
			t.Fatalf("%s: %v", c.why, err)
		}
		var got []string
		for f := range h.Findings() {
			if f.Kind.Fails() {
				got = append(got, fmt.Sprint(f.Kind, " ", f.Start.Day()))
			}
		}
		slices.Sort(got)
		if strings.Join(got, ", ") != c.want || (h.Verdict() == "passed") != (c.want == "") {
			t.Errorf("%s: %s with %q, want %q", c.why, h.Verdict(), got, c.want)
		}
	}
}

func TestAPaperThatCouldHideSomethingIsRefused(t *testing.T) {
	t.Chdir(t.TempDir())
	o := deliver(t, "then", "shop:..")
	paper := string(renderHistory(t, "json", o, history.Options{}))
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(paper)
	made := func(o audit.Options, w outline.Windows) string {
		return string(renderHistory(t, "json", o, history.Options{Windows: w}))
	}
	for _, c := range []struct{ why, paper, want string }{
		{"as PowerShell saves it", wide, ""},
		{"of 0.2.0", `{"format":1,"findings":[],"edges":[]}`, "run this version on the earlier delivery"},
		{"cut after a record", paper[:strings.LastIndex(paper, `,{"series"`)], "cut short"},
		{"empty", "", "cut short"},
		{"two in one file", paper + paper, "after top-level value"},
		{"of a later format", strings.Replace(paper, `"format":1`, `"format":2`, 1), "format 2"},
		{"without a digest", strings.Replace(paper, `"digest"`, `"sum"`, 1), "lacks its window or its digest"},
		{"verify's", string(written(t, "json", o, nil)), "not the JSON report of a history"},
		{"the page", string(renderHistory(t, "html", o, history.Options{})), "not the JSON report of a history"},
		{"made without the key", made(audit.Options{Paths: o.Paths}, outline.Windows{}), "incomplete"},
		{"with no record placed", made(o, outline.Windows{Unix: "s"}), "lists no record"},
		{"with other windows", made(o, outline.Windows{EndAt: "/started_at"}), "in the same way"},
	} {
		write(t, "paper.json", []byte(c.paper))
		if _, _, err := runHistory(t, "text", o, history.Options{Previous: "paper.json"}); (err == nil) != (c.want == "") || err != nil && !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, want %q", c.why, err, c.want)
		}
	}
}

func TestAQuietDayNeedsAKeyOfItsSeries(t *testing.T) {
	t.Chdir(t.TempDir())
	o := deliver(t, "year", "shop:.q. crm:.q.")
	write(t, "ring.json", []byte(`{"format":1,"keys":[{"file":"key.pub","servers":["shop"]},
		{"file":"key.pub","servers":["crm"],"until":"2026-01-01"},{"file":"key.pub","servers":["crm"],"from":"2026-01-03"}]}`))
	o.Keyring = "ring.json"
	h, out, err := runHistory(t, "json", o, history.Options{})
	if err != nil || h.summary.Failed != 1 || h.summary.Passed != 5 || h.Counts[history.Gap] != 1 || !bytes.Contains(out, []byte(`log.jsonl","line":2,"ok":false,"code":"keyring"`)) {
		t.Errorf("%v: %s", err, out)
	}
}

func TestAKeyringThatPlansAStandInLeavesNoFinding(t *testing.T) {
	t.Chdir(t.TempDir())
	o := deliver(t, "year", "shop:..-..")
	standIn := ed25519.NewKeyFromSeed(bytes.Repeat([]byte{1}, ed25519.SeedSize))
	record := recordtest.Record{Window: nthDay(2), Agreed: []recordtest.Edge{{"shop/a", "shop/b"}}}.Bytes(t)
	write(t, "year/r.json", record)
	write(t, "year/r.json.sig", ed25519.Sign(standIn, record))
	write(t, "stand-in.pub", fmt.Appendf(nil, "%x", standIn.Public()))
	o.Keyring = "ring.json"
	for entries, want := range map[string]string{
		`{"file":"key.pub","until":"2026-01-02"},{"file":"key.pub","from":"2026-01-04"}`: "",
		`{"file":"key.pub"}`: "stand-in.pub signs out of turn: 1 record of 2026-01-03, amid those of key.pub",
	} {
		write(t, "ring.json", []byte(`{"format":1,"keys":[{"file":"stand-in.pub"},`+entries+`]}`))
		h, _, err := runHistory(t, "text", o, history.Options{})
		if err != nil {
			t.Fatal(err)
		}
		got := ""
		for f := range h.Findings() {
			got += f.Message()
		}
		if got != want || h.Verdict() != "passed" {
			t.Errorf("%s: %s with %q, want %q", entries, h.Verdict(), got, want)
		}
	}
}

func TestARecordThatCannotBeCheckedIsNoGap(t *testing.T) {
	t.Chdir(t.TempDir())
	o := audit.Options{Paths: deliver(t, "year", "shop:..q.").Paths}
	h, out, err := runHistory(t, "text", o, history.Options{From: "2026-01-01", To: "2026-01-04", Expect: []string{"shop"}})
	if err != nil || h.Verdict() != "incomplete" || len(h.Counts) > 0 || bytes.Contains(out, []byte("no gap")) {
		t.Errorf("%v: %s", err, out)
	}
}

func TestTheExampleFollowsTheSchemas(t *testing.T) {
	root, first := testenv.Root(t), filepath.Join(t.TempDir(), "paper.json")
	t.Chdir(filepath.Join(root, "examples", "year"))
	paper := renderHistory(t, "json", audit.Options{Paths: []string{"2025.zip"}, Keyring: "keyring.json"}, history.Options{Expect: []string{"crm"}})
	write(t, first, paper)
	next := renderHistory(t, "json", audit.Options{Paths: []string{"2026.zip"}, Keyring: "keyring.json"}, history.Options{Previous: first, From: "2025-11-30"})
	ring, _ := os.ReadFile("keyring.json")
	for _, c := range []struct{ schema, document, old, spoiled string }{
		{"history", string(paper), `"evidence_digest":"`, `"evidence_digest":"x`},
		{"history", string(next), `"kind":"rewritten"`, `"kind":"other"`},
		{"history", `{"format":1,"findings":[],"edges":[]}`, `"findings"`, `"verdict":"passed","findings"`},
		{"keyring", string(ring), `"until"`, `"untill"`},
	} {
		schema, err := jsonschema.NewCompiler().Compile(filepath.Join(root, "schemas", c.schema+".schema.json"))
		if err != nil {
			t.Fatal(err)
		}
		validate := func(text string) error {
			document, _ := jsonschema.UnmarshalJSON(strings.NewReader(text))
			return schema.Validate(document)
		}
		if err := validate(c.document); err != nil || validate(strings.Replace(c.document, c.old, c.spoiled, 1)) == nil {
			t.Errorf("%s: %v, or it takes %s", c.schema, err, c.spoiled)
		}
	}
}
