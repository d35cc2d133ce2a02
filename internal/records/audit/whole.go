package audit

import (
	"sync"

	"github.com/conform/conform/internal/records/archive"
)

// This file checks the files that are not records themselves: attachments such
// as a README, containers, and signed checksum files.

// checkWhole checks every hash and signature of f against all of its bytes. own
// is the auditor's bare hash for it, if any.
func (r *run) checkWhole(f *archive.File, own []claim) (cover, []*Result) {
	s, err := r.fsys.Open(f.Path)
	if err != nil {
		return cover{}, []*Result{r.unread(f, err)}
	}
	defer s.Close()
	e := r.gather(f, s)
	defer e.close()
	e.cover = cover{}
	e.named = append(e.named, own...)
	for _, l := range e.bare {
		for l.left() > 0 {
			e.named = append(e.named, l.take())
		}
	}
	if !e.fault.OK() {
		e.cover.refute(firstSource(f), e.fault)
	}
	e.coverNamed()
	if len(r.Signers) > 0 {
		e.coverSignatures()
	}
	if e.cover.Kind == "" && !e.cover.weak.OK() {
		e.cover.refute(firstSource(f), e.cover.weak)
	}
	results := e.gone
	if !e.cover.OK() {
		results = append(results, &Result{Path: f.Path, Source: e.cover.Source, Failure: e.cover.Failure})
	}
	return e.cover, results
}

// coverSignatures requires each signature to be of the whole file.
func (e *evidence) coverSignatures() {
	size, err := e.stored.Measure()
	if err != nil {
		size = 0
	}
	for _, l := range e.signatures {
		for ; l.has(l.next) && e.cover.OK(); l.next++ {
			if s := l.at(l.next); !e.coverIfSigned(s, size) {
				e.refuteSignature(s, "this file")
			}
		}
		if f := l.broken(); !f.OK() {
			e.cover.refute(e.cover.Source, f)
		}
	}
}

// addAttachment checks a file that holds no record. Only a failure is a result.
func (r *run) addAttachment(f *archive.File) {
	r.queue.addFile(func(results []*Result) []*Result {
		_, failures := r.checkWhole(f, nil)
		if len(failures) == 0 && !archive.IsCompanion(f.Path) {
			return append(results, &Result{Path: f.Path, attachment: f})
		}
		return append(results, failures...)
	})
}

// addForeign reports a file that cannot be read, and any hash or signature of it that fails.
func (r *run) addForeign(f *archive.File) {
	r.queue.addFile(func(results []*Result) []*Result {
		if len(f.Listings)+len(f.Sidecars) > 0 {
			_, failures := r.checkWhole(f, nil)
			results = append(results, failures...)
		}
		return append(results, &Result{Path: f.Path, Source: firstSource(f), Failure: Failure{Code: Unreadable, Message: f.Reason}})
	})
}

// addContainer checks a zip or tar file before its members, which share the outcome.
func (r *run) addContainer(f *archive.File) {
	if f.Err != nil && !r.canOpen(f) {
		return // the walk reports it next
	}
	var own []claim
	if r.usesOwn(f) && r.own.left() > 0 {
		// --hash is for one thing, which a container of several can only be as a whole.
		if r.Hash != "" && f.Members != 1 || r.fsys.HasHash(f.Path, r.own.claim(r.own.next).Hash) {
			own = append(own, r.own.take())
		}
	}
	c, failures := r.checkWhole(f, own)
	for _, failure := range failures {
		r.queue.addResult(failure)
	}
	if c.Kind != "" && c.OK() {
		c.Covers = OfContainer
	}
	if c.signed != OfList && c.signer != nil {
		c.signed = OfContainer
	}
	if !c.OK() {
		c.Message = "it lies in " + f.Path + ", which fails: " + c.Message
	}
	c.own = c.own || own != nil
	r.containers.Store(f.Path, c.within(r.coverOfContainer(f)))
}

func (r *run) canOpen(f *archive.File) bool {
	s, err := r.fsys.Open(f.Path)
	if err == nil {
		s.Close()
	}
	return err == nil
}

// within adds to a container's cover what the one around it proves.
func (c cover) within(outer cover) cover {
	if c.OK() && (c.Kind == "" || !outer.OK()) {
		c.Source, c.Failure = outer.Source, outer.Failure
	}
	if c.signer == nil {
		c.signer, c.signed = outer.signer, outer.signed
	}
	c.own = c.own || outer.own
	return c
}

func (r *run) coverOfContainer(f *archive.File) cover {
	if f.Container != nil {
		if c, ok := r.containers.Load(f.Container.Path); ok {
			return c.(cover)
		}
	}
	return cover{}
}

// checkSumsSignature checks the signature of the file of --sums, if it has one.
// With one file to check, --signature may be either that file's or the list's.
func (a *Audit) checkSumsSignature(sums *archive.Stored) {
	f := &archive.File{Path: a.Sums, Signatures: a.fsys.SignaturesOf(a.Sums)}
	if len(a.Signers) == 0 {
		a.sumsUnchecked = len(f.Signatures)
		return
	}
	flag := a.signature
	if flag != nil {
		c := a.checkList(f, sums, true)
		if c.OK() || len(a.Paths) != 1 || a.fsys.IsFolder(a.Paths[0]) {
			a.sumsSigner, a.sumsFailure, a.signature = c.signer, c.Failure, nil
			flag.Close()
			return
		}
	}
	c := a.checkList(f, sums, false)
	a.sumsSigner, a.sumsFailure = c.signer, c.Failure
}

// checkList returns what the signatures of a checksum file prove.
func (a *Audit) checkList(f *archive.File, s *archive.Stored, byFlag bool) cover {
	e := &evidence{run: a.aside(), file: f, stored: s}
	defer e.close()
	if byFlag {
		e.addSignatureFlag()
	} else {
		e.addSignatureFiles()
	}
	e.cover.Failure = e.fault
	e.coverSignatures()
	if !e.cover.OK() {
		e.cover.signer = nil
	}
	return e.cover
}

// signerOfSidecar returns the key that signed a sidecar or a list in the
// archive, if one did. The walk comes to it again, and reports a failure then.
func (r *run) signerOfSidecar(path string, s *archive.Stored) *Key {
	return r.checkList(&archive.File{Path: path, Signatures: r.fsys.SignaturesOf(path)}, s, false).signer
}

func (r *run) signerOfList(list *archive.List) *Key {
	if !list.Sidecar || len(r.Signers) == 0 {
		return r.sumsSigner
	}
	signer, _ := r.listSigners.LoadOrStore(list, sync.OnceValue(func() *Key {
		s, err := r.fsys.Open(list.Path)
		if err != nil {
			return nil
		}
		defer s.Close()
		return r.signerOfSidecar(list.Path, s)
	}))
	return signer.(func() *Key)()
}
