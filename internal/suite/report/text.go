package report

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/fatih/color"

	"github.com/conform/conform/internal/display"
	"github.com/conform/conform/internal/suite/result"
)

// One bug fails hundreds of cases, so only so many of each are shown.
const (
	maxCauses = 8
	maxInFull = 3
	maxListed = 40

	maxEvidence = 300 // bytes of a request or an answer
)

// Text writes the run as plain text.
func Text(w io.Writer, r *result.Report) error { return writeText(w, r, false) }

// Terminal is Text with colour, unless NO_COLOR is set or stdout is no terminal.
func Terminal(w io.Writer, r *result.Report) error { return writeText(w, r, !color.NoColor) }

func writeText(w io.Writer, r *result.Report, colored bool) error {
	p := &printer{colored: colored, uncut: len(r.Results) == 1}
	p.heading(r)
	p.causes(r.Causes)
	p.failures(r)
	p.parts(r.Parts)
	p.profiles(r)
	for _, note := range r.Notes {
		p.field(p.paint(color.FgYellow, "note:"), note)
	}
	for _, problem := range r.Problems {
		p.field(p.paint(color.FgRed, "problem:"), problem)
	}
	p.line("%s", r.Summary.String())
	tone := color.FgRed
	if r.Verdict.Green() {
		tone = color.FgGreen
	}
	p.field(p.paint(tone, string(r.Verdict)+":"), r.Conclusion)
	_, err := io.WriteString(w, p.String())
	return err
}

// Target returns the lines of the text report that describe the target.
func Target(t result.Target) string {
	var p printer
	p.target(t)
	return p.String()
}

// Causes returns the causes as the text report opens with them.
func Causes(causes []result.Cause) string {
	var p printer
	p.causes(causes)
	return p.String()
}

// Failure returns one case that went wrong, as the text report shows it in full.
func Failure(r result.Result) string {
	var p printer
	p.failure(r)
	return p.String()
}

// A printer spells out all text that it is given, since a saved run is other people's text.
type printer struct {
	strings.Builder
	colored bool
	uncut   bool // requests and answers are shown whole
}

func (p *printer) line(format string, args ...any) {
	p.WriteString(strings.TrimRight(display.Text(fmt.Sprintf(format, args...)), " ") + "\n")
}

// field writes a label, which may be painted, and text that may have several lines.
func (p *printer) field(label, text string) {
	if text != "" {
		p.WriteString(label + " " + strings.ReplaceAll(display.Lines(text), "\n", "\n            ") + "\n")
	}
}

func (p *printer) paint(attribute color.Attribute, s string) string {
	if s = display.Text(s); !p.colored {
		return s
	}
	return color.New(attribute, color.Bold).Sprint(s)
}

func (p *printer) target(t result.Target) {
	p.line("target  %s %s (%s)", t.Name, t.Version, t.Address)
	claims := "everything"
	if len(t.Unclaimed) > 0 {
		claims = strings.Join(t.Claimed(), ", ") + "; not " + strings.Join(t.Unclaimed, ", ")
	}
	p.field("as     ", display.Text(programText(t)))
	p.line("claims  %s", claims)
	p.field("limit  ", t.LimitText())
}

func (p *printer) heading(r *result.Report) {
	p.target(r.Target)
	p.line("suite   %s, digest %s", suiteText(r.Suite), r.Suite.Digest)
	p.field("filter ", display.Text(strings.Join(r.Filters, " ")))
	p.field("date   ", display.Text(r.Date))
	p.line("")
}

func (p *printer) causes(causes []result.Cause) {
	for _, c := range causes[:min(len(causes), maxCauses)] {
		count := display.Count(c.Cases, "case")
		if c.Rule != "" {
			count += " (" + c.Rule + ")"
		}
		p.field(p.paint(color.FgYellow, count+":"), display.Text(c.Message))
		for _, fix := range c.Fixes {
			p.line("  in %s: %s", fix.Language, fix.Text)
		}
		p.line("  smallest case: %s", c.Smallest)
		p.field("  smallest request:", display.Text(c.Outline))
		p.field("  rerun:", display.Text(c.Rerun))
		p.line("")
	}
	if more := len(causes) - maxCauses; more > 0 {
		p.line("and %s; --format json or html has them all", display.Count(more, "smaller cause"))
		p.line("")
	}
}

// failures shows in full the smallest case of each leading cause, and lists the rest.
func (p *printer) failures(r *result.Report) {
	rank := func(res result.Result) int {
		if i := slices.IndexFunc(r.Causes, func(c result.Cause) bool { return c.Smallest == res.Name }); i >= 0 {
			return i
		}
		return len(r.Causes)
	}
	bad := slices.DeleteFunc(slices.Clone(r.Results), func(res result.Result) bool { return !res.Status.Bad() })
	slices.SortStableFunc(bad, func(a, b result.Result) int { return rank(a) - rank(b) })
	full := min(len(bad), maxInFull)
	for _, result := range bad[:full] {
		p.failure(result)
		p.line("")
	}
	rest := bad[full:]
	if len(rest) == 0 {
		return
	}
	slices.SortFunc(rest, func(a, b result.Result) int { return strings.Compare(a.Name, b.Name) })
	for _, result := range rest[:min(len(rest), maxListed)] {
		p.field(p.label(result), display.Text(result.Name+": "+display.Clip(result.Message, 100)))
	}
	if more := len(rest) - maxListed; more > 0 {
		p.line("and %d more; --format json or html has them all", more)
	}
	p.line("")
}

func (p *printer) label(r result.Result) string {
	if r.Status == result.Errored {
		return p.paint(color.FgRed, "ERROR")
	}
	return p.paint(color.FgRed, "FAIL")
}

func (p *printer) failure(r result.Result) {
	p.field(p.label(r), display.Text(fmt.Sprintf("%s (%s)", r.Name, strings.Join(r.Rules, ", "))))
	detail := func(label, text string) { p.field(fmt.Sprintf("  %-9s", label), text) }
	detail("why", r.Why)
	detail("what", r.Message)
	if m := r.Mismatch; m != nil {
		pointer := m.Pointer
		if pointer == "" {
			pointer = "the top level"
		}
		detail("where", fmt.Sprintf("byte offset %d, at %s", m.Offset, pointer))
		detail("expected", m.Expected.Text)
		detail("got", m.Got.Text)
		detail("", strings.Repeat(" ", min(max(m.Caret, 0), len(m.Expected.Text)))+"^")
		detail("as JSON", strings.Join(m.Structure, "\n"))
	}
	detail("expected", p.cut(r.Expected))
	detail("got", p.cut(r.Got))
	detail("request", p.cut(r.Request))
	detail("stderr", r.Stderr)
	detail("rerun", r.Rerun)
}

func (p *printer) cut(text string) string {
	if p.uncut {
		return text
	}
	return display.Clip(text, maxEvidence)
}

func (p *printer) profiles(r *result.Report) {
	shown := shownStandings(r)
	for _, s := range shown {
		lines := detailsOf(s)
		status := profileLook(s.Status).Word
		if s.Reason != "" {
			status, lines = "not earned: "+s.Reason, lines[1:]
		}
		p.line("%-18s  %s", s.Name, status)
		for _, line := range lines {
			p.line("%-18s  %s", "", line)
		}
	}
	if len(shown) > 0 {
		p.line("")
	}
	p.field("profiles earned:", display.Text(earnedText(r)))
}

func (p *printer) parts(parts []result.Part) {
	table := tabwriter.NewWriter(p, 0, 0, 2, ' ', 0)
	for _, part := range parts {
		text := part.Summary.String()
		if part.Summary.Judged() == 0 {
			text = fmt.Sprintf("%d skipped", part.Summary.Skipped)
		}
		if len(part.Unclaimed) > 0 {
			text += " (not claimed: " + strings.Join(part.Unclaimed, ", ") + ")"
		}
		fmt.Fprintf(table, "%s\t%s\n", display.Text(part.Name), display.Text(text))
	}
	table.Flush()
	if len(parts) > 0 {
		p.line("")
	}
}
