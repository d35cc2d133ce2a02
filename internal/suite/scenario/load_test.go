package scenario

import (
	"bytes"
	"encoding/binary"
	"errors"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/google/go-cmp/cmp"

	"github.com/conform/conform/internal/jsontree"
	"github.com/conform/conform/internal/suite"
)

// heading is three lines, so the first step after it is line 4.
const heading = "Feature: f\n@scenario/t/s @D2\nScenario: title\n"

const (
	diffed  = "When the graphs are diffed\n"
	isEmpty = "Then every class is empty\n"
	holds   = "Given these bytes are held with their sha256 hash:\n```\n{}\n```\n"
)

func loadOne(t testing.TB, text string) suite.Case {
	t.Helper()
	cases, err := Load("t.feature", []byte(text))
	if err != nil || len(cases) != 1 {
		t.Fatalf("got %d cases and %v from:\n%s", len(cases), err, text)
	}
	return cases[0]
}

var badFeatures = []struct {
	why, text string
	line      int
	message   string
}{
	{"an empty file", "", 1, "no scenario"},
	{"a feature alone", "Feature: f\n", 1, "no scenario"},
	{"not Gherkin", "{}\n", 1, "not Gherkin"},
	{"not UTF-8", heading + "Given the baseline is caf\xe9\n", 4, "not UTF-8"},
	{"a line that would crash the parser", heading + "# " + strings.Repeat("x", 70<<10), 4, "limit of 60 KiB"},
	{"a misspelt later keyword", heading + diffed + "Than every class is empty\n", 5, "not Gherkin"},
	{"a misspelt first keyword", heading + "given there is no window\n" + diffed + isEmpty, 3, "is not a step"},
	{"a misspelt background", "Feature: f\nBackgrond:\nGiven there is no window\n@scenario/t/s @D2\nScenario: title\n" + diffed + isEmpty, 1, "in no scenario"},
	{"one in a rule", "Feature: f\nRule: r\nBackgrond:\nGiven there is no window\n@scenario/t/s @D2\nScenario: title\n" + diffed + isEmpty, 2, "in no scenario"},

	{"no name", "Feature: f\n@D2\nScenario: title\n" + diffed + isEmpty, 3, "no name"},
	{"no topic", "Feature: f\n@scenario/s @D2\nScenario: title\n" + diffed + isEmpty, 3, "no name"},
	{"two names", "@scenario/t/other\n" + heading + diffed + isEmpty, 4, "two names"},
	{"a name unfit for a shell", "Feature: f\n@scenario/t/$x @D2\nScenario: title\n" + diffed + isEmpty, 3, "is not a name"},
	{"a name used twice", heading + diffed + isEmpty + "@scenario/t/s @D2\nScenario: again\n" + diffed + isEmpty, 7, "used twice"},
	{"no rule", "Feature: f\n@scenario/t/s\nScenario: title\n" + diffed + isEmpty, 3, "no rule"},
	{"a misspelt need", "@needs:untypd\n" + heading + diffed + isEmpty, 4, "@needs:untypd"},
	{"no title", "Feature: f\n@scenario/t/s @D2\nScenario:\n" + diffed + isEmpty, 3, "no title"},

	{"examples without rows", heading + diffed + isEmpty + "Examples:\n|row|\n", 6, "no rows"},
	{"rows without names", heading + diffed + isEmpty + "Examples:\n|a|\n|1|\n", 7, `no column "row"`},
	{"a repeated column", heading + diffed + isEmpty + "Examples:\n|row|row|\n|a|b|\n", 7, "repeated"},
	{"an empty row name", heading + diffed + isEmpty + "Examples:\n|row|\n||\n", 8, "is not a name"},
	{"an unfilled placeholder", heading + "Given each graph has the tool \"<tool>\"\n" + diffed + isEmpty + "Examples:\n|row|\n|a|\n", 4, "no column fills <tool>"},
	{"one bad row", heading + "Given the window is <w>\n" + diffed + isEmpty + "Examples:\n|row|w|\n|a|{}|\n|b|{|\n", 4, "row at line 10"},

	{"no steps", heading, 3, "Then"},
	{"no Then", heading + diffed, 3, "Then"},
	{"no exchange", heading + isEmpty, 4, "too few When steps"},
	{"an answer never judged", heading + diffed + diffed + isEmpty, 4, "no Then step judges"},
	{"one answer where two are compared", heading + diffed + "Then both answers have the same bytes\n", 5, "too few When steps"},
	{"a check of another operation", heading + diffed + "Then they agree\n", 5, "not to diff"},
	{"an undefined step", heading + diffed + "Then all is well\n", 5, "no step"},
	{"a Then that checks nothing", heading + diffed + "Then there is no window\n", 5, "under Given or When"},
	{"a check that is no Then", heading + diffed + "And every class is empty\n" + isEmpty, 5, "under Then"},
	{"a missing table", heading + diffed + "Then the coverage counts:\n", 5, "takes a table"},
	{"a stray table", heading + diffed + isEmpty + "|a|\n", 5, "takes nothing"},
	{"a table of no rows", heading + diffed + "Then the envelope lists the edges:\n|from|\n", 5, "no rows"},
	{"a misspelt column", heading + diffed + "Then the classes hold exactly, in this order:\n|klass|\n|x|\n", 5, "klass"},
	{"a misspelt class", heading + diffed + "Then the only edge is classed as drift\n", 5, "drift"},
	{"a misspelt count", heading + diffed + "Then the coverage counts:\n|edges|1|\n", 5, "name of a count"},
	{"an entry's member for a count", heading + diffed + "Then the coverage counts:\n|declared_sign|1|\n", 5, "name of a count"},
	{"a text that is always found", heading + diffed + "Then the bytes contain ''\n", 5, "empty text"},
	{"a change that is none", heading + diffed + diffed + "Then the answers differ only in that 'a' has become 'a'\n", 6, "the same"},
	{"an unknown digest", heading + diffed + "Then the hash is the md5 of the bytes\n", 5, "md5"},
	{"an unknown version", heading + "Given the graphs are of version 9\n" + diffed + isEmpty, 4, "version"},
	{"a surrogate", heading + "Given each graph has the tool \"<U+D800>\"\n" + diffed + isEmpty, 4, "<U+D800>"},
	{"a node that is not there", heading + "Given each graph lacks the node \"a\"\n" + diffed + isEmpty, 4, "no earlier step"},
	{"a malformed tag", heading + "Given the window is {\"a\":{\"$int\":\"x\"}}\n" + diffed + isEmpty, 5, "malformed $int"},
	{"one body only", heading + "Given the baseline is 1\nWhen the ordered engine compares the bodies\nThen they agree\n", 5, "both the baseline"},
	{"an ill-formed body", heading + "Given the baseline is 1\nAnd the candidate is <0xFF>\nWhen the ordered engine compares the bodies\nThen they agree\n", 6, "not UTF-8"},
	{"nothing held", heading + "When the held bytes are verified\nThen it is refused as \"json\"\n", 4, "no earlier step"},
	{"tampering that misses", heading + holds + "When 'x' is changed to 'y'\nAnd the held bytes are verified\nThen it is refused as \"hash\"\n", 8, "0 times"},
}

func TestLoadRefuses(t *testing.T) {
	for _, test := range badFeatures {
		_, err := Load("t.feature", []byte(test.text))
		e, ok := errors.AsType[*jsontree.Error](err)
		if !ok || e.File != "t.feature" || e.Line != test.line || !strings.Contains(e.Message, test.message) {
			t.Errorf("%s: got %v, want line %d and %q", test.why, err, test.line, test.message)
		}
	}
}

func TestNamesRulesAndTitles(t *testing.T) {
	cases, err := Load("t.feature", []byte(`Feature: f
		@scenario/topic/what @D2 @D1
		Scenario Outline: A <row> one
		`+diffed+isEmpty+`
		Examples:
		| row   |
		| plain |
		@V3 @D2 @needs:untyped
		Examples:
		| row    |
		| tagged |`))
	if err != nil {
		t.Fatal(err)
	}
	var got [][]string
	for _, c := range cases {
		got = append(got, slices.Concat([]string{c.Name, c.Why}, c.Rules, c.Needs.Features))
	}
	want := [][]string{
		{"scenario/topic/what/plain", "A plain one", "D2", "D1"},
		{"scenario/topic/what/tagged", "A tagged one", "D2", "D1", "V3", "untyped"},
	}
	if d := cmp.Diff(want, got); d != "" {
		t.Error(d)
	}
}

func TestNeeds(t *testing.T) {
	const refusal = "Then it is refused as \"x\"\n"
	const judged = "When the held bytes are verified\n" + refusal
	held := func(bytes string) string { return strings.Replace(holds, "{}", bytes, 1) + judged }
	for _, test := range []struct{ steps, needs, part string }{
		{diffed + isEmpty, "diff v3", "diff v3"},
		{diffed + isEmpty + "When the graphs are of version 1\n" + diffed + isEmpty, "diff v1 v3", "diff v1"},
		{"Given the window is {\"a\":-9223372036854775808}\n" + diffed + isEmpty, "diff v3", "diff v3"},
		{"Given the window is {\"a\":[9223372036854775808,1.0]}\n" + diffed + refusal, "diff v3 bigint float", "diff v3"},
		{"Given the window is {\"$map\":[[{\"$atom\":\"a\"},{\"$opaque\":\"tuple\"}]]}\nWhen the window is encoded on its own\n" + refusal, "encode_value atom map opaque", "encode_value"},
		{"Given each graph has the tool \"<0xFF>\"\nWhen the declared graph is encoded\n" + refusal, "encode_graph v3 bytes", "encode_graph v3"},
		{"Given the graphs are of version 4\n" + diffed + "And the answer is held with its hash\n" + judged, "verify diff v4", "verify v3"},
		{held(`{"schema_version":2}`), "verify", "verify v2"},
		{held(`{"schema_version":4}`), "verify v4", "verify v4"},
		{held(`{"classes":{},"schema_version":4}`), "verify", "verify v4"},
		{held(`{"a":9223372036854775808,"b":1.5}`), "verify bigint", "verify"},
		{held(`<0xFF>`), "verify bytes", "verify"},
		{"Given the baseline is 1.5\nAnd the candidate is 1\nWhen the unordered engine compares the bodies\nThen they agree\n", "compare unordered", "compare unordered"},
	} {
		c := loadOne(t, heading+test.steps)
		if got := strings.Join(c.Needs.Names(), " "); got != test.needs || c.Part != test.part {
			t.Errorf("got %q in %q, want %q in %q, for:\n%s", got, c.Part, test.needs, test.part, test.steps)
		}
	}
}

func TestContent(t *testing.T) {
	const text = heading + "Given the window is {}\n" + diffed + "Then the coverage counts:\n|declared_edges|0|\nAnd the bytes are:\n```\n{\"a\":1}\n```\n"
	wide := []byte{0xFF, 0xFE}
	for _, unit := range utf16.Encode([]rune(text)) {
		wide = binary.LittleEndian.AppendUint16(wide, unit)
	}
	edit := func(old, new string) string { return strings.Replace(text, old, new, 1) }
	for _, test := range []struct {
		why, text string
		same      bool
	}{
		{"a byte-order mark and CRLF", "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n"), true},
		{"UTF-16", string(wide), true},
		{"a title and a comment", edit("title", "another\n# remark"), true},
		{"a table's layout", edit("|0|", "|   0 |"), true},
		{"a doc string's layout", edit(`"a":`, "\n  \"a\":\n"), true},
		{"an input", edit("is {}", `is {"a":1}`), false},
		{"a cell", edit("|0|", "|1|"), false},
		{"a doc string", edit(`"a":1`, `"a":2`), false},
		{"a need", edit("@D2", "@D2 @needs:untyped"), false},
	} {
		if same := bytes.Equal(loadOne(t, text).Content(), loadOne(t, test.text).Content()); same != test.same {
			t.Errorf("%s: the content is the same: %t, want %t", test.why, same, test.same)
		}
	}
}

// FuzzLoad holds that no file crashes Load, and that the text that is shown is the scenario that was loaded.
func FuzzLoad(f *testing.F) {
	for _, test := range badFeatures {
		if len(test.text) < 1<<10 {
			f.Add([]byte(test.text))
		}
	}
	for _, text := range featureFiles(f) {
		f.Add(text)
	}
	f.Add([]byte(heading + diffed + "Then the bytes are:\n```\n\"\"\" a\\n\n\n  b\n```\nAnd the classes hold exactly, in this order:\n|class|to|\n|changed_sign|\\|\\\\\\n|\n"))
	f.Fuzz(func(t *testing.T, text []byte) {
		cases, _ := Load("t.feature", text)
		for _, c := range cases {
			again := loadOne(t, c.Text())
			if again.Name != c.Name || again.Why != c.Why || !slices.Equal(again.Rules, c.Rules) || !bytes.Equal(again.Content(), c.Content()) {
				t.Errorf("loaded as another case:\n%s", c.Text())
			}
		}
	})
}
