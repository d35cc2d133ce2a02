package bodydiff

import (
	"bytes"
	"errors"
	"io"
	"slices"

	"github.com/go-json-experiment/json/jsontext"
)

// A Reader reads bodies for [Walk]. The zero value reads them by group B alone.
// It is the only decoding policy there is, and knows nothing of engines (B10).
type Reader struct {
	// Masks hide the values that they match.
	Masks []Mask
	// Carries, if set, is asked about each body and each string before B1 and B3
	// are, and may give it a reading that group B does not have.
	Carries func(s []byte, whole bool) Carried
	// IsText, if set, is asked about each string that B3 takes for a form, and
	// makes it opaque by returning true. Whole says that the string is a body
	// that is not JSON. The answer must depend on nothing else.
	IsText func(s []byte, whole bool) bool
	// Afford, if set, is told now and then how many bytes it takes to hold and
	// compare the body as far as it has been read, the text included. An error
	// from it ends the reading, or the walk.
	Afford func(bytes int64) error
}

// Read reads a body. It fails with a *[LimitError] or with Afford's error.
func (r Reader) Read(text []byte) (*Body, error) {
	if uint64(len(text)) > maxSize {
		return nil, &LimitError{Size, "body"}
	}
	b := &Body{text: text, decoded: map[uint32][]byte{}, budget: budget{ask: r.Afford, texts: int64(len(text))}}
	if err := (&reading{Reader: r, Body: b}).body(); err != nil {
		return nil, err
	}
	b.hide(r.Masks)
	return b, nil
}

// A reading adds the nodes of one body.
type reading struct {
	Reader
	*Body
	// decoders has one for each number of documents around a text.
	decoders [maxEmbedding + 2]*jsontext.Decoder
}

// A depth counts what stands around a value.
type depth struct{ containers, documents int }

// add adds a node that has no parts yet.
func (r *reading) add(k kind, start, end int) *node {
	if int(r.count) == len(r.pages)*pageSize {
		r.pages = append(r.pages, new([pageSize]node))
	}
	n := r.node(r.count)
	r.count++
	*n = node{kind: k, start: uint32(start), end: uint32(end), after: r.count}
	return n
}

// body applies B1.
func (r *reading) body() (err error) {
	if told, err := r.asTold(r.add(opaque, 0, len(r.text)), r.text, depth{}); told {
		return err
	}
	r.forget(0)
	r.fault, err = r.json(r.text, depth{})
	if r.fault == nil {
		return err
	}
	return r.formOrOpaque(r.add(opaque, 0, len(r.text)), r.text)
}

// string reads into the string that was added last, and keeps its content if
// that will be needed again.
func (r *reading) string(n *node, written []byte, d depth) error {
	id, escaped := r.count-1, bytes.IndexByte(written, '\\') >= 0
	var copied int64
	if escaped {
		copied = int64(len(written)) + bytesPerEntry
		if err := r.affordCopies(1, written); err != nil {
			return err
		}
	}
	r.texts += copied
	s := unquote(written)
	err := r.documentOrForm(n, s, d)
	if escaped && n.kind != opaque && len(s) > bytesPerEntry {
		r.decoded[id] = s
	} else {
		r.texts -= copied
	}
	return err
}

// documentOrForm applies B3 to the opaque string n, whose content is s.
func (r *reading) documentOrForm(n *node, s []byte, d depth) error {
	if told, err := r.asTold(n, s, d); told {
		return err
	}
	if opensContainer(s) {
		d.documents++
		if fault, err := r.json(s, d); fault == nil {
			n.kind, n.after = document, r.count
			return err
		}
	}
	return r.formOrOpaque(n, s)
}

// json adds the nodes of text. If text is not JSON under B1 and B13 it adds
// none, and returns the fault. By default jsontext refuses just what they do:
// repeated names, lone surrogates, ill-formed UTF-8.
func (r *reading) json(text []byte, d depth) (fault, err error) {
	if r.decoders[d.documents] == nil {
		r.decoders[d.documents] = new(jsontext.Decoder)
	}
	dec, count, texts := r.decoders[d.documents], r.count, r.texts
	dec.Reset(bytes.NewBuffer(text))
	if d.documents > maxEmbedding {
		err = &LimitError{Embedding, "body"}
	} else if err = r.value(dec, text, d); err == nil {
		err = atEnd(dec, text)
	}
	fault = err
	if err != nil && err != io.EOF && !isSyntax(err) {
		// Reading stopped short, but only JSON can be too deep or have too many
		// values. Where memory is short, there is none to look for repeated names.
		_, limit := errors.AsType[*LimitError](err)
		fault = faultIn(text, jsontext.AllowDuplicateNames(!limit))
	}
	if fault == nil {
		return nil, err
	}
	r.forget(count)
	r.texts = texts
	return fault, nil
}

// forget takes back the nodes from an id on.
func (r *reading) forget(from uint32) {
	for ; r.count > from; r.count-- {
		delete(r.decoded, r.count-1)
		delete(r.carried, r.count-1)
	}
	r.pages = slices.Delete(r.pages, min(int(from/pageSize)+1, len(r.pages)), len(r.pages))
}

// value adds the next value of text, from dec.
func (r *reading) value(dec *jsontext.Decoder, text []byte, d depth) error {
	if err := r.afford(0); err != nil {
		return err
	}
	switch dec.PeekKind() {
	case '[':
		return r.container(array, ']', dec, text, d)
	case '{':
		return r.container(object, '}', dec, text, d)
	case '"':
		n, err := r.scalar(opaque, dec)
		if err != nil {
			return err
		}
		return r.string(n, text[n.start:n.end], d)
	case '0':
		n, err := r.scalar(number, dec)
		if written := text[n.start:n.end]; err == nil && !isInteger(written) {
			return r.affordCopies(3, written) // for exact
		}
		return err
	}
	_, err := r.scalar(literal, dec)
	return err
}

func (r *reading) scalar(k kind, dec *jsontext.Decoder) (*node, error) {
	written, err := dec.ReadValue()
	end := int(dec.InputOffset())
	n := r.add(k, end-len(written), end)
	n.quoted = k == opaque
	return n, err
}

func (r *reading) container(k kind, closer jsontext.Kind, dec *jsontext.Decoder, text []byte, d depth) error {
	if d.containers++; d.containers > maxNesting {
		return &LimitError{Nesting, "body"}
	}
	if _, err := dec.ReadToken(); err != nil {
		return err
	}
	n := r.add(k, int(dec.InputOffset())-1, 0)
	var names int64 // the bytes that the decoder holds to notice a repeated name
	for dec.PeekKind() != closer {
		if k == object {
			name, err := dec.ReadValue()
			if err != nil {
				return err
			}
			names += 2*int64(len(name)) + bytesPerName
			r.scratch = max(r.scratch, names)
		}
		if err := r.value(dec, text, d); err != nil {
			return err
		}
	}
	_, err := dec.ReadToken()
	n.end, n.after = uint32(dec.InputOffset()), r.count
	return err
}
