package archive

import (
	"bufio"
	"compress/flate"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"os"
	"syscall"

	"github.com/conform/conform/internal/files"
)

// ErrOutput is the error for opening the file that the report goes to.
var ErrOutput = errors.New("the report would be written over it; choose another place")

// An Opener opens files for reading only, and never waits on a pipe that the
// user did not name.
type Opener struct {
	MaxBytes int64
	Output   fs.FileInfo // where the report goes, if that file exists
}

// A Stored is an open file, which can be read any number of times.
type Stored struct {
	io.Closer
	Gzip  bool
	bytes *io.SectionReader
	limit int64
}

// Open opens path, or stdin for "-". Unless stream is set, it must be a
// regular file.
func (o Opener) Open(path string, stream bool) (*Stored, error) {
	f, flags, err := os.Stdin, os.O_RDONLY, error(nil)
	if !stream {
		flags |= syscall.O_NONBLOCK
	}
	if path != "-" || !stream {
		if f, err = os.OpenFile(path, flags, 0); err != nil {
			return nil, err
		}
	}
	s, err := o.hold(f, stream)
	if err != nil {
		f.Close()
		return nil, err
	}
	// Only a name that says nothing leaves it to the content.
	s.Gzip = WithoutGzip(path) != path || !Chosen(path) && IsGzip(s.head())
	return s, nil
}

func (o Opener) hold(f *os.File, stream bool) (*Stored, error) {
	info, err := f.Stat()
	switch {
	case err != nil:
		return nil, err
	case info.IsDir():
		return nil, errors.New("it is a folder")
	case !info.Mode().IsRegular() && stream:
		return o.drain(f)
	case !info.Mode().IsRegular():
		return nil, errors.New("it is not a regular file but a named pipe (FIFO) or a device")
	case o.Output != nil && os.SameFile(info, o.Output):
		return nil, ErrOutput
	case info.Size() > o.MaxBytes:
		return nil, &files.LimitError{Max: o.MaxBytes}
	}
	var start int64
	if stream { // the shell may have read a part of stdin
		if start, err = f.Seek(0, io.SeekCurrent); err != nil {
			return nil, err
		}
	}
	return &Stored{Closer: f, bytes: io.NewSectionReader(f, start, max(info.Size()-start, 0)), limit: o.MaxBytes}, nil
}

// drain spools a pipe, so that an endless one costs no memory.
func (o Opener) drain(pipe *os.File) (*Stored, error) {
	defer pipe.Close()
	held := new(files.Spool)
	s := &Stored{Closer: held, limit: o.MaxBytes}
	_, err := copyUpTo(held, pipe, o.MaxBytes)
	if err == nil {
		s.bytes, err = held.Reader()
	}
	if err != nil {
		held.Close()
		return nil, err
	}
	return s, nil
}

func copyUpTo(w io.Writer, r io.Reader, limit int64) (int64, error) {
	n, err := io.Copy(w, io.LimitReader(r, min(limit, math.MaxInt64-1)+1))
	if n > limit {
		return n, &files.LimitError{Max: limit}
	}
	return n, err
}

// Bytes returns the stored bytes.
func (s *Stored) Bytes() ([]byte, error) {
	data := make([]byte, s.Size())
	_, err := io.ReadFull(s.Raw(), data)
	return data, err
}

// ReadAt reads the stored bytes.
func (s *Stored) ReadAt(p []byte, offset int64) (int, error) { return s.bytes.ReadAt(p, offset) }

// IsGzip reports whether data starts as gzip does.
func IsGzip(data []byte) bool { return len(data) >= 2 && data[0] == 0x1f && data[1] == 0x8b }

func (s *Stored) head() []byte {
	head := make([]byte, 2)
	n, _ := s.bytes.ReadAt(head, 0)
	return head[:n]
}

// Size returns the number of stored bytes.
func (s *Stored) Size() int64 { return s.bytes.Size() }

// Raw returns a reader of the bytes as stored.
func (s *Stored) Raw() io.Reader { return io.NewSectionReader(s.bytes, 0, s.Size()) }

// Content returns a reader of the bytes after decompression. Call Measure
// first: the reader itself has no limit.
func (s *Stored) Content() io.Reader {
	if !s.Gzip {
		return s.Raw()
	}
	return &unzipper{from: s}
}

// Measure returns the size of the content, or an *files.LimitError, without
// keeping any of it: a gzip file's own statement of its size proves nothing.
func (s *Stored) Measure() (int64, error) {
	if !s.Gzip {
		return s.Size(), nil
	}
	return copyUpTo(io.Discard, s.Content(), s.limit)
}

// An unzipper is a gzip reader whose errors name the damage.
type unzipper struct {
	from *Stored
	r    *gzip.Reader
}

func (u *unzipper) Read(p []byte) (n int, err error) {
	if u.r == nil {
		if !IsGzip(u.from.head()) {
			return 0, errors.New("it is named .gz, but is empty or is not gzip")
		}
		if u.r, err = gzip.NewReader(bufio.NewReader(u.from.Raw())); err != nil {
			return 0, damage(err)
		}
	}
	n, err = u.r.Read(p)
	return n, damage(err)
}

func damage(err error) error {
	_, corrupt := errors.AsType[flate.CorruptInputError](err)
	switch {
	case errors.Is(err, io.ErrUnexpectedEOF):
		return errors.New("the gzip data is cut short")
	case errors.Is(err, gzip.ErrHeader):
		return errors.New("the gzip data has a damaged header, or other bytes follow it")
	case corrupt || errors.Is(err, gzip.ErrChecksum):
		return fmt.Errorf("the gzip data is damaged (%v)", err)
	}
	return err
}

// Cause returns err's text without the operation and path, which callers state.
func Cause(err error) string {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return err.Error()
}
