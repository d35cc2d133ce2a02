// Package input reads files within a size limit, and text as people save it.
package input

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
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
	data, err := ReadAll(f, maxBytes)
	if err != nil {
		return nil, named(path, err)
	}
	return data, nil
}

func named(path string, err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return fmt.Errorf("%s: %w", Name(path), err)
}

// ReadAll reads r to its end, or fails with a *LimitError. A regular file is
// refused by its size, unread.
func ReadAll(r io.Reader, maxBytes int64) ([]byte, error) {
	size := int64(bytes.MinRead)
	if f, ok := r.(fs.File); ok {
		if info, err := f.Stat(); err == nil && info.Mode().IsRegular() {
			if info.Size() > maxBytes {
				return nil, &LimitError{maxBytes}
			}
			size = info.Size() + 1 // room to see the end
		}
	}
	// Chunks, unlike a growing slice, never hold more than the limit.
	var chunks [][]byte
	for total := int64(0); ; size = min(max(2*size, bytes.MinRead), 8<<20) {
		chunk := make([]byte, min(size-1, maxBytes-total)+1)
		n, err := fill(r, chunk)
		chunks = append(chunks, chunk[:n])
		switch total += int64(n); {
		case total > maxBytes:
			return nil, &LimitError{maxBytes}
		case err == io.EOF && len(chunks) == 1:
			return chunks[0], nil
		case err == io.EOF:
			return slices.Concat(chunks...), nil
		case err != nil:
			return nil, err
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
