// Package audit verifies an archive: it joins each record to its hashes and
// signatures, judges it, and says what happened to one that fails.
//
// Every piece of evidence must be accounted for. Each hash and signature that
// is found has to hold, and one that has no record is a failure too.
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

	"github.com/conform/conform/internal/files"
	"github.com/conform/conform/internal/records/archive"
	"github.com/conform/conform/verifier"
)

// Options are the arguments and flags of `conform verify`.
type Options struct {
	Paths              []string
	Lines              bool
	Hash               archive.Hash
	Sums               string
	NoHash             bool
	Signature          string
	Keys               []string
	Declared, Observed string
	Jobs               int
	MaxBytes           int64
	Output             fs.FileInfo // the report's file, which must not be read as an input

	// Inspect, if set, is given each record that was judged, on one of the jobs'
	// goroutines. It must not keep the bytes.
	Inspect func(r *Result, record []byte) any
}

// Files lists the files that flags name.
func (o *Options) Files() []string {
	files := append([]string{o.Sums, o.Signature, o.Declared, o.Observed}, o.Keys...)
	return slices.DeleteFunc(files, func(path string) bool { return path == "" })
}

// An Audit is ready to run, once.
type Audit struct {
	Options
	Signers  []*Key
	SumsHash archive.Hash // of the file of --sums, so that a report can say which it was
	Listed   int          // how many hashes it has

	opener    archive.Opener
	list      *archive.List
	own       *hashList       // --hash, or the bare hashes of --sums
	signature *archive.Stored // the file of --signature
	graphs    *graphs
}

// New reads the files that the options name.
func New(o Options) (*Audit, error) {
	a := &Audit{Options: o, opener: archive.Opener{MaxBytes: o.MaxBytes, Output: o.Output}}
	if o.Hash != "" {
		a.own = newHashList(FromFlag, "", []archive.SumsEntry{{Hash: o.Hash}})
	}
	for _, load := range []func() error{a.loadSums, a.loadKeys, a.loadGraphs, a.loadSignature} {
		if err := load(); err != nil {
			return nil, err
		}
	}
	return a, nil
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
	a.list = &archive.List{Path: files.Name(a.Sums), Dir: "."}
	if a.list.Entries, err = archive.ReadSums(s.Input); err != nil {
		return fmt.Errorf("cannot use %s as a sums file: %w", a.list.Path, err)
	}
	if info, err := os.Stat(a.Sums); err == nil && info.Mode().IsRegular() { // a pipe has no folder
		a.list.Dir, _ = filepath.Split(a.Sums)
	}
	if a.SumsHash, err = digest("sha256", s.Raw()); err != nil {
		return files.Named(a.Sums, err)
	}
	a.Listed = len(a.list.Entries)
	a.own = newHashList(FromSums, a.list.Path, a.list.Entries)
	if a.own != nil && len(a.Paths) == 0 {
		return fmt.Errorf("%s has hashes that name no file: give the path of their records", a.list.Path)
	}
	return nil
}

// openNamed opens a flag's file, which may be a pipe that never ends.
func (a *Audit) openNamed(path string) (*archive.Stored, error) {
	s, err := archive.Opener{MaxBytes: a.MaxBytes}.Open(path, true)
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
	return parseRawOrText(data, verifier.ParsePublicKey)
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
	for f := range archive.Walk(a.Paths, archive.Options{Opener: a.opener, Sums: a.list, Sidecars: true}) {
		if slices.ContainsFunc(slices.Concat([]string{f.Path}, f.Sidecars, f.Signatures), func(path string) bool {
			info, err := os.Stat(path)
			return err == nil && os.SameFile(info, file)
		}) {
			return true
		}
	}
	return false
}

// Run gives report each result, in input order, from one goroutine. An error
// means that the audit was broken off; a record that fails is not one.
func (a *Audit) Run(ctx context.Context, report func(*Result) error) (*Summary, error) {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	if a.signature != nil {
		defer a.signature.Close()
	}
	s := &Summary{Types: map[Type]Tally{}, Codes: map[string]int{}, Signers: map[*Key]int{}, options: &a.Options}
	r := &run{Audit: a, queue: newQueue(ctx, a.Jobs), stop: stop}
	go r.produce(s)
	for result := range r.queue.results {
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
}

// produce walks the paths, and queues the work.
func (r *run) produce(s *Summary) {
	defer r.queue.close()
	for file := range archive.Walk(r.Paths, archive.Options{
		Opener: r.opener, Sums: r.list, FlagFiles: r.Files(),
		Sidecars: r.Hash == "" && r.Sums == "", Signatures: len(r.Signers) > 0,
	}) {
		switch file.Role {
		case archive.Records:
			r.addFile(&file)
		case archive.Attachment:
			r.addAttachment(&file)
		case archive.Missing:
			r.queue.addResult(&Result{Path: file.Path, Failure: Failure{Code: Missing, Message: file.Reason}, Source: firstSource(&file)})
		case archive.Unreadable:
			r.queue.addResult(&Result{Path: file.Path, Failure: Failure{Code: Unreadable, Message: file.Reason}})
		default:
			s.setAside(file)
		}
		if r.queue.stopped() {
			return
		}
	}
	for surplus := range r.own.surplus {
		r.queue.addResult(surplus)
	}
}

// cannotRead turns an error into a failure. what names a file that is not the
// result's own.
func (r *run) cannotRead(path, what string, err error) Failure {
	if errors.Is(err, archive.ErrOutput) {
		r.stop(fmt.Errorf("%s is one of the inputs: %w", files.Name(path), err))
	}
	f := Failure{Code: Unreadable, Message: files.Cause(err).Error()}
	if _, ok := errors.AsType[*files.LimitError](err); ok {
		f.Code = Limit
	}
	if what != "" {
		f.Message = fmt.Sprintf("its %s %s: %s", what, path, f.Message)
	}
	return f
}
