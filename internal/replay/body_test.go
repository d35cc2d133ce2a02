package replay

import (
	"strings"
	"testing"
)

func saved(t *testing.T, name, data string) Body {
	t.Helper()
	b, err := Saved(name, []byte(data))
	if err != nil {
		t.Fatal(err)
	}
	return b
}

func TestSaved(t *testing.T) {
	for _, c := range []struct{ reason, data, want string }{
		{"a byte-order mark would make JSON text", "\ufeff[1]", "[1]"},
		{"so would UTF-16", "\xff\xfe[\x001\x00]\x00", "[1]"},
		{"a final newline would join the last value", "a=1&b=2\r\n", "a=1&b=2"},
		{"text keeps its inner lines", "a\r\n\r\nb\r\n\r\n", "a\n\nb"},
		{"a final space is no editor's doing", "a=1&b=2 \n", "a=1&b=2 "},
		{"bytes that are not text have no lines", "\x89PNG\r\n", "\x89PNG\r\n"},
	} {
		if got := string(saved(t, "f", c.data).Text); got != c.want {
			t.Errorf("%s: got %q", c.reason, got)
		}
	}
	if _, err := Saved("f", []byte("\xff\xfe[\x001")); err == nil || !strings.Contains(err.Error(), "f: the text starts as UTF-16") {
		t.Errorf("UTF-16 cut short: got %v", err)
	}
}

func TestNotes(t *testing.T) {
	const notJSON = "c looks like JSON but is not, so it is compared as one string: "
	for _, c := range []struct{ reason, baseline, candidate, want string }{
		{"line ends never matter to JSON", "[1]\r\n", "[1]", ""},
		{"files saved alike hide nothing", "\ufeffa\n", "\ufeffb\n", ""},
		{"the newline may be the body's", "a", "a\n", "c was saved with a final newline"},
		{"so may the mark", "[1]", "\ufeff[1]", "c was saved with a byte-order mark"},
		{"a failed download leaves nothing", "[1]", "", "c is empty"},
		{"or a part", "[1]", "[1,\n", notJSON + "it ends too soon"},
		{"a repeated name", "[1]", "{\"a\":1,\n\"a\":2}", notJSON + "line 2, column 1: duplicate"},
		{"a second value", "[1]", "[1]\n[2]\n", notJSON + "line 2, column 1: more text"},
		{"Latin-1", "[1]", "[\"\xe9\"]", notJSON + "line 1, column 3: invalid UTF-8"},
		{"depth alone is no fault", "[1]", strings.Repeat("[", 20_000), notJSON + "the fault lies too deep"},
		{"a comment first", "[1]", "// c\n[1]", notJSON + "line 1, column 1"},
	} {
		got := strings.Join(Notes(saved(t, "b", c.baseline), saved(t, "c", c.candidate)), "\n")
		if !strings.HasPrefix(got, c.want) || strings.Contains(got, "\n") || c.want == "" && got != "" {
			t.Errorf("%s: got %q", c.reason, got)
		}
	}
}

func TestIgnoreNotes(t *testing.T) {
	if got := IgnoreNotes([]string{"$.a b[0][10].*", `$[""]["a.\"\n"].c\d`}); got != nil {
		t.Errorf("well-formed paths: got %q", got)
	}
	for path, want := range map[string]string{
		"":              "starts with $",
		".a":            "starts with $",
		"$":             "the whole body",
		"$..a":          "at '..a'",
		"$.a[*]":        "at '[*]'",
		"$[01]":         "at '[01]'",
		"$['a']":        "at '['a']'",
		`$["a"]`:        `write ["a"] as .a`,
		`$["a\u002eb"]`: `as ["a.b"]`,
		`$["\x."]`:      "not a JSON string",
	} {
		if got := IgnoreNotes([]string{path}); len(got) != 1 || !strings.Contains(got[0], want) {
			t.Errorf("%q: got %q, want %q in it", path, got, want)
		}
	}
}
