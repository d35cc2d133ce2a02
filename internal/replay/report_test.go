package replay

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/conform/conform/internal/display"
)

func report(t *testing.T, format, baseline, candidate string) string {
	t.Helper()
	report, _, err := one(t, usual, format, baseline, candidate)
	if err != nil {
		t.Fatal(err)
	}
	return report
}

func TestText(t *testing.T) {
	long := strings.Repeat("x", 500)
	for _, c := range []struct{ reason, baseline, candidate, want string }{
		{"a value takes one line", "{\"a\": [\n 1.50\n]}", `{}`, "baseline   [1.50]\n  candidate  (absent)\n"},
		{"look-alike values are spelled", `"\u00e9"`, `"e\u0301"`, "\"<U+00E9>\"\n  candidate  \"e<U+0301>\"\n"},
		{"other text stays readable", `"\u00e9 1"`, `"\u00e9 2"`, "\"\u00e9 2\"\n"},
		{"look-alike keys are spelled", `{"a":1}`, `{"\u0430":1}`, "spelled    $.<U+0430>\n"},
		{"so is a final space", `{"a":1}`, `{"a ":1}`, "differs at $.a<U+0020>\n"},
		{"a marker is not its character", `"<U+00A0>"`, `"\u00a0"`, "\"<U+003C>U+00A0>\"\n  candidate  \"<U+00A0>\"\n"},
		{"a key cannot steer the terminal", `{"\u001bc\n":1}`, `{}`, "at $.<U+001B>c<U+000A>\n"},
		{"nor can a value", `{"a":"\u009b\u202e"}`, `{}`, `"<U+009B><U+202E>"`},
		{"nor an absorbed path", `{"\r":[1,2]}`, `{"\r":[2,1]}`, "absorbed $.<U+000D>:"},
		{"ill-formed bytes are told apart", "\xff", "\xfe", "\"<0xFF>\"\n  candidate  \"<0xFE>\""},
		{"a long value is cut around the difference, not around an escape", `"\u0078` + long + "1" + long + `"`, `"x` + long + "2" + long + `"`,
			"candidate  ..." + long[:30] + "2" + long[:69] + "... (1004 bytes)\n"},
		{"a form's values are decoded", "a=x%40y+z&b=1", "a=%1B&b=1", "\"x@y z\"\n  candidate  \"<U+001B>\"\n"},
		{"unless only their encoding differs", "a=x+y&b=1", "a=x%20y&b=1", "\"x+y\"\n  candidate  \"x%20y\"\n"},
		{"one value may start the other", long, long + long, "baseline   ..." + long[:30] + "\" (502 bytes)\n"},
	} {
		if got := report(t, "text", c.baseline, c.candidate); !strings.Contains(got, c.want) {
			t.Errorf("%s: no %q in\n%s", c.reason, c.want, got)
		}
	}
}

func TestJSONKeepsBytesApart(t *testing.T) {
	got := report(t, "json", "\xff=\u202e&b=<0xFE>", "b=\xfe&b=\ufffd")
	for _, want := range []string{`"differences":["$.b","$.<0xFF>"]`, `"baseline":"\"\u202e\""`, `"baseline":"\"\\u003c0xFE>\""`, `"[\"<0xFE>\",\"\ufffd\"]"`} {
		if !strings.Contains(got, want) {
			t.Errorf("no %s in %s", want, got)
		}
	}
}

func TestJSONValuesAreWhole(t *testing.T) {
	long := `"` + strings.Repeat("é😀", 30_000) + `"`
	var got struct{ Details []struct{ Baseline string } }
	if err := json.Unmarshal([]byte(report(t, "json", long, "1")), &got); err != nil || got.Details[0].Baseline != long {
		t.Errorf("the value did not come back: %v", err)
	}
}

// Each key's printed path, and the mask that groups it, hide that key and no other.
func TestPathsCanBeTypedBack(t *testing.T) {
	keys := []string{"a", "a ", " ", "*", "\u00a0", "<U+00A0>", "<U+003C>U+00A0>", "\xff", "<0xFF>", "\xff.", "a.\t", "\t", `"]\`, "it's", "[0]", "#"}
	baseline, candidate := "k=0&"+strings.Join(keys, "=1&")+"=1", "k=0&"+strings.Join(keys, "=2&")+"=2"
	paths := func(c Comparison) (paths []string) {
		report, _, _ := one(t, c, "text", baseline, candidate)
		for line := range strings.SplitSeq(report, "\n") {
			if path, ok := strings.CutPrefix(line, "differs at "); ok {
				paths = append(paths, path)
			}
		}
		return paths
	}
	all := paths(usual)
	if len(all) != len(keys) {
		t.Fatalf("got %q", all)
	}
	for i, path := range all {
		ignoring, masking := usual, masking(t, printed(maskOf(display.Unspell(path))))
		ignoring.Ignore = []string{display.Unspell(path)}
		want := slices.Concat(all[:i], all[i+1:])
		if !slices.Equal(paths(ignoring), want) || !slices.Equal(paths(masking), want) {
			t.Errorf("%s: --ignore leaves %q and --mask %q", path, paths(ignoring), paths(masking))
		}
	}
}
