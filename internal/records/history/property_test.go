package history

import (
	"math/rand/v2"
	"testing"

	"github.com/conform/conform/internal/records/audit"
	"github.com/conform/conform/internal/records/outline"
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
		h := historyOf(t, Options{From: bound(from), To: bound(to), Slack: "0"}, nil, specs...)
		var gap, clash [seconds]bool
		for f := range h.Findings() {
			if !f.Kind.Fails() {
				continue
			}
			for s := int(f.Start.Sub(epoch).Seconds()); at(s).Before(f.End); s++ {
				gap[s], clash[s] = gap[s] || f.Kind == Gap, clash[s] || f.Kind != Gap
			}
		}
		for s, n := range covering {
			if gap[s] != (n == 0 && from <= s && s < to) || clash[s] != (n > 1) {
				t.Fatalf("second %d of the period %d-%d is covered %d times by %v, but the findings are %s", s, from, to, n, specs, sketch(h))
			}
		}
	}
}

// FuzzInspect gives inspect the bytes of records that failed, which may be any.
func FuzzInspect(f *testing.F) {
	f.Add(spec{Window: nth(0), Agreed: edges{ab, bc}, Changed: edges{cd}}.Bytes(f))
	f.Add([]byte(`{"window": {"started_at": "2016-12-31 23:59:60z", "ended_at": 1e9}}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		for _, o := range []Options{{SeriesBy: ByServer}, {SeriesBy: "/a/0", Windows: outline.Windows{Unix: "ms"}}} {
			h := start(t, o)
			r := &audit.Result{Info: verifier.Info{Kind: verifier.Diff}, Failure: audit.Failure{Code: "hash"}}
			r.Inspected = h.inspect(r, data)
			h.Add(r)
			h.Finish(nil)
			if h.Placed() > 0 || sketch(h) != "" {
				t.Error("a record that failed is in the history")
			}
		}
	})
}
