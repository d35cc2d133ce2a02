package bodydiff

import (
	"bytes"
	"iter"
	"slices"
)

// A Body is a body that a [Reader] has read. It refers to the text that it was
// read from, which must not change. If the reader had an Afford, only one
// [Walk] may use the body at a time.
type Body struct {
	text []byte
	// The nodes stand in the order of the text, each before its parts, and a
	// node's id is its place in that order. Pages spare us moving them as they grow.
	pages []*[pageSize]node
	count uint32
	// decoded holds the content of each document and form that has escapes, by
	// its id. A short one is decoded anew, as its entry would outweigh it.
	decoded map[uint32][]byte
	// carried holds the text that the parts of a string refer to, if
	// [Reader.Carries] gave one, by the string's id.
	carried map[uint32][]byte
	fault   error
	hidden  []int
	budget
}

// Fault returns why the body is not JSON and so was read as one string (B1),
// or nil.
func (b *Body) Fault() error { return b.fault }

// Hidden returns how many values each mask hid: the reader's, or those given to
// [Body.With]. A value counts once with all that is in it, whatever the other masks hid.
func (b *Body) Hidden() []int { return slices.Clone(b.hidden) }

// A kind is a type of value as B2 and B3 tell them apart.
type kind byte

const (
	literal kind = iota // null, true or false
	number
	opaque   // a string that carries nothing
	document // a string; its one part is the object or array in it
	form     // a string; its parts are its keys
	key      // its text is a key of a form, and its parts are that key's values
	array
	object // its parts are its values; each one's name is in the text before it

	// Group B has neither of these.
	sequence // an array whose order counts under both engines
	bag      // an object whose names a mask hides, so that its values are a multiset
)

// A node says where a value is written. It is small and holds no pointer, as a
// body can have one for every two bytes.
type node struct {
	kind        kind
	quoted      bool   // it is a JSON string, not a whole body or a piece of a form
	hiding      hiding // what masks hide of it
	holdsHidden bool   // a mask hides something in it
	start, end  uint32 // in the text of the body, or of the document or form around it
	after       uint32 // the id of the first node that is no part of it
	digest      uint32 // see digest.go
}

const pageSize = 64

func (b *Body) node(id uint32) *node { return &b.pages[id/pageSize][id%pageSize] }

// A value is a node with what it takes to read it. The zero value is absent (B11).
type value struct {
	*node
	id     uint32
	body   *Body
	source []byte // the text that start and end refer to
}

func (b *Body) root() value { return value{b.node(0), 0, b, b.text} }

func (v value) absent() bool { return v.node == nil }

// unmasked returns v, or an absent value if a mask hides v.
func (v value) unmasked() value {
	if v.hiding == wholly {
		return value{}
	}
	return v
}

func (v value) isString() bool { return v.kind == opaque || v.kind == document || v.kind == form }

func (v value) written() []byte { return v.source[v.start:v.end] }

// content returns what a string or a key says.
func (v value) content() []byte {
	if !v.quoted {
		return v.written()
	}
	if content, ok := v.body.decoded[v.id]; ok {
		return content
	}
	return unquote(v.written())
}

// A list is the parts of a value, by index.
type list struct {
	body   *Body
	source []byte
	ids    []uint32 // 0, which is the root's, stands for a part that was removed
}

// inside returns an empty list that can read the parts of v.
func (v value) inside() list {
	if v.kind == document || v.kind == form {
		if text, ok := v.body.carried[v.id]; ok {
			return list{body: v.body, source: text}
		}
		return list{body: v.body, source: v.content()}
	}
	return list{body: v.body, source: v.source}
}

func (l list) value(id uint32) value { return value{l.body.node(id), id, l.body, l.source} }

// parts yields the parts of v as they are written, hidden ones too.
func (v value) parts() iter.Seq[value] {
	return func(yield func(value) bool) {
		inside := v.inside()
		for id := v.id + 1; id < v.after; id = v.body.node(id).after {
			if !yield(inside.value(id)) {
				return
			}
		}
	}
}

// len returns the number of v's parts.
func (v value) len() (n int) {
	for id := v.id + 1; id < v.after; id = v.body.node(id).after {
		n++
	}
	return n
}

// list returns the parts of v, in room if they fit.
func (v value) list(room []uint32) list {
	l := v.inside()
	ids := slices.Grow(room, v.len())
	for id := v.id + 1; id < v.after; id = v.body.node(id).after {
		ids = append(ids, id)
	}
	return list{l.body, l.source, ids}
}

// at returns the part at an index. It is absent if it is hidden or was removed.
func (l list) at(i int) value {
	if i >= len(l.ids) || l.ids[i] == 0 {
		return value{}
	}
	return l.value(l.ids[i]).unmasked()
}

func (l list) remove(i int) { l.ids[i] = 0 }

// next returns the first index from i on whose part is not absent, or an index
// past the end.
func (l list) next(i int) int {
	for i < len(l.ids) && l.at(i).absent() {
		i++
	}
	return i
}

// members yields the names and values of an object or a form, hidden ones too.
func (v value) members() iter.Seq2[[]byte, value] {
	return func(yield func([]byte, value) bool) {
		from := v.start
		for part := range v.parts() {
			var name []byte
			if v.kind == form {
				name = part.content()
			} else {
				before := v.source[from:part.start] // such as , "name":
				name, from = unquote(before[bytes.IndexByte(before, '"'):bytes.LastIndexByte(before, '"')+1]), part.end
			}
			if !yield(name, part) {
				return
			}
		}
	}
}

// String spells v as a [Difference] shows it.
func (v value) String() string {
	switch {
	case v.absent():
		return ""
	case v.kind == key:
		var text []byte
		for part := range v.parts() {
			text = appendQuoted(append(text, ','), part.content())
		}
		if v.len() == 1 {
			return string(text[1:])
		}
		return "[" + string(text[1:]) + "]"
	case v.isString() && !v.quoted:
		return string(appendQuoted(nil, v.content()))
	}
	return string(v.written())
}
