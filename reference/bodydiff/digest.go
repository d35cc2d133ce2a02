package bodydiff

import (
	"bytes"
	"hash/maphash"
)

// A node's digest only saves time. Values that agree under either engine have
// the same digest, so B7 need not try an element against every other. The
// converse is never assumed: whether two values agree is decided by agree.

var seed = maphash.MakeSeed()

// digestBits is all of them, except in the test that makes digests collide.
var digestBits = ^uint32(0)

// setDigests gives v and all that is in it a digest, and returns v's. What is
// hidden adds nothing to the value around it.
func setDigests(v value) uint64 {
	switch v.hiding {
	case wholly:
		return 0
	case allButType:
		v.digest = uint32(v.jsonType())
		return uint64(v.digest)
	}
	var sum uint64 // a sum, since order does not count
	switch v.kind {
	case literal, opaque:
		sum = maphash.Bytes(seed, v.content())
	case number:
		sum = maphash.Bytes(seed, exact(v.written()))
	case document, array, sequence, bag:
		for part := range v.parts() {
			sum += setDigests(part)
		}
	case key: // here order does count (B5)
		for part := range v.parts() {
			sum = mix(sum, setDigests(part))
		}
	case object, form:
		for name, member := range v.members() {
			if member.hiding != wholly {
				sum += mix(maphash.Bytes(seed, name), setDigests(member))
			}
		}
	}
	digest := mix(uint64(v.kind), sum)
	v.digest = uint32(digest) & digestBits
	return digest
}

// writtenAlike is the other short cut: the same text needs no closer look. Only
// short texts are tried, as each level of nesting would try them again.
func writtenAlike(b, c value) bool {
	return b.end-b.start < 1024 && !b.holdsHidden && !c.holdsHidden && bytes.Equal(b.written(), c.written())
}

func mix(a, b uint64) uint64 { return maphash.Comparable(seed, [2]uint64{a, b}) }
