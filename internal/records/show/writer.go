package show

import (
	"fmt"
	"io"
	"strings"

	"github.com/conform/conform/internal/render"
)

// Formats write one more record to a Writer.
var Formats = render.Formats[func(*Writer, *Summary) error]{
	{Name: "text", Write: func(w *Writer, s *Summary) error {
		if w.Count > 1 {
			fmt.Fprintf(w.W, "\n%s\n\n", strings.Repeat("-", 72))
		}
		return s.WriteText(w.W)
	}},
	{Name: "json", Write: func(w *Writer, s *Summary) error { return s.WriteJSON(w.W) }},
	{Name: "html", Write: func(w *Writer, s *Summary) error {
		if w.only != nil {
			return fmt.Errorf("a page shows one record, and there are several: name one, such as %s or %s", w.only.Name, s.Name)
		}
		w.only = s
		return nil
	}},
}

// A Writer writes records one after another.
type Writer struct {
	W      io.Writer
	Format render.Format[func(*Writer, *Summary) error]
	Count  int
	only   *Summary // of a page, which is written once it is known to be the only one
}

// Add writes a record.
func (w *Writer) Add(s *Summary) error {
	w.Count++
	return w.Format.Write(w, s)
}

// Close finishes the output.
func (w *Writer) Close() error {
	if w.only == nil {
		return nil
	}
	return w.only.WriteHTML(w.W)
}
