package render

import (
	"fmt"
	"strings"
)

// A Format is one way to write a report. W is the type of the function that
// writes it, or that starts to, which differs from job to job.
type Format[W any] struct {
	Name  string
	Write W
}

// Formats lists the formats of one report, the default first. A command's flag,
// help, completion and errors all follow from it.
type Formats[W any] []Format[W]

// Names returns the formats' names, in order.
func (formats Formats[W]) Names() []string {
	names := make([]string, len(formats))
	for i, f := range formats {
		names[i] = f.Name
	}
	return names
}

// Lookup returns the format of that name, or an error that lists the names.
func (formats Formats[W]) Lookup(name string) (Format[W], error) {
	for _, f := range formats {
		if f.Name == name {
			return f, nil
		}
	}
	return Format[W]{}, fmt.Errorf("use one of %s", strings.Join(formats.Names(), ", "))
}
