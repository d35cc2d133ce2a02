package report

import (
	"fmt"
	"io"

	"github.com/conform/conform/internal/suite/result"
)

// A Saved is a run, and the file that it came from.
type Saved struct {
	Path string
	*result.Report
}

var comparisonFormats = map[string]func(*comparison, io.Writer) error{
	"text":     (*comparison).text,
	"json":     (*comparison).json,
	"markdown": (*comparison).markdown,
	"html":     (*comparison).html,
}

// WriteSaved renders one run in any of Formats, several side by side, or
// either as a badge if the format is "svg".
func WriteSaved(w io.Writer, format string, runs []Saved) error {
	if format == "svg" {
		return badge(w, runs)
	}
	if f, ok := Lookup(format); ok && len(runs) == 1 {
		return f.Write(w, runs[0].Report)
	}
	if write, ok := comparisonFormats[format]; ok {
		return write(compare(runs), w)
	}
	return fmt.Errorf("%d runs cannot be written as %s", len(runs), format)
}

// Warnings say why runs may not be comparable.
func Warnings(runs []Saved) []string {
	var warnings []string
	for i, r := range runs {
		if r.Suite.Digest != runs[0].Suite.Digest || r.Suite.AddedDigest != runs[0].Suite.AddedDigest {
			warnings = append(warnings, fmt.Sprintf("the suite digests of runs 1 and %d differ, so their cases may differ too, even under one name", i+1))
		}
	}
	return warnings
}
