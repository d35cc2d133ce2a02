package suite

import (
	"context"
	"regexp"

	"github.com/conform/conform/internal/suite/protocol"
)

// A Case is one test of a target: a vector or a scenario.
type Case struct {
	Name  string   // permanent
	Why   string   // the reason it exists
	Rules []string // the main one first
	Needs protocol.Abilities
	Part  string // its line in the summary; see PartOf

	// Text is the case as "conform vectors show" prints it.
	Text func() string
	// Content is all that can change its verdict, spelled the same however its
	// file is laid out. The lock file holds its digest.
	Content func() []byte

	// Run may be called from several goroutines at once.
	Run func(context.Context, Asker) Verdict
}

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
}

// Passed reports whether the case passed.
func (v Verdict) Passed() bool { return v.Err == nil && v.Failure == "" }

// An Exchange is a request and what came of it.
type Exchange struct {
	Request protocol.Request
	Got     protocol.Answer
	Want    *protocol.Answer // nil if the case stores no whole answer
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
