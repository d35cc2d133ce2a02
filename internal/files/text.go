package files

import (
	"bytes"
	"errors"
	"io"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/conform/conform/internal/budget"
)

const byteOrderMark = "\ufeff"

// What a byte-order mark can announce, in words for messages.
const (
	UTF16      = "UTF-16"
	MarkedUTF8 = "a byte-order mark"
)

// ErrDamagedText reports UTF-16 that no text is spelled as.
var ErrDamagedText = errors.New("the text starts as UTF-16 but is cut short or holds a lone surrogate; save it again as UTF-8")

// Encoding returns what the first three bytes of a file announce: UTF16, MarkedUTF8 or "".
func Encoding(head []byte) string {
	switch {
	case bytes.HasPrefix(head, []byte("\xff\xfe")), bytes.HasPrefix(head, []byte("\xfe\xff")):
		return UTF16
	case bytes.HasPrefix(head, []byte(byteOrderMark)):
		return MarkedUTF8
	}
	return ""
}

// Text returns data as UTF-8 without a byte-order mark, and its [Encoding].
// Bytes that are not UTF-16 pass through unchecked, for their reader to judge.
func Text(data []byte) (text []byte, encoding string, err error) {
	if encoding = Encoding(data); encoding != UTF16 {
		return bytes.TrimPrefix(data, []byte(byteOrderMark)), encoding, nil // no copy is needed
	}
	const copies = 4 // the data, and its text in a buffer that may double once
	if err := budget.Check(unnamed, copies*int64(len(data))); err != nil {
		return nil, encoding, err
	}
	if text, _, err = transform.Bytes(newDecoder(), data); err != nil {
		return nil, encoding, err
	}
	return text, encoding, nil
}

// TextReader is [Text] for a stream.
func TextReader(r io.Reader) io.Reader { return transform.NewReader(r, newDecoder()) }

// A decoder fails where the library's would write U+FFFD in place of damage, so
// that damaged text never passes for other text.
type decoder struct {
	transform.Transformer
	mark string // the first two bytes
}

func newDecoder() *decoder { return &decoder{Transformer: unicode.BOMOverride(transform.Nop)} }

func (d *decoder) Transform(dst, src []byte, atEOF bool) (nDst, nSrc int, err error) {
	if len(d.mark) < 2 {
		d.mark = string(src[:min(2, len(src))])
	}
	nDst, nSrc, err = d.Transformer.Transform(dst, src, atEOF)
	spelling, isUTF16 := replacementInUTF16[d.mark]
	if !isUTF16 {
		return nDst, nSrc, err
	}
	unexplained := bytes.Count(dst[:nDst], []byte("\ufffd"))
	for i := 0; unexplained > 0 && i+2 <= nSrc; i += 2 {
		if string(src[i:i+2]) == spelling {
			unexplained--
		}
	}
	if unexplained > 0 {
		return 0, 0, ErrDamagedText
	}
	return nDst, nSrc, err
}

// replacementInUTF16 is how U+FFFD itself is spelled after each byte-order mark.
var replacementInUTF16 = map[string]string{"\xff\xfe": "\xfd\xff", "\xfe\xff": "\xff\xfd"}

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
