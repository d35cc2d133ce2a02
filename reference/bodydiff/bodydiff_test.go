package bodydiff_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/conform/conform/internal/dev/bodytest"
	"github.com/conform/conform/reference/bodydiff"
)

// The vectors hold the rules. These tests hold what no vector may ask: details,
// order, ill-formed bytes, huge exponents and limits.

func compare(t testing.TB, baseline, candidate string, opts bodydiff.Options) bodydiff.Result {
	t.Helper()
	result, err := bodydiff.Compare([]byte(baseline), []byte(candidate), opts)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func read(t testing.TB, reader bodydiff.Reader, text string) *bodydiff.Body {
	t.Helper()
	body, err := reader.Read([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return body
}

func walk(t testing.TB, reader bodydiff.Reader, baseline, candidate string, opts bodydiff.Options) (found []bodydiff.Finding) {
	t.Helper()
	err := bodydiff.Walk(read(t, reader, baseline), read(t, reader, candidate), opts, func(f bodydiff.Finding) { found = append(found, f) })
	if err != nil {
		t.Fatal(err)
	}
	return found
}

func TestDifferences(t *testing.T) {
	type list = []bodydiff.Difference
	at := func(path, baseline, candidate string, entered ...bodydiff.Entry) bodydiff.Difference {
		return bodydiff.Difference{Path: path, Baseline: baseline, Candidate: candidate, Entered: entered}
	}
	document := func(path string) bodydiff.Entry { return bodydiff.Entry{Path: path} }
	form := bodydiff.Entry{Path: "$", Form: true}
	for _, c := range []struct {
		reason, baseline, candidate string
		want                        list
	}{
		{"values are given as written", `{"a": [ 1.0 ] }`, `{"a": "\u0041"}`, list{at("$.a", "[ 1.0 ]", `"\u0041"`)}},
		{"absent is not null, and names come in order", `{"b":null}`, `{"a":""}`, list{at("$.a", "", `""`), at("$.b", "null", "")}},
		{"an empty body is a string, not absent", ``, `a"`, list{at("$", `""`, `"a\""`)}},
		{"a repeated key's values are an array", `a=1&a=2&a=3`, `a=1&b=`, list{at("$.a", `["1","2","3"]`, `"1"`, form), at("$.b", "", `""`, form)}},
		{"strings of different sorts are not entered", `"[]"`, `"a=1&b=2"`, list{at("$", `"[]"`, `"a=1&b=2"`)}},
		{"each difference has its own entries", `"[\"[1]\",\"[2]\",3]"`, `"[\"[4]\",\"[5]\",6]"`, list{
			at("$[0][0]", "1", "4", document("$"), document("$[0]")),
			at("$[1][0]", "2", "5", document("$"), document("$[1]")),
			at("$[2]", "3", "6", document("$")),
		}},
		{"two leftovers can share an index", `[0,1]`, `[2,3,0]`, list{at("$[1]", "1", "2"), at("$[1]", "", "3")}},
		{"ill-formed bytes are not replaced", "[\"\xff\"]", "[\"\xfe\"]", list{at("$", "\"[\\\"\xff\\\"]\"", "\"[\\\"\xfe\\\"]\"")}},
		{"nor do they equal U+FFFD", "\xff", `"\ufffd"`, list{at("$", "\"\xff\"", `"\ufffd"`)}},
		{"nor in a form's keys", ".\xff=1&b=2", "b=2&.\xfe=1", list{at("$[\".\xfe\"]", "", `"1"`, form), at("$[\".\xff\"]", `"1"`, "", form)}},
		{"the same ill-formed bytes agree", "a=\xff&b=2", "b=2&a=\xff", nil},
		{"a byte-order mark is not JSON", "\ufeff1", "1", list{at("$", "\"\ufeff1\"", "1")}},
		{"nor is a lone bracket", `{`, `{}`, list{at("$", `"{"`, "{}")}},
		{"nor a malformed number", `[-]`, `[]`, list{at("$", `"[-]"`, "[]")}},
		{"text is no number", `1.0`, `01.0`, list{at("$", "1.0", `"01.0"`)}},
	} {
		if diff := cmp.Diff(c.want, compare(t, c.baseline, c.candidate, bodydiff.Options{}).Differences); diff != "" {
			t.Errorf("%s (-want +got):\n%s", c.reason, diff)
		}
	}
}

// The content of a long document is kept by the id of its node.
func TestKeptContentBelongsToItsString(t *testing.T) {
	long := quote(`["` + strings.Repeat("x", 100) + `"]`)
	for reason, body := range map[string]string{
		"not to the string before it":               `["#",` + long + `]`,
		"nor to one that gets its id after a fault": `[` + quote("["+long+" x") + `,"a","#"]`,
	} {
		if got := compare(t, body, strings.Replace(body, "#", "y", 1), bodydiff.Options{}).Differences; len(got) != 1 {
			t.Errorf("%s: got %+v", reason, got)
		}
	}
}

func TestPathsNamesEachOnce(t *testing.T) {
	got := compare(t, `[0,1]`, `[2,3,0,4]`, bodydiff.Options{}).Paths()
	if diff := cmp.Diff([]string{"$[1]", "$[3]"}, got); diff != "" {
		t.Error(diff)
	}
}

func TestWalkMarksRepeatedPaths(t *testing.T) {
	repeats := 0
	for seed := range uint64(seeds) {
		c, seen := bodytest.Random(seed), map[string]bool{}
		for _, f := range walk(t, bodydiff.Reader{}, c.Baseline, c.Candidate, c.Options) {
			if f.Absorbed {
				continue
			}
			if f.Repeated != seen[f.Path] {
				t.Fatalf("%+v: %+v", c, f)
			}
			if f.Repeated {
				repeats++
			}
			seen[f.Path] = true
		}
	}
	if repeats == 0 {
		t.Error("no case repeats a path")
	}
}

func TestIsTextMakesAFormOpaque(t *testing.T) {
	reader := bodydiff.Reader{IsText: func(_ []byte, whole bool) bool { return whole }}
	for _, c := range []struct {
		reason, baseline, candidate string
		differences                 int
	}{
		{"the order of a text counts", "a=1&b=2", "b=2&a=1", 1},
		{"a string in JSON is no whole body", `"a=1&b=2"`, `"b=2&a=1"`, 0},
		{"strings of different sorts are compared as they are", "a=1&b=2", `"a=1&b=2"`, 0},
	} {
		if got := walk(t, reader, c.baseline, c.candidate, bodydiff.Options{}); len(got) != c.differences {
			t.Errorf("%s: got %+v", c.reason, got)
		}
	}
}

func TestAfford(t *testing.T) {
	refusal := errors.New("no room")
	reader := bodydiff.Reader{Afford: func(bytes int64) error {
		if bytes > 4<<20 {
			return refusal
		}
		return nil
	}}
	dense := "[" + strings.Repeat("0,", 200_000)
	for _, c := range []struct {
		reason, body string
		want         error
	}{
		{"many values take room", dense + "0]", refusal},
		{"in a document too", quote(dense + "0]"), refusal},
		{"and in a form", strings.Repeat("a=&", 200_000) + "a=", refusal},
		{"each document is a copy", embed(20, `["`+strings.Repeat("x", 400_000)+`"]`), refusal},
		{"control characters grow when they are quoted", strings.Repeat("\x00", 400_000), refusal},
		{"one string of that size does not", quote(strings.Repeat("0,", 200_000)), nil},
		{"nor does text that only starts as JSON", dense, nil},
	} {
		body, err := reader.Read([]byte(c.body))
		if err == nil {
			err = bodydiff.Walk(body, read(t, reader, "0"), bodydiff.Options{}, func(bodydiff.Finding) {})
		}
		if err != c.want {
			t.Errorf("%s: got %v", c.reason, err)
		}
	}
}

func TestHugeExponents(t *testing.T) {
	for _, c := range []struct {
		reason, a, b string
		equal        bool
	}{
		{"the value is never built", "1e999999999", "10e999999998", true},
		{"nor taken for infinity", "1e999999999", "1e999999998", false},
		{"an exponent does not wrap", "1e18446744073709551616", "1e0", false},
		{"a carry lengthens it", "10e99999999999999999999", "1e100000000000000000000", true},
		{"a borrow shortens it", "0.01e100000000000000000000", "1e99999999999999999998", true},
		{"below zero too", "0.1e-99999999999999999999", "1e-100000000000000000000", true},
		{"and back", "100e-100000000000000000000", "1e-99999999999999999998", true},
		{"short and long exponents meet", "10e99999999999999999", "1e100000000000000000", true},
		{"its sign counts", "1e100000000000000000000", "1e-100000000000000000000", false},
		{"leading zeros do not", "1E+000000000000000000000001", "10.0", true},
		{"zero has no exponent", "-0e100000000000000000000", "0.0", true},
	} {
		if got := compare(t, c.a, c.b, bodydiff.Options{}).Differences == nil; got != c.equal {
			t.Errorf("%s: %s equals %s: got %t", c.reason, c.a, c.b, got)
		}
	}
}

func nest(n int, inner string) string { return strings.Repeat("[", n) + inner + strings.Repeat("]", n) }

// quote escapes by \u, since \\ would double the text at every level.
func quote(s string) string {
	return `"` + strings.NewReplacer(`\`, `\u005c`, `"`, `\u0022`).Replace(s) + `"`
}

// embed returns an array under n documents, the innermost being inner.
func embed(n int, inner string) string {
	for range n {
		inner = "[" + quote(inner) + "]"
	}
	return inner
}

func TestLimits(t *testing.T) {
	const none bodydiff.Limit = 0
	for _, c := range []struct {
		reason, body string
		want         bodydiff.Limit
	}{
		{"nesting at the limit", nest(1000, ""), none},
		{"one past it", nest(1001, ""), bodydiff.Nesting},
		{"objects count", nest(1000, "{}"), bodydiff.Nesting},
		{"a form does not", nest(1000, `"a=1&b=2"`), none},
		{"at the limit through a document", nest(500, quote(nest(500, ""))), none},
		{"past it through a document", nest(500, quote(nest(501, ""))), bodydiff.Nesting},
		{"past what jsontext reads", nest(30_000, `"]\"[\\"`), bodydiff.Nesting},
		{"documents at the limit", embed(32, "[]"), none},
		{"one past it", embed(33, "[]"), bodydiff.Embedding},
		{"documents side by side", "[" + strings.Repeat(`"[]",`, 40) + "0]", none},

		{"brackets that never close are text", strings.Repeat("[", 30_000), none},
		{"in a string too", quote(strings.Repeat("[", 30_000)), none},
		{"so is a fault at the bottom", nest(30_000, "x"), none},
		{"a repeated name there", nest(30_000, `{"a":1,"a":1}`), none},
		{"a closer of the wrong kind", nest(12_000, "{"+`"a":`+nest(12_000, "")+"]"), none},
		{"a fault next to a band", nest(4999, "1"+nest(12_000, "")), none},
		{"a closer too many", nest(30_000, "") + "]", none},
		{"a second value", nest(30_000, "") + "[]", none},
		{"documents in text that is not JSON", embed(40, "[]") + "x", none},
	} {
		for side, bodies := range map[string][2]string{"baseline": {c.body, "0"}, "candidate": {"0", c.body}} {
			_, err := bodydiff.Compare([]byte(bodies[0]), []byte(bodies[1]), bodydiff.Options{})
			got, _ := errors.AsType[*bodydiff.LimitError](err)
			if c.want == none && err != nil || c.want != none && (got == nil || *got != bodydiff.LimitError{Limit: c.want, Body: side}) {
				t.Errorf("%s, in the %s: got %v", c.reason, side, err)
			}
		}
	}
}

func TestPathLimit(t *testing.T) {
	body := func(element string) []byte {
		return fmt.Appendf(nil, `{"%s":[%s0]}`, strings.Repeat("k", 1<<20), strings.Repeat(element, 100_000))
	}
	_, err := bodydiff.Compare(body("1,"), body("2,"), bodydiff.Options{})
	if got, ok := errors.AsType[*bodydiff.LimitError](err); !ok || got.Limit != bodydiff.PathBytes {
		t.Errorf("got %v, want the limit on paths", err)
	}
}
