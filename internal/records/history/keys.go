package history

import (
	"fmt"
	"slices"

	"github.com/conform/conform/internal/display"
)

// returnedKeys yields each turn of a key that is not the series' own at the time.
//
// A key that is new to the series takes over, and retires the one before. So when
// A, B, A and B sign in turn, A has returned, and B has only carried on. But a key
// that merely interrupts another has not taken over, and is the one to name.
// Neither is told if the keyring's dates leave that very pause.
func (s *Series) returnedKeys(yield func(Finding) bool) {
	h := s.history
	if len(h.keys.Values) < 2 {
		return
	}
	keyOf := func(r *record) int32 {
		if h.keys.Values[r.key] == nil {
			return none
		}
		return int32(r.key)
	}
	signed := map[int16][]*record{}
	for _, r := range s.records {
		signed[r.key] = append(signed[r.key], r)
	}
	// around counts the records that a key signed before r, and from r on.
	around := func(key int16, r *record) (before, since int) {
		before, _ = slices.BinarySearchFunc(signed[key], r, compareRecords)
		return before, len(signed[key]) - before
	}

	var current *record              // the first record of the series' own key
	retiredBy := map[int16]*record{} // the first record of the key that took over
	for before, r := range s.changes(keyOf) {
		if current == nil {
			current = before
		}
		key, own, successor := h.keys.Values[r.key], h.keys.Values[current.key], retiredBy[r.key]
		ownBefore, ownSince := around(current.key, r)
		_, since := around(r.key, r)
		var message func() string
		switch {
		case r.key == current.key:
			continue
		case successor != nil && h.Keyring.Check(key, successor.start.time()).OK():
			message = func() string {
				return fmt.Sprintf("%s signs again: %s, though %s took over at %s", key.File, s.turnFrom(r), h.keys.Values[successor.key].File, successor.start)
			}
		case successor == nil && 2*since <= min(ownBefore, ownSince) && h.Keyring.Check(own, r.start.time()).OK():
			message = func() string {
				return fmt.Sprintf("%s signs out of turn: %s, amid those of %s", key.File, s.turnFrom(r), own.File)
			}
		default: // it takes over
			delete(retiredBy, r.key)
			retiredBy[current.key], current = r, r
			continue
		}
		if !yield(s.finding(KeyReturned, r.window, message, before.source, r.source)) {
			return
		}
	}
}

// turnFrom says how many records in a row have the key of first, and when.
func (s *Series) turnFrom(first *record) string {
	start, _ := slices.BinarySearchFunc(s.records, first, compareRecords)
	end := start
	for end < len(s.records) && s.records[end].key == first.key {
		end++
	}
	return fmt.Sprintf("%s of %s", display.Count(end-start, "record"), window{first.start, s.records[end-1].end})
}
