package result

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestNewMismatch(t *testing.T) {
	type shown struct {
		FirstDifference        int
		Pointer, Expected, Got string // a bar stands where the caret points
		Structure              []string
	}
	entry := func(to string) string { return `{"from":"a","kind":"read","to":"` + to + `"}` }
	for _, tt := range []struct {
		reason, expected, got string
		want                  shown
	}{
		{"look-alikes are spelled", `{"k":"é"}`, "{\"k\":\"e\u0301\"}",
			shown{6, "/k", `{"k":"|<U+00E9>"}`, `{"k":"|e<U+0301>"}`, []string{`/k: expected "<U+00E9>", got "e<U+0301>"`}}},
		{"the caret is at the start of a character that differs in its last byte", `["éé"]`, `["éè"]`,
			shown{5, "/0", `["<U+00E9>|<U+00E9>"]`, `["<U+00E9>|<U+00E8>"]`, []string{`/0: expected "<U+00E9><U+00E9>", got "<U+00E9><U+00E8>"`}}},
		{"an added newline is visible", `{}`, "{}\n", shown{2, "", "{}|<end>", "{}|<U+000A>", []string{"the same content, in another order or spelling"}}},
		{"the text of a marker is not its character", "\u00a0", "<U+00A0>", shown{0, "", "|<U+00A0>", "|<U+003C>U+00A0>", nil}},
		{"nor when the difference is inside it", "<U+00A0>", "<U+00A1>", shown{6, "", "|<U+003C>U+00A0>", "|<U+003C>U+00A1>", nil}},
		{"nor is the end's", "a", "a<end>", shown{1, "", "a|<end>", "a|<U+003C>end>", nil}},
		{"ill-formed bytes are shown, with no structure", `{}`, "\xff", shown{0, "", "|{}", "|<0xFF>", nil}},
		{"a value of another type is not entered", `{"a":[1],"b":{}}`, `{"a":{"0":1},"c":{}}`,
			shown{5, "/a", `{"a":|[1],"b":{}}`, `{"a":|{"0":1},"c":{}}`, []string{"/a: expected an array of 1 element, got an object of 1 member", "/b: missing", "/c: not expected"}}},
		{"a lost entry does not shift the others", "[" + entry("b") + "," + entry("c") + "]", "[" + entry("c") + "]",
			shown{33, "/0/to", `[{"from":"a","kind":"read","to":"|b"},{"from":"a","kind":"read","to":"c"}]`, `[{"from":"a","kind":"read","to":"|c"}]`, []string{"(a read b): missing"}}},
	} {
		m := NewMismatch(tt.expected, tt.got)
		mark := func(s string) string { return s[:m.Caret] + "|" + s[m.Caret:] }
		for i := range m.Structure {
			m.Structure[i] = strings.TrimSpace(m.Structure[i])
		}
		if diff := cmp.Diff(tt.want, shown{m.Offset, m.Pointer, mark(m.Expected.Text), mark(m.Got.Text), m.Structure}); diff != "" {
			t.Errorf("%s: %s", tt.reason, diff)
		}
	}
}
