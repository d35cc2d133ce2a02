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

// An excerpt is about width characters long. In a longer value it starts lead
// characters before the first that differs.
const width, lead = 100, 30

func excerpts(baseline, candidate string) (string, string) {
	first := display.FirstDifference(baseline, candidate)
	long, before := max(len(baseline), len(candidate)) > width, first
	if long && first > width-lead {
		before = lead
	}
	show := display.Text
	if baseline != "" && candidate != "" && !(asciiAt(baseline, first) && asciiAt(candidate, first)) {
		show = display.Spell // they may look alike
	}
	shared, restBaseline, restCandidate := display.Excerpts(baseline, candidate, before, width-before, strings.Clone)
	excerpt := func(value, rest string) string {
		switch {
		case value == "":
			return "(absent)"
		case shared+rest != value:
			return fmt.Sprintf("%s (%d bytes)", show(shared+rest), len(value))
		}
		return show(value)
	}
	return excerpt(baseline, restBaseline), excerpt(candidate, restCandidate)
}

func asciiAt(s string, i int) bool { return i >= len(s) || s[i] < utf8.RuneSelf }
