package audit

import (
	"fmt"
	"slices"

	"github.com/conform/conform/internal/display"
	"github.com/conform/conform/internal/records/archive"
)

// This file gives each line of a log its evidence, and queues it.

// lookAhead is how many lines are paired with their signatures at a time.
const lookAhead = 64

func (sp *splitter) add(data []byte) {
	sp.line++
	rec := sp.newRecord()
	rec.data, rec.line, rec.blanksBefore = data, sp.line, sp.blanks
	sp.blanks = 0
	sp.pending, sp.pendingSize = append(sp.pending, rec), sp.pendingSize+len(data)
	switch {
	case len(data) > queueBudget/4: // too large to keep while the next is read
		sp.release(len(sp.pending), false)
	case len(sp.pending) > lookAhead || len(sp.pending) > 1 && sp.pendingSize > batchBytes:
		sp.release(len(sp.pending)-1, false)
	}
}

// release pairs the first n pending lines with their evidence, and queues them.
func (sp *splitter) release(n int, atEnd bool) {
	if n == 0 {
		return
	}
	if sp.withOwn || len(sp.bare)+len(sp.signatures) > 0 {
		for _, rec := range sp.pending {
			sp.unwrap(rec)
		}
	}
	sp.settle(sp.pending[0], len(sp.pending) > 1 || !atEnd)
	lists := sp.lists()
	if sp.withOwn {
		lists = slices.Insert(lists, 0, orderedList(sp.own))
	}
	inStep := make([]bool, len(lists))
	for i, l := range lists {
		inStep[i] = sp.isInStep(l, n, atEnd)
	}
	for i, rec := range sp.pending[:n] {
		if rec.blanksBefore > 0 && !sp.blanksAreExtra(rec, lists) {
			sp.addBlanks(rec, lists)
		}
		var following *record
		if i+1 < len(sp.pending) {
			following = sp.pending[i+1]
		}
		for j, l := range lists {
			if inStep[j] {
				assignNext(l, rec)
			} else {
				align(l, rec, following)
			}
		}
		sp.queueRecord(rec)
	}
	sp.pending, sp.pendingSize = slices.Delete(sp.pending, 0, n), 0
	for _, rec := range sp.pending {
		sp.pendingSize += len(rec.data)
	}
}

func (sp *splitter) queueRecord(rec *record) {
	size := len(rec.data) + len(rec.wrapper)
	for _, s := range rec.signatures {
		size += len(s.text)
	}
	sp.queue.addLine(size, func(results []*Result) []*Result { return append(results, sp.judge(rec)) })
}

// isInStep reports whether the next n lines can take the next n signatures
// untried. Trying each would be done on one core, and then again by the jobs.
func (sp *splitter) isInStep(list orderedList, n int, atEnd bool) bool {
	l, ok := list.(*signatureList)
	if !ok || !l.keyed {
		return ok
	}
	if l.strays > 0 || slices.ContainsFunc(sp.pending[:n], func(rec *record) bool { return rec.blanksBefore > 0 }) {
		return false
	}
	last := l.next + n - 1
	return atEnd && l.has(last) && !l.has(last+1) || l.fits(last, sp.pending[n-1])
}

// settle finds, at the first record, the bare hashes and the signatures that
// are of the whole file instead. If there are more records, a lone one that is
// not the first's can be nothing else.
func (sp *splitter) settle(first *record, more bool) {
	if sp.settled {
		return
	}
	sp.settled = true
	ofFile := func(l *hashList) bool {
		if l.left() == 0 || first.data != nil && l.fits(l.next, first) {
			return false
		}
		if c := l.claim(l.next); !sp.coverIfOfFile(c) {
			if len(l.entries) > 1 || !more {
				return false
			}
			actual, _ := archive.Digest(c.Algorithm(), sp.stored.Raw())
			sp.cover.refute(c.Source, fileMismatch(sp.stored, c, actual))
		}
		l.take()
		return true
	}
	sp.withOwn = sp.withOwn && !ofFile(sp.own)
	sp.bare = slices.DeleteFunc(sp.bare, func(l *hashList) bool { return len(l.entries) == 1 && ofFile(l) })
	sp.signatures = slices.DeleteFunc(sp.signatures, func(l *signatureList) bool {
		if !l.isSingle() || first.data != nil && l.fits(0, first) {
			return false
		}
		if l.keyed && !sp.coverIfSigned(l.at(0), sp.size) {
			if !more {
				return false
			}
			sp.refuteSignature(l.at(0), "the whole file, or of its first line,")
		}
		l.Close()
		return true
	})
}

// blanksAreExtra reports whether the blank lines before a record replaced none:
// the whole file is proven, or the next hash or signature is that record's.
func (sp *splitter) blanksAreExtra(rec *record, lists []orderedList) bool {
	return sp.cover.proves() || slices.ContainsFunc(lists, func(l orderedList) bool { return l.fits(l.position().expected(), rec) })
}

// addBlanks fails the blank lines before rec, which may each have been a record.
func (sp *splitter) addBlanks(rec *record, lists []orderedList) {
	for _, l := range lists {
		l.position().strays += rec.blanksBefore
	}
	message := fmt.Sprintf("%s where a record should be, and no hash or signature shows that none was lost", display.Count(rec.blanksBefore, "blank line"))
	sp.queue.addResult(sp.failure(rec.line-rec.blanksBefore, message))
}
