package audit

import (
	"fmt"
	"path/filepath"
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
	Undecided int // unreadable, or past a limit

	Types   map[Type]Tally
	Codes   map[string]int
	Signers map[*Key]int

	Unproven  int // of those that passed, with neither hash nor signature
	Rederived int
	Drifted   int

	PassedOver   []PassedOver
	EmptyFolders []string // folders that were named, and hold no record

	unchecked, ignored, outside int
	attachments                 int
	attachmentNames             []string // of the first few
	hints                       []string
	options                     *Options
}

// A Type is a kind, a version and a digest, each zero if unknown.
type Type struct {
	Kind      verifier.Kind
	Version   int
	Algorithm string
}

// A Tally counts the records of one Type.
type Tally struct{ Passed, Failed int }

// A PassedOver is a file that was not checked.
type PassedOver struct{ Path, Reason string }

func (s *Summary) add(r *Result) {
	if r.Hint != "" && !slices.Contains(s.hints, r.Hint) {
		s.hints = append(s.hints, r.Hint)
	}
	switch {
	case r.OK():
		s.addPass(r)
	case r.Undecided():
		s.Undecided++
		s.Codes[r.Code]++
	default:
		s.Failed++
		s.Codes[r.Code]++
	}
	s.unchecked += r.Unchecked
	if r.Signer != nil {
		s.Signers[r.Signer]++
	}
	if !r.judged {
		return
	}
	s.Records++
	t := Type{r.Kind, r.Version, r.Algorithm}
	tally := s.Types[t]
	if r.OK() {
		tally.Passed++
	} else {
		tally.Failed++
	}
	s.Types[t] = tally
}

func (s *Summary) addPass(r *Result) {
	s.Passed++
	if r.Unproven() {
		s.Unproven++
	}
	if r.Rederived {
		s.Rederived++
	}
	if r.Findings != nil && r.Findings.Drift() > 0 {
		s.Drifted++
	}
}

// addAttachment counts a file that holds no record, and whose hash or signature held.
func (s *Summary) addAttachment(f *archive.File) {
	const named = 5
	s.attachments++
	switch {
	case s.attachments == named+1:
		s.attachmentNames = append(s.attachmentNames, "…")
	case s.attachments > named:
	case f.Reason != "":
		s.attachmentNames = append(s.attachmentNames, f.Path+" ("+f.Reason+")")
	default:
		s.attachmentNames = append(s.attachmentNames, f.Path)
	}
}

// setAside counts a file that gives no result.
func (s *Summary) setAside(f archive.File) {
	switch f.Role {
	case archive.PassedOver:
		s.PassedOver = append(s.PassedOver, PassedOver{f.Path, f.Reason})
	case archive.NoRecords:
		s.EmptyFolders = append(s.EmptyFolders, f.Path)
	case archive.Ignored:
		s.ignored++
	case archive.Outside:
		s.outside++
	}
}

// Shortfall says what kept the audit as a whole from being done, or returns "".
func (s *Summary) Shortfall() string {
	switch {
	case len(s.EmptyFolders) > 1:
		return fmt.Sprintf("no record found in %s or in %s", s.EmptyFolders[0], display.Count(len(s.EmptyFolders)-1, "other folder"))
	case len(s.EmptyFolders) == 1:
		return "no record found in " + s.EmptyFolders[0]
	case s.Records == 0 && s.Undecided == 0:
		return "no record found"
	case s.options.Declared != "" && s.Rederived+s.Failed+s.Undecided == 0:
		return "no diff record found to re-derive"
	}
	return ""
}

// Complete reports whether every check that was asked for could be made.
func (s *Summary) Complete() bool { return s.Undecided == 0 && s.Shortfall() == "" }

// Caveats lists what a reader might take to have been checked, but was not.
func (s *Summary) Caveats() (caveats []string) {
	add := func(n int, noun, format string) {
		if n > 0 {
			caveats = append(caveats, fmt.Sprintf(format, display.Count(n, noun)))
		}
	}
	add(s.Unproven, "record", "--no-hash: integrity was not checked for %s, which may have been changed.")
	if s.options.NoHash && s.Unproven == 0 && s.Passed > 0 {
		caveats = append(caveats, "--no-hash was not needed: a hash or signature shows the integrity of every record that passed.")
	}
	if s.attachments > 0 {
		caveats = append(caveats, fmt.Sprintf("Only the hash or signature was checked of %s with no record: %s.",
			display.Count(s.attachments, "file"), strings.Join(s.attachmentNames, ", ")))
	}
	add(s.unchecked, "signature", "%s left unchecked: give the public key with --key.")
	add(s.ignored, "sidecar", "%s not read: your own hashes take their place.")
	add(s.outside, "file", "%s not checked: listed by --sums, but outside the paths that you gave.")
	return caveats
}

// Hints says what to try next, where the failures suggest something.
func (s *Summary) Hints() []string {
	hints := slices.Clip(s.hints)
	if s.options.Sums != "" || s.Codes[NoHash]+s.Codes[Signature] == 0 {
		return hints
	}
	names := slices.Clone(s.attachmentNames)
	for _, file := range s.PassedOver {
		names = append(names, file.Path)
	}
	for _, path := range names {
		if strings.Contains(strings.ToLower(filepath.Base(path)), "sums") && !archive.IsCompanion(path) {
			return append(hints, "if "+path+" is a list of the records' hashes, add --sums "+display.ShellWord(path))
		}
	}
	return hints
}
