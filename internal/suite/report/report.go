// Package report renders runs for people and for machines. One run has a file
// for each format, and facts.go holds the words that they share. Several saved
// runs stand side by side in a comparison, or are summed up in a badge.
package report

import (
	"io"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/conform/conform/internal/suite/result"
)

// A Format is one way to render a run.
type Format struct {
	Name  string
	Write func(io.Writer, *result.Report) error
}

// Formats lists the formats of a run, the default first.
var Formats = []Format{
	{"text", Text},
	{"json", JSON},
	{"junit", JUnit},
	{"html", HTML},
	{"markdown", Markdown},
}

// Names lists the names of the formats.
func Names() []string {
	names := make([]string, len(Formats))
	for i, f := range Formats {
		names[i] = f.Name
	}
	return names
}

// Lookup returns the format of that name.
func Lookup(name string) (Format, bool) {
	for _, f := range Formats {
		if f.Name == name {
			return f, true
		}
	}
	return Format{}, false
}

// JSON writes the run as result.Load reads it.
func JSON(w io.Writer, r *result.Report) error { return writeJSON(w, r) }

func writeJSON(w io.Writer, v any) error {
	if err := json.MarshalWrite(w, v, jsontext.WithIndent("  ")); err != nil {
		return err
	}
	_, err := io.WriteString(w, "\n")
	return err
}
