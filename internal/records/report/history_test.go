package report

import (
	"bytes"
	"crypto/sha256"
	"encoding/csv"
	"encoding/json"
	"encoding/xml"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/conform/conform/internal/dev/browsertest"
	"github.com/conform/conform/internal/dev/recordtest"
	"github.com/conform/conform/internal/dev/testenv"
	"github.com/conform/conform/internal/records/audit"
	"github.com/conform/conform/internal/records/history"
	"github.com/conform/conform/internal/records/keyring"
	"github.com/conform/conform/reference/canonical"
)

var newYear = time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)

// runHistory returns the history of the files that o names, and its report in one format.
func runHistory(t *testing.T, format string, o audit.Options, ho history.Options) (*History, []byte, error) {
	t.Helper()
	o.FS, o.Jobs, o.MaxBytes, ho.Now = recordtest.Host{}, 2, 1<<30, newYear.AddDate(1, 0, 0)
	if o.Keyring != "" {
		var err error
		if ho.Keyring, err = keyring.Use(&o, o.Keyring, ho.Windows); err != nil {
			t.Fatal(err)
		}
	}
	h, err := history.Start(&o, ho)
	if err != nil {
		return nil, nil, err
	}
	a, err := audit.New(o)
	if err != nil {
		t.Fatal(err)
	}
	defer a.Close()
	var out bytes.Buffer
	report := NewHistory(a, h, Output{W: io.Discard, Format: "json"}, Output{W: &out, Format: format}) // one must not disturb another
	s, err := a.Run(t.Context(), report.Add)
	if err == nil {
		err = report.Finish(s)
	}
	return report, out.Bytes(), err
}

func renderHistory(t *testing.T, format string, o audit.Options, ho history.Options) []byte {
	t.Helper()
	_, out, err := runHistory(t, format, o, ho)
	if err != nil {
		t.Fatal(err)
	}
	return out
}

// logOf enters a new folder that holds the records, and any other lines, as one log.
func logOf(t *testing.T, records []recordtest.Record, lines ...string) audit.Options {
	t.Chdir(t.TempDir())
	var log []byte
	for _, r := range records {
		log = append(append(log, r.Bytes(t)...), '\n')
	}
	write(t, "log.jsonl", append(log, strings.Join(lines, "\n")...))
	return audit.Options{Paths: []string{"log.jsonl"}, NoHash: true}
}

func nthDay(n int) canonical.Object { return recordtest.Window(newYear.AddDate(0, 0, n), day) }

// hostileLog has a gap, drift that is later declared, an unplaced record and a
// failed one, and text that tries to be markup wherever text can stand.
func hostileLog(t *testing.T) (audit.Options, history.Options) {
	const text = "=1+1" + browsertest.Hostile
	edge, dead := []recordtest.Edge{{text, text}}, []recordtest.Edge{{text, "dead"}}
	records := []recordtest.Record{
		{Window: nthDay(0), Undeclared: edge, Unused: dead}, {Window: nthDay(2), Agreed: edge},
		{Window: canonical.Object{"started_at": text}},
	}
	for _, r := range records {
		r.Window["host"] = text
	}
	o := logOf(t, records, "damaged")
	write(t, "left-out.json", nil)
	o.Paths, o.Exclude, o.Command = []string{"."}, []string{"left-out.json"}, []string{"conform", text}
	return o, history.Options{SeriesBy: "/host"}
}

func TestEveryFormatOfAHistoryTellsAllAsText(t *testing.T) {
	o, ho := hostileLog(t)
	for _, format := range Formats.Names() {
		out := renderHistory(t, format, o, ho)
		if bytes.ContainsAny(out, "\x00\x1b\r\u202e") || !utf8.Valid(out) {
			t.Errorf("%s has a raw control character:\n%q", format, out)
		}
		for _, want := range []string{"alert(1)", "gap", "unplaced", "drift_declared", "declaration_changed", "dead", "log.jsonl:3", "json", "left-out.json", "no-hash"} {
			if !bytes.Contains(out, []byte(want)) {
				t.Errorf("%s lacks %q", format, want)
			}
		}
	}
}

func TestJSONOfAHistory(t *testing.T) {
	edge := []recordtest.Edge{{"s/a", "s/b"}}
	records := []recordtest.Record{{Window: nthDay(0), Changed: edge}, {Window: nthDay(2), Changed: edge}}
	const want = `"findings":[{"kind":"gap","series":"s","paths":["log.jsonl:1","log.jsonl:2"],` +
		`"message":"no record covers 2026-01-02 (1 day)","fails":true,"start":"2026-01-01T23:59:59Z","end":"2026-01-03T00:00:00Z"}],` +
		`"edges":[{"series":"s","from":"s/a","to":"s/b","kind":"invoke","class":"changed_sign",` +
		`"first_seen":"2026-01-01T00:00:00Z","last_seen":"2026-01-03T00:00:00Z","records":2,"trend":"lasting",` +
		`"signs":[{"declared_sign":"hold","observed_sign":"allow"}]}],` +
		`"records":[{"series":"s","start":"2026-01-01T00:00:00Z","end":"2026-01-01T23:59:59Z","digest":"%x","path":"log.jsonl:1"},`
	got := string(renderHistory(t, "json", logOf(t, records), history.Options{}))
	if want := fmt.Sprintf(want, sha256.Sum256(records[0].Bytes(t))); !strings.Contains(got, want) || !strings.Contains(got, `"verdict":"failed"`) {
		t.Errorf("got  %swant %s", got, want)
	}

	var back struct{ Failed []jsonLine }
	out := renderHistory(t, "json", logOf(t, records[:1], "x", "y"), history.Options{})
	if err := json.Unmarshal(out, &back); err != nil || len(back.Failed) != 2 || back.Failed[1].Line != 3 || !bytes.Contains(out, []byte(`"findings":[]`)) {
		t.Errorf("%v: %s", err, out)
	}
}

func TestJUnitOfAHistoryFailsAsTheCommandDoes(t *testing.T) {
	drifting := recordtest.Record{Window: nthDay(0), Undeclared: []recordtest.Edge{{"s/a", "s/b"}}}
	envelopes := audit.Options{Paths: []string{filepath.Join(testenv.Root(t), "examples", "archive", "graphs")}, NoSignature: true}
	check := func(why string, o audit.Options, failOnDrift bool, failures, errors int) {
		var got struct {
			Tests    int `xml:"tests,attr"`
			Failures int `xml:"failures,attr"`
			Errors   int `xml:"errors,attr"`
		}
		err := xml.Unmarshal(renderHistory(t, "junit", o, history.Options{FailOnDrift: failOnDrift}), &got)
		if err != nil || got.Tests == 0 || got.Failures != failures || got.Errors != errors {
			t.Errorf("%s: %+v, %v", why, got, err)
		}
	}
	check("a downgrade and drift only inform", logOf(t, []recordtest.Record{drifting, {Window: nthDay(1), Version: 1}}), false, 0, 0)
	check("drift fails when asked", logOf(t, []recordtest.Record{drifting}), true, 1, 0)
	check("a duplicate, and a failed record", logOf(t, []recordtest.Record{drifting, drifting}, "x"), false, 2, 0)
	check("no diff record", envelopes, false, 0, 1)
}

func TestNoCellIsAFormula(t *testing.T) {
	audited := written(t, "csv", damagedExample(t), func(r *audit.Result) { r.Path, r.Message = "=1+1", "@A1" })
	o, ho := hostileLog(t)
	for _, c := range []struct {
		out  []byte
		rows int
	}{{audited, 9}, {renderHistory(t, "csv", o, ho), 10}} {
		rows, err := csv.NewReader(bytes.NewReader(c.out)).ReadAll()
		if err != nil || len(rows) != c.rows || !bytes.Contains(c.out, []byte("'=1+1")) {
			t.Errorf("%d rows (%v):\n%s", len(rows), err, c.out)
		}
		for _, cell := range slices.Concat(rows...) {
			if strings.IndexAny(cell, "=+-@") == 0 {
				t.Errorf("a spreadsheet would run %q", cell)
			}
		}
	}
}

// drawnAt returns where the lane with this label starts and ends, in percent of its width.
func drawnAt(p *browsertest.Page, label, selector string) string {
	return browsertest.Eval[string](p, fmt.Sprintf(`(box => [box.x, box.x + box.width].map(x => Math.round(x / 10)).join("-"))(
		[...document.querySelectorAll(".lane")].find(l => l.textContent.startsWith(%q)).querySelector(%q).getBBox())`, label, selector))
}

func TestPageOfAHistory(t *testing.T) {
	year := filepath.Join(testenv.Root(t), "examples", "year")
	edge := []recordtest.Edge{{"s/a", "s/b"}}
	few := logOf(t, []recordtest.Record{{Window: nthDay(0)}, {Window: nthDay(1), Undeclared: edge}, {Window: nthDay(9), Version: 1}})
	p := browsertest.Open(t, renderHistory(t, "html", few, history.Options{}))
	p.CheckLooks("history-few")
	for label, want := range map[string]string{"Records": "20-90", "Format version 3": "0-20", "Format version 1": "90-100", "s/a": "10-20"} {
		if got := drawnAt(p, label, ".spans:last-child"); got != want {
			t.Errorf("%s is drawn at %s%% of ten days, want %s%%", label, got, want)
		}
	}

	o, ho := hostileLog(t)
	p.Load(renderHistory(t, "html", o, ho))
	p.CheckLooks("history-hostile")
	if n := p.Count("main img, main script"); n > 0 || !strings.Contains(p.Text(".drift"), "<script>alert(1)</script>") {
		t.Errorf("hostile text made %d elements, and shows as %q", n, p.Text(".drift"))
	}
	if got := p.Text("#failures"); !strings.Contains(got, "log.jsonl:4") {
		t.Errorf("the failures are %q", got)
	}

	t.Chdir(year)
	o = audit.Options{Paths: []string{"2025.zip"}, Keys: []string{"old.pem", "new.pem"}}
	p.Load(renderHistory(t, "html", o, history.Options{From: "2025-01-01", To: "2025-12-31"}))
	p.CheckLooks("history-year")
	const sentence = "Failed\n\n2 stretches of time have no record, 1 record is there more than once and 1 period has records that disagree."
	if all := p.Text("main"); p.Text("#verdict") != sentence || strings.Contains(all, "2026-01-01") || !strings.Contains(p.Text(".lane.holes"), "2025-04-09") {
		t.Errorf("the page lacks its sentence or the date of a gap, or its year ends in January:\n%s", all)
	}
	if got := drawnAt(p, "Signed by new.pem", ".spans"); got != "50-100" || p.Count(".timeline") != 2 || p.Count("#findings .failure") != 8 {
		t.Errorf("the new key is drawn at %s%%, and the findings are\n%s", got, p.Text("#findings"))
	}
}

func TestPageOfManyRecordsStaysSmallAndShowsOneMissingHour(t *testing.T) {
	var records []recordtest.Record
	for hour := range 5000 {
		r := recordtest.Record{Window: recordtest.Window(newYear.Add(time.Duration(hour)*time.Hour), time.Hour)}
		if hour%3 == 0 {
			r.Undeclared = []recordtest.Edge{{"s/a", fmt.Sprint("s/", hour/200)}}
		}
		if hour != 1250 {
			records = append(records, r)
		}
	}
	page := renderHistory(t, "html", logOf(t, records), history.Options{})
	p := browsertest.Open(t, page)
	p.CheckLooks("history-thousands")
	if got := drawnAt(p, "Records", ".holes"); got != "25-25" || len(page) > 100_000 {
		t.Errorf("the gap is drawn at %s%%, in a page of %d bytes", got, len(page))
	}
}

func TestTicksAreRoundAndFit(t *testing.T) {
	start := time.Date(2025, 12, 30, 22, 10, 0, 0, time.UTC)
	for _, c := range []struct {
		end  time.Time
		want string
	}{
		{start, "22:10:00"},
		{start.Add(4 * time.Hour), "23:00,31 Dec,01:00"},
		{start.AddDate(0, 0, 3), "31 Dec,12:00,1 Jan,12:00,2 Jan,12:00"},
		{start.AddDate(1, 0, 0), "2026,Feb,Mar,Apr,May,Jun,Jul,Aug,Sep,Oct,Nov,Dec"},
		{start.AddDate(1, 4, 0), "Jan 2026,Mar 2026,May 2026,Jul 2026,Sep 2026,Nov 2026,Jan 2027,Mar 2027"},
		{start.AddDate(7000, 0, 0), "4000,6000,8000"},
	} {
		var labels []string
		for _, tick := range (axis{start, c.end}).ticks() {
			labels = append(labels, tick.Label)
		}
		if got := strings.Join(labels, ","); got != c.want {
			t.Errorf("up to %v: got %s, want %s", c.end, got, c.want)
		}
	}
}
