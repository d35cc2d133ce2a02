package replay

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"os"
	"strings"
	"unicode/utf8"

	"github.com/conform/conform/internal/files"
)

// An Input says how files are read.
type Input struct {
	Exact    bool  // a body is its bytes, however it was saved
	MaxBytes int64 // of a file, of its content, or of a line
}

// small is a size whose memory is not worth a thought.
const small = 1 << 20

// A body is the body that a file, a line or a member holds.
type body struct {
	name string
	text []byte
	// What it was saved with besides.
	encoding, lineEnds []string
	inLine             bool // it is a line of a file, or a part of one
	// isValue says that the text was found as a JSON value, and must be one.
	isValue bool
}

// An undecodable error is a file that does not hold what its first bytes announce.
type undecodable struct{ error }

func (undecodable) Hint() string { return "to compare the bytes as they are, use --exact" }

func (in Input) file(path string, afford afford) (body, error) {
	if info, err := os.Stat(path); err == nil && info.Size() <= in.MaxBytes {
		if err := afford(info.Size()); err != nil {
			return body{}, err
		}
	}
	data, err := files.ReadFile(path, in.MaxBytes)
	if err != nil || in.Exact {
		return body{name: files.Name(path), text: data}, err
	}
	b := body{name: files.Name(path), text: data}
	if isGzip(data) {
		b.encoding = []string{"gzip"}
		if b.text, err = in.gunzip(path, data, afford); err != nil {
			return b, err
		}
	}
	return b.saved(afford)
}

func isGzip(head []byte) bool { return bytes.HasPrefix(head, []byte("\x1f\x8b\x08")) }

// isWide reports whether data starts as UTF-16 or UTF-32 does.
func isWide(data []byte) bool {
	_, encoding, _ := files.Text(data[:min(len(data), 4)])
	return strings.HasPrefix(encoding, "UTF-")
}

// copiesToDecode is the data, its text, and that text encoded again as a check.
const copiesToDecode = 5

// gunzip inflates data twice, so as to know its size before memory is spent on it.
func (in Input) gunzip(path string, data []byte, afford afford) ([]byte, error) {
	var size int64
	r, err := gzip.NewReader(bytes.NewReader(data))
	if err == nil {
		size, err = files.Copy(io.Discard, r, in.MaxBytes)
	}
	if size > in.MaxBytes {
		return nil, fmt.Errorf("%s: its content is %w", files.Name(path), err)
	}
	if err != nil {
		return nil, undecodable{fmt.Errorf("%s: the gzip data is cut short or damaged (%w)", files.Name(path), err)}
	}
	if err := afford(int64(len(data)) + size); err != nil {
		return nil, err
	}
	content := make([]byte, size)
	if err = r.Reset(bytes.NewReader(data)); err == nil {
		_, err = io.ReadFull(r, content)
	}
	return content, err
}

// saved returns b without what editors and shells add: an encoding, CRLF for LF,
// and newlines at the end, which would otherwise join the value of whichever key
// of a form came last. Data that is not text keeps its line ends.
func (b body) saved(afford afford) (body, error) {
	if isWide(b.text) {
		if err := afford(copiesToDecode * int64(len(b.text))); err != nil {
			return b, err
		}
	}
	text, encoding, err := files.Text(b.text)
	if err != nil {
		return b, undecodable{fmt.Errorf("%s: %w", b.name, err)}
	}
	b.text = text
	if encoding != "" {
		b.encoding = append(b.encoding, encoding)
	}
	if !utf8.Valid(text) {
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

// looksLikeText reports whether what B3 takes for a form is more likely a page,
// a cassette or a log. A real form has its line breaks and its < encoded.
func looksLikeText(form []byte) bool {
	firstKey, _, _ := bytes.Cut(form, []byte("="))
	return bytes.ContainsAny(bytes.TrimRight(form, "\r\n"), "\r\n") || bytes.Contains(firstKey, []byte("<"))
}
