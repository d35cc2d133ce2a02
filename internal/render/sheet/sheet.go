// Package sheet writes CSV that is safe to open in a spreadsheet. Any cell may
// hold any bytes: it stays on one line, and is never run as a formula.
package sheet

import (
	"encoding/csv"
	"io"
	"regexp"
	"strings"

	"github.com/conform/conform/internal/display"
)

// A Writer writes a table, a row at a time.
type Writer struct {
	csv   *csv.Writer
	cells []string
}

// New starts a table with its header. An error in writing it is returned by Flush.
func New(w io.Writer, header ...string) *Writer {
	s := &Writer{csv: csv.NewWriter(w)}
	s.Row(header...)
	return s
}

// Row adds a row.
func (s *Writer) Row(cells ...string) error {
	s.cells = s.cells[:0]
	for _, cell := range cells {
		s.cells = append(s.cells, asText(cell))
	}
	return s.csv.Write(s.cells)
}

// Flush ends the table.
func (s *Writer) Flush() error {
	s.csv.Flush()
	return s.csv.Error()
}

// formulaStarts are the characters that begin a formula. Some East Asian
// editions of Excel take the full-width ones too.
const formulaStarts = "=+-@＝＋－＠"

// Where the list separator is a semicolon, Excel starts a new cell after one.
var afterSemicolon = regexp.MustCompile(`;("*[` + strings.ReplaceAll(formulaStarts, "-", `\-`) + `])`)

// asText puts an apostrophe before whatever could be read as a formula. Tabs and
// line ends, which could start one too, become <U+0009> and so on.
func asText(cell string) string {
	cell = display.Text(cell)
	if strings.Contains(cell, ";") {
		cell = afterSemicolon.ReplaceAllString(cell, ";'$1")
	}
	if strings.IndexAny(strings.TrimLeft(cell, " "), formulaStarts) == 0 { // an import may trim spaces
		return "'" + cell
	}
	return cell
}
