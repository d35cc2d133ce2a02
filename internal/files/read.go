// Package files reads files within a size limit and text as people save it, and
// writes files whole or not at all.
package files

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"os"
	"runtime"

	"github.com/conform/conform/internal/budget"
)

// inBrowser is true where there are neither temporary files nor flags.
const inBrowser = runtime.GOOS == "js"

// DefaultMaxBytes is the default of --max-bytes.
const DefaultMaxBytes = 1 << 30

// A LimitError reports input that is larger than --max-bytes.
type LimitError struct{ Max int64 }

func (e *LimitError) Error() string {
	message := fmt.Sprintf("larger than the limit of %d bytes", e.Max)
	if inBrowser {
		return message
	}
	return message + " (raise it with --max-bytes)"
}

// Name is what messages call path.
func Name(path string) string {
	if path == "-" {
		return "stdin"
	}
	return path
}

// An Input is an open file of known size, which can be read any number of times.
type Input struct {
	*io.SectionReader
	io.Closer
}

// InputOf returns data as an Input.
func InputOf(data []byte) Input {
	return Input{io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data))), io.NopCloser(nil)}
}

// unnamed stands in a *budget.Error until Named gives it the file's name.
const unnamed = "the input"

// Bytes returns all of the input.
func (in Input) Bytes() ([]byte, error) {
	if err := budget.Check(unnamed, in.Size()); err != nil {
		return nil, err
	}
	data := make([]byte, in.Size())
	_, err := io.ReadFull(in.Raw(), data)
	return data, err
}

// Head returns the first n bytes, or all if there are fewer.
func (in Input) Head(n int) []byte {
	head := make([]byte, n)
	n, _ = in.ReadAt(head, 0)
	return head[:n]
}

// Raw returns a new reader of all of the input.
func (in Input) Raw() io.Reader { return io.NewSectionReader(in, 0, in.Size()) }

// Open opens path, or stdin for "-". Input past maxBytes is refused before
// memory is spent on it: a regular file by its size, and a pipe from a Spool.
func Open(path string, maxBytes int64) (Input, error) { return open(path, maxBytes, 0) }

// open reads the first inMemory bytes of a pipe before it turns to a Spool.
func open(path string, maxBytes, inMemory int64) (in Input, err error) {
	f := os.Stdin
	if path != "-" {
		if f, err = os.Open(path); err != nil {
			return in, err
		}
	}
	// A file under /proc is regular, and gives 0 as its size.
	if info, err := f.Stat(); err == nil && info.Mode().IsRegular() && info.Size() > 0 {
		start, _ := f.Seek(0, io.SeekCurrent) // the shell may have read a part of stdin
		return Section(f, start, max(info.Size()-start, 0), maxBytes)
	}
	defer f.Close()
	head, err := io.ReadAll(io.LimitReader(f, min(inMemory, maxBytes)))
	if err != nil || int64(len(head)) < min(inMemory, maxBytes) {
		return InputOf(head), err
	}
	return Hold(io.MultiReader(bytes.NewReader(head), f), maxBytes)
}

// Hold reads r to its end into a Spool, or fails with a *LimitError.
func Hold(r io.Reader, maxBytes int64) (in Input, err error) {
	spool := new(Spool)
	if _, err = Copy(spool, r, maxBytes); err == nil {
		in.SectionReader, err = spool.Reader()
	}
	if err != nil {
		spool.Close()
	}
	return Input{in.SectionReader, spool}, err
}

// Section returns a part of a regular file as an Input, or closes the file.
func Section(f *os.File, start, size, maxBytes int64) (Input, error) {
	if size > maxBytes {
		f.Close()
		return Input{}, &LimitError{maxBytes}
	}
	return Input{io.NewSectionReader(f, start, size), f}, nil
}

// pipeInMemory is how much of a pipe ReadFile takes without a temporary file.
const pipeInMemory = 64 << 20

// ReadFile returns the bytes of path, or of stdin if path is "-". Its errors
// name the file.
func ReadFile(path string, maxBytes int64) ([]byte, error) {
	in, err := open(path, maxBytes, pipeInMemory)
	if err != nil {
		return nil, Named(path, err)
	}
	defer in.Close()
	data, err := in.Bytes()
	return data, Named(path, err)
}

// Named puts the name of a file before an error, in place of the operation
// that failed. It returns nil for nil.
func Named(path string, err error) error {
	if err == nil {
		return nil
	}
	if tooLarge, ok := err.(*budget.Error); ok {
		return &budget.Error{Name: Name(path), Need: tooLarge.Need, Limit: tooLarge.Limit}
	}
	return fmt.Errorf("%s: %w", Name(path), Cause(err))
}

// Cause returns err without the operation and path that package os adds.
func Cause(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}

// Copy copies r to its end, or fails with a *LimitError.
func Copy(w io.Writer, r io.Reader, maxBytes int64) (int64, error) {
	n, err := io.Copy(w, oneBytePast(r, maxBytes))
	if n > maxBytes {
		return n, &LimitError{maxBytes}
	}
	return n, err
}

// ReadAll reads r into memory to its end, or fails with a *LimitError.
func ReadAll(r io.Reader, maxBytes int64) ([]byte, error) {
	data, err := io.ReadAll(oneBytePast(r, maxBytes))
	if int64(len(data)) > maxBytes {
		return nil, &LimitError{maxBytes}
	}
	return data, err
}

func oneBytePast(r io.Reader, limit int64) io.Reader {
	return io.LimitReader(r, min(limit, math.MaxInt64-1)+1)
}
