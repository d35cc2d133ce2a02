package replay

import (
	"bufio"
	"bytes"
	"cmp"
	"fmt"
	"io"
	"math"
	"os"
	"slices"

	"github.com/conform/conform/internal/budget"
	"github.com/conform/conform/internal/files"
)

// A lineFile is a file that is read a line at a time.
type lineFile struct {
	in     Input
	name   string
	reader *bufio.Reader
	err    error // why there is no reader
	broken bool
}

// openLines opens a file, or stdin for "-", and returns what starts to read it.
// Unless the input is exact, the file may be gzip or marked as Unicode.
func (r *Replay) openLines(path string) (start func() *lineFile, err error) {
	fromStart := func() io.Reader { return os.Stdin }
	if r.hasControl { // it is read twice, so a pipe must be held
		in, err := r.open(path, math.MaxInt64-1)
		if err != nil {
			return nil, err
		}
		fromStart = in.Raw
	} else if path != "-" {
		file, err := os.Open(path)
		if err != nil {
			return nil, files.Named(path, err)
		}
		r.opened, fromStart = append(r.opened, file), func() io.Reader { return file }
	}
	in := r.Input
	return func() *lineFile {
		f, text := &lineFile{in: in, name: files.Name(path)}, fromStart()
		if !in.Exact {
			text, f.err = textOf(text)
		}
		f.reader = bufio.NewReaderSize(text, 64<<10)
		return f
	}, nil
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
	text, err := f.read()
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

// read reads a line with its end. It reads on past a limit, without keeping
// anything, so that the next line can be found.
func (f *lineFile) read() ([]byte, error) {
	var (
		parts   [][]byte
		part    []byte
		size    int64
		refusal error
	)
	err := cmp.Or(f.err, bufio.ErrBufferFull)
	for err == bufio.ErrBufferFull {
		part, err = f.reader.ReadSlice('\n')
		size += int64(len(bytes.TrimSuffix(part, []byte("\n"))))
		if refusal = cmp.Or(refusal, f.admit(size)); refusal == nil {
			parts = append(parts, bytes.Clone(part))
		}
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

// linesHeld is how many times a long line can be in memory: in parts and joined,
// from several files, while the pair before it is compared.
const linesHeld = 5

func (f *lineFile) admit(size int64) error {
	if size > f.in.MaxBytes {
		return &files.LimitError{Max: f.in.MaxBytes}
	}
	return budget.Check("a line", linesHeld*size)
}
