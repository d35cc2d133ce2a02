package replay

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/conform/conform/internal/files"
	"github.com/conform/conform/internal/jsontree"
)

// A Body is the body that a file holds.
type Body struct {
	Name string
	Text []byte
	// What the file had besides. Line ends are named only if Text is not JSON.
	encoding, lineEnds []string
	isJSON             bool
}

// Exact returns the body that is data, byte for byte.
func Exact(name string, data []byte) Body {
	return Body{Name: name, Text: data, isJSON: jsontext.Value(data).IsValid()}
}

// Saved returns the body that was saved as data, without what editors and shells
// add: an encoding, CRLF for LF, and newlines at the end, which would otherwise
// join the value of whichever key of a form came last. Data that is not text
// keeps its line ends.
func Saved(name string, data []byte) (Body, error) {
	text, encoding, err := files.Text(data)
	if err != nil {
		return Body{}, fmt.Errorf("%s: %w", name, err)
	}
	b := Exact(name, text)
	if encoding != "" {
		b.encoding = []string{encoding}
	}
	if b.isJSON || !utf8.Valid(text) {
		return b, nil
	}
	if bytes.Contains(text, []byte("\r\n")) {
		text = bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n"))
		b.lineEnds = append(b.lineEnds, "CRLF line ends")
	}
	b.Text = bytes.TrimRight(text, "\r\n")
	if n := len(text) - len(b.Text); n == 1 {
		b.lineEnds = append(b.lineEnds, "a final newline")
	} else if n > 1 {
		b.lineEnds = append(b.lineEnds, fmt.Sprintf("%d final newlines", n))
	}
	return b, nil
}

// Notes returns what the user should know about how two bodies were read.
func Notes(baseline, candidate Body) (notes []string) {
	for _, b := range []Body{baseline, candidate} {
		switch {
		case len(b.Text) == 0:
			notes = append(notes, b.Name+" is empty")
		case !b.isJSON && looksLikeJSON(b.Text):
			notes = append(notes, fmt.Sprintf("%s looks like JSON but is not, so it is compared as one string: %s", b.Name, b.fault()))
		}
		// What both files share cannot be a difference between the bodies.
		var setAside []string
		if !slices.Equal(baseline.encoding, candidate.encoding) {
			setAside = b.encoding
		}
		if !baseline.isJSON && !candidate.isJSON && !slices.Equal(baseline.lineEnds, candidate.lineEnds) {
			setAside = slices.Concat(setAside, b.lineEnds)
		}
		if len(setAside) > 0 {
			notes = append(notes, fmt.Sprintf("%s was saved with %s; only --exact counts that", b.Name, strings.Join(setAside, " and ")))
		}
	}
	return notes
}

func looksLikeJSON(text []byte) bool {
	text = bytes.TrimLeftFunc(text, func(r rune) bool { return unicode.IsSpace(r) || !unicode.IsPrint(r) || r == utf8.RuneError })
	return slices.ContainsFunc([]string{"{", "[", "//", "/*", "```"}, func(start string) bool { return bytes.HasPrefix(text, []byte(start)) })
}

func (b Body) fault() string {
	_, err := jsontree.Parse(b.Text)
	syntax, ok := errors.AsType[*jsontree.SyntaxError](err)
	switch {
	case !ok:
		return "the fault lies too deep to name"
	case errors.Is(err, io.ErrUnexpectedEOF):
		return "it ends too soon"
	}
	line, column := files.Position(b.Text, syntax.Offset)
	return fmt.Sprintf("line %d, column %d: %v", line, column, syntax.Err)
}
