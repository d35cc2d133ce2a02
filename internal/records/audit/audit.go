// Package audit verifies an archive: it joins each record to its hashes and
// signatures, judges it, and says what happened to one that fails.
//
// Every piece of evidence must be accounted for. Each hash and signature that
// is found has to hold, and one that has no record is a failure too.
//
// Package archive walks the paths and yields files. For each, evidence.go gathers
// the hashes and signatures, and checks those that cover the file as a whole.
// file.go and lines.go then cut it into records, pairing.go and align.go give
// each line its own hash and signature, and judge.go gives the verdict. Files
// that hold no record are checked in whole.go. The work runs in parallel, and
// queue.go keeps its results in order and its memory within a budget.
package audit

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/conform/conform/internal/files"
	"github.com/conform/conform/internal/records/archive"
	"github.com/conform/conform/verifier"
)

// Options are the arguments and flags of `conform verify`.
type Options struct {
	Paths                 []string
	Lines                 bool
	Hash                  archive.Hash
	Sums                  string
	SumsPrefixes          []string
	NoHash                bool
	Signature             string
	Keys                  []string
	Declared, Observed    string
	RecordAt, SignatureAt string // JSON pointers
	HashAt                []string
	FormOnly              bool // look at no hash or signature, as `conform show` does
	Jobs                  int
	MaxBytes              int64
	Output                fs.FileInfo // the report's file, which must not be read as an input

	// Inspect, if set, is given each record that was judged, on one of the jobs'
	// goroutines. It must not keep the bytes.
	Inspect     func(r *Result, record []byte) any
	InspectCost int64 // the bytes that Inspect takes for each byte of a record
}

// Files lists the files that flags name.
func (o *Options) Files() []string {
	files := append([]string{o.Sums, o.Signature, o.Declared, o.Observed}, o.Keys...)
	return slices.DeleteFunc(files, func(path string) bool { return path == "" })
}

// An Audit is ready to run, once. Close releases it.
type Audit struct {
	Options
	Signers  []*Key
	SumsHash archive.Hash // of the file of --sums, so that a report can say which it was
	Listed   int          // how many hashes it has

	fsys      *archive.FS
	list      *archive.List
	own       *hashList       // --hash, or the bare hashes of --sums
	signature *archive.Stored // the file of --signature, unless it is the list's
	graphs    *graphs

	// What became of the signature of the file of --sums.
	sumsSigner    *Key
	sumsFailure   Failure
	sumsUnchecked int
}

// New reads the files that the options name.
func New(o Options) (*Audit, error) {
	o.NoHash = o.NoHash || o.FormOnly
	a := &Audit{Options: o, fsys: &archive.FS{MaxBytes: o.MaxBytes}}
	if o.Hash != "" {
		a.own = newHashList(FromFlag, "", []archive.SumsEntry{{Hash: o.Hash}}, nil)
	}
	for _, load := range []func() error{a.loadKeys, a.loadSignature, a.loadSums, a.loadGraphs} {
		if err := load(); err != nil {
			a.Close()
			return nil, err
		}
	}
	a.fsys.Output = o.Output
	return a, nil
}

// Close closes the files that the audit holds open.
func (a *Audit) Close() {
	if a.signature != nil {
		a.signature.Close()
	}
	a.fsys.Close()
}

func (a *Audit) loadSums() error {
	if a.Sums == "" {
		return nil
	}
	s, err := a.openNamed(a.Sums)
	if err != nil {
		return err
	}
	defer s.Close()
	entries, err := archive.ReadSums(s.Input)
	if err != nil {
		return fmt.Errorf("cannot use %s as a sums file: %w", files.Name(a.Sums), err)
	}
	if a.list, err = a.fsys.NewList(a.Sums, entries, a.Paths, a.SumsPrefixes); err != nil {
		return err
	}
	if a.SumsHash, err = archive.Digest("sha256", s.Raw()); err != nil {
		return files.Named(a.Sums, err)
	}
	a.Listed = len(entries)
	a.checkSumsSignature(s)
	a.own = newHashList(FromSums, a.list.Path, entries, a.sumsSigner)
	if a.own != nil && len(a.Paths) == 0 {
		return fmt.Errorf("%s has hashes that name no file: give the path of their records", a.list.Path)
	}
	return nil
}

// openNamed opens a flag's file, which may be a pipe or lie in a container.
func (a *Audit) openNamed(path string) (*archive.Stored, error) {
	if err := a.fsys.Admit(path); err != nil {
		return nil, files.Named(path, err)
	}
	s, err := a.fsys.Open(path)
	return s, files.Named(path, err)
}

// maxKey is many times the longest public key, in any spelling.
const maxKey = 1 << 20

func readKey(s *archive.Stored) (*verifier.PublicKey, error) {
	defer s.Close()
	if s.Size() > maxKey {
		return nil, fmt.Errorf("not a public key: it holds %d bytes, far more than any key", s.Size())
	}
	data, err := s.Bytes()
	if err != nil {
		return nil, err
	}
	key, err := parseRawOrText(data, verifier.ParsePublicKey)
	if err != nil {
		return nil, cmp.Or(archive.ForeignForm(data), err)
	}
	return key, nil
}

// parseRawOrText reads a key or a signature. Raw bytes come first, since they
// may by chance start as a byte-order mark does.
func parseRawOrText[T any](data []byte, parse func([]byte) (T, error)) (T, error) {
	parsed, err := parse(data)
	if text, undone, _ := files.Text(data); err != nil && undone != "" && text != nil {
		return parse(text)
	}
	return parsed, err
}

func (a *Audit) loadKeys() error {
	for _, path := range a.Keys {
		s, err := a.openNamed(path)
		if err != nil {
			return err
		}
		key, err := readKey(s)
		if err != nil {
			return fmt.Errorf("%s: %w", files.Name(path), err)
		}
		a.Signers = append(a.Signers, &Key{files.Name(path), key.Algorithm(), key.Fingerprint(), key})
	}
	return nil
}

func (a *Audit) loadSignature() (err error) {
	if a.Signature != "" {
		a.signature, err = a.openNamed(a.Signature)
	}
	return err
}

// Includes reports whether file is part of the archive: in a folder to be walked,
// listed, or a sidecar or signature, whether or not this audit would read it.
func (a *Audit) Includes(file fs.FileInfo) bool {
	isFile := func(path string) bool {
		info, err := os.Stat(path)
		return err == nil && os.SameFile(info, file)
	}
	// A path or a flag's file may lie in a container, which is then an input too.
	for _, path := range append(a.Files(), a.Paths...) {
		for ; path != filepath.Dir(path); path = filepath.Dir(path) {
			if isFile(path) {
				return true
			}
		}
	}
	for f := range archive.Walk(a.Paths, archive.Options{FS: a.fsys, Sums: a.list, Sidecars: true}) {
		if slices.ContainsFunc(slices.Concat([]string{f.Path}, f.Sidecars, f.Signatures), isFile) {
			return true
		}
	}
	return false
}

// Run gives report each result, in input order, from one goroutine. An error
// means that the audit was broken off; a record that fails is not one.
func (a *Audit) Run(ctx context.Context, report func(*Result) error) (*Summary, error) {
	ctx, stop := context.WithCancelCause(ctx)
	s := &Summary{Types: map[Type]Tally{}, Codes: map[string]int{}, Signers: map[*Key]int{}, options: &a.Options, unchecked: a.sumsUnchecked}
	r := &run{Audit: a, queue: newQueue(ctx, a.Jobs), stop: stop}
	var walking sync.WaitGroup
	walking.Go(func() { r.produce(s) })
	defer walking.Wait() // so that Close does not take the files from under the walk
	defer stop(nil)
	for result := range r.queue.results {
		if result.attachment != nil {
			s.addAttachment(result.attachment)
			continue
		}
		if err := report(result); err != nil {
			return nil, cmp.Or(context.Cause(ctx), err)
		}
		s.add(result)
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

	containers  sync.Map // of each one's cover, by path
	listSigners sync.Map // of func() *Key, by *archive.List

	// These are the walking goroutine's.
	vainTries int // of signatures, in searches that found nothing
	lostAtEnd int // how many lines the last log lost that the auditor's hashes have yet to show
}

// aside returns a run for checking one file outside the queue of results.
func (a *Audit) aside() *run {
	return &run{Audit: a, queue: newQueue(context.Background(), 1), stop: func(error) {}}
}

// produce walks the paths, and queues the work.
func (r *run) produce(s *Summary) {
	defer r.queue.close()
	if !r.sumsFailure.OK() {
		r.queue.addResult(&Result{Path: r.Sums, Failure: r.sumsFailure})
	}
	allRead := true
	for file := range archive.Walk(r.Paths, archive.Options{
		FS: r.fsys, Sums: r.list, FlagFiles: r.Files(), Wrapped: r.RecordAt != "", FormOnly: r.FormOnly,
		Sidecars: r.Hash == "" && r.Sums == "", Signatures: len(r.Signers) > 0,
	}) {
		failure := func(f Failure) { r.queue.addResult(&Result{Path: file.Path, Failure: f, Source: firstSource(&file)}) }
		switch file.Role {
		case archive.Records:
			r.addFile(&file)
		case archive.Attachment:
			r.addAttachment(&file)
		case archive.Container:
			r.addContainer(&file)
		case archive.Foreign:
			r.addForeign(&file)
			allRead = false
		case archive.Missing:
			failure(Failure{Code: Missing, Message: file.Reason})
		case archive.BadMember:
			failure(Failure{Code: BadMember, Message: file.Reason})
		case archive.Unreadable:
			f := r.cannotRead(file.Path, "", file.Err)
			if file.Reason != "" {
				f.Message = file.Reason + ": " + f.Message
			}
			failure(f)
			allRead = false
		default:
			s.setAside(file)
		}
		if r.queue.stopped() {
			return
		}
	}
	if r.own == nil || !allRead { // then no hash shows that its record is gone
		return
	}
	for result := range lostEntries(r.own) {
		if r.lostAtEnd > 0 {
			r.lostAtEnd--
		} else {
			r.queue.addResult(result)
		}
	}
}

// cannotRead turns an error into a failure. what names a file that is not the
// result's own.
func (r *run) cannotRead(path, what string, err error) Failure {
	if errors.Is(err, archive.ErrOutput) {
		r.stop(fmt.Errorf("%s is one of the inputs: %w", files.Name(path), err))
	}
	f := Failure{Code: Unreadable, Message: files.Cause(err).Error()}
	if errors.As(err, new(*files.LimitError)) || errors.As(err, new(*files.MemoryError)) {
		f.Code = Limit
	}
	if what != "" {
		f.Message = fmt.Sprintf("its %s %s: %s", what, path, f.Message)
	}
	return f
}
