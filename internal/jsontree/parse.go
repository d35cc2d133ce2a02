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
func Parse(text []byte) (any, error) { return ParseTop(text, maxDepth) }

// ParseTop is Parse for the outer levels of a value. An array or an object inside
// that many others is checked, and left as a [json.RawMessage] that points into text.
func ParseTop(text []byte, levels int) (any, error) { return parse(text, upToLevel(levels)) }

// ParseLoose is Parse for evidence: it keeps repeated names and ill-formed text.
func ParseLoose(text []byte) (any, error) {
	return parse(text, upToLevel(maxDepth), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
}

type parser struct {
	*jsontext.Decoder
	text    []byte
	decodes choice
}

// A choice says whether to decode the array or object that starts at an offset and a level.
type choice func(start int64, level int) bool

func upToLevel(last int) choice {
	return func(_ int64, level int) bool { return level <= last }
}

func parse(text []byte, decodes choice, options ...jsontext.Options) (any, error) {
	p := parser{jsontext.NewDecoder(bytes.NewBuffer(text), options...), text, decodes}
	v, err := p.value()
	if err == nil {
		if rest := bytes.TrimLeft(p.UnreadBuffer(), " \t\r\n"); len(rest) > 0 {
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

func (p parser) value() (any, error) {
	kind := p.PeekKind()
	if kind == '[' || kind == '{' {
		_, err := p.ReadToken()
		switch {
		case err != nil:
			return nil, err
		case p.StackDepth() > maxDepth || !p.decodes(p.InputOffset()-1, p.StackDepth()):
			return p.raw()
		case kind == '[':
			return p.array()
		}
		return p.object()
	}
	raw, err := p.ReadValue()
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

// raw reads to the end of the array or object that was just opened.
func (p parser) raw() (any, error) {
	start, depth := p.InputOffset()-1, p.StackDepth()
	for p.StackDepth() >= depth {
		if p.StackDepth() > maxDepth {
			return nil, ErrTooDeep
		}
		if _, err := p.ReadToken(); err != nil {
			return nil, err
		}
	}
	return json.RawMessage(p.text[start:p.InputOffset()]), nil
}

func (p parser) array() (any, error) {
	array := []any{}
	for p.PeekKind() != ']' {
		element, err := p.value()
		if err != nil {
			return nil, err
		}
		array = append(array, element)
	}
	_, err := p.ReadToken()
	return array, err
}

func (p parser) object() (any, error) {
	object := Object{}
	for p.PeekKind() != '}' {
		raw, err := p.ReadValue()
		if err != nil {
			return nil, err
		}
		m := Member{Name: Unquote(raw)}
		if m.Value, err = p.value(); err != nil {
			return nil, err
		}
		object = append(object, m)
	}
	_, err := p.ReadToken()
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
