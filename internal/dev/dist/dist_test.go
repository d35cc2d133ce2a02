package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"debug/elf"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"

	"github.com/conform/conform/internal/release"
)

// project stands in for the repository, which scripts/check-install.sh builds.
var project = map[string]string{
	"go.mod":               "module kit\ngo 1.26\nrequire dep.test/lib v1.2.3\nreplace dep.test/lib => ./lib\n",
	"cmd/conform/main.go":  "package main\nimport \"dep.test/lib/inner\"\nfunc main() { println(inner.Word) }\n",
	"cmd/browser/main.go":  "package main\nimport \"dep.test/lib/inner\"\nfunc main() { println(inner.Word) }\n",
	pageTemplate:           "{{.Licences}}<script>{{.Parts}}</script>",
	"LICENSE":              "ours",
	"NOTICE":               "credit",
	"README.md":            "read me",
	"lib/go.mod":           "module dep.test/lib\n",
	"lib/LICENSE.txt":      "theirs",
	"lib/inner/COPYING":    "borrowed",
	"lib/inner/license.go": "package inner\nconst Word = 1\n",
	"lib/unlinked/LICENSE": "not in the program",
}

// enter makes a new copy of the project, less some files, the working directory.
func enter(t *testing.T, without ...string) {
	t.Helper()
	fsys := fstest.MapFS{}
	for _, name := range slices.Concat(pageStyles, pageScripts, []string{workerScript}, pageSample["evidence"], pageSample["keys"]) {
		fsys[name] = &fstest.MapFile{}
	}
	for name, text := range project {
		if !slices.Contains(without, name) {
			fsys[name] = &fstest.MapFile{Data: []byte(text)}
		}
	}
	t.Chdir(t.TempDir())
	if err := os.CopyFS(".", fsys); err != nil {
		t.Fatal(err)
	}
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

const folder = "conform-" + release.Version + "-linux-amd64"

func buildLinux(t *testing.T) (archive, page []byte) {
	t.Helper()
	enter(t)
	if err := run([]string{"out", "linux/amd64"}); err != nil {
		t.Fatal(err)
	}
	return must(os.ReadFile(filepath.Join("out", folder+".tar.gz"))), must(os.ReadFile("out/conform.html"))
}

func TestArchive(t *testing.T) {
	archive, page := buildLinux(t)
	sums := fmt.Sprintf("%x  %s.tar.gz\n%x  conform.html\n", sha256.Sum256(archive), folder, sha256.Sum256(page))
	if got := string(must(os.ReadFile("out/SHA256SUMS"))); got != sums {
		t.Errorf("SHA256SUMS = %q, want %q", got, sums)
	}
	for _, licence := range []string{"ours", "credit", "theirs", "borrowed", "The Go Authors"} {
		if text, _, _ := strings.Cut(string(page), "<script>"); !strings.Contains(text, licence) {
			t.Errorf("the page lacks the licence %q", licence)
		}
	}
	modes, files := map[string]int64{}, map[string][]byte{}
	r := tar.NewReader(must(gzip.NewReader(bytes.NewReader(archive))))
	for header, err := r.Next(); err != io.EOF; header, err = r.Next() {
		name := strings.TrimPrefix(must(header, err).Name, folder)
		modes[name], files[name] = header.Mode, must(io.ReadAll(r))
	}
	want := map[string]int64{
		"/conform": 0o755, "/LICENSE": 0o644, "/NOTICE": 0o644, "/README.md": 0o644, "/licenses/modules.txt": 0o644, "/licenses/go/LICENSE": 0o644,
		"/licenses/dep.test/lib/LICENSE.txt": 0o644, "/licenses/dep.test/lib/inner/COPYING": 0o644,
	}
	if diff := cmp.Diff(want, modes); diff != "" {
		t.Fatalf("files and modes (-want +got):\n%s", diff)
	}
	if list := files["/licenses/modules.txt"]; !bytes.HasSuffix(list, []byte("\ndep.test/lib v1.2.3\n")) {
		t.Errorf("modules.txt = %q", list)
	}
	program := must(elf.NewFile(bytes.NewReader(files["/conform"])))
	if slices.ContainsFunc(program.Progs, func(p *elf.Prog) bool { return p.Type == elf.PT_INTERP }) {
		t.Error("the program is not static")
	}

	t.Setenv("GOFLAGS", "-tags=other")
	t.Setenv("GOAMD64", "v3")
	t.Setenv("CGO_ENABLED", "1")
	if secondArchive, secondPage := buildLinux(t); !bytes.Equal(archive, secondArchive) || !bytes.Equal(page, secondPage) {
		t.Error("another folder and other settings give another archive or page")
	}
}

func TestZip(t *testing.T) {
	files := map[string][]byte{"conform.exe": []byte("program"), "licenses/a": []byte("text"), "LICENSE": nil}
	archive := must(zipped(entries("top", files, "conform.exe")))
	var got []string
	for _, f := range must(zip.NewReader(bytes.NewReader(archive), int64(len(archive)))).File {
		got = append(got, fmt.Sprintf("%s %v %d %s", f.Name, f.Mode(), f.Modified.Year(), must(io.ReadAll(must(f.Open())))))
	}
	want := []string{"top/LICENSE -rw-r--r-- 2000 ", "top/conform.exe -rwxr-xr-x 2000 program", "top/licenses/a -rw-r--r-- 2000 text"}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestRefusals(t *testing.T) {
	tests := map[string]struct {
		platform string
		without  []string
	}{
		`"linux/x86_64" is none of`:        {"linux/x86_64", nil},
		"dep.test/lib has no licence file": {"linux/amd64", []string{"lib/LICENSE.txt", "lib/inner/COPYING"}},
		"NOTICE":                           {"linux/amd64", []string{"NOTICE"}},
	}
	for _, want := range slices.Sorted(maps.Keys(tests)) {
		enter(t, tests[want].without...)
		if err := run([]string{"out", tests[want].platform}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("error = %v, want one with %q", err, want)
		}
		if written, _ := os.ReadDir("out"); len(written) > 0 {
			t.Errorf("%s: %v was written", want, written)
		}
	}
}
