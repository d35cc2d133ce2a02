package audit

import "iter"

// This file pairs the lines of a log with a list of hashes or signatures, so
// that one lost, added or changed line is one failure.
//
// It only chooses which entry a line is held against. The line is still judged
// by that entry afterwards, and every entry that no line took is reported, so a
// poor choice can add failures but never hide one.

// An orderedList has a hash or signature for each record, in their order.
type orderedList interface {
	position() *cursor
	has(i int) bool
	// fits reports whether there is an entry i, and it is rec's.
	fits(i int, rec *record) bool
	// search returns rec's entry, wherever that is, or -1.
	search(rec *record) int
	// give adds entry i to rec's evidence, or a fault if the list is over.
	give(i int, rec *record)
	// lost returns the failure for an entry that has no record.
	lost(i int) *Result
}

// A cursor is how far a list has been paired with records.
type cursor struct {
	next    int // the entry after the last one that was found in order
	strays  int // the records since then, each of which may have replaced an entry
	skipped []skippedEntry
	moved   map[int]bool // the entries whose records were found out of order
}

type skippedEntry struct {
	index  int
	result *Result
}

func (c *cursor) position() *cursor { return c }

// expected is the next record's entry, if nothing was lost or added.
func (c *cursor) expected() int { return c.next + c.strays }

// assignNext gives rec the expected entry, fit or not.
func assignNext(l orderedList, rec *record) {
	c := l.position()
	l.give(c.expected(), rec)
	c.next, c.strays = c.expected()+1, 0
}

// align gives rec its own entry if that keeps the order, and otherwise the
// expected one, which will fail. following is the line after rec, or nil.
func align(l orderedList, rec, following *record) {
	c := l.position()
	expected := c.expected()
	at := expected
	if !l.fits(at, rec) {
		at = l.search(rec)
	}
	// Were the lines up to this one lost, or did this one come early? The next line tells.
	early := at > expected && following != nil &&
		(l.fits(c.next, following) || l.fits(expected, following) || at > expected+1 && l.fits(expected+1, following))
	if at < c.next || early {
		if at >= 0 {
			if c.moved == nil {
				c.moved = map[int]bool{}
			}
			c.moved[at] = true
		}
		l.give(expected, rec)
		c.strays++
		return
	}
	for i := expected; i < at; i++ {
		c.skipped = append(c.skipped, skippedEntry{i, l.lost(i)})
	}
	l.give(at, rec)
	c.next, c.strays = at+1, 0
}

// skippedEntries yields a failure for each entry that was passed by, and forgets them.
func skippedEntries(l orderedList) iter.Seq[*Result] {
	return func(yield func(*Result) bool) {
		c := l.position()
		skipped := c.skipped
		c.next, c.strays, c.skipped = c.expected(), 0, nil
		for _, e := range skipped {
			if !c.moved[e.index] && !yield(e.result) {
				return
			}
		}
	}
}

// lostEntries yields a failure for each entry that no record took, once all have come.
func lostEntries(l orderedList) iter.Seq[*Result] {
	return func(yield func(*Result) bool) {
		for result := range skippedEntries(l) {
			if !yield(result) {
				return
			}
		}
		for c := l.position(); l.has(c.next); c.next++ {
			if !c.moved[c.next] && !yield(l.lost(c.next)) {
				return
			}
		}
	}
}
