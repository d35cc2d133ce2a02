package browser

import (
	"io"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"
)

// A tree is an fs.FS of the files that the user chose, side by side as in one
// working directory. It reads a file only when that is asked for.
type tree struct {
	root  node
	bytes *blockReader
	clash string // a path that two files have, if any
}

// A node is a file or a folder. It is its own fs.FileInfo.
type node struct {
	name     string
	size     int64
	content  io.ReaderAt      // nil for a folder
	children map[string]*node // nil for a file
}

func (n *node) Name() string       { return n.name }
func (n *node) Size() int64        { return n.size }
func (n *node) IsDir() bool        { return n.content == nil }
func (n *node) ModTime() time.Time { return time.Time{} }
func (n *node) Sys() any           { return nil }
func (n *node) Mode() fs.FileMode {
	if n.IsDir() {
		return fs.ModeDir | 0o555
	}
	return 0o444
}

func newTree(host Host) *tree {
	return &tree{root: node{name: ".", children: map[string]*node{}}, bytes: &blockReader{host: host, blocks: map[int64][]byte{}}}
}

// add puts an item into a folder, and returns its path.
func (t *tree) add(folder string, item Item) string {
	for _, f := range item.Files {
		t.put(path.Join(folder, f.Path), f.Size, io.NewSectionReader(t.bytes, f.Start, f.Size))
	}
	return argument(folder, item.Name)
}

// argument returns a path that no command would read as a flag, or as stdin.
func argument(folder, name string) string {
	if name = path.Join(folder, name); strings.HasPrefix(name, "-") {
		return "./" + name
	}
	return name
}

// folderFor returns the first folder in which the names of all the items are
// free. That is the top one, unless the user chose two things of one name.
func (t *tree) folderFor(items ...Item) string {
	for folder, n := ".", 2; ; folder, n = "added-"+strconv.Itoa(n), n+1 {
		if !slices.ContainsFunc(items, func(item Item) bool { return t.find(path.Join(folder, item.Name)) != nil }) {
			return folder
		}
	}
}

func (t *tree) put(name string, size int64, content io.ReaderAt) {
	n := &t.root
	for part := range strings.SplitSeq(name, "/") {
		if n.content != nil {
			t.clash = name
		}
		if n.children == nil {
			n.children = map[string]*node{}
		}
		if n.children[part] == nil {
			n.children[part] = &node{name: part}
		}
		n = n.children[part]
	}
	if n.content != nil || n.children != nil {
		t.clash = name
	}
	n.size, n.content = size, content
}

// find takes paths as the command does, so they need not be clean.
func (t *tree) find(name string) *node {
	n := &t.root
	for part := range strings.SplitSeq(path.Clean(name), "/") {
		if n != nil && part != "." {
			n = n.children[part]
		}
	}
	return n
}

func (t *tree) Open(name string) (fs.File, error) {
	n := t.find(name)
	if n == nil {
		return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrNotExist}
	}
	return &openNode{io.NewSectionReader(n.content, 0, n.size), n, slices.Sorted(maps.Keys(n.children))}, nil
}

type openNode struct {
	*io.SectionReader
	node     *node
	unlisted []string // what ReadDir has yet to return
}

func (f *openNode) Stat() (fs.FileInfo, error) { return f.node, nil }
func (f *openNode) Close() error               { return nil }

func (f *openNode) ReadDir(count int) (entries []fs.DirEntry, err error) {
	for len(f.unlisted) > 0 && (count <= 0 || len(entries) < count) {
		entries = append(entries, fs.FileInfoToDirEntry(f.node.children[f.unlisted[0]]))
		f.unlisted = f.unlisted[1:]
	}
	if count > 0 && entries == nil {
		return nil, io.EOF
	}
	return entries, nil
}
