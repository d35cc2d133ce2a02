package schemas_test

import (
	"bytes"
	"io/fs"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/conform/conform/vectors"
)

func parse(t *testing.T, text []byte) any {
	t.Helper()
	document, err := jsonschema.UnmarshalJSON(bytes.NewReader(text))
	if err != nil {
		t.Fatalf("%v: %.200s", err, text)
	}
	return document
}

func read(t *testing.T, fsys fs.FS, name string) any {
	t.Helper()
	text, err := fs.ReadFile(fsys, name)
	if err != nil {
		t.Fatal(err)
	}
	return parse(t, text)
}

// compile returns a file's schema, or the one that a fragment names in it.
func compile(t *testing.T, fsys fs.FS, location string) *jsonschema.Schema {
	t.Helper()
	name, _, _ := strings.Cut(location, "#")
	c := jsonschema.NewCompiler()
	if err := c.AddResource(name, read(t, fsys, name)); err != nil {
		t.Fatal(err)
	}
	schema, err := c.Compile(location)
	if err != nil {
		t.Fatal(err)
	}
	return schema
}

// An edit replaces the first match in a valid document.
type edit struct{ old, new string }

// wantRejected checks that the document is valid, and that each edit spoils it.
func wantRejected(t *testing.T, schema *jsonschema.Schema, document string, edits ...edit) {
	t.Helper()
	if err := schema.Validate(parse(t, []byte(document))); err != nil {
		t.Fatalf("%.200s: %v", document, err)
	}
	for _, e := range edits {
		if schema.Validate(parse(t, []byte(strings.Replace(document, e.old, e.new, 1)))) == nil {
			t.Errorf("%.80s is still valid with %s for %s", document, e.new, e.old)
		}
	}
}

func TestVectorFilesAreValid(t *testing.T) {
	schema := compile(t, vectors.FS, "vectors.schema.json")
	names, _ := fs.Glob(vectors.FS, "*.json")
	if len(names) < 2 {
		t.Fatalf("only %v are embedded", names)
	}
	for _, name := range names {
		if name == "vectors.schema.json" {
			continue
		}
		if err := schema.Validate(read(t, vectors.FS, name)); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestWrongVectorFiles(t *testing.T) {
	wantRejected(t, compile(t, vectors.FS, "vectors.schema.json"),
		`{"format":1,"vectors":[{"name":"a/b","why":"w","rules":["V7"],"needs":[],"source":"rule",
		"request":{"op":"encode_value","value":{}},"expect":{"bytes":"{}"}}]}`,
		edit{`"format":1`, `"format":2`},
		edit{`"a/b"`, `"a b"`},
		edit{`"why":"w"`, `"why":"w","note":""`},
		edit{`["V7"]`, `[]`},
		edit{`"needs":[]`, `"needs":["floats"]`},
		edit{`"op"`, `"id":1,"op"`},
		edit{`{"bytes":"{}"}`, `{}`},
		edit{`"bytes":"{}"`, `"refusal":{}`},
		edit{`"bytes":"{}"`, `"bytes":"{}","refusal":{"code":"c"}`},
	)
}
