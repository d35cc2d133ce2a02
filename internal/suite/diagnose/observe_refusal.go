package diagnose

import (
	"cmp"
	"errors"
	"regexp"
	"slices"
	"strings"

	"github.com/conform/conform/internal/jsontree"
	"github.com/conform/conform/internal/suite"
	"github.com/conform/conform/internal/suite/adapter"
	"github.com/conform/conform/internal/suite/classify"
	"github.com/conform/conform/internal/suite/protocol"
	"github.com/conform/conform/reference/canonical"
	"github.com/conform/conform/verifier"
)

var codeParts = regexp.MustCompile(`(?s)^(declared\.|observed\.|uncanonical\.invalid_graph\.)?(.*)$`)

// splitCode returns the prefix that D6 or G5 puts on a code, and the rest.
func splitCode(code string) (prefix, base string) {
	m := codeParts.FindStringSubmatch(clip(code, 200))
	return m[1], m[2]
}

// ownRules holds the codes that only one rule gives.
var ownRules = map[string]string{
	"missing.window": "D5", "invalid.opts": "D6", "invalid.algorithm": "H2", "invalid.weight": "G1", "invalid.level": "G1",
	"duplicate_node": "G2", "duplicate_edge": "G2", "dangling_edge": "G2", "uncanonical.duplicate_id_after_nfc": "G2",
}

// admissionStep returns G2 as the one suspect if a code is only ever given by a step of
// admission. A case's own rules say what it is for, not why that step is missed.
func admissionStep(code string) []string {
	if ownRules[code] == "G2" {
		return []string{"G2"}
	}
	return nil
}

// refusalRule returns the rule that says when an op that writes bytes gives a code.
func refusalRule(op protocol.Op, code string) string {
	switch prefix, base := splitCode(code); {
	case !op.Takes(protocol.GraphInput):
		return "V9"
	case ownRules[base] != "":
		return ownRules[base]
	case op.Takes(protocol.OptionsInput) && prefix == "":
		return "D5"
	}
	return "G2"
}

// observeRefusal looks at a wrong refusal, or a missing one.
func (o *observer) observeRefusal() {
	wantPrefix, want := splitCode(o.wantCode)
	gotPrefix, got := splitCode(o.got.Code())
	// A code is D6's to choose in diff, G5's to prefix in encode_graph, and otherwise that of the rule that gives it.
	op := protocol.OpOf(o.request)
	codeRule, prefixRule := "V9", "V9"
	switch {
	case want == "invalid.algorithm":
		codeRule, prefixRule = "H2", "H2"
	case op.Takes(protocol.OptionsInput) && wantPrefix == "":
		codeRule, prefixRule = "D6", "D6"
	case op.Takes(protocol.OptionsInput):
		codeRule, prefixRule = "G2", "D6"
	case op.Takes(protocol.GraphInput):
		codeRule, prefixRule = "G2", "G5"
	}
	switch {
	case o.fault == suite.Accepted:
		k := o.note(accepted, "").withReason(o.reason())
		k.example, k.suspects = k.example+" ("+want+")", admissionStep(want)
	case o.fault == suite.Refused:
		o.noteRefused()
	case o.fault == suite.WrongSubject:
		example := want + " names " + instead(jsontree.Strings(o.want.Refusal.Subject), jsontree.Strings(o.got.Refusal.Subject))
		o.note(wrongSubject, example).suspects = []string{codeRule}
	case got == "":
		o.note(wrongCode, "it has no code: "+clip(o.got.Refusal.Text, 120)).suspects = []string{codeRule}
	case o.hasTwoFaults() && (want != got || wantPrefix != "" && gotPrefix != ""):
		o.note(precedence, quoted(gotPrefix+got)+" before "+quoted(o.wantCode))
	case want == got:
		o.note(wrongPrefix, instead(wantPrefix, gotPrefix)).suspects = []string{prefixRule}
	default:
		o.note(wrongCode, instead(want, got)).suspects = []string{codeRule}
	}
}

// hasTwoFaults reports whether the case tests which of two faults is named.
func (f *failure) hasTwoFaults() bool { return f.Needs.Has(protocol.RefusalCodes) }

var stackTrace = regexp.MustCompile(`Traceback \(most recent|panicked at|\n\s+at \S+`)

func (o *observer) noteRefused() {
	_, code := splitCode(o.got.Code())
	k := o.note(refused, "as "+quoted(code))
	k.symptom, k.suspects = code, strings.Fields(ownRules[code])
	if op := protocol.OpOf(o.request); op.Writes() {
		k.ownRule = refusalRule(op, o.got.Code())
	}
	if code == "" {
		k.example = lastLine(o.got.Refusal.Text)
	}
	if stackTrace.MatchString(o.got.Refusal.Text) { // as from a program under --as
		k.remedy = "That is a stack trace, so it may be a crash: give refusals an exit status of their own, and name it with --refusal-exit"
	}
}

// withReason gives the clue of an overlooked fault what the reference says of that fault.
func (k *clue) withReason(reason string) *clue {
	k.example, k.symptom = reason, varying.ReplaceAllString(reason, "")
	return k
}

// reason returns what the reference or the verifier finds wrong with the request.
func (o *observer) reason() string {
	reason := "the vector says so"
	_, err := adapter.Work(o.request)
	if r, ok := errors.AsType[*canonical.Refusal](err); ok {
		reason = strings.Replace(r.Reason, "a value of type protocol.hostValue", "a host value", 1)
	} else if e, ok := errors.AsType[*verifier.Error](err); ok {
		reason = e.Message
	}
	reason, _, _ = strings.Cut(reason, ";")
	return clip(reason, 160)
}

// checks lists group A's codes and rules in their order.
var checks = []place{
	{"json", "A1"}, {"version", "A2"}, {"algorithm", "A3"}, {"hash", "A4"}, {"uncanonical", "A5"},
	{"shape", "A6"}, {"vocabulary", "A7"}, {"order", "A8"}, {"membership", "A9"}, {"counts", "A10"},
}

// sharedCode returns the rules of writing whose code a verifier usually shares for a check.
func sharedCode(check string) []string {
	return strings.Fields(map[string]string{
		"A3": "H2", "A4": "H2 H3", "A5": "V1 V2 V3 V4 V5 V6 V7 V8 G3", "A6": "H1 D4", "A7": "G1 H1", "A8": "D7 G4 V4", "A9": "D3 D1", "A10": "D4",
	}[check])
}

// checkOf returns the index of the check that refused, or len(checks) for none, or -1 for an unknown code.
func checkOf(a protocol.Answer) int {
	if a.Refusal == nil {
		return len(checks)
	}
	return slices.IndexFunc(checks, func(check place) bool { return check.name == a.Code() })
}

// observeCheck tells a verifier's check that misses from one that is too eager, and both from their order.
func (o *observer) observeCheck() {
	blame := func(check int, t *topic, example string) *clue {
		o.at = checks[check]
		k := o.note(t, example)
		k.suspects, k.symptom = []string{o.at.ownRule}, o.at.name
		return k
	}
	switch want, got := checkOf(o.want), checkOf(o.got); {
	case o.fault == suite.WrongReading:
		reading := func(a protocol.Answer) any { return []any{a.Kind, jsontree.Int(a.SchemaVersion), a.Algorithm} }
		o.note(misreported, instead(reading(o.want), reading(o.got))).causedBy = []string{"H1", "H2"}
	case want < 0:
	case got < 0 && want == len(checks):
		o.noteRefused()
	case got < 0:
		blame(want, wrongCode, quoted(o.got.Code())+", which is none of group A's, instead of "+quoted(o.wantCode))
	case got < want:
		blame(got, eagerCheck, "").causedBy = sharedCode(checks[got].ownRule)
	case got < len(checks) && o.hasTwoFaults():
		blame(want, precedence, quoted(o.got.Code())+" before "+quoted(o.wantCode)+", for "+o.reason())
	default:
		k := blame(want, missedCheck, "").withReason(o.reason())
		k.guess(got < len(checks), guess{says: "the records are refused only as " + quoted(o.got.Code()) + ", which comes later"})
	}
}

// likelyRules stands in for the rules of a case that has none. It is best where the request has been shrunk.
func (o *observer) likelyRules() []string {
	op := protocol.OpOf(o.request)
	if _, code := splitCode(o.wantCode); op.Writes() && code != "" {
		switch {
		case code == "uncanonical.duplicate_label_key" || strings.Contains(o.reason(), "one key in NFC"):
			return []string{"V4"}
		case ownRules[code] != "" || !strings.HasPrefix(code, "uncanonical."):
			return []string{cmp.Or(ownRules[code], "G2")}
		}
	}
	return append(rulesOf(o.traits), op.Rule)
}

// rulesOf returns the rules that some traits bring into play, in their order.
func rulesOf(traits []*classify.Trait) (rules []string) {
	for _, t := range traits {
		rules = append(rules, without(strings.Fields(t.Rules), rules)...)
	}
	return rules
}
