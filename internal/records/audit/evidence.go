package audit

import (
	"io"
	"slices"

	"github.com/conform/conform/internal/budget"
	"github.com/conform/conform/internal/records/archive"
)

// evidence is what one file, and the records in it, are checked against.
type evidence struct {
	*run
	file   *archive.File
	stored *archive.Stored

	named      []claim     // the hashes that name the file
	bare       []*hashList // its sidecars' other hashes
	signatures []*signatureList
	others     []*Result // the failures of other files that its sidecars list
	fault      Failure   // of a sidecar or signature file that cannot be used
	cover      cover
}

// A cover is what the hashes and signatures of a whole file prove. The records
// in that file share it.
type cover struct {
	Source // of the hash that failed, or else of the first that held
	Failure
	seal
	own  bool    // the auditor's own hash is among those that held
	weak Failure // if a weak hash matches
}

// gather reads the evidence for f. The caller closes it.
func (r *run) gather(f *archive.File, s *archive.Stored) *evidence {
	e := &evidence{run: r, file: f, stored: s}
	for _, l := range f.Listings {
		c := claim{Hash: l.Hash, Source: listingSource(l)}
		if f.List == nil || l.List.Index < f.List.Index { // or two lists that name each other would wait for ever
			c.seal = r.sealOf(l.List)()
		}
		e.named = append(e.named, c)
	}
	for i := range f.Sidecars {
		e.fault = e.fault.or(e.readSidecar(&f.Sidecars[i]))
	}
	e.openSignatures()
	return e
}

// gatherForRecords is gather, with what the container around f proves.
func (r *run) gatherForRecords(f *archive.File, s *archive.Stored) *evidence {
	e := r.gather(f, s)
	e.cover = e.cover.within(r.coverOfContainer(f))
	return e
}

func (e *evidence) close() {
	for _, l := range e.signatures {
		l.Close()
	}
}

// lists returns the file's own lists, those of hashes first.
func (e *evidence) lists() (lists []orderedList) {
	for _, l := range e.bare {
		lists = append(lists, l)
	}
	for _, l := range e.signatures {
		lists = append(lists, l)
	}
	return lists
}

// newRecord returns a record with the evidence that all of the file's share.
func (e *evidence) newRecord() *record {
	return &record{file: e.file, cover: &e.cover, claims: slices.Clip(e.named), fault: e.fault}
}

// coverNamed checks the hashes that name the file, once for all that is in it.
func (e *evidence) coverNamed() {
	for _, c := range e.named {
		scope, content := OfFile, e.stored.Raw
		if c.unzipped {
			scope, content = OfContent, e.stored.Content
		}
		actual, err := archive.Digest(c.Algorithm(), content())
		switch {
		case err != nil:
			e.cover.refute(c.Source, e.cannotRead(e.file.Path, "", err))
		case actual == c.Hash:
			e.cover.addHash(c, scope)
		case !e.coverIfOfFile(c):
			e.cover.refute(c.Source, fileMismatch(e.stored, c, actual))
		}
	}
	e.named = nil
}

// coverIfOfFile reports whether c is the hash of the file, as stored or
// decompressed, and if so notes that.
func (e *evidence) coverIfOfFile(c claim) bool {
	switch {
	case c.MatchesAll(e.stored.Raw()):
		e.cover.addHash(c, OfFile)
	case e.stored.Gzip && c.MatchesAll(io.LimitReader(e.stored.Content(), e.MaxBytes)):
		e.cover.addHash(c, OfContent)
	default:
		if c.other = c.OtherDigest(e.stored.Raw); c.other == "" {
			return false
		}
		e.cover.addHash(c, OfFile)
	}
	return true
}

// coverIfSigned reports whether s is a signature of the file as stored or, if
// size is not 0, of that many bytes of its content. If so it notes that.
// A file too large to tell is noted as a failure.
func (e *evidence) coverIfSigned(s signature, size int64) bool {
	signs := func(scope Scope, r io.Reader, size int64) bool {
		// A signature is checked against bytes in memory.
		if err := budget.Check("the signed file", size); err != nil {
			e.cover.refute(e.cover.Source, e.cannotRead(e.file.Path, "", err))
			return true // not to be taken for a record's
		}
		defer e.queue.reserve(size)()
		data := make([]byte, size)
		if _, err := io.ReadFull(r, data); err != nil {
			return false
		}
		key := e.signerOf(s, data)
		if key != nil {
			e.cover.signings = slices.Concat([]signing{{key, scope}}, e.cover.signings)
		}
		return key != nil
	}
	return signs(OfFile, e.stored.Raw(), e.stored.Size()) || e.stored.Gzip && size > 0 && signs(OfContent, e.stored.Content(), size)
}

// refuteSignature notes that s, which can only be meant for the whole file, is not its signature.
func (e *evidence) refuteSignature(s signature, what string) {
	raw, failure := s.parse()
	if failure.OK() {
		cause := fileNearMiss(e.stored, "signature", func(data []byte) bool { return e.signer(data, raw) != nil })
		failure = e.refuseSignature(s, raw, cause, what, "the file was changed")
	}
	e.cover.refute(e.cover.Source, failure)
}

func (c *cover) addHash(held claim, scope Scope) {
	if held.isWeak() {
		c.weak = weakHash(held)
		return
	}
	if c.OK() && (c.Kind == "" || c.Covers == OfContainer || held.isOwn() && !c.isOwn()) { // the closer proof is the one to name
		c.Source = held.Source
		c.Covers = scope
	}
	c.own, c.seal = c.own || held.isOwn(), c.seal.and(held.seal)
}

func (c *cover) refute(source Source, f Failure) {
	if c.OK() {
		c.Source, c.Failure = source, f
		c.Covers = ""
	}
}

// proves reports whether a hash or a signature has shown that the whole file is unchanged.
func (c *cover) proves() bool { return c.OK() && (c.Kind != "" || len(c.signings) > 0) }

// losses yields a failure for each file and record that the evidence shows to
// be gone. reported is how many records another list showed that of already: a
// lost line has both a hash and a signature, and is still one failure.
func (e *evidence) losses(reported int, yield func(*Result)) (total int) {
	for _, result := range e.others {
		yield(result)
	}
	for _, l := range e.lists() {
		count := 0
		for result := range lostEntries(l) {
			count++
			if count > reported {
				yield(result)
			}
			if e.queue.stopped() {
				return count
			}
		}
		reported = max(reported, count)
	}
	for _, l := range e.signatures {
		if f := l.broken(); !f.OK() && !l.blamed {
			yield(&Result{Path: l.file, Failure: f})
		}
	}
	return reported
}
