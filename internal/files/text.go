package files

import (
	"bytes"
	"fmt"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
)

const byteOrderMark = "\ufeff"

// A wideEncoding is told by its byte-order mark or, without one, by the zero
// bytes around a first character that is ASCII (RFC 4627, section 3).
type wideEncoding struct {
	name, mark, zeros string
	encoding.Encoding
}

var wideEncodings = []*wideEncoding{
	{"UTF-32", "\xff\xfe\x00\x00", "x000", utf32.UTF32(utf32.LittleEndian, utf32.IgnoreBOM)},
	{"UTF-32", "\x00\x00\xfe\xff", "000x", utf32.UTF32(utf32.BigEndian, utf32.IgnoreBOM)},
	{"UTF-16", "\xff\xfe", "x0", unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)},
	{"UTF-16", "\xfe\xff", "0x", unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)},
}

// Text returns data as UTF-8 without a byte-order mark. It also returns what
// it undid: "UTF-16", "UTF-32", "a byte-order mark" or "". Bytes that are not
// in a wide encoding pass through unchecked.
func Text(data []byte) (text []byte, undone string, err error) {
	if e := wideEncodingOf(data); e != nil {
		// The data, its text and the round trip are all held, and the last two grow by doubling.
		if err := Afford(unnamed, 5*int64(len(data))); err != nil {
			return nil, e.name, err
		}
		// The decoder replaces what it cannot read; a round trip shows whether it did.
		text, _ = e.NewDecoder().Bytes(data)
		back, _ := e.NewEncoder().Bytes(text)
		whole, marked := bytes.Equal(back, data), bytes.HasPrefix(data, []byte(e.mark))
		if marked && !whole {
			return nil, e.name, fmt.Errorf("the text starts as %s but is cut short or holds a lone surrogate; save it again as UTF-8", e.name)
		}
		if marked || whole && !bytes.ContainsFunc(text, isBinary) { // binary data has zeros too
			return bytes.TrimLeft(text, byteOrderMark), e.name, nil
		}
	}
	if text = bytes.TrimLeft(data, byteOrderMark); len(text) < len(data) {
		return text, "a byte-order mark", nil
	}
	return data, "", nil
}

func wideEncodingOf(head []byte) *wideEncoding {
	for _, e := range wideEncodings {
		if bytes.HasPrefix(head, []byte(e.mark)) || hasZeros(head, e.zeros) {
			return e
		}
	}
	return nil
}

func isBinary(r rune) bool { return r < ' ' && r != '\t' && r != '\n' && r != '\r' }

func hasZeros(data []byte, pattern string) bool {
	if len(data) < len(pattern) {
		return false
	}
	for i := range pattern {
		if (data[i] == 0) != (pattern[i] == '0') {
			return false
		}
	}
	return true
}

// ReadText is ReadFile followed by Text.
func ReadText(path string, maxBytes int64) ([]byte, error) {
	data, err := ReadFile(path, maxBytes)
	if err != nil {
		return nil, err
	}
	text, _, err := Text(data)
	return text, Named(path, err)
}

// Position returns the line and the column, in characters, of a byte offset.
// Both count from 1.
func Position(text []byte, offset int) (line, column int) {
	line, column = 1, 1
	before := string(text[:min(offset, len(text))])
	for i, r := range before {
		switch {
		case r == '\n' && i > 0 && before[i-1] == '\r':
		case r == '\n' || r == '\r':
			line, column = line+1, 1
		default:
			column++
		}
	}
	return line, column
}
