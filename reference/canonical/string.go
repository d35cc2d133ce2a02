package canonical

import (
	"unicode/utf8"

	"github.com/conform/conform/internal/nfc"
)

// appendString appends s in NFC (V3). What it carries is never looked into (V8).
func appendString(dst []byte, s string) ([]byte, *fault) {
	if !utf8.ValidString(s) {
		return nil, refuse("a string is not well-formed UTF-8")
	}
	return appendQuoted(dst, nfc.String(s)), nil
}

// appendQuoted escapes what V5 lists, and nothing else.
func appendQuoted(dst []byte, s string) []byte {
	const hex = "0123456789abcdef"
	dst = append(dst, '"')
	for i := range len(s) {
		switch c := s[i]; {
		case c == '"' || c == '\\':
			dst = append(dst, '\\', c)
		case c >= 0x20:
			dst = append(dst, c)
		case c == '\b':
			dst = append(dst, `\b`...)
		case c == '\t':
			dst = append(dst, `\t`...)
		case c == '\n':
			dst = append(dst, `\n`...)
		case c == '\f':
			dst = append(dst, `\f`...)
		case c == '\r':
			dst = append(dst, `\r`...)
		default:
			dst = append(dst, '\\', 'u', '0', '0', hex[c>>4], hex[c&0xF])
		}
	}
	return append(dst, '"')
}
