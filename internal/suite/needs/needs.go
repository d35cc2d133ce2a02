// Package needs tells who may be asked a request: what a target must claim for
// it, and whether the formats give every correct implementation one answer.
package needs

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/conform/conform/internal/suite/adapter"
	"github.com/conform/conform/internal/suite/classify"
	"github.com/conform/conform/internal/suite/protocol"
	"github.com/conform/conform/verifier"
)

// Of returns what a target must claim to be asked the request, by
// docs/protocol.md. It never holds refusal_codes: only a case's author knows
// whether the case is about the code.
func Of(request protocol.Request) protocol.Abilities { return of(request, classify.Request(request)) }

var tagFeatures = map[string]string{
	"$atom": protocol.Atom, "$bytes": protocol.Bytes, "$float": protocol.Float, "$map": protocol.Map, "$opaque": protocol.Opaque,
}

// alwaysVerified is the last version that verify covers whatever is claimed.
const alwaysVerified = 3

func of(request protocol.Request, contents *classify.Contents) protocol.Abilities {
	op := protocol.OpOf(request)
	needs := protocol.Abilities{Ops: []string{request.Text("op")}}
	need := func(feature string, needed bool) {
		if needed {
			needs.Features = append(needs.Features, feature)
		}
	}
	for tag, feature := range tagFeatures {
		need(feature, slices.Contains(contents.Tags, tag))
	}
	need(protocol.BigInt, !op.Takes(protocol.BodyInput) && slices.ContainsFunc(contents.Numbers, isBig))
	need(protocol.Untyped, isUntyped(request))
	if version, ok := request.Int("schema_version"); ok && op.Versioned() {
		needs.Versions = []int{version}
	}
	if op.Takes(protocol.RecordInput) {
		info, err := verifier.Verify([]byte(heldRecord(request)), request.Text("hash"))
		if info.Version > alwaysVerified {
			needs.Versions = []int{info.Version}
		}
		refusal, isRefused := errors.AsType[*verifier.Error](err)
		need(protocol.StrictVerify, isRefused && isStrict(refusal))
	}
	if op.Takes(protocol.EngineInput) {
		baseline, candidate, options, err := adapter.CompareArguments(request)
		need(request.Text("arrays"), true)
		need(protocol.StrictCompare, err != nil || dependsOnStrictRules(baseline, candidate, options, contents))
	}
	slices.Sort(needs.Features)
	return needs
}

func heldRecord(request protocol.Request) string {
	held, _ := protocol.ReadBytes(request.Get("bytes"))
	return held
}

// isBig reports whether a number is an integer beyond signed 64 bits.
func isBig(number string) bool {
	_, err := strconv.ParseInt(number, 10, 64)
	return err != nil && isInteger(number)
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
