package report

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/fatih/color"

	"github.com/conform/conform/internal/display"
	"github.com/conform/conform/internal/records/audit"
)

const (
	screenful     = 40 // a longer report names its first failures again at the end
	failuresAgain = 10 // how many of them
)

type textReport struct {
	w             io.Writer
	audit         *audit.Audit
	colour, quiet bool

	failures []string
	hints    []string      // that were printed
	last     *audit.Result // the last failure that was printed in full
	repeats  int           // how many of the lines after it failed in the same way
}

func (t *textReport) paint(s string, tone color.Attribute) string {
	if !t.colour {
		return s
	}
	return color.New(tone, color.Bold).Sprint(s) // which honours NO_COLOR
}

func (t *textReport) Add(r *audit.Result) error {
	if l := t.last; l != nil && l.Path == r.Path && l.Line+t.repeats+1 == r.Line && l.Message == r.Message && r.Differences == nil {
		t.repeats++
		return nil
	}
	t.endRepeats()
	if r.OK() {
		_, err := io.WriteString(t.w, t.paint("ok", color.FgGreen)+"    "+display.Exact(r.Name()+"  "+r.Type()+", "+checks(r))+"\n")
		return err
	}
	word := t.paint("FAIL", color.FgRed) + " "
	if r.Undecided() {
		word = t.paint("ERROR", color.FgYellow)
	}
	line := display.Exact(r.Name()) + "  " + r.Code
	t.last = r
	if len(t.failures) < failuresAgain {
		t.failures = append(t.failures, line)
	}
	_, err := fmt.Fprintf(t.w, "%s %s: %s\n", word, line, display.Text(reason(r)))
	for _, difference := range r.Differences {
		fmt.Fprintf(t.w, "        %s\n", display.Exact(difference))
	}
	// A terminal shows the hints on stderr. A report that is kept must have its own.
	if !t.colour && r.Hint != "" && !slices.Contains(t.hints, r.Hint) {
		t.hints = append(t.hints, r.Hint)
		fmt.Fprintf(t.w, "        (%s)\n", display.Text(r.Hint))
	}
	return err
}

func (t *textReport) endRepeats() {
	if t.repeats > 0 {
		fmt.Fprintf(t.w, "      and the same for the next %s\n", display.Count(t.repeats, "line"))
	}
	t.last, t.repeats = nil, 0
}

func (t *textReport) Finish(s *audit.Summary) error {
	t.endRepeats()
	var b strings.Builder
	writeLeftOut(&b, s, t.quiet)
	if !t.quiet && s.Passed+s.Failed+s.Undecided+len(s.PassedOver) > screenful && len(t.failures) > 0 {
		fmt.Fprintf(&b, "\nThe first that did not pass:\n  %s\n", strings.Join(t.failures, "\n  "))
	}
	if rows := typeRows(s); len(rows) > 0 {
		table := tabwriter.NewWriter(&b, 0, 0, 2, ' ', 0)
		fmt.Fprint(table, "\nkind\tversion\tdigest\tpassed\tfailed\n")
		for _, row := range rows {
			fmt.Fprintf(table, "%s\t%s\t%s\t%d\t%d\n", row.Kind, row.Version, row.Digest, row.Passed, row.Failed)
		}
		table.Flush()
	}
	b.WriteString("\n")
	for _, line := range append(remarks(t.audit, s), s.Caveats()...) {
		b.WriteString(display.Text(line) + "\n")
	}
	word, counts := verdict(s)
	_, err := fmt.Fprintf(t.w, "%s%s: %s; %s\n", b.String(), t.paintVerdict(word), counts, s.Basis())
	return err
}

func (t *textReport) paintVerdict(word string) string {
	if strings.HasPrefix(word, "PASSED") {
		return t.paint(word, color.FgGreen)
	}
	return t.paint(word, color.FgRed)
}

// writeLeftOut names what was excluded, and counts or lists the files that are no records.
func writeLeftOut(w io.Writer, s *audit.Summary, quiet bool) {
	if len(s.Excluded) > 0 {
		fmt.Fprintf(w, "\nExcluded, and not checked: %d\n", len(s.Excluded))
	}
	for _, path := range s.Excluded {
		fmt.Fprintf(w, "  %s\n", display.Exact(path))
	}
	if len(s.PassedOver) > 0 {
		fmt.Fprintf(w, "\nPassed over, with no record and no hash: %s\n", display.Count(len(s.PassedOver), "file"))
	}
	for i := 0; i < len(s.PassedOver) && !quiet; i++ {
		fmt.Fprintf(w, "  %s\n", display.Exact(s.PassedOver[i].Path+"  "+s.PassedOver[i].Reason))
	}
}

// Brief writes what must not be missed by someone whose report is in a file,
// or in a format that has no summary.
func Brief(w io.Writer, s *audit.Summary) {
	briefPassedOver(w, s)
	for _, caveat := range s.Caveats() {
		fmt.Fprintln(w, display.Text(caveat))
	}
	word, counts := verdict(s)
	fmt.Fprintf(w, "%s: %s; %s\n", word, counts, s.Basis())
}

func briefPassedOver(w io.Writer, s *audit.Summary) {
	const shown = 20
	for _, path := range s.Excluded {
		fmt.Fprintln(w, "excluded:", display.Exact(path))
	}
	for _, file := range s.PassedOver[:min(len(s.PassedOver), shown)] {
		fmt.Fprintln(w, "passed over:", display.Exact(file.Path))
	}
	if more := len(s.PassedOver) - shown; more > 0 {
		fmt.Fprintf(w, "passed over: %d more, which the text and html reports list\n", more)
	}
}
