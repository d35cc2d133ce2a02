package verifier_test

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/conform/conform/verifier"
)

const (
	emptyGraph = `{"schema_version":3,"algorithm":"sha256","nodes":[],"edges":[]}`
	emptyDiff  = `{"algorithm":"sha256","classes":{"changed_sign":[],"declared_and_observed":[],"declared_never_observed":[],"observed_but_undeclared":[]},` +
		`"coverage":{"declared_and_observed":0,"declared_edges":0,"declared_endpoint_covered":0,"declared_nodes":0,"declared_sign_only":0,` +
		`"nodes_in_both":0,"observed_edges":0,"observed_endpoint_declared":0,"observed_nodes":0,"observed_sign_only":0},"schema_version":3,"window":{}}`

	entryAB = `{"from":"a","kind":"read","to":"b"}`
	entryBA = `{"from":"b","kind":"read","to":"a"}`
	nodeA   = `{"id":"a","kind":"tool","labels":{},"level":"server"}`
)

// edit makes replacements, given in pairs, each at the first place that it fits.
func edit(record string, pairs ...string) string {
	for i := 0; i < len(pairs); i += 2 {
		if !strings.Contains(record, pairs[i]) {
			panic("no " + pairs[i] + " in " + record)
		}
		record = strings.Replace(record, pairs[i], pairs[i+1], 1)
	}
	return record
}

// withValue returns a diff record with value at /window/k.
func withValue(value string) string {
	return edit(emptyDiff, `"window":{}`, `"window":{"k":`+value+`}`)
}

// fill puts elements in the empty array of that name.
func fill(record, array, elements string) string {
	return edit(record, `"`+array+`":[]`, `"`+array+`":[`+elements+`]`)
}

func refusalOf(t *testing.T, record string) *verifier.Error {
	t.Helper()
	_, err := verifier.Check([]byte(record))
	refusal, ok := errors.AsType[*verifier.Error](err)
	if !ok {
		t.Fatalf("got %v, want a refusal of %s", err, record)
	}
	return refusal
}

// In each of these records, ^ marks the offset of the fault.
var refusals = []struct{ reason, record, rule, pointer, says string }{
	{"nothing", "^", "A1", "", "is empty"},
	{"a byte-order mark", "^\ufeff" + emptyGraph, "A1", "", "byte-order mark"},
	{"UTF-16", "^\xff\xfe{\x00}\x00", "A1", "", "UTF-16"},
	{"cut short", `{"nodes":[1,{"a^`, "A1", "/nodes/1", "cut short"},
	{"a second value", emptyGraph + "^{}", "A1", "", "end of the record"},
	{"a bad byte", withValue("\"a^\xe9\""), "A1", "/window/k", "0xE9"},
	{"a bad escape", withValue(`"^\u12"`), "A1", "/window/k", "backslash"},
	{"a newer version", edit(emptyDiff, ":3", ":^4"), "A2", "/schema_version", "version 4 is newer than this tool"},
	{"a version that is none", edit(emptyGraph, ":3", `:^"3"`), "A2", "/schema_version", `the string "3"`},
	{"some other JSON file", `^{"name":"x"}`, "A2", "", `no "schema_version"`},
	{"an unknown digest", edit(emptyGraph, `"sha256"`, `^"md5"`), "A3", "/algorithm", "sha256, sha384 or sha512"},
	{"A2 reads names unescaped", edit(emptyGraph, "schema_v", `schema_^\u0076`), "A5", "/schema_version", "the character itself"},
	{"A3 reads values unescaped", edit(emptyGraph, "sha2", `sha^\u0032`), "A5", "/algorithm", "the character itself"},
	{"an escaped classes makes a diff record", edit(emptyDiff, "classes", `\u0063lasses`, ":3", ":^4"), "A2", "/schema_version", "diff records"},
	{"a final newline", emptyDiff + "^\r\n", "A5", "", "ends with a newline"},
	{"a pointer is escaped", withValue(`{"a/~\n":[0,^1.5]}`), "A5", "/window/k/a~1~0\n/1", "1.5"},
	{"the empty name is a name", withValue(`{"":1,^"":2}`), "A5", "/window/k/", "twice"},
	{"the earliest fault of a rule", edit(withValue("1.5"), `"classes"`, `^"a":0,"classes"`), "A5", "/a", "order"},
	{"not NFC", withValue("\"^e\u0301\""), "A5", "/window/k", `"e\u0301"`},
	{"a node's extra member out of order", fill(emptyGraph, "nodes", edit(nodeA, `"}`, `",^"a":0}`)), "A5", "/nodes/0/a", "order"},
	{"unknown members repeat far apart", edit(emptyGraph, `{`, `{"\"":0,"x":0,`, `]}`, `],^"\"":0}`), "A5", `/"`, "twice"},
	{"a diff record's member repeats in an envelope", edit(emptyGraph, `{`, `{"window":{},`, `]}`, `],^"window":{}}`), "A5", "/window", "twice"},
	{"unknown members need no order", edit(emptyGraph, `{`, `{^"z":0,"y":0,`), "A6", "/z", "does not belong"},
	{"a missing member", fill(emptyGraph, "nodes", "^"+edit(nodeA, `"labels":{},`, "")), "A6", "/nodes/0", `must have "labels"`},
	{"an extra member", fill(emptyDiff, "declared_and_observed", edit(entryAB, `"to"`, `^"s":1,"to"`)), "A6", "/classes/declared_and_observed/0/s", "does not belong"},
	{"a wrong type", edit(emptyGraph, `"edges":[]`, `"edges":^null`), "A6", "/edges", "must be an array, not null"},
	{"a word of a later version", fill(emptyGraph, "nodes", edit(nodeA, `"tool"`, `^"resource_template"`)), "A7", "/nodes/0/kind", "version 3 has no node kind"},
	{"a word with controls", fill(emptyGraph, "nodes", edit(nodeA, `"server"`, "^\"\\u001b\u202e\"")), "A7", "/nodes/0/level", `"\x1b\u202e"`},
	{"disorder", fill(emptyDiff, "declared_and_observed", entryBA+",^"+entryAB), "A8", "/classes/declared_and_observed/1", `from "a" to "b" comes after`},
	{"two classes", fill(fill(emptyDiff, "declared_and_observed", entryBA), "observed_but_undeclared", entryAB+",^"+entryBA),
		"A9", "/classes/observed_but_undeclared/1", "both declared_and_observed and observed_but_undeclared"},
	{"a count", edit(emptyDiff, `"observed_edges":0`, `"observed_edges":^2`), "A10", "/coverage/observed_edges", "is 2, but must be exactly 0"},
}

func TestRefusalsSayWhereAndWhy(t *testing.T) {
	for _, tt := range refusals {
		got := refusalOf(t, edit(tt.record, "^", ""))
		offset := strings.Index(tt.record, "^")
		if got.Rule != tt.rule || got.Offset != offset || got.Pointer != tt.pointer || !strings.Contains(got.Message, tt.says) {
			t.Errorf("%s: got %+v, want %s at byte %d, %q, saying %q", tt.reason, *got, tt.rule, offset, tt.pointer, tt.says)
		}
	}
}

func TestCountsGiveBothNumbers(t *testing.T) {
	huge := strings.Repeat("9", 500)
	one := edit(fill(emptyDiff, "declared_and_observed", edit(entryAB, `"b"`, `"a"`)), "coverage", "#")
	one = edit(strings.ReplaceAll(one, ":0", ":1"), "#", "coverage")
	for _, tt := range []struct{ reason, record, stored, required string }{
		{"an exact count", edit(emptyDiff, `"declared_edges":0`, `"declared_edges":7`), "7", "0"},
		{"two stored counts", edit(emptyDiff, `"nodes_in_both":0`, `"nodes_in_both":1`+huge, `"declared_nodes":0`, `"declared_nodes":`+huge), "1" + huge, huge},
		{"the sum of the sign counts", one, "2", "1"},
	} {
		got := refusalOf(t, tt.record)
		if got.Code != "counts" || got.Stored != tt.stored || got.Required != tt.required || len(got.Message) > 400 {
			t.Errorf("%s: got %+v, want %s against %s", tt.reason, *got, tt.stored, tt.required)
		}
	}
}

func TestInfoIsFilledAsFarAsKnown(t *testing.T) {
	spaced := emptyDiff + " "
	for _, tt := range []struct {
		record string
		want   verifier.Info
	}{
		{emptyDiff + "}", verifier.Info{}},
		{edit(emptyDiff, ":3", ":9"), verifier.Info{Kind: verifier.Diff}},
		{edit(emptyGraph, "sha256", "md5"), verifier.Info{Kind: verifier.Graph, Version: 3}},
		{spaced, verifier.Info{Kind: verifier.Diff, Version: 3, Algorithm: "sha256", Hash: fmt.Sprintf("%x", sha256.Sum256([]byte(spaced)))}},
	} {
		if got, err := verifier.Verify([]byte(tt.record), ""); got != tt.want || err == nil {
			t.Errorf("%s: got %+v, %v; want %+v and an error", tt.record, got, err, tt.want)
		}
	}
}

func TestClaimedHash(t *testing.T) {
	hash := fmt.Sprintf("%x", sha256.Sum256([]byte(emptyGraph)))
	for claimed, says := range map[string]string{
		"":                      "no hash was given",
		strings.ToUpper(hash):   "not lowercase hexadecimal",
		hash + "\n":             "not lowercase hexadecimal",
		hash + hash:             "128 digits where sha256 has 64",
		strings.Repeat("0", 64): "not the claimed 000",
	} {
		if _, err := verifier.Verify([]byte(emptyGraph), claimed); code(err) != "hash" || !strings.Contains(err.Error(), says) {
			t.Errorf("claiming %q: got %v, want a hash refusal saying %q", claimed, err, says)
		}
	}
}

func TestDepthIsALimit(t *testing.T) {
	nested := func(depth int) string { // the record and its window are two levels
		return withValue(strings.Repeat("[", depth-2) + strings.Repeat("]", depth-2))
	}
	for _, tt := range []struct{ reason, record, want string }{
		{"at the limit", nested(verifier.MaxDepth), ""},
		{"past it", nested(verifier.MaxDepth + 1), "limit"},
		{"far past it, and never closed", strings.Repeat(`{"a":`, 1_000_000), "limit"},
		{"an A5 fault is no verdict while A1 is open", " " + nested(verifier.MaxDepth+1), "limit"},
		{"an A1 fault before it is one", "{,}" + nested(verifier.MaxDepth+1), "json"},
		{"containers side by side do not add up", withValue("[" + strings.Repeat("[],{},", verifier.MaxDepth) + "0]"), ""},
	} {
		if _, err := verifier.Check([]byte(tt.record)); code(err) != tt.want {
			t.Errorf("%s: got %v, want %q", tt.reason, err, tt.want)
		}
	}
}
