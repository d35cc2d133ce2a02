package replay

import (
	"errors"
	"io"
	"io/fs"
	"iter"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/conform/conform/internal/files"
)

// Folders pairs the files under two folders by their relative paths, in the
// order of their names. It follows links, and passes over nothing.
func (in Input) Folders(baseline, candidate string) (iter.Seq[Pair], error) {
	roots := [2]string{baseline, candidate}
	for _, root := range roots {
		if info, err := os.Stat(root); err != nil && root != "-" {
			return nil, files.Named(root, err)
		} else if root == "-" || !info.IsDir() {
			return nil, files.Named(root, errors.New("it is not a folder; give two folders or two files"))
		}
	}
	return func(yield func(Pair) bool) {
		folderWalk{in, roots, yield}.folder(".", [2]entry{isFolder, isFolder}, [2][]fs.FileInfo{})
	}, nil
}

// An entry is what a name stands for on one side.
type entry byte

const (
	isAbsent entry = iota
	isFile
	isFolder
	isSpecial // a pipe or a device, which could keep us waiting forever
)

type folderWalk struct {
	Input
	roots [2]string
	yield func(Pair) bool
}

func (w folderWalk) path(side int, name string) string {
	// Not filepath.Join, which would make stdin of "./-" and lose a link before "..".
	root := w.roots[side]
	if !os.IsPathSeparator(root[len(root)-1]) {
		root += string(filepath.Separator)
	}
	return root + filepath.FromSlash(name)
}

// folder yields the pairs under a name that is a folder on at least one side.
// Above has the folders that lead to it.
func (w folderWalk) folder(name string, is [2]entry, above [2][]fs.FileInfo) bool {
	var items []item
	for side := range sides {
		if is[side] != isFolder {
			continue
		}
		found, info, err := w.list(side, name, above[side])
		if err != nil {
			return w.yield(unreadable(name, files.Named(w.path(side, name), err)))
		}
		items, above[side] = append(items, found...), append(above[side], info)
	}
	slices.SortFunc(items, func(a, b item) int { return strings.Compare(a.name, b.name) })
	for len(items) > 0 {
		var is [2]entry
		base := items[0].name
		for ; len(items) > 0 && items[0].name == base; items = items[1:] {
			is[items[0].side] = items[0].is
		}
		name := path.Join(name, base)
		if p, ok := w.pair(name, is); ok && !w.yield(p) {
			return false
		}
		if slices.Contains(is[:], isFolder) && !w.folder(name, is, above) {
			return false
		}
	}
	return true
}

// An item is a name in one side's folder. It is small, as a folder can have millions.
type item struct {
	name string
	side byte
	is   entry
}

// list returns what one side has in a folder, and the folder itself.
func (w folderWalk) list(side int, name string, above []fs.FileInfo) (items []item, self fs.FileInfo, err error) {
	folder, err := os.Open(w.path(side, name))
	if err != nil {
		return nil, nil, err
	}
	defer folder.Close()
	if self, err = folder.Stat(); err != nil {
		return nil, nil, err
	}
	if slices.ContainsFunc(above, func(outer fs.FileInfo) bool { return os.SameFile(outer, self) }) {
		return nil, nil, errors.New("it is a link to a folder that holds it")
	}
	for {
		some, err := folder.ReadDir(1000)
		if err == io.EOF {
			return items, self, nil
		}
		if err != nil {
			return nil, nil, err
		}
		for _, f := range some {
			items = append(items, item{f.Name(), byte(side), w.entry(side, name, f)})
		}
	}
}

func (w folderWalk) entry(side int, folder string, f fs.DirEntry) entry {
	mode := f.Type()
	if mode&fs.ModeSymlink != 0 {
		target, err := os.Stat(w.path(side, path.Join(folder, f.Name())))
		if err != nil {
			return isFile // reading it will say what is wrong
		}
		mode = target.Mode()
	}
	switch {
	case mode.IsRegular():
		return isFile
	case mode.IsDir():
		return isFolder
	}
	return isSpecial
}

// pair returns the pair of a name, unless it names only folders.
func (w folderWalk) pair(name string, is [2]entry) (Pair, bool) {
	switch special := slices.Index(is[:], isSpecial); {
	case special >= 0:
		return unreadable(name, files.Named(w.path(special, name), errors.New("it is not a regular file"))), true
	case is[0] == isFile && is[1] == isFile:
		return w.files(name, [2]string{w.path(0, name), w.path(1, name)}), true
	case is[0] == isFile:
		return Pair{name: name, missing: "candidate"}, true
	case is[1] == isFile:
		return Pair{name: name, missing: "baseline"}, true
	}
	return Pair{}, false
}
