package suite

import (
	"context"
	"iter"
	"regexp"

	"github.com/conform/conform/internal/suite/protocol"
)

// A Case is one test of a target: a vector, a scenario, or the probes that a recipe generates.
type Case struct {
	Name  string   // permanent
	Why   string   // the reason it exists
	Rules []string // the main one first
	Needs protocol.Abilities
	Part  string // its line in the summary; see PartOf
	Suite int    // the suite that it came with, or 0 if it is in none

	// Text is the case as "conform vectors show" prints it.
	Text func() string
	// Content is all that can change its verdict, spelled the same however its
	// file is laid out. The lock file holds its digest.
	Content func() []byte
	// Digest is the lock file's, for a case whose Content is slow to work out.
	Digest string

	// Run may be called from several goroutines at once.
	Run func(context.Context, Asker) Verdict

	// Vector is nil unless the case is a stored vector.
	Vector *Vector
	// Probes is nil unless the case is generated. Each probe is built as it is
	// reached, and is named after the case and its number, from 1.
	Probes iter.Seq[*Vector]
	// Requests builds the same probes one by one, and works out no answer.
	Requests func() []func() protocol.Request
	// Sequence is set if the case tests what a process remembers from one probe
	// to the next. A target that starts anew for each request has no need of it.
	Sequence bool
	// RunSample is nil, or a quicker Run: it asks only a sample of the probes that
	// the target's claims let another case ask of another version or operation.
	RunSample func(context.Context, Asker) Verdict
}

// Generated reports whether the case comes from a recipe, not from a file.
func (c Case) Generated() bool { return c.Probes != nil }

// An Asker is a target, as far as a case knows it.
type Asker interface {
	Claims() protocol.Claims
	// Ask fails if the target gave no answer that can be judged.
	Ask(context.Context, protocol.Request) (protocol.Answer, error)
}

// A Skip is the error of Ask for a request that the target cannot be asked,
// through no fault of its own. Its text is the reason that reports give.
type Skip string

func (s Skip) Error() string { return string(s) }

// A Verdict is a case's outcome, and the exchanges behind it. The case passed
// if it has neither an Err nor a Failure.
type Verdict struct {
	Err       error  // the last exchange had no answer: the error of Ask, unchanged
	Failure   string // what was wrong with the answers
	Exchanges []Exchange
	// Probe is the number of the probe that a generated case did not pass. Its
	// exchange is the only one that is kept.
	Probe int
	// Sampled is set if Case.RunSample left some probes unasked.
	Sampled bool
}

// Passed reports whether the case passed.
func (v Verdict) Passed() bool { return v.Err == nil && v.Failure == "" }

// An Exchange is a request and what came of it.
type Exchange struct {
	Request protocol.Request
	Got     protocol.Answer
	Want    *protocol.Answer // nil if the case stores no whole answer
	Rules   []string         // a probe's own, the main one first; nil for those of the case
}

// PartOf names the summary line of an operation at a version, which may be 0 for none.
func PartOf(op string, version int) string {
	if version == 0 {
		return op
	}
	return op + " " + protocol.VersionName(version)
}

// NamePattern is what every case's name matches, so that it is safe in a shell,
// a glob and a known-failures file.
var NamePattern = regexp.MustCompile(`^[a-z0-9][a-z0-9._-]*(/[a-z0-9][a-z0-9._-]*)*$`)

// RulePattern is what a rule's id matches.
var RulePattern = regexp.MustCompile(`^[VGDHAB][1-9][0-9]?$`)
