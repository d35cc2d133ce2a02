package history

import (
	"encoding/json"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/conform/conform/internal/dev/recordtest"
	"github.com/conform/conform/internal/records/audit"
	"github.com/conform/conform/reference/canonical"
	"github.com/conform/conform/reference/connectome"
	"github.com/conform/conform/verifier"
)

// TestFindingsAgreeWithCountingEachSecond requires a gap at exactly the seconds
// of the period that no window covers, and a clash at those that several do.
func TestFindingsAgreeWithCountingEachSecond(t *testing.T) {
	const seconds = 24
	random := rand.New(rand.NewPCG(1, 2))
	for range 1000 {
		var covering [seconds]int
		var specs []spec
		for range 1 + random.IntN(7) {
			start := 2 * random.IntN(8)
			end := start + 2*random.IntN(5)
			window := span(start, end)
			window["which"] = random.IntN(2)
			specs = append(specs, spec{Window: window})
			for s := start; s < end; s++ {
				covering[s]++
			}
		}
		from := random.IntN(seconds)
		to := from + 1 + random.IntN(seconds-from)
		h := historyOf(t, Options{From: at(from), To: at(to)}, nil, specs...)
		var gap, clash [seconds]bool
		for f := range h.Findings() {
			for s := int(f.Start.Sub(epoch).Seconds()); at(s).Before(f.End); s++ {
				gap[s], clash[s] = gap[s] || f.Kind == Gap, clash[s] || f.Kind != Gap
			}
		}
		for s, n := range covering {
			if gap[s] != (n == 0 && from <= s && s < to) || clash[s] != (n > 1) {
				t.Fatalf("second %d of the period %d-%d is covered %d times by %v, but the findings are %s", s, from, to, n, specs, outline(h))
			}
		}
	}
}

// FuzzSplit requires that cutting a record finds what decoding it does.
func FuzzSplit(f *testing.F) {
	for _, id := range []string{"s/a", "", `,{`, `"},{"from":"`, `],"declared_and_observed":[`, `]},"coverage":{`, `"window":`, `\`, "é\n"} {
		f.Add(id, id+",{")
	}
	f.Fuzz(func(t *testing.T, a, b string) {
		for _, id := range []string{a, b} {
			if _, err := canonical.Encode(canonical.Object{"id": id}); err != nil {
				t.Skip()
			}
		}
		pair := func(class string) edges { return edges{{"1" + a, class + b}, {"2" + b, class + a}} }
		window := canonical.Object{"window": a, "classes": canonical.Object{"changed_sign": []any{b}}}
		data := recordtest.Record{Window: window, Changed: pair("3"), Agreed: pair("4"), Unused: pair("5"), Undeclared: pair("6")}.Bytes(t)
		var whole struct{ Classes connectome.Classes }
		if err := json.Unmarshal(data, &whole); err != nil {
			t.Fatal(err)
		}
		var want, got [classCount][]Label
		for c, list := range [][]connectome.Entry{whole.Classes.ChangedSign, whole.Classes.DeclaredAndObserved, whole.Classes.DeclaredNeverObserved, whole.Classes.ObservedButUndeclared} {
			for _, e := range list {
				want[c] = append(want[c], Label{e.From, e.To, string(e.Kind)})
			}
		}
		var labels labelTable
		classes, windowText := split(data)
		entries, _, _ := labels.read(classes)
		for e := range unpack(pack(nil, entries)) {
			got[e.class()] = append(got[e.class()], labels.values[e.label()])
		}
		wantWindow, _ := canonical.Encode(window)
		if diff := cmp.Diff(want, got); diff != "" || !slices.Equal(windowText, wantWindow) {
			t.Errorf("the window is %s\n%s", windowText, diff)
		}
	})
}

// FuzzInspect gives Inspect the bytes of records that failed, which may be any.
func FuzzInspect(f *testing.F) {
	f.Add(spec{Window: nth(0), Agreed: edges{ab, bc}, Changed: edges{cd}}.Bytes(f))
	f.Add([]byte(`{"window": {"started_at": "2016-12-31 23:59:60z", "ended_at": 1e9}}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		for _, o := range []Options{{SeriesBy: ByServer}, {SeriesBy: "/a/0", Unix: "ms"}} {
			o.StartAt, o.EndAt = "/started_at", "/ended_at"
			h := New(o)
			r := &audit.Result{Info: verifier.Info{Kind: verifier.Diff}, Failure: audit.Failure{Code: "hash"}}
			r.Inspected = h.Inspect(r, data)
			h.Add(r)
			h.Finish()
			if h.Placed() > 0 || outline(h) != "" {
				t.Error("a record that failed is in the history")
			}
		}
	})
}
