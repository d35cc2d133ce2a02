package audit

import (
	"strconv"

	"github.com/conform/conform/internal/files"
	"github.com/conform/conform/reference/connectome"
	"github.com/conform/conform/verifier"
)

// The codes that an audit adds to group A's, and the two of those that it gives itself.
const (
	NoHash     = "no_hash"
	NoKey      = "no_key"
	Signature  = "signature"
	Rederive   = "rederive"
	Wrapper    = "wrapper"
	BadMember  = "container"
	Missing    = "missing"
	Unreadable = "unreadable"
	Limit      = "limit"

	notJSON   = "json"
	wrongHash = "hash"
)

// The flags that waive a check.
const (
	WaiveHash      = "--no-hash"
	WaiveSignature = "--no-signature"
)

// Where a hash can come from.
const (
	FromFlag    = "--hash"
	FromSums    = "--sums"
	FromSidecar = "sidecar"
	FromWrapper = "--hash-at"
)

// A Scope says which bytes a hash or a signature covered.
type Scope string

const (
	OfRecord    Scope = "record"
	OfWrapper   Scope = "wrapper"   // the file or line that --record-at points into
	OfFile      Scope = "file"      // as stored: compressed, or all of its lines
	OfContent   Scope = "content"   // all the lines of a file, after decompression
	OfContainer Scope = "container" // the zip or tar file that holds the record
	OfList      Scope = "list"      // the checksum file that has the record's hash
)

// A Result is the verdict on one record, or on the lack of one.
type Result struct {
	Path string
	Line int // in a file of JSON Lines; otherwise 0
	verifier.Info
	Failure

	Source    Source // of the hash that failed, or else of the first
	HashHeld  bool   // there was a hash, and every one held
	Signer    *Key
	Signed    Scope // what Signer signed
	Unchecked bool  // it is signed, and no key was given
	Rederived bool
	Declared  *connectome.Graph // that it was re-derived from; only during Options.Inspect
	Findings  *Findings         // of a diff record that passed
	Inspected any               // what Options.Inspect returned

	judged bool           // it is about a record's bytes
	note   func(*Summary) // if set, this is no result, and only adds to the summary
}

// A Failure says why a record did not pass. The zero Failure is none.
type Failure struct {
	Code        string
	Rule        string // of group A, if any
	Message     string
	Differences []string // from the re-derived record
	Hint        string   // the way out. Only this names flags.
}

// OK reports whether everything that was asked for held.
func (f Failure) OK() bool { return f.Code == "" }

// or returns f, or other if f is no failure.
func (f Failure) or(other Failure) Failure {
	if f.OK() {
		return other
	}
	return f
}

// Undecided reports whether the check could not be made.
func (f Failure) Undecided() bool { return f.Code == Unreadable || f.Code == Limit || f.Code == NoKey }

// A Source is where a hash came from. The zero Source is nowhere.
type Source struct {
	Kind   string // FromFlag, FromSums, FromSidecar or FromWrapper
	File   string
	Line   int
	Covers Scope // set if the hash held
	IsList bool  // File lists other files too
}

// isOwn reports whether the hash came from the auditor, and not with the archive.
func (s Source) isOwn() bool { return s.Kind == FromFlag || s.Kind == FromSums }

func (s Source) String() string {
	switch {
	case s.File == "":
		return s.Kind
	case s.Line > 1 || s.IsList || s.Kind == FromSums:
		return place(s.File, s.Line)
	}
	return s.File
}

// Unproven reports whether r passed with neither a hash nor a signature.
func (r *Result) Unproven() bool { return r.OK() && !r.HashHeld && r.Signer == nil }

// Waived returns the flags without which r would not have passed.
func (r *Result) Waived() (flags []string) {
	if r.Unproven() {
		flags = append(flags, WaiveHash)
	}
	if r.OK() && r.Unchecked {
		flags = append(flags, WaiveSignature)
	}
	return flags
}

// Name returns the path and, for JSON Lines, the line.
func (r *Result) Name() string { return place(r.Path, r.Line) }

func place(path string, line int) string {
	if line == 0 {
		return files.Name(path)
	}
	return files.Name(path) + ":" + strconv.Itoa(line)
}

// Type returns words such as "diff v3", as far as they are known.
func (r *Result) Type() string {
	if r.Version == 0 {
		return string(r.Kind)
	}
	return string(r.Kind) + " v" + strconv.Itoa(r.Version)
}
