package audit

import (
	"io"
	"slices"

	"github.com/conform/conform/internal/records/archive"
)

// A positional list hands hashes or signatures to a file's records, one each.
type positional interface {
	assign(*record)
	surplus(yield func(*Result) bool)
}

// evidence is what one file's records are checked against.
type evidence struct {
	hashes
	signatures []*signatureList
	shared     record // what all of them have in common
}

// gather reads the evidence for f. The caller closes it.
func (r *run) gather(f *archive.File, s *archive.Stored, lines bool) *evidence {
	e := &evidence{hashes: r.hashesOf(f), shared: record{file: f}}
	e.signatures, e.shared.fault = r.signaturesOf(f)
	if !e.fault.OK() {
		e.shared.fault = e.fault
	}
	if s.Gzip || lines {
		e.shared.cover = r.coverOf(f.Path, s, &e.hashes)
	} else {
		e.shared.claims = slices.Clip(e.named)
	}
	return e
}

func (e *evidence) lists(yield func(positional) bool) {
	for _, l := range e.bare {
		if !yield(l) {
			return
		}
	}
	for _, l := range e.signatures {
		if !yield(l) {
			return
		}
	}
}

// next returns the file's next record, with its evidence but no bytes yet.
func (e *evidence) next() *record {
	rec := e.shared
	for d := range e.lists {
		d.assign(&rec)
	}
	return &rec
}

func (e *evidence) surplus(yield func(*Result) bool) {
	for _, result := range e.gone {
		if !yield(result) {
			return
		}
	}
	for d := range e.lists {
		for result := range d.surplus {
			if !yield(result) {
				return
			}
		}
	}
}

func (e *evidence) close() {
	for _, l := range e.signatures {
		l.Close()
	}
}

// addFile queues the records of f.
func (r *run) addFile(f *archive.File) {
	layout := archive.LayoutOf(f.Path)
	if layout == archive.Single && !f.Stream {
		own := r.takeOwn(f)
		r.queue.addFile(func(results []*Result) []*Result {
			s, size, err := r.open(f)
			return r.judgeFile(results, f, own, s, size, err)
		})
		return
	}
	s, size, err := r.open(f)
	if layout == archive.Unknown && s != nil && (r.Lines || r.own.left() > 1 && len(f.Listings) == 0 || looksLikeLines(s, size)) {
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

// takeOwn takes the auditor's bare hash for a file of one record.
func (r *run) takeOwn(f *archive.File) (own *record) {
	if r.own != nil && len(f.Listings) == 0 {
		own = new(record)
		r.own.assign(own)
	}
	return own
}

// open returns a file and the size of its content. A file comes with an error
// too if it is gzip that can be read only as far as that size.
func (r *run) open(f *archive.File) (*archive.Stored, int64, error) {
	s, err := r.opener.Open(f.Path, f.Stream)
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

func (r *run) unread(f *archive.File, err error) *Result {
	return &Result{Path: f.Path, Source: firstSource(f), Failure: r.cannotRead(f.Path, "", err)}
}

// judgeFile judges a file of one record, given what open returned, and closes it.
func (r *run) judgeFile(results []*Result, f *archive.File, own *record, s *archive.Stored, size int64, err error) []*Result {
	if s != nil {
		defer s.Close()
	}
	if err != nil {
		return append(results, r.unread(f, err))
	}
	e := r.gather(f, s, false)
	defer e.close()
	rec := e.next()
	if own != nil {
		rec.claims = append(rec.claims, own.claims...)
		if rec.fault.OK() {
			rec.fault = own.fault
		}
	}
	rec.ofFile = s.Gzip && mistakenForFile(s, rec.claims)

	defer r.queue.reserve(size)()
	rec.data = make([]byte, size)
	if _, err := io.ReadFull(s.Content(), rec.data); err != nil {
		return append(results, r.unread(f, err))
	}
	results = append(results, r.judge(rec))
	rec.data = nil
	return slices.AppendSeq(results, e.surplus)
}

// mistakenForFile reports whether a bare hash is that of the file as stored.
func mistakenForFile(s *archive.Stored, claims []claim) bool {
	return slices.ContainsFunc(claims, func(c claim) bool { return c.list != nil && c.list.coversFile(s) })
}

// addAttachment checks the hashes of a file that is no record, such as a
// signature that a sums file lists. Only a failure is a result.
func (r *run) addAttachment(f *archive.File) {
	r.queue.addFile(func(results []*Result) []*Result {
		s, err := r.opener.Open(f.Path, false)
		if err != nil {
			return append(results, r.unread(f, err))
		}
		defer s.Close()
		h := r.hashesOf(f)
		results = append(results, h.gone...)
		for _, l := range h.bare {
			for ; l.left() > 0; l.skip(1) {
				h.named = append(h.named, l.peek())
			}
		}
		c := cover{firstSource(f), h.fault}
		h.bare = nil
		if c.OK() {
			c = r.coverOf(f.Path, s, &h)
		}
		if c.OK() {
			return results
		}
		return append(results, &Result{Path: f.Path, Source: c.Source, Failure: c.Failure})
	})
}
