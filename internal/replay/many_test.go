package replay

import (
	"encoding/json"
	"fmt"
	"iter"
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/conform/conform/internal/budget"
)

type manyReport struct {
	Pairs []struct {
		Name, Status, Missing, Error string
		Differences                  []string
	}
	Summary struct{ Agree, Differ, Errors, Ungrouped int }
	Paths   []struct {
		Path         string
		Pairs, Moved int
	}
	Suggested []string `json:"suggested_masks"`
}

func many(t *testing.T, c Comparison, find func() (iter.Seq[Pair], error)) (r manyReport) {
	t.Helper()
	pairs, err := find()
	if err != nil {
		t.Fatal(err)
	}
	var w strings.Builder
	if _, err := c.Many(t.Context(), &w, "json", pairs); err != nil {
		t.Fatal(err)
	}
	if err := json.Unmarshal([]byte(w.String()), &r); err != nil {
		t.Fatalf("%v in %s", err, &w)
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
	return many(t, c, func() (iter.Seq[Pair], error) { return c.Members("p", [2]string{"b", "c"}) })
}

func TestFolders(t *testing.T) {
	put(t, "b/.hidden", "1", "b/both/x", "1", "c/both/x", zipped("1"), "b/clash", "1", "c/clash/x", "1",
		"b/cut", zipped("1")[:12], "c/cut", "1", "b/z", "1", "c/z", "2")
	folders := func() (iter.Seq[Pair], error) { return usual.Folders("b", "c/") }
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
		{"a break is no end", strings.TrimSuffix(zipped("1\n"), "\x00"), "1\n2\n3", false, []string{"line 1 agree", "line 2 error b: the rest cannot be read"}},
	} {
		comparison := Comparison{Input: Input{Exact: c.exact, MaxBytes: int64(len(long))}}
		put(t, "b", c.baseline, "c", c.candidate)
		many(t, comparison, func() (iter.Seq[Pair], error) { return comparison.Lines("b", "c") }).expect(t, c.reason, c.want...)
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

func FuzzMembers(f *testing.F) {
	f.Add(`{"b":[1],"x":{},"c":"\u0061"}`)
	f.Fuzz(func(t *testing.T, line string) {
		bodies, err := members([]byte(line), "", [2]string{"b", "c"})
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
	const same, noisy = `{"b":{"t":1},"c":{"t":1}}` + "\n", `{"b":{"t":1},"c":{"t":2}}` + "\n"
	for _, c := range []struct {
		reason, pairs string
		want          []string
	}{
		{"nine in ten", strings.Repeat(noisy, 9) + same, []string{"$.t"}},
		{"not eight", strings.Repeat(noisy, 8) + same + same, []string{}},
		{"bad lines do not count", noisy + noisy + "x\n", []string{"$.t"}},
		{"one pair is no pattern", noisy, []string{}},
		{"never the whole body", strings.Repeat(`{"b":1,"c":2}`+"\n", 3), []string{}},
		{"not what only seems to differ because of the noise beside it",
			strings.Repeat(`{"b":[{"id":1,"fee":5},{"id":2,"fee":6}],"c":[{"id":3,"fee":6},{"id":4,"fee":5}]}`+"\n", 3), []string{"$[*].id"}},
		{"but what moves when nothing else is to blame",
			strings.Repeat(`{"b":[{"rank":1,"fee":5},{"rank":2,"fee":6}],"c":[{"rank":1,"fee":6},{"rank":2,"fee":5}]}`+"\n", 3), []string{"$[*].fee"}},
	} {
		if diff := cmp.Diff(c.want, pairsOf(t, usual, c.pairs).Suggested); diff != "" {
			t.Errorf("%s: %s", c.reason, diff)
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
	put(t, "m", "\ufeff# noise\r\n\r\n  $.a#b \r\n$.c<U+0020>\r$..d")
	masks, err := ReadMasks("m", 100)
	if got := fmt.Sprintf("%q", masks); err != nil || got != `["$.a#b" "$.c " "$..d"]` {
		t.Errorf("got %s, %v", got, err)
	}
}
