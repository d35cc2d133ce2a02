package verifier

import (
	"bytes"
	"hash/maphash"
	"math/bits"
)

// An id is the number that an idTable gives a node's id.
type id uint32

// A side says in which graphs an id was met.
type side uint8

const (
	declared side = 1 << iota
	observed
	listed // among an envelope's nodes

	both = declared | observed
)

// An idTable numbers the distinct ids of a record. It is a hash table with
// linear probing that points into the record: a map would take
// several times the size of a record whose ids are all distinct.
type idTable struct {
	spans []span // by id
	sides []side // by id
	slots []id   // an id plus one, or 0 if free
	near  []byte // copies of the first ids; see keep
}

// A span locates an id, with its quotes, in the record. Offsets past the
// record's end go on into near.
type span struct{ start, end int }

// seed is random so that no record can be built to fill one chain of slots.
// It has no bearing on any result.
var seed = maphash.MakeSeed()

// smallestEntry is the least room that two more ids take in a record.
const smallestEntry = len(`{"from":"","kind":"read","to":""},`)

// nearShare keeps the copies of ids to this fraction of the record's size.
const nearShare = 32

// idText returns an id as the record spells it.
func (r *record) idText(n id) text {
	quoted := r.quotedID(n)
	return quoted[1 : len(quoted)-1]
}

func (r *record) quotedID(n id) []byte {
	s, size := r.ids.spans[n], len(r.data)
	if s.start >= size {
		return r.ids.near[s.start-size : s.end-size]
	}
	return r.data[s.start:s.end]
}

// keep returns a span for the id at start, which has just been read. While
// there is room the id is copied: side by side, ids stay in the processor's
// cache, which they do not when scattered over a large record.
func (r *record) keep(start int) span {
	quoted, near := r.data[start:r.pos], r.ids.near
	if len(quoted) > cap(near)-len(near) {
		return span{start, r.pos}
	}
	r.ids.near = append(near, quoted...)
	return span{len(r.data) + len(near), len(r.data) + len(r.ids.near)}
}

// readID reads a node's id. The result has no meaning once A8 or an earlier
// rule has failed, as nothing that follows from ids could then be the refusal.
func (r *record) readID(what string) id {
	if !r.expect('"', what) {
		return 0
	}
	if r.failed(ruleOrder) {
		r.string()
		return 0
	}
	if len(r.ids.spans) == cap(r.ids.spans) {
		r.growIDs()
	}
	// Most ids were met before, and the same bytes need no second check.
	start := r.pos + 1
	size := max(bytes.IndexByte(r.data[start:], '"'), 0)
	slot := r.slotOf(r.data[start : start+size])
	if *slot != 0 && size > 0 {
		r.pos = start + size + 1
		return *slot - 1
	}
	spelling := r.string()
	if spelling == nil {
		return 0
	}
	if len(spelling) != size { // that quote was an escaped one
		slot = r.slotOf(spelling)
	}
	if *slot == 0 {
		r.ids.spans = append(r.ids.spans, r.keep(start-1))
		r.ids.sides = append(r.ids.sides, 0)
		*slot = id(len(r.ids.spans))
	}
	return *slot - 1
}

// readFrom is readID for a from, which sorting makes the same as the last one
// more often than not.
func (r *record) readFrom() id {
	if int(r.lastFrom) < len(r.ids.spans) && !r.failed(ruleOrder) {
		if quoted := r.quotedID(r.lastFrom); bytes.HasPrefix(r.data[r.pos:], quoted) {
			r.pos += len(quoted)
			return r.lastFrom
		}
	}
	r.lastFrom = r.readID(`an edge's "from"`)
	return r.lastFrom
}

// slotOf returns the slot that holds an id, or the free one where it belongs.
func (r *record) slotOf(spelling text) *id {
	slots := r.ids.slots
	i := r.firstSlot(spelling)
	for slots[i] != 0 && !bytes.Equal(r.idText(slots[i]-1), spelling) {
		if i++; i == uint64(len(slots)) {
			i = 0
		}
	}
	return &slots[i]
}

// firstSlot returns an id's hash, scaled to the number of slots.
func (r *record) firstSlot(spelling text) uint64 {
	i, _ := bits.Mul64(maphash.Bytes(seed, spelling), uint64(len(r.ids.slots)))
	return i
}

// growIDs makes room. Its steps are large and end at the most ids that the
// record can hold, so that outgrown tables add little to the memory used.
func (r *record) growIDs() {
	const step, least = 16, 32
	have := len(r.ids.spans)
	room := have + 2*((len(r.data)-r.pos)/smallestEntry+1)
	for room/step > max(2*have, least) {
		room /= step
	}
	r.ids.spans = append(make([]span, 0, room), r.ids.spans...)
	r.ids.sides = append(make([]side, 0, room), r.ids.sides...)
	r.ids.slots = make([]id, room+room/3+1)
	if r.ids.near == nil {
		r.ids.near = make([]byte, 0, len(r.data)/nearShare)
	}
	for n := range id(have) {
		*r.slotOf(r.idText(n)) = n + 1
	}
}
