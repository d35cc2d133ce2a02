package jsontree

import (
	"errors"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestRoundTrip(t *testing.T) {
	const text = `{"b":[1.0,-0,1e400,null,true,{}],"a":"\u00e9\ud83d\ude00\"\n\u007f"}`
	v, err := Parse([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	if got := string(ASCII(v)); got != text {
		t.Errorf("got %s", got)
	}
}

func TestLooseKeepsEvidence(t *testing.T) {
	text := []byte(`{"a":"\ud800\n\ud800\udc00\udfff","a":"\t` + "\xff" + `"}`)
	if _, err := Parse(text); err == nil {
		t.Error("Parse accepted it")
	}
	got, err := ParseLoose(text)
	if diff := cmp.Diff(Obj("a", "\xed\xa0\x80\n\U00010000\xed\xbf\xbf", "a", "\t\xff"), got); diff != "" || err != nil {
		t.Error(err, diff)
	}
}

func TestErrors(t *testing.T) {
	for text, offset := range map[string]int{"": 0, "{} x": 3, `[1,]`: 2, `{"a":1,"a":2}`: 7, `{1:2}`: 1, `[1}`: 2} {
		_, err := Parse([]byte(text))
		if syntax, ok := errors.AsType[*SyntaxError](err); !ok || syntax.Offset != offset {
			t.Errorf("Parse(%q): got %v, want an error at byte %d", text, err, offset)
		}
	}
	if _, err := Parse([]byte(strings.Repeat("[", 1e6))); err != ErrTooDeep {
		t.Errorf("deep nesting: got %v", err)
	}
}

func TestLocate(t *testing.T) {
	text := []byte(` {"x": [0], "a/b": [1, {"k" : 2}]}`)
	for pointer, want := range map[string][2]int{"": {1, 1}, "/a~1b/1/k": {24, 30}, "/a~1b/1/z": {23, 23}, "/x/0/y": {8, 8}} {
		if name, value := Locate(text, pointer); [2]int{name, value} != want {
			t.Errorf("Locate(%q) = %d, %d, want %v", pointer, name, value, want)
		}
	}
	if got := PointerAt(text, 30); got != "/a~1b/1/k" {
		t.Errorf("PointerAt = %q", got)
	}
}

func FuzzParse(f *testing.F) {
	f.Add([]byte(`{"a":["\ud800\ud800\udc00\/",-1.5e3]}`))
	f.Fuzz(func(t *testing.T, text []byte) {
		loose, looseErr := ParseLoose(text)
		v, err := Parse(text)
		if err != nil {
			return
		}
		again, err := Parse(ASCII(v))
		if looseErr != nil || err != nil || !cmp.Equal(v, loose) || !cmp.Equal(v, again) {
			t.Errorf("%q reads as %v, loosely as %v (%v), and rewritten as %v (%v)", text, v, loose, looseErr, again, err)
		}
	})
}
