package files

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"testing"
)

func TestFailedWriteLeavesTheOldFile(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "out")
	if err := WriteBytes(path, []byte("old")); err != nil {
		t.Fatal(err)
	}
	broken := errors.New("broken")
	err := Write(path, func(w io.Writer) error {
		w.Write(make([]byte, 1<<20))
		return broken
	})
	if err != broken {
		t.Errorf("got %v, want the writer's error", err)
	}
	if got, _ := os.ReadFile(path); string(got) != "old" {
		t.Errorf("the file now has %d bytes", len(got))
	}
	if entries, _ := os.ReadDir(dir); len(entries) != 1 {
		t.Errorf("left behind: %v", entries)
	}
}

func TestAbandon(t *testing.T) {
	dir := t.TempDir()
	Write(filepath.Join(dir, "out"), func(io.Writer) error {
		Abandon()
		if entries, _ := os.ReadDir(dir); len(entries) != 0 {
			t.Errorf("left behind: %v", entries)
		}
		return nil
	})
}

func TestAbandonClosesBeforeItRemoves(t *testing.T) {
	Write(filepath.Join(t.TempDir(), "out"), func(io.Writer) error {
		for f := range unfinished.Range {
			Abandon()
			if _, err := f.(*os.File).Stat(); !errors.Is(err, os.ErrClosed) {
				t.Errorf("the file is still open, so Windows would have kept it: %v", err)
			}
			return nil
		}
		t.Error("no file is unfinished")
		return nil
	})
}

func TestLinksAreWrittenThrough(t *testing.T) {
	t.Chdir(t.TempDir())
	os.MkdirAll("real/deep", 0o777)
	for link, target := range map[string]string{"dangling": "new", "chain": "dangling", "loop": "loop", "deep": "real/deep", "real/deep/up": "../beside", "lost": "gone/file"} {
		if err := os.Symlink(target, link); err != nil {
			t.Skip(err)
		}
	}
	for path, file := range map[string]string{"dangling": "new", "chain": "new", "deep/up": "real/beside"} {
		err := WriteBytes(path, []byte(path))
		got, _ := os.ReadFile(file)
		if _, linkErr := os.Readlink(path); err != nil || linkErr != nil || string(got) != path {
			t.Errorf("%s: wrote %q: %v, %v", path, got, err, linkErr)
		}
	}
	for _, path := range []string{"loop", "lost"} {
		if CheckOutput(path) == nil || WriteBytes(path, nil) == nil {
			t.Errorf("%s leads nowhere, but was taken", path)
		}
	}
}

func TestAnOpenFileIsAddedTo(t *testing.T) {
	log, _ := os.Create(filepath.Join(t.TempDir(), "log"))
	defer log.Close()
	log.WriteString("earlier\n")
	path := fmt.Sprint("/dev/fd/", log.Fd())
	if _, err := os.Stat(path); err != nil {
		t.Skip(err)
	}
	err := WriteBytes(path, []byte("report\n"))
	if got, _ := os.ReadFile(log.Name()); err != nil || string(got) != "earlier\nreport\n" {
		t.Errorf("the log holds %q: %v", got, err)
	}
}
