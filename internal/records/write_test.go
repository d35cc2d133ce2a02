package records

import (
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

func TestFaultsComeInTheOrderOfD6(t *testing.T) {
	file := func(name, text string) *jsontree.File { return &jsontree.File{Name: name, Text: []byte(text)} }
	dangling, mistyped := strings.Replace(graph, `"id": "é"`, `"id": "x"`, 1), strings.Replace(graph, `"id": "é"`, `"id": 1`, 1)
	for _, c := range []struct{ reason, declared, observed, window, want string }{
		{"the declared graph is admitted before the observed one's types count", dangling, mistyped, "[]", "d:2:"},
		{"the version comes before any type", graph, strings.Replace(mistyped, `version": 1`, `version": 2`, 1), "[]", "observed.invalid.schema_version"},
		{"both graphs come before the window", graph, mistyped, "[]", "observed.invalid.id"},
		{"a window is an object", graph, graph, "[]", "w:1:1: the window must be an object"},
		{"a window has bytes", graph, graph, `{"a":[0.5]}`, "w:1:7: the float"},
		{"syntax comes before an unknown member", `{"nods":[],`, graph, "{}", "not JSON"},
		{"a misspelt member is refused", graph, strings.Replace(graph, "weight", "sing", 1), "{}", `unknown member "sing"`},
	} {
		if _, err := Diff(file("d", c.declared), file("o", c.observed), file("w", c.window), connectome.SHA256); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, want %s", c.reason, err, c.want)
		}
	}
}
