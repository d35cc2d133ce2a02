package jsontree

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/conform/conform/internal/display"
	"github.com/conform/conform/internal/files"
)

// A File is JSON text in UTF-8, and the name that messages call it.
type File struct {
	Name string
	Text []byte
}

// Open reads path, or stdin for "-", in any encoding that people save.
func Open(path string, maxBytes int64) (*File, error) {
	text, err := files.ReadText(path, maxBytes)
	return &File{files.Name(path), text}, err
}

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

// ErrorAtOffset returns an error at a byte of the text.
func (f *File) ErrorAtOffset(offset int, message, advice string) *Error {
	line, column := files.Position(f.Text, offset)
	return &Error{f.Name, line, column, message, advice}
}

// ErrorAt returns an error at the member or element that a JSON pointer names.
func (f *File) ErrorAt(pointer, message, advice string) error {
	offset, _ := Locate(f.Text, pointer)
	return f.ErrorAtOffset(offset, message, advice)
}

// Parse returns the file's value.
func (f *File) Parse() (any, error) { return f.ParseTop(maxDepth) }

// ParseTop returns the outer levels of the file's value, as the function [ParseTop] does.
func (f *File) ParseTop(levels int) (any, error) {
	err := CheckMemory(f.Name, len(f.Text), func() int64 {
		c := TakeCensus(f.Text, 0)
		if levels <= 1 {
			return c.size + c.mostOpenMembers*costOfOpenMember
		}
		return c.ToDecode()
	})
	if err != nil {
		return nil, err
	}
	v, err := ParseTop(f.Text, levels)
	syntax, ok := errors.AsType[*SyntaxError](err)
	switch {
	case err == nil:
		return v, nil
	case !ok:
		return nil, fmt.Errorf("%s: %w", f.Name, err)
	case errors.Is(err, jsontext.ErrDuplicateName):
		name := jsontext.Pointer(syntax.Pointer).LastToken()
		return nil, f.ErrorAtOffset(syntax.Offset, fmt.Sprintf("the key %.80q is repeated", name), "remove or rename one of the two")
	}
	return nil, f.ErrorAtOffset(syntax.Offset, "not JSON: "+syntax.Err.Error(), syntaxAdvice(syntax, string(f.Text[syntax.Offset:min(syntax.Offset+8, len(f.Text))])))
}

func syntaxAdvice(err error, rest string) string {
	switch r, size := utf8.DecodeRuneInString(rest); {
	case errors.Is(err, io.ErrUnexpectedEOF) || rest == "":
		return "the file is empty or was cut short"
	case r == 0 || r == utf8.RuneError && size == 1:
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

// CheckMembers refuses the first unknown member of the object at pointer.
func (f *File) CheckMembers(object Object, pointer string, known []string) error {
	for _, m := range object {
		if !slices.Contains(known, m.Name) {
			return f.UnknownMember(string(jsontext.Pointer(pointer).AppendToken(m.Name)), m.Name, known)
		}
	}
	return nil
}

// UnknownMember returns the error for the member at pointer, whose name is none of those known.
func (f *File) UnknownMember(pointer, name string, known []string) error {
	advice := "the members here are " + strings.Join(known, ", ")
	if meant := display.Closest(name, known); meant != "" {
		advice = fmt.Sprintf("did you mean %q?", meant)
	}
	return f.ErrorAt(pointer, fmt.Sprintf("unknown member %+.80q", name), advice)
}
