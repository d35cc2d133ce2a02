package report

import (
	"bytes"
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/conform/conform/internal/display"
	"github.com/conform/conform/internal/suite/result"
)

func (c *comparison) text(w io.Writer) error {
	var b bytes.Buffer
	for _, warning := range Warnings(c.runs) {
		fmt.Fprintf(&b, "Warning: %s.\n\n", warning)
	}
	table := c.textTable(&b, "Profile")
	for _, row := range c.profiles {
		fmt.Fprint(table, "\n", row.Profile)
		for _, cell := range row.Cells() {
			fmt.Fprint(table, "\t", cell.Word)
		}
	}
	fmt.Fprint(table, "\n\n")
	table.Flush()
	for i, r := range c.runs {
		r.describe(&b, i+1)
	}
	for _, ch := range c.changes {
		ch.describe(&b)
	}
	table = c.textTable(&b, "Rule\tAbout")
	for _, row := range c.rules {
		fmt.Fprintf(table, "\n%s\t%s", display.Text(row.Rule), row.Topic())
		for _, s := range row.Runs {
			fmt.Fprint(table, "\t", score(s).Word)
		}
	}
	fmt.Fprintln(table)
	table.Flush()
	_, err := b.WriteTo(w)
	return err
}

// textTable starts a table that has a column for each run.
func (c *comparison) textTable(w io.Writer, heading string) *tabwriter.Writer {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprint(table, heading)
	for i, r := range c.runs {
		fmt.Fprintf(table, "\t%d: %s", i+1, display.Clip(titleOf(r.Report), 24))
	}
	return table
}

func (r Saved) describe(b *bytes.Buffer, number int) {
	line := func(label, text string) {
		if text != "" {
			fmt.Fprintf(b, "  %-18s%s\n", label, display.Text(text))
		}
	}
	fmt.Fprintf(b, "Run %d: %s\n", number, display.Text(r.Path))
	line("Verdict", headline(r.Report))
	line("Cases", r.Summary.String())
	for _, problem := range r.Problems {
		line("Problem", problem)
	}
	if len(r.Causes) > 0 {
		line("Likeliest cause", r.Causes[0].Message+" ("+ruleAndCount(r.Causes[0])+")")
	}
	for _, f := range factsOf(r.Report) {
		line(f.Label, f.Value)
	}
	b.WriteString("\n")
}

func (ch change) describe(b *bytes.Buffer) {
	fmt.Fprintln(b, ch.Heading())
	for _, g := range ch.Groups() {
		fmt.Fprintf(b, "  %s: %d\n", g.Word, len(g.Cases))
		for _, s := range g.Cases {
			if g.Listed {
				fmt.Fprintf(b, "    %s (%s)\n", display.Text(s.Name), s.Move())
			}
		}
	}
	b.WriteString("\n")
}

// A runHead is a run without its cases.
type runHead struct {
	Path       string         `json:"path"`
	Tool       string         `json:"tool"`
	Date       string         `json:"date,omitempty"`
	Suite      result.Suite   `json:"suite"`
	Target     result.Target  `json:"target"`
	Filters    []string       `json:"filters"`
	Verdict    result.Verdict `json:"verdict"`
	Conclusion string         `json:"conclusion"`
	Complete   bool           `json:"complete"`
	Problems   []string       `json:"problems"`
	Notes      []string       `json:"notes,omitempty"`
	Requested  []string       `json:"requested_profiles,omitempty"`
	Profiles   []string       `json:"profiles,omitzero"`
	Summary    result.Summary `json:"summary"`
}

func (c *comparison) json(w io.Writer) error {
	var heads []runHead
	for _, r := range c.runs {
		heads = append(heads, runHead{
			display.Text(r.Path), r.Tool, r.Date, r.Suite, r.Target, r.Filters,
			r.Verdict, r.Conclusion, r.Complete, r.Problems, r.Notes, r.Requested, r.Profiles, r.Summary,
		})
	}
	return writeJSON(w, struct {
		Format   int          `json:"format"`
		Warnings []string     `json:"warnings"`
		Runs     []runHead    `json:"runs"`
		Profiles []profileRow `json:"profiles"`
		Changes  []change     `json:"changes"`
		Rules    []ruleRow    `json:"rules"`
	}{1, Warnings(c.runs), heads, c.profiles, c.changes, c.rules})
}

func (c *comparison) markdown(w io.Writer) error {
	var m markdown
	m.block("## %s side by side", display.Count(len(c.runs), "run"))
	for _, warning := range Warnings(c.runs) {
		m.block("> ⚠️ **Warning:** %s.", warning)
	}
	var columns []string
	for i, r := range c.runs {
		columns = append(columns, fmt.Sprintf("%d: %s", i+1, codeSpan(titleOf(r.Report))))
	}
	m.header(append([]string{"Profile"}, columns...)...)
	for _, row := range c.profiles {
		cells := []string{codeSpan(row.Profile)}
		for _, cell := range row.Cells() {
			cells = append(cells, marked(cell.look))
		}
		m.row(cells...)
	}
	m.header("Run", "Target", "Verdict", "Cases")
	for i, r := range c.runs {
		m.row(fmt.Sprint(i+1), codeSpan(titleOf(r.Report)), marked(verdictLooks[r.Verdict])+": "+prose(r.Conclusion), r.Summary.String())
	}
	for i, r := range c.runs {
		m.list(len(r.Problems), maxSummaryItems, func(j int) string { return fmt.Sprintf("❌ Run %d: %s", i+1, prose(r.Problems[j])) })
	}
	m.header(append([]string{""}, columns...)...)
	for _, row := range c.factRows() {
		cells := []string{row.Label}
		for _, value := range row.Values {
			cells = append(cells, codeSpan(value))
		}
		m.row(cells...)
	}
	for _, ch := range c.changes {
		m.change(ch)
	}
	m.block("### Rule by rule")
	m.rules(c.rules, columns...)
	return m.writeTo(w)
}

func (m *markdown) change(ch change) {
	m.block("### %s", ch.Heading())
	for _, g := range ch.Groups() {
		m.block("**%s: %d**", g.Word, len(g.Cases))
		if g.Listed {
			m.list(len(g.Cases), maxSummaryItems, func(i int) string { return codeSpan(g.Cases[i].Name) + ": " + g.Cases[i].Move() })
		}
	}
}

// A factRow is one fact about each run.
type factRow struct {
	Label  string
	Values []string
}

func (c *comparison) factRows() []factRow {
	var rows []factRow
	for i, r := range c.runs {
		for j, f := range append([]fact{{Label: "File", Value: r.Path}}, factsOf(r.Report)...) {
			if i == 0 {
				rows = append(rows, factRow{Label: f.Label})
			}
			rows[j].Values = append(rows[j].Values, f.Value)
		}
	}
	return slices.DeleteFunc(rows, func(row factRow) bool { return strings.Join(row.Values, "") == "" })
}

func (c *comparison) html(w io.Writer) error {
	var labels []string
	for i, r := range c.runs {
		labels = append(labels, fmt.Sprintf("%d: %s", i+1, titleOf(r.Report)))
	}
	wrong := slices.DeleteFunc(caseRows(c.runs...), func(row caseRow) bool { return !slices.ContainsFunc(row.Statuses, wentWrong) })
	return comparisonPage.Write(w, display.Count(len(c.runs), "run")+" side by side", map[string]any{
		"Runs": c.runs, "Labels": labels, "Warnings": Warnings(c.runs), "Changes": c.changes,
		"Profiles": c.profiles, "Facts": c.factRows(), "Rules": c.rules, "Cases": wrong,
	})
}
