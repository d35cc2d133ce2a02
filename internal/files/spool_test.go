package files

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func useTemp(t *testing.T, dir string) {
	t.Setenv("TMPDIR", dir)
	t.Setenv("TMP", dir)
}

func TestBytesComeBackAndNoFileStays(t *testing.T) {
	dir := t.TempDir()
	useTemp(t, dir)
	for _, size := range []int{0, 10, inMemory, inMemory + 1, 2 * inMemory} {
		want := bytes.Repeat([]byte("0123456"), size/7+1)[:size]
		var b Spool
		b.Write(want[:size/3])
		b.Write(want[size/3:])
		for range 2 {
			var got bytes.Buffer
			if _, err := b.WriteTo(&got); err != nil || !bytes.Equal(got.Bytes(), want) {
				t.Errorf("%d bytes came back as %d others, %v", size, got.Len(), err)
			}
		}
		b.Close()
	}
	if left, _ := os.ReadDir(dir); len(left) > 0 {
		t.Errorf("left behind: %v", left)
	}
}

func TestAFailedWriteIsNotForgotten(t *testing.T) {
	useTemp(t, filepath.Join(t.TempDir(), "absent"))
	var b Spool
	b.Write(make([]byte, inMemory+1))
	if _, err := b.Reader(); err == nil || !strings.Contains(err.Error(), "TMPDIR") {
		t.Errorf("got %v, want an error that names TMPDIR", err)
	}
}
