package show

import (
	"bytes"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"github.com/conform/conform/internal/display"
)

// WriteText lists every finding, and counts the edges that are none.
func (s *Summary) WriteText(w io.Writer) error {
	var b bytes.Buffer
	fmt.Fprintf(&b, "%s\n%s\n", display.Exact(s.Name), s.headline())
	for _, c := range s.classes() {
		writeClass(&b, c)
	}

	b.WriteString("\n")
	table := tabwriter.NewWriter(&b, 0, 0, 2, ' ', 0)
	for _, f := range s.fractions() {
		fmt.Fprintf(table, "%s\t%s\t%d of %d\t%s\n", f.Title, f.Percent(), f.Part, f.Whole, f.Meaning)
	}
	table.Flush()

	b.WriteString("\n")
	for _, f := range s.facts() {
		fmt.Fprintf(&b, "%-8s%s\n", f.Label, strings.ReplaceAll(display.Lines(f.Text), "\n", "\n        "))
	}
	fmt.Fprintf(&b, "\n%s\n", display.Text(s.Evidence))
	_, err := b.WriteTo(w)
	return err
}

func writeClass(b *bytes.Buffer, c class) {
	if c.Finding == "" {
		fmt.Fprintf(b, "\n%s: %d\n", c.Title, len(c.Edges))
		return
	}
	fmt.Fprintf(b, "\n%s (%s): %d\n", c.Title, c.Finding, len(c.Edges))
	if len(c.Edges) > 0 {
		fmt.Fprintf(b, "  %s\n", c.Meaning)
	}
	for _, e := range c.Edges {
		fmt.Fprintf(b, "  %s -%s-> %s", nodeName(e.From), e.Kind, nodeName(e.To))
		if e.DeclaredSign != "" {
			fmt.Fprintf(b, "  (declared %s, observed %s)", e.DeclaredSign, e.ObservedSign)
		}
		b.WriteString("\n")
	}
}
