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
	"slices"
)

// DefaultMaxBytes is the default of --max-bytes.
const DefaultMaxBytes = 1 << 30

// A LimitError reports input that is larger than --max-bytes.
type LimitError struct{ Max int64 }

func (e *LimitError) Error() string {
	return fmt.Sprintf("larger than the limit of %d bytes (raise it with --max-bytes)", e.Max)
}

// Name is what messages call path.
func Name(path string) string {
	if path == "-" {
		return "stdin"
	}
	return path
}

// ReadFile returns the bytes of path, or of stdin if path is "-". Its errors
// name the file.
func ReadFile(path string, maxBytes int64) ([]byte, error) {
	f := os.Stdin
	if path != "-" {
		var err error
		if f, err = os.Open(path); err != nil {
			return nil, named(path, err)
		}
		defer f.Close()
	}
	data, err := readSized(f, maxBytes)
	if err != nil {
		return nil, named(path, err)
	}
	return data, nil
}

// mostUnsized is how much of a pipe is read into memory before its size is known.
const mostUnsized = 64 << 20

// readSized learns the size of a large input before it allocates for it: a
// regular file's by asking, and a pipe's by holding it in a temporary file.
func readSized(f *os.File, maxBytes int64) ([]byte, error) {
	var size int64
	if info, err := f.Stat(); err == nil && info.Mode().IsRegular() {
		size = info.Size()
	}
	if size > maxBytes {
		return nil, &LimitError{maxBytes}
	}
	inMemory := min(max(size, mostUnsized), maxBytes)
	head, err := readUpTo(f, size+1, inMemory+1)
	if err != nil || int64(len(head)) <= inMemory {
		return head, err
	}
	var rest Spool
	defer rest.Close()
	room := maxBytes - int64(len(head))
	n, err := io.Copy(&rest, io.LimitReader(f, room+1))
	if err != nil {
		return nil, err
	}
	if n > room {
		return nil, &LimitError{maxBytes}
	}
	whole := bytes.NewBuffer(slices.Grow(head, int(n)+bytes.MinRead))
	_, err = rest.WriteTo(whole)
	return whole.Bytes(), err
}

func named(path string, err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return fmt.Errorf("%s: %w", Name(path), err)
}

// ReadAll reads r into memory to its end, or fails with a *LimitError.
func ReadAll(r io.Reader, maxBytes int64) ([]byte, error) {
	data, err := readUpTo(r, bytes.MinRead, min(maxBytes, math.MaxInt64-1)+1)
	if int64(len(data)) > maxBytes {
		return nil, &LimitError{maxBytes}
	}
	return data, err
}

// readUpTo reads at most limit bytes, in chunks that start at the likely size.
func readUpTo(r io.Reader, likely, limit int64) ([]byte, error) {
	var chunks [][]byte
	for size := likely; ; size = min(max(2*size, bytes.MinRead), 8<<20) {
		chunk := make([]byte, min(size, limit))
		n, err := fill(r, chunk)
		chunks, limit = append(chunks, chunk[:n]), limit-int64(n)
		switch {
		case err != nil && err != io.EOF:
			return nil, err
		case err == nil && limit > 0:
		case len(chunks) == 1:
			return chunks[0], nil
		default:
			return slices.Concat(chunks...), nil
		}
	}
}

// fill is io.ReadFull, except that the end of r is always io.EOF: an
// io.ErrUnexpectedEOF is then r's own, and means that it was cut short.
func fill(r io.Reader, p []byte) (n int, err error) {
	for n < len(p) && err == nil {
		var m int
		m, err = r.Read(p[n:])
		n += m
	}
	return n, err
}
