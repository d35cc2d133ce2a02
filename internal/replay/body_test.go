package replay

import (
	"bytes"
	"compress/gzip"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/conform/conform/internal/files"
)

var usual = Comparison{Input: Input{MaxBytes: files.DefaultMaxBytes}}

// one compares the files b and c, and returns the report, the notes and the error.
func one(t *testing.T, c Comparison, format, baseline, candidate string) (report, notes string, err error) {
	t.Helper()
	put(t, "b", baseline, "c", candidate)
	report, s, err := run(t, c, format, func(r *Replay) error { return r.Files([]string{"b", "c"}) })
	if err != nil {
		return report, "", err
	}
	return report, strings.Join(s.Notes(), "\n"), nil
}

// run compares the replay that open finds.
func run(t testing.TB, c Comparison, format string, open func(*Replay) error) (report string, _ *Summary, _ error) {
	t.Helper()
	r := &Replay{Input: c.Input}
	defer r.Close()
	if err := open(r); err != nil {
		return "", nil, err
	}
	var w strings.Builder
	reports, _ := Formats.Lookup(format)
	s, err := c.Run(t.Context(), &w, reports.Write, r)
	return w.String(), s, err
}

// masking returns the usual comparison with the masks of a mask file's lines.
func masking(t *testing.T, lines ...string) Comparison {
	t.Helper()
	c := usual
	for _, line := range lines {
		pattern, drop := strings.CutPrefix(line, "drop ")
		mask, err := ParseMask(pattern, drop)
		if err != nil {
			t.Fatalf("%s: %v", line, err)
		}
		c.Masks = append(c.Masks, mask)
	}
	return c
}

// put moves to a new folder, and writes files there by name and content.
func put(t *testing.T, namesAndContents ...string) {
	t.Helper()
	t.Chdir(t.TempDir())
	for file := range slices.Chunk(namesAndContents, 2) {
		os.MkdirAll(filepath.Dir(file[0]), 0o777)
		if err := os.WriteFile(file[0], []byte(file[1]), 0o666); err != nil {
			t.Fatal(err)
		}
	}
}

func zipped(s string) string {
	var b bytes.Buffer
	w := gzip.NewWriter(&b)
	io.WriteString(w, s)
	w.Close()
	return b.String()
}

func TestSaved(t *testing.T) {
	for _, c := range []struct{ reason, data, want string }{
		{"a byte-order mark would make JSON text", "\ufeff[1]", "[1]"},
		{"so would UTF-16", "\xff\xfe[\x001\x00]\x00", "[1]"},
		{"a final newline would join the last value", "a=1&b=2\r\n", "a=1&b=2"},
		{"text keeps its inner lines", "a\r\n\r\nb\r\n\r\n", "a\n\nb"},
		{"a final space is no editor's doing", "a=1&b=2 \n", "a=1&b=2 "},
		{"bytes that are not text have no lines", "\x89PNG\r\n", "\x89PNG\r\n"},
		{"a stream keeps the blank line that ends its event", "data: 1\r\n\r\n", "data: 1\r\n\r\n"},
		{"gzip is undone first", zipped("\ufeffa\n"), "a"},
		{"all its members", zipped("a") + zipped("b"), "ab"},
	} {
		if b, err := usual.body("f", files.InputOf([]byte(c.data)), func(int64) error { return nil }); err != nil || string(b.text) != c.want {
			t.Errorf("%s: got %q, %v", c.reason, b.text, err)
		}
	}
}

func TestUnreadableBodies(t *testing.T) {
	c := Comparison{Input: Input{MaxBytes: 100}}
	for data, want := range map[string]string{
		"\xff\xfe[\x001":                 "b: the text starts as UTF-16",
		zipped("[1]")[:15]:               "b: the gzip data is cut short",
		zipped("[1]") + "and more text":  "b: the gzip data is cut short or damaged",
		zipped(strings.Repeat("0", 101)): "b: its content is larger than the limit of 100 bytes",
	} {
		c.Exact = false
		if report, _, err := one(t, c, "text", data, data); err == nil || !strings.HasPrefix(err.Error(), want) || report != "" {
			t.Errorf("got %q and %v, want %q", report, err, want)
		}
		c.Exact = true
		if report, _, _ := one(t, c, "text", data, data); report != "the bodies agree\n" {
			t.Errorf("%q under --exact: got %q", data, report)
		}
	}
}

func TestNotes(t *testing.T) {
	const notJSON = "c looks like JSON but is not, so it is compared as one string: "
	for _, c := range []struct{ reason, baseline, candidate, want string }{
		{"line ends never matter to JSON", "[1]\r\n", "[1]", ""},
		{"files saved alike hide nothing", "\ufeffa\n", "\ufeffb\n", ""},
		{"the newline may be the body's", "a", "a\n", "c was saved with a final newline"},
		{"so may the mark", "[1]", "\ufeff[1]", "c was saved with a byte-order mark"},
		{"or gzip", "[1]", zipped("[1]"), "c was saved with gzip"},
		{"a failed download leaves nothing", "[1]", "", "c is empty"},
		{"or a part", "[1]", "[1,\n", notJSON + "it ends too soon"},
		{"a repeated name", "[1]", "{\"a\":1,\n\"a\":2}", notJSON + "line 2, column 1: duplicate"},
		{"a second value", "[1]", "[1]\n[2\n", notJSON + "line 2, column 1: more text"},
		{"an event that a client never sees", "data: 1\n\n", "data: 1\n\ndata: 2\n", "c has a last event that no blank line ends"},
		{"Latin-1", "[1]", "[\"\xe9\"]", notJSON + "line 1, column 3: invalid UTF-8"},
		{"depth alone is no fault", "[1]", strings.Repeat("[", 20_000), notJSON + "the fault lies too deep"},
		{"a comment first", "[1]", "// c\n[1]", notJSON + "line 1, column 1"},
	} {
		_, got, _ := one(t, usual, "text", c.baseline, c.candidate)
		if !strings.HasPrefix(got, c.want) || strings.Contains(got, "\n") || c.want == "" && got != "" {
			t.Errorf("%s: got %q", c.reason, got)
		}
	}
}

func TestIgnoreNotes(t *testing.T) {
	if got := ignoreNotes([]string{"$.a-b c[0][10]", `$["a.*, $.b"]`, "$[\"\xff.\"]", `$[""]["a.\"\n"].c\d`}); got != nil {
		t.Errorf("well-formed paths: got %q", got)
	}
	for path, want := range map[string]string{
		"":              "starts with $",
		".a":            "starts with $",
		"$":             "the whole body",
		"$..a":          "at '..a'",
		"$.a[*]":        "at '[*]'",
		"$.a.*":         "use --mask",
		"$..b":          "use --mask",
		"$.a[]":         "use --mask",
		"$.a,$.b":       "repeat --ignore",
		"$.a $.b":       "repeat --ignore",
		"$.a,b":         "repeat --ignore",
		"$[01]":         "at '[01]'",
		"$['a']":        "at '['a']'",
		`$["a"]`:        `write ["a"] as .a`,
		`$["a\u002eb"]`: `as ["a.b"]`,
		`$["\x."]`:      "not a JSON string",
	} {
		if got := strings.Join(ignoreNotes([]string{path}), "\n"); !strings.Contains(got, want) {
			t.Errorf("%q: got %q, want %q in it", path, got, want)
		}
	}
}
