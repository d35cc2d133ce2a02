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
}

// A span locates an id in the record.
type span struct{ start, end int }

// seed is random so that no record can be built to fill one chain of slots.
// It has no bearing on any result.
var seed = maphash.MakeSeed()

// smallestEntry is the least room that two more ids take in a record.
const smallestEntry = len(`{"from":"","kind":"read","to":""},`)

// idText returns an id as the record spells it.
func (r *record) idText(n id) text {
	s := r.ids.spans[n]
	return r.data[s.start:s.end]
}

// readID reads a node's id. The result has no meaning once A8 or an earlier
// rule has failed, as nothing that follows from ids could then be the refusal.
func (r *record) readID(what string) id {
	if !r.expect('"', what) {
		return 0
	}
	start := r.pos + 1
	spelling := r.string()
	if r.failed(ruleOrder) {
		return 0
	}
	if len(r.ids.spans) == cap(r.ids.spans) {
		r.growIDs()
	}
	slot := r.slotOf(spelling)
	if *slot == 0 {
		r.ids.spans = append(r.ids.spans, span{start, start + len(spelling)})
		r.ids.sides = append(r.ids.sides, 0)
		*slot = id(len(r.ids.spans))
	}
	return *slot - 1
}

// slotOf returns the slot that holds an id, or the free one where it belongs.
func (r *record) slotOf(spelling text) *id {
	slots := r.ids.slots
	i, _ := bits.Mul64(maphash.Bytes(seed, spelling), uint64(len(slots))) // the hash, scaled to the slots
	for slots[i] != 0 && !bytes.Equal(r.idText(slots[i]-1), spelling) {
		if i++; i == uint64(len(slots)) {
			i = 0
		}
	}
	return &slots[i]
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
	for n := range id(have) {
		*r.slotOf(r.idText(n)) = n + 1
	}
}
