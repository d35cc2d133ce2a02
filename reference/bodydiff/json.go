package bodydiff

import (
	"bytes"

	"github.com/go-json-experiment/json/jsontext"
)

// isJSON reports whether text is JSON under B1 and B13. By default jsontext
// refuses just what they do: repeated names, lone surrogates, ill-formed UTF-8.
func isJSON(text []byte) bool {
	return jsontext.Value(text).IsValid() || len(text) > band && opensContainer(text) && isDeepJSON(text)
}

func opensContainer(text []byte) bool {
	text = bytes.TrimLeft(text, " \t\r\n")
	return len(text) > 0 && (text[0] == '{' || text[0] == '[')
}

// band is a nesting that jsontext is sure to read. It gives up at 10,000.
const band = 5000

// isDeepJSON is isJSON at any depth, which tells JSON that is past a limit from
// text that merely has many brackets. A container that starts a new band is
// checked by itself, and stands as [] in the text around it.
func isDeepJSON(text []byte) bool {
	var (
		unchecked         []byte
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
