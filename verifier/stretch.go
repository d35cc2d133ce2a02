package verifier

import (
	"bytes"
	"cmp"

	"github.com/conform/conform/internal/versions"
)

// Most of a large record is stretches of entries with one from, whose to has
// been met before. This file takes those in bulk. It only ever accepts: at
// anything else it stops, and leaves that entry to readEntry to judge.

const longestStretch = 32

// A candidate is an entry that has the right bytes up to its to.
type candidate struct {
	to   text
	kind uint8
	slot uint64 // where the search for to starts
	end  int    // the offset after the entry
}

// kindLeads holds the bytes from each kind up to the text of to.
var kindLeads = func() (leads []string) {
	for _, kind := range versions.EdgeKinds {
		leads = append(leads, kind+`","to":"`)
	}
	return leads
}()

// readStretch reads on after the last label, a faultless entry without signs at offset.
func (r *record) readStretch(offset int, of side) {
	last := r.labels[len(r.labels)-1]
	lead := r.data[offset:][:len(`{"from":`)+len(r.quotedID(last.from))+len(`,"kind":"`)]
	lastTo := r.idText(last.to)

	// It looks little further than it last got, so that little is scanned in vain.
	stretch := r.scanStretch(lead, r.stretch[:min(2*r.lastStretch+1, longestStretch)])
	// With many ids, looking one up waits on memory. Side by side, the waits overlap.
	var ids [longestStretch]id
	for i, c := range stretch {
		ids[i] = r.ids.slots[c.slot]
	}
	for i, c := range stretch {
		if ids[i] != 0 && !bytes.Equal(r.idText(ids[i]-1), c.to) {
			ids[i] = *r.slotOf(c.to)
		}
	}

	r.lastStretch = 0
	for i, c := range stretch {
		if ids[i] == 0 || cmp.Or(compareUTF16(lastTo, c.to), cmp.Compare(last.kind, c.kind)) >= 0 { // D7
			return
		}
		last, lastTo = label{last.from, ids[i] - 1, c.kind}, c.to
		r.labels = append(r.labels, last)
		r.ids.sides[last.to] |= of
		r.pos = c.end
		r.lastStretch++
	}
	r.lastStretch = longestStretch
}

// scanStretch fills room with the entries that follow and start with lead.
func (r *record) scanStretch(lead []byte, room []candidate) []candidate {
	rest := r.data[r.pos:]
	for i := range room {
		if len(rest) <= len(lead) || rest[0] != ',' || !bytes.Equal(rest[1:1+len(lead)], lead) {
			return room[:i]
		}
		rest = rest[1+len(lead):]
		kind := 0
		for kind < len(kindLeads) && !startsWith(rest, kindLeads[kind]) {
			kind++
		}
		if kind == len(kindLeads) {
			return room[:i]
		}
		rest = rest[len(kindLeads[kind]):]
		// If this quote is an escaped one, what is before it is no id, and will not be found.
		quote := bytes.IndexByte(rest, '"')
		if quote < 0 || !startsWith(rest[quote:], `"}`) {
			return room[:i]
		}
		to := rest[:quote]
		rest = rest[quote+len(`"}`):]
		room[i] = candidate{to, uint8(kind), r.firstSlot(to), len(r.data) - len(rest)}
	}
	return room
}

func startsWith(b []byte, prefix string) bool {
	return len(b) >= len(prefix) && b[0] == prefix[0] && string(b[:len(prefix)]) == prefix
}
