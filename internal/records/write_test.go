package records

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/conform/conform/internal/files"
	"github.com/conform/conform/internal/jsontree"
	"github.com/conform/conform/reference/connectome"
)

const graph = `{"nodes": [{"id": "é", "kind": "tool", "level": "server", "labels": {"n": 1}}],
 "edges": [{"fr\u006fm": "é", "to": "\u00e9", "kind": "read", "weight": -0.0}], "schema_version": 1}
`

var noWindow = &jsontree.File{Name: "window", Text: []byte("{}")}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	clean := &jsontree.File{Name: "clean", Text: []byte(graph)}
	want, err := Diff(clean, clean, noWindow, connectome.SHA256)
	if err != nil {
		t.Fatal(err)
	}
	crlf := strings.ReplaceAll(graph, "\n", "\r\n")
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(crlf)
	for name, text := range map[string]string{"crlf": crlf, "mark": "\ufeff" + graph, "utf-16": wide} {
		path := filepath.Join(t.TempDir(), name)
		os.WriteFile(path, []byte(text), 0o666)
		f, err := jsontree.Open(path, files.DefaultMaxBytes)
		if err != nil {
			t.Fatal(err)
		}
		if got, err := Diff(f, f, noWindow, connectome.SHA256); err != nil || got.Hash != want.Hash {
			t.Errorf("%s: got %v, %v", name, got, err)
		}
	}
}

func TestDepthIsALimitAndNoFault(t *testing.T) {
	for _, depth := range []int{1000, 100000} {
		_, err := Encode(&jsontree.File{Name: "deep", Text: []byte(`{"a":` + strings.Repeat("[", depth) + strings.Repeat("]", depth) + "}")})
		if err == nil || errors.As(err, new(*jsontree.Error)) || !strings.Contains(err.Error(), "deep: nested deeper than the limit of 1000") {
			t.Errorf("depth %d: got %v", depth, err)
		}
	}
}

// The quick reader must give what the general one does, or give up.
func FuzzTypedGraph(f *testing.F) {
	f.Add(graph)
	for old, new := range map[string]string{
		`"n": 1`: `"n": 1, "n": 2`, `"kind": "read"`: `"kind": "read", "kind": "read"`, "-0.0": "-1e-999", `"id": "é"`: `"id": null`,
		`"to"`: `"sign": "", "to"`, ": 1}\n": ": 1.0}", "}\n": "} x", `"labels": {"n": 1}`: `"labels": null`,
	} {
		f.Add(strings.Replace(graph, old, new, 1))
	}
	f.Fuzz(func(t *testing.T, text string) {
		file := &jsontree.File{Name: "f", Text: []byte(text)}
		quick, quickErr := diffTyped(file, file, jsontree.Object{}, connectome.SHA256)
		general, generalErr := diffUntyped(file, file, jsontree.Object{}, connectome.SHA256)
		switch {
		case quickErr == errIrregular && generalErr != nil:
		case quickErr == nil && generalErr == nil && bytes.Equal(quick.Bytes, general.Bytes):
		case quickErr != nil && generalErr != nil && quickErr.Error() == generalErr.Error():
		default:
			t.Errorf("quickly %v, generally %v", quickErr, generalErr)
		}
	})
}
