package jsontree

import (
	"encoding/hex"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// ASCII returns v as compact JSON in which all but printable ASCII is escaped,
// as requests and vector files are. Its strings must be well-formed.
func ASCII(v any) []byte { return AppendASCII(nil, v) }

// AppendASCII appends to b what ASCII returns.
func AppendASCII(b []byte, v any) []byte { return appendValue(b, v, '~') }

// Compact returns v as compact JSON that escapes only what it must. Members
// keep their order and nothing is normalized, so it need not be canonical.
func Compact(v any) []byte { return appendValue(nil, v, '\U0010FFFF') }

func appendValue(b []byte, v any, lastLiteral rune) []byte {
	switch v := v.(type) {
	case nil:
		return append(b, "null"...)
	case bool:
		return strconv.AppendBool(b, v)
	case json.Number:
		return append(b, v...)
	case json.RawMessage:
		decoded, _ := ParseLoose(v) // the parser that left it has checked it
		return appendValue(b, decoded, lastLiteral)
	case string:
		return appendString(b, v, lastLiteral)
	case []any:
		b = append(b, '[')
		for i, element := range v {
			if i > 0 {
				b = append(b, ',')
			}
			b = appendValue(b, element, lastLiteral)
		}
		return append(b, ']')
	case Object:
		b = append(b, '{')
		for i, m := range v {
			if i > 0 {
				b = append(b, ',')
			}
			b = appendValue(append(appendString(b, m.Name, lastLiteral), ':'), m.Value, lastLiteral)
		}
		return append(b, '}')
	}
	panic(fmt.Sprintf("jsontree: %T is not a JSON value", v))
}

func appendString(b []byte, s string, lastLiteral rune) []byte {
	room := len(s) + len(`""}`)
	if lastLiteral < utf8.RuneSelf && len(s) > 1<<20 {
		room += 4 * (len(s) - utf8.RuneCountInString(s)) // for the escapes: growing a long text would copy it many times
	}
	b = append(slices.Grow(b, room), '"')
	for s != "" {
		plain := 0
		for plain < len(s) && plainASCII[s[plain]] {
			plain++
		}
		if b = append(b, s[:plain]...); plain == len(s) {
			break
		}
		r, size := utf8.DecodeRuneInString(s[plain:])
		s = s[plain+size:]
		if r > '~' && r <= lastLiteral {
			b = utf8.AppendRune(b, r)
		} else if i := strings.IndexRune("\"\\\b\t\n\f\r", r); i >= 0 {
			b = append(b, '\\', `"\btnfr`[i])
		} else {
			b = AppendEscape(b, r)
		}
	}
	return append(b, '"')
}

// AppendEscape appends r as one \u escape, or as a pair of them.
func AppendEscape(b []byte, r rune) []byte {
	for _, unit := range utf16.AppendRune(nil, r) {
		b = hex.AppendEncode(append(b, `\u`...), []byte{byte(unit >> 8), byte(unit)})
	}
	return b
}

// MarshalJSON lets an Object stand inside any value that is written as JSON.
func (o Object) MarshalJSON() ([]byte, error) { return Compact(o), nil }

// plainASCII holds the bytes that are never escaped.
var plainASCII = func() (table [256]bool) {
	for c := ' '; c <= '~'; c++ {
		table[c] = c != '"' && c != '\\'
	}
	return table
}()

// Strings returns a list of strings as a value.
func Strings(list []string) []any {
	array := make([]any, len(list))
	for i, s := range list {
		array[i] = s
	}
	return array
}
