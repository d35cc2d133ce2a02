package files

import (
	"bufio"
	"bytes"
)

// MaxLine is room for any path or signature, so that junk is refused at its first line.
const MaxLine = 64 << 10

// ScanLines is Text for a file that is read a line at a time. Lines end at LF
// or CRLF, or at CR if the first MaxLine bytes have no LF. Each line loses its
// byte-order mark, since files that were joined keep theirs.
func ScanLines(in Input) *bufio.Scanner {
	text := in.Raw()
	if Encoding(in.Head(2)) == UTF16 { // other files are read without the decoder's buffers
		text = TextReader(text)
	}
	lines := bufio.NewScanner(text)
	lines.Buffer(make([]byte, min(in.Size()+1, MaxLine)), MaxLine)
	var end []byte
	lines.Split(func(data []byte, atEOF bool) (int, []byte, error) {
		if end == nil && bytes.IndexByte(data, '\n') >= 0 {
			end = []byte("\n")
		} else if end == nil && (atEOF || len(data) >= MaxLine) {
			end = []byte("\r")
		}
		line, rest, ended := bytes.Cut(data, end)
		if end == nil || !ended && (!atEOF || len(data) == 0) {
			return 0, nil, nil
		}
		line = bytes.TrimPrefix(bytes.TrimRight(line, "\r"), []byte(byteOrderMark))
		return len(data) - len(rest), line, nil
	})
	return lines
}
