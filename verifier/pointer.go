package verifier

import (
	"bytes"
	"strconv"
	"strings"
)

// A step leads from an open object or array to the value being read in it.
type step struct {
	inObject bool
	name     text // nil until the member's name has been read
	index    int
}

// pointerAt returns the JSON pointer of the value or member at offset. It is
// worked out afterwards, so that valid records do not pay for keeping a path.
// The bytes before offset are the start of a JSON text.
func pointerAt(data []byte, offset int) string {
	var path []step
	for i := 0; i <= offset && i < len(data); i++ {
		c, last := data[i], len(path)-1
		switch {
		case i < offset && (c == '{' || c == '['):
			path = append(path, step{inObject: c == '{'})
		case last < 0:
		case c == '"':
			end := closingQuote(data, i)
			if path[last].name == nil && end < len(data) {
				path[last].name = data[i+1 : end]
			}
			i = end
		case c == '}' || c == ']':
			path = path[:last]
		case c == ',' && i < offset:
			path[last].name = nil
			path[last].index++
		}
	}
	return spellPointer(path)
}

// closingQuote returns where the string that opens at start ends, or at least
// len(data) if it does not.
func closingQuote(data []byte, start int) int {
	end := start + 1
	for ; end < len(data) && data[end] != '"'; end++ {
		if data[end] == '\\' {
			end++
		}
	}
	return end
}

func spellPointer(path []step) string {
	const maxIndexStep = len("/9223372036854775807")
	size := 0 // a name may be most of the record, so room is made once
	for _, s := range path {
		size += maxIndexStep + len(s.name) + bytes.Count(s.name, []byte("/")) + bytes.Count(s.name, []byte("~"))
	}
	var pointer strings.Builder
	pointer.Grow(size)
	for _, s := range path {
		switch {
		case !s.inObject:
			pointer.WriteString("/" + strconv.Itoa(s.index))
		case s.name != nil:
			pointer.WriteByte('/')
			for r, rest := s.name.cut(); r >= 0; r, rest = rest.cut() {
				switch r {
				case '~':
					pointer.WriteString("~0")
				case '/':
					pointer.WriteString("~1")
				default:
					pointer.WriteRune(r)
				}
			}
		}
	}
	return pointer.String()
}
