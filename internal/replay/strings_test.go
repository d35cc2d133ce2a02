package replay

import (
	"encoding/json"
	"strings"
	"testing"
)

// differences returns the paths at which two files differ.
func differences(t *testing.T, c Comparison, baseline, candidate string) string {
	t.Helper()
	report, _, err := one(t, c, "json", baseline, candidate)
	var got struct{ Differences []string }
	if err != nil || json.Unmarshal([]byte(report), &got) != nil {
		t.Fatalf("%v in %s", err, report)
	}
	return strings.Join(got.Differences, " ")
}

func TestWhatStringsCarry(t *testing.T) {
	for _, c := range []struct{ reason, baseline, candidate, mask, want, exact string }{
		{"paths reach into events", "data: {\"a\":1,\"b\":2}\n\n", "data: {\"b\":3,\"a\":1}\n\n", "", "$[0].data.b", "$"},
		{"and so do masks", "data: {\"t\":1}\n\ndata: [DONE]\n\n", "data: {\"t\":2}\n\ndata: [DONE]\n\n", "$[*].data.t", "", "$"},
		{"their order counts", "data: 1\n\ndata: 2\n\n", "data: 2\n\ndata: 1\n\n", "", "$[0].data $[1].data", "$"},
		{"but not that of an array in one", "data: [1,2]\n\n", "data: [2,1]\n\n", "", "", "$"},
		{"a dropped event leaves no gap", "data: 0\n\ndata: 1\n\n", "data: 0\n\ndata: 1\n\n", "drop $[0]", "", ""},
		{"how they are spelled does not count", ": hi\r\nretry: 5\r\nevent: message\r\ndata:1\r\n\r\nevent: x\r\n\r\n", "data: 1\r\r", "", "", "$"},
		{"only one space is dropped", "data:  1\n\n", "data: 1\n\n", "", "$[0].data", "$"},
		{"lines of data are joined", "data: a\ndata\ndata: b\n\n", "data: a\ndata: b\n\n", "", "$[0].data", "$"},
		{"the type counts, and ends with its event", "event: a\ndata: 1\n\ndata: 2\n\n", "data: 1\n\ndata: 2\n\n", "", "$[0].event", "$"},
		{"an id lasts", "id: 1\ndata: 1\n\ndata: 2\n\n", "id: 1\ndata: 1\n\nid: 1\nid: \x00\ndata: 2\n\n", "", "", "$"},
		{"until it is reset", "id: 1\ndata: 1\n\ndata: 2\n\n", "id: 1\ndata: 1\n\nid\ndata: 2\n\n", "", "$[1].id", "$"},
		{"an event that never ends is lost", "data: 1\n\ndata: 2\n\n", "data: 1\n\ndata: 2\n", "", "$[1]", "$"},
		{"text without an event is no empty stream", "data: 1\n", "data: 2\n", "", "$", "$"},
		{"nor is text with other fields", "data: 1\nname: a\n\n", "data: 1\nname: b\n\n", "", "$", "$"},
		{"even on its last line", "data: 1\n\na\n", "data: 1\n\nb\n", "", "$", "$"},
		{"ill-formed bytes stay apart", "data: \xfe\n\n", "data: \xff\n\n", "", "$", "$"},
		{"links in an event keep their parameters", `data: ["/u?i=1&a=1&v=1","/u?i=2&g=1&w=1"]` + "\n\n", `data: ["/u?i=1&g=1&v=1","/u?i=2&a=1&w=1"]` + "\n\n", "",
			"$[0].data[0].a $[0].data[0].g $[0].data[1].a $[0].data[1].g", ""},
		{"a stream in a string", `{"s":"data: {\"a\":1}\n\n"}`, `{"s":"data: {\"a\":2}\n\n"}`, "", "$.s[0].data.a", "$.s"},

		{"JSON Lines", "{\"a\":1,\"b\":2}\n[1]\n", "{\"b\":2, \"a\":1}\r\n\r\n[2]", "", "$[1][0]", "$"},
		{"keep their order", "[1]\n[2]\n", "[2]\n[1]\n", "", "$[0][0] $[1][0]", "$"},
		{"are no array", "[1]\n[2]\n", "[[1],[2]]", "", "$", "$"},
		{"nor one in a string", `"[1]\n[2]"`, `"[[1],[2]]"`, "", "$", "$"},
		{"need a value on each line", "[1,\n[2]]\n[3]", "[1,\n[2]]\n[ 3]", "", "$", "$"},
		{"a column of numbers is text", "1.10\n2", "1.1\n2", "", "$", "$"},

		{"a query is a form", `{"u":"https://h/v?a=1&b=2"}`, `{"u":"https://h/v?b=2&a=1"}`, "", "", `$.u.a $.u.b $.u.https://h/v?a $.u.https://h/v?b`},
		{"even with one key", `{"u":"/v?a=1"}`, `{"u":"/v?a=2"}`, "", "$.u.a", "$.u"},
		{"whose values keep their order", `"?a=1&a=2"`, `"?a=2&a=1"`, "", "$.a", "$.?a $.a"},
		{"the rest is text, which * spares", `{"u":"/v?a=1"}`, `{"u":"/w?a=2"}`, "$.u.*", "$.u", "$.u"},
		{"and the empty key hides", `{"u":"/v/1?a=1"}`, `{"u":"/v/2?a=2"}`, `$.u[""]`, "$.u.a", "$.u"},
		{"the fragment is of the rest", `"/v?a=1#x"`, `"/v?a=1#y"`, "$.a", "$", "$"},
		{"so is a key without a value", `"/v?a=1&x"`, `"/v?a=1&y"`, "", "$", "$"},
		{"a URL is no form", `"?a=1&b=2"`, `"a=1&b=2"`, "", "$", "$.?a $.a"},

		{"a form may hold a URL", "a=/u?x&b=2", "b=2&a=/u?x", "", "", ""},
		{"two URLs are text", `"/u?i=1&a=1&v=1,/u?i=2&g=1&w=1"`, `"/u?i=1&g=1&v=1,/u?i=2&a=1&w=1"`, "", "$", ""},
		{"so is a page, in a string too", `{"p":"<a x=1&b=2&c=3"}`, `{"p":"<a x=1&c=3&b=2"}`, "", "$.p", ""},
		{"and a log", "u=1&a=1&b=2&c=\nd", "u=1&b=2&a=1&c=\nd", "", "$", ""},

		{"a mask hides a value", `{"a":[1]}`, `{"a":["x",2]}`, "$.a", "", ""},
		{"not its absence", `{"a":1}`, `{}`, "$.a", "$.a", "$.a"},
		{"nor its type", `[1,true,{},"x",null]`, `["1",null,[],"a=1&b=2",null]`, "$[*]", "$[0] $[1] $[2]", "$[0] $[1] $[2]"},
		{"nor that a key is repeated", "a=1&b=2", "a=1&a=2&b=2", "$.a", "$.a", "$.a"},
		{"a drop hides those too", `{"a":1}`, `{}`, "drop $.a", "", ""},
		{"hidden names leave the values to count", `{"m":{"a":1,"b":2}}`, `{"m":{"c":2,"d":3}}`, "$.m[*]~", "$.m[0]", "$.m[0]"},
	} {
		comparison := usual
		if c.mask != "" {
			comparison = masking(t, c.mask)
		}
		for _, want := range []string{c.want, c.exact} {
			if got := differences(t, comparison, c.baseline, c.candidate); got != want {
				t.Errorf("%s (exact %t): got %q, want %q", c.reason, comparison.Exact, got, want)
			}
			comparison.Exact = true
		}
	}
}

func FuzzCarried(f *testing.F) {
	for _, seed := range []string{"id: 1\rdata\n\r\n", "[1]\n{}", "/a?b=1&c#d"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, s string) {
		for _, mediaType := range []string{"", "text/event-stream", "application/x-ndjson"} {
			if c, _ := carried([]byte(s), mediaType); c.Sequence != nil && !json.Valid(c.Sequence) && len(s) < 10_000 {
				t.Errorf("as %q it is %s", mediaType, c.Sequence)
			}
		}
	})
}
