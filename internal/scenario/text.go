package scenario

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

// text returns the scenario as a feature file of its own. It is what godog runs.
func (s *scenario) text() string {
	tags := append([]string{s.name}, s.rules...)
	for _, feature := range s.features {
		tags = append(tags, needsPrefix+feature)
	}
	topic := strings.Split(s.name, "/")[1]
	return fmt.Sprintf("Feature: %s\n\n  @%s\n  Scenario: %s\n%s", topic, strings.Join(tags, " @"), s.title, s.stepsText())
}

func (s *scenario) stepsText() string {
	var b strings.Builder
	for i, step := range s.steps {
		keyword := step.keyword
		if i > 0 && s.steps[i-1].keyword == keyword {
			keyword = "And"
		}
		b.WriteString("    " + keyword + " " + step.text + "\n")
		switch step.takes {
		case table:
			writeTable(&b, step.rows)
		case docString:
			writeDocString(&b, step.doc)
		}
	}
	return b.String()
}

const attachmentIndent = "      "

var cellEscapes = strings.NewReplacer(`\`, `\\`, "|", `\|`, "\n", `\n`)

func writeTable(b *strings.Builder, rows [][]string) {
	widths := make([]int, len(rows[0]))
	for _, row := range rows {
		for i, cell := range row {
			widths[i] = max(widths[i], utf8.RuneCountInString(cellEscapes.Replace(cell)))
		}
	}
	for _, row := range rows {
		b.WriteString(attachmentIndent + "|")
		for i, cell := range row {
			fmt.Fprintf(b, " %-*s |", widths[i], cellEscapes.Replace(cell))
		}
		b.WriteString("\n")
	}
}

func writeDocString(b *strings.Builder, doc string) {
	const fence = `"""`
	for line := range strings.Lines(fence + "\n" + strings.ReplaceAll(doc, fence, `\"\"\"`) + "\n" + fence + "\n") {
		b.WriteString(attachmentIndent + line)
	}
}
