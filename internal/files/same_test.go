package files

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// statIgnoringCase is os.Stat as Windows and macOS have it, for the last part of a path.
func statIgnoringCase(path string) (fs.FileInfo, error) {
	entries, _ := os.ReadDir(filepath.Dir(path))
	for _, entry := range entries {
		if strings.EqualFold(entry.Name(), filepath.Base(path)) {
			return os.Stat(filepath.Join(filepath.Dir(path), entry.Name()))
		}
	}
	return os.Stat(path)
}

func TestSameOutput(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := os.Mkdir("out", 0o777); err != nil {
		t.Fatal(err)
	}
	_, err := os.Stat("OUT")
	caseMatters := err != nil
	for _, tt := range []struct {
		a, b               string
		same, ignoringCase bool
	}{
		{"run.json", "./out/../run.json", true, true},
		{"run.json", "Run.JSON", false, true},
		{"out/run.json", "OUT/run.json", false, true},
		{"run.json", "out/run.json", false, false},
		{"run.json", "run.xml", false, false},
		{"-", "-", true, true},
		{"-", "./-", false, false},
	} {
		if got := sameOutput(tt.a, tt.b, statIgnoringCase); got != tt.ignoringCase {
			t.Errorf("%s and %s, ignoring case: got %v", tt.a, tt.b, got)
		}
		if got := SameOutput(tt.a, tt.b); caseMatters && got != tt.same {
			t.Errorf("%s and %s: got %v", tt.a, tt.b, got)
		}
	}
	if entries, _ := os.ReadDir("."); len(entries) != 1 {
		t.Errorf("left behind: %v", entries)
	}
	if os.Symlink("../run.json", "out/link") == nil && !SameOutput("out/link", "run.json") {
		t.Error("a dangling link is taken for another file than its target")
	}
}
