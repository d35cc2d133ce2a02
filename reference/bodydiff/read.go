package bodydiff

import (
	"bytes"
	"slices"

	"github.com/go-json-experiment/json/jsontext"
)

// A kind is a type of value as B2 and B3 tell them apart.
type kind byte

const (
	literal kind = iota // null, true or false
	integer
	decimal // a number written with a fraction or an exponent
	opaque  // a string that carries nothing
	pairs   // the values of one key of a form

	array
	object
	document // a string; its one part is the object or array in it
	form     // a string; its parts are its keys
)

// A node is a value with every string in it already decoded.
type node struct {
	kind kind
	identity
	name  []byte // in an object or a form
	text  []byte // as a Difference shows it
	parts []node // in order of their names, if they have names
}

// A depth counts what stands around a value.
type depth struct{ containers, documents int }

// A reader turns bodies into nodes. It is the only decoding policy there is,
// and knows nothing of engines (B10). Its methods return the limit that was
// passed, or 0.
type reader struct {
	identities
	// decoders has one for each number of documents around a text.
	decoders [maxEmbedding + 1]jsontext.Decoder
}

func newReader() *reader {
	return &reader{identities: identities{known: map[string]int{}}}
}

// body applies B1.
func (r *reader) body(text []byte) (node, Limit) {
	if isJSON(text) {
		return r.json(text, depth{})
	}
	n := r.formOrOpaque(text)
	n.text = appendQuoted(nil, text)
	return n, 0
}

// string applies B3 to the content of a string.
func (r *reader) string(s []byte, d depth) (node, Limit) {
	if !opensContainer(s) || !isJSON(s) {
		return r.formOrOpaque(s), 0
	}
	if d.documents++; d.documents > maxEmbedding {
		return node{}, Embedding
	}
	inner, limit := r.json(s, d)
	return r.branch(document, []node{inner}), limit
}

func (r *reader) formOrOpaque(s []byte) node {
	if !isForm(s) {
		return r.leaf(opaque, s)
	}
	keys := formKeys(s)
	for i, key := range keys {
		keys[i].identity = r.leaf(pairs, key.text).identity
	}
	return r.branch(form, keys)
}

// json reads text, which isJSON has accepted. The decoder can therefore not
// fail, and need not look for repeated names again.
func (r *reader) json(text []byte, d depth) (node, Limit) {
	dec := &r.decoders[d.documents]
	dec.Reset(bytes.NewBuffer(text), jsontext.AllowDuplicateNames(true))
	return r.value(dec, text, d)
}

// value reads the next value of text from dec.
func (r *reader) value(dec *jsontext.Decoder, text []byte, d depth) (n node, limit Limit) {
	next := dec.PeekKind()
	if next == '[' || next == '{' {
		return r.container(dec, text, d)
	}
	written := scalar(dec, text)
	switch next {
	case '"':
		n, limit = r.string(unquote(written), d)
	case '0':
		n = r.leaf(number(written))
	default:
		n = r.leaf(literal, written)
	}
	n.text = written
	return n, limit
}

func (r *reader) container(dec *jsontext.Decoder, text []byte, d depth) (node, Limit) {
	if d.containers++; d.containers > maxNesting {
		return node{}, Nesting
	}
	k, closer := array, jsontext.Kind(']')
	if opener, _ := dec.ReadToken(); opener.Kind() == '{' {
		k, closer = object, '}'
	}
	start := dec.InputOffset() - 1
	var parts []node
	for dec.PeekKind() != closer {
		var name []byte
		if k == object {
			name = unquote(scalar(dec, text))
		}
		part, limit := r.value(dec, text, d)
		if limit != 0 {
			return node{}, limit
		}
		part.name = name
		parts = push(parts, part)
	}
	dec.ReadToken()
	if k == object {
		slices.SortFunc(parts, byName)
	}
	n := r.branch(k, parts)
	n.text = text[start:dec.InputOffset()]
	return n, 0
}

// push is append, but doubles even a long slice, which leaves less garbage.
func push(nodes []node, n node) []node {
	if len(nodes) == cap(nodes) {
		nodes = slices.Grow(nodes, len(nodes))
	}
	return append(nodes, n)
}

func byName(a, b node) int { return bytes.Compare(a.name, b.name) }

// scalar returns the next token as a part of text: the decoder's own bytes
// are good only until its next call.
func scalar(dec *jsontext.Decoder, text []byte) []byte {
	token, _ := dec.ReadValue()
	end := int(dec.InputOffset())
	return text[end-len(token) : end]
}

func unquote(written []byte) []byte {
	if bytes.IndexByte(written, '\\') < 0 {
		return written[1 : len(written)-1]
	}
	s, _ := jsontext.AppendUnquote(nil, written)
	return s
}
