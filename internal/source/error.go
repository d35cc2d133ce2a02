package source

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/conform/conform/internal/display"
	"github.com/conform/conform/internal/input"
	"github.com/conform/conform/internal/jsontree"
	"github.com/conform/conform/reference/canonical"
)

// An Error is a fault in what a file says. A limit is not one.
type Error struct {
	File         string
	Line, Column int
	Message      string
	Advice       string // what to do, where the message leaves that open
}

func (e *Error) Error() string {
	return display.Text(fmt.Sprintf("%s:%d:%d: %s", e.File, e.Line, e.Column, e.Message))
}

// Hint returns the advice.
func (e *Error) Hint() string { return e.Advice }

func (f *File) errorAt(offset int, message, advice string) *Error {
	line, column := input.Position(f.Text, offset)
	return &Error{f.Name, line, column, message, advice}
}

// ErrorAt returns an error at the member or element that a JSON pointer names.
func (f *File) ErrorAt(pointer, message, advice string) error {
	offset, _ := jsontree.Locate(f.Text, pointer)
	return f.errorAt(offset, message, advice)
}

// Parse returns the file's value.
func (f *File) Parse() (any, error) {
	v, err := jsontree.Parse(f.Text)
	syntax, ok := errors.AsType[*jsontree.SyntaxError](err)
	switch {
	case !ok:
		return v, f.place(err, "")
	case errors.Is(err, jsontext.ErrDuplicateName):
		name := jsontext.Pointer(syntax.Pointer).LastToken()
		return nil, f.errorAt(syntax.Offset, fmt.Sprintf("the key %.80q is repeated", name), "remove or rename one of the two")
	}
	return nil, f.errorAt(syntax.Offset, "not JSON: "+syntax.Err.Error(), syntaxAdvice(syntax, string(f.Text[syntax.Offset:min(syntax.Offset+8, len(f.Text))])))
}

func syntaxAdvice(err error, rest string) string {
	switch r, size := utf8.DecodeRuneInString(rest); {
	case errors.Is(err, io.ErrUnexpectedEOF) || rest == "":
		return "the file is empty or was cut short"
	case r == utf8.RuneError && size == 1:
		return "save the file as UTF-8"
	case r == ',':
		return "remove the comma"
	case r == '`':
		return "remove the Markdown code fence"
	case r == '/' || r == '#':
		return "JSON has no comments"
	case strings.ContainsRune("'‘’“”", r):
		return `use straight double quotes (")`
	case r >= utf8.RuneSelf:
		return fmt.Sprintf("remove the character %U, which JSON allows only inside strings", r)
	case strings.HasPrefix(strings.ToLower(rest), `\ud`):
		return "a surrogate escape must be one half of a pair"
	}
	return "mend the JSON at this place"
}

// place ties a refusal to its place in f, whose pointers start with prefix.
func (f *File) place(err error, prefix string) error {
	r, ok := errors.AsType[*canonical.Refusal](err)
	switch {
	case err == nil || ok && r.Code == "invalid.algorithm":
		return err
	case !ok:
		return fmt.Errorf("%s: %w", f.Name, err)
	}
	_, offset := jsontree.Locate(f.Text, strings.TrimPrefix(r.Pointer, prefix))
	return f.errorAt(offset, fmt.Sprintf("%s (%s)", r.Reason, r.Code), refusalAdvice[r.Code[strings.LastIndex(r.Code, ".")+1:]])
}

// refusalAdvice is keyed by the last part of a code.
var refusalAdvice = map[string]string{
	"schema_version":         `a graph starts {"schema_version": 3, "nodes": [...], "edges": [...]}, and both sides of a diff have the same version`,
	"provenance":             "for a diff, give the declared file first; its edges may then leave provenance out",
	"duplicate_node":         "remove one of the two nodes",
	"duplicate_edge":         "remove one of the two edges; sign and weight do not tell edges apart",
	"dangling_edge":          "add the node, or spell the id as the node does",
	"duplicate_label_key":    "remove or rename one of the two labels",
	"duplicate_id_after_nfc": "merge the two nodes, or rename one",
}
