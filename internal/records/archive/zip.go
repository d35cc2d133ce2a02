package archive

import (
	"archive/zip"
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"

	"github.com/conform/conform/internal/budget"
	"github.com/conform/conform/internal/files"
)

const localHeader = "PK\x03\x04"

// isZip knows a zip file by its first member or, if a program comes first, by its end.
func isZip(s *Stored) bool {
	const endSize = 22
	end := make([]byte, 4)
	s.ReadAt(end, max(s.Size()-endSize, 0))
	return string(s.Head(4)) == localHeader || string(end) == "PK\x05\x06"
}

// hasUnlisted reports whether there is a member between those that the table of
// contents lists. Tools that read a zip file as a stream unpack it.
func hasUnlisted(s *Stored, members []*zip.File) bool {
	type span struct{ start, end, header int64 }
	var spans []span
	for _, f := range members {
		if start, err := f.DataOffset(); err == nil {
			spans = append(spans, span{start, start + int64(f.CompressedSize64), int64(30 + len(f.Name))})
		}
	}
	slices.SortFunc(spans, func(a, b span) int { return cmp.Compare(a.start, b.start) })
	// count looks at the first MiB of a gap, which is more than a header and the start of a table.
	count := func(from, to int64) int {
		gap := make([]byte, max(min(to-from, 1<<20), 0))
		s.ReadAt(gap, from)
		return bytes.Count(gap, []byte(localHeader))
	}
	const usual = 80 // for a descriptor and extra fields: too little for a member
	var end int64
	for _, m := range spans {
		if m.start-end > m.header+usual && count(end, m.start) > 1 {
			return true
		}
		end = m.end
	}
	return count(end, s.Size()) > 0
}

// readZip reads the table of contents. The sizes there can be trusted, since
// package zip fails a member that is longer than it says.
func (c *container) readZip(s *Stored) error {
	contents := &contentsReader{ReaderAt: s}
	r, err := zip.NewReader(contents, s.Size())
	contents.done = true
	if errors.As(err, new(*budget.Error)) {
		return err
	}
	if err != nil && err != zip.ErrInsecurePath {
		return fmt.Errorf("the zip file is damaged or cut short (%v); ask for it again", err)
	}
	if string(s.Head(4)) == localHeader && hasUnlisted(s, r.File) {
		return errors.New("it holds members that its table of contents does not list, as joined zip files do; ask for it again")
	}
	for _, f := range r.File {
		name, mode := f.Name, f.Mode()&(fs.ModeDir|fs.ModeSymlink) // what was zipped from a pipe is a file
		if !utf8.ValidString(name) {                               // APPNOTE.TXT, appendix D
			name, _ = charmap.CodePage437.NewDecoder().String(name)
		}
		if other := unicodePath(f); other != "" && other != name {
			// Some tools unpack it under the one name, and some under the other.
			c.repeats = append(c.repeats, repeat{name, member{zipped: f}})
			name, mode = other, mode&^fs.ModeDir
		}
		if strings.HasSuffix(name, `\`) || strings.HasSuffix(name, "/") {
			mode = fs.ModeDir
		}
		if mode.IsDir() && f.UncompressedSize64 > 0 { // or its content would drop out
			mode = fs.ModeIrregular
		}
		if f.UncompressedSize64 <= uint64(s.limit) { // a larger one is refused by itself, unread
			if err := c.spend(int64(f.UncompressedSize64), s.limit); err != nil {
				return err
			}
		}
		if err := c.add(name, mode, member{zipped: f}); err != nil {
			return err
		}
	}
	return nil
}

// A contentsReader stops package zip, which keeps all of a table of contents,
// before that fills the memory.
type contentsReader struct {
	io.ReaderAt
	read int64
	done bool
}

func (r *contentsReader) ReadAt(p []byte, offset int64) (int, error) {
	const growth = 6 // an entry of 47 bytes becomes a zip.File of about 260
	if !r.done {
		r.read += int64(len(p))
		if err := budget.Check("its table of contents", r.read*growth); err != nil {
			return 0, err
		}
	}
	return r.ReaderAt.ReadAt(p, offset)
}

func unzip(f *zip.File, limit int64) (files.Input, error) {
	const encrypted = 1 // APPNOTE.TXT 4.4.4
	switch {
	case f.UncompressedSize64 > uint64(limit):
		return files.Input{}, &files.LimitError{Max: limit}
	case f.Flags&encrypted != 0:
		return files.Input{}, errors.New("it is encrypted, which conform does not read: unpack the zip file, and verify the folder")
	}
	r, err := f.Open()
	if err == zip.ErrAlgorithm {
		return files.Input{}, fmt.Errorf("it is compressed by zip method %d, which conform does not read: unpack the zip file, and verify the folder", f.Method)
	}
	var in files.Input
	if err == nil {
		defer r.Close()
		if in, err = hold(r, int64(f.UncompressedSize64)); err == nil {
			_, err = io.Copy(io.Discard, r) // its checksum is compared at the end
		}
	}
	if err != nil {
		return in, fmt.Errorf("it cannot be taken from the zip file: %w", err)
	}
	return in, nil
}

// unicodePath returns the name in a member's Unicode Path field, if that holds (APPNOTE.TXT 4.6.9).
func unicodePath(f *zip.File) (name string) {
	const id, version = 0x7075, 1
	for extra := f.Extra; len(extra) >= 4; {
		end := min(4+int(binary.LittleEndian.Uint16(extra[2:])), len(extra))
		field := extra[4:end]
		if binary.LittleEndian.Uint16(extra) == id && len(field) > 5 && field[0] == version &&
			binary.LittleEndian.Uint32(field[1:]) == crc32.ChecksumIEEE([]byte(f.Name)) {
			name = string(field[5:])
		}
		extra = extra[end:]
	}
	return name
}
