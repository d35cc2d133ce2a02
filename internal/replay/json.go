package replay

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/conform/conform/internal/display"
	"github.com/conform/conform/internal/files"
	"github.com/conform/conform/internal/jsontree"
	"github.com/conform/conform/reference/bodydiff"
)

// pairJSON reports one pair as one line of ASCII JSON. Each value is whole, and
// is a string of JSON text, so that no parser rounds the numbers that differed.
type pairJSON struct{ differences, absorbed, details elements }

// elements are those of a JSON array.
type elements struct {
	files.Spool
	comma string
}

func (e *elements) next() io.Writer {
	io.WriteString(e, e.comma)
	e.comma = ","
	return e
}

func (j *pairJSON) add(f bodydiff.Finding) {
	path := jsontree.ASCII(wellFormed(f.Path))
	if f.Absorbed {
		j.absorbed.next().Write(path)
		return
	}
	if !f.Repeated {
		j.differences.next().Write(path)
	}
	entered := make([]any, len(f.Entered))
	for i, entry := range f.Entered {
		entered[i] = jsontree.Obj("path", wellFormed(entry.Path), "carries", carries(entry))
	}
	w := j.details.next()
	fmt.Fprintf(w, `{"path":%s,"baseline":`, path)
	writeValue(w, f.Baseline)
	io.WriteString(w, `,"candidate":`)
	writeValue(w, f.Candidate)
	fmt.Fprintf(w, `,"entered":%s}`, jsontree.ASCII(entered))
}

// writeValue writes a value of a difference as a string, or null if it is absent.
// It goes piece by piece, as a large value can grow sixfold.
func writeValue(w io.Writer, value string) {
	if value == "" {
		io.WriteString(w, "null")
		return
	}
	io.WriteString(w, `"`)
	// Text that reads like the marker of a byte gets an escape, which leaves its value alone.
	if strings.Contains(value, "<0x") {
		value = byteMarker.ReplaceAllString(value, `\u003c$1`)
	}
	for value != "" {
		end := display.RuneStart(value, min(len(value), 64<<10))
		quoted := jsontree.ASCII(markBytes(value[:end]))
		w.Write(quoted[1 : len(quoted)-1])
		value = value[end:]
	}
	io.WriteString(w, `"`)
}

var byteMarker = regexp.MustCompile(`<(0x[0-9A-F]{2}>)`)

func (j *pairJSON) finish(w io.Writer, _ int, masks []maskCount) error {
	io.WriteString(w, `{"format":1`)
	for i, array := range []*elements{&j.differences, &j.absorbed, &j.details} {
		fmt.Fprintf(w, `,"%s":[`, []string{"differences", "absorbed", "details"}[i])
		if _, err := array.WriteTo(w); err != nil {
			return err
		}
		io.WriteString(w, "]")
	}
	if len(masks) > 0 {
		fmt.Fprintf(w, `,"masks":%s`, jsontree.ASCII(masksJSON(masks)))
	}
	_, err := io.WriteString(w, "}\n")
	return err
}

func (j *pairJSON) Close() error {
	return errors.Join(j.differences.Close(), j.absorbed.Close(), j.details.Close())
}

// replayJSON reports many pairs as one JSON object, with a pair on each line.
type replayJSON struct {
	w     io.Writer
	comma string
}

const replayJSONStart = `{"format":1,"pairs":[`

func (j *replayJSON) add(o *outcome) error {
	pair := jsontree.Obj("name", wellFormed(o.name), "status", "differ")
	switch {
	case o.err != nil:
		pair = jsontree.Obj("name", wellFormed(o.name), "status", "error", "error", wellFormed(o.err.Error()))
	case o.missing != "":
		pair = append(pair, jsontree.Obj("missing", o.missing)...)
	default:
		if o.agrees() {
			pair[1].Value = "agree"
		}
		notes := []any{}
		for _, n := range o.notes {
			notes = append(notes, markBytes(n.text))
		}
		pair = append(pair, jsontree.Obj("count", jsontree.Int(o.differences), "differences", texts(o.paths), "absorbed", texts(o.absorbed), "notes", notes)...)
	}
	_, err := fmt.Fprintf(j.w, "%s\n%s", cmp.Or(j.comma, replayJSONStart), jsontree.ASCII(pair))
	j.comma = ","
	return err
}

func (j *replayJSON) finish(s *Summary) error {
	if j.comma == "" {
		io.WriteString(j.w, replayJSONStart)
	}
	paths := []any{}
	for _, g := range s.sorted() {
		e := g.example
		paths = append(paths, jsontree.Obj("path", wellFormed(g.mask), "pairs", jsontree.Int(g.pairs), "moved", jsontree.Int(g.moved),
			"example", jsontree.Obj("pair", wellFormed(e.pair), "path", wellFormed(e.path), "baseline", e.baseline, "candidate", e.candidate)))
	}
	summary := jsontree.Obj("agree", jsontree.Int(s.agree), "differ", jsontree.Int(s.differ), "errors", jsontree.Int(s.errors),
		"unpartnered", jsontree.Int(s.unpartnered), "ungrouped", jsontree.Int(s.ungrouped))
	_, err := fmt.Fprintf(j.w, "\n],\n\"summary\":%s,\n\"paths\":%s,\n\"suggested_masks\":%s,\n\"masks\":%s}\n",
		jsontree.ASCII(summary), jsontree.ASCII(paths), jsontree.ASCII(texts(s.suggestions())), jsontree.ASCII(masksJSON(s.masks)))
	return err
}

func masksJSON(masks []maskCount) []any {
	array := []any{}
	for _, m := range masks {
		array = append(array, jsontree.Obj("mask", wellFormed(m.mask), "hidden", jsontree.Int(m.hidden)))
	}
	return array
}

func texts(list []string) []any {
	array := make([]any, len(list))
	for i, s := range list {
		array[i] = wellFormed(s)
	}
	return array
}

// wellFormed makes a path or a name fit for JSON, in a way that can be typed back.
func wellFormed(s string) string { return markBytes(display.Literal(s)) }

// markBytes writes each byte that JSON cannot carry as <0xFF>.
func markBytes(s string) string {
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
