package audit

import (
	"fmt"
	"slices"
	"strings"

	"github.com/conform/conform/internal/display"
	"github.com/conform/conform/internal/records/archive"
	"github.com/conform/conform/verifier"
)

// A Summary counts what an audit met.
type Summary struct {
	Records   int // whose bytes were judged
	Passed    int
	Failed    int // with what is missing
	Undecided int // what could not be checked

	Types   map[Type]Tally
	Codes   map[string]int
	Signers map[*Key]int

	// These count records that passed.
	ByHash, BySignature, Rederived int
	Unproven                       int // with neither hash nor signature
	Drifted                        int

	PassedOver   []PassedOver
	Excluded     []string // files and folders
	Waived       []string // the flags that waive a check
	EmptyFolders []string // folders that were named, and hold no record
	FoundKeys    []*Key   // they came with the delivery, and so were not trusted

	// EvidenceDigest is the SHA-256 of what sha256sum prints for the files of
	// [archive.Inventory.Delivered]. It is "" if one of them could not be read.
	EvidenceDigest string

	unchecked, outside int
	unusedGraphs       []string
	attachments        []string // files with no record, whose evidence held
	hints              []string
	options            *Options
}

// A Type is a kind, a version and a digest, each zero if unknown.
type Type struct {
	Kind      verifier.Kind
	Version   int
	Algorithm string
}

// A Tally counts the records of one Type.
type Tally struct{ Passed, Failed int }

// A PassedOver is a file that holds no record, and has no hash or signature.
type PassedOver struct{ Path, Reason string }

func newSummary(a *Audit) *Summary {
	s := &Summary{Types: map[Type]Tally{}, Codes: map[string]int{}, Signers: map[*Key]int{}, FoundKeys: a.foundKeys(), options: &a.Options}
	s.unusedGraphs = a.inventory.UnusedGraphs
	if a.NoHash {
		s.Waived = append(s.Waived, WaiveHash)
	}
	if a.NoSignature {
		s.Waived = append(s.Waived, WaiveSignature)
	}
	return s
}

// count adds a result to the counts or, if n is -1, takes it out again.
func (s *Summary) count(r *Result, n int) {
	add := func(count *int, applies bool) {
		if applies {
			*count += n
		}
	}
	if r.Hint != "" && !slices.Contains(s.hints, r.Hint) {
		s.hints = append(s.hints, r.Hint)
	}
	if r.OK() {
		s.Passed += n
		add(&s.ByHash, r.HashHeld)
		add(&s.BySignature, r.Signer != nil)
		add(&s.Rederived, r.Rederived)
		add(&s.Unproven, r.Unproven())
		add(&s.unchecked, r.Unchecked)
		add(&s.Drifted, r.Findings != nil && r.Findings.Drift() > 0)
	} else {
		s.Codes[r.Code] += n
		add(&s.Undecided, r.Undecided())
		add(&s.Failed, !r.Undecided())
	}
	if r.Signer != nil {
		s.Signers[r.Signer] += n
	}
	if r.judged {
		s.Records += n
		t := Type{r.Kind, r.Version, r.Algorithm}
		tally := s.Types[t]
		add(&tally.Passed, r.OK())
		add(&tally.Failed, !r.OK() && !r.Undecided())
		s.Types[t] = tally
	}
}

// Fail makes a result that was counted as passed fail after all.
func (s *Summary) Fail(r *Result, f Failure) {
	s.count(r, -1)
	r.Failure = f
	s.count(r, 1)
}

// setAside counts a file that was not looked at.
func (s *Summary) setAside(f *archive.File) {
	switch f.Role {
	case archive.Excluded:
		s.Excluded = append(s.Excluded, f.Path)
	case archive.NoRecords:
		s.EmptyFolders = append(s.EmptyFolders, f.Path)
	case archive.Outside:
		s.outside++
	}
}

// Shortfall says what kept the audit as a whole from being done, or returns "".
func (s *Summary) Shortfall() string {
	switch {
	case len(s.EmptyFolders) > 0:
		return "no record found in " + someOf(s.EmptyFolders)
	case s.Records == 0 && s.Undecided == 0:
		return "no record found"
	case s.options.Declared != "" && s.Rederived+s.Failed+s.Undecided == 0:
		return "no diff record found to re-derive"
	}
	return ""
}

// Complete reports whether every check could be made.
func (s *Summary) Complete() bool { return s.Undecided == 0 && s.Shortfall() == "" }

// Verdict returns "passed", "failed" or "incomplete", which outranks "failed".
func (s *Summary) Verdict() string {
	switch {
	case !s.Complete():
		return "incomplete"
	case s.Failed > 0:
		return "failed"
	}
	return "passed"
}

// Basis says what the records that passed rest on, and what was left out.
func (s *Summary) Basis() string {
	basis := fmt.Sprintf("%d by hash, %d by signature, %d by re-derivation", s.ByHash, s.BySignature, s.Rederived)
	if len(s.Excluded) > 0 {
		basis += fmt.Sprintf("; %d excluded", len(s.Excluded))
	}
	if len(s.Waived) > 0 {
		basis += "; waived by " + strings.Join(s.Waived, " and ")
	}
	return basis
}

// Caveats lists what a reader might take to have been checked, but was not.
func (s *Summary) Caveats() (caveats []string) {
	add := func(n int, noun, format string) {
		if n > 0 {
			caveats = append(caveats, fmt.Sprintf(format, display.Count(n, noun)))
		}
	}
	add(s.Unproven, "record", "Waived: integrity was not checked for %s, which may have been changed.")
	add(s.unchecked, "record", "Waived: the signatures of %s were not checked.")
	add(s.outside, "file", "%s not checked: listed, but outside the paths that you gave.")
	if len(s.attachments) > 0 {
		caveats = append(caveats, fmt.Sprintf("Only the hash or signature was checked of %s with no record: %s.",
			display.Count(len(s.attachments), "file"), someOf(s.attachments)))
	}
	if len(s.unusedGraphs) > 0 {
		caveats = append(caveats, "No record was re-derived from "+someOf(s.unusedGraphs)+": that takes both graphs, and a record of their name.")
	}
	if len(s.options.Exclude) > 0 && len(s.Excluded) == 0 {
		caveats = append(caveats, "Nothing was excluded: no file matches "+strings.Join(s.options.Exclude, " or ")+".")
	}
	return caveats
}

func someOf(paths []string) string {
	const named = 5
	if len(paths) > named {
		return strings.Join(paths[:named], ", ") + ", …"
	}
	return strings.Join(paths, ", ")
}

// Hints returns the ways out that the failures pointed to, each once.
func (s *Summary) Hints() []string { return s.hints }
