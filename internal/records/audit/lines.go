package audit

import (
	"bufio"
	"bytes"
	"io"
	"slices"

	"github.com/conform/conform/internal/files"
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
	sp := &splitter{evidence: r.gatherForRecords(f, s), reader: readerOf(s, size), size: size}
	defer sp.close()
	sp.withOwn = r.usesOwn(f) || r.own.left() > 0 && isInOwnList(f)
	sp.coverNamed()
	head, _ := sp.reader.Peek(4)
	if encoding := files.Encoding(head); encoding == files.UTF16 {
		r.queue.addResult(sp.failure(0, "the file was saved as "+encoding+", but records are UTF-8; convert it back to check its lines"))
		return
	}
	if err := sp.split(damage != nil); err != nil {
		damage = err
	}
	sp.release(len(sp.pending), true)
	// Blank lines at the end are no records. If one was, its hash or signature is now surplus.
	if damage != nil {
		r.queue.addResult(r.unread(f, damage))
		sp.bare = nil // what could not be read is not known to be lost
		sp.close()
		sp.signatures = nil
	} else if sp.line == sp.blanks {
		sp.addEmpty()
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

// addEmpty fails an empty file, unless it is a log that was rotated with nothing
// in it, as logrotate does by default, and was hashed or signed so.
func (sp *splitter) addEmpty() {
	if archive.BeforeRotation(sp.file.Path) != sp.file.Path {
		sp.settle(&record{}, false)
		if f := sp.wantOfKey(sp.cover.unchecked); !f.OK() {
			sp.queue.addResult(&Result{Path: sp.file.Path, Failure: f, Unchecked: true})
			return
		}
		if sp.fault.OK() && sp.cover.proves() && (len(sp.Signers) == 0 || len(sp.cover.signings) > 0) && (len(sp.Sums) == 0 || sp.cover.own) {
			return
		}
	}
	sp.queue.addResult(sp.failure(0, "the file is empty: it holds no record"))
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
		if size > queueBudget/4 && !alone {
			sp.queue.drain()
			alone = true
		}
	}
}

func (sp *splitter) failure(line int, message string) *Result {
	f := sp.file
	if c := sp.cover; !c.OK() {
		message += "; " + c.Message
	}
	return &Result{Path: f.Path, Line: line, Source: firstSource(f), Failure: Failure{Code: notJSON, Rule: "A1", Message: message}, judged: true}
}
