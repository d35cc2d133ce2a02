package archive

import (
	"bufio"
	"compress/flate"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"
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

// A Stored is an open file, as it is stored.
type Stored struct {
	files.Input
	Gzip  bool
	limit int64
}

// Open opens path, or stdin for "-". Unless stream is set, it must be a
// regular file.
func (o Opener) Open(path string, stream bool) (s *Stored, err error) {
	s = &Stored{limit: o.MaxBytes}
	if stream {
		s.Input, err = files.Open(path, o.MaxBytes)
	} else {
		s.Input, err = o.openRegular(path)
	}
	if err != nil {
		return nil, err
	}
	// Only a name that says nothing leaves it to the content.
	s.Gzip = WithoutGzip(path) != path || !Chosen(path) && IsGzip(s.Head(2))
	return s, nil
}

func (o Opener) openRegular(path string) (files.Input, error) {
	f, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return files.Input{}, err
	}
	info, err := f.Stat()
	switch {
	case err != nil:
	case info.IsDir():
		err = errors.New("it is a folder")
	case !info.Mode().IsRegular():
		err = errors.New("it is not a regular file but a named pipe (FIFO) or a device")
	case o.Output != nil && os.SameFile(info, o.Output):
		err = ErrOutput
	default:
		return files.Section(f, 0, info.Size(), o.MaxBytes)
	}
	f.Close()
	return files.Input{}, err
}

// IsGzip reports whether data starts as gzip does.
func IsGzip(data []byte) bool { return len(data) >= 2 && data[0] == 0x1f && data[1] == 0x8b }

// Content returns a reader of the bytes after decompression. Call Measure
// first: the reader itself has no limit.
func (s *Stored) Content() io.Reader {
	if !s.Gzip {
		return s.Raw()
	}
	return &gzipReader{from: s}
}

// Measure returns the size of the content, or an *files.LimitError, without
// keeping any of it: a gzip file's own statement of its size proves nothing.
func (s *Stored) Measure() (int64, error) {
	if !s.Gzip {
		return s.Size(), nil
	}
	return files.Copy(io.Discard, s.Content(), s.limit)
}

// A gzipReader is a gzip reader whose errors name the damage.
type gzipReader struct {
	from *Stored
	r    *gzip.Reader
}

func (u *gzipReader) Read(p []byte) (n int, err error) {
	if u.r == nil {
		if !IsGzip(u.from.Head(2)) {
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
