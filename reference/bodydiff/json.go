package bodydiff

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// faultIn returns why text is not JSON, however deep it nests, or nil.
func faultIn(text []byte, options jsontext.Options) error {
	dec := jsontext.NewDecoder(bytes.NewBuffer(text), options)
	_, err := dec.ReadValue()
	if err == nil {
		return atEnd(dec, text)
	}
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); !ok || strings.Count(string(syntax.JSONPointer), "/") < band {
		return err
	}
	if isDeepJSON(text) {
		return nil
	}
	return errors.New("the fault lies too deep to name")
}

func opensContainer(text []byte) bool {
	text = bytes.TrimLeft(text, " \t\r\n")
	return len(text) > 0 && (text[0] == '{' || text[0] == '[')
}

func isSyntax(err error) bool {
	_, ok := errors.AsType[*jsontext.SyntacticError](err)
	return ok
}

// atEnd fails if more than whitespace follows the value that dec has read.
func atEnd(dec *jsontext.Decoder, text []byte) error {
	if rest := bytes.TrimLeft(text[dec.InputOffset():], " \t\r\n"); len(rest) > 0 {
		return &jsontext.SyntacticError{ByteOffset: int64(len(text) - len(rest)), Err: errors.New("more text after the value")}
	}
	return nil
}

// unquote returns the content of a string that a decoder has accepted.
func unquote(written []byte) []byte {
	if bytes.IndexByte(written, '\\') < 0 {
		return written[1 : len(written)-1]
	}
	s, _ := jsontext.AppendUnquote(nil, written)
	return s
}

// escapes has V5's spelling of each byte that does not stand for itself.
var escapes = func() (escapes [256]string) {
	const special, letters = "\"\\\b\t\n\f\r", `"\btnfr`
	for c := range ' ' {
		escapes[c] = fmt.Sprintf(`\u%04x`, c)
	}
	for i, c := range special {
		escapes[c] = `\` + letters[i:i+1]
	}
	return escapes
}()

// appendQuoted quotes s by V5 alone. It neither normalises s nor replaces
// ill-formed bytes, so different strings stay different.
func appendQuoted(dst, s []byte) []byte {
	dst = append(slices.Grow(dst, quotedSize(s)), '"')
	for _, c := range s {
		if escapes[c] == "" {
			dst = append(dst, c)
		} else {
			dst = append(dst, escapes[c]...)
		}
	}
	return append(dst, '"')
}

func quotedSize(s []byte) int {
	size := len(`""`)
	for _, c := range s {
		size += max(1, len(escapes[c]))
	}
	return size
}

// band is a nesting that jsontext is sure to read. It gives up at 10,000.
const band = 5000

// isDeepJSON applies B1 and B13 at any depth, which tells JSON that is past a limit from
// text that merely has many brackets. A container that starts a new band is
// checked by itself, and stands as [] in the text around it.
func isDeepJSON(text []byte) bool {
	var (
		unchecked         = make([]byte, 0, len(text))
		starts            []int // of the open bands, in unchecked
		nesting           int
		inString, escaped bool
	)
	for _, c := range text {
		unchecked = append(unchecked, c)
		switch {
		case escaped:
			escaped = false
		case inString:
			inString, escaped = c != '"', c == '\\'
		case c == '"':
			inString = true
		case c == '[' || c == '{':
			if nesting++; nesting%band == 0 {
				starts = append(starts, len(unchecked)-1)
			}
		case c == ']' || c == '}':
			if nesting == 0 {
				return false
			}
			if nesting%band == 0 {
				start := starts[len(starts)-1]
				if !jsontext.Value(unchecked[start:]).IsValid() {
					return false
				}
				unchecked, starts = append(unchecked[:start], "[]"...), starts[:len(starts)-1]
			}
			nesting--
		}
	}
	return nesting == 0 && jsontext.Value(unchecked).IsValid()
}
