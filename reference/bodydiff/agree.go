package bodydiff

import (
	"bytes"
	"iter"
	"slices"
)

// agree reports whether b and c agree under an engine, with nothing ignored.
func agree(b, c value, engine Engine) bool {
	switch {
	case !alike(b, c):
		return equal(b, c)
	case b.digest != c.digest:
		return false
	case writtenAlike(b, c):
		return true
	case b.isMultiset(engine):
		bs, cs := leftovers(b, c, engine)
		return bs.next(0) == len(bs.ids) && cs.next(0) == len(cs.ids)
	}
	for p := range pairs(b, c) {
		if !agree(p.b, p.c, engine) {
			return false
		}
	}
	return true
}

// alike reports whether b and c are compared part by part.
func alike(b, c value) bool {
	return !b.absent() && !c.absent() && b.kind == c.kind && b.hasParts() && c.hasParts()
}

// hasParts reports whether paths lead into v. They do not lead into a form's key (B5).
func (v value) hasParts() bool {
	return v.hiding == none && v.kind != literal && v.kind != number && v.kind != opaque && v.kind != key
}

// isMultiset reports whether B7 applies to v.
func (v value) isMultiset(engine Engine) bool {
	return v.kind == array && engine == Unordered || v.kind == bag
}

// equal compares two values that are not alike, each as a whole (B2).
func equal(b, c value) bool {
	switch {
	case b.absent() || c.absent(): // B11
		return b.absent() && c.absent()
	case b.hiding == allButType || c.hiding == allButType:
		return b.hiding == c.hiding && b.jsonType() == c.jsonType()
	case b.isString() && c.isString(): // B3
		return bytes.Equal(b.content(), c.content())
	case b.kind != c.kind:
		return false
	case b.kind == number: // B9
		return bytes.Equal(exact(b.written()), exact(c.written()))
	case b.kind == key: // B5
		for p := range pairs(b, c) {
			if !equal(p.b, p.c) {
				return false
			}
		}
		return true
	}
	return bytes.Equal(b.written(), c.written())
}

// A pair is two parts to be compared, and the index or the name that they share.
type pair struct {
	b, c  value
	index int
	name  []byte
}

// few is how many parts of a value can be paired without an allocation.
const few = 8

// pairs pairs the parts of two values of one kind as ordered does: members by
// name, and all else by index (B6).
func pairs(b, c value) iter.Seq[pair] {
	return func(yield func(pair) bool) {
		if b.kind != object && b.kind != form {
			bs, cs := b.list(make([]uint32, 0, few)), c.list(make([]uint32, 0, few))
			for i, j := 0, 0; i < len(bs.ids) || j < len(cs.ids); i, j = i+1, j+1 {
				if b.kind == sequence { // which closes up where a mask hides an element
					i, j = bs.next(i), cs.next(j)
				}
				if !yield(pair{b: bs.at(i), c: cs.at(j), index: i}) {
					return
				}
			}
			return
		}
		inB, inC := b.inside(), c.inside()
		bs, cs := sortedMembers(b, make([]member, 0, few)), sortedMembers(c, make([]member, 0, few))
		for len(bs) > 0 || len(cs) > 0 {
			var p pair
			takeB := len(cs) == 0 || len(bs) > 0 && byName(bs[0], cs[0]) <= 0
			takeC := len(bs) == 0 || len(cs) > 0 && byName(bs[0], cs[0]) >= 0
			if takeB {
				p.b, p.name, bs = inB.value(bs[0].id).unmasked(), bs[0].name, bs[1:]
			}
			if takeC {
				p.c, p.name, cs = inC.value(cs[0].id).unmasked(), cs[0].name, cs[1:]
			}
			if !yield(p) {
				return
			}
		}
	}
}

type member struct {
	name []byte
	id   uint32
}

func byName(a, b member) int { return bytes.Compare(a.name, b.name) }

func sortedMembers(v value, room []member) []member {
	members := slices.Grow(room, v.len())
	for name, part := range v.members() {
		members = append(members, member{name, part.id})
	}
	slices.SortFunc(members, byName)
	return members
}

// leftovers returns the elements of two arrays without those that cancel. Each
// baseline element, in order, cancels the first uncancelled candidate element
// that it agrees with (B7).
func leftovers(b, c value, engine Engine) (bs, cs list) {
	bs, cs = b.list(nil), c.list(nil)
	// The uncancelled candidates of each digest form a linked list, in order.
	// A link is an index plus 1, so that 0 ends a list.
	first, next := map[uint32]uint32{}, make([]uint32, len(cs.ids)+1)
	for j := range slices.Backward(cs.ids) {
		if e := cs.at(j); !e.absent() {
			first[e.digest], next[j+1] = uint32(j+1), first[e.digest]
		}
	}
	for i := bs.next(0); i < len(bs.ids); i = bs.next(i + 1) {
		e := bs.at(i)
		head := first[e.digest]
		for link := &head; *link != 0; link = &next[*link] {
			if j := int(*link - 1); agree(e, cs.at(j), engine) {
				bs.remove(i)
				cs.remove(j)
				*link = next[*link]
				first[e.digest] = head
				break
			}
		}
	}
	return bs, cs
}
