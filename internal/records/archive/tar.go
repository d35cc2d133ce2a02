package archive

import (
	"archive/tar"
	"bufio"
	"bytes"
	"errors"
	"io"
	"io/fs"

	"github.com/conform/conform/internal/files"
)

const tarBlock = 512

func isTar(head []byte) bool {
	const magicAt = 257
	return len(head) >= tarBlock && bytes.HasPrefix(head[magicAt:], []byte("ustar"))
}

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
		if h.Typeflag == tar.TypeXGlobalHeader { // a comment, such as git's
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

func tarType(h *tar.Header) fs.FileMode {
	switch h.Typeflag {
	case tar.TypeReg, tar.TypeCont, tar.TypeGNUSparse:
		return 0
	case tar.TypeDir:
		return fs.ModeDir
	case tar.TypeLink, tar.TypeSymlink:
		return fs.ModeSymlink
	}
	return fs.ModeIrregular
}
