// Package result is the record of one run of the suite. Its JSON form is the
// report of "conform run --format json", and every other format is made from it.
//
// Text that came from a target is already spelled out by package display when a
// run is recorded. A saved report can be edited, so renderers must not rely on that.
package result

import (
	"github.com/conform/conform/internal/suite/protocol"
	"github.com/conform/conform/internal/versions"
)

// Format is the version of the JSON form.
const Format = 1

// A Report is one run. Members that may be omitted are those that release 0.1.0 did not write.
type Report struct {
	Format  int      `json:"format"`
	Tool    string   `json:"tool"`           // the version of conform
	Date    string   `json:"date,omitempty"` // the day in UTC; without a time, equal runs give equal reports
	Suite   Suite    `json:"suite"`
	Target  Target   `json:"target"`
	Filters []string `json:"filters"` // the flags that narrowed the run

	Verdict    Verdict  `json:"verdict"`
	Conclusion string   `json:"conclusion"`      // the verdict as a sentence
	Complete   bool     `json:"complete"`        // the embedded suite, unfiltered, ran to its end
	Problems   []string `json:"problems"`        // what fails the run apart from its cases
	Notes      []string `json:"notes,omitempty"` // what its reader should know, and fails nothing

	Requested []string `json:"requested_profiles,omitempty"` // those of --profile, to which the verdict then applies
	Profiles  []string `json:"profiles,omitzero"`            // those that were earned

	Summary   Summary    `json:"summary"`
	Parts     []Part     `json:"parts"`
	Standings []Standing `json:"profile_results,omitzero"` // of each requested profile, or else of all
	Causes    []Cause    `json:"causes"`                   // the likeliest first
	Results   []Result   `json:"results"`
}

// A Suite says which cases were on offer.
type Suite struct {
	Version  string `json:"version"`
	Digest   string `json:"digest"`
	Cases    int    `json:"cases"`    // with those added, and without those left out
	Embedded bool   `json:"embedded"` // false if --vectors took the embedded suite's place

	Added            int    `json:"added,omitzero"` // cases of --vectors beside the embedded suite
	AddedDigest      string `json:"added_digest,omitempty"`
	SequencesLeftOut int    `json:"sequences_left_out,omitzero"` // for a target that starts anew for each request
}

// A Target is the implementation under test, and what it claims.
type Target struct {
	Transport       string   `json:"transport"` // process, oneshot, program, http or function
	Address         string   `json:"address"`   // its command, or its URL without credentials and query
	Name            string   `json:"name"`
	Version         string   `json:"version"`
	Ops             []string `json:"ops"`
	SchemaVersions  []int    `json:"schema_versions"`
	Features        []string `json:"features"`
	Algorithms      []string `json:"algorithms,omitzero"`
	Unclaimed       []string `json:"unclaimed"` // spelled as for --require
	MaxRequestBytes int      `json:"max_request_bytes,omitzero"`
	// RefusedRequestBytes is the size of the smallest request that was skipped for an HTTP 413.
	RefusedRequestBytes int `json:"refused_request_bytes,omitzero"`

	As          string   `json:"as,omitempty"` // the op of a plain program, under --as
	TrimNewline bool     `json:"trim_newline,omitzero"`
	NotJudged   []string `json:"not_judged,omitempty"` // what such a program is not asked, even in cases that pass
}

// Claims returns the answer to describe that the target gave.
func (t Target) Claims() protocol.Claims {
	return protocol.Claims{
		Name: t.Name, Version: t.Version, Algorithms: t.Algorithms, MaxRequestBytes: t.MaxRequestBytes,
		Abilities: protocol.Abilities{Ops: t.Ops, Versions: t.SchemaVersions, Features: t.Features},
	}
}

// Claimed lists the claims, spelled as for --require. The digests are implied unless one is missing.
func (t Target) Claimed() []string {
	claims := t.Claims()
	if len(claims.Missing(versions.Algorithms)) == 0 {
		return claims.Abilities.Names()
	}
	return claims.Names()
}

// RequestLimit returns the most bytes that the target takes in a request, by its
// word or by its HTTP answers, or 0 if no limit is known.
func (t Target) RequestLimit() int {
	if t.RefusedRequestBytes > 0 && (t.MaxRequestBytes == 0 || t.RefusedRequestBytes <= t.MaxRequestBytes) {
		return t.RefusedRequestBytes - 1
	}
	return t.MaxRequestBytes
}

// A Verdict is a run's outcome in one word.
type Verdict string

// The verdicts.
const (
	Conformant Verdict = "conformant" // every requested profile was earned, or else every claim was made and every case passed
	Partial    Verdict = "partial"    // nothing failed, but there were skips, filters, known failures or other vectors
	Failing    Verdict = "failed"     // a case failed or errored, or the run has a problem
	Incomplete Verdict = "incomplete" // the run was given up, or judged no case
)

// Green reports whether the run lets a gate pass.
func (v Verdict) Green() bool { return v == Conformant || v == Partial }

// A Status is a case's outcome.
type Status string

// The statuses.
const (
	Passed       Status = "passed"
	Failed       Status = "failed"  // the answer is wrong
	Errored      Status = "errored" // there was no answer to judge
	Skipped      Status = "skipped"
	KnownFailure Status = "known_failure"
)

// Bad reports whether the status fails a run.
func (s Status) Bad() bool { return s == Failed || s == Errored }

// A Skip is the kind of reason for which a case was skipped.
type Skip string

// The kinds of skip.
const (
	NotClaimed Skip = "not_claimed"
	TooLarge   Skip = "too_large"  // past max_request_bytes, or refused with HTTP 413
	CannotAsk  Skip = "cannot_ask" // a plain program under --as has no way to take it
	GivenUp    Skip = "given_up"
)

// A Summary counts cases by status.
type Summary struct {
	Passed       int `json:"passed"`
	Failed       int `json:"failed"`
	Errored      int `json:"errored"`
	Skipped      int `json:"skipped"`
	KnownFailure int `json:"known_failure"`
}

// Add counts one case.
func (s *Summary) Add(status Status) {
	switch status {
	case Passed:
		s.Passed++
	case Failed:
		s.Failed++
	case Errored:
		s.Errored++
	case Skipped:
		s.Skipped++
	case KnownFailure:
		s.KnownFailure++
	}
}

func (s Summary) plus(t Summary) Summary {
	return Summary{s.Passed + t.Passed, s.Failed + t.Failed, s.Errored + t.Errored, s.Skipped + t.Skipped, s.KnownFailure + t.KnownFailure}
}

// Judged counts the cases that were put to the target.
func (s Summary) Judged() int { return s.Passed + s.Failed + s.Errored + s.KnownFailure }

// A Part sums up the cases of one operation and version, such as "diff v3".
type Part struct {
	Name      string   `json:"name"`
	Summary   Summary  `json:"summary"`
	Unclaimed []string `json:"unclaimed"` // why cases were skipped
}

// A Result is one case. The members after Message are set only if it went wrong.
type Result struct {
	Name    string   `json:"name"`
	Status  Status   `json:"status"`
	Rules   []string `json:"rules"`
	Skip    Skip     `json:"skip,omitempty"`
	Sampled bool     `json:"sampled,omitzero"`  // only some of its probes were asked, so it earns no profile
	Message string   `json:"message,omitempty"` // what went wrong, or why it was skipped

	Why      string    `json:"why,omitempty"`      // why the case exists
	Request  string    `json:"request,omitempty"`  // the request that went wrong, cut short if long
	Expected string    `json:"expected,omitempty"` // the right answer, where the bytes are not the matter
	Got      string    `json:"got,omitempty"`      // the target's
	Mismatch *Mismatch `json:"mismatch,omitempty"`
	Stderr   string    `json:"stderr,omitempty"` // its tail
	Rerun    string    `json:"rerun,omitempty"`  // the command that runs this case alone
}

// A Mismatch shows where two sequences of bytes part.
type Mismatch struct {
	Offset    int      `json:"offset"`  // of the first byte that differs
	Pointer   string   `json:"pointer"` // the JSON pointer of that byte in the expected bytes
	Caret     int      `json:"caret"`   // where it is in both excerpts' text, which is ASCII
	HexOffset int      `json:"hex_offset"`
	Expected  Excerpt  `json:"expected"`
	Got       Excerpt  `json:"got"`
	Structure []string `json:"structure,omitempty"` // how the two differ as JSON, if both parse
}

// An Excerpt is one side of a mismatch, around its offset.
type Excerpt struct {
	Length int    `json:"length"` // of the whole, in bytes
	Text   string `json:"text"`   // with all but printable ASCII spelled as code points
	Hex    string `json:"hex"`    // the bytes from HexOffset on
}
