package shrink

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/conform/conform/internal/jsontree"
	"github.com/conform/conform/internal/suite/needs"
	"github.com/conform/conform/internal/suite/protocol"
	"github.com/conform/conform/verifier"
)

// Askable reports whether a correct implementation with these claims must give
// the reference's answer. Every random or shrunk request passes through it. It
// is warier than a vector's author need be, since nobody reads these requests
// before a target is blamed for them.
func Askable(request protocol.Request, claims protocol.Abilities) bool {
	return isDefined(request, claims) && isPlain(request, claims)
}

func isDefined(request protocol.Request, claims protocol.Abilities) bool {
	return needs.Defined(request) == nil && len(claims.Lacks(needs.Of(request))) == 0
}

// isPlain reports whether a request keeps clear of the corners where the formats could be read in two ways.
func isPlain(request protocol.Request, claims protocol.Abilities) bool {
	switch request.Text("op") {
	case protocol.Verify:
		held, _ := protocol.ReadBytes(request.Get("bytes"))
		return !blursUnknownMember(held) && (claims.Has(protocol.StrictVerify) || suitsLaxVerifier(held))
	case protocol.Compare:
		return !hasLeadingMark(request.Text("baseline")) && !hasLeadingMark(request.Text("candidate"))
	}
	return true
}

func refusedFor(held string) string {
	_, err := verifier.Check([]byte(held))
	if refusal, ok := err.(*verifier.Error); ok {
		return refusal.Rule
	}
	return ""
}

// suitsLaxVerifier reports whether a verifier without A5 to A10 meets no such
// fault in the record, even behind the fault that decides.
func suitsLaxVerifier(held string) bool {
	switch refusedFor(held) {
	case "A1":
		return true
	case "A2", "A3":
		tree, err := jsontree.Parse([]byte(held))
		record, _ := tree.(jsontree.Object)
		return err == nil && string(jsontree.Compact(record)) == held && !holdsFloat(record.Without("schema_version"))
	}
	return !needs.Of(VerifyRequest(held)).Has(protocol.StrictVerify)
}

func holdsFloat(v any) (found bool) {
	jsontree.Walk(v, func(v any) {
		number, _ := v.(json.Number)
		found = found || strings.ContainsAny(string(number), ".eE")
	})
	return found
}

// blursUnknownMember reports whether an envelope fails A5 and also has a member
// that G3 does not know, which "fails A6, not A5" wherever the fault is.
func blursUnknownMember(held string) bool {
	tree, _ := jsontree.ParseLoose([]byte(held))
	envelope, _ := tree.(jsontree.Object)
	if _, isDiff := envelope.Lookup("classes"); isDiff {
		return false
	}
	unknownIn := func(known ...string) func(any) bool {
		return func(v any) bool {
			object, _ := v.(jsontree.Object)
			return slices.ContainsFunc(object.Names(), func(name string) bool { return !slices.Contains(known, name) })
		}
	}
	return (unknownIn("schema_version", "algorithm", "nodes", "edges")(envelope) ||
		slices.ContainsFunc(envelope.Array("nodes"), unknownIn(nodeMembers...)) ||
		slices.ContainsFunc(envelope.Array("edges"), unknownIn(edgeMembers...))) && refusedFor(held) == "A5"
}

// hasLeadingMark reports whether a body, or a string in it, starts with a
// byte-order mark, which RFC 8259 lets a parser skip.
func hasLeadingMark(text string) bool {
	found := strings.HasPrefix(text, "\ufeff")
	if strings.Contains(text, `"`) {
		tree, _ := jsontree.ParseLoose([]byte(text))
		jsontree.Walk(tree, func(v any) {
			s, isString := v.(string)
			found = found || isString && hasLeadingMark(s)
		})
	}
	return found
}
