package audit

import (
	"cmp"
	"io"
	"slices"

	"github.com/conform/conform/internal/budget"
	"github.com/conform/conform/internal/records/archive"
)

// addFile queues the records of f.
func (r *run) addFile(f *archive.File) {
	layout := archive.LayoutOf(f.Path)
	if layout == archive.Single && r.own == nil { // then no file depends on those before it
		r.queue.addFile(func(results []*Result) []*Result {
			s, size, err := r.open(f)
			if err == nil && r.holdsNoRecord(f, s) {
				s.Close()
				return r.checkOther(results, f, nil)
			}
			return r.judgeFile(results, f, nil, s, size, err)
		})
		return
	}
	s, size, err := r.open(f)
	if err == nil && r.holdsNoRecord(f, s) {
		s.Close()
		r.addOther(f)
		return
	}
	if layout == archive.Unknown && s != nil && (r.Lines || r.usesOwn(f) && r.own.left() > 1 || looksLikeLines(s, size) || archive.IsLog(f.Path) && isOneLine(s, size)) {
		layout = archive.Lines
	}
	if layout == archive.Lines && s != nil {
		r.addLines(f, s, size, err)
		return
	}
	own := r.takeOwn(f)
	r.queue.addFile(func(results []*Result) []*Result { return r.judgeFile(results, f, own, s, size, err) })
	r.queue.flush() // so that few files are open at a time
}

// holdsNoRecord reports whether a file that might have held records is plainly something else.
func (r *run) holdsNoRecord(f *archive.File, s *archive.Stored) bool {
	return !f.IsAlone && f.Pair == nil && (s.IsOtherJSON() && !r.mayBeWrapper(s) || isPlainGraph(f, s))
}

// usesOwn reports whether f's records must have bare hashes of the auditor's.
func (r *run) usesOwn(f *archive.File) bool {
	return r.own != nil && !isInOwnList(f) && !r.coverOfContainer(f).own
}

func isInOwnList(f *archive.File) bool {
	return slices.ContainsFunc(f.Listings, func(l *archive.Listing) bool { return l.List.IsOwn })
}

// takeOwn takes the auditor's bare hash for a file of one record.
func (r *run) takeOwn(f *archive.File) (own *record) {
	if r.usesOwn(f) {
		own = new(record)
		assignNext(r.own, own)
		r.lostAtEnd = 0
	}
	return own
}

// open returns a file and the size of its content. A file comes with an error
// too if it is gzip that can be read only as far as that size.
func (r *run) open(f *archive.File) (*archive.Stored, int64, error) {
	s, err := f.Open()
	if err != nil {
		return nil, 0, err
	}
	size, err := s.Measure()
	if size > r.MaxBytes {
		s.Close()
		return nil, 0, err
	}
	return s, size, err
}

// afford refuses a record of size bytes, if it cannot be checked in the memory
// there is while held bytes are taken to read it.
func (r *run) afford(size, held int64) error {
	need := held + size/2 + size*r.InspectCost // the verifier's tables seldom reach half of a record
	if r.RecordAt != "" {
		need += 2 * size // a string is copied as it is unescaped
	}
	return budget.Check("the record", need)
}

func (r *run) unread(f *archive.File, err error) *Result {
	return &Result{Path: f.Path, Source: firstSource(f), Failure: r.cannotRead(f.Path, "", err)}
}

// judgeFile judges a file of one record, given what open returned, and closes it.
func (r *run) judgeFile(results []*Result, f *archive.File, own *record, s *archive.Stored, size int64, err error) []*Result {
	if s != nil {
		defer s.Close()
	}
	if err := cmp.Or(err, r.afford(size, size)); err != nil {
		return append(results, r.unread(f, err))
	}
	e := r.gatherForRecords(f, s)
	defer e.close()
	if s.Gzip || r.RecordAt != "" {
		e.coverNamed()
	}
	if s.Gzip {
		e.signatures = slices.DeleteFunc(e.signatures, func(l *signatureList) bool {
			if !l.keyed || !l.isSingle() || !e.coverIfSigned(l.at(0), 0) {
				return false
			}
			l.Close()
			return true
		})
	}
	rec := e.newRecord()
	if own != nil {
		rec.claims = append(rec.claims, own.claims...)
		rec.fail(own.fault)
	}
	for _, l := range e.lists() {
		assignNext(l, rec)
	}
	if s.Gzip { // a bare hash may be of the file as stored
		rec.claims = slices.DeleteFunc(rec.claims, func(c claim) bool {
			ofFile := c.MatchesAll(s.Raw())
			if ofFile {
				e.cover.addHash(c, OfFile)
			}
			return ofFile
		})
	}

	defer r.queue.reserve(size)()
	rec.data = make([]byte, size)
	if _, err := io.ReadFull(s.Content(), rec.data); err != nil {
		return append(results, r.unread(f, err))
	}
	results = append(results, r.judge(rec))
	e.losses(0, func(lost *Result) { results = append(results, lost) })
	return results
}
