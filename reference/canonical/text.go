package canonical

import (
	"bytes"
	"io"
	"slices"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/conform/conform/internal/nfc"
)

// A transcriber writes the value that JSON text holds while it reads the text.
// Decoded into Go values first, dense text would take fifty times its size.
type transcriber struct {
	decoder *jsontext.Decoder
	out     []byte
	spare   []byte // holds an object's members while they are put in order
}

// appendText appends the value of text, which stands inside depth arrays and objects.
func appendText(dst, text []byte, depth int) ([]byte, *fault) {
	// Repeated names are left to sortMembers, which compares them in NFC.
	t := transcriber{decoder: jsontext.NewDecoder(bytes.NewBuffer(text), jsontext.AllowDuplicateNames(true)), out: slices.Grow(dst, len(text))}
	if f := t.value(depth); f != nil {
		return nil, f
	}
	if _, err := t.decoder.ReadToken(); err != io.EOF {
		return nil, refuse("more text follows the value")
	}
	return t.out, nil
}

func (t *transcriber) value(depth int) (f *fault) {
	token, err := t.decoder.ReadToken()
	switch kind := token.Kind(); {
	case err != nil:
		return refuse("the text is not JSON: " + err.Error())
	case kind == '"':
		t.out, f = appendString(t.out, token.String())
	case kind == '0':
		t.out, f = appendInteger(t.out, token.String())
	case kind != '[' && kind != '{':
		t.out = append(t.out, token.String()...) // null, true or false
	case depth == MaxDepth:
		return &fault{tooDeep: true}
	case kind == '[':
		return t.array(depth + 1)
	default:
		return t.object(depth + 1)
	}
	return f
}

// array keeps the elements' order (V7).
func (t *transcriber) array(depth int) *fault {
	t.out = append(t.out, '[')
	for i := 0; t.decoder.PeekKind() != ']'; i++ {
		if i > 0 {
			t.out = append(t.out, ',')
		}
		if f := t.value(depth); f != nil {
			return f.under(strconv.Itoa(i))
		}
	}
	t.out = append(t.out, ']')
	t.decoder.ReadToken() // the ']' that was peeked at
	return nil
}

// A span is where a member was written, counted from the first member.
type span struct{ start, end int }

// object writes the members as they come, and moves them if that is not V4's order.
func (t *transcriber) object(depth int) *fault {
	t.out = append(t.out, '{')
	first := len(t.out)
	var members []*member[span]
	for t.decoder.PeekKind() != '}' {
		name, err := t.decoder.ReadToken()
		if err != nil {
			return refuse("the text is not JSON: " + err.Error())
		}
		if len(members) > 0 {
			t.out = append(t.out, ',')
		}
		given, start := name.String(), len(t.out)-first
		key := nfc.String(given)
		t.out = append(appendQuoted(t.out, key), ':')
		if f := t.value(depth); f != nil {
			return f.under(given)
		}
		members = append(members, &member[span]{key, given, span{start, len(t.out) - first}})
	}
	t.decoder.ReadToken() // the '}' that was peeked at
	if f := sortMembers(members); f != nil {
		return f
	}
	if !slices.IsSortedFunc(members, func(a, b *member[span]) int { return a.value.start - b.value.start }) {
		t.spare = append(t.spare[:0], t.out[first:]...)
		t.out = t.out[:first]
		for i, m := range members {
			if i > 0 {
				t.out = append(t.out, ',')
			}
			t.out = append(t.out, t.spare[m.value.start:m.value.end]...)
		}
	}
	t.out = append(t.out, '}')
	return nil
}
