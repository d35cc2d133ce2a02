package archive

import (
	"bufio"
	"compress/flate"
	"compress/gzip"
	"errors"
	"fmt"
	"io"

	"github.com/conform/conform/internal/files"
)

// A Stored is an open file, as it is stored.
type Stored struct {
	files.Input
	Gzip  bool
	limit int64
}

// IsGzip reports whether data starts as gzip does.
func IsGzip(data []byte) bool { return len(data) >= 2 && data[0] == 0x1f && data[1] == 0x8b }

// Content returns a reader of the bytes after decompression. Call Measure
// first: the reader itself has no limit.
func (s *Stored) Content() io.Reader {
	if !s.Gzip {
		return s.Raw()
	}
	return &gzipReader{stored: bufio.NewReader(s.Raw())}
}

// Measure returns the size of the content, or a *files.LimitError, without
// keeping any of it: a gzip file's own statement of its size proves nothing.
func (s *Stored) Measure() (int64, error) {
	if !s.Gzip {
		return s.Size(), nil
	}
	return files.Copy(io.Discard, s.Content(), s.limit)
}

// contentHead returns up to n bytes of the content, as far as it can be read.
func (s *Stored) contentHead(n int) []byte {
	head, _ := io.ReadAll(io.LimitReader(s.Content(), int64(n)))
	return head
}

// A gzipReader reads one gzip member after another, and names any damage.
type gzipReader struct {
	stored *bufio.Reader
	member gzip.Reader
	begun  bool // the first member was found
	inside bool // a member is being read
	err    error
}

func (g *gzipReader) Read(p []byte) (n int, err error) {
	for n == 0 && g.err == nil && len(p) > 0 {
		if !g.inside {
			g.err = g.nextMember()
			continue
		}
		n, err = g.member.Read(p)
		if err == io.EOF {
			g.inside = false
		} else {
			g.err = gzipDamage(err)
		}
	}
	return n, g.err
}

func (g *gzipReader) nextMember() error {
	if head, _ := g.stored.Peek(2); IsGzip(head) {
		g.begun, g.inside = true, true
		err := g.member.Reset(g.stored)
		g.member.Multistream(false)
		return gzipDamage(err)
	}
	if !g.begun {
		return errors.New("it is named .gz, but is empty or is not gzip")
	}
	return onlyPadding(g.stored, "there are bytes after the gzip data, which are neither gzip nor padding")
}

// onlyPadding returns io.EOF if r has nothing but zeros, with which tapes and
// some tools fill a block. Otherwise the error is the complaint.
func onlyPadding(r *bufio.Reader, complaint string) error {
	for {
		b, err := r.ReadByte()
		if err != nil {
			return err
		}
		if b != 0 {
			return errors.New(complaint)
		}
	}
}

func gzipDamage(err error) error {
	if err == nil {
		return nil
	}
	_, corrupt := errors.AsType[flate.CorruptInputError](err)
	switch {
	case errors.Is(err, io.ErrUnexpectedEOF):
		return errors.New("the gzip data is cut short")
	case errors.Is(err, gzip.ErrHeader):
		return errors.New("the gzip data has a damaged header")
	case corrupt || errors.Is(err, gzip.ErrChecksum):
		return fmt.Errorf("the gzip data is damaged (%v)", err)
	}
	return err
}
