package archive

import (
	"io/fs"
	"slices"
	"strings"
)

// A folder is a sorted list of names. Sorting puts a record near its sidecars
// and signatures, so that they are found with no further system call.
type folder struct {
	folderID
	fsys    *FS
	path    string  // as the user would spell it
	entries []entry // in byte order
	byKey   []entry // in the order of their folded names
	err     error   // if it is set, some names may be lacking
}

type entry struct {
	name string
	mode fs.FileMode
}

func (fsys *FS) openFolder(path string) *folder {
	f := &folder{folderID: fsys.folderID(path), fsys: fsys, path: path}
	f.entries, f.err = fsys.list(path)
	f.byKey = f.entries
	if f.ignoresCase {
		f.byKey = slices.SortedFunc(slices.Values(f.entries), func(a, b entry) int { return strings.Compare(f.fold(a.name), f.fold(b.name)) })
	}
	return f
}

func (f *folder) search(key string) (int, bool) {
	return slices.BinarySearchFunc(f.byKey, key, func(e entry, key string) int { return strings.Compare(f.fold(e.name), key) })
}

// extending returns the entries that are named stem, a dot, and more.
func (f *folder) extending(stem string) []entry {
	prefix := f.fold(stem) + "."
	start, _ := f.search(prefix)
	end := start
	for end < len(f.byKey) && strings.HasPrefix(f.fold(f.byKey[end].name), prefix) {
		end++
	}
	return f.byKey[start:end]
}

func (f *folder) owns(name, companion string) bool { return Owns(f.fold(name), f.fold(companion)) }

// companions returns the paths of a file's sidecars and signature files.
func (f *folder) companions(name string) (sidecars, signatures []string) {
	for _, e := range f.extending(shortStem(name)) {
		switch {
		case isSidecar(e.name) && f.owns(name, e.name):
			sidecars = append(sidecars, join(f.path, e.name))
		case isSignature(e.name) && f.owns(name, e.name):
			signatures = append(signatures, join(f.path, e.name))
		}
	}
	return sidecars, signatures
}

// owners returns the names of the files that a sidecar or signature is for.
func (f *folder) owners(companion string) (names []string) {
	stem := withoutExt(companion)
	if i, found := f.search(f.fold(stem)); found && !f.isFolder(f.byKey[i]) {
		names = append(names, f.byKey[i].name)
	}
	for _, e := range f.extending(stem) {
		if f.owns(e.name, companion) && !f.isFolder(e) {
			names = append(names, e.name)
		}
	}
	return names
}

func (f *folder) isFolder(e entry) bool {
	mode, err := f.follow(e)
	return err == nil && mode.IsDir()
}

// follow returns the type of e or, if e is a link, of what it leads to.
func (f *folder) follow(e entry) (fs.FileMode, error) {
	if e.mode&(fs.ModeSymlink|fs.ModeIrregular) == 0 { // a Windows junction is irregular
		return e.mode, nil
	}
	return f.fsys.stat(join(f.path, e.name))
}

// SignaturesOf returns the signature files of a checksum file.
func (fsys *FS) SignaturesOf(path string) []string {
	for _, name := range []string{path + ".sig", path + ".SIG"} {
		if fsys.IsFile(name) {
			return []string{name}
		}
	}
	return nil
}
