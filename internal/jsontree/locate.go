package jsontree

import (
	"bytes"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"
)

func looseDecoder(text []byte) *jsontext.Decoder {
	return jsontext.NewDecoder(bytes.NewBuffer(text), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
}

// PointerAt returns the JSON pointer of the member or element at a byte offset.
func PointerAt(text []byte, offset int) string {
	d := looseDecoder(text)
	for d.InputOffset() <= int64(offset) {
		if _, err := d.ReadToken(); err != nil {
			break
		}
	}
	return string(d.StackPointer())
}

// Locate returns the byte offsets of the value that a JSON pointer names and of
// its member name, which for an element is the same. If there is no such value,
// it returns those of the nearest one that encloses it.
func Locate(text []byte, pointer string) (name, value int) {
	d := looseDecoder(text)
	next := func() int {
		offset := int(d.InputOffset())
		return len(text) - len(bytes.TrimLeft(text[offset:], " \t\r\n,:"))
	}
	name, value = next(), next()
	for step := range jsontext.Pointer(pointer).Tokens() {
		open, err := d.ReadToken()
		if err != nil || open.Kind() != '{' && open.Kind() != '[' {
			break
		}
		inObject := open.Kind() == '{'
		for i := 0; ; i++ {
			if kind := d.PeekKind(); kind == '}' || kind == ']' || kind == jsontext.KindInvalid {
				return name, value
			}
			start, key := next(), strconv.Itoa(i)
			if inObject {
				token, _ := d.ReadToken()
				key = token.String()
			}
			if key == step {
				name, value = start, next()
				break
			}
			if d.SkipValue() != nil {
				return name, value
			}
		}
	}
	return name, value
}
