package main

import (
	"os"
	"path/filepath"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"

	"github.com/conform/conform/internal/files"
)

// Windows PowerShell saves "conform run --format json > run.json" in UTF-16.
func TestSavedRunsOpenInAnyEncoding(t *testing.T) {
	const saved = `{"format": 1, "target": {"name": "é"}, "verdict": "incomplete", "results": []}` + "\r\n"
	for _, e := range []encoding.Encoding{
		unicode.UTF8BOM, unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), unicode.UTF16(unicode.BigEndian, unicode.UseBOM),
	} {
		data, _ := e.NewEncoder().Bytes([]byte(saved))
		path := filepath.Join(t.TempDir(), "run.json")
		if err := os.WriteFile(path, data, 0o666); err != nil {
			t.Fatal(err)
		}
		if runs, err := loadRuns([]string{path}, files.DefaultMaxBytes); err != nil || runs[0].Target.Name != "é" {
			t.Errorf("%v: %v, %v", e, runs, err)
		}
	}
}
