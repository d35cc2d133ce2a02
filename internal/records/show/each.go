package show

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"strconv"
	"strings"

	"github.com/conform/conform/internal/files"
	"github.com/conform/conform/internal/records/audit"
)

var withLine = regexp.MustCompile(`^(.+):([1-9]\d{0,8})$`)

// SplitLine reads a name as verify prints it, such as log.jsonl:7. The line is
// 0 if there is none, or if a file has that very name.
func SplitLine(name string) (path string, line int) {
	m := withLine.FindStringSubmatch(name)
	if _, err := os.Lstat(name); m == nil || err == nil {
		return name, 0
	}
	line, _ = strconv.Atoi(m[2])
	return m[1], line
}

// A Reader gives the records of a path one at a time. It finds them as an audit
// does, and so reads whatever verify reads.
type Reader struct {
	*audit.Audit
	line int
}

// An opened is what Open returned.
type opened struct {
	summary *Summary
	err     error
}

// decodingCost is how many bytes a record takes, decoded and written, for each of its own.
const decodingCost = 4

// NewReader prepares to read o's one path. If line is not 0, only that line is wanted.
func NewReader(o audit.Options, line int) (*Reader, error) {
	o.FormOnly, o.Jobs, o.InspectCost = true, 1, decodingCost
	o.Inspect = func(r *audit.Result, record []byte) any {
		inBadWrapper := o.RecordAt != "" && r.Kind == ""
		if line != 0 && r.Line != line || r.Undecided() || inBadWrapper {
			return nil
		}
		s, err := Open(r.Name(), record)
		return opened{s, err}
	}
	a, err := audit.New(o)
	return &Reader{a, line}, err
}

var errFoundLine = errors.New("the line was found")

// Each calls visit with each record, or with why one cannot be shown. Those
// errors name the record, and are [*Error] if its bytes are at fault.
func (r *Reader) Each(ctx context.Context, visit func(*Summary, error) error) error {
	visited := false
	_, err := r.Run(ctx, func(result *audit.Result) error {
		if result.Code == audit.Missing || r.line != 0 && result.Line != r.line && !result.Undecided() {
			return nil // an orphan sidecar, or another line
		}
		o, ok := result.Inspected.(opened)
		switch {
		case ok:
		case result.Undecided():
			o.err = errors.New(result.Message)
		default:
			o.err = &Error{Message: result.Message, Advice: result.Hint}
		}
		if o.err != nil {
			o.err = fmt.Errorf("%s: %w", result.Name(), o.err)
		}
		visited = true
		if err := visit(o.summary, o.err); err != nil || r.line == 0 {
			return err
		}
		return errFoundLine
	})
	switch {
	case err == errFoundLine:
		return nil
	case err != nil || visited:
		return err
	case r.line != 0:
		return fmt.Errorf("%s has no record on line %d", files.Name(r.Paths[0]), r.line)
	}
	return fmt.Errorf("no record found in %s", files.Name(r.Paths[0]))
}

// A Writer writes records one after another.
type Writer struct {
	Count  int
	w      io.Writer
	format string
	only   *Summary // of a page, which is written once it is known to be the only one
}

// NewWriter returns a writer of "text", "json" or "html".
func NewWriter(w io.Writer, format string) *Writer { return &Writer{w: w, format: format} }

// Add writes a record.
func (w *Writer) Add(s *Summary) error {
	w.Count++
	switch {
	case w.format == "json":
		return s.WriteJSON(w.w)
	case w.format == "html" && w.Count > 1:
		first := w.only.Name
		w.only = nil
		return fmt.Errorf("a page shows one record, and there are several: name one, such as %s or %s", first, s.Name)
	case w.format == "html":
		w.only = s
		return nil
	case w.Count > 1:
		fmt.Fprintf(w.w, "\n%s\n\n", strings.Repeat("-", 72))
	}
	return s.WriteText(w.w)
}

// Close finishes the output.
func (w *Writer) Close() error {
	if w.only == nil {
		return nil
	}
	return w.only.WriteHTML(w.w)
}
