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
	*run
	*evidence
	stored *archive.Stored
	reader *bufio.Reader
	lists  []*hashList // the file's, and the auditor's
	line   int
	blanks int // just before this line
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
		if passed == 1 && last == '}' && bytes.HasPrefix(bytes.TrimLeft(next, "\r\n"), []byte("{")) || passed > 0 && startsRecord(next) {
			return true
		}
	}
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

// startsRecord knows the first member of each kind and version of record.
func startsRecord(line []byte) bool {
	return slices.ContainsFunc([]string{`{"algorithm":`, `{"classes":`, `{"schema_version":`}, func(start string) bool {
		return bytes.HasPrefix(line, []byte(start))
	})
}

// addLines queues the first size bytes of s, and closes it. If damage is not
// nil, it says why there are no more.
func (r *run) addLines(f *archive.File, s *archive.Stored, size int64, damage error) {
	defer s.Close()
	sp := &splitter{run: r, evidence: r.gather(f, s, true), stored: s, reader: readerOf(s, size)}
	defer sp.close()
	sp.lists = sp.bare
	if r.own.left() > 0 || r.own != nil && len(f.Listings) == 0 {
		sp.lists = append(slices.Clip(sp.bare), r.own)
	}
	head, _ := sp.reader.Peek(2)
	if isUTF16(head) {
		r.queue.addResult(sp.failure(0, "the file was saved as UTF-16, but records are UTF-8; convert it back to check its lines"))
		return
	}
	if err := sp.split(damage != nil); err != nil {
		damage = err
	}
	// Blank lines at the end are no records. If one was, its hash or signature is now surplus.
	if damage != nil {
		r.queue.addResult(r.unread(f, damage))
	} else if sp.line == sp.blanks {
		r.queue.addResult(sp.failure(0, "the file is empty: it holds no record"))
	}
	for surplus := range sp.surplus {
		r.queue.addResult(surplus)
	}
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
		if size > budget/4 && !alone {
			sp.queue.drain()
			alone = true
		}
	}
}

func (sp *splitter) add(data []byte) {
	if sp.blanks > 0 && !sp.blanksAreExtra(data) {
		sp.skip(sp.blanks)
		message := fmt.Sprintf("%s where a record should be, and no hash or signature shows that none was lost", display.Count(sp.blanks, "blank line"))
		sp.queue.addResult(sp.failure(sp.line-sp.blanks+1, message))
	}
	sp.line, sp.blanks = sp.line+1, 0
	rec := sp.next()
	if len(sp.lists) > len(sp.bare) {
		sp.own.assign(rec)
	}
	rec.data, rec.line = data, sp.line
	rec.ofFile = sp.line == 1 && mistakenForFile(sp.stored, rec.claims)
	size := len(data)
	for _, s := range rec.signatures {
		size += len(s.text)
	}
	sp.queue.addLine(size, func(results []*Result) []*Result { return append(results, sp.judge(rec)) })
}

// skip passes over the hashes and signatures of n records.
func (sp *splitter) skip(n int) {
	for _, l := range sp.lists {
		l.skip(n)
	}
	for _, l := range sp.signatures {
		for range n {
			l.next()
		}
	}
}

// blanksAreExtra reports whether the blank lines before a record replaced none:
// the whole file's hash holds, or the next hash or signature is that record's.
func (sp *splitter) blanksAreExtra(record []byte) bool {
	whole := sp.shared.cover
	return whole.OK() && whole.Source != (Source{}) ||
		slices.ContainsFunc(sp.lists, func(l *hashList) bool { return l.left() > 0 && l.peek().Matches(record) }) ||
		slices.ContainsFunc(sp.signatures, func(l *signatureList) bool {
			s, ok := l.peek()
			return ok && sp.signs(s, record)
		})
}

func (sp *splitter) failure(line int, message string) *Result {
	f := sp.shared.file
	if c := sp.shared.cover; !c.OK() {
		message += "; " + c.Message
	}
	return &Result{Path: f.Path, Line: line, Source: firstSource(f), Failure: Failure{Code: notJSON, Rule: "A1", Message: message}, judged: true}
}
