package diagnose

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/conform/conform/internal/jsontree"
	"github.com/conform/conform/internal/suite"
	"github.com/conform/conform/internal/suite/protocol"
)

// A trait is something that a request holds, and the rule that it brings into play.
type trait struct {
	rule, what string
	pattern    *regexp.Regexp // on the request as compact JSON
}

func has(rule, what, pattern string) trait { return trait{rule, what, regexp.MustCompile(pattern)} }

// Both lists go from the narrow to the broad.
var (
	writingTraits = sync.OnceValue(func() []trait {
		return []trait{
			has("G1", "a weight that is a float", `"weight":\{"\$float"`),
			has("V1", "a float", `"\$float"`),
			has("V1", "a host value", `"\$opaque"`),
			has("V1", "a symbol", `"\$atom"`),
			has("V3", "ill-formed text", `"\$bytes"`),
			has("V1", "a $map", `"\$map"`),
			has("V6", "a large integer", `"\$int"`),
			has("V3", "U+FFFD", `\x{FFFD}`),
			has("V3", "U+FEFF or a noncharacter", `[\x{FEFF}\x{FFFE}\x{FFFF}\x{FDD0}]`),
			has("V3", "a combining mark", `\pM`),
			has("V3", "a character above U+FFFF", `[\x{10000}-\x{10FFFF}]`),
			has("V3", "text outside ASCII", `[^\x00-\x7f]`),
			has("V5", "U+0000", `\\u0000`),
			has("V5", "a control character", `\\[ubtnfr]`),
			has("V5", "a character to escape", `\\`),
			has("G1", "a weight", `"weight":`),
			has("H2", "an algorithm other than sha256", `"algorithm":"sha(384|512)"`),
			has("H1", "version 1", `"schema_version":1\b`),
			has("H1", "version 2", `"schema_version":2\b`),
			has("H1", "version 4", `"schema_version":4\b`),
			has("V7", "deep nesting", `[\]}]{16}`),
			has("V1", "null", `null`),
			has("V1", "an empty string", `[:,\[{]""`),
			has("V7", "an empty array", `\[\]`),
			has("D5", "an empty window", `"window":\{\}`),
		}
	})
	comparingTraits = sync.OnceValue(func() []trait {
		const body = `"(baseline|candidate)":"([^"\\]|\\.)*`
		return []trait{
			has("B8", "paths to ignore", `"ignore":\["`),
			has("B12", "a number that a float cannot hold", `[0-9]{16}|[eE][-+]?[0-9]{3}|-0\b`),
			has("B9", "a fraction or an exponent", `[0-9][.eE][-+0-9]`),
			has("B11", "null", `null`),
			has("B5", "a form", `=.*&.*=`),
			has("B4", "a document in a string", `\\" *[\[{]`),
			has("B7", "an array under unordered", body+`\[.*"arrays":"unordered"`),
			has("B6", "an array under ordered", body+`\[.*"arrays":"ordered"`),
		}
	})
)

func traitsOf(op string) []trait {
	if op == protocol.Compare {
		return comparingTraits()
	}
	return writingTraits()
}

// longestSearched keeps the few large cases from taking most of the time.
const longestSearched = 8 << 10

func searchText(r protocol.Request) []byte {
	text := jsontree.Compact(r)
	return slices.Clone(text[:min(len(text), longestSearched)])
}

// distinguishingTrait returns the trait that best parts the failures from the comparable
// passing cases, if it has fewer exceptions than a quarter of the failures.
func distinguishingTrait(failures []*failure, passedAlike []*pass) (best trait, exceptions int, found bool) {
	var failing, passing [][]byte
	for _, f := range failures {
		failing = append(failing, f.text)
	}
	for _, p := range passedAlike {
		passing = append(passing, searchText(p.request))
	}
	count := func(texts [][]byte, t trait) int {
		return len(slices.DeleteFunc(slices.Clone(texts), func(text []byte) bool { return !t.pattern.Match(text) }))
	}
	exceptions = len(failures)/4 + 1
	for _, t := range traitsOf(failures[0].op()) {
		lacking := len(failing) - count(failing, t)
		if lacking >= exceptions {
			continue
		}
		if n := lacking + count(passing, t); n < exceptions {
			best, exceptions, found = t, n, true
		}
	}
	return best, exceptions, found && len(failures) > 2 && len(passedAlike) > 0
}

var opRules = map[string]string{
	protocol.EncodeValue: "V1", protocol.EncodeGraph: "G2", protocol.Diff: "G2", protocol.Verify: "A5", protocol.Compare: "B2",
}

// likelyRules stands in for the rules of a case that has none, such as the
// fuzzer's. Its request has been shrunk, so what is left in it matters.
func likelyRules(x suite.Exchange) []string {
	op := x.Request.Text("op")
	if want := Wanted(x); want != nil && want.Refusal != nil && op != protocol.Verify {
		switch _, base := split(want.Refusal.Code); {
		case ownRules[base] != "":
			return []string{ownRules[base]}
		case base == "uncanonical.duplicate_label_key" || strings.Contains(reason(x.Request), "one key in NFC"):
			return []string{"V4"}
		case !strings.HasPrefix(base, "uncanonical."):
			return []string{"G2"}
		}
	}
	var rules []string
	text := searchText(x.Request)
	for _, t := range traitsOf(op) {
		// Nearly every small graph has an empty list and an empty window.
		if t.rule != "V7" && t.rule != "D5" && t.pattern.Match(text) && !slices.Contains(rules, t.rule) {
			rules = append(rules, t.rule)
		}
	}
	if rules == nil && opRules[op] != "" {
		rules = []string{opRules[op]}
	}
	return rules
}
