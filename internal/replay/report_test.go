package replay

import (
	"io"
	"strings"
	"testing"

	"github.com/conform/conform/reference/bodydiff"
)

func report(t *testing.T, write func(io.Writer, bodydiff.Result), baseline, candidate string) string {
	t.Helper()
	result, err := bodydiff.Compare([]byte(baseline), []byte(candidate), bodydiff.Options{})
	if err != nil {
		t.Fatal(err)
	}
	var b strings.Builder
	write(&b, result)
	return b.String()
}

func TestText(t *testing.T) {
	long := strings.Repeat("x", 500)
	for _, c := range []struct{ reason, baseline, candidate, want string }{
		{"a value takes one line", "{\"a\": [\n 1.50\n]}", `{}`, "baseline   [1.50]\n  candidate  (absent)\n"},
		{"look-alike values are spelled", `"\u00e9"`, `"e\u0301"`, "\"<U+00E9>\"\n  candidate  \"e<U+0301>\"\n"},
		{"other text stays readable", `"\u00e9 1"`, `"\u00e9 2"`, "\"\u00e9 2\"\n"},
		{"look-alike keys are spelled", `{"a":1}`, `{"\u0430":1}`, "spelled    $.<U+0430>\n"},
		{"so is a final space", `{"a":1}`, `{"a ":1}`, "spelled    $.a<U+0020>\n"},
		{"a key cannot steer the terminal", `{"\u001bc\n":1}`, `{}`, "at $.<U+001B>c<U+000A>\n"},
		{"nor can a value", `{"a":"\u009b\u202e"}`, `{}`, `"<U+009B><U+202E>"`},
		{"nor an absorbed path", `{"\r":[1,2]}`, `{"\r":[2,1]}`, "absorbed $.<U+000D>:"},
		{"ill-formed bytes are told apart", "\xff", "\xfe", "\"<0xFF>\"\n  candidate  \"<0xFE>\""},
		{"a long value is cut around the difference, not around an escape", `"\u0078` + long + "1" + long + `"`, `"x` + long + "2" + long + `"`,
			"candidate  ..." + long[:30] + "2" + long[:69] + "... (1004 bytes)\n"},
		{"one value may start the other", long, long + long, "baseline   ..." + long[:30] + "\" (502 bytes)\n"},
	} {
		if got := report(t, WriteText, c.baseline, c.candidate); !strings.Contains(got, c.want) {
			t.Errorf("%s: no %q in\n%s", c.reason, c.want, got)
		}
	}
}

func TestJSONKeepsBytesApart(t *testing.T) {
	got := report(t, WriteJSON, "\xff=\u202e&b=1", "b=\xfe&b=\ufffd")
	for _, want := range []string{`"differences":["$.b","$.<0xFF>"]`, `"baseline":"\"\u202e\""`, `"[\"<0xFE>\",\"\ufffd\"]"`} {
		if !strings.Contains(got, want) {
			t.Errorf("no %s in %s", want, got)
		}
	}
}
