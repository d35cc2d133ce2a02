package archive

import (
	"bufio"
	"bytes"
	"compress/flate"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"path/filepath"

	"github.com/conform/conform/internal/files"
)

// A Ref is a file that can be opened, from any goroutine.
type Ref struct {
	Path string
	name string
	dir  *folder
}

// Open opens the file, within the limit on its size.
func (r Ref) Open() (s *Stored, err error) {
	if r.dir == nil {
		return nil, fs.ErrNotExist
	}
	s = &Stored{limit: r.dir.inv.MaxBytes}
	if c := r.dir.container; c != nil {
		s.Input, err = c.open(path.Join(r.dir.path, r.name), s.limit)
	} else {
		s.Input, err = openOnHost(r.dir.inv.FS, r.Path, s.limit)
	}
	if err != nil {
		return nil, err
	}
	// Only a name that says nothing leaves it to the content.
	isPlain := hasExt(r.name, ".json", ".jsonl", ".ndjson", ".sha256", ".sig")
	s.Gzip = !isPlain && (hasExt(r.name, ".gz") || IsGzip(s.Head(3)))
	return s, nil
}

// Beside returns the file that a name with slashes leads to from r's folder. One that leads out of it does not exist.
func (r Ref) Beside(name string) Ref {
	if !filepath.IsLocal(name) {
		return Ref{Path: name}
	}
	return Ref{r.Path[:max(len(r.Path)-len(r.name), 0)] + filepath.FromSlash(name), name, r.dir}
}

// Hash returns the digest of the file as stored, or "" if it cannot be read.
func (r Ref) Hash(algorithm string) Hash {
	s, err := r.Open()
	if err != nil {
		return ""
	}
	defer s.Close()
	h, _ := Digest(algorithm, s.Raw())
	return h
}

// small is the size up to which a file is read at once, which saves system calls.
const small = 4 << 10

func openOnHost(host fs.FS, path string, limit int64) (files.Input, error) {
	f, err := host.Open(path)
	if err != nil {
		return files.Input{}, err
	}
	info, err := f.Stat()
	at, isRandom := f.(io.ReaderAt)
	if err == nil && isRandom && small < info.Size() && info.Size() <= limit {
		return files.Input{SectionReader: io.NewSectionReader(at, 0, info.Size()), Closer: f}, nil
	}
	defer f.Close()
	switch {
	case err != nil:
		return files.Input{}, err
	case info.IsDir():
		return files.Input{}, errFolder
	case !info.Mode().IsRegular():
		return files.Input{}, errSpecial
	case info.Size() > limit:
		return files.Input{}, &files.LimitError{Max: limit}
	}
	return hold(f, info.Size())
}

var errFolder = errors.New("it is a folder")

// hold reads size bytes from r, into memory unless they are many.
func hold(r io.Reader, size int64) (files.Input, error) {
	if size > headSize {
		return files.Hold(r, size)
	}
	data := make([]byte, size)
	_, err := io.ReadFull(r, data)
	return files.InputOf(data), err
}

// A Stored is an open file, as it is stored.
type Stored struct {
	files.Input
	Gzip  bool
	limit int64
}

// IsGzip reports whether data starts as gzip does.
func IsGzip(data []byte) bool { return bytes.HasPrefix(data, []byte("\x1f\x8b\x08")) }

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

// limited is Content, up to the limit.
func (s *Stored) limited() io.Reader { return io.LimitReader(s.Content(), s.limit) }

// Plain returns the content of a sidecar or signature, which a logger may have
// compressed with its log. To close that closes s.
func (s *Stored) Plain() (files.Input, error) {
	if !s.Gzip {
		return s.Input, nil
	}
	defer s.Close()
	return files.Hold(s.Content(), s.limit)
}

// ContentHead returns up to n bytes of the content, as far as it can be read.
func (s *Stored) ContentHead(n int) []byte {
	if !s.Gzip {
		return s.Head(int(min(int64(n), s.Size())))
	}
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
	if head, _ := g.stored.Peek(3); IsGzip(head) {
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
