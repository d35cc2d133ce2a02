package diagnose

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/conform/conform/internal/display"
	"github.com/conform/conform/internal/suite"
	"github.com/conform/conform/internal/suite/adapter"
	"github.com/conform/conform/internal/suite/protocol"
	"github.com/conform/conform/verifier"
)

// checks lists group A's codes in the order of their rules, each with the rules
// of writing that a verifier usually shares code with for that check.
var checks = []struct {
	code   string
	shares []string
}{
	{"json", nil},
	{"version", nil},
	{"algorithm", []string{"H2"}},
	{"hash", []string{"H2", "H3"}},
	{"uncanonical", []string{"V1", "V2", "V3", "V4", "V5", "V6", "V7", "V8", "G3"}},
	{"shape", []string{"H1", "D4"}},
	{"vocabulary", []string{"G1", "H1"}},
	{"order", []string{"D7", "G4", "V4"}},
	{"membership", []string{"D3", "D1"}},
	{"counts", []string{"D4"}},
}

// checkOf returns the index of the check that refused, or len(checks) for none, or -1 for an unknown code.
func checkOf(r *protocol.Refusal) int {
	if r == nil {
		return len(checks)
	}
	for i, check := range checks {
		if check.code == r.Code {
			return i
		}
	}
	return -1
}

func checkRule(i int) string { return fmt.Sprintf("A%d", i+1) }

// examineVerify tells a check that misses from one that is too eager, and both from their order.
func (f *failure) examineVerify() {
	x := f.exchange
	want, got := checkOf(x.Want.Refusal), checkOf(x.Got.Refusal)
	switch {
	case f.fault == suite.WrongReading:
		f.note(clue{topic: "reading", says: "a record is accepted, but misreported", causedBy: []string{"H1", "H2"},
			example: fmt.Sprintf("%s %d %s instead of %s %d %s", quoted(x.Got.Kind), x.Got.SchemaVersion, quoted(x.Got.Algorithm), x.Want.Kind, x.Want.SchemaVersion, x.Want.Algorithm)})
	case want < 0:
	case got < 0 && want == len(checks):
		f.note(clue{topic: "refused", says: "valid records are refused", example: display.Clip(cmp.Or(x.Got.Refusal.Code, lastLine(x.Got.Refusal.Text)), 160),
			advice: crashAdvice(x.Got.Refusal.Text), causedBy: f.rules})
	case got < 0:
		f.note(clue{topic: "check code", says: "the refusal code is none of group A's", example: quoted(x.Got.Refusal.Code) + " instead of " + quoted(x.Want.Refusal.Code)})
	case got < want:
		f.note(clue{topic: "eager check", says: fmt.Sprintf("records that have no such fault are refused as %q", checks[got].code), causedBy: checks[got].shares})
	default:
		// A shared bug hides a fault only if the fault is of that rule.
		causedBy := slices.DeleteFunc(slices.Clone(checks[want].shares), func(rule string) bool { return !slices.Contains(f.rules, rule) })
		k := clue{topic: "missed check", says: fmt.Sprintf("the %s check misses faults", checks[want].code), example: held(x.Request), causedBy: causedBy}
		if got < len(checks) && f.ordering {
			k.says, k.advice = fmt.Sprintf("of two faults, %q is named before %q", checks[got].code, checks[want].code), "Apply each rule to the whole record before the next"
		} else if got < len(checks) {
			k.guesses = []guess{{says: fmt.Sprintf("the records are refused only as %q, which comes later", checks[got].code)}}
		}
		f.note(k)
	}
}

// checkBlamed returns the rule of the check that a verify clue is about, or "".
func (f *failure) checkBlamed() string {
	switch f.clues[0].topic {
	case "eager check":
		return checkRule(checkOf(f.exchange.Got.Refusal))
	case "missed check", "check code":
		return checkRule(checkOf(f.exchange.Want.Refusal))
	}
	return ""
}

// held returns what the verifier finds wrong with a request's record.
func held(request protocol.Request) string {
	_, err := adapter.Work(request)
	if e, ok := errors.AsType[*verifier.Error](err); ok {
		text, _, _ := strings.Cut(e.Message, ";")
		return display.Clip(text, 120)
	}
	return ""
}
