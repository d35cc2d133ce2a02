package report

import (
	"bufio"
	"fmt"
	"io"
	"iter"
	"text/tabwriter"

	"github.com/fatih/color"

	"github.com/conform/conform/internal/display"
	"github.com/conform/conform/internal/files"
	"github.com/conform/conform/internal/records/audit"
	"github.com/conform/conform/internal/records/history"
)

// historyText prints a record that failed as verify does, once the heading is known.
type historyText struct {
	Output
	failures textReport
	held     files.Spool
}

func newHistoryText(o Output) historyWriter {
	t := &historyText{Output: o}
	t.failures = textReport{w: &t.held, colour: o.Colour}
	return t
}

func (t *historyText) addFailure(r *audit.Result) error { return t.failures.Add(r) }

func (t *historyText) finish(h *History) error {
	defer t.held.Close()
	w := bufio.NewWriter(t.W) // keeps the first error for Flush
	if !t.Quiet {
		fmt.Fprintf(w, "conform history: %s. %s\n", h.Verdict(), display.Text(h.Sentence()))
		for _, f := range h.heading() {
			fmt.Fprintf(w, "  %-15s  %s\n", f.Name, display.Text(f.Value))
		}
		if h.summary.Failed+h.summary.Undecided > 0 || !isEmpty(h.General()) {
			w.WriteString("\n")
		}
	}
	t.failures.endRepeats()
	if _, err := t.held.WriteTo(w); err != nil {
		return err
	}
	t.writeFindings(w, h.General())
	for _, s := range h.Series {
		fmt.Fprintf(w, "\n%s: %s\n", display.Exact(title(s)), extent(s))
		t.writeFindings(w, s.Findings())
		if !t.Quiet || h.FailOnDrift {
			writeEdges(w, s)
		}
	}
	writeLeftOut(w, h.summary, t.Quiet)
	w.WriteString("\n")
	for _, line := range h.caveats() {
		fmt.Fprintln(w, display.Text(line))
	}
	word, counts := h.lastLine()
	fmt.Fprintf(w, "%s: %s\n", t.failures.paintVerdict(word), counts)
	return w.Flush()
}

func isEmpty(findings iter.Seq[history.Finding]) bool {
	for range findings {
		return false
	}
	return true
}

func (t *historyText) writeFindings(w io.Writer, findings iter.Seq[history.Finding]) {
	for f := range findings {
		word := t.failures.paint("FAIL", color.FgRed)
		if !f.Kind.Fails() {
			if t.Quiet {
				continue
			}
			word = t.failures.paint("note", color.FgCyan)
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
			history.Moment(e.FirstSeen), history.Moment(e.LastSeen), e.Records, e.Trend, display.Exact(edgeWords(e)))
	}
	table.Flush()
	if dead := s.Edges[s.Drifting:]; len(dead) > 0 {
		fmt.Fprint(w, "\n  Declared, and never observed:\n")
		for _, e := range dead {
			fmt.Fprintf(w, "  %s  (declared in %s)\n", display.Exact(e.String()), display.Count(e.Records, "record"))
		}
	}
}
