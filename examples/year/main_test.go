package main

import (
	"archive/zip"
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// contents reads the example in folder. It unpacks the zips, whose compressed
// bytes may differ from one release of Go to the next.
func contents(t *testing.T, folder string) map[string]string {
	files := map[string]string{}
	read := func(from fs.FS, within, name string) {
		data, err := fs.ReadFile(from, name)
		if err != nil {
			t.Fatal(err)
		}
		files[within+"/"+name] = string(data)
	}
	for delivery := range deliveries {
		z, err := zip.OpenReader(filepath.Join(folder, delivery))
		if err != nil {
			t.Fatal(err)
		}
		defer z.Close()
		for _, f := range z.File {
			read(z, delivery, f.Name)
		}
	}
	read(os.DirFS(folder), ".", "old.pem")
	read(os.DirFS(folder), ".", "new.pem")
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
