package files

import (
	"bufio"
	"bytes"
	"io"
)

// TextReader is Text for a stream, and names the wide encoding that it undoes,
// if any. Byte-order marks stay, and what cannot be decoded becomes U+FFFD.
func TextReader(r io.Reader) (text io.Reader, encoding string) {
	buffered := bufio.NewReaderSize(r, 256)
	head, _ := buffered.Peek(4)
	for _, e := range wideEncodings {
		if bytes.HasPrefix(head, []byte(e.mark)) || hasZeros(head, e.zeros) {
			return e.NewDecoder().Reader(buffered), e.name
		}
	}
	return buffered, ""
}
