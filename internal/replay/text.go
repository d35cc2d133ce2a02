package replay

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/conform/conform/internal/display"
	"github.com/conform/conform/internal/files"
	"github.com/conform/conform/reference/bodydiff"
)

// pairText reports one pair for a terminal.
type pairText struct {
	in                    Input
	differences, absorbed files.Spool
}

func newPairText(in Input) pairReport { return &pairText{in: in} }

// add leaves a failed write to finish, as a spool remembers it.
func (t *pairText) add(f bodydiff.Finding) error {
	path := display.Exact(f.Path)
	if f.Absorbed {
		fmt.Fprintf(&t.absorbed, "absorbed %s: the same elements in another order\n", path)
		return nil
	}
	w := &t.differences
	fmt.Fprintf(w, "differs at %s\n", showFinalSpace(path))
	// A key on one side only may have a look-alike on the other.
	if spelled := display.Spell(f.Path); spelled != path && (f.Baseline == "" || f.Candidate == "") {
		fmt.Fprintf(w, "  spelled    %s\n", showFinalSpace(spelled))
	}
	baseline, candidate := t.in.excerpts(f.Difference)
	fmt.Fprintf(w, "  baseline   %s\n  candidate  %s\n", baseline, candidate)
	for _, entry := range f.Entered {
		fmt.Fprintf(w, "  inside     the %s in the string at %s\n", carries(entry), printed(entry.Path))
	}
	return nil
}

func (t *pairText) finish(w io.Writer, differences int, s *Summary) error {
	for _, part := range []*files.Spool{&t.differences, &t.absorbed} {
		if _, err := part.WriteTo(w); err != nil {
			return err
		}
	}
	for _, line := range s.maskLines() {
		fmt.Fprintln(w, line)
	}
	if differences > 0 {
		fmt.Fprintf(w, "the bodies disagree: %s\n", display.Count(differences, "difference"))
	} else {
		fmt.Fprintln(w, "the bodies agree")
	}
	return nil
}

func (t *pairText) Close() error { return errors.Join(t.differences.Close(), t.absorbed.Close()) }

func carries(entry bodydiff.Entry) string {
	if entry.Form {
		return "form"
	}
	return "document"
}

// replayText reports many pairs for a terminal: a line for each that does not
// agree, and then the summary.
type replayText struct {
	w        io.Writer
	progress display.Progress
}

func newReplayText(w io.Writer, progress display.Progress) replayReport {
	return replayText{w, progress}
}

func (t replayText) add(o *outcome) error {
	if o.agrees() {
		return nil
	}
	word := "differs"
	if o.err != nil {
		word = "error  "
	}
	t.progress.Clear()
	_, err := fmt.Fprintf(t.w, "%s  %s: %s\n", word, display.Exact(o.name), o.reason())
	if buffer, ok := t.w.(interface{ Flush() error }); ok && err == nil && t.progress.Shown() {
		return buffer.Flush() // half a line would run into the bar
	}
	return err
}

// reason says in one line why a pair does not agree.
func (o *outcome) reason() string {
	const pathsShown = 3
	switch {
	case o.err != nil:
		return display.Exact(o.err.Error())
	case o.missing != "":
		return "it has no " + o.missing
	}
	var paths []string
	for _, path := range o.paths[:min(len(o.paths), pathsShown)] {
		paths = append(paths, printed(path))
	}
	if more := o.differences - len(paths); more > 0 {
		return fmt.Sprintf("%s and %d more", strings.Join(paths, ", "), more)
	}
	return strings.Join(paths, ", ")
}

func (t replayText) finish(s *Summary) error {
	if s.differ+s.errors > 0 {
		fmt.Fprintln(t.w)
	}
	for _, g := range s.sorted() {
		fmt.Fprintf(t.w, "%s\n  example    %s in %s\n%s", s.sentence(g), printed(g.example.path), display.Exact(g.example.pair), g.example.values())
	}
	if s.ungrouped > 0 {
		fmt.Fprintf(t.w, "more paths, too many or too long to group, differ in %d of %d\n", s.ungrouped, s.compared())
	}
	if len(s.groups)+s.ungrouped > 0 {
		fmt.Fprintln(t.w)
	}
	if masks := s.suggestions(); len(masks) > 0 {
		fmt.Fprintln(t.w, "These look like noise. A second recording of the baseline, given as --control, would settle it:")
		for _, mask := range masks {
			fmt.Fprintln(t.w, "  --mask", display.ShellWord(printed(mask)))
		}
		fmt.Fprintln(t.w)
	}
	for _, line := range s.maskLines() {
		fmt.Fprintln(t.w, line)
	}
	if s.reordered > 0 {
		fmt.Fprintln(t.w, display.Count(s.reordered, "array"), "only changed order, which counts under --arrays ordered")
	}
	_, err := fmt.Fprintln(t.w, s.totals())
	return err
}

func (e example) values() string {
	return fmt.Sprintf("  baseline   %s\n  candidate  %s\n", e.baseline, e.candidate)
}

func (s *Summary) sentence(g *group) string {
	sentence := fmt.Sprintf("%s differs in %d of %d", printed(g.mask), g.pairs, s.compared())
	if g.moved > 0 {
		sentence += fmt.Sprintf(" (in %d its values only changed places)", g.moved)
	}
	return sentence
}

func (s *Summary) totals() string {
	totals := fmt.Sprintf("%s: %d agree, %d differ", display.Count(s.agree+s.differ+s.errors, "pair"), s.agree, s.differ)
	if s.unpartnered > 0 {
		totals += fmt.Sprintf(" (%d for want of a partner)", s.unpartnered)
	}
	if s.errors > 0 {
		totals += fmt.Sprintf(", %d could not be compared", s.errors)
	}
	if s.skipped > 0 {
		totals += fmt.Sprintf("; --skip-url left out %s", display.Count(s.skipped, "response"))
	}
	return totals
}
