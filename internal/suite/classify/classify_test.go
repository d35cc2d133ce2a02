package classify

import (
	"slices"
	"strings"
	"testing"

	"github.com/conform/conform/internal/jsontree"
	"github.com/conform/conform/internal/suite/protocol"
)

func value(text string) *Contents { return Value(Body(text)) }

func record(text string) *Contents {
	return Request(jsontree.Obj("op", protocol.Verify, "bytes", protocol.Text(text), "hash", "00"))
}

func body(text string) *Contents {
	return Request(jsontree.Obj("op", protocol.Compare, "baseline", text, "candidate", "0", "arrays", protocol.Ordered, "ignore", []any{}))
}

func TestRules(t *testing.T) {
	for _, tt := range []struct {
		reason   string
		contents *Contents
		want     string // the main rule of each trait, the narrowest first
	}{
		{"plain text brings no rule into play", value(`{"a":"b"}`), ""},
		{"a tag is read, not its spelling", value(`{"a":{"$float":"1.0"}}`), "V1"},
		{"in a record it is an object like any other", record(`{"a":{"$float":"1.0"}}`), ""},
		{"a key counts as text", value(`{"\n":0}`), "V5 V5"},
		{"so does a symbol in a map", value(`{"$map":[[{"$atom":"\u00df"},0]]}`), "V1 V1 V3"},
		{"a record's integers have no tag", record(`{"a":9007199254740993}`), "V6"},
		{"a record names its algorithm inside", record(`{"algorithm":"sha384"}`), "H2"},
		{"a value's strings carry nothing", value(`{"a":"[null]"}`), ""},
		{"a body's strings are looked into", body(`{"a":"[null]"}`), "B4 B6 B11"},
		{"a body may be a form, with keys of its own", body(`a.b=1&c=2`), "B5 B14"},
		{"a repeated name is JSON only to some", body(`{"a":1,"a":1.5}`), "B9 B13"},
		{"NaN is JSON to none", body(`[NaN]`), "B1"},
	} {
		var got []string
		for _, trait := range tt.contents.Traits() {
			got = append(got, strings.Fields(trait.Rules)[0])
		}
		if strings.Join(got, " ") != tt.want {
			t.Errorf("%s: got %q, want %q", tt.reason, got, tt.want)
		}
	}
}

func TestSizes(t *testing.T) {
	for _, tt := range []struct {
		reason    string
		contents  *Contents
		dimension Dimension
		want      int
	}{
		{"a tag is no level", value(`{"a":[{"$int":"1"}]}`), Depth, 2},
		{"a $map is one", value(`{"$map":[["a",[]]]}`), Depth, 2},
		{"depth counts through documents", body(`["[\"[]\"]"]`), Depth, 3},
		{"and so do they", body(`["[\"[]\"]"]`), Documents, 2},
		{"a sign is no digit", value(`{"a":{"$int":"-123"}}`), Digits, 3},
		{"an astral character is two units", value(`{"a":"\ud83d\ude00"}`), StringUnits, 2},
		{"and four bytes", value(`{"a":"\ud83d\ude00"}`), StringBytes, 4},
		{"the format's words have no length", record(`{"declared_endpoint_covered":0}`), StringBytes, 0},
		{"a class is no plain array", record(`{"classes":{"changed_sign":[1,2]},"window":{"a":[1]}}`), Entries, 2},
		{"a body has no nodes", body(`{"nodes":[1,2]}`), Nodes, 0},
		{"a form has pairs", body(`a=1&b=2&c=3`), FormPairs, 3},
	} {
		if got := tt.contents.Sizes[tt.dimension]; got != tt.want {
			t.Errorf("%s: got %d, want %d", tt.reason, got, tt.want)
		}
	}
}

func TestFingerprint(t *testing.T) {
	slashKinds, slash := value(`{"a":"/"}`).Fingerprint()
	angleKinds, angle := value(`{"a":"<"}`).Fingerprint()
	if !slices.Equal(slashKinds, angleKinds) || !slices.Contains(slash, "/") || slices.Contains(angle, "/") {
		t.Errorf("two signs of punctuation should differ only in their details: %q %q, %q %q", slashKinds, slash, angleKinds, angle)
	}
	if kinds, _ := value(`{"a":"\u00e9"}`).Fingerprint(); slices.Equal(kinds, slashKinds) {
		t.Errorf("a letter outside ASCII is of the kinds %q too", kinds)
	}
	if kinds, details := value(`{"a":"/` + strings.Repeat("a", 100) + `"}`).Fingerprint(); !slices.Equal(kinds, []string{"a long string"}) || !slices.Contains(details, slashKinds[0]) {
		t.Errorf("a large request is of the kinds %q, with the details %q", kinds, details)
	}
}
