// Package report renders runs for people and for machines. One run has a file
// for each format, and facts.go holds the words that they share. Several saved
// runs stand side by side in a comparison, or are summed up in a badge.
package report

import (
	"fmt"
	"io"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/conform/conform/internal/render"
	"github.com/conform/conform/internal/suite/result"
)

// A Saved is a run, and the file that it came from, if any.
type Saved struct {
	Path string
	*result.Report
}

// A Writer renders one run, or several side by side.
type Writer func(io.Writer, []Saved) error

// Formats lists the formats, the default first.
var Formats = render.Formats[Writer]{
	{Name: "text", Write: oneOrSeveral(Text, (*comparison).text)},
	{Name: "json", Write: oneOrSeveral(JSON, (*comparison).json)},
	{Name: "junit", Write: oneOrSeveral(JUnit, nil)},
	{Name: "html", Write: oneOrSeveral(HTML, (*comparison).html)},
	{Name: "markdown", Write: oneOrSeveral(Markdown, (*comparison).markdown)},
	{Name: "svg", Write: badge},
}

func oneOrSeveral(one func(io.Writer, *result.Report) error, several func(*comparison, io.Writer) error) Writer {
	return func(w io.Writer, runs []Saved) error {
		switch {
		case len(runs) == 1:
			return one(w, runs[0].Report)
		case several == nil:
			return fmt.Errorf("this format takes one run, not %d", len(runs))
		}
		return several(compare(runs), w)
	}
}

// JSON writes the run as result.Load reads it.
func JSON(w io.Writer, r *result.Report) error { return writeJSON(w, r) }

func writeJSON(w io.Writer, v any) error {
	return render.NewJSON(w, jsontext.WithIndent("  ")).Write(v)
}
