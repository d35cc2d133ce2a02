package replay

import (
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/conform/conform/internal/display"
	"github.com/conform/conform/reference/bodydiff"
)

// WriteText writes r for a terminal.
func WriteText(w io.Writer, r bodydiff.Result) {
	for _, d := range r.Differences {
		writeDifference(w, d)
	}
	for _, path := range r.Absorbed {
		fmt.Fprintf(w, "absorbed %s: the same elements in another order\n", display.Text(path))
	}
	if n := len(r.Differences); n > 0 {
		fmt.Fprintf(w, "the bodies disagree: %s\n", display.Count(n, "difference"))
	} else {
		fmt.Fprintln(w, "the bodies agree")
	}
}

func writeDifference(w io.Writer, d bodydiff.Difference) {
	path := display.Text(d.Path)
	fmt.Fprintf(w, "differs at %s\n", path)
	// A key on one side only may have a look-alike on the other.
	spelled := display.Spell(d.Path)
	if rest, ok := strings.CutSuffix(spelled, " "); ok {
		spelled = rest + "<U+0020>"
	}
	if spelled != path && (d.Baseline == "" || d.Candidate == "") {
		fmt.Fprintf(w, "  spelled    %s\n", spelled)
	}
	baseline, candidate := excerpts(tidy(d.Baseline), tidy(d.Candidate))
	fmt.Fprintf(w, "  baseline   %s\n  candidate  %s\n", baseline, candidate)
	for _, entry := range d.Entered {
		fmt.Fprintf(w, "  inside     the %s in the string at %s\n", carries(entry), display.Text(entry.Path))
	}
}

func carries(entry bodydiff.Entry) string {
	if entry.Form {
		return "form"
	}
	return "document"
}

// tidy drops the whitespace and the needless escapes of a value, so that two
// values first differ where it matters.
func tidy(value string) string {
	tidied, err := jsontext.AppendFormat(nil, value)
	if err != nil {
		return value // absent, or with ill-formed bytes
	}
	return string(tidied)
}

// An excerpt is about width bytes long, and starts lead bytes before the first
// that differs if the value is longer.
const width, lead = 100, 30

func excerpts(baseline, candidate string) (string, string) {
	first := 0
	for first < len(baseline) && first < len(candidate) && baseline[first] == candidate[first] {
		first++
	}
	start := 0
	if max(len(baseline), len(candidate)) > width && first > width-lead {
		start = display.RuneStart(baseline, first-lead)
	}
	show := display.Text
	if baseline != "" && candidate != "" && !(asciiAt(baseline, first) && asciiAt(candidate, first)) {
		show = display.Spell // they may look alike
	}
	return excerpt(baseline, start, show), excerpt(candidate, start, show)
}

func asciiAt(s string, i int) bool { return i >= len(s) || s[i] < utf8.RuneSelf }

func excerpt(value string, start int, show func(string) string) string {
	if value == "" {
		return "(absent)"
	}
	var b strings.Builder
	if start > 0 {
		b.WriteString("...")
	}
	b.WriteString(show(display.Clip(value[start:], width)))
	if start > 0 || len(value) > width {
		fmt.Fprintf(&b, " (%d bytes)", len(value))
	}
	return b.String()
}
