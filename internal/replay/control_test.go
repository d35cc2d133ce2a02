package replay

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/conform/conform/internal/dev/testenv"
	"github.com/conform/conform/reference/bodydiff"
)

func withControl(r *Replay) error { return r.Members("p", []string{"b", "c", "k"}) }

func triple(baseline, candidate, control string) string {
	return fmt.Sprintf(`{"b":%s,"c":%s,"k":%s}`, baseline, candidate, control)
}

// learnt spells the masks of a report, with a ? after those that do not hold everywhere.
func (r manyReport) learnt() string {
	var masks []string
	for _, l := range r.Learnt {
		mask := strings.TrimPrefix(maskName{l.Mask, l.Drop}.String(), "mask ")
		if !l.Everywhere {
			mask += "?"
		}
		masks = append(masks, mask)
	}
	return strings.Join(masks, ", ")
}

// The control agrees with the baseline under what is learnt, and the regression does not.
var lessons = []struct{ reason, baseline, control, regression, want string }{
	{"nothing", `{"a":1}`, `{"a":1}`, `{"a":2}`, ""},
	{"a value", `{"a":1,"t":1}`, `{"a":1,"t":2}`, `{"a":1,"t":null}`, "$.t"},
	{"not the neighbours that changed places", `[{"at":1,"n":1},{"at":2,"n":2}]`, `[{"at":3,"n":2},{"at":4,"n":1}]`, `[{"at":5,"n":2},{"at":6,"n":2}]`, "$[*].at"},
	{"a time that recurs in another element", `[{"at":1,"n":1},{"at":2,"n":2}]`, `[{"at":2,"n":1},{"at":3,"n":2}]`, `[{"at":1,"n":1},{"at":2,"n":3}]`, "$[*].at"},
	{"a rank, and not the names", `[{"rank":1,"name":"ann"},{"rank":2,"name":"bob"}]`, `[{"rank":1,"name":"bob"},{"rank":2,"name":"ann"}]`, `[{"rank":1,"name":"ann"},{"rank":2,"name":"eve"}]`, "$[*].rank?"},
	{"surely a rank", `[{"rank":1,"a":1,"b":1},{"rank":2,"a":2,"b":2}]`, `[{"rank":1,"a":2,"b":2},{"rank":2,"a":1,"b":1}]`, `[{"rank":1,"a":1,"b":2},{"rank":2,"a":2,"b":1}]`, "$[*].rank"},
	{"two that move", `[{"x":1,"y":1,"name":"ann"},{"x":2,"y":2,"name":"bob"},{"x":3,"y":3,"name":"cy"}]`, `[{"x":2,"y":3,"name":"ann"},{"x":3,"y":1,"name":"bob"},{"x":1,"y":2,"name":"cy"}]`,
		`[{"x":9,"y":1,"name":"ann"},{"x":2,"y":2,"name":"bob"},{"x":3,"y":3,"name":"cy"}]`, "$[*].x?, $[*].y?"},
	{"one place of a tuple", `[1,"eur"]`, `[2,"eur"]`, `[3,"usd"]`, "$[*]?"},
	{"a map with the same keys", `{"u_1":{"at":1,"n":1},"u_2":{"at":2,"n":2}}`, `{"u_1":{"at":3,"n":1},"u_2":{"at":4,"n":2}}`, `{"u_1":{"at":5,"n":2},"u_2":{"at":6,"n":1}}`, "$.*.at"},
	{"one key of a map", `{"u_1":0,"u_2":0}`, `{"u_1":1,"u_2":0}`, `{"u_1":0,"u_2":1}`, "$.u_1?"},
	{"a map with new keys", `{"m":{"a1f":1,"b2f":2}}`, `{"m":{"c3f":2,"dddd":1}}`, `{"m":{"e5f":1,"f6f":3}}`, "$.m[*]~"},
	{"a map with keys of letters", `{"m":{"kqzvbn":1}}`, `{"m":{"wxpldf":1}}`, `{"m":{"aaaaaa":2}}`, "$.m[*]~"},
	{"a map in a string", `"{\"1\":true}"`, `"{\"2\":true}"`, `"{\"3\":false}"`, "$[*]~"},
	{"numbered names make no map", `{"line1":1,"line2":1}`, `{"line1":1,"line2":2}`, `{"line1":2,"line2":1}`, "$.line2"},
	{"a member that comes and goes", `{"a":1,"debug":{}}`, `{"a":1}`, `{"a":2}`, "drop $.debug"},
	{"or changes its type", `{"a":1,"b":null}`, `{"a":1,"b":"x"}`, `{"b":null}`, "drop $.b"},
	{"a list of any length keeps its core", `[{"id":1,"s":"done"}]`, `[{"id":2,"s":"retry"},{"id":3,"s":"done"}]`, `[{"id":4,"s":"lost"}]`, "$[*].id, drop $[*]?"},
	{"and what all its elements share", `[{"id":1,"s":"done"}]`, `[{"id":2,"s":"done"},{"id":3,"s":"done"}]`, `[{"id":4,"s":"lost"}]`, "$[*].id, drop $[*]?"},
	{"the path of a URL, and not its query", `"/r/1?a=1"`, `"/r/2?a=1"`, `"/r/3?a=2"`, `$[""]`},
	{"events that change order keep their values", `"data: 1\n\ndata: 2\n\n"`, `"data: 2\n\ndata: 1\n\n"`, `"data: 1\n\ndata: 3\n\n"`, "$[*].data?"},
	{"text beside documents", `["a",{"n":1}]`, `["b",{"n":1}]`, `["c",{"n":2}]`, "$[*]?"},
	{"odd names", `{"*":1,"a.b":1,"":1,"c":1}`, `{"*":2,"a.b":2,"":2,"c":1}`, `{"*":1,"a.b":1,"":1,"c":2}`, `$[""], $["*"], $["a.b"]`},
}

func TestWhatOnePairTeaches(t *testing.T) {
	for _, c := range lessons {
		for candidate, want := range map[string]int{c.control: 0, c.regression: 1} {
			put(t, "p", triple(c.baseline, candidate, c.control))
			if r := many(t, usual, withControl); r.Summary.Differ != want || r.Summary.Errors > 0 || r.learnt() != c.want {
				t.Errorf("%s, with the candidate %s: learnt %q, and got %+v", c.reason, candidate, r.learnt(), r.Pairs)
			}
		}
	}
}

func TestWhatHoldsInOtherPairs(t *testing.T) {
	const n = 40
	random := rand.New(rand.NewPCG(1, 2))
	status := func(failing bool) string {
		if failing {
			return `{"status":500}`
		}
		return `{"status":200}`
	}
	v := func(value int) string { return fmt.Sprintf(`{"v":%d}`, value) }
	for _, c := range []struct {
		reason string
		pair   func(i int) string
		learnt string
		differ int
	}{
		{"one flaky status hides no outage", func(i int) string { return triple(status(false), status(true), status(i == 7)) }, "$.status?", n - 1},
		{"nor do many", func(i int) string { return triple(status(false), status(true), status(i%2 == 0)) }, "$.status?", n / 2},
		{"nor most of an outage", func(i int) string { return triple(status(false), status(i > 1), status(i%4 == 0)) }, "$.status?", n - n/4 - 1},
		{"nor a few a rare failure", func(i int) string { return triple(status(false), status(i == 9), status(i < 4)) }, "$.status?", 1},
		{"a flaky baseline does not drop its members for all", func(i int) string {
			if i == 0 {
				return triple(`{"error":1}`, `{"a":1}`, `{"a":1}`)
			}
			return triple(`{"a":1}`, `{"a":1,"error":1}`, `{"a":1}`)
		}, "drop $.a?, drop $.error?", n - 1},
		{"a coin may fall alike twice", func(int) string { return triple(v(random.IntN(2)), v(random.IntN(2)), v(random.IntN(2))) }, "$.v", 0},
		{"a member may come and go, but where it is there its value counts", func(i int) string {
			there := func(bit, value int) string {
				return []string{`{"n":0}`, fmt.Sprintf(`{"n":0,"v":%d}`, value)}[i>>bit&1]
			}
			if i == 7 {
				return triple(there(0, i), there(1, -1), there(2, i))
			}
			return triple(there(0, i), there(1, i), there(2, i))
		}, "drop $.v", 1},
		{"a clock may stand still, now and then", func(i int) string { return triple(v(i), v(-i-1), v(i+min(i, 1)*n)) }, "$.v", 0},
		{"but half of all ids do not", func(i int) string { return triple(v(i), v(-i-1), v(i+i%2*n)) }, "$.v?", n / 2},
		{"nor does one of another endpoint", func(i int) string {
			if i == 0 {
				return triple(`{"v":1,"name":0}`, `{"v":2,"name":0}`, `{"v":1,"name":0}`)
			}
			return triple(v(i), v(-i), v(i+n))
		}, "$.v?", 1},
	} {
		put(t, "p", lines(n, c.pair))
		if r := many(t, usual, withControl); r.Summary.Differ != c.differ || r.learnt() != c.learnt || len(r.Suggested) > 0 {
			t.Errorf("%s: learnt %q, and got %+v", c.reason, r.learnt(), r.Summary)
		}
	}
}

func TestPairsPastTheStudy(t *testing.T) {
	const flaky, broken = studiedFirst + 101, studiedFirst + 102
	put(t, "p", lines(studiedFirst+200, func(i int) string {
		body := func(side int, odd bool) string { return fmt.Sprintf(`{"id":%d,"odd":%t}`, 3*i+side, odd) }
		return triple(body(0, false), body(1, i == flaky || i == broken), body(2, i == flaky))
	}))
	if r := many(t, usual, withControl); r.learnt() != "$.id, $.odd?" || r.Summary.Differ != 1 || r.Pairs[broken].Status != "differ" {
		t.Errorf("learnt %q, and got %+v", r.learnt(), r.Summary)
	}
}

// Past the study, a pair takes short cuts. They must not change its verdict.
func TestShortCutsChangeNoVerdict(t *testing.T) {
	var pairs []string
	for _, c := range lessons {
		pairs = append(pairs, triple(c.baseline, c.control, c.control), triple(c.baseline, c.regression, c.control))
	}
	put(t, "p", strings.Repeat(triple("0", "0", "0")+"\n", studiedFirst)+strings.Join(pairs, "\n"))
	for i, p := range many(t, usual, withControl).Pairs[studiedFirst:] {
		if want := []string{"agree", "differ"}[i%2]; p.Status != want {
			t.Errorf("%s: got %+v", lessons[i/2].reason, p)
		}
	}
}

func TestAControlThatProvesNothing(t *testing.T) {
	for line, want := range map[string]string{
		`{"b":1,"c":1}`: "no pair has a control",
		triple(`{"a":1}`, `{"a":2}`, `"bad gateway"`):                      "no second recording",
		triple(`{"a":1,"b":1}`, `{"a":2}`, `{"error":"down"}`):             "no second recording",
		`{"b":1,"c":1,"k":1,"status_b":200,"status_c":500,"status_k":500}`: "no second recording",
	} {
		put(t, "p", strings.Repeat(line+"\n", 3))
		if _, _, err := run(t, usual, "text", withControl); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s: got %v", line, err)
		}
	}
}

// A shape makes random bodies of one service. Some of its leaves are noise.
type shape struct {
	members  map[string]*shape
	elements *shape
	wrapped  bool // in a string
	noise    int  // of how many values; 0 if it is stable
}

func drawShape(t *rapid.T, depth int) *shape {
	switch rapid.IntRange(0, min(3, depth*3)).Draw(t, "sort") {
	case 1, 2:
		s := &shape{members: map[string]*shape{}, wrapped: rapid.Bool().Draw(t, "wrapped")}
		for _, name := range rapid.SliceOfNDistinct(rapid.SampledFrom([]string{"a", "b", "id", "k_1", "k_2", "*", "x.y"}), 1, 4, rapid.ID).Draw(t, "names") {
			s.members[name] = drawShape(t, depth-1)
		}
		return s
	case 3:
		return &shape{elements: drawShape(t, depth-1)}
	}
	return &shape{noise: rapid.SampledFrom([]int{0, 0, 2, 5, 1 << 30}).Draw(t, "noise")}
}

// A recording makes bodies whose stable leaves are numbered, and breaks one of them.
type recording struct {
	random         *rand.Rand
	leaves, broken int
}

func (r *recording) body(s *shape) (value any) {
	switch {
	case s.members != nil:
		members := object{}
		for _, name := range slices.Sorted(maps.Keys(s.members)) {
			members[name] = r.body(s.members[name])
		}
		if text, _ := json.Marshal(members); s.wrapped {
			return string(text)
		}
		return members
	case s.elements != nil:
		elements := []any{r.body(s.elements), r.body(s.elements), r.body(s.elements)}
		r.random.Shuffle(3, func(i, j int) { elements[i], elements[j] = elements[j], elements[i] })
		return elements
	case s.noise > 0:
		return -r.random.IntN(s.noise)
	}
	if r.leaves++; r.leaves == r.broken {
		return 1 << 40
	}
	return r.leaves
}

func TestNoLearntMaskHidesAStablePath(t *testing.T) {
	t.Chdir(t.TempDir())
	testenv.Check(t, func(rt *rapid.T) {
		service := &shape{members: map[string]*shape{"n": {}, "v": drawShape(rt, 3)}}
		random, pairs := rand.New(rand.NewPCG(rapid.Uint64().Draw(rt, "seed"), 0)), rapid.IntRange(1, 20).Draw(rt, "pairs")
		text := func(r *recording) string {
			text, _ := json.Marshal(r.body(service))
			return string(text)
		}
		old, again := &recording{random: random}, &recording{random: random}
		var baselines, controls []string
		for range pairs {
			baselines, controls = append(baselines, text(old)), append(controls, text(again))
		}
		changed := &recording{random: random, broken: rapid.IntRange(1, old.leaves).Draw(rt, "broken leaf")}
		brokenPair := (changed.broken - 1) / (old.leaves / pairs)
		replay := lines(pairs, func(i int) string { return triple(baselines[i], text(changed), controls[i]) })
		os.WriteFile("p", []byte(replay), 0o666)
		if r := many(t, usual, withControl); r.Pairs[brokenPair].Status != "differ" {
			rt.Fatalf("%s hid the change in line %d of\n%s", r.learnt(), brokenPair+1, replay)
		}

		// Nor do the masks that are saved.
		_, s, _ := run(t, usual, "text", withControl)
		var saved strings.Builder
		s.SaveMasks(&saved)
		os.WriteFile("masks", []byte(saved.String()), 0o666)
		c, err := usual, error(nil)
		if c.Masks, err = ReadMasks("masks", 1<<20); err != nil {
			rt.Fatal(err)
		}
		if r := many(t, c, func(r *Replay) error { return r.Members("p", []string{"b", "c"}) }); r.Pairs[brokenPair].Status != "differ" {
			rt.Fatalf("%s hid the change in line %d of\n%s", &saved, brokenPair+1, replay)
		}

		// And what is learnt is enough for the control itself, under either engine.
		os.WriteFile("p", []byte(lines(pairs, func(i int) string { return triple(baselines[i], controls[i], controls[i]) })), 0o666)
		for _, c.Arrays = range []bodydiff.Engine{bodydiff.Unordered, bodydiff.Ordered} {
			c.Masks = nil
			if r := many(t, c, withControl); r.Summary.Agree != pairs {
				rt.Fatalf("%s leave %+v", r.learnt(), r.Pairs)
			}
		}
	})
}
