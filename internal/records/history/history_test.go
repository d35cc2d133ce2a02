package history

import (
	"fmt"
	"math/big"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/conform/conform/internal/dev/recordtest"
	"github.com/conform/conform/internal/records/audit"
	"github.com/conform/conform/reference/canonical"
	"github.com/conform/conform/verifier"
)

type (
	spec  = recordtest.Record
	edges = []recordtest.Edge
)

var (
	epoch      = time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)
	ab, bc, cd = recordtest.Edge{"s/a", "s/b"}, recordtest.Edge{"s/b", "s/c"}, recordtest.Edge{"s/c", "s/d"}
)

func at(second int) *time.Time { return new(epoch.Add(time.Duration(second) * time.Second)) }

// span is the window between two seconds, counted from the epoch.
func span(start, end int) canonical.Object {
	return canonical.Object{"started_at": FormatTime(*at(start)), "ended_at": FormatTime(*at(end))}
}

// nth is the nth of a row of windows.
func nth(n int) canonical.Object { return span(10*n, 10*n+10) }

// historyOf gives a history the records as an audit would, named "a", "b" and so
// on. If edit is not nil, it changes each result first.
func historyOf(t testing.TB, o Options, edit func(int, *audit.Result), records ...spec) *History {
	t.Helper()
	if o.StartAt == "" {
		o.StartAt, o.EndAt = "/started_at", "/ended_at"
	}
	h := New(o)
	for i, record := range records {
		data := record.Bytes(t)
		info, err := verifier.Check(data)
		if err != nil {
			t.Fatal(err)
		}
		r := &audit.Result{Path: string(rune('a' + i)), Info: info}
		if edit != nil {
			edit(i, r)
		}
		r.Inspected = h.Inspect(r, data)
		h.Add(r)
	}
	h.Finish()
	return h
}

// outline gives each finding as its kind, its records and its time in seconds.
func outline(h *History) string {
	var lines []string
	for f := range h.Findings() {
		line := fmt.Sprint(f.Kind, " ", strings.Join(f.Paths(), ""))
		if f.Kind.Fails() && f.Kind != Unplaced {
			line += fmt.Sprintf(" %v-%v", f.Start.Sub(epoch).Seconds(), f.End.Sub(epoch).Seconds())
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "; ")
}

func messages(h *History) (all string) {
	for f := range h.Findings() {
		all += f.Message() + "\n"
	}
	return all
}

func TestCoverage(t *testing.T) {
	// Each record is a start, an end, and then anything to make its bytes differ.
	type records = [][]int
	for _, c := range []struct {
		why      string
		from, to *time.Time
		records  records
		want     string
	}{
		{"the order of reading does not matter", nil, nil, records{{20, 30}, {0, 10}, {10, 20}}, ""},
		{"the slack forgives a second either way", nil, nil, records{{0, 9}, {10, 21}, {20, 30}}, ""},
		{"but not two", nil, nil, records{{0, 8}, {10, 22}, {20, 30}}, "gap ab 8-10; overlap bc 20-22"},
		{"a copy in the place of another", nil, nil, records{{0, 10}, {0, 10}, {20, 30}}, "gap ac 10-20; duplicate ab 0-10"},
		{"a conflict is not an overlap as well", nil, nil, records{{0, 10}, {0, 10, 1}}, "conflict ab 0-10"},
		{"three on one window, two of them the same", nil, nil, records{{0, 10}, {0, 10, 1}, {0, 10}}, "duplicate ac 0-10; conflict abc 0-10"},
		{"the same start is not the same window", nil, nil, records{{0, 20}, {0, 10}}, "overlap ba 0-10"},
		{"a long window covers the holes within it", nil, nil, records{{0, 100}, {10, 20}, {50, 60}, {100, 110}}, "overlap ab 10-20; overlap ac 50-60"},
		{"a gap starts where the long window ends", nil, nil, records{{0, 100}, {10, 20}, {150, 160}}, "gap ac 100-150; overlap ab 10-20"},
		{"an instant between two windows", nil, nil, records{{0, 10}, {10, 10}, {10, 20}}, ""},
		{"an instant does not fill a gap", nil, nil, records{{0, 10}, {15, 15}, {20, 30}}, "gap ab 10-15; gap bc 15-20"},
		{"an instant within a window", nil, nil, records{{0, 10}, {5, 5}}, "overlap ab 5-5"},
		{"a reversed window covers nothing", nil, nil, records{{0, 10}, {20, 10}, {20, 30}}, "unplaced b; gap ac 10-20"},
		{"a period beyond both ends", at(-10), at(50), records{{0, 10}, {10, 20}}, "gap a -10-0; gap b 20-50"},
		{"the slack holds at the ends", at(-1), at(21), records{{0, 10}, {10, 20}}, ""},
		{"the end is that of the longest window", nil, at(100), records{{0, 100}, {10, 20}}, "overlap ab 10-20"},
		{"only gaps within the period count", at(25), at(45), records{{0, 10}, {20, 30}, {50, 60}, {70, 80}}, "gap bc 30-45"},
		{"a period before every record", at(-30), at(-20), records{{0, 10}}, "gap a -30--20"},
		{"a period after every record", at(30), at(40), records{{0, 10}}, "gap a 30-40"},
		{"a period within a gap", at(30), at(40), records{{0, 10}, {50, 60}}, "gap ab 30-40"},
	} {
		var specs []spec
		for _, r := range c.records {
			window := span(r[0], r[1])
			window["other"] = len(r)
			specs = append(specs, spec{Window: window})
		}
		h := historyOf(t, Options{Slack: time.Second, From: c.from, To: c.to}, nil, specs...)
		if got := outline(h); got != c.want || h.Failed() != (c.want != "") {
			t.Errorf("%s: got %q (failed: %v), want %q", c.why, got, h.Failed(), c.want)
		}
	}
}

func TestOneWindowInTwoSpellingsIsAConflict(t *testing.T) {
	other := canonical.Object{"started_at": "2026-01-01T05:30:00.000+05:30", "ended_at": "2025-12-31T19:00:10-05:00"}
	if got := outline(historyOf(t, Options{}, nil, spec{Window: nth(0)}, spec{Window: other})); got != "conflict ab 0-10" {
		t.Error(got)
	}
}

func TestAFailedRecordLeavesAHole(t *testing.T) {
	h := historyOf(t, Options{}, func(i int, r *audit.Result) {
		if i == 1 {
			r.Code = "hash"
		}
	}, spec{Window: nth(0)}, spec{Window: nth(1), Undeclared: edges{ab}}, spec{Window: nth(2)}, spec{Window: nth(4)})
	const want = `no record covers 2026-01-01T00:00:10Z to 2026-01-01T00:00:20Z (10 seconds); b has a window there, but did not pass
no record covers 2026-01-01T00:00:30Z to 2026-01-01T00:00:40Z (10 seconds)
`
	if got := messages(h); got != want || h.Drifting() != 0 {
		t.Errorf("%d drifting edges, and\n%s", h.Drifting(), got)
	}
}

func TestTimes(t *testing.T) {
	huge, _ := new(big.Int).SetString(strings.Repeat("9", 40), 10)
	for _, c := range []struct {
		unix  string
		value any
		want  string
	}{
		{"", "2026-03-01T01:00:00+01:00", "2026-03-01T00:00:00Z"},
		{"", "2026-03-01t00:00:00.250z", "2026-03-01T00:00:00.25Z"},
		{"", "2026-03-01 00:00:00-00:00", "2026-03-01T00:00:00Z"},
		{"", "2026-03-01T00:00:00.1234567891234Z", "2026-03-01T00:00:00.123456789Z"},
		{"", "2016-12-31T23:59:60.5Z", "2017-01-01T00:00:00Z"},
		{"", "0001-01-01T00:00:00Z", "0001-01-01T00:00:00Z"},
		{"", "2026-03-01T00:00:00.000", "with a zone"},
		{"", "2026-03-01", "not an RFC 3339 time"},
		{"", "2026-02-30T00:00:00Z", "not an RFC 3339 time"},
		{"", strings.Repeat("ı", 10), "not an RFC 3339 time"}, // its capitals have fewer bytes
		{"", "9999-12-31T23:59:59-01:00", "outside the years"},
		{"", nil, "is null"},
		{"", 1772323200, "--unix s"},
		{"s", 1772323200, "2026-03-01T00:00:00Z"},
		{"s", -1, "1969-12-31T23:59:59Z"},
		{"ms", 1772323200500, "2026-03-01T00:00:00.5Z"},
		{"s", 1772323200500, "give --unix ms"},
		{"s", huge, "outside the years"},
		{"ms", new(big.Int).Neg(huge), "outside the years"},
		{"s", "2026-03-01T00:00:00Z", "a time is an integer"},
	} {
		window := canonical.Object{"a/b": []any{0, c.value}}
		h := historyOf(t, Options{StartAt: "/a~1b/1", EndAt: "/window/a~1b/1", Unix: c.unix}, nil, spec{Window: window})
		got := messages(h)
		if len(h.Series) > 0 {
			got = FormatTime(h.Series[0].Start)
		}
		if !strings.Contains(got, c.want) {
			t.Errorf("%v under --unix %q: got %q, want %q", c.value, c.unix, got, c.want)
		}
	}
}

func TestAGapOfCenturiesIsMeasured(t *testing.T) {
	early := canonical.Object{"started_at": "1026-01-01T00:00:00Z", "ended_at": "1026-01-01T00:00:00.75Z"}
	if got := messages(historyOf(t, Options{}, nil, spec{Window: early}, spec{Window: nth(0)})); !strings.Contains(got, "(365242 days 23 hours 59 minutes 59.25 seconds)") {
		t.Error(got)
	}
}

func TestSeries(t *testing.T) {
	for _, c := range []struct {
		why, by string
		record  spec
		want    string
	}{
		{"the first part of the ids", ByServer, spec{Unused: edges{ab}}, "s"},
		{"a call to another server", ByServer, spec{Undeclared: edges{{"s/a", "t/a"}}}, "s"},
		{"a call from another server", ByServer, spec{Agreed: edges{{"r/a", "s/a"}, ab}}, "s"},
		{"calls both ways have no one server", ByServer, spec{Agreed: edges{{"s/a", "t/a"}, {"t/a", "s/a"}}}, "several servers (s, t)"},
		{"two servers side by side", ByServer, spec{Agreed: edges{ab, {"t/a", "t/b"}}}, "several servers (s, t)"},
		{"no edges", ByServer, spec{}, "it has no edges"},
		{"a string", "/host", spec{Window: canonical.Object{"host": "h"}}, "h"},
		{"a number", "/host", spec{Window: canonical.Object{"host": 7}}, "7"},
		{"null", "/host", spec{Window: canonical.Object{"host": nil}}, "names no series"},
		{"no such member", "/host", spec{Changed: edges{ab}}, "no /host (--series); it has /ended_at, /started_at; it records drift"},
	} {
		window := nth(0)
		for name, value := range c.record.Window {
			window[name] = value
		}
		c.record.Window = window
		h := historyOf(t, Options{SeriesBy: c.by}, nil, c.record)
		if len(h.Series) > 0 && h.Series[0].Name != c.want || len(h.Series) == 0 && (len(c.want) == 1 || !strings.Contains(messages(h), c.want)) {
			t.Errorf("%s: got %d series and %q, want %q", c.why, len(h.Series), messages(h), c.want)
		}
	}
}

func TestHints(t *testing.T) {
	inFolders := func(i int, r *audit.Result) { r.Path = fmt.Sprint(i%2, "/", r.Path) }
	twins := []spec{{Window: nth(0)}, {Window: nth(0), Agreed: edges{ab}}, {Window: nth(1)}, {Window: nth(1), Agreed: edges{ab}}}
	for _, c := range []struct {
		by      string
		edit    func(int, *audit.Result)
		records []spec
		want    string
	}{
		{"", nil, []spec{{Window: nth(0), Agreed: edges{ab}}, {Window: nth(1), Agreed: edges{{"t/a", "t/b"}}}}, "--series server"},
		{ByFolder, nil, []spec{{Window: nth(0), Agreed: edges{ab}}, {Window: nth(1), Agreed: edges{{"t/a", "t/b"}}}}, "several servers (such as s, t)"},
		{"", inFolders, twins, "--series folder"},
		{"", nil, twins, "--series /host"},
		{ByFolder, inFolders, twins, ""},
		{ByFolder, inFolders, []spec{{Window: nth(0)}, {Window: nth(2)}}, "follow each other"},
		{"", inFolders, []spec{{Window: nth(0)}, {Window: nth(0)}, {Window: nth(1)}, {Window: nth(2)}}, ""},
	} {
		if got := historyOf(t, Options{SeriesBy: c.by}, c.edit, c.records...).Hint(); !strings.Contains(got, c.want) || (got == "") != (c.want == "") {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}

// informing is outline without the findings that fail.
func informing(h *History) string {
	return strings.Join(slices.DeleteFunc(strings.Split(outline(h), "; "), func(line string) bool { return strings.Contains(line, "-") }), "; ")
}

func TestVersionsAndKeys(t *testing.T) {
	keys := map[rune]*audit.Key{'A': {File: "A"}, 'B': {File: "B"}, 'C': {File: "C"}}
	// Each word is a window, and each character a record: its version, or its key.
	for _, c := range []struct{ why, records, want string }{
		{"upgrades are ordinary", "1 2 3", ""},
		{"a downgrade is told once", "3 1 1 2 3", "downgrade ab"},
		{"two versions side by side in a changeover", "2 23 32 3", ""},
		{"an older version beside the usual one", "3 31 3", "downgrade ac"},
		{"keys that follow each other", "A A B C", ""},
		{"the newer key only carries on", "A B A A B", "key_returned bc"},
		{"each return is told", "A B A B A", "key_returned bc; key_returned de"},
		{"the middle key was retired too", "A B C B", "key_returned cd"},
		{"two keys side by side in a changeover", "A BA AB B", ""},
		{"an unsigned record retires nothing", "A _ A", ""},
	} {
		var specs []spec
		for n, word := range strings.Fields(c.records) {
			for i, char := range word {
				s := spec{Window: nth(n)}
				s.Window["which"] = i
				if char <= '3' {
					s.Version = int(char - '0')
				}
				specs = append(specs, s)
			}
		}
		chars := []rune(strings.ReplaceAll(c.records, " ", ""))
		h := historyOf(t, Options{}, func(i int, r *audit.Result) { r.Signer = keys[chars[i]] }, specs...)
		if got := informing(h); got != c.want || h.Failed() != (h.Counts[Conflict] > 0) {
			t.Errorf("%s: got %q (failed: %v), want %q", c.why, got, h.Failed(), c.want)
		}
	}
}

func TestDeclarations(t *testing.T) {
	for _, c := range []struct {
		why     string
		records []spec
		want    string
	}{
		{"an edge stays declared in any of three classes", []spec{{Agreed: edges{ab}}, {Unused: edges{ab}}, {Changed: edges{ab}}}, ""},
		{"drift declares nothing", []spec{{}, {Undeclared: edges{ab}}}, ""},
		{"drift that is later declared", []spec{{Undeclared: edges{ab}}, {}, {Unused: edges{ab}}, {Agreed: edges{ab}}}, "declaration_changed bc; drift_declared ac"},
		{"an edge that was declared only before", []spec{{Agreed: edges{ab}}, {Undeclared: edges{ab}}}, "declaration_changed ab"},
		{"as many edges, but others", []spec{{Agreed: edges{ab}}, {Agreed: edges{bc}}}, "declaration_changed ab"},
	} {
		for n := range c.records {
			c.records[n].Window = nth(n)
		}
		h := historyOf(t, Options{}, nil, c.records...)
		if got := outline(h); got != c.want || h.Failed() {
			t.Errorf("%s: got %q (failed: %v), want %q", c.why, got, h.Failed(), c.want)
		}
	}
}

func TestEdges(t *testing.T) {
	dead, idle := recordtest.Edge{"s/x", "s/dead"}, recordtest.Edge{"s/x", "s/idle"}
	first := spec{Window: nth(0), Undeclared: edges{ab, bc}, Unused: edges{dead, idle}}
	records := []spec{
		{Window: nth(2), Undeclared: edges{ab, cd}, Changed: edges{bc}, Agreed: edges{idle}},
		first, first,
		{Window: nth(1), Unused: edges{dead, ab}},
	}
	s := historyOf(t, Options{}, nil, records...).Series[0]
	var got []string
	for _, e := range s.Edges {
		got = append(got, fmt.Sprint(e.To, " ", e.Class, " ", e.FirstSeen.Second(), e.LastSeen.Second(), e.Records, " ", s.Trend(e)))
	}
	want := []string{
		"s/b observed_but_undeclared 0 20 2 lasting", "s/c observed_but_undeclared 0 0 1 gone", "s/d observed_but_undeclared 20 20 1 new",
		"s/c changed_sign 20 20 1 new", "s/dead never_observed 0 10 2 gone",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestOnlyDriftFailsUnderFailOnDrift(t *testing.T) {
	for _, c := range []struct {
		record spec
		want   bool
	}{{spec{Undeclared: edges{ab}}, true}, {spec{Changed: edges{ab}}, true}, {spec{Unused: edges{ab}}, false}} {
		c.record.Window = nth(0)
		if historyOf(t, Options{}, nil, c.record).Failed() || historyOf(t, Options{FailOnDrift: true}, nil, c.record).Failed() != c.want {
			t.Errorf("%+v", c.record)
		}
	}
}
