package diagnose

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/conform/conform/internal/display"
	"github.com/conform/conform/internal/jsontree"
	"github.com/conform/conform/internal/suite"
	"github.com/conform/conform/internal/suite/adapter"
	"github.com/conform/conform/internal/suite/protocol"
	"github.com/conform/conform/reference/canonical"
)

var codeParts = regexp.MustCompile(`(?s)^(declared\.|observed\.|uncanonical\.invalid_graph\.)?(.*)$`)

// split returns the prefix that D6 or G5 puts on a code, and the rest.
func split(code string) (prefix, base string) {
	m := codeParts.FindStringSubmatch(code)
	return m[1], m[2]
}

// examineRefusal looks at a wrong refusal, or a missing one, from an op that writes bytes.
func (f *failure) examineRefusal() {
	want, got := f.exchange.Want.Refusal, f.exchange.Got.Refusal
	var k clue
	switch f.fault {
	case suite.Accepted:
		_, base := split(want.Code)
		why := reason(f.exchange.Request)
		k = clue{topic: "accepted", says: "input is accepted that must be refused", example: why + " (" + base + ")", code: base, symptom: varying.ReplaceAllString(why, "")}
	case suite.Refused:
		_, base := split(got.Code)
		k = clue{topic: "refused", says: "valid input is refused", example: "as " + quoted(base), code: base, symptom: base}
		if base == "" {
			k.example, k.advice = display.Clip(lastLine(got.Text), 160), crashAdvice(got.Text)
		}
	case suite.WrongSubject:
		_, base := split(want.Code)
		k = clue{topic: "subject", says: "the refusal is right, but its subject is not",
			example: fmt.Sprintf("%s names %s instead of %s", base, spelled(jsontree.Strings(got.Subject)), spelled(jsontree.Strings(want.Subject)))}
	default:
		k = f.codeClue(want.Code, got.Code)
	}
	// How text is normalized and ordered decides which keys and ids collide, and which is named.
	if f.normalizes {
		k.causedBy = append(k.causedBy, "V3")
	}
	if f.fault == suite.WrongSubject && strings.HasSuffix(want.Code, "duplicate_label_key") {
		k.causedBy = append(k.causedBy, "V4")
	}
	if f.fault == suite.Refused || f.fault == suite.Accepted {
		k.causedBy = append(k.causedBy, slices.DeleteFunc([]string{"V6", "V8", "D1", "H2"}, func(rule string) bool { return !slices.Contains(f.rules, rule) })...)
	}
	f.note(k)
}

func (f *failure) codeClue(want, got string) clue {
	wantPrefix, wantBase := split(want)
	gotPrefix, gotBase := split(got)
	k := clue{topic: "code", says: "the wrong refusal is given", example: fmt.Sprintf("%s instead of %s", quoted(gotBase), quoted(wantBase))}
	switch {
	case got == "":
		k.says, k.example = "the refusal has no code", display.Clip(f.exchange.Got.Refusal.Text, 120)
	case f.ordering && (wantBase != gotBase || wantPrefix != "" && gotPrefix != ""):
		k.topic, k.says, k.advice = "precedence", "of two faults, the wrong one is named", "Check in the order of the rule's table, each step over the whole input before the next"
		if wantPrefix != gotPrefix {
			k.example = fmt.Sprintf("%s before %s", quoted(got), quoted(want))
		} else {
			k.example = fmt.Sprintf("%s before %s", quoted(gotBase), quoted(wantBase))
		}
	case wantBase == gotBase:
		k.topic, k.says, k.example = "prefix", "the refusal code has the wrong prefix", fmt.Sprintf("%q instead of %q", gotPrefix, wantPrefix)
	}
	return k
}

// ownRules holds the codes that only one rule gives.
var ownRules = map[string]string{
	"missing.window": "D5", "invalid.opts": "D6", "invalid.algorithm": "H2", "invalid.weight": "G1", "invalid.level": "G1",
	"duplicate_node": "G2", "duplicate_edge": "G2", "dangling_edge": "G2", "uncanonical.duplicate_id_after_nfc": "G2",
}

// codeRule returns the rule that says which code a refusal has.
func (f *failure) codeRule() string {
	prefix, base := split(f.exchange.Want.Refusal.Code)
	switch {
	case base == "invalid.algorithm":
		return "H2"
	case f.op() == protocol.EncodeValue:
		return "V9"
	case f.clues[0].topic == "prefix" && f.op() == protocol.EncodeGraph:
		return "G5"
	case f.clues[0].topic == "prefix", f.op() == protocol.Diff && prefix == "":
		return "D6"
	}
	return "G2"
}

// refusalRule returns the rule that says when an op that writes bytes gives a refusal.
func refusalRule(op, code string) string {
	switch prefix, base := split(code); {
	case op == protocol.EncodeValue:
		return "V9"
	case ownRules[base] != "":
		return ownRules[base]
	case op == protocol.Diff && prefix == "":
		return "D5"
	}
	return "G2"
}

// reason returns what the reference finds wrong with a request.
func reason(request protocol.Request) string {
	_, err := adapter.Work(request)
	if r, ok := errors.AsType[*canonical.Refusal](err); ok {
		text, _, _ := strings.Cut(r.Reason, ";")
		return display.Clip(strings.Replace(text, "a value of type protocol.hostValue", "a host value", 1), 100)
	}
	return "the vector says so"
}
