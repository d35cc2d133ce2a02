package archive

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// ignoringCase finds a path as the file systems of Windows and macOS do.
func ignoringCase(path string) string {
	path = filepath.Clean(path)
	if _, err := os.Lstat(path); err == nil || filepath.Dir(path) == path {
		return path
	}
	dir := ignoringCase(filepath.Dir(path))
	entries, _ := os.ReadDir(dir)
	for _, e := range entries {
		if strings.EqualFold(e.Name(), filepath.Base(path)) {
			return filepath.Join(dir, e.Name())
		}
	}
	return path
}

func TestAFileSystemThatIgnoresCase(t *testing.T) {
	enter(t, map[string]string{"Year/Rec.json": "", "Year/Rec.json.sha256": abc, "Year/REC.SIG": "", "Year/a.json": ""})
	walk := func(o Options, paths ...string) []File { return slices.Collect(Walk(paths, o)) }
	fsys := &FS{MaxBytes: 1 << 20, onDisk: ignoringCase}

	got := walk(Options{FS: fsys, Sidecars: true}, "year/rec.json", "Year/Rec.json")
	if len(got) != 1 || len(got[0].Sidecars) != 1 || len(got[0].Signatures) != 1 {
		t.Errorf("a file in another case: got %+v", got)
	}

	list, err := fsys.NewList("SUMS", []SumsEntry{{Hash: abc, Name: "YEAR/rec.JSON"}}, []string{"Year"}, nil)
	if err != nil {
		t.Fatal(err)
	}
	got = slices.DeleteFunc(walk(Options{FS: fsys, Sums: list}, "Year"), func(f File) bool { return f.Role == Ignored })
	if len(got) != 2 || len(got[0].Listings) != 1 || filepath.Base(got[0].Path) != "Rec.json" {
		t.Errorf("a list in another case: got %+v", got)
	}
}

func TestCaseMattersWhereTheFileSystemSaysSo(t *testing.T) {
	enter(t, map[string]string{"Rec.json": "", "rec.json.sha256": abc})
	if _, err := os.Stat("REC.json"); err == nil {
		t.Skip("this file system ignores case")
	}
	got := slices.Collect(Walk([]string{"."}, Options{FS: &FS{MaxBytes: 1 << 20}, Sidecars: true}))
	if len(got) != 2 || len(got[0].Sidecars) != 0 || got[1].Role != Missing {
		t.Errorf("got %+v", got)
	}
}

func TestWindowsPaths(t *testing.T) {
	for _, c := range []struct{ dir, name, want string }{
		{`C:\work`, `archive`, `C:\work\archive`},
		{`C:\work`, `.\archive`, `C:\work\archive`},
		{`C:\work`, `\dir\archive`, `\dir\archive`},
		{`C:\work`, `Z:archive`, `Z:archive`},
		{`C:\work`, `\\host\share\a`, `\\host\share\a`},
		{`Z:`, `r.json`, `Z:r.json`},
		{`\`, `r.json`, `\r.json`},
	} {
		if got := resolveOn(c.dir, c.name, true); got != c.want {
			t.Errorf("%s in %s is %s, want %s", c.name, c.dir, got, c.want)
		}
	}
	if got := resolveOn("work", "Z:archive", false); got != "work/Z:archive" {
		t.Errorf("elsewhere a colon is a character like any other: got %s", got)
	}
}

func TestExpandWildcards(t *testing.T) {
	enter(t, map[string]string{"q1/a.JSON": "", "q1/[b].json": "", "q1/c.txt": "", "q2/d.json": ""})
	got := ExpandWildcards([]string{filepath.FromSlash("q?/*.json"), "q1/[b]*", "-", "*.zip"})
	for i := range got {
		got[i] = filepath.ToSlash(got[i])
	}
	if want := []string{"q1/[b].json", "q1/a.JSON", "q2/d.json", "q1/[b].json", "-", "*.zip"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
