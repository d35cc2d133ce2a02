package audit

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"slices"

	"github.com/conform/conform/internal/display"
	"github.com/conform/conform/internal/records/archive"
)

// A splitter queues the lines of one file of JSON Lines.
type splitter struct {
	*evidence
	reader  *bufio.Reader
	size    int64
	withOwn bool // the auditor's bare hashes are for these lines
	line    int
	blanks  int // just before this line

	// Lines wait here, since the pairing of one with its hash looks at the next.
	pending     []*record
	pendingSize int
	settled     bool // it is known which evidence is of the whole file
}

func readerOf(s *archive.Stored, size int64) *bufio.Reader {
	return bufio.NewReaderSize(io.LimitReader(s.Content(), size), int(min(size+1, 64<<10)))
}

// looksLikeLines tells JSON Lines from one record where no name does: an object
// fills the first line and another follows, or a later line starts as only a
// record does. So damage to one line hides no other, while a record that was
// indented or given a final newline stays one record, and fails as such.
func looksLikeLines(s *archive.Stored, size int64) bool {
	reader := readerOf(s, size)
	for passed := 0; ; {
		last, err := skipLine(reader)
		if err != nil {
			return false
		}
		if last != 0 {
			passed++
		}
		next, _ := reader.Peek(32)
		if passed == 1 && last == '}' && bytes.HasPrefix(bytes.TrimLeft(next, "\r\n"), []byte("{")) || passed > 0 && archive.StartsRecord(next) {
			return true
		}
	}
}

// isOneLine reports whether the content is a line with its end, and no more.
func isOneLine(s *archive.Stored, size int64) bool {
	reader := readerOf(s, size)
	_, err := skipLine(reader)
	rest, _ := reader.Peek(1)
	return err == nil && len(rest) == 0
}

// skipLine returns the last byte of a line that is not whitespace, or 0.
func skipLine(reader *bufio.Reader) (last byte, err error) {
	for err = bufio.ErrBufferFull; err == bufio.ErrBufferFull; {
		var piece []byte
		piece, err = reader.ReadSlice('\n')
		if piece := bytes.TrimSpace(piece); len(piece) > 0 {
			last = max(piece[len(piece)-1], 1) // a line of NULs is not blank
		}
	}
	return last, err
}

// addLines queues the first size bytes of s, and closes it. If damage is not
// nil, it says why there are no more.
func (r *run) addLines(f *archive.File, s *archive.Stored, size int64, damage error) {
	defer s.Close()
	sp := &splitter{evidence: r.gather(f, s), reader: readerOf(s, size), size: size}
	defer sp.close()
	sp.withOwn = r.usesOwn(f) || r.own.left() > 0 && len(f.Listings) > 0
	sp.coverNamed()
	head, _ := sp.reader.Peek(2)
	if isUTF16(head) {
		r.queue.addResult(sp.failure(0, "the file was saved as UTF-16, but records are UTF-8; convert it back to check its lines"))
		return
	}
	if err := sp.split(damage != nil); err != nil {
		damage = err
	}
	sp.release(len(sp.pending), true)
	// Blank lines at the end are no records. If one was, its hash or signature is now surplus.
	if damage != nil {
		r.queue.addResult(r.unread(f, damage))
	} else if sp.line == sp.blanks && !sp.isIdleRotation() {
		r.queue.addResult(sp.failure(0, "the file is empty: it holds no record"))
	}
	lostOwn := 0
	if sp.withOwn {
		for result := range skippedEntries(r.own) {
			r.queue.addResult(result)
			lostOwn++
		}
	}
	r.lostAtEnd = sp.losses(lostOwn, r.queue.addResult) - lostOwn
}

// isIdleRotation reports whether an empty file is a log that was rotated with
// nothing in it, as logrotate does by default, and was hashed or signed so.
func (sp *splitter) isIdleRotation() bool {
	if archive.BeforeRotation(sp.file.Path) == sp.file.Path {
		return false
	}
	sp.settle(&record{}, false)
	return sp.fault.OK() && sp.cover.OK() && (sp.cover.Kind != "" || sp.cover.signer != nil) &&
		(len(sp.Signers) == 0 || sp.cover.signer != nil) && (sp.Sums == "" || sp.cover.own)
}

func isUTF16(head []byte) bool {
	return slices.Contains([]string{"\xff\xfe", "\xfe\xff", "{\x00", "\x00{"}, string(head))
}

func (sp *splitter) split(damaged bool) error {
	for !sp.queue.stopped() {
		data, err := sp.readLine()
		if err != nil && err != io.EOF {
			return err
		}
		if err == io.EOF && (len(data) == 0 || damaged) {
			break
		}
		if body, ended := bytes.CutSuffix(data, []byte("\n")); ended {
			data = bytes.TrimSuffix(body, []byte("\r"))
		}
		if len(data) == 0 {
			sp.line, sp.blanks = sp.line+1, sp.blanks+1
		} else {
			sp.add(data)
		}
	}
	return nil
}

// readLine returns a line of any length, with its end.
func (sp *splitter) readLine() ([]byte, error) {
	var pieces [][]byte
	for size, alone := 0, false; ; {
		piece, err := sp.reader.ReadSlice('\n')
		if err != bufio.ErrBufferFull {
			return slices.Concat(append(pieces, piece)...), err
		}
		pieces = append(pieces, slices.Clone(piece))
		size += len(piece)
		if err := sp.afford(int64(size), int64(size+size/2)); err != nil { // the pieces are freed before it is checked
			return nil, err
		}
		if size > budget/4 && !alone {
			sp.queue.drain()
			alone = true
		}
	}
}

// lookAhead is how many lines are paired with their signatures at a time.
const lookAhead = 64

func (sp *splitter) add(data []byte) {
	sp.line++
	rec := sp.newRecord()
	rec.data, rec.line, rec.blanksBefore = data, sp.line, sp.blanks
	sp.blanks = 0
	sp.pending, sp.pendingSize = append(sp.pending, rec), sp.pendingSize+len(data)
	switch {
	case len(data) > budget/4: // too large to keep while the next is read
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
		if !l.keyed || !l.isSingle() || first.data != nil && l.fits(0, first) {
			return false
		}
		if !sp.coverIfSigned(l.at(0), sp.size) {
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
	return sp.cover.OK() && (sp.cover.Kind != "" || sp.cover.signer != nil) ||
		slices.ContainsFunc(lists, func(l orderedList) bool { return l.fits(l.position().expected(), rec) })
}

// addBlanks fails the blank lines before rec, which may each have been a record.
func (sp *splitter) addBlanks(rec *record, lists []orderedList) {
	for _, l := range lists {
		l.position().strays += rec.blanksBefore
	}
	message := fmt.Sprintf("%s where a record should be, and no hash or signature shows that none was lost", display.Count(rec.blanksBefore, "blank line"))
	sp.queue.addResult(sp.failure(rec.line-rec.blanksBefore, message))
}

func (sp *splitter) failure(line int, message string) *Result {
	f := sp.file
	if c := sp.cover; !c.OK() {
		message += "; " + c.Message
	}
	return &Result{Path: f.Path, Line: line, Source: firstSource(f), Failure: Failure{Code: notJSON, Rule: "A1", Message: message}, judged: true}
}
