package diagnose

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/unicode/norm"

	"github.com/conform/conform/internal/jsontree"
	"github.com/conform/conform/internal/nfc"
	"github.com/conform/conform/internal/suite"
	"github.com/conform/conform/internal/suite/adapter"
	"github.com/conform/conform/internal/suite/classify"
	"github.com/conform/conform/internal/suite/protocol"
	"github.com/conform/conform/internal/suite/shrink"
)

// onStrings is a bug in each string of the bytes that is not one of the format's words.
func onStrings(change func(string) string) bug {
	return rewrite(func(text string) string {
		if text == "" {
			return ""
		}
		return compact(jsontree.MapStrings(classify.Body(text), change))
	})
}

// withoutNFC writes every string as the request spells it.
func withoutNFC(r protocol.Request, a *protocol.Answer) error {
	given := map[string]string{}
	for _, s := range classify.Request(r).Texts {
		given[nfc.String(s)] = s
	}
	return onStrings(func(s string) string { return cmp.Or(given[s], s) })(r, a)
}

// accepts is a verifier that overlooks the faults whose message holds a phrase.
func accepts(phrase string) bug {
	return func(r protocol.Request, a *protocol.Answer) error {
		if _, err := adapter.Work(r); err != nil && r.Text("op") == protocol.Verify && strings.Contains(err.Error(), phrase) {
			*a = protocol.Answer{Kind: "diff"}
		}
		return nil
	}
}

// generated makes cases pass for generated ones.
func generated(cases []suite.Case) []suite.Case {
	for i := range cases {
		cases[i].Probes = slices.Values([]*suite.Vector{cases[i].Vector})
	}
	return cases
}

func TestNoCauseIsInvented(t *testing.T) {
	marks := "a" + strings.Repeat("\u0316", 30) + "\u0301" // x/text cannot normalize this
	withoutMarks := onStrings(func(s string) string { return strings.ReplaceAll(s, "\u0301", "") })
	held := func(window string) protocol.Request {
		return shrink.VerifyRequest(strings.Replace(verification(diffOf()).Text("bytes"), `"window":{}`, `"window":`+window, 1))
	}
	byCodePoint := replace("\"\U00010000\":0,\"\ue000\"", "\"\ue000\":0,\"\U00010000\"")
	misordered := "{\"\ue000\":0,\"\U00010000\":0}"
	twoKinds := diffOf(numbered("n%d", 200)...)
	edges := twoKinds.Object("declared").Array("edges")
	twoKinds = twoKinds.With("declared", twoKinds.Object("declared").With("edges", append(edges, edges[150].(jsontree.Object).With("kind", "invoke"))))
	smallTwoKinds := twoKinds.With("declared", chain("declared", "n150", "n151").With("edges", []any{edges[150], edges[150].(jsontree.Object).With("kind", "invoke")})).
		With("observed", chain("observed"))
	for _, tt := range []struct {
		reason string
		bug    bug
		cases  [][]suite.Case
		want   string
	}{
		{"an id that NFC alone gets wrong is not taken for another id, badly escaped", withoutNFC,
			[][]suite.Case{casesOf(t, "V3", value("e\u0301"), value("o\u0301"), envelope(marks, "\n"), diffOf(marks, "\n"))}, "V3"},
		{"nor is the character that a lost mark uncovers", withoutMarks,
			[][]suite.Case{casesOf(t, "V3", value("x\u0301y"), value("q\u0301y"), value("x\u0301\\"), value("x\u0301&"))}, "V3"},
		{"a normal form is one bug, whatever else it spoils", onStrings(norm.NFKD.String),
			[][]suite.Case{casesOf(t, "V3", value("\u00e9"), value("\uff02"), value("\ufb01"), envelope("\uff01", "b"), diffOf("\uff3c", "b"))}, "V3"},
		{"two bugs that the verifier shares get no third", both(both(withoutNFC, accepts("NFC")), both(byCodePoint, accepts("canonical order"))), [][]suite.Case{
			casesOf(t, "V3", value("e\u0301"), value("o\u0301")), casesOf(t, "V4", value(classify.Body(misordered)), held(misordered)),
			generated(casesOf(t, "A5", held("{\"a\":\"e\u0301\"}"), held(`{"a":`+misordered+"}")))}, "V3 V4"},
		{"but a verifier's own bug is a cause", both(withoutNFC, accepts("whitespace")),
			[][]suite.Case{casesOf(t, "V3", value("e\u0301")), casesOf(t, "A5", held("{ }"))}, "V3 A5"},
		{"a large case that shrinks to an earlier cause is none of its own", forgetsKind,
			[][]suite.Case{casesOf(t, "D1", smallTwoKinds, smallTwoKinds, twoKinds)}, "D1"},
	} {
		t.Run(tt.reason, func(t *testing.T) {
			causes, _ := fakeTarget{always(tt.bug), PerClient, slices.Concat(tt.cases...)}.causes(t)
			var rules []string
			for _, c := range causes {
				rules = append(rules, c.Rule)
				t.Log(c.Cases, c.Rule, c.Message)
			}
			if got := strings.Join(rules, " "); got != tt.want {
				t.Errorf("the causes are %s, want %s", got, tt.want)
			}
		})
	}
}

// forgetsKind keeps one declared edge of those with the same ends.
func forgetsKind(r protocol.Request, a *protocol.Answer) (err error) {
	seen := map[[2]string]bool{}
	edges := slices.DeleteFunc(slices.Clone(r.Object("declared").Array("edges")), func(e any) bool {
		l := labelOf(e)
		defer func() { seen[[2]string(l[:2])] = true }()
		return seen[[2]string(l[:2])]
	})
	if r.Text("op") == protocol.Diff && a.Refusal == nil {
		*a, err = adapter.Solve(r.With("declared", r.Object("declared").With("edges", edges)))
	}
	return err
}

func TestNoNumberIsCutShort(t *testing.T) {
	cut := regexp.MustCompile(`[0-9]\.\.\.|\.\.\.[0-9]`)
	for shift := range 12 {
		padding := strings.Repeat("x", shift)
		numbers := fmt.Sprintf(`["%s",2147483647,2147483648,-2147483648,-2147483649,4294967295,4294967296,9007199254740991]`, padding)
		long := strings.Repeat("1234567890", 6+shift)
		for _, tt := range []struct {
			request protocol.Request
			bug     bug
		}{
			{value(classify.Body(numbers)), replace("2147483647,2147483648", "2147483648,2147483647")},
			{value(obj("$int", long)), replace("890}", "891}")},
			{value(padding + "order 1234567890123 of 9876543210"), replace("567", "577")},
			{comparison(numbers, strings.Replace(numbers, "4294967295", "4294967294", 1), protocol.Ordered), agree},
			{value("a"), func(protocol.Request, *protocol.Answer) error {
				return errors.New(padding + strings.Repeat(" at 123456789", 30))
			}},
		} {
			c := casesOf(t, "V1", tt.request)[0]
			if message := Causes([]Judged{{c, c.Run(t.Context(), tt.bug)}}, protocol.Everything)[0].Message; cut.MatchString(message) {
				t.Errorf("a number is cut in: %s", message)
			}
		}
	}
}
