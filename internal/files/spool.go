package files

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"os"
)

// inMemory is how much a Spool holds before it moves to a temporary file.
const inMemory = 4 << 20

// A Spool is written to its end, then read any number of times, then closed.
// The zero value is ready for use.
type Spool struct {
	memory []byte
	file   *os.File
	writer *bufio.Writer
	size   int64
	err    error
}

// Write adds p. Once it has failed, so does every later call and Reader.
func (b *Spool) Write(p []byte) (int, error) {
	if b.file == nil && b.err == nil && len(b.memory)+len(p) > inMemory && !inBrowser {
		b.spill()
	}
	switch {
	case b.err != nil:
	case b.file == nil:
		b.memory = append(b.memory, p...)
	default:
		_, b.err = b.writer.Write(p)
	}
	if b.err != nil {
		return 0, b.failure()
	}
	b.size += int64(len(p))
	return len(p), nil
}

func (b *Spool) spill() {
	if b.file, b.err = os.CreateTemp("", "conform-"); b.err != nil {
		return
	}
	// Where an open file can lose its name, not even a kill leaves it behind.
	if os.Remove(b.file.Name()) != nil {
		unfinished.Store(b.file, nil)
	}
	b.writer = bufio.NewWriterSize(b.file, 256<<10)
	_, b.err = b.writer.Write(b.memory)
	b.memory = nil
}

// Reader returns a reader of all that was written.
func (b *Spool) Reader() (*io.SectionReader, error) {
	if b.file != nil && b.err == nil {
		b.err = b.writer.Flush()
	}
	switch {
	case b.err != nil:
		return nil, b.failure()
	case b.file != nil:
		return io.NewSectionReader(b.file, 0, b.size), nil
	}
	return io.NewSectionReader(bytes.NewReader(b.memory), 0, b.size), nil
}

// WriteTo copies all that was written to w.
func (b *Spool) WriteTo(w io.Writer) (int64, error) {
	r, err := b.Reader()
	if err != nil {
		return 0, err
	}
	return io.Copy(w, r)
}

func (b *Spool) failure() error {
	return fmt.Errorf("cannot use a temporary file (TMPDIR sets its folder): %v", b.err)
}

// Close removes the temporary file, if there is one.
func (b *Spool) Close() error {
	if b.file != nil {
		discard(b.file)
	}
	return nil
}
