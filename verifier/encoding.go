package verifier

import (
	"bytes"
	"encoding/base64"
	"encoding/hex"
	"errors"
	"strings"
)

// trimLines takes off the indentation that pasted text picks up.
func trimLines(text []byte) []byte {
	trimmed := make([]byte, 0, len(text)+1)
	for line := range bytes.Lines(text) {
		trimmed = append(append(trimmed, bytes.TrimSpace(line)...), '\n')
	}
	return trimmed
}

// decodeBinary returns the bytes that a file holds in hexadecimal, in base64 or
// raw. Keys and signatures are too long to look like another form by chance.
func decodeBinary(file []byte) ([]byte, error) {
	var compact []byte
	for _, c := range file {
		switch {
		case strings.IndexByte(" \t\r\n", c) >= 0:
		case c < ' ' || c > '~':
			return file, nil
		default:
			compact = append(compact, c)
		}
	}
	if len(compact) == 0 {
		return nil, errors.New("it is empty")
	}
	if decoded, err := hex.AppendDecode(nil, compact); err == nil {
		return decoded, nil
	} else if err == hex.ErrLength {
		return nil, errors.New("it has an odd number of hexadecimal digits")
	}
	for _, alphabet := range []*base64.Encoding{base64.RawStdEncoding, base64.RawURLEncoding} {
		if decoded, err := alphabet.AppendDecode(nil, bytes.TrimRight(compact, "=")); err == nil {
			return decoded, nil
		}
	}
	return nil, errors.New("it is text, but neither hexadecimal nor base64")
}

// lineEndHint explains raw bytes that have one of the sizes but for a line end.
func lineEndHint(raw []byte, sizes ...int) string {
	for _, size := range sizes {
		if len(raw) > size && len(bytes.Trim(raw[size:], "\r\n")) == 0 {
			return "; a line end seems to have been added"
		}
	}
	return ""
}
