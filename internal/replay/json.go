package replay

import (
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"github.com/conform/conform/internal/display"
	"github.com/conform/conform/internal/jsontree"
	"github.com/conform/conform/reference/bodydiff"
)

// WriteJSON writes r as one line of ASCII JSON. Each value is whole, and is a string
// of JSON text, so that no parser rounds the numbers that differed.
func WriteJSON(w io.Writer, r bodydiff.Result) {
	fmt.Fprintf(w, `{"format":1,"differences":%s,"absorbed":%s,"details":[`, paths(r.Paths()), paths(r.Absorbed))
	for i, d := range r.Differences {
		if i > 0 {
			io.WriteString(w, ",")
		}
		w.Write(jsontree.ASCII(detail(d)))
	}
	io.WriteString(w, "]}\n")
}

func paths(list []string) []byte {
	array := make([]any, len(list))
	for i, path := range list {
		array[i] = wellFormed(path)
	}
	return jsontree.ASCII(array)
}

func detail(d bodydiff.Difference) jsontree.Object {
	entered := make([]any, len(d.Entered))
	for i, entry := range d.Entered {
		entered[i] = jsontree.Object{{Name: "path", Value: wellFormed(entry.Path)}, {Name: "carries", Value: carries(entry)}}
	}
	return jsontree.Object{
		{Name: "path", Value: wellFormed(d.Path)},
		{Name: "baseline", Value: valueOrNull(d.Baseline)},
		{Name: "candidate", Value: valueOrNull(d.Candidate)},
		{Name: "entered", Value: entered},
	}
}

func valueOrNull(value string) any {
	if value == "" {
		return nil
	}
	return wellFormed(value)
}

// wellFormed writes each byte that JSON cannot carry as <0xFF>.
func wellFormed(s string) string {
	if utf8.ValidString(s) {
		return s
	}
	var b strings.Builder
	for len(s) > 0 {
		r, size := utf8.DecodeRuneInString(s)
		if r == utf8.RuneError {
			b.WriteString(display.Text(s[:size]))
		} else {
			b.WriteRune(r)
		}
		s = s[size:]
	}
	return b.String()
}
