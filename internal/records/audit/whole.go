package audit

import (
	"fmt"
	"sync"

	"github.com/conform/conform/internal/files"
	"github.com/conform/conform/internal/records/archive"
)

// This file checks the files that are not records themselves: containers,
// checksum lists, and others such as a README.

// checked is what the evidence about a whole file proves, and its failures.
type checked struct {
	cover
	failures []*Result
}

// checkWhole checks every hash and signature of f against all of its bytes. own
// is the auditor's bare hash for it, if any.
func (r *run) checkWhole(f *archive.File, own ...claim) checked {
	if !f.HasEvidence() && len(own) == 0 && f.Path != r.signedPath {
		return checked{}
	}
	s, err := f.Open()
	if err != nil {
		unread := r.unread(f, err)
		return checked{cover{Failure: unread.Failure}, []*Result{unread}}
	}
	defer s.Close()
	e := r.gather(f, s)
	defer e.close()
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
	if !e.cover.proves() && !e.cover.weak.OK() {
		e.cover.refute(firstSource(f), e.cover.weak)
	}
	c := checked{e.cover, e.others}
	if failure := e.cover.Failure.or(r.wantOfKey(len(f.Signatures) > 0)); !failure.OK() {
		c.failures = append(c.failures, &Result{Path: f.Path, Source: e.cover.Source, Failure: failure, Unchecked: failure.Code == NoKey})
	}
	return c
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

// addOther queues a file that holds no record.
func (r *run) addOther(f *archive.File) {
	own := r.takeOwnIfOf(f)
	r.queue.addFile(func(results []*Result) []*Result { return r.checkOther(results, f, own) })
}

// checkOther checks the evidence about a file that holds no record. Only a failure is a result.
func (r *run) checkOther(results []*Result, f *archive.File, own []claim) []*Result {
	if f.List != nil {
		return append(results, r.lists[f.List.Index]().failures...)
	}
	c := r.checkWhole(f, own...)
	if len(c.failures) > 0 || f.Role == archive.Evidence {
		return append(results, c.failures...)
	}
	if failure := checkManifest(f); !failure.OK() {
		return append(results, &Result{Path: f.Path, Failure: failure})
	}
	return append(results, &Result{note: func(s *Summary) {
		switch {
		case c.proves():
			s.attachments = append(s.attachments, f.Path)
		case f.IsGraph:
			s.PassedOver = append(s.PassedOver, PassedOver{f.Path, "a graph"})
		default:
			s.PassedOver = append(s.PassedOver, PassedOver{f.Path, "not a record"})
		}
	}})
}

// addUnreadable reports a file that cannot be read. Its hash may show that the sender is not to blame.
func (r *run) addUnreadable(f *archive.File) {
	r.queue.addFile(func(results []*Result) []*Result {
		for _, failure := range r.checkWhole(f).failures {
			if !failure.Undecided() {
				results = append(results, failure)
			}
		}
		return append(results, r.unread(f, f.Err))
	})
}

// takeOwnIfOf takes the auditor's next bare hash if it is that of the whole file.
func (r *run) takeOwnIfOf(f *archive.File) []claim {
	if !r.usesOwn(f) || r.own.left() == 0 || f.Role == archive.Evidence {
		return nil
	}
	// Hash is for one thing, which a container of several records can only be as a whole.
	next := r.own.claim(r.own.next)
	if f.Role == archive.Container && r.Hash != "" && f.Members != 1 || f.Hash(next.Algorithm()) == next.Hash {
		return []claim{r.own.take()}
	}
	return nil
}

// addContainer checks a zip or tar file before its members, which share the outcome.
func (r *run) addContainer(f *archive.File) {
	c := r.checkWhole(f, r.takeOwnIfOf(f)...)
	for _, failure := range c.failures {
		r.queue.addResult(failure)
	}
	if c.Kind != "" && c.OK() {
		c.Covers = OfContainer
	}
	if !c.OK() {
		c.Message = "it lies in " + f.Path + ", which fails: " + c.Message
	}
	c.seal = c.seal.over(OfContainer)
	r.containers.Store(f.Path, c.within(r.coverOfContainer(f)))
}

// within adds to a file's cover what the container around it proves.
func (c cover) within(outer cover) cover {
	if c.OK() && (c.Kind == "" || !outer.OK()) {
		c.Source, c.Failure = outer.Source, outer.Failure
	}
	c.seal, c.own = c.seal.and(&outer.seal), c.own || outer.own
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

// loadLists prepares to check each list once, when it is first needed.
func (a *Audit) loadLists() error {
	if a.Hash != "" {
		a.own = a.own.extend(Source{Kind: FromFlag}, []archive.SumsEntry{{Hash: a.Hash}}, nil)
	}
	for _, l := range a.inventory.Lists {
		a.lists = append(a.lists, sync.OnceValue(func() checked {
			c := a.aside().checkWhole(&l.File)
			c.seal = c.sealOfList()
			return c
		}))
		if !l.IsOwn {
			continue
		}
		if len(l.Bare) > 0 && len(a.Paths) == 0 {
			return fmt.Errorf("%s has hashes that name no file: give the path of their records", l.Path)
		}
		a.OwnLists = append(a.OwnLists, OwnList{l.Path, l.File.Hash("sha256")})
		a.own = a.own.extend(Source{Kind: FromSums, File: l.Path}, l.Bare, a.sealOf(l))
	}
	return nil
}

// sealOf returns a function for what the signatures of a list prove.
func (a *Audit) sealOf(l *archive.List) func() *seal {
	return func() *seal {
		c := a.lists[l.Index]()
		return &c.seal
	}
}

// sealOfList returns what a list or sidecar with this cover passes on to the files in it.
func (c cover) sealOfList() seal {
	if !c.OK() {
		return seal{broken: c.Failure}
	}
	return c.seal.over(OfList)
}

// loadSignature finds out which file Signature is for: a list of the auditor's
// that it signs, or else the one path, or else the first list, which will then fail.
func (a *Audit) loadSignature() error {
	if a.Signature == "" {
		return nil
	}
	ref, _ := a.inventory.Find(a.Signature) // the inventory has found it
	s, err := ref.Open()
	if err != nil {
		return files.Named(a.Signature, err)
	}
	s.Close()
	a.signature = ref
	for _, l := range a.inventory.Lists {
		if a.signedPath = l.File.Path; l.IsOwn && a.aside().checkWhole(&archive.File{Ref: l.File.Ref}).OK() {
			return nil
		}
	}
	if a.namesOneFile() {
		a.signedPath = a.Paths[0]
	} else {
		a.signedPath = a.Sums[0]
	}
	return nil
}
