package needs

import (
	"strings"
	"testing"

	"github.com/conform/conform/internal/dev/bodytest"
	"github.com/conform/conform/internal/jsontree"
	"github.com/conform/conform/internal/suite/protocol"
	"github.com/conform/conform/reference/bodydiff"
)

func needsStrict(baseline, candidate string, opts bodydiff.Options) bool {
	engine := protocol.Unordered
	if opts.Arrays == bodydiff.Ordered {
		engine = protocol.Ordered
	}
	request := jsontree.Obj("op", protocol.Compare, "baseline", baseline, "candidate", candidate, "arrays", engine, "ignore", jsontree.Strings(opts.Ignore))
	return Of(request).Has(protocol.StrictCompare)
}

func TestDepends(t *testing.T) {
	for _, c := range []struct {
		reason, baseline, candidate, ignore string
		want                                bool
	}{
		{"equal bodies agree everywhere", `{"a":1e999,"a":2}`, `{"a":1e999,"a":2}`, "", false},
		{"a null on both sides is harmless", `{"a":null,"b":1}`, `{"a":null,"b":2}`, "", false},
		{"so is an odd key that no path names", `{"a.b":1,"c":1}`, `{"a.b":1,"c":2}`, "", false},
		{"and a long number with none near it", `[1234567890123456789,1]`, `[1,1234567890123456789]`, "", false},
		{"and an ignored path that does not differ", `{"a":1,"b":1}`, `{"a":1,"b":2}`, "$.a", false},
		{"and documents that cancel by their text", `["[1]",2]`, `[2,"[1]"]`, "", false},
		{"null decides which element cancels", `[{"a":null},{}]`, `[5,{}]`, "", true},
		{"null makes arrays agree in order", `[[[1,null],[1]]]`, `[[[1],[1,null]]]`, "", true},
		{"null and ignore together do", `[{"i":1,"a":null},{"i":2,"b":1}]`, `[{"i":2,"b":1},{"i":1,"a":null}]`, "$[0].i", true},
		{"a parser may refuse the exponent", `{"a":0e9999}`, `{"a":1}`, "", true},
		{"the protocol cannot carry the body", "\xff", "\xff", "", true},
		{"there is no result past a limit", strings.Repeat("[", 1001) + strings.Repeat("]", 1001), "1", "", true},
	} {
		if got := needsStrict(c.baseline, c.candidate, bodydiff.Options{Ignore: strings.Fields(c.ignore)}); got != c.want {
			t.Errorf("%s: got %t", c.reason, got)
		}
	}
}

func TestLaxEnginesAgreeUnlessItDepends(t *testing.T) {
	const cases = 1000
	safe := 0
	for seed := range uint64(cases) {
		c := bodytest.Random(seed)
		if c.Baseline == c.Candidate || needsStrict(c.Baseline, c.Candidate, c.Options) {
			continue
		}
		safe++
		want := bodytest.Strict.Compare(c.Baseline, c.Candidate, c.Options)
		if h, found := dissenter(c.Baseline, c.Candidate, c.Options, want); found {
			t.Fatalf("seed %d: %+v: the habits %08b change %s", seed, c, h, want)
		}
	}
	if safe < cases/10 {
		t.Errorf("only %d of %d cases were found safe", safe, cases)
	}
}

// dissenter looks for a lax engine whose answer is not want: among those with
// one habit, all but one, or all.
func dissenter(baseline, candidate string, opts bodydiff.Options, want string) (bodytest.Habits, bool) {
	engines := []bodytest.Habits{bodytest.Laxest}
	for h := bodytest.Habits(1); h < bodytest.Laxest; h <<= 1 {
		engines = append(engines, h, bodytest.Laxest&^h)
	}
	for _, h := range engines {
		if h.Compare(baseline, candidate, opts) != want {
			return h, true
		}
	}
	return 0, false
}
