package needs

import (
	"errors"
	"slices"

	"github.com/conform/conform/internal/jsontree"
	"github.com/conform/conform/internal/suite/classify"
	"github.com/conform/conform/internal/suite/protocol"
	"github.com/conform/conform/verifier"
)

// Askable reports whether a correct implementation with these claims must give
// the reference's answer. Every random or shrunk request passes through it. It
// is warier than a vector's author need be, since nobody reads these requests
// before a target is blamed for them: it also keeps clear of the corners where
// the formats could be read in two ways.
func Askable(request protocol.Request, claims protocol.Abilities) bool {
	contents := classify.Request(request)
	if defined(request, contents) != nil || len(claims.Lacks(of(request, contents))) > 0 {
		return false
	}
	switch op := protocol.OpOf(request); {
	case op.Takes(protocol.RecordInput):
		held := heldRecord(request)
		return !blursUnknownMember(held) && (claims.Has(protocol.StrictVerify) || suitsLaxVerifier(held))
	case op.Takes(protocol.BodyInput):
		return !classify.LeadingMark.In(contents) // RFC 8259 lets a parser skip it
	}
	return true
}

// faultOf returns what the verifier finds wrong with a record whose hash is right, or else a zero Error.
func faultOf(held string) *verifier.Error {
	_, err := verifier.Check([]byte(held))
	if refusal, ok := errors.AsType[*verifier.Error](err); ok {
		return refusal
	}
	return &verifier.Error{}
}

// suitsLaxVerifier reports whether a verifier without A5 to A10 meets no such
// fault in the record, even behind the fault that decides.
func suitsLaxVerifier(held string) bool {
	switch fault := faultOf(held); fault.Rule {
	case "":
		return true
	case "A2", "A3":
		tree, err := jsontree.Parse([]byte(held))
		record, _ := tree.(jsontree.Object)
		return err == nil && string(jsontree.Compact(record)) == held && !classify.Fraction.In(classify.Value(record.Without("schema_version")))
	default:
		return !isStrict(fault)
	}
}

// blursUnknownMember reports whether an envelope fails A5 and also has a member
// that G3 does not know, which "fails A6, not A5" wherever the fault is.
func blursUnknownMember(held string) bool {
	envelope := envelopeIn(held)
	unknownIn := func(known []string) func(any) bool {
		return func(v any) bool { return len(unknownNames(v, known)) > 0 }
	}
	return (unknownIn(classify.EnvelopeMembers)(envelope) ||
		slices.ContainsFunc(envelope.Array("nodes"), unknownIn(classify.NodeMembers)) ||
		slices.ContainsFunc(envelope.Array("edges"), unknownIn(classify.EdgeMembers))) && faultOf(held).Rule == "A5"
}
