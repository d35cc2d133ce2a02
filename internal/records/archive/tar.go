package archive

import (
	"archive/tar"
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"io"
	"io/fs"

	"github.com/conform/conform/internal/files"
)

const tarBlock = 512

// isTar goes by the checksum of the first header, since a volume label has no other mark.
func isTar(head []byte) bool {
	if len(head) < tarBlock {
		return false
	}
	_, err := tar.NewReader(bytes.NewReader(head[:tarBlock])).Next()
	return err == nil || err == tar.ErrInsecurePath || err == io.ErrUnexpectedEOF && head[0] != 0
}

// GNU tar's own types of entry.
const (
	typeDumpDir = 'D' // a folder in an incremental archive, with the names that it held
	typeVolume  = 'V' // the archive's label
)

// readTar reads the file once, and copies its members to the end of spool. A
// compressed tar file has no other way to reach one.
func (c *container) readTar(s *Stored, spool *files.Spool) error {
	before, err := spool.Reader()
	if err != nil {
		return err
	}
	// One byte past the room tells a file that is too large from one that is cut short.
	room := min(*c.room, 1<<62)
	limited := &io.LimitedReader{R: bufio.NewReaderSize(s.Content(), 64<<10), N: room + 1}
	err = c.copyMembers(limited, spool, before.Size(), s.limit)
	if limited.N == 0 {
		return tooMuch(s.limit)
	}
	if errors.Is(err, tar.ErrHeader) || errors.Is(err, io.ErrUnexpectedEOF) {
		return errors.New("the tar file is damaged or cut short; ask for it again")
	}
	if err != nil {
		return err
	}
	c.tarData, err = spool.Reader()
	return err
}

func (c *container) copyMembers(stream *io.LimitedReader, spool io.Writer, offset, limit int64) error {
	r, buffer := tar.NewReader(stream), make([]byte, 32<<10)
	for {
		left := stream.N
		h, err := r.Next()
		if err == io.EOF && left-stream.N < tarBlock {
			return io.ErrUnexpectedEOF // there is no block of zeros, so it was cut between two members
		}
		if err == io.EOF {
			break
		}
		if err != nil && err != tar.ErrInsecurePath {
			return err
		}
		if hasSecondName(h) {
			c.faults = append(c.faults, fault{h.Name, "its headers give a second name or size, so tools may unpack it in different ways"})
		}
		if h.Typeflag == tar.TypeXGlobalHeader || h.Typeflag == typeVolume { // a comment, such as git's, or a label
			continue
		}
		if original, ok := c.members[cleanName(h.Linkname)]; ok && h.Typeflag == tar.TypeLink { // the same bytes again
			if err := c.addLink(h, original, limit); err != nil {
				return err
			}
			continue
		}
		if err := c.spend(h.Size, limit); err != nil { // a sparse file is larger than its blocks
			return err
		}
		size, err := io.CopyBuffer(spool, r, buffer)
		if err != nil {
			return err
		}
		if err := c.add(h.Name, tarType(h), member{offset: offset, size: size}); err != nil {
			return err
		}
		offset += size
	}
	const complaint = "there are bytes after the end of the tar data; if tar files were joined, unpack them with tar -xif"
	if err := onlyPadding(bufio.NewReader(stream), complaint); err != io.EOF {
		return err
	}
	return nil
}

// addLink adds a hard link, which will be read as often as it has names.
func (c *container) addLink(h *tar.Header, original member, limit int64) error {
	if cleanName(h.Name) == cleanName(h.Linkname) {
		return nil
	}
	return cmp.Or(c.spend(original.size, limit), c.add(h.Name, 0, original))
}

// hasSecondName reports whether a pax header says what package tar does not
// follow, and GNU tar or bsdtar does.
func hasSecondName(h *tar.Header) bool {
	name, sparseName := h.PAXRecords["path"], h.PAXRecords["GNU.sparse.name"]
	if h.Typeflag == tar.TypeXGlobalHeader {
		return name+sparseName+h.PAXRecords["size"]+h.PAXRecords["linkpath"] != ""
	}
	return cmp.Or(sparseName, name, h.Name) != h.Name
}

func tarType(h *tar.Header) fs.FileMode {
	switch h.Typeflag {
	case tar.TypeReg, tar.TypeCont, tar.TypeGNUSparse:
		return 0
	case tar.TypeDir, typeDumpDir:
		return fs.ModeDir
	case tar.TypeLink, tar.TypeSymlink:
		return fs.ModeSymlink
	}
	return fs.ModeIrregular
}
