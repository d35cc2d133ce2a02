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
	keyOf := func(r *record) int32 {
		if h.keys.Values[r.key] == nil {
			return none
		}
		return int32(r.key)
	}
	var current *record              // the first record of the series' own key
	retiredBy := map[int16]*record{} // the first record of the key that took over
	for before, r := range s.changes(keyOf) {
		if current == nil {
			current = before
		}
		key, own, successor := h.keys.Values[r.key], h.keys.Values[current.key], retiredBy[r.key]
		at, _ := slices.BinarySearchFunc(s.records, r, compareRecords)
		length := s.turnLength(at, r.key)
		resumed := s.turnLength(at+length, current.key)
		isInterruption := resumed >= 2*length && at+resumed >= 4*length
		turn := fmt.Sprintf("%s of %s", display.Count(length, "record"), window{r.start, s.records[at+length-1].end})

		var message string
		switch {
		case r.key == current.key:
			continue
		case successor != nil && h.Keyring.Check(key, successor.start.time()).OK():
			message = fmt.Sprintf("%s signs again: %s, though %s took over at %s", key.File, turn, h.keys.Values[successor.key].File, successor.start)
		case successor == nil && isInterruption && h.Keyring.Check(own, r.start.time()).OK():
			message = fmt.Sprintf("%s signs out of turn: %s, amid those of %s", key.File, turn, own.File)
		default: // it takes over
			delete(retiredBy, r.key)
			retiredBy[current.key], current = r, r
			continue
		}
		if !yield(s.finding(KeyReturned, r.window, func() string { return message }, before.source, r.source)) {
			return
		}
	}
}

// turnLength counts the records in a row that a key signed, from some position on.
func (s *Series) turnLength(from int, key int16) (n int) {
	for from+n < len(s.records) && s.records[from+n].key == key {
		n++
	}
	return n
}
