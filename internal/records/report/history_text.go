package report

import (
	"bufio"
	"fmt"
	"io"
	"iter"
	"text/tabwriter"

	"github.com/fatih/color"

	"github.com/conform/conform/internal/display"
	"github.com/conform/conform/internal/records/audit"
	"github.com/conform/conform/internal/records/history"
)

// historyText prints a record that failed as verify does.
type historyText struct{ textReport }

func (t *historyText) addFailure(r *audit.Result) error { return t.Add(r) }

func (t *historyText) finish(o *outcome) error {
	t.endRepeats()
	w := bufio.NewWriter(t.w) // keeps the first error for Flush
	if len(t.failures) > 0 {
		w.WriteString("\n")
	}
	if n := o.Counts[history.Unplaced]; n > 0 {
		fmt.Fprintf(w, "Not set in time: %s\n", display.Count(n, "record"))
		t.writeFindings(w, o.Unplaced())
		w.WriteString("\n")
	}
	for _, s := range o.Series {
		fmt.Fprintf(w, "%s: %s\n", display.Exact(o.title(s)), extent(s))
		t.writeFindings(w, s.Findings())
		writeEdges(w, s)
		w.WriteString("\n")
	}
	if len(o.summary.PassedOver) > 0 {
		writePassedOver(w, o.summary)
		w.WriteString("\n")
	}
	for _, line := range append(evidenceRemarks(o.audit, o.summary), o.caveats()...) {
		fmt.Fprintln(w, display.Text(line))
	}
	word, counts := o.verdict()
	fmt.Fprintf(w, "%s: %s\n", t.paintVerdict(word), counts)
	return w.Flush()
}

func (t *historyText) writeFindings(w io.Writer, findings iter.Seq[history.Finding]) {
	for f := range findings {
		word := t.paint("note", color.FgCyan)
		if f.Kind.Fails() {
			word = t.paint("FAIL", color.FgRed)
		}
		fmt.Fprintf(w, "%s  %s: %s\n", word, f.Kind, display.Exact(f.Message()))
		for _, path := range somePaths(f, pathsShown) {
			fmt.Fprintf(w, "        %s\n", display.Exact(path))
		}
	}
}

func writeEdges(w io.Writer, s *history.Series) {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	if s.Drifting == 0 {
		fmt.Fprint(table, "  No drift.\n")
	} else {
		fmt.Fprint(table, "\n  drift\tfirst seen\tlast seen\trecords\ttrend\tedge\n")
	}
	for _, e := range s.Edges[:s.Drifting] {
		fmt.Fprintf(table, "  %s\t%s\t%s\t%d\t%s\t%s\n", classWords[e.Class],
			history.FormatTime(e.FirstSeen), history.FormatTime(e.LastSeen), e.Records, s.Trend(e), display.Exact(e.String()))
	}
	table.Flush()
	if dead := s.Edges[s.Drifting:]; len(dead) > 0 {
		fmt.Fprint(w, "\n  Declared, and never observed:\n")
		for _, e := range dead {
			fmt.Fprintf(w, "  %s  (declared in %s)\n", display.Exact(e.String()), display.Count(e.Records, "record"))
		}
	}
}
