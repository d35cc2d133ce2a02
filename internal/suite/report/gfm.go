package report

import (
	"fmt"
	"io"
	"regexp"
	"strings"

	"github.com/conform/conform/internal/display"
)

// Sizes in bytes. GitHub drops a whole job summary that is over 1 MiB.
const (
	maxMarkdown = 256 << 10
	maxInline   = 1 << 10
	maxBlock    = 8 << 10
)

// A markdown is a document that stops growing at maxMarkdown, between blocks.
//
// No backslash escape keeps GitHub and GitLab from making links of addresses,
// mentions, issue numbers and commit ids. Only code is left alone, so all text
// that is not this package's goes through codeSpan, prose or codeBlock.
type markdown struct {
	text strings.Builder
	cut  bool
}

// block adds a paragraph or the like.
func (m *markdown) block(format string, args ...any) {
	if m.text.Len() == 0 {
		m.line(format, args...)
	} else {
		m.line("\n"+format, args...)
	}
}

// line continues a list or a table.
func (m *markdown) line(format string, args ...any) {
	s := fmt.Sprintf(format+"\n", args...)
	if m.cut = m.cut || m.text.Len()+len(s) > maxMarkdown; !m.cut {
		m.text.WriteString(s)
	}
}

func (m *markdown) header(cells ...string) {
	m.line("")
	m.row(cells...)
	m.line("|%s", strings.Repeat(" --- |", len(cells)))
}

// row spells out a pipe, since parsers disagree on its escape after a backslash.
func (m *markdown) row(cells ...string) {
	var line strings.Builder
	for _, cell := range cells {
		line.WriteString(" " + strings.ReplaceAll(cell, "|", "<U+007C>") + " |")
	}
	m.line("|%s", line.String())
}

// list adds at most limit of n items, and counts the rest.
func (m *markdown) list(n, limit int, item func(i int) string) {
	if n > 0 {
		m.line("")
	}
	for i := range min(n, limit) {
		m.line("- %s", item(i))
	}
	if n > limit {
		m.line("- and %d more, which the HTML and JSON reports list", n-limit)
	}
}

func (m *markdown) writeTo(w io.Writer) error {
	if m.cut {
		m.text.WriteString("\n**This summary is cut short.** The HTML and JSON reports have the rest.\n")
	}
	_, err := io.WriteString(w, m.text.String())
	return err
}

func codeSpan(s string) string {
	s = strings.TrimSpace(breakBackticks(clipped(s, maxInline)))
	if s == "" {
		return ""
	}
	if !strings.Contains(s, "`") {
		return "`" + s + "`"
	}
	fence := fenceFor(s, 2)
	return fence + " " + s + " " + fence
}

func codeBlock(s string) string {
	s = display.Lines(display.Clip(strings.TrimRight(s, "\n"), maxBlock))
	s = breakBackticks(display.Clip(s, maxBlock))
	fence := fenceFor(s, 3)
	return fence + "text\n" + s + "\n" + fence
}

// breakBackticks keeps fences short: parsers limit their length, and a fence
// past the limit would let the text out.
func breakBackticks(s string) string {
	return strings.ReplaceAll(s, "````````", "```````<U+0060>")
}

var backticks = regexp.MustCompile("`+")

// fenceFor returns more backticks than s has in a row.
func fenceFor(s string, least int) string {
	for _, row := range backticks.FindAllString(s, -1) {
		least = max(least, len(row)+1)
	}
	return strings.Repeat("`", least)
}

var (
	plainWord = regexp.MustCompile(`^[("]?([A-Za-z0-9]+(['-][A-Za-z]+)*|UTF-(8|16)|SHA-(256|384|512))[)"]?[.,:;]?$`)
	commitID  = regexp.MustCompile(`[0-9a-fA-F]{7}`)
)

// prose keeps the ordinary words of s as they are, and sets each run of the
// others as code. It must not start a line, where "1." would start a list.
func prose(s string) string {
	var parts, odd []string
	flush := func() {
		if odd != nil {
			parts, odd = append(parts, codeSpan(strings.Join(odd, " "))), nil
		}
	}
	for word := range strings.FieldsSeq(clipped(s, maxInline)) {
		if plainWord.MatchString(word) && !commitID.MatchString(word) {
			flush()
			parts = append(parts, word)
		} else {
			odd = append(odd, word)
		}
	}
	flush()
	return strings.Join(parts, " ")
}
