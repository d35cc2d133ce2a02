package replay

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/conform/conform/internal/files"
)

// A lineFile is a file that is read a line at a time.
type lineFile struct {
	io.Closer
	in     Input
	name   string
	reader *bufio.Reader
	broken bool
}

// openLines opens a file, or stdin for "-". Unless in is exact, it may be gzip
// and in any encoding that people save.
func (in Input) openLines(path string) (_ *lineFile, err error) {
	file := os.Stdin
	if path != "-" {
		if file, err = os.Open(path); err != nil {
			return nil, files.Named(path, err)
		}
	}
	f := &lineFile{Closer: file, in: in, name: files.Name(path), reader: bufio.NewReaderSize(file, 64<<10)}
	if _, err = f.reader.Peek(1); err == io.EOF {
		return f, nil
	}
	if err == nil && !in.Exact {
		err = f.decode()
	}
	if err != nil {
		file.Close()
		return nil, files.Named(path, err)
	}
	return f, nil
}

func (f *lineFile) decode() error {
	if head, _ := f.reader.Peek(4); isGzip(head) {
		content, err := gzip.NewReader(f.reader)
		if err != nil {
			return err
		}
		f.reader = bufio.NewReaderSize(content, f.reader.Size())
	}
	if head, _ := f.reader.Peek(4); !isWide(head) {
		return nil
	}
	// A wide encoding is decoded whole, as only then is damage noticed.
	data, err := f.readUntil(func([]byte) bool { return false })
	if err == nil || err == io.EOF {
		data, _, err = files.Text(data)
	}
	f.reader = bufio.NewReader(bytes.NewReader(data))
	return err
}

// A line is a line's text without its end, or why it cannot be had.
type line struct {
	text    []byte
	err     error
	present bool
}

func (l line) blank() bool { return l.err == nil && len(bytes.Trim(l.text, " \t\r")) == 0 }

// next returns the next line, which is not present once the file has ended.
func (f *lineFile) next() line {
	if f.broken {
		return line{}
	}
	text, err := f.readUntil(func(text []byte) bool { return text[len(text)-1] == '\n' })
	switch {
	case err == io.EOF && len(text) == 0:
		return line{}
	case err != nil && err != io.EOF:
		return line{err: files.Named(f.name, err), present: true}
	}
	text = bytes.TrimSuffix(text, []byte("\n"))
	if !f.in.Exact { // files that were joined keep their byte-order marks
		text = bytes.TrimLeft(bytes.TrimRight(text, "\r"), "\ufeff")
	}
	return line{text: text, present: true}
}

// readUntil reads lines and parts of lines until done accepts one. It reads on
// past a limit, without keeping anything, so that the next line can be found.
func (f *lineFile) readUntil(done func(part []byte) bool) ([]byte, error) {
	var (
		parts   [][]byte
		size    int64
		refusal error
	)
	for {
		part, err := f.reader.ReadSlice('\n')
		size += int64(len(part))
		if refusal == nil {
			refusal = f.admit(size - int64(bytes.Count(part, []byte("\n"))))
		}
		if refusal == nil {
			parts = append(parts, bytes.Clone(part))
		}
		if err == bufio.ErrBufferFull || err == nil && !done(part) {
			continue
		}
		f.broken = err != nil && err != io.EOF
		switch {
		case f.broken:
			return nil, fmt.Errorf("the rest cannot be read: %w", files.Cause(err))
		case refusal != nil:
			return nil, refusal
		case len(parts) == 1:
			return parts[0], err
		}
		return slices.Concat(parts...), err
	}
}

// linesHeld is how many times a long line can be in memory: in parts and joined,
// from two files, while the pair before it is compared.
const linesHeld = 5

func (f *lineFile) admit(size int64) error {
	if size > f.in.MaxBytes {
		return &files.LimitError{Max: f.in.MaxBytes}
	}
	return files.Afford("a line", linesHeld*size)
}
