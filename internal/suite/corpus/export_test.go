package corpus

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/conform/conform/internal/files"
)

// Writing all the generated cases takes long, so one stands for them.
func TestGeneratedCasesAreExportedOnlyOnRequest(t *testing.T) {
	newest, err := Embedded()
	if err != nil {
		t.Fatal(err)
	}
	wanted := slices.DeleteFunc(exportedFiles(newest, true), func(f exportedFile) bool {
		return !f.wanted || !strings.HasPrefix(f.name, "vectors/generated/")
	})
	if want := len(newest.Cases) - len(newest.Stored().Cases); len(wanted) != want {
		t.Fatalf("%d files for %d generated cases", len(wanted), want)
	}

	dir := t.TempDir()
	file := wanted[slices.IndexFunc(wanted, func(f exportedFile) bool { return strings.Contains(f.name, "/twin/") })]
	path := filepath.Join(dir, filepath.FromSlash(file.name))
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		t.Fatal(err)
	}
	if err := files.Write(path, file.write); err != nil {
		t.Fatal(err)
	}
	if c, err := Open(dir, files.DefaultMaxBytes); err != nil || len(c.Cases) != 1 || "vectors/"+c.Cases[0].Name+".json" != file.name {
		t.Fatalf("%s does not read back as its case: %v", file.name, err)
	}

	if err := os.WriteFile(filepath.Join(dir, ".gitattributes"), []byte(exportedAttributes), 0o666); err != nil {
		t.Fatal(err)
	}
	if err := Export(dir, Newest, false); err != nil {
		t.Fatal(err)
	}
	if _, err := os.Stat(path); err == nil {
		t.Errorf("an export without generated cases left %s", file.name)
	}
}
