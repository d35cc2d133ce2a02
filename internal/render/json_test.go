package render

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/conform/conform/internal/jsontree"
)

func TestJSON(t *testing.T) {
	type report struct {
		Name   string `json:"name"`
		Failed *List  `json:"failed,omitzero"`
	}
	var list List
	list.Add("é\xff")
	list.Add(report{Name: "b"})
	for _, tt := range []struct {
		why   string
		items []any
		want  string
	}{
		{"a line for each value", []any{1, "a"}, "1\n\"a\""},
		{"nothing steers a terminal", []any{"\x1b\x7f\u009b\u202e😀<"}, `"\u001b\u007f\u009b\u202e\ud83d\ude00<"`},
		{"a stray byte is not U+FFFD", []any{report{Name: "\xff\ufffd"}, []any{"\xfe"}}, `{"name":"<0xFF>\ufffd"}` + "\n" + `["<0xFE>"]`},
		{"tokens and values mix", []any{jsontext.BeginObject, "a", jsontext.BeginArray, 1, jsontext.EndArray, jsontext.EndObject}, `{"a":[1]}`},
		{"maps are sorted", []any{map[string]int{"c": 3, "a": 1, "b": 2}}, `{"a":1,"b":2,"c":3}`},
		{"numbers keep their spelling", []any{[]any{json.Number("1.0"), jsontree.Obj("b", json.Number("1e400"), "a", nil)}}, `[1.0,{"b":1e400,"a":null}]`},
		{"a sequence", []any{Seq[int](slices.Values([]int{1, 2}))}, `[1,2]`},
		{"a list", []any{report{"a", &list}}, `{"name":"a","failed":["\u00e9<0xFF>",{"name":"b"}]}`},
		{"an empty list", []any{report{"a", new(List)}, new(List)}, "{\"name\":\"a\"}\n[]"},
	} {
		var out strings.Builder
		if err := NewJSON(&out).Write(tt.items...); err != nil || out.String() != tt.want+"\n" {
			t.Errorf("%s: got %q, %v", tt.why, out.String(), err)
		}
	}
}

func TestALongListComesBackWhole(t *testing.T) {
	want := slices.Repeat([]string{strings.Repeat("é😀x", 1000)}, 300)
	var list List
	defer list.Close()
	for _, s := range want {
		list.Add(s)
	}
	var out bytes.Buffer
	var got []string
	if err := errors.Join(NewJSON(&out).Write(&list), json.Unmarshal(out.Bytes(), &got)); err != nil || !slices.Equal(got, want) {
		t.Errorf("got %d elements, %v", len(got), err)
	}
}

func TestAFailedWriteIsRemembered(t *testing.T) {
	r, w := io.Pipe()
	r.Close()
	j := NewJSON(w)
	j.Write(1)
	if err := j.Write(); !errors.Is(err, io.ErrClosedPipe) {
		t.Errorf("got %v", err)
	}
}
