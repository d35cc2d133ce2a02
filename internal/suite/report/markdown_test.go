package report

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/conform/conform/internal/suite/result"
)

// outsideCode drops code blocks and spans as CommonMark finds them: each ends
// at the next run of as many backticks. In a table a span also ends at a pipe.
func outsideCode(t *testing.T, text string) string {
	t.Helper()
	var outside strings.Builder
	runs := regexp.MustCompile("`+").FindAllStringIndex(text, -1)
	from := 0
	for len(runs) > 0 {
		open := runs[0]
		n := slices.IndexFunc(runs[1:], func(r []int) bool { return r[1]-r[0] == open[1]-open[0] })
		if n < 0 {
			t.Fatalf("code is left open at %.80q", text[open[0]:])
		}
		line := text[strings.LastIndexByte(text[:open[0]], '\n')+1:]
		code := text[open[1]:runs[n+1][0]]
		if line[0] == '|' && strings.Contains(code, "|") || strings.Contains(code, "\n") && !strings.HasPrefix(code, "text\n") {
			t.Fatalf("code is broken up: %q", code)
		}
		outside.WriteString(text[from:open[0]])
		from, runs = runs[n+1][1], runs[n+2:]
	}
	return outside.String() + text[from:]
}

func TestMarkdownKeepsOthersTextInCode(t *testing.T) {
	for _, text := range []string{
		"@zz", "zz#1", "GH-99 zz!", "[zz](x)", "![zz](x)", "<zz>", "**zz**", "_zz_", ":zz:", "$zz$", "&zz;", "www.zz.test", "zz@x.test",
		"`zz!", "zz!`", "`` zz! ` @zz", "a|@zz\\|@zz", "\n\n# zz!\n```\n@zz", "\\`@zz", strings.Repeat("`", 300) + "@zz", "(@zz)", "99abcde",
	} {
		r := editedRun(text)
		for _, document := range []string{rendered(t, "markdown", r), rendered(t, "markdown", r, r)} {
			if outside := outsideCode(t, document); strings.Contains(outside, "zz") || strings.Contains(outside, "99") {
				t.Errorf("%q gets out:\n%s", text, outside)
			}
		}
	}
}

func TestProseKeepsOrdinaryWords(t *testing.T) {
	const text, want = `keys aren't sorted by UTF-16 units (V4): see a.b @c, "then"`, "keys aren't sorted by UTF-16 units (V4): see `a.b @c,` \"then\""
	if got := prose(text); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestMarkdownIsBounded(t *testing.T) {
	r := editedRun(strings.Repeat("\x00 a ", 1000))
	r.Results = slices.Repeat(r.Results, 3000)
	r.Causes = slices.Repeat(r.Causes, 3000)
	r.Problems = slices.Repeat(r.Problems, 3000)
	r.Parts = slices.Repeat(r.Parts, 3000)
	for _, document := range []string{rendered(t, "markdown", r), rendered(t, "markdown", slices.Repeat([]*result.Report{r}, 8)...)} {
		if len(document) > maxMarkdown+200 || !strings.Contains(outsideCode(t, document), "cut short") || !strings.Contains(document, "❌ Failed") {
			t.Errorf("%d bytes, ending %q", len(document), document[len(document)-200:])
		}
	}
}
