package diagnose

import (
	"cmp"
	"context"
	"errors"
	"hash/crc32"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/unicode/norm"

	"github.com/conform/conform/internal/jsontree"
	"github.com/conform/conform/internal/suite"
	"github.com/conform/conform/internal/suite/adapter"
	"github.com/conform/conform/internal/suite/corpus"
	"github.com/conform/conform/internal/suite/protocol"
	"github.com/conform/conform/internal/suite/result"
	"github.com/conform/conform/internal/suite/shrink"
)

// A bug changes the reference's answer. The patches in examples/mistakes
// measure the diagnosis; these pin how it reasons.
type bug func(protocol.Request, *protocol.Answer) error

func (bug) Claims() protocol.Claims { return adapter.Reference.Claims() }

func (b bug) Ask(ctx context.Context, r protocol.Request) (protocol.Answer, error) {
	answer, err := adapter.Reference.Ask(ctx, r)
	return answer, errors.Join(err, b(r, &answer))
}

// rewrite is a bug in the bytes, which are then hashed rightly.
func rewrite(change func(string) string) bug {
	return func(r protocol.Request, a *protocol.Answer) error {
		if a.Bytes = change(a.Bytes); a.Hash != "" {
			a.Hash = digest(r, a.Bytes)
		}
		return nil
	}
}

func digest(r protocol.Request, text string) string {
	return shrink.Digest(cmp.Or(r.Text("algorithm"), "sha256"), text)
}

func replace(pairs ...string) bug { return rewrite(strings.NewReplacer(pairs...).Replace) }

func both(a, b bug) bug {
	return func(r protocol.Request, answer *protocol.Answer) error {
		return errors.Join(a(r, answer), b(r, answer))
	}
}

func swapCounts(text string) string {
	tree, _ := jsontree.Parse([]byte(text))
	record, _ := tree.(jsontree.Object)
	c := record.Object("coverage")
	if c == nil {
		return text
	}
	const d, o = "declared_endpoint_covered", "observed_endpoint_declared"
	return string(jsontree.Compact(record.With("coverage", c.With(d, c.Get(o)).With(o, c.Get(d)))))
}

func diagnosis(t *testing.T, b bug, filter suite.Filter) []result.Cause {
	all, err := corpus.Embedded()
	if err != nil {
		t.Fatal(err)
	}
	cases, err := filter.Apply(all.Stored().Cases)
	if err != nil {
		t.Fatal(err)
	}
	var judged []Judged
	var failed, explained []string
	for _, c := range cases {
		judged = append(judged, Judged{c, c.Run(t.Context(), b)})
		if !judged[len(judged)-1].Verdict.Passed() {
			failed = append(failed, c.Name)
		}
	}
	causes := Causes(judged, protocol.Everything)
	for _, c := range causes {
		explained = append(explained, c.Names...)
	}
	if explained = slices.Compact(slices.Sorted(slices.Values(explained))); !slices.Equal(explained, failed) {
		t.Errorf("%d cases failed, but the causes name %d", len(failed), len(explained))
	}
	return causes
}

func TestCauses(t *testing.T) {
	diffs := suite.Filter{Run: []string{"diff/*"}, Skip: []string{"*/large/*"}}
	for reason, tt := range map[string]struct {
		bug    bug
		filter suite.Filter
		want   []string // for each cause, its rule and a phrase
	}{
		"an escape that nobody listed": {replace("~", `\u007e`), diffs, []string{"V5 `~` is written as `\\u007e`"}},
		"two escapes are two bugs":     {replace("/", `\/`, `\u000b`, `\u000B`), diffs, []string{"V5 slash", "V5 uppercase"}},
		"a string outranks its record": {rewrite(norm.NFD.String), diffs, []string{"V3 NFD"}},
		"a count is not its spelling":  {both(rewrite(swapCounts), replace("<", `\u003c`)), diffs, []string{"D4 swapped", "V5 HTML"}},
		"an empty class":               {replace(`"changed_sign":[]`, `"changed_sign":null`), diffs, []string{"D7 changed_sign is null"}},
		"a wrong digest of right bytes": {func(r protocol.Request, a *protocol.Answer) error {
			if a.Hash != "" {
				a.Hash = digest(r, a.Bytes+"\n")
			}
			return nil
		}, diffs, []string{"H3 final newline"}},
		"a wrong code is no wrong order": {func(_ protocol.Request, a *protocol.Answer) error {
			if a.Refusal != nil {
				a.Refusal.Code = strings.Replace(a.Refusal.Code, "dangling_edge", "unknown_node", 1)
			}
			return nil
		}, diffs, []string{`G2 "unknown_node" instead of "dangling_edge"`}},
		"a wrong order is no wrong code": {func(r protocol.Request, a *protocol.Answer) error {
			if options, ok := r.Get("options").(jsontree.Object); ok && len(options) == 0 {
				a.Refusal = &protocol.Refusal{Code: "missing.window"}
			}
			return nil
		}, diffs, []string{"D6 of two faults, the wrong one"}},
		"a check that is left out": {func(_ protocol.Request, a *protocol.Answer) error {
			if a.Refusal != nil && a.Refusal.Code == "order" {
				*a = protocol.Answer{Kind: "diff", SchemaVersion: 3, Algorithm: "sha256"}
			}
			return nil
		}, suite.Filter{Run: []string{"verify/*"}}, []string{"A8 misses"}},
		"a crash on one sort of input": {func(r protocol.Request, _ *protocol.Answer) error {
			if strings.Contains(string(jsontree.ASCII(r)), `"$bytes"`) {
				return errors.New("it crashed")
			}
			return nil
		}, diffs, []string{"V3 when a request holds ill-formed text"}},
		"no good explanation": {func(r protocol.Request, _ *protocol.Answer) error {
			if crc32.ChecksumIEEE(jsontree.ASCII(r))%5 == 0 {
				return errors.New("it crashed")
			}
			return nil
		}, suite.Filter{Skip: []string{"*/large/*"}}, []string{" No one rule explains"}},
	} {
		t.Run(reason, func(t *testing.T) {
			causes := diagnosis(t, tt.bug, tt.filter)
			if !slices.EqualFunc(causes, tt.want, func(c result.Cause, want string) bool {
				rule, phrase, _ := strings.Cut(want, " ")
				return c.Rule == rule && strings.Contains(c.Message, phrase)
			}) {
				t.Errorf("want %q, got:", tt.want)
				for _, c := range causes {
					t.Errorf("%s, %d cases: %s", c.Rule, c.Cases, c.Message)
				}
			}
		})
	}
}

// Whatever a target writes, the diagnosis must give a cause and not panic.
func FuzzCauses(f *testing.F) {
	all, err := corpus.Embedded()
	if err != nil {
		f.Fatal(err)
	}
	cases, _ := suite.Filter{Run: []string{"diff/worked-example", "diff/id/in-every-class", "graph/text/*", "value/key/*", "value/string/mixed-escapes"}}.Apply(all.Cases)
	for i, patch := range []string{"", "\xff", `"`, `\`, `\ud800`, "null", "[]", `,"":{}`} {
		f.Add(uint(i), uint(7*i), uint(i), patch)
	}
	f.Fuzz(func(t *testing.T, which, offset, length uint, patch string) {
		c := cases[which%uint(len(cases))]
		verdict := c.Run(t.Context(), rewrite(func(s string) string {
			start := offset % uint(len(s))
			return s[:start] + patch + s[start+min(length, uint(len(s))-start):]
		}))
		if causes := Causes([]Judged{{c, verdict}}, protocol.Everything); (len(causes) == 0) != verdict.Passed() {
			t.Errorf("%s: %q, but %d causes", c.Name, verdict.Failure, len(causes))
		}
	})
}
