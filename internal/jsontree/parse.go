package jsontree

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strconv"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
)

// maxDepth is past what any input within the kit's limit needs, tags included,
// and short of jsontext's own limit, whose error cannot be told from others.
const maxDepth = 4000

// ErrTooDeep reports nesting far past the kit's limit.
var ErrTooDeep = errors.New("nested deeper than the limit of 1000 levels")

// A SyntaxError says where and why text is not JSON.
type SyntaxError struct {
	Offset  int
	Pointer string
	Err     error
}

func (e *SyntaxError) Error() string { return fmt.Sprintf("at byte %d: %v", e.Offset, e.Err) }
func (e *SyntaxError) Unwrap() error { return e.Err }

// Parse reads one JSON value. It refuses repeated names and ill-formed text.
// The error is a *SyntaxError or ErrTooDeep.
func Parse(text []byte) (any, error) { return parse(text) }

// ParseLoose is Parse for evidence: it keeps repeated names and ill-formed text.
func ParseLoose(text []byte) (any, error) {
	return parse(text, jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
}

func parse(text []byte, options ...jsontext.Options) (any, error) {
	d := jsontext.NewDecoder(bytes.NewBuffer(text), options...)
	v, err := Read(d)
	if err == nil {
		if rest := bytes.TrimLeft(d.UnreadBuffer(), " \t\r\n"); len(rest) > 0 {
			return nil, &SyntaxError{Offset: len(text) - len(rest), Err: errors.New("more text follows the value")}
		}
		return v, nil
	}
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		return nil, &SyntaxError{int(syntax.ByteOffset), string(syntax.JSONPointer), syntax.Err}
	}
	if err == io.EOF {
		return nil, &SyntaxError{Offset: len(text), Err: errors.New("there is no value")}
	}
	return nil, err
}

// Read reads the decoder's next value.
func Read(d *jsontext.Decoder) (any, error) {
	kind := d.PeekKind()
	if kind == '[' || kind == '{' {
		if d.StackDepth() >= maxDepth {
			return nil, ErrTooDeep
		}
		if _, err := d.ReadToken(); err != nil {
			return nil, err
		}
		if kind == '[' {
			return readArray(d)
		}
		return readObject(d)
	}
	raw, err := d.ReadValue()
	switch {
	case err != nil:
		return nil, err
	case kind == '"':
		return Unquote(raw), nil
	case kind == '0':
		return json.Number(raw), nil
	case kind == 'n':
		return nil, nil
	}
	return kind == 't', nil
}

func readArray(d *jsontext.Decoder) (any, error) {
	array := []any{}
	for d.PeekKind() != ']' {
		element, err := Read(d)
		if err != nil {
			return nil, err
		}
		array = append(array, element)
	}
	_, err := d.ReadToken()
	return array, err
}

func readObject(d *jsontext.Decoder) (any, error) {
	object := Object{}
	for d.PeekKind() != '}' {
		raw, err := d.ReadValue()
		if err != nil {
			return nil, err
		}
		m := Member{Name: Unquote(raw)}
		if m.Value, err = Read(d); err != nil {
			return nil, err
		}
		object = append(object, m)
	}
	_, err := d.ReadToken()
	return object, err
}

// Unquote decodes a string token that a decoder has accepted.
func Unquote(token []byte) string {
	content := token[1 : len(token)-1]
	if bytes.IndexByte(content, '\\') < 0 {
		return string(content)
	}
	if text, err := jsontext.AppendUnquote(nil, token); err == nil {
		return string(text)
	}
	var text []byte
	for len(content) > 0 {
		var size int
		text, size = AppendChar(text, content)
		content = content[size:]
	}
	return string(text)
}

// AppendChar decodes the first character of a string token's content, and
// returns how many bytes spelled it. Unlike jsontext, it replaces nothing.
func AppendChar(dst, content []byte) (_ []byte, size int) {
	if content[0] != '\\' {
		_, size = utf8.DecodeRune(content)
		return append(dst, content[:size]...), size
	}
	sizes := []int{len(`\n`)}
	if content[1] == 'u' {
		sizes = []int{len(`\u0000`), len(`\ud800\udc00`)}
	}
	for _, size := range sizes {
		if char, err := jsontext.AppendUnquote(dst, `"`+string(content[:min(size, len(content))])+`"`); err == nil {
			return char, size
		}
	}
	surrogate, _ := strconv.ParseUint(string(content[2:6]), 16, 16)
	return append(dst, 0xED, 0x80|byte(surrogate>>6)&0x3F, 0x80|byte(surrogate)&0x3F), len(`\ud800`)
}
