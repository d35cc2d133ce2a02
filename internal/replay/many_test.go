package replay

import (
	"encoding/json"
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/conform/conform/internal/budget"
)

type manyReport struct {
	Pairs []struct {
		Name, Status, Missing, Error string
		Differences                  []string
	}
	Summary struct{ Agree, Differ, Errors, Ungrouped, Reordered int }
	Paths   []struct {
		Path         string
		Pairs, Moved int
	}
	Suggested []string `json:"suggested_masks"`
	Learnt    []learntJSON
}

func many(t testing.TB, c Comparison, open func(*Replay) error) (r manyReport) {
	t.Helper()
	report, _, err := run(t, c, "json", open)
	if err != nil {
		t.Fatal(err)
	}
	if err := json.Unmarshal([]byte(report), &r); err != nil {
		t.Fatalf("%v in %s", err, report)
	}
	return r
}

// expect wants one pair for each text, which its name and outcome start with.
func (r manyReport) expect(t *testing.T, reason string, want ...string) {
	t.Helper()
	var got []string
	for _, p := range r.Pairs {
		got = append(got, fmt.Sprintf("%s %s %s%s%s", p.Name, p.Status, p.Missing, p.Error, strings.Join(p.Differences, " ")))
	}
	if !slices.EqualFunc(got, want, strings.HasPrefix) {
		t.Errorf("%s:\n got %q\nwant %q", reason, got, want)
	}
}

func pairsOf(t *testing.T, c Comparison, text string) manyReport {
	t.Helper()
	put(t, "p", text)
	return many(t, c, func(r *Replay) error { return r.Members("p", []string{"b", "c"}) })
}

func TestFolders(t *testing.T) {
	put(t, "b/.hidden", "1", "b/both/x", "1", "c/both/x", zipped("1"), "b/clash", "1", "c/clash/x", "1",
		"b/cut", zipped("1")[:12], "c/cut", "1", "b/z", "1", "c/z", "2")
	folders := func(r *Replay) error { return r.Folders([]string{"b", "c/"}) }
	want := []string{".hidden differ candidate", "both/x agree", "clash differ candidate", "clash/x differ baseline", "cut error b", "z differ $"}
	many(t, usual, folders).expect(t, "files", want...)

	if os.Symlink("both", "b/zlink") != nil {
		t.Skip("no links here")
	}
	os.Symlink("../b/both", "c/zlink")
	os.Symlink(".", "c/zloop")
	os.Symlink("nowhere", "b/zz")
	os.Symlink("z", "c/zz")
	many(t, usual, folders).expect(t, "links", append(want, "zlink/x agree", "zloop error c", "zz error b")...)
}

func TestLines(t *testing.T) {
	long := `"` + strings.Repeat("x", 200_000) + `"`
	for _, c := range []struct {
		reason, baseline, candidate string
		exact                       bool
		want                        []string
	}{
		{"how a file was saved does not count", "\ufeff1\r\na\r\n\ufeff3", zipped("1\na\n3\n\n"), false, []string{"line 1 agree", "line 2 agree", "line 3 agree"}},
		{"unless it is exact", "a\r\n\n \n", "a\n\n\n", true, []string{"line 1 differ", "line 3 differ"}},
		{"UTF-16", "\xff\xfe1\x00\n\x002\x00", "1\n3", false, []string{"line 1 agree", "line 2 differ $"}},
		{"a blank line keeps its number", "\n1\n\n3", "\n1\n2\n3", false, []string{"line 2 agree", "line 3 differ $", "line 4 agree"}},
		{"either file can be the longer", "1", "1\n2\n", false, []string{"line 1 agree", "line 2 differ baseline"}},
		{"a line can outgrow the buffer", long + "\n1", long + "\n2", false, []string{"line 1 agree", "line 2 differ"}},
		{"one past the limit is passed over", long + "0\n1", long + "\n1", false, []string{"line 1 error b: larger than the limit", "line 2 agree"}},
		{"a break is no end", strings.TrimSuffix(zipped("one\n"), "\x00"), "one\n2\n3", false, []string{"line 1 agree", "line 2 error b: the rest cannot be read"}},
	} {
		comparison := Comparison{Input: Input{Exact: c.exact, MaxBytes: int64(len(long))}}
		put(t, "b", c.baseline, "c", c.candidate)
		many(t, comparison, func(r *Replay) error { return r.Lines([]string{"b", "c"}) }).expect(t, c.reason, c.want...)
	}
}

func TestMembers(t *testing.T) {
	for line, want := range map[string]string{
		`{"x":"\ud800","c":[2,1],"\u0062":[1,2]}`:     "agree",
		`{"b":null,"c":null}`:                         "agree",
		`{"b":"{\"a\":1}","c":"{ \"a\": 1 }"}`:        "agree",
		`{"b":"{\"a\":1}","c":{"a":1}}`:               "differ $",
		`{"b":"1","c":1}`:                             "differ $",
		`{"b":9007199254740993,"c":9007199254740992}`: "differ $",
		`{"b":null}`:                 `error it has no member "c"`,
		`{"x":{"b":1,"c":1}}`:        `error it has no member "b"`,
		`{"b":1,"c":2,"c":1}`:        `error it has the member "c" twice`,
		`{"b":{"a":1,"a":1},"c":1}`:  "error b of line 2 is not JSON",
		`{"b":1,"c":1`:               "error it is not JSON: it ends too soon",
		`{"b":1,"c":1,}`:             "error it is not JSON: column 13",
		`{"b":1,"c":1}{"b":1,"c":2}`: "error more text",
		"{\"b\":1,\"c\":1}\r{}":      "error it ends with a lone CR",
		`[1,1]`:                      "error it is not a JSON object",
	} {
		pairsOf(t, usual, "\n"+line+"\n"+`{"b":1,"c":1}`).expect(t, line, "line 2 "+want, "line 3 agree")
	}
}

func TestDejasLines(t *testing.T) {
	const ok, failed = `"status_baseline":200,"status_candidate":200`, `"status_baseline":200,"status_candidate":500`
	for line, want := range map[string]string{
		ok + `,"baseline_body":[1,2],"candidate_body":[2,1]`:          "agree",
		failed + `,"baseline_body":{},"candidate_body":{}`:            "differ @.status",
		failed + `,"baseline_body":{"a":1},"candidate_body":{}`:       "differ @.status $.a",
		ok + `,"status_match":true`:                                   "agree",
		ok + `,"candidate_body":{}`:                                   "differ $",
		ok + `,"candidate_body":null`:                                 "differ $",
		ok + `,"status_match":false`:                                  "error its status_match is false",
		ok + `,"status_candidate":500`:                                `error it has the member "status_candidate" twice`,
		`"status_candidate":200,"baseline_body":1,"candidate_body":1`: "differ @",
		`"candidate_body":1`:                                          "error it has no member",
	} {
		put(t, "p", "{"+line+"}")
		for _, names := range [][]string{{"baseline", "candidate"}, {"baseline_body", "candidate_body"}} {
			many(t, usual, func(r *Replay) error { return r.Members("p", names) }).expect(t, line, "line 1 "+want)
		}
		// A misspelt name must not pass for a body that is absent.
		many(t, usual, func(r *Replay) error { return r.Members("p", []string{"base_body", "cand_body"}) }).expect(t, line, "line 1 error")
	}
}

func TestReorderedArraysAreCounted(t *testing.T) {
	if r := pairsOf(t, usual, `{"b":{"a":[1,2],"b":[3,4]},"c":{"a":[2,1],"b":[4,3]}}`+"\n"+`{"b":[1,2],"c":[2,1]}`); r.Summary.Reordered != 3 {
		t.Errorf("got %+v", r.Summary)
	}
}

func FuzzMembers(f *testing.F) {
	f.Add(`{"b":[1],"x":{},"c":"\u0061"}`)
	f.Fuzz(func(t *testing.T, line string) {
		bodies, err := members([]byte(line), "", []string{"b", "c"})
		var want map[string]json.RawMessage
		if err == nil && (json.Unmarshal([]byte(line), &want) != nil || string(want["b"]) != string(bodies[0].text) || string(want["c"]) != string(bodies[1].text)) {
			t.Errorf("got %q and %q, want %q", bodies[0].text, bodies[1].text, want)
		}
	})
}

func lines(n int, line func(i int) string) string {
	var b strings.Builder
	for i := range n {
		b.WriteString(line(i) + "\n")
	}
	return b.String()
}

func TestPairsKeepTheirOrder(t *testing.T) {
	var want []string
	r := pairsOf(t, usual, lines(3*pairsAhead, func(i int) string {
		want = append(want, fmt.Sprintf("line %d differ $.k%d", i+1, i))
		return fmt.Sprintf(`{"b":{"k%d":[%s0]},"c":{}}`, i, strings.Repeat("0,", i%7*500))
	}))
	r.expect(t, "pairs of unequal size", want...)
}

func TestGroupsCountPairs(t *testing.T) {
	r := pairsOf(t, usual, `{"b":{"a":[1,2],"[0]":1},"c":{"a":[3,4],"[0]":2}}`+"\n"+`{"b":{"a":[1],"*":1},"c":{"a":[]}}`+"\n"+`{"b":1,"c":1}`)
	if got, want := fmt.Sprint(r.Paths), `[{$.a[*] 2 0} {$["*"] 1 0} {$["[0]"] 1 0}]`; got != want || r.Summary.Agree != 1 || r.Summary.Differ != 2 {
		t.Errorf("got %s and %+v", got, r.Summary)
	}
}

func TestGroupsAreBounded(t *testing.T) {
	r := pairsOf(t, usual, lines(maxGroups/changesPerPair+1, func(i int) string {
		members := lines(changesPerPair, func(j int) string { return fmt.Sprintf(`"%d-%d":0,`, i, j) })
		return `{"c":{},"b":{` + strings.TrimSuffix(strings.ReplaceAll(members, "\n", ""), ",") + "}}"
	}))
	if len(r.Paths) != maxGroups || r.Summary.Ungrouped != 1 || len(r.Pairs[0].Differences) != pathsPerPair {
		t.Errorf("got %d groups and %+v", len(r.Paths), r.Summary)
	}
}

func TestSuggestions(t *testing.T) {
	// Each # is the number of the pair.
	pairs := func(n int, baseline, candidate string) string {
		return lines(n, func(i int) string {
			return strings.ReplaceAll(`{"b":`+baseline+`,"c":`+candidate+`}`, "#", fmt.Sprint(i+1))
		})
	}
	ids := func(n int) string { return pairs(n, `{"t":"a#"}`, `{"t":"b#"}`) }
	for _, c := range []struct{ reason, pairs, want string }{
		{"nine in ten", ids(9) + pairs(1, "1", "1"), "$.t"},
		{"not eight", ids(8) + pairs(2, "1", "1"), ""},
		{"bad lines do not count", ids(2) + "x\n", "$.t"},
		{"one pair is no pattern", ids(1), ""},
		{"never the whole body", pairs(3, `"a#"`, `"b#"`), ""},
		{"a time in seconds", pairs(3, `{"t":170000000#}`, `{"t":171000000#}`), "$.t"},
		{"a number that its name calls a duration", pairs(3, `{"took_ms":#}`, `{"took_ms":1#}`), "$.took_ms"},
		{"not an amount that is always wrong", pairs(3, `{"amount":#}`, `{"amount":#00}`), ""},
		{"not a constant that became another", pairs(3, `{"id":"v1"}`, `{"id":"v2"}`), ""},
		{"not an id that became a constant", pairs(3, `{"id":"a#"}`, `{"id":"a0"}`), ""},
		{"not one that is gone", pairs(3, `{"id":"a#"}`, `{}`), ""},
		{"not one that changed its type", pairs(3, `{"id":#}`, `{"id":"#"}`), ""},
		{"not a time in a new format", pairs(3, `{"at":"2026-01-01T10:00:0#Z"}`, `{"at":"10:00:0#"}`), ""},
		{"not what only seems to differ because of the noise beside it",
			pairs(3, `[{"id":#1,"sku":"a#"},{"id":#2,"sku":"b#"}]`, `[{"id":#3,"sku":"b#"},{"id":#4,"sku":"a#"}]`), "$[*].id"},
	} {
		if got := strings.Join(pairsOf(t, usual, c.pairs).Suggested, " "); got != c.want {
			t.Errorf("%s: got %q", c.reason, got)
		}
	}
}

func TestAPairThatNeedsAllTheMemoryGetsIt(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(8))
	budget.Set(budget.Limit{Bytes: 10 << 20})
	defer budget.Set(budget.None)
	dense := func(n int) string { return fmt.Sprintf(`{"b":[%s0],"c":[%[1]s0]}`+"\n", strings.Repeat("0,", n)) }
	pairsOf(t, usual, dense(50_000)+dense(200_000)+dense(1)).expect(t, "memory", "line 1 agree", "line 2 error the pair: too large", "line 3 agree")
}

func TestReadMasks(t *testing.T) {
	put(t, "m", "\ufeff# noise\r\n\r\n  $.a#b \r\n$.c<U+0020>\r$..d\ndrop\t$.e\n@.status")
	masks, err := ReadMasks("m", 100)
	if got := fmt.Sprintf("%q", masks); err != nil || got != `["mask $.a#b" "mask $.c<U+0020>" "mask $..d" "drop $.e" "mask @.status"]` {
		t.Errorf("got %s, %v", got, err)
	}
}
