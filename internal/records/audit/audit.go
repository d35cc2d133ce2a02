// Package audit verifies a delivery by one rule: every file is accounted for,
// and all the evidence that is found must hold. An option adds evidence or waives
// a check by name. None takes the place of a check.
//
// Package archive says what each file is, and which evidence is about it. For each,
// evidence.go gathers the hashes and signatures, and checks those that cover the
// file as a whole. file.go and lines.go then cut it into records, pairing.go and
// align.go give each line its own hash and signature, and judge.go gives the
// verdict. Files that hold no record are checked in whole.go. The work runs in
// parallel, and queue.go keeps its results in order and its memory within a budget.
package audit

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"iter"
	"slices"
	"sync"

	"github.com/conform/conform/internal/budget"
	"github.com/conform/conform/internal/files"
	"github.com/conform/conform/internal/records/archive"
)

// An Audit is ready to run, once. Close releases it.
type Audit struct {
	Options
	Signers  []*Key
	OwnLists []OwnList

	inventory  *archive.Inventory
	own        *hashList        // Hash, or the bare hashes of Sums
	lists      []func() checked // what became of the evidence about each list
	signature  archive.Ref
	signedPath string      // the file that it is for
	given      *derivation // from Declared and Observed
}

// An OwnList is a file of Sums with its SHA-256, so that a report can say which it was.
type OwnList struct {
	Path string
	Hash archive.Hash
}

// New takes the inventory, and reads the files that the options name.
func New(o Options) (a *Audit, err error) {
	if err := o.Check(); err != nil {
		return nil, err
	}
	a = &Audit{Options: o}
	a.inventory, err = archive.Take(archive.Options{
		FS: o.FS, MaxBytes: o.MaxBytes, Paths: o.Paths, Exclude: o.Exclude, Sums: o.Sums, Prefixes: o.SumsPrefixes,
		Graphs: nonEmpty(o.Declared, o.Observed), Given: append(nonEmpty(o.Signature, o.Keyring), o.Keys...),
	})
	if err != nil {
		return nil, err
	}
	for _, load := range []func() error{a.loadKeys, a.loadLists, a.loadSignature, a.loadGraphs} {
		if err := load(); err != nil {
			a.Close()
			return nil, err
		}
	}
	return a, nil
}

// Close closes the files that the audit holds open.
func (a *Audit) Close() { a.inventory.Close() }

// Inputs yields the path of every file that the audit would look at.
func (a *Audit) Inputs() iter.Seq[string] {
	return func(yield func(string) bool) {
		for f := range a.inventory.Files() {
			refs := append(slices.Clip(f.Signatures), f.Ref)
			for _, sidecar := range f.Sidecars {
				refs = append(append(refs, sidecar.Ref), sidecar.Signatures...)
			}
			if slices.ContainsFunc(refs, func(r archive.Ref) bool { return !yield(r.Path) }) {
				return
			}
		}
	}
}

// Excluded returns the paths that Exclude leaves out, before they are in a Summary.
func (a *Audit) Excluded() (paths []string) {
	if len(a.Exclude) > 0 {
		for f := range a.inventory.Files() {
			if f.Role == archive.Excluded {
				paths = append(paths, f.Path)
			}
		}
	}
	return paths
}

// Run gives report each result, in input order, from one goroutine. An error
// means that the audit was broken off; a record that fails is not one.
func (a *Audit) Run(ctx context.Context, report func(*Result) error) (*Summary, error) {
	ctx, stop := context.WithCancelCause(ctx)
	s := newSummary(a)
	r := &run{Audit: a, queue: newQueue(ctx, a.Jobs), stop: stop}
	var walking sync.WaitGroup
	walking.Go(r.produce)
	defer walking.Wait() // so that Close does not take the files from under the walk
	defer stop(nil)
	for result := range r.queue.results {
		if result.note != nil {
			result.note(s)
			continue
		}
		if err := report(result); err != nil {
			return nil, cmp.Or(context.Cause(ctx), err)
		}
		s.count(result, 1)
	}
	if err := context.Cause(ctx); err != nil {
		return nil, err
	}
	return s, nil
}

// A run is an Audit under way.
type run struct {
	*Audit
	queue *queue
	stop  context.CancelCauseFunc

	containers sync.Map // of each one's cover, by path

	// These are the walking goroutine's.
	vainTries int // of signatures, in searches that found nothing
	lostAtEnd int // how many lines the last log lost that the auditor's hashes have yet to show
}

// aside returns a run for checking one file outside the queue of results.
func (a *Audit) aside() *run {
	return &run{Audit: a, queue: newQueue(context.Background(), 1), stop: func(error) {}}
}

// produce walks the files, and queues the work.
func (r *run) produce() {
	defer r.queue.close()
	allRead := true
	for file := range r.inventory.Files() {
		if r.queue.stopped() {
			return
		}
		r.add(&file)
		allRead = allRead && file.Role != archive.Unreadable
	}
	if r.own != nil && allRead { // otherwise no hash shows that its record is gone
		for result := range lostEntries(r.own) {
			if r.lostAtEnd--; r.lostAtEnd < 0 {
				r.queue.addResult(result)
			}
		}
	}
	if r.Digest {
		r.addDigest()
	}
}

func (r *run) add(f *archive.File) {
	fail := func(code string) {
		r.queue.addResult(&Result{Path: f.Path, Source: firstSource(f), Failure: Failure{Code: code, Message: f.Err.Error()}})
	}
	switch f.Role {
	case archive.Records:
		r.addFile(f)
	case archive.Container:
		r.addContainer(f)
	case archive.Evidence, archive.Other:
		r.addOther(f)
	case archive.Unreadable:
		r.addUnreadable(f)
	case archive.Missing:
		fail(Missing)
	case archive.BadMember:
		fail(BadMember)
	default:
		r.queue.addResult(&Result{note: func(s *Summary) { s.setAside(f) }})
	}
}

// cannotRead turns an error into a failure. what names a file that is not the
// result's own.
func (r *run) cannotRead(path, what string, err error) Failure {
	if errors.Is(err, archive.ErrOutput) {
		r.stop(errors.New(files.Name(path) + " is one of the inputs: " + archive.ErrOutput.Error()))
	}
	f := Failure{Code: Unreadable, Message: err.Error(), Hint: HintExclude}
	if pathErr, ok := err.(*fs.PathError); ok {
		f.Message = pathErr.Err.Error()
	}
	switch {
	case errors.As(err, new(*files.LimitError)):
		f.Code, f.Hint = Limit, HintMaxBytes
	case errors.As(err, new(*budget.Error)):
		f.Code, f.Hint = Limit, HintMaxMemory
	case errors.Is(err, archive.ErrBareList):
		f.Hint = HintSums
	case errors.Is(err, fs.ErrNotExist):
		f.Hint = ""
	}
	if what != "" {
		f.Message = "its " + what + " " + path + ": " + f.Message
	}
	return f
}
