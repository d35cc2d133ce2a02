package archive

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/conform/conform/internal/files"
)

// enter writes files in a new folder, and makes that the current one.
func enter(t *testing.T, contents map[string]string) {
	t.Chdir(t.TempDir())
	for name, content := range contents {
		if err := cmp.Or(os.MkdirAll(filepath.Dir(name), 0o777), os.WriteFile(name, []byte(content), 0o666)); err != nil {
			t.Fatal(err)
		}
	}
}

func gzipped(s string) string {
	var b bytes.Buffer
	w := gzip.NewWriter(&b)
	w.Write([]byte(s))
	w.Close()
	return b.String()
}

func TestWalkAccountsForEveryName(t *testing.T) {
	enter(t, map[string]string{"a/r.json": "", "a/r.sha256": abc, "a/r.json.sig": "", "a/gone.json.sha256": abc, "a/notes.txt": "", "b/x": ""})
	roles := map[Role]string{Records: "records", Missing: "missing", PassedOver: "passed over", NoRecords: "no records"}
	var got []string
	for f := range Walk([]string{"a", "b", "a/r.json"}, Options{FS: &FS{MaxBytes: 1 << 20}, Sidecars: true}) {
		got = append(got, fmt.Sprint(filepath.ToSlash(f.Path), " ", roles[f.Role], " ", len(f.Sidecars)+len(f.Signatures)))
	}
	want := []string{"a/gone.json.sha256 missing 0", "a/notes.txt passed over 0", "a/r.json records 2", "b/x passed over 0", "b no records 0"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestTheLimitCountsWhatIsDecompressed(t *testing.T) {
	enter(t, map[string]string{"r.json.gz": gzipped(string(make([]byte, 1000)))})
	for limit, refused := range map[int64]bool{1000: false, 999: true} {
		s, err := (&FS{MaxBytes: limit}).Open("r.json.gz")
		if err != nil {
			t.Fatal(err)
		}
		size, err := s.Measure()
		s.Close()
		if errors.As(err, new(*files.LimitError)) != refused || size != 1000 {
			t.Errorf("limit %d: size %d, %v", limit, size, err)
		}
	}
}
