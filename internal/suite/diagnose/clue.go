package diagnose

import (
	"errors"
	"slices"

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

	code    string // the refusal that was wrongly given or withheld, without its prefix
	symptom string // for weighing: clues with the same symptom look like one bug's

	causedBy []string // rules whose breach elsewhere would explain this clue
	follows  []string // topics that always bring this one with them
}

// A guess is a habit that would give the wrong answer.
type guess struct{ says, fix string }

// A failure is a case that went wrong, and its clues, of which there is at least one.
type failure struct {
	name, why string
	rules     []string
	size      int
	exchange  suite.Exchange
	fault     suite.Fault
	ordering  bool // the case has two faults, and tests which is named
	timedOut  bool
	clues     []clue
}

func examine(j Judged, claims protocol.Abilities) *failure {
	f := &failure{name: j.Case.Name, why: j.Case.Why, rules: j.Case.Rules, ordering: j.Case.Needs.Has(protocol.RefusalCodes)}
	f.exchange = j.last()
	for _, x := range j.Verdict.Exchanges {
		f.size += len(jsontree.ASCII(x.Request))
	}
	if j.Verdict.Err == nil {
		if x, fault := FirstWrong(j.Verdict, claims); fault != suite.NoFault {
			f.exchange, f.fault = x, fault
		}
	}
	f.exchange.Want = Wanted(f.exchange)
	if len(f.rules) == 0 {
		f.rules = likelyRules(f.exchange)
	}
	x := f.exchange
	switch {
	case j.Verdict.Err != nil:
		f.timedOut = errors.Is(j.Verdict.Err, target.ErrTimeout)
		f.note(errorClue(j.Verdict.Err))
	case f.fault == suite.WrongBytes:
		f.examineBytes(x.Want.Bytes, x.Got.Bytes)
		f.examineHash()
	case f.fault == suite.WrongHash:
		f.examineHash()
	case f.fault == suite.Flawed:
		f.note(clue{topic: "flawed", says: "answers are incomplete", example: x.Got.Flaw, advice: "docs/protocol.md lists each op's answer"})
	case f.fault == suite.NoFault:
	case f.op() == protocol.Verify:
		f.examineVerify()
	case f.op() == protocol.Compare:
		f.examineCompare()
	default:
		f.examineRefusal()
	}
	if len(f.clues) == 0 {
		f.note(clue{topic: "unknown", says: "answers are wrong", causedBy: f.rules})
	}
	return f
}

func (f *failure) op() string { return f.exchange.Request.Text("op") }

// note adds a clue, unless the failure already has one of that topic.
func (f *failure) note(k clue) {
	if slices.ContainsFunc(f.clues, func(old clue) bool { return old.topic == k.topic && old.rule == k.rule }) {
		return
	}
	if k.layer >= layerContent && f.normalizes() {
		k.causedBy = append(slices.Clone(k.causedBy), "V3")
	}
	f.clues = append(f.clues, k)
}

// normalizes reports whether any normal form, right or wrong, would change the request's text.
func (f *failure) normalizes() bool {
	text := jsontree.Compact(f.exchange.Request)
	return !norm.NFKC.IsNormal(text) || !norm.NFD.IsNormal(text)
}

// quoted shows a string from either side in a message.
func quoted(s string) string { return `"` + display.Clip(s, 40) + `"` }

// spelled shows any value in a message.
func spelled(v any) string { return display.Clip(string(jsontree.Compact(v)), 40) }

// around shows two strings from just before their first difference.
func around(want, got string) string {
	shared, right, written := display.Excerpts(want, got, 4, 8, func(s string) string { return s })
	return `"` + shared + right + `" became "` + shared + written + `"`
}
