package replay

import (
	"errors"
	"io/fs"
	"iter"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"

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
	entries := map[string][2]entry{}
	for side := range sides {
		if is[side] != isFolder {
			continue
		}
		info, err := w.list(side, name, above[side], entries)
		if err != nil {
			return w.yield(unreadable(name, files.Named(w.path(side, name), err)))
		}
		above[side] = append(above[side], info)
	}
	for _, base := range slices.Sorted(maps.Keys(entries)) {
		name, is := path.Join(name, base), entries[base]
		if p, ok := w.pair(name, is); ok && !w.yield(p) {
			return false
		}
		if slices.Contains(is[:], isFolder) && !w.folder(name, is, above) {
			return false
		}
	}
	return true
}

// list adds what one side has in a folder to entries.
func (w folderWalk) list(side int, name string, above []fs.FileInfo, entries map[string][2]entry) (fs.FileInfo, error) {
	info, err := os.Stat(w.path(side, name))
	if err != nil {
		return nil, err
	}
	if slices.ContainsFunc(above, func(outer fs.FileInfo) bool { return os.SameFile(outer, info) }) {
		return nil, errors.New("it is a link to a folder that holds it")
	}
	found, err := os.ReadDir(w.path(side, name))
	for _, f := range found {
		is := entries[f.Name()]
		is[side] = entryOf(f.Type(), w.path(side, path.Join(name, f.Name())))
		entries[f.Name()] = is
	}
	return info, err
}

func entryOf(mode fs.FileMode, path string) entry {
	if mode&fs.ModeSymlink != 0 {
		target, err := os.Stat(path)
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
