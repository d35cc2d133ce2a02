package diagnose

import (
	"regexp"
	"strings"

	"github.com/conform/conform/internal/jsontree"
	"github.com/conform/conform/internal/protocol"
	"github.com/conform/conform/internal/suite"
)

// A sign is something in a request's text that brings a rule into play.
type sign struct {
	rule    string
	pattern *regexp.Regexp
}

var (
	writingSigns = []sign{
		{"V1", regexp.MustCompile(`"\$(float|opaque|atom)"`)},
		{"V3", regexp.MustCompile(`"\$bytes"|[^\x00-\x7f]`)},
		{"V6", regexp.MustCompile(`"\$int"`)},
		{"V5", regexp.MustCompile(`\\`)},
	}
	comparingSigns = []sign{
		{"B8", regexp.MustCompile(`"ignore":\["`)},
		{"B12", regexp.MustCompile(`[0-9]{16}|[eE][-+]?[0-9]{3}|-0\b`)},
		{"B9", regexp.MustCompile(`[0-9][.eE][-+0-9]`)},
		{"B11", regexp.MustCompile(`null`)},
		{"B5", regexp.MustCompile(`=.*&.*=`)},
		{"B4", regexp.MustCompile(`\\" *[\[{]`)},
		{"B7", regexp.MustCompile(`"(baseline|candidate)":"([^"\\]|\\.)*\[.*"arrays":"unordered"`)},
		{"B6", regexp.MustCompile(`"(baseline|candidate)":"([^"\\]|\\.)*\[.*"arrays":"ordered"`)},
	}
	opRules = map[string]string{
		protocol.EncodeValue: "V1", protocol.EncodeGraph: "G2", protocol.Diff: "G2", protocol.Verify: "A5", protocol.Compare: "B2",
	}
)

// likelyRules stands in for the rules of a case that has none, such as the
// fuzzer's. Its request has been shrunk, so what is left in it matters.
func likelyRules(x suite.Exchange) []string {
	op, signs := x.Request.Text("op"), writingSigns
	var rules []string
	if want := Wanted(x); want != nil && want.Refusal != nil && op != protocol.Verify {
		switch prefix, base := split(want.Refusal.Code); {
		case base == "invalid.algorithm":
			return []string{"H2"}
		case base == "invalid.opts" || base == "missing.window":
			return []string{"D6"}
		case base == "uncanonical.duplicate_label_key" || strings.Contains(reason(x.Request), "one key in NFC"):
			rules = []string{"V4"}
		case prefix != "" && !strings.HasPrefix(base, "uncanonical."):
			rules = []string{"G2"}
		}
	}
	if op == protocol.Compare {
		signs = comparingSigns
	}
	text := jsontree.Compact(x.Request)
	for _, s := range signs {
		if s.pattern.Match(text) {
			rules = append(rules, s.rule)
		}
	}
	if len(rules) == 0 && opRules[op] != "" {
		rules = []string{opRules[op]}
	}
	return rules
}
