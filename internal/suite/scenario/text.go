package scenario

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/conform/conform/internal/jsontree"
	"github.com/conform/conform/internal/suite/protocol"
)

// text returns the scenario as a feature file of its own, for people to read.
func (s *scenario) text() string {
	tags := append([]string{s.name}, s.rules...)
	for _, feature := range s.features {
		tags = append(tags, needsPrefix+feature)
	}
	topic := strings.Split(s.name, "/")[1]
	var b strings.Builder
	fmt.Fprintf(&b, "Feature: %s\n\n  @%s\n  Scenario: %s\n", topic, strings.Join(tags, " @"), s.title)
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

// content returns all that can change the verdict: the needs, the requests of
// the dry run, which show what the steps leave unsaid, and the steps.
func (s *scenario) content(needs protocol.Abilities, requests []protocol.Request) []byte {
	lines := []any{jsontree.Strings(needs.Names())}
	for _, request := range requests {
		lines = append(lines, request)
	}
	for _, step := range s.steps {
		lines = append(lines, step.text)
		for _, row := range step.rows {
			lines = append(lines, jsontree.Strings(row))
		}
		if step.takes == docString {
			lines = append(lines, protocol.Text(step.block()))
		}
	}
	return jsontree.ASCII(lines)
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
