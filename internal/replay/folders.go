package replay

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/conform/conform/internal/files"
)

// Folders pairs the files under a folder for each side by their relative paths,
// in the order of their names. It follows links, and passes over nothing.
func (r *Replay) Folders(roots []string) error {
	r.hasControl = len(roots) > control
	var are [len(sides)]entry
	for side, root := range roots {
		if info, err := os.Stat(root); err != nil && root != "-" {
			return files.Named(root, err)
		} else if root == "-" || !info.IsDir() {
			return files.Named(root, errors.New("it is not a folder; give only folders or only files"))
		}
		are[side] = isFolder
	}
	r.pairs = func(yield func(pair) bool) {
		folderWalk{r, roots, yield}.folder(".", are, [len(sides)][]fs.FileInfo{})
	}
	return nil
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
	*Replay
	roots []string
	yield func(pair) bool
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
func (w folderWalk) folder(name string, is [len(sides)]entry, above [len(sides)][]fs.FileInfo) bool {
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
		var is [len(sides)]entry
		base := items[0].name
		for ; len(items) > 0 && items[0].name == base; items = items[1:] {
			is[items[0].side] = items[0].is
		}
		name := path.Join(name, base)
		if !w.files(name, is) {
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

// files yields the pairs of a name, as far as it names files.
func (w folderWalk) files(name string, is [len(sides)]entry) bool {
	var paths []string
	for side := range w.roots {
		if is[side] == isSpecial {
			return w.yield(unreadable(name, files.Named(w.path(side, name), errors.New("it is not a regular file"))))
		}
		if is[side] == isFile {
			paths = append(paths, w.path(side, name))
		}
	}
	switch {
	case is[baseline] != isFile && is[candidate] != isFile:
		return true
	case is[baseline] != isFile:
		return w.yield(pair{name: name, missing: sides[baseline]})
	case is[candidate] != isFile:
		return w.yield(pair{name: name, missing: sides[candidate]})
	case !w.Exact && hasHARName(name):
		return w.entries(name, paths)
	}
	return w.yield(pair{name: name, read: eachSide(len(paths), func(side int, afford afford) (body, error) {
		file, err := files.Open(paths[side], w.MaxBytes)
		if err != nil {
			return body{}, files.Named(paths[side], err)
		}
		defer file.Close()
		return w.body(paths[side], file, afford)
	})})
}

// entries yields the pairs of the HAR files that have one name.
func (w folderWalk) entries(name string, paths []string) bool {
	inputs, err := w.openAll(paths)
	if err != nil {
		return w.yield(unreadable(name, err))
	}
	pairs, err := w.harPairs(paths, inputs)
	if err != nil {
		return w.yield(unreadable(name, err))
	}
	for p := range pairs {
		if p.name = name + ": " + p.name; !w.yield(p) {
			return false
		}
	}
	return true
}
