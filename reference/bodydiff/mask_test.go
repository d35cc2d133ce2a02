package bodydiff_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/conform/conform/reference/bodydiff"
)

func masking(t testing.TB, patterns ...string) (reader bodydiff.Reader) {
	t.Helper()
	for _, pattern := range patterns {
		mask, err := bodydiff.ParseMask(pattern)
		if err != nil {
			t.Fatalf("%q: %v", pattern, err)
		}
		reader.Masks = append(reader.Masks, mask)
	}
	return reader
}

// Every # in the body differs, so the paths that are left show what a mask hid.
func TestWhatAPatternMatches(t *testing.T) {
	for _, c := range []struct{ reason, pattern, body, left string }{
		{"a name", `$.a`, `{"a":#,"ab":#,"b":{"a":#}}`, `$.ab $.b.a`},
		{"the root", `$`, `#`, ``},
		{"any element", `$[*].a`, `[{"a":#},{"a":#,"b":#}]`, `$[1].b`},
		{"a star takes members and elements alike", `$.*[*]`, `{"a":[#],"b":{"c":#},"d":#}`, `$.d`},
		{"an index keeps the others in place", `$[1]`, `[#,#,#]`, `$[0] $[2]`},
		{"from the end", `$[-1]`, `[#,#,#]`, `$[0] $[1]`},
		{"past either end", `$[2,-3]`, `[#,#]`, `$[0] $[1]`},
		{"a name is no index", `$.0`, `[#]`, `$[0]`},
		{"an index is no name", `$[0]`, `{"0":#}`, `$.0`},
		{"any depth, the top too", `$..a`, `{"a":#,"b":[{"a":#,"c":#}]}`, `$.b[0].c`},
		{"a step after any depth is one step", `$..a.b`, `{"a":{"a":{"b":#},"c":{"b":#}}}`, `$.a.c.b`},
		{"an index at any depth", `$..[0]`, `{"a":[#,[#,#]]}`, `$.a[1][1]`},
		{"all below", `$.a..*`, `{"a":{"b":[#]},"c":#}`, `$.c`},
		{"a list, with blanks", "$ [ 'a' ,\t\"b\"] [0]", `{"a":[#],"b":[#],"c":[#]}`, `$.c[0]`},
		{"the key *", `$["*"]`, `{"*":#,"a":#}`, `$.a`},
		{"a star in a name is a character", `$.a*`, `{"a*":#,"ab":#}`, `$.ab`},
		{"any name that a path prints", `$.content-type.1 '\`, `{"content-type":{"1 '\\":#}}`, ``},
		{"escapes", `$['\'"\u00e9\ud83d\ude00\\u\/\n']["'\""][""]`, `{"'\"é😀\\u/\n":{"'\"":{"":#}}}`, ``},
		{"names are matched unescaped", `$.a`, `{"\u0061":#}`, ``},
		{"a document adds no step", `$.a[0].b`, `{"a":"[{\"b\":#,\"c\":#}]"}`, `$.a[0].c`},
		{"nor does a form", `$..k`, `{"a":"k=#&j=#&k=#"}`, `$.a.j`},
		{"a form's values are not looked into", `$.k[*]`, `k=[#]&k=#`, `$.k`},
		{"a key need not be UTF-8", "$[\"\xff.\"]", "\xff.=#&\xfe=#", "$.\xfe"},
	} {
		var left []string
		baseline, candidate := strings.ReplaceAll(c.body, "#", "1"), strings.ReplaceAll(c.body, "#", "2")
		for _, f := range walk(t, masking(t, c.pattern), baseline, candidate, bodydiff.Options{Arrays: bodydiff.Ordered}) {
			left = append(left, f.Path)
		}
		if got := strings.Join(left, " "); got != c.left {
			t.Errorf("%s: %s leaves %q, want %q", c.reason, c.pattern, got, c.left)
		}
	}
}

func TestHiddenIsAbsent(t *testing.T) {
	for _, c := range []struct{ reason, pattern, baseline, candidate, want string }{
		{"masks come before pairing", `$[*].id`, `[{"id":1,"n":1},{"id":2,"n":2}]`, `[{"id":3,"n":2},{"id":4,"n":1}]`, "absorbed $"},
		{"a member on one side is hidden too", `$.id`, `{"id":1}`, `{}`, ""},
		{"but not what holds it", `$.a.id`, `{"a":{"id":1}}`, `{}`, "$.a"},
		{"leftovers keep their indexes", `$[0]`, `[0,1,2]`, `[9,3,1]`, "$[2]"},
		{"the same text can be hidden differently", `$[0].a`, `[{"a":1},{"a":2}]`, `[{"a":2},{"a":1}]`, "$[1].a"},
		{"the last of one is not the last of the other", `$[-1]`, `[1,2,9]`, `[1,2]`, "$[1]"},
	} {
		var got []string
		for _, f := range walk(t, masking(t, c.pattern), c.baseline, c.candidate, bodydiff.Options{}) {
			got = append(got, map[bool]string{true: "absorbed "}[f.Absorbed]+f.Path)
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("%s: got %q", c.reason, got)
		}
	}
}

func TestHiddenCountsEachMaskAlone(t *testing.T) {
	reader := masking(t, `$.a`, `$..a`, `$.a.a`, `$.none`, `$.b[0,-2,*]`, `$..*..*`)
	reader.Masks = append(reader.Masks, bodydiff.Mask{})
	if got := fmt.Sprint(read(t, reader, `{"a":{"a":1},"b":[1,"{\"a\":2}"]}`).Hidden()); got != "[1 2 1 0 2 3 0]" {
		t.Errorf("got %s", got)
	}
}

func TestParseMaskRefuses(t *testing.T) {
	for pattern, want := range map[string]string{
		``:                     "starts with $",
		`a.b`:                  "starts with $",
		`$a`:                   "at 'a'",
		`$.`:                   "at '.'",
		`$..`:                  "at '..'",
		`$...a`:                "at '...a'",
		`$.[0]`:                "at '.[0]'",
		`$[0] `:                "at its end",
		`$.a]`:                 "at ']'",
		`$[?@.a]`:              "filter",
		`$..[0, ?(@.a)]`:       "filter",
		`$[1:2]`:               "slice",
		`$[:]`:                 "slice",
		`$[-1 :]`:              "slice",
		`$[]`:                  "expected an index",
		`$[0,]`:                "expected an index",
		`$[a]`:                 "expected an index",
		`$[-0]`:                "expected an index",
		`$[01]`:                "expected ] or a comma",
		`$[0`:                  "at its end",
		`$[9007199254740992]`:  "out of range",
		`$['a]`:                "name in quotes",
		`$["\'"]`:              "name in quotes",
		`$['\"']`:              "name in quotes",
		"$['\n']":              "name in quotes",
		`$["\x"]`:              `\x is not`,
		`$["\ud800"]`:          `\ud800 is not`,
		`$[-9007199254740992]`: "out of range",
	} {
		if _, err := bodydiff.ParseMask(pattern); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q in it", pattern, err, want)
		}
	}
}

// FuzzParseMask also holds that the path of any key is a mask for that key.
func FuzzParseMask(f *testing.F) {
	for _, seed := range []string{`$..a[*]['b',-1]`, `a.b`, "\n", ` '\`, "\xff["} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if mask, err := bodydiff.ParseMask(text); err == nil {
			walk(t, bodydiff.Reader{Masks: []bodydiff.Mask{mask}}, `{"a":[{"b":1},"a=1&b=2"]}`, `[]`, bodydiff.Options{})
		}
		if text == "" || text == "*" || strings.ContainsAny(text, "&=") {
			return
		}
		baseline, candidate := text+"=1&"+text+"x=1", text+"=2&"+text+"x=2"
		found := walk(t, bodydiff.Reader{}, baseline, candidate, bodydiff.Options{})
		if left := walk(t, masking(t, found[0].Path), baseline, candidate, bodydiff.Options{}); len(left) != len(found)-1 {
			t.Errorf("%q leaves %+v", found[0].Path, left)
		}
	})
}
