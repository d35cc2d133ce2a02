package main

import (
	"archive/zip"
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// contents reads the example in folder. It unpacks the zip, whose compressed
// bytes may differ from one release of Go to the next.
func contents(t *testing.T, folder string) map[string]string {
	z, err := zip.OpenReader(filepath.Join(folder, "2025.zip"))
	if err != nil {
		t.Fatal(err)
	}
	defer z.Close()
	files := map[string]string{}
	read := func(from fs.FS, name string) {
		data, err := fs.ReadFile(from, name)
		if err != nil {
			t.Fatal(err)
		}
		files[name] = string(data)
	}
	for _, f := range z.File {
		read(z, f.Name)
	}
	read(os.DirFS(folder), "old.pem")
	read(os.DirFS(folder), "new.pem")
	return files
}

func TestTheExampleIsWhatThisProgramMakes(t *testing.T) {
	folder := t.TempDir()
	if err := write(folder); err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(contents(t, folder), contents(t, ".")); diff != "" {
		t.Errorf("run 'go run ./examples/year examples/year':\n%.2000s", diff)
	}
}
