package suite

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"github.com/conform/conform/internal/jsontree"
)

const oneVector = `{"format":1,"vectors":[{"name":"a/b","why":"A reason.","rules":["V6"],"needs":["bigint"],"source":"rule",
"request":{"op":"encode_value","value":{"a":1}},"expect":{"bytes":"{\"a\":1}"}}]}`

func readOne(text string) (*Vector, error) {
	vectors, err := ReadVectors(&jsontree.File{Name: "a.json", Text: []byte(text)})
	if err != nil {
		return nil, err
	}
	return vectors[0], nil
}

func TestVectorSurvivesItsFile(t *testing.T) {
	v, err := readOne(oneVector)
	if err != nil {
		t.Fatal(err)
	}
	again, err := readOne(string(v.File()))
	if err != nil || again.Case().Text() != v.Case().Text() {
		t.Errorf("read back as %+v (%v)", again, err)
	}
	if needs := v.Case().Needs.Names(); !slices.Equal(needs, []string{"encode_value", "bigint"}) {
		t.Errorf("it needs %v", needs)
	}
}

func TestContentIsWhatCanChangeAVerdict(t *testing.T) {
	first, _ := readOne(oneVector)
	for _, c := range []struct {
		old, new string
		same     bool
	}{{"A reason", "Another", true}, {"V6", "V7", true}, {"bigint", "float", false}, {`"a":1`, `"a":2`, false}, {`\":1`, `\":2`, false}} {
		v, err := readOne(strings.Replace(oneVector, c.old, c.new, 1))
		if err != nil || bytes.Equal(v.Case().Content(), first.Case().Content()) != c.same {
			t.Errorf("with %s for %s, want the same content: %t (%v)", c.new, c.old, c.same, err)
		}
	}
}

func TestFaultyFilesAreRefused(t *testing.T) {
	for _, c := range []struct{ old, new, message string }{
		{`"format":1`, `"format":2`, "format 2 is newer"},
		{`"source":"rule"`, `"source":"rule","before":{}`, `"before" must be an array`},
		{`"source":"rule"`, `"source":"rule","before":[{"op":"nothing"}]`, `"before" must be an array of requests of the protocol`},
		{`"a/b"`, `"A b"`, `"name" must be`},
		{`"V6"`, `"six"`, `"rules" must be`},
		{`"bigint"`, `"bignum"`, `"needs" must be`},
		{`"bytes"`, `"byte"`, `unknown member "byte"`},
		{`"a":1`, `"a":1.5`, "must travel as an $int or $float tag"},
		{`{"bytes":"{\"a\":1}"}`, `{}`, `"expect" must be`},
	} {
		if _, err := readOne(strings.Replace(oneVector, c.old, c.new, 1)); err == nil || !strings.Contains(err.Error(), c.message) {
			t.Errorf("with %s: got %v, want %q", c.new, err, c.message)
		}
	}
}
