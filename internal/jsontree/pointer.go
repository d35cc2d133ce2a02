package jsontree

import (
	"bytes"
	"strconv"
	"sync"

	"github.com/go-json-experiment/json/jsontext"
)

// An audit calls At for each of millions of records, and a new decoder costs more than the search.
var decoders = sync.Pool{New: func() any { return new(jsontext.Decoder) }}

// At returns the bytes, as held, of the value that a JSON pointer names. It
// returns nil if there is none, or if the text is not JSON up to that value's end.
func At(text []byte, pointer string) jsontext.Value {
	d := decoders.Get().(*jsontext.Decoder)
	defer decoders.Put(d)
	d.Reset(bytes.NewBuffer(text))
	for step := range jsontext.Pointer(pointer).Tokens() {
		if _, found := descend(d, step); !found {
			return nil
		}
	}
	value, err := d.ReadValue()
	if err != nil {
		return nil
	}
	end := int(d.InputOffset())
	return text[end-len(value) : end : end]
}

// MemberText returns the value of a member exactly as text spells it, whether
// or not it is well-formed. The text must be an object that has the member.
func MemberText(text []byte, name string) string {
	d := looseDecoder(text)
	descend(d, name)
	value, _ := d.ReadValue()
	return string(value)
}

// Locate returns the byte offsets of the value that a JSON pointer names and of
// its member name, which for an element is the same. If there is no such value,
// it returns those of the nearest one that encloses it.
func Locate(text []byte, pointer string) (name, value int) {
	tokenAfter := func(offset int64) int { return len(text) - len(bytes.TrimLeft(text[offset:], " \t\r\n,:")) }
	name, value = tokenAfter(0), tokenAfter(0)
	d := looseDecoder(text)
	for step := range jsontext.Pointer(pointer).Tokens() {
		before, found := descend(d, step)
		if !found {
			break
		}
		name, value = tokenAfter(before), tokenAfter(d.InputOffset())
	}
	return name, value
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

// descend moves d to the value of the member or element called step in its next
// value. It returns the offset at which d stood before that member or element.
func descend(d *jsontext.Decoder, step string) (before int64, found bool) {
	open, err := d.ReadToken()
	inObject := err == nil && open.Kind() == '{'
	if err != nil || !inObject && open.Kind() != '[' {
		return 0, false
	}
	for i := 0; d.PeekKind() != '}' && d.PeekKind() != ']'; i++ {
		before, key := d.InputOffset(), strconv.Itoa(i)
		if inObject {
			name, err := d.ReadToken()
			if err != nil {
				break
			}
			key = name.String()
		}
		if key == step {
			return before, true
		}
		if d.SkipValue() != nil {
			break
		}
	}
	return 0, false
}

func looseDecoder(text []byte) *jsontext.Decoder {
	return jsontext.NewDecoder(bytes.NewBuffer(text), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
}
