package report

import (
	"fmt"
	"html"
	"io"
	"slices"
	"strings"

	"github.com/conform/conform/internal/display"
	"github.com/conform/conform/internal/suite/result"
)

var badgeColours = map[string]string{"good": "#1a7f37", "warn": "#946300", "bad": "#c4302b"}

// textLength makes the words fit whichever font a viewer has.
const badgeSVG = `<svg xmlns="http://www.w3.org/2000/svg" width="%[1]d" height="20" role="img" aria-label="conform: %[2]s">
<title>conform: %[2]s</title>
<desc>%[3]s</desc>
<clipPath id="round"><rect width="%[1]d" height="20" rx="3"/></clipPath>
<g clip-path="url(#round)"><rect width="%[1]d" height="20" fill="%[4]s"/><rect width="58" height="20" fill="#555"/></g>
<g fill="#fff" font-family="Verdana,DejaVu Sans,sans-serif" font-size="11">
<text x="6" y="14" textLength="46">conform</text>
<text x="64" y="14" textLength="%[5]d">%[2]s</text>
</g>
</svg>
`

// badge writes an SVG badge with the worst verdict of the runs. None of its
// visible words come from a target, which could call itself "conformant".
func badge(w io.Writer, runs []Saved) error {
	worstFirst := []result.Verdict{result.Failing, result.Incomplete, result.Partial, result.Conformant}
	worst := slices.MinFunc(runs, func(a, b Saved) int {
		return slices.Index(worstFirst, a.Verdict) - slices.Index(worstFirst, b.Verdict)
	})
	var description []string
	alike := 0
	for _, r := range runs {
		if r.Verdict == worst.Verdict {
			alike++
		}
		for _, f := range factsOf(r.Report) {
			if f.Value != "" && f.Key != "transport" && f.Key != "notes" { // a badge is published; a command or a path may be private
				description = append(description, f.Label+": "+html.EscapeString(clipped(f.Value, maxInline)))
			}
		}
	}
	message := badgeMessage(worst.Report)
	if len(runs) > 1 {
		message = fmt.Sprintf("%d of %d runs %s", alike, len(runs), worst.Verdict)
		if worst.Verdict == result.Conformant && slices.ContainsFunc(runs, func(r Saved) bool { return earnedAsRequested(r.Report) }) {
			message += " in their profiles"
		}
	}
	length := len(message) * 61 / 10
	_, err := fmt.Fprintf(w, badgeSVG, length+70, html.EscapeString(message), strings.Join(description, "\n"), badgeColours[verdictLooks[worst.Verdict].Tone], length)
	return err
}

func badgeMessage(r *result.Report) string {
	switch s := r.Summary; {
	case earnedAsRequested(r):
		return clipped(headline(r), maxInline)
	case r.Verdict == result.Failing && s.Failed+s.Errored > 0:
		return fmt.Sprintf("%d of %d failed", s.Failed+s.Errored, s.Judged())
	case r.Verdict == result.Partial && s.KnownFailure > 0:
		return "partial, " + display.Count(s.KnownFailure, "known failure")
	case r.Verdict == result.Partial:
		return fmt.Sprintf("partial, %d of %d passed", s.Passed, max(r.Suite.Cases, len(r.Results)))
	}
	return string(r.Verdict)
}
