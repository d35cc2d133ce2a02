package diagnose

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/conform/conform/internal/display"
	"github.com/conform/conform/internal/jsontree"
	"github.com/conform/conform/internal/suite"
	"github.com/conform/conform/internal/suite/protocol"
	"github.com/conform/conform/internal/suite/target"
)

// A layer says how low a clue is. A bug in one layer can show in those after it.
type layer int

const (
	layerText    layer = iota // the characters of a string, the digits of a number
	layerValue                // members, elements and their order; spelling
	layerContent              // which labels, in which class
	layerRecord               // counts, the order of entries
	layerHash
)

// A clue is one thing that is wrong in one answer.
type clue struct {
	topic string // clues of one topic and rule have one cause
	rule  string // "" if the answer does not show which; the rules are then weighed
	layer layer

	says    string  // what is wrong, in general
	example string  // what is wrong, here
	guesses []guess // the explanations that fit
	advice  string  // what is right
	fix     string  // a key of fixes
	site    string  // where a caller's own value stands, if the clue is in one
	length  int     // of a list that is in the wrong order

	code    string // the refusal that was wrongly given or withheld, without its prefix
	inside  string // B4 or B5, if a missed difference is in a document or a form
	symptom string // for weighing: clues with the same symptom look like one bug's

	causedBy []string // rules whose breach elsewhere would explain this clue
	follows  []string // topics that always bring this one with them
}

// A guess is a habit that gives exactly the wrong answer.
type guess struct {
	says, fix string
	byChance  bool // it fits many a short answer that has another cause
	rough     bool // if it fits a long list, it may be true although a passing case would not fit it
}

// A failure is a case that went wrong, and its clues, of which there is at least one.
type failure struct {
	suite.Case
	rules    []string // the failing probe's, or else the case's
	size     int
	exchange suite.Exchange
	text     []byte // the start of the request
	fault    suite.Fault
	seen     string // what was wrong, without any explanation
	ordering bool   // the case has two faults, and tests which is named
	timedOut bool
	clues    []clue

	normalizes bool // some normal form, right or wrong, would change the request's text
	studied    int  // wrong strings and lists that were looked into
}

// mostStudiedParts bounds the work on an answer that is wrong in thousands of places.
const mostStudiedParts = 16

func examine(j Judged, claims protocol.Abilities) *failure {
	f := &failure{Case: j.Case, ordering: j.Case.Needs.Has(protocol.RefusalCodes)}
	for _, x := range j.Verdict.Exchanges {
		f.size += roughSize(x.Request)
	}
	f.exchange, f.fault = j.wrongExchange(claims)
	if r := f.exchange.Got.Refusal; r != nil {
		f.exchange.Got.Refusal = &protocol.Refusal{Code: display.Clip(r.Code, 200), Subject: r.Subject, Text: r.Text}
	}
	x := f.exchange
	if f.rules = x.Rules; len(f.rules) == 0 {
		f.rules = j.Case.Rules
	}
	if len(f.rules) == 0 {
		f.rules = likelyRules(x)
	}
	text := jsontree.Compact(x.Request)
	f.normalizes = !norm.NFKC.IsNormal(text) || !norm.NFD.IsNormal(text)

	switch {
	case j.Verdict.Err != nil:
		f.timedOut = errors.Is(j.Verdict.Err, target.ErrTimeout)
		f.note(f.errorClue(j.Verdict.Err))
	case f.fault == suite.NoFault:
	case f.examineEcho():
	case f.fault == suite.WrongBytes:
		f.examineBytes(x.Want.Bytes, x.Got.Bytes)
		f.examineHash()
	case f.fault == suite.WrongHash:
		f.examineHash()
	case f.fault == suite.Flawed:
		f.note(clue{topic: "flawed", says: "answers are incomplete", example: x.Got.Flaw, advice: "docs/protocol.md lists each op's answer"})
	case f.op() == protocol.Verify:
		f.examineVerify()
	case f.op() == protocol.Compare:
		f.examineCompare()
	default:
		f.examineRefusal()
	}
	f.seen = f.observation(j.Verdict)
	if len(f.clues) == 0 {
		f.note(clue{topic: "unknown", says: "answers are wrong", example: f.seen, causedBy: f.rules})
	}
	if j.Verdict.Err == nil && f.fault != suite.NoFault {
		f.clues[0].follows = append(f.undecodedTags(claims), f.clues[0].follows...)
	}
	return f
}

// observation says what was wrong with the answer, and no more.
func (f *failure) observation(v suite.Verdict) string {
	switch x := f.exchange; {
	case v.Err != nil:
		return display.Clip(display.Unspell(v.Err.Error()), 200)
	case f.fault == suite.NoFault:
		return display.Clip(display.Unspell(v.Failure), 200)
	case f.fault == suite.WrongBytes:
		return "the bytes have " + around(x.Want.Bytes, x.Got.Bytes)
	case f.fault == suite.WrongPaths && len(f.clues) > 0:
		return f.clues[0].example
	case x.Got.Refusal != nil && x.Got.Refusal.Code != "":
		return fmt.Sprintf("%s (%s)", f.fault, x.Got.Refusal.Code)
	}
	return string(f.fault)
}

func (f *failure) op() string { return f.exchange.Request.Text("op") }

// note adds a clue, unless the failure already has one of that topic.
func (f *failure) note(k clue) {
	if slices.ContainsFunc(f.clues, func(old clue) bool { return old.topic == k.topic && old.rule == k.rule }) {
		return
	}
	if k.layer >= layerContent && f.normalizes {
		k.causedBy = append(slices.Clone(k.causedBy), "V3")
	}
	f.clues = append(f.clues, k)
}

// study notes a clue that takes a pass over the whole request to find, unless there have been many.
func (f *failure) study(find func() clue) {
	if f.studied++; f.studied <= mostStudiedParts {
		f.note(find())
	}
}

// quoted shows a string from either side in a message.
func quoted(s string) string {
	return `"` + display.Clip(abbreviated(display.Clip(s, 1<<16)).(string), 60) + `"`
}

// spelled shows any value in a message.
func spelled(v any) string { return display.Clip(string(jsontree.Compact(v)), 40) }

// instead shows what was written, and then what is right.
func instead(want, got any) string { return spelled(got) + " instead of " + spelled(want) }

// around is instead for two strings, from just before their first difference.
func around(want, got string) string {
	shared, right, written := display.Excerpts(want, got, 4, 8, strings.Clone)
	return `"` + shared + written + `" instead of "` + shared + right + `"`
}
