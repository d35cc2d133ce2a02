package replay

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"unicode/utf8"

	"github.com/conform/conform/internal/files"
)

// A body is what one recording holds of a response.
type body struct {
	name      string
	text      []byte
	absent    bool   // the recording says that there was no body
	head      []byte // the status and so on, as a JSON object, if they were recorded
	mediaType string
	// What it was saved with besides.
	encoding, lineEnds []string
	inLine             bool // it is a line of a file, or a part of one
	// isValue says that the text was found as a JSON value, and must be one.
	isValue bool
}

// An undecodable error is a file that does not hold what it announces.
type undecodable struct{ error }

func (undecodable) Hint() string { return "to compare the bytes as they are, use --exact" }

func isGzip(head []byte) bool { return bytes.HasPrefix(head, []byte("\x1f\x8b\x08")) }

// textOf returns what a file says, be it gzip or marked as Unicode.
func textOf(file io.Reader) (io.Reader, error) {
	buffered := bufio.NewReader(file)
	if head, _ := buffered.Peek(3); !isGzip(head) {
		return files.TextReader(buffered), nil
	}
	content, err := gzip.NewReader(buffered)
	return files.TextReader(content), err
}

// body reads a file that is one body.
func (in Input) body(path string, file files.Input, afford afford) (b body, err error) {
	b.name = files.Name(path)
	if !in.Exact && isGzip(file.Head(3)) {
		b.encoding = []string{"gzip"}
		if file, err = in.gunzip(file); err != nil {
			return b, files.Named(path, err)
		}
		defer file.Close()
	}
	if err := afford(file.Size()); err != nil {
		return b, err
	}
	if b.text, err = file.Bytes(); err != nil || in.Exact {
		return b, files.Named(path, err)
	}
	return b.saved(afford)
}

func (in Input) gunzip(file files.Input) (content files.Input, err error) {
	r, err := gzip.NewReader(file.Raw())
	if err == nil {
		content, err = files.Hold(r, in.MaxBytes)
	}
	if _, ok := errors.AsType[*files.LimitError](err); ok {
		return content, fmt.Errorf("its content is %w", err)
	}
	if err != nil {
		return content, undecodable{fmt.Errorf("the gzip data is cut short or damaged (%w)", err)}
	}
	return content, nil
}

// saved returns b without what editors and shells add: an encoding, CRLF for LF,
// and newlines at the end, which would otherwise join the value of whichever key
// of a form came last. Data that is not text keeps its line ends, and so does
// a stream of events, whose last one counts only if a blank line follows it.
func (b body) saved(afford afford) (body, error) {
	text, encoding, err := files.Text(b.text)
	if err != nil {
		return b, undecodable{fmt.Errorf("%s: %w", b.name, err)}
	}
	b.text = text
	if encoding != "" {
		b.encoding = append(b.encoding, encoding)
	}
	if !utf8.Valid(text) || readEvents(text, false).isStream {
		return b, nil
	}
	if bytes.Contains(text, []byte("\r\n")) {
		if err := afford(2 * int64(len(text))); err != nil {
			return b, err
		}
		text = bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n"))
		b.lineEnds = append(b.lineEnds, "CRLF line ends")
	}
	b.text = bytes.TrimRight(text, "\r\n")
	if n := len(text) - len(b.text); n == 1 {
		b.lineEnds = append(b.lineEnds, "a final newline")
	} else if n > 1 {
		b.lineEnds = append(b.lineEnds, fmt.Sprintf("%d final newlines", n))
	}
	return b, nil
}
