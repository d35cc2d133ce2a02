// Package needs tells who may be asked a request: what a target must claim for
// it, and whether the formats give every correct implementation one answer.
package needs

import (
	"encoding/json"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/conform/conform/internal/jsontree"
	"github.com/conform/conform/internal/suite/adapter"
	"github.com/conform/conform/internal/suite/protocol"
	"github.com/conform/conform/verifier"
)

// Of returns what a target must claim to be asked the request, by
// docs/protocol.md. It never holds refusal_codes: only a case's author knows
// whether the case is about the code.
func Of(request protocol.Request) protocol.Abilities {
	op := request.Text("op")
	needs := protocol.Abilities{Ops: []string{op}}
	switch op {
	case protocol.Verify:
		needs.Versions, needs.Features = ofVerify(request)
	case protocol.Compare:
		needs.Features = ofCompare(request)
	default:
		if version, ok := request.Int("schema_version"); ok && op != protocol.EncodeValue {
			needs.Versions = []int{version}
		}
		needs.Features = ofTags(request)
		if isUntyped(request) {
			needs.Features = append(needs.Features, protocol.Untyped)
		}
	}
	slices.Sort(needs.Features)
	needs.Features = slices.Compact(needs.Features)
	return needs
}

var tagFeatures = map[string]string{
	"$atom": protocol.Atom, "$bytes": protocol.Bytes, "$float": protocol.Float, "$map": protocol.Map, "$opaque": protocol.Opaque,
}

func ofTags(v any) (features []string) {
	jsontree.Walk(v, func(v any) {
		tag, content := protocol.Tag(v)
		if digits, _ := content.(string); tag == "$int" && isBig(digits) {
			features = append(features, protocol.BigInt)
		} else if feature, ok := tagFeatures[tag]; ok {
			features = append(features, feature)
		}
	})
	return features
}

// isBig reports whether a number is an integer beyond signed 64 bits.
func isBig(number string) bool {
	_, err := strconv.ParseInt(number, 10, 64)
	return err != nil && !strings.ContainsAny(number, ".eE")
}

// alwaysVerified is the last version that verify covers whatever is claimed.
const alwaysVerified = 3

func ofVerify(request protocol.Request) (versions []int, features []string) {
	features = ofTags(request)
	held, _ := protocol.ReadBytes(request.Get("bytes"))
	info, err := verifier.Verify([]byte(held), request.Text("hash"))
	if info.Version > alwaysVerified {
		versions = []int{info.Version}
	}
	if refusal, ok := errors.AsType[*verifier.Error](err); ok && isStrict(refusal) {
		features = append(features, protocol.StrictVerify)
	}
	record, _ := jsontree.ParseLoose([]byte(held))
	jsontree.Walk(record, func(v any) {
		if number, ok := v.(json.Number); ok && isBig(string(number)) {
			features = append(features, protocol.BigInt)
		}
	})
	return versions, features
}

// isStrict reports whether a refusal is one of A5 to A10, other than for a sign
// outside the vocabulary.
func isStrict(refusal *verifier.Error) bool {
	switch refusal.Rule {
	case "A1", "A2", "A3", "A4":
		return false
	case "A7":
		return !strings.HasSuffix(refusal.Pointer, "sign")
	}
	return true
}

func ofCompare(request protocol.Request) []string {
	features := []string{request.Text("arrays")}
	if baseline, candidate, options, err := adapter.CompareArguments(request); err != nil || DependsOnStrictRules(baseline, candidate, options) {
		features = append(features, protocol.StrictCompare)
	}
	return features
}
