// Package result is the record of one run of the suite. Its JSON form is the
// report of "conform run --format json", and every other format is made from it.
//
// Text that came from a target is already spelled out by package display when a
// run is recorded. A saved report can be edited, so renderers must not rely on that.
package result

import "github.com/conform/conform/internal/suite/protocol"

// Format is the version of the JSON form.
const Format = 1

// A Report is one run.
type Report struct {
	Format     int      `json:"format"`
	Tool       string   `json:"tool"` // the version of conform
	Suite      Suite    `json:"suite"`
	Target     Target   `json:"target"`
	Filters    []string `json:"filters"` // the flags that narrowed the run
	Verdict    Verdict  `json:"verdict"`
	Conclusion string   `json:"conclusion"` // the verdict as a sentence
	Complete   bool     `json:"complete"`   // the embedded suite, unfiltered, ran to its end
	Problems   []string `json:"problems"`   // what fails the run apart from its cases
	Summary    Summary  `json:"summary"`
	Parts      []Part   `json:"parts"`
	Causes     []Cause  `json:"causes"` // the likeliest first
	Results    []Result `json:"results"`
}

// A Suite says which cases were on offer.
type Suite struct {
	Version  string `json:"version"`
	Digest   string `json:"digest"`
	Cases    int    `json:"cases"`
	Embedded bool   `json:"embedded"` // false under --vectors
}

// A Target is the implementation under test, and what it claims.
type Target struct {
	Transport      string   `json:"transport"` // process, oneshot, http or function
	Address        string   `json:"address"`   // its command, or its URL without credentials and query
	Name           string   `json:"name"`
	Version        string   `json:"version"`
	Ops            []string `json:"ops"`
	SchemaVersions []int    `json:"schema_versions"`
	Features       []string `json:"features"`
	Unclaimed      []string `json:"unclaimed"` // spelled as for --require
}

// A Verdict is a run's outcome in one word.
type Verdict string

// The verdicts.
const (
	Conformant Verdict = "conformant" // every claim was made, and every case of the embedded suite passed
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

// Claimed lists the claims, spelled as for --require.
func (t Target) Claimed() []string {
	return protocol.Abilities{Ops: t.Ops, Versions: t.SchemaVersions, Features: t.Features}.Names()
}
