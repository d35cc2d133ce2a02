package replay

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/conform/conform/internal/display"
	"github.com/conform/conform/reference/bodydiff"
)

// An excerpt is about width characters long. In a longer value it starts lead
// characters before the first that differs.
const width, lead = 100, 30

// excerpts shows the two values of a difference, each in one short line.
// Those of a form are decoded, unless only their encoding differs.
func (in Input) excerpts(d bodydiff.Difference) (string, string) {
	baseline, candidate := tidy(d.Baseline), tidy(d.Candidate)
	if n := len(d.Entered); n > 0 && d.Entered[n-1].Form && d.Entered[n-1].Path != d.Path && !in.Exact {
		if b, c := decoded(baseline), decoded(candidate); b != c {
			baseline, candidate = b, c
		}
	}
	first := display.FirstDifference(baseline, candidate)
	show := display.Exact
	if baseline != "" && candidate != "" && !(asciiAt(baseline, first) && asciiAt(candidate, first)) {
		show = display.Spell // they may look alike
	}
	shared, restBaseline, restCandidate := "", baseline, candidate
	if max(len(baseline), len(candidate)) > width {
		before := first
		if first > width-lead {
			before = lead
		}
		shared, restBaseline, restCandidate = display.Excerpts(baseline, candidate, before, width-before, strings.Clone)
	}
	excerpt := func(value, cut string) string {
		switch {
		case value == "":
			return "(absent)"
		case cut != value:
			return fmt.Sprintf("%s (%d bytes)", show(cut), len(value))
		}
		return show(value)
	}
	return excerpt(baseline, shared+restBaseline), excerpt(candidate, shared+restCandidate)
}

func asciiAt(s string, i int) bool { return i >= len(s) || s[i] < utf8.RuneSelf }

// tidiest is the longest value that is worth three more copies to tidy.
const tidiest = 16 << 20

// tidy drops the whitespace and the needless escapes of a value, so that two
// values first differ where it matters.
func tidy(value string) string {
	if len(value) > tidiest || !strings.ContainsAny(value, "\\ \t\r\n") {
		return value
	}
	tidied, err := jsontext.AppendFormat(nil, value)
	if err != nil {
		return value // it has ill-formed bytes
	}
	return string(tidied)
}
