package connectome

import (
	"bytes"
	"encoding/json"
	"errors"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/conform/conform/internal/dev/testenv"
	"github.com/conform/conform/reference/canonical"
)

func TestReadersUndoTheWriters(t *testing.T) {
	testenv.Check(t, func(t *rapid.T) {
		g, _, record := drawPair(t)
		envelope, _ := Encode(g, SHA256)
		read, err := ReadGraph(envelope.Bytes, "")
		if again, _ := Encode(read, SHA256); err != nil || !bytes.Equal(again.Bytes, envelope.Bytes) {
			t.Fatalf("%s became %v, %v", envelope.Bytes, again, err)
		}

		got, err := ReadRecord(record.Bytes)
		if err != nil {
			t.Fatal(err)
		}
		if record.Version == 1 { // its bytes lack these two
			record.Coverage.DeclaredSignOnly, record.Coverage.ObservedSignOnly = 0, 0
		}
		content := func(r *Record) []any { return []any{r.Hash, r.Version, r.Algorithm, r.Window, r.Coverage, r.Classes()} }
		if diff := cmp.Diff(content(record), content(got)); diff != "" {
			t.Fatal(diff)
		}
	})
}

func TestReadRecordRefusesOtherThings(t *testing.T) {
	empty, _ := Diff(Graph{Version: 3}, Graph{Version: 3}, canonical.Object{}, SHA256)
	for old, new := range map[string]string{
		`"classes"`: `"Classes"`, `"coverage"`: `"cover"`, `"window":{}`: `"window":[]`, `"sha256"`: `"md5"`,
		`"schema_version":3`: `"schema_version":4`, `"declared_nodes":0`: `"declared_nodes":"0"`, `{}}`: `{}} x`,
	} {
		if _, err := ReadRecord(bytes.Replace(empty.Bytes, []byte(old), []byte(new), 1)); err == nil {
			t.Errorf("a record with %s was read", new)
		}
	}
}

const graphText = `{"nodes": [{"id": "é", "kind": "tool", "level": "server", "labels": {"n": 1, "m": [{}]}}],
 "edges": [{"fr\u006fm": "é", "to": "\u00e9", "kind": "read", "provenance": "declared", "sign": "deny", "weight": -0.0}], "schema_version": 1}`

// A graph must get one answer, whether it comes as text or decoded.
func FuzzReadGraph(f *testing.F) {
	f.Add(graphText)
	for old, new := range map[string]string{
		`"n": 1`: `"n": 1.5`, "-0.0": "-1e-999", `"id": "é"`: `"id": null`, `"deny"`: `""`, ": 1}": ": 1.0}",
		`"nodes": [`: `"nodes": [{}, 0, `, `"edges": [`: `"edges": [{"to": []}, {}, `, `"nodes"`: `"other"`, `"m"`: `"n"`,
	} {
		f.Add(strings.Replace(graphText, old, new, 1))
	}
	f.Fuzz(func(t *testing.T, text string) {
		ReadGraph([]byte(text), Declared) // must not panic
		var r graphReader
		var decoded any
		d := json.NewDecoder(strings.NewReader(text))
		d.UseNumber()
		if r.read([]byte(text)) != nil || d.Decode(&decoded) != nil {
			return
		}
		outcome := func(graph any) string {
			envelope, err := EncodeUntyped(1, graph, SHA256)
			if refusal, ok := errors.AsType[*Refusal](err); ok {
				return refusal.Code + " " + strings.Join(refusal.Subject, " ")
			} else if err != nil {
				return err.Error()
			}
			return string(envelope.Bytes)
		}
		if asText, asValue := outcome(json.RawMessage(text)), outcome(decoded); asText != asValue {
			t.Errorf("as text %s, decoded %s", asText, asValue)
		}
	})
}

func TestMalformedTextIsNoNode(t *testing.T) {
	const node = `{"id":"a","kind":"tool","level":"server","labels":{}`
	for _, text := range []string{node, node + `} x`, node + `,"id":"b"}`} {
		_, err := EncodeUntyped(1, map[string]any{"schema_version": 1, "nodes": []any{json.RawMessage(text)}, "edges": []any{}}, SHA256)
		if r, ok := errors.AsType[*Refusal](err); !ok || r.Code != PrefixInvalidGraph+CodeInvalidNodes {
			t.Errorf("%s: got %v", text, err)
		}
	}
}

func TestLabelKeysOfAnyStringType(t *testing.T) {
	type name string
	g := Graph{Version: 1, Nodes: []Node{{Kind: Tool, Level: LevelServer, Labels: canonical.Object{name("k"): 1}}}}
	if envelope, err := Encode(g, SHA256); err != nil || !bytes.Contains(envelope.Bytes, []byte(`"labels":{"k":1}`)) {
		t.Errorf("got %v, %v", envelope, err)
	}
}
