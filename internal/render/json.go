package render

import (
	"bufio"
	jsonv1 "encoding/json"
	"errors"
	"io"
	"iter"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/conform/conform/internal/display"
	"github.com/conform/conform/internal/files"
	"github.com/conform/conform/internal/jsontree"
)

// A JSON writes reports as they are made, with a line end after each outermost
// value. Its output is ASCII, so that no string can steer a terminal. Maps are
// sorted, and a byte of a string that is not UTF-8 is written as <0xFF>.
type JSON struct {
	encoder *jsontext.Encoder
	err     error
}

var jsonOptions = json.JoinOptions(
	json.Deterministic(true),
	jsontext.AllowInvalidUTF8(true),
	jsontext.AllowDuplicateNames(true), // looking for them would keep every name
	json.WithMarshalers(json.JoinMarshalers(
		json.MarshalToFunc(func(e *jsontext.Encoder, s *string) error {
			if utf8.ValidString(*s) {
				return errors.ErrUnsupported // the default will do
			}
			return e.WriteToken(jsontext.String(display.WellFormed(*s)))
		}),
		json.MarshalFunc(func(n jsonv1.Number) ([]byte, error) { return []byte(n), nil }),
	)),
)

// NewJSON returns a writer of compact JSON, unless an option such as
// [jsontext.WithIndent] says otherwise.
func NewJSON(w io.Writer, options ...jsontext.Options) *JSON {
	// If w is a bufio.Writer, NewWriter would return it, and each line would flush it.
	ascii := asciiWriter{bufio.NewWriter(struct{ io.Writer }{w})}
	return &JSON{encoder: jsontext.NewEncoder(ascii, jsonOptions, json.JoinOptions(options...))}
}

// Write writes each item: a [jsontext.Token], or any value that [json.Marshal]
// takes. In an open object, names and values alternate:
//
//	j.Write(jsontext.BeginObject, "format", 1, "pairs", jsontext.BeginArray)
//
// Once it has failed, so does every later call.
func (j *JSON) Write(items ...any) error {
	for _, item := range items {
		if j.err != nil {
			break
		}
		if token, ok := item.(jsontext.Token); ok {
			j.err = j.encoder.WriteToken(token)
		} else {
			j.err = json.MarshalEncode(j.encoder, item)
		}
	}
	return j.err
}

// A Seq is an array whose elements are made while it is written.
type Seq[T any] iter.Seq[T]

func (s Seq[T]) MarshalJSONTo(e *jsontext.Encoder) error {
	j := JSON{encoder: e}
	j.Write(jsontext.BeginArray)
	for element := range s {
		if j.Write(element) != nil {
			break
		}
	}
	return j.Write(jsontext.EndArray)
}

// A List is an array whose elements come before their place in the report does.
// A long one waits in a temporary file, until Close. The zero value is empty.
type List struct {
	spool files.Spool
	json  *JSON
	count int
}

// Add adds an element.
func (l *List) Add(element any) error {
	if l.json == nil {
		l.json = NewJSON(&l.spool)
	}
	l.count++
	return l.json.Write(element)
}

// IsZero reports whether the list is empty, for the tag omitzero.
func (l *List) IsZero() bool { return l.count == 0 }

// Close removes the temporary file, if there is one.
func (l *List) Close() error { return l.spool.Close() }

func (l *List) MarshalJSONTo(e *jsontext.Encoder) error {
	elements, err := l.spool.Reader()
	if err != nil {
		return err
	}
	d := jsontext.NewDecoder(elements, jsonOptions)
	j := JSON{encoder: e}
	j.Write(jsontext.BeginArray)
	for range l.count {
		element, err := d.ReadValue()
		if err == nil {
			err = e.WriteValue(element)
		}
		if err != nil {
			return err
		}
	}
	return j.Write(jsontext.EndArray)
}

// An asciiWriter escapes what is left in JSON text beyond printable ASCII. An
// encoder writes whole tokens, so no character is split between two calls.
type asciiWriter struct{ w *bufio.Writer }

func (a asciiWriter) Write(text []byte) (int, error) {
	for rest := text; len(rest) > 0; {
		plain := 0
		for plain < len(rest) && rest[plain] <= '~' {
			plain++
		}
		a.w.Write(rest[:plain])
		if rest = rest[plain:]; len(rest) > 0 {
			r, size := utf8.DecodeRune(rest)
			a.w.Write(jsontree.AppendEscape(a.w.AvailableBuffer(), r))
			rest = rest[size:]
		}
	}
	return len(text), a.w.Flush() // which reports any write that failed
}
