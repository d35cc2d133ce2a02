package archive

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"github.com/conform/conform/internal/files"
)

// The SHA-256 of "abc", from FIPS 180-4's examples.
const abc = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad"

var lines = map[string]string{ // each line, and the name that it gives
	abc:                               "",
	strings.ToUpper(abc) + " \t":      "",
	"SHA256:" + abc:                   "",
	abc + "  -":                       "-",
	abc + " *-":                       "-",
	"SHA2-256(stdin)= " + abc:         "-",
	"(stdin)= " + abc:                 "-",
	abc + "  a b.json":                "a b.json",
	abc + " *a.json":                  "a.json",
	abc + " a.json":                   "a.json",
	abc + "\ta b.json":                "a b.json",
	"  " + abc + `  dir\new.json`:     `dir\new.json`,
	`\` + abc + `  a\\n\n.json`:       "a\\n\n.json",
	abc + "  (a) = " + abc:            "(a) = " + abc,
	"SHA256 (a (1).json) = " + abc:    "a (1).json",
	"SHA2-256(a.json)= " + abc:        "a.json",
	`\SHA256 (a\\b.json) = ` + abc:    `a\b.json`,
	"SHA-256 (a.json) = " + abc + " ": "a.json",
}

func parse(text string) ([]SumsEntry, error) {
	return ReadSums(files.InputOf([]byte(text)))
}

func TestListsLongerThanTheBuffer(t *testing.T) {
	for _, end := range []string{"\n", "\r\n", "\r"} {
		if got, err := parse(strings.Repeat(abc+"  a.json"+end, 5000)); err != nil || len(got) != 5000 || got[4999] != (SumsEntry{Hash: abc, Name: "a.json", Line: 5000}) {
			t.Errorf("with %q: %d entries, %v", end, len(got), err)
		}
	}
	if _, err := parse(strings.Repeat(abc+"\r", 5000) + "# note\n" + abc); err == nil {
		t.Error("a comment hid the line after it")
	}
}

func TestLinesAsToolsWriteThemAndPeopleSaveThem(t *testing.T) {
	utf16 := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder()
	for line, name := range lines {
		clean := "# release 1\n\n" + line + "\n \n"
		crlf := strings.ReplaceAll(clean, "\n", "\r\n")
		wide, _ := utf16.String(crlf)
		for _, text := range []string{clean, crlf, wide, "\ufeff" + clean, "\n\n\ufeff" + line, strings.ReplaceAll(clean, "\n", "\r")} {
			got, err := parse(text)
			if diff := cmp.Diff([]SumsEntry{{Hash: abc, Name: name, Line: 3}}, got); err != nil || diff != "" {
				t.Errorf("parse(%q): %v\n%s", text, err, diff)
			}
		}
	}
}

var faults = map[string]string{
	"":                                 "no hash",
	"\ufeff\r\n# nothing\n":            "no hash",
	abc + "\n" + abc[:63] + "  a.json": "line 2: the hash has 63 digits",
	abc + "\nhello\n":                  `line 2: "hello" is not a hash`,
	"sha512:" + abc:                    `labelled "sha512"`,
	"SHA3-256 (a.json) = " + abc:       `labelled "SHA3-256"`,
	abc + "  a\r" + abc + "  b\n":      "carriage return",
	"# note\r" + abc + "  b\n" + abc:   "carriage return",
	abc + "  a\x00" + abc + "  b\x00":  "NUL",
	"\xff\xfea":                        "UTF-16",
}

func TestNoLineIsSkipped(t *testing.T) {
	for text, want := range faults {
		if _, err := parse(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("parse(%q) = %v, want %q", text, err, want)
		}
	}
}

func TestMatches(t *testing.T) {
	if !Hash(abc).Matches([]byte("abc")) || Hash(abc).Matches([]byte("abc\n")) {
		t.Error("a hash must cover exactly its bytes")
	}
	if Hash("").Matches(nil) || Hash(abc).Weak() || !Hash("900150983cd24fb0d6963f7d28e17f72").Weak() {
		t.Error("no hash must match nothing, and MD5 must be weak")
	}
}

// FuzzParse holds that an accepted file loses no line, and that its entries
// survive being written as sha256sum would write them.
func FuzzParse(f *testing.F) {
	for _, seeds := range []map[string]string{lines, faults, printed} {
		for text := range seeds {
			f.Add(text)
		}
	}
	escape := strings.NewReplacer(`\`, `\\`, "\n", `\n`, "\r", `\r`)
	f.Fuzz(func(t *testing.T, text string) {
		entries, err := parse(text)
		if err != nil {
			return
		}
		if len(entries) == 0 {
			t.Fatal("neither entries nor an error")
		}
		for _, e := range entries {
			if e.Hash.Algorithm() == "" || strings.Trim(string(e.Hash), "0123456789abcdef") != "" {
				t.Fatalf("%q is no hash", e.Hash)
			}
			again, err := parse(fmt.Sprintf("\\%s *%s\n", e.Hash, escape.Replace(e.Name)))
			if err != nil || len(again) != 1 || again[0].Hash != e.Hash || again[0].Name != e.Name && !again[0].Bare() {
				t.Fatalf("%+v was read back as %+v, %v", e, again, err)
			}
		}
		if strings.ContainsAny(text, "\x00\ufeff") || strings.HasPrefix(text, "\xff\xfe") || strings.HasPrefix(text, "\xfe\xff") {
			return // lines are not plain to see
		}
		if strings.ContainsAny(text, ":：=") || strings.Contains(text, "Hash") {
			return // it may be one of the forms that take several lines
		}
		want := 0
		for _, line := range strings.FieldsFunc(text, func(c rune) bool { return c == '\n' || c == '\r' }) {
			if line = strings.TrimSpace(line); line != "" && line[0] != '#' {
				want++
			}
		}
		if len(entries) != want {
			t.Fatalf("%d entries from %d lines", len(entries), want)
		}
	})
}
