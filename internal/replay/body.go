// Package replay reads the inputs of "conform compare" as people save and
// type them, and says what they may not have meant.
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
)

// A Body is the body that a file holds.
type Body struct {
	Name string
	Text []byte
	// What the file had besides. Line ends are named only if Text is not JSON.
	encoding, lineEnds []string
	notJSON            error
}

// Exact returns the body that is data, byte for byte.
func Exact(name string, data []byte) Body {
	return Body{Name: name, Text: data, notJSON: checkJSON(data)}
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
	if b.notJSON == nil || !utf8.Valid(text) {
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
	b.notJSON = checkJSON(b.Text)
	return b, nil
}

// checkJSON returns why text is not JSON under B1 and B13, or nil.
func checkJSON(text []byte) error {
	dec := jsontext.NewDecoder(bytes.NewBuffer(text))
	if _, err := dec.ReadValue(); err != nil {
		return err
	}
	if rest := bytes.TrimLeft(text[dec.InputOffset():], " \t\r\n"); len(rest) > 0 {
		return &jsontext.SyntacticError{ByteOffset: int64(len(text) - len(rest)), Err: errors.New("more text after the value")}
	}
	return nil
}

// Notes returns what the user should know about how two bodies were read.
func Notes(baseline, candidate Body) (notes []string) {
	for _, b := range []Body{baseline, candidate} {
		switch {
		case len(b.Text) == 0:
			notes = append(notes, b.Name+" is empty")
		case b.notJSON != nil && looksLikeJSON(b.Text):
			notes = append(notes, fmt.Sprintf("%s looks like JSON but is not, so it is compared as one string: %s", b.Name, b.fault()))
		}
		// What both files share cannot be a difference between the bodies.
		var setAside []string
		if !slices.Equal(baseline.encoding, candidate.encoding) {
			setAside = b.encoding
		}
		if baseline.notJSON != nil && candidate.notJSON != nil && !slices.Equal(baseline.lineEnds, candidate.lineEnds) {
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

// decoderDepth is where jsontext gives up, whether or not the text is JSON.
const decoderDepth = 10_000

func (b Body) fault() string {
	syntax, ok := errors.AsType[*jsontext.SyntacticError](b.notJSON)
	if !ok || errors.Is(b.notJSON, io.ErrUnexpectedEOF) {
		return "it ends too soon"
	}
	if strings.Count(string(syntax.JSONPointer), "/") >= decoderDepth {
		return "the fault lies too deep to name"
	}
	line, column := files.Position(b.Text, int(syntax.ByteOffset))
	return fmt.Sprintf("line %d, column %d: %v", line, column, syntax.Err)
}
