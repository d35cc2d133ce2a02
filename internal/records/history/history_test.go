package history

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/conform/conform/internal/dev/recordtest"
	"github.com/conform/conform/internal/records/audit"
	"github.com/conform/conform/reference/canonical"
	"github.com/conform/conform/reference/connectome"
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

func bound(second int) string { return FormatTime(*at(second)) }

// span is the window between two seconds, counted from the epoch.
func span(start, end int) canonical.Object {
	return canonical.Object{"started_at": FormatTime(*at(start)), "ended_at": FormatTime(*at(end))}
}

// nth is the nth of a row of windows.
func nth(n int) canonical.Object { return span(10*n, 10*n+10) }

func start(t testing.TB, o Options) *History {
	t.Helper()
	o.Now = epoch.AddDate(2, 0, 0)
	h, err := Start(&audit.Options{}, o)
	if err != nil {
		t.Fatal(err)
	}
	return h
}

// historyOf gives a history the records as an audit would, named "a", "b" and so
// on. If edit is not nil, it changes each result first.
func historyOf(t testing.TB, o Options, edit func(int, *audit.Result), records ...spec) *History {
	t.Helper()
	h := start(t, o)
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
		r.Inspected = h.inspect(r, data)
		h.Add(r)
	}
	h.Finish(nil)
	return h
}

// sketch gives each finding as its kind, its records and its time in seconds.
func sketch(h *History) string {
	var lines []string
	for f := range h.Findings() {
		if f.Kind == Silent { // most records here have no edges; see TestSilence
			continue
		}
		line := fmt.Sprint(f.Kind, " ", strings.Join(f.Paths(), ""))
		if f.Kind.Fails() && f.Kind.HasTime() {
			line += fmt.Sprintf(" %v-%v", f.Start.Sub(epoch).Seconds(), f.End.Sub(epoch).Seconds())
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "; ")
}

func messages(h *History) (all string) {
	for f := range h.Findings() {
		if f.Kind != Silent {
			all += f.Message() + "\n"
		}
	}
	return all
}

func TestCoverage(t *testing.T) {
	// Each record is a start, an end, and then anything to make its bytes differ.
	type records = [][]int
	for _, c := range []struct {
		why      string
		from, to string
		records  records
		want     string
	}{
		{"the order of reading does not matter", "", "", records{{20, 30}, {0, 10}, {10, 20}}, ""},
		{"the slack forgives a second either way", "", "", records{{0, 9}, {10, 21}, {20, 30}}, ""},
		{"but not two", "", "", records{{0, 8}, {10, 22}, {20, 30}}, "gap ab 8-10; overlap bc 20-22"},
		{"a copy in the place of another", "", "", records{{0, 10}, {0, 10}, {20, 30}}, "gap ac 10-20; duplicate ab 0-10"},
		{"a conflict is not an overlap as well", "", "", records{{0, 10}, {0, 10, 1}}, "conflict ab 0-10"},
		{"three on one window, two of them the same", "", "", records{{0, 10}, {0, 10, 1}, {0, 10}}, "duplicate ac 0-10; conflict abc 0-10"},
		{"the same start is not the same window", "", "", records{{0, 20}, {0, 10}}, "overlap ba 0-10"},
		{"a long window covers the holes within it", "", "", records{{0, 100}, {10, 20}, {50, 60}, {100, 110}}, "overlap ab 10-20; overlap ac 50-60"},
		{"a gap starts where the long window ends", "", "", records{{0, 100}, {10, 20}, {150, 160}}, "gap ac 100-150; overlap ab 10-20"},
		{"an instant between two windows", "", "", records{{0, 10}, {10, 10}, {10, 20}}, ""},
		{"an instant does not fill a gap", "", "", records{{0, 10}, {15, 15}, {20, 30}}, "gap ab 10-15; gap bc 15-20"},
		{"an instant within a window", "", "", records{{0, 10}, {5, 5}}, "overlap ab 5-5"},
		{"a reversed window covers nothing", "", "", records{{0, 10}, {20, 10}, {20, 30}}, "unplaced b; gap ac 10-20"},
		{"a period beyond both ends", bound(-10), bound(50), records{{0, 10}, {10, 20}}, "gap a -10-0; gap b 20-50"},
		{"the slack holds at the ends", bound(-1), bound(21), records{{0, 10}, {10, 20}}, ""},
		{"the end is that of the longest window", "", bound(100), records{{0, 100}, {10, 20}}, "overlap ab 10-20"},
		{"only gaps within the period count", bound(25), bound(45), records{{0, 10}, {20, 30}, {50, 60}, {70, 80}}, "gap bc 30-45"},
		{"a period before every record", bound(-30), bound(-20), records{{0, 10}}, "gap a -30--20"},
		{"a period after every record", bound(30), bound(40), records{{0, 10}}, "gap a 30-40"},
		{"a period within a gap", bound(30), bound(40), records{{0, 10}, {50, 60}}, "gap ab 30-40"},
	} {
		var specs []spec
		for _, r := range c.records {
			window := span(r[0], r[1])
			window["other"] = len(r)
			specs = append(specs, spec{Window: window})
		}
		h := historyOf(t, Options{From: c.from, To: c.to}, nil, specs...)
		if got := sketch(h); got != c.want || h.Failed() != (c.want != "") {
			t.Errorf("%s: got %q (failed: %v), want %q", c.why, got, h.Failed(), c.want)
		}
	}
}

func TestOneWindowInTwoSpellingsIsAConflict(t *testing.T) {
	other := canonical.Object{"started_at": "2026-01-01T05:30:00.000+05:30", "ended_at": "2025-12-31T19:00:10-05:00"}
	if got := sketch(historyOf(t, Options{}, nil, spec{Window: nth(0)}, spec{Window: other})); got != "conflict ab 0-10" {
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

func TestAWindowInTheFutureVouchesForNothing(t *testing.T) {
	now := int(start(t, Options{}).Now.Sub(epoch).Seconds())
	for end, want := range map[int]string{now: "", now + 60: "", now + 61: "unplaced b; gap a 10-20"} {
		if got := sketch(historyOf(t, Options{To: bound(20)}, nil, spec{Window: nth(0)}, spec{Window: span(10, end)})); got != want {
			t.Errorf("%d seconds from now: got %q, want %q", end-now, got, want)
		}
	}
}

func TestGapsInWords(t *testing.T) {
	const summer = "; this looks like a change to or from summer time"
	for _, c := range []struct{ end, start, want string }{
		{"2026-04-08T23:59:59Z", "2026-04-10T00:00:00Z", "no record covers 2026-04-09 (1 day)\n"},
		{"2026-12-25T00:00:00Z", "2027-01-01T00:00:00Z", "covers 2026-12-25 to 2026-12-31 (7 days)\n"},
		{"2026-10-25T23:59:59+02:00", "2026-10-26T00:00:00+01:00", "(1 hour 1 second)" + summer},
		{"2026-03-30T00:00:00+01:00", "2026-03-30T00:00:00+02:00", "(1 hour)" + summer},
		{"2026-11-02T00:00:00-04:00", "2026-11-02T00:00:00-05:00", "(1 hour)" + summer},
		{"2026-10-25T00:00:00Z", "2026-10-25T02:00:00Z", "(2 hours)\n"},
		{"2026-10-21T00:00:00Z", "2026-10-21T01:00:00Z", "(1 hour)\n"},
		{"2026-06-28T00:00:00Z", "2026-06-28T01:00:00Z", "(1 hour)\n"},
	} {
		before := canonical.Object{"started_at": bound(0), "ended_at": c.end}
		after := canonical.Object{"started_at": c.start, "ended_at": "2027-06-01T00:00:00Z"}
		if got := messages(historyOf(t, Options{}, nil, spec{Window: before}, spec{Window: after})); !strings.Contains(got, c.want) {
			t.Errorf("got %q, want %q", got, c.want)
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
		{"by default, the server", "", spec{Unused: edges{ab}}, "s"},
		{"two servers side by side", ByServer, spec{Agreed: edges{ab, {"t/a", "t/b"}}}, "several servers (s, t)"},
		{"a string", "/host", spec{Window: canonical.Object{"host": "h"}}, "h"},
		{"a number", "/host", spec{Window: canonical.Object{"host": 7}}, "7"},
		{"null", "/host", spec{Window: canonical.Object{"host": nil}}, "names no series"},
		{"no such member", "/host", spec{Changed: edges{ab}}, "no /host; it has /ended_at, /started_at; it records drift"},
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

// TestWhatEachSeriesHolds gives each record as its path, its window and its server, if it is not quiet.
func TestWhatEachSeriesHolds(t *testing.T) {
	for _, c := range []struct{ why, expect, records, want string }{
		{"one server does not fill another's gap", "", "a:0:s b:1:t c:2:s", "s=2 t=1 gap"},
		{"a quiet day joins the only series", "", "x/a:0:s y/b:1: x/c:2:s", "s=3"},
		{"or that of its folder", "", "x/a:0:s x/b:1: y/a:0:t y/b:1:", "s=2 t=2"},
		{"or that of its log", "", "a.jsonl:0:s a.jsonl:1: b.jsonl:0:t b.jsonl:1:", "s=2 t=2"},
		{"but not from a folder beside the one that is named after it", "", "x/s/a:0:s x/t/b:1: x/s/c:2:s", "s=2 t=1 gap"},
		{"so a server may be quiet throughout", "", "s/1/a:0:s s/2/a:1:s t/1/a:0: t/2/a:1:", "s=2 t=2"},
		{"in a log too", "", "s.jsonl:0:s s.jsonl:1:s t.jsonl:0: t.jsonl:1:", "s=2 t=2"},
		{"a month within that folder still joins", "", "s/1/a:0:s s/2/a:1: s/3/a:2:s", "s=3"},
		{"as does a file beside one of that name", "", "x/s.json:0:s x/t.json:1:", "s=2"},
		{"quiet days do not show that an expected server is there", "s", "x/t/a:0:", "=1 absent"},
		{"or that of a folder further out", "", "x/0/r:0:s x/1/r:1: y/0/r:0:t", "s=2 t=1"},
		{"or the one that its folder is named after", "", "0/s/r:0:s 0/t/r:0:t 1/s/r:1: 1/t/r:1:t", "s=2 t=2"},
		{"in a folder of two it has no place", "", "x/a:0:s x/b:0:t x/c:1:", "s=1 t=1 unplaced"},
		{"quiet days alone are one series", "", "x/a:0: y/b:2:", "=2 gap"},
		{"an expected series is not the other one's", "s,t", "s/a:0:s t/a:0:", "s=1 t=1"},
		{"and a quiet day elsewhere does not make it present", "s,t", "s/a:0:s s/b:1:", "s=2 absent"},
	} {
		var specs []spec
		var paths []string
		for record := range strings.FieldsSeq(c.records) {
			parts := strings.Split(record, ":")
			s := spec{Window: nth(int(parts[1][0] - '0'))}
			if server := parts[2]; server != "" {
				s.Agreed = edges{{server + "/a", server + "/b"}}
			}
			specs, paths = append(specs, s), append(paths, parts[0])
		}
		expect := strings.FieldsFunc(c.expect, func(r rune) bool { return r == ',' })
		h := historyOf(t, Options{Expect: expect}, func(i int, r *audit.Result) {
			if r.Path = paths[i]; strings.HasSuffix(r.Path, ".jsonl") {
				r.Line = i + 1
			}
		}, specs...)
		var got []string
		for _, s := range h.Series {
			got = append(got, fmt.Sprint(s.Name, "=", s.Len()))
		}
		for f := range h.Findings() {
			got = append(got, string(f.Kind))
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("%s: got %q, want %q", c.why, got, c.want)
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
		{"", inFolders, twins, "--series folder"},
		{"", nil, twins, "--series /host"},
		{ByFolder, inFolders, twins, ""},
		{ByFolder, inFolders, []spec{{Window: nth(0)}, {Window: nth(2)}}, "follow each other"},
		{"", inFolders, []spec{{Window: nth(0)}, {Window: nth(0)}, {Window: nth(1)}, {Window: nth(2)}}, ""},
	} {
		h := historyOf(t, Options{SeriesBy: c.by, From: bound(0), To: bound(30)}, c.edit, c.records...)
		if got := strings.Join(append(h.Hints(), h.Caveats()...), ""); !strings.Contains(got, c.want) || (got == "") != (c.want == "") {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}

// informing is sketch without the findings that fail.
func informing(h *History) string {
	return strings.Join(slices.DeleteFunc(strings.Split(sketch(h), "; "), func(line string) bool { return strings.Contains(line, "-") }), "; ")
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
		{"a key that only interrupts is the one to name", "B B A B B", "key_returned bc"},
		{"even after a changeover", "A B B C B B", "key_returned cd"},
		{"an early trial of the next key is no return of the last", "A A B A A A A A", "key_returned bc"},
		{"even on the second day", "B A B B B B", "key_returned ab"},
		{"and even if it takes over later", "A A A B A A A B B B B", "key_returned cd"},
		{"a return at the very end", "A A B B B A", "key_returned ef"},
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
		{"drift declares nothing", []spec{{Undeclared: edges{bc}}, {Undeclared: edges{ab}}}, ""},
		{"drift that is later declared", []spec{{Undeclared: edges{ab}}, {}, {Unused: edges{ab}}, {Agreed: edges{ab}}}, "declaration_changed ac; drift_declared ac"},
		{"an edge that was declared only before", []spec{{Agreed: edges{ab}}, {Undeclared: edges{ab}}}, "declaration_changed ab"},
		{"a quiet day takes nothing back", []spec{{Agreed: edges{ab}}, {}, {Agreed: edges{ab}}}, ""},
		{"as many edges, but others", []spec{{Agreed: edges{ab}}, {Agreed: edges{bc}}}, "declaration_changed ab"},
	} {
		for n := range c.records {
			c.records[n].Window = nth(n)
		}
		h := historyOf(t, Options{}, nil, c.records...)
		if got := sketch(h); got != c.want || h.Failed() {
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
		got = append(got, fmt.Sprint(e.To, " ", e.Class, " ", e.FirstSeen.Second(), e.LastSeen.Second(), e.Records, e.Signs))
	}
	want := []string{
		"s/b observed_but_undeclared 0 20 2 []", "s/c observed_but_undeclared 0 0 1 []", "s/d observed_but_undeclared 20 20 1 []",
		"s/c changed_sign 20 20 1 [{hold allow}]", "s/dead never_observed 0 10 2 []",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

// days returns a daily record for each character: x drifts, d declares that edge, . is clean and _ is silent.
func days(pattern string) (specs []spec) {
	for i, char := range pattern {
		s := map[rune]spec{'x': {Agreed: edges{ab}, Undeclared: edges{bc}}, 'd': {Agreed: edges{ab, bc}}, '.': {Agreed: edges{ab}}, '_': {Unused: edges{ab}}}[char]
		s.Window = recordtest.Window(epoch.AddDate(0, 0, i), 24*time.Hour)
		specs = append(specs, s)
	}
	return specs
}

func TestTrends(t *testing.T) {
	for _, c := range []struct{ why, days, want string }{
		{"on every day", "xxxx", "lasting"},
		{"the first day alone shows no start", ".xxxxxxx", "lasting"},
		{"nor does silence", "________xx", "lasting"},
		{"clean days do", "...xx", "new"},
		{"the last day alone shows no end", "xxxxxx.", "unclear"},
		{"nor does a pause like the earlier ones", "x......x......x......", "lasting"},
		{"nor one a little longer", "x......x......x.........", "unclear"},
		{"nor does silence", "xxxx" + strings.Repeat("_", 57) + "...", "unclear"},
		{"even with a clean week in it", "xxxx......." + strings.Repeat("_", 50), "unclear"},
		{"a silent end shows nothing", "xxxxx_", "unclear"},
		{"unless weekends are always so", "xxxxx__xxxxx__", "lasting"},
		{"a clean week shows an end", "xxx.......", "gone"},
		{"drift that is declared has not gone", "xxdddddddd", "declared"},
	} {
		if got := historyOf(t, Options{}, nil, days(c.days)...).Series[0].Edges[0].Trend; got != c.want {
			t.Errorf("%s (%s): got %s, want %s", c.why, c.days, got, c.want)
		}
	}
}

func TestSilence(t *testing.T) {
	for pattern, want := range map[string]int{strings.Repeat(".....__", 52): 0, "._.": 0, strings.Repeat(".", 99) + "___.____": 2, "___": 1} {
		h := historyOf(t, Options{}, nil, days(pattern)...)
		if h.Counts[Silent] != want || len(h.Counts) > 1 || h.Failed() {
			t.Errorf("%s: got %v, want %d silent", pattern, h.Counts, want)
		}
	}
}

func TestAWeakerDigest(t *testing.T) {
	algorithms := []string{"sha256", "sha512", "sha384", "sha384", "sha256"}
	h := historyOf(t, Options{}, func(i int, r *audit.Result) { r.Algorithm = algorithms[i] }, days(".....")...)
	if got := messages(h); got != "sha384 follows sha512 at 2026-01-03\nsha256 follows sha384 at 2026-01-05\n" || h.Failed() {
		t.Error(got)
	}
}

func TestDeclaredSigns(t *testing.T) {
	signs := []connectome.Sign{"unknown", "unset", "hold", "", "allow", "allow", "deny"} // "" has no graphs
	h := historyOf(t, Options{}, func(i int, r *audit.Result) {
		if signs[i] != "" {
			r.Declared = &connectome.Graph{Edges: []connectome.Edge{{From: "s/a", To: "s/b", Kind: connectome.Invoke, Sign: signs[i]}}}
		}
	}, days(".......")...)
	const want = `at 2026-01-03 the declared sign of s/a -invoke-> s/b goes from unset to hold
at 2026-01-05 the declared sign of s/a -invoke-> s/b goes from hold to allow (looser)
at 2026-01-07 the declared sign of s/a -invoke-> s/b goes from allow to deny (stricter)
`
	if got := messages(h); got != want || h.Failed() {
		t.Error(got)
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
