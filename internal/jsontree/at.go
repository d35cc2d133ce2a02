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
		if !descend(d, step) {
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

// descend moves d to the member or element called step of its next value.
func descend(d *jsontext.Decoder, step string) bool {
	open, err := d.ReadToken()
	inObject := err == nil && open.Kind() == '{'
	if err != nil || !inObject && open.Kind() != '[' {
		return false
	}
	for i := 0; d.PeekKind() != '}' && d.PeekKind() != ']'; i++ {
		key := strconv.Itoa(i)
		if inObject {
			name, err := d.ReadToken()
			if err != nil {
				return false
			}
			key = name.String()
		}
		if key == step {
			return true
		}
		if d.SkipValue() != nil {
			return false
		}
	}
	return false
}
