package bodydiff

import (
	"encoding/binary"
	"slices"
)

// An identity holds a number for each engine. Two nodes have the same number
// exactly when they agree under that engine with nothing ignored.
type identity struct{ ordered, unordered int }

// identities numbers the values that it is shown. A value is described by its
// kind and by its content or the numbers of its parts, so each is looked at
// once. Descriptions are kept whole: there is no digest that could collide.
type identities struct {
	known       map[string]int
	description []byte // reused
}

func (t *identities) leaf(k kind, content []byte) node {
	t.description = append(append(t.description[:0], byte(k)), content...)
	id := t.number()
	return node{kind: k, identity: identity{id, id}}
}

func (t *identities) branch(k kind, parts []node) node {
	ids := make([]int, len(parts))
	for i, part := range parts {
		ids[i] = part.ordered
	}
	ordered := t.numberParts(k, parts, ids)

	for i, part := range parts {
		ids[i] = part.unordered
	}
	if k == array {
		slices.Sort(ids) // a multiset (B7)
	}
	return node{kind: k, parts: parts, identity: identity{ordered, t.numberParts(k, parts, ids)}}
}

func (t *identities) numberParts(k kind, parts []node, ids []int) int {
	d := append(t.description[:0], byte(k))
	for i, part := range parts {
		d = binary.AppendUvarint(d, uint64(len(part.name)))
		d = append(d, part.name...)
		d = binary.AppendUvarint(d, uint64(ids[i]))
	}
	t.description = d
	return t.number()
}

// number returns the number of the current description.
func (t *identities) number() int {
	id, ok := t.known[string(t.description)]
	if !ok {
		id = len(t.known)
		t.known[string(t.description)] = id
	}
	return id
}
