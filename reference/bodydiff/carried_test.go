package bodydiff_test

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"github.com/conform/conform/reference/bodydiff"
)

// carries takes "s" and a JSON array for a sequence, and "rest?pairs" for a form with a rest.
func carries(s []byte, whole bool) bodydiff.Carried {
	if array, ok := bytes.CutPrefix(s, []byte("s")); ok {
		return bodydiff.Carried{Sequence: array}
	}
	if whole {
		return bodydiff.Carried{}
	}
	rest, form, _ := bytes.Cut(s, []byte("?"))
	return bodydiff.Carried{Form: form, Rest: rest}
}

func TestBeyondGroupB(t *testing.T) {
	for _, c := range []struct {
		reason, pattern, baseline, candidate, want string
		engine                                     bodydiff.Engine
	}{
		{"a sequence keeps its order", `$.none`, `s[1,2]`, `s[2,1]`, "$[0] $[1]", bodydiff.Unordered},
		{"even in an element that would cancel", `$.none`, `[0,"s[1,2]"]`, `["s[2,1]",0]`, "$[1][0] $[1][1]", bodydiff.Unordered},
		{"it closes up around what is hidden", `$[-3]`, `s[0,1,2]`, `s[1,2]`, "", bodydiff.Unordered},
		{"what is no array is left to B3", `$.none`, `s[1`, `s[ 1`, "$", bodydiff.Unordered},
		{"a rest differs at its string", `$.none`, `{"u":"a?k=1"}`, `{"u":"b?k=2"}`, "$.u $.u.k", bodydiff.Unordered},
		{"hidden names leave a multiset under both engines", `$[*]~`, `{"a":1,"b":2}`, `{"c":2,"d":1}`, "", bodydiff.Ordered},
		{"whose values the engine compares", `$[*]~`, `{"a":[1,2]}`, `{"b":[2,1]}`, "$[0][0] $[0][1]", bodydiff.Ordered},
		{"and which is no array", `$[*]~`, `{"a":1}`, `[1]`, "$", bodydiff.Unordered},
	} {
		reader := masking(t, c.pattern)
		reader.Carries = carries
		var got []string
		for _, f := range walk(t, reader, c.baseline, c.candidate, bodydiff.Options{Arrays: c.engine}) {
			if !f.Absorbed {
				got = append(got, f.Path)
			}
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("%s: got %q", c.reason, got)
		}
	}
}

func TestWithLeavesTheBodyAsItWas(t *testing.T) {
	spell := func(b *bodydiff.Body) (s string) {
		for name, v := range b.Root().Parts() {
			s += fmt.Sprintf("%s=%s(%t) ", name, v, v.Holds() != bodydiff.Absent)
		}
		return s
	}
	body, all := read(t, bodydiff.Reader{}, `{"a":1,"b":"[2]","c":[3]}`), masking(t, `$.*`).Masks[0]
	ofType := func(t bodydiff.Type) bodydiff.Mask {
		return all.Where(func(v bodydiff.Value) bool { return v.Type() == t })
	}
	masked := body.With(ofType(bodydiff.Number), ofType(bodydiff.Array).KeepType())
	if got := spell(masked) + spell(body) + fmt.Sprint(masked.Hidden()); got != `b="[2]"(true) c=[3](false) a=1(false) b="[2]"(true) c=[3](true) [1 1]` {
		t.Errorf("got %s", got)
	}
}
