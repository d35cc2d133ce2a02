package browser

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// A memoryHost holds its files end to end, as the worker does. The tests in
// cmd/browser use the real one.
type memoryHost struct {
	data   []byte
	broken int64 // a position that cannot be read, if it is not 0
}

func (h *memoryHost) Create(string) io.Writer { return io.Discard }
func (h *memoryHost) Progress(int)            {}

func (h *memoryHost) Read(start, end int64) []byte {
	if h.broken > 0 && start <= h.broken && h.broken < end {
		return nil
	}
	return h.data[start:min(end, int64(len(h.data)))]
}

// item adds files that all have the same content.
func (h *memoryHost) item(content []byte, paths ...string) Item {
	name, _, _ := strings.Cut(paths[0], "/")
	item := Item{Name: name}
	for _, path := range paths {
		item.Files = append(item.Files, File{path, int64(len(content)), int64(len(h.data))})
		h.data = append(h.data, content...)
	}
	return item
}

func TestFilesAcrossBlocks(t *testing.T) {
	content := make([]byte, 2*blockSize+100)
	rand.NewChaCha8([32]byte{}).Read(content)
	host := &memoryHost{broken: int64(len(content)) + 1}
	tree := newTree(host)
	tree.add(".", host.item(content, "d/before", "d/broken", "d/after"))
	for _, name := range []string{"d/before", "./d//after"} {
		if got, err := fs.ReadFile(tree, name); err != nil || !bytes.Equal(got, content) {
			t.Errorf("%s gives %d other bytes, and %v", name, len(got), err)
		}
	}
	if _, err := fs.ReadFile(tree, "d/broken"); !errors.Is(err, errUnreadable) {
		t.Errorf("the broken file gives %v", err)
	}
}

func TestNoFileHidesAnother(t *testing.T) {
	host := new(memoryHost)
	var form Form
	for _, name := range []string{"r.json", "r.sha256", "r.json", "r.sha256", "-", "pasted.json"} {
		form.Evidence = append(form.Evidence, host.item(nil, name))
	}
	form.Pasted, form.Keys = "{}", []Item{host.item(nil, "k.pem"), host.item(nil, "k.pem")}
	r, err := form.read(host)
	if err != nil {
		t.Fatal(err)
	}
	want := "r.json r.sha256 added-2/r.json added-2/r.sha256 ./- pasted.json added-2/pasted.json --key k.pem --key added-2/k.pem"
	if !slices.Equal(r.args, strings.Fields(want)) {
		t.Errorf("the arguments are %q, want %s", r.args, want)
	}

	// Chromium turns a backslash in a name into a slash.
	for _, paths := range [][]string{{"d/a/b", "d/a/b"}, {"d/a", "d/a/b"}, {"d/a/b", "d/a"}} {
		form := Form{Evidence: []Item{host.item(nil, paths...)}}
		if _, err := form.read(host); err == nil || !strings.Contains(err.Error(), "two files") {
			t.Errorf("%q gives %v", paths, err)
		}
	}
}
