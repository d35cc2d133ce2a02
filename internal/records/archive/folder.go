package archive

import (
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// A folder is a sorted list of names. Sorting puts a record near its sidecars
// and signatures, so that they are found with no further system call.
type folder struct {
	path    string // as the user would spell it
	real    string // absolute, with links resolved: its identity
	entries []entry
}

type entry struct {
	name string
	mode fs.FileMode
}

// list reads the names. After an error, those that could be read are there.
func (f *folder) list() error {
	dir, err := os.Open(f.path)
	if err != nil {
		return err
	}
	defer dir.Close()
	for err == nil {
		var some []os.DirEntry
		some, err = dir.ReadDir(1024)
		for _, e := range some {
			f.entries = append(f.entries, entry{e.Name(), e.Type()})
		}
	}
	slices.SortFunc(f.entries, func(a, b entry) int { return strings.Compare(a.name, b.name) })
	if err == io.EOF {
		return nil
	}
	return err
}

// join is filepath.Join without its cleaning, which would misread "link/..".
func join(dir, name string) string {
	switch {
	case dir == "." || dir == "":
		return name
	case os.IsPathSeparator(dir[len(dir)-1]):
		return dir + name
	}
	return dir + string(filepath.Separator) + name
}

// split is the reverse of join.
func split(path string) (dir, name string) {
	dir, name = filepath.Split(path)
	if dir == "" {
		dir = "."
	}
	return dir, name
}

func (f *folder) search(name string) (int, bool) {
	return slices.BinarySearchFunc(f.entries, name, func(e entry, name string) int { return strings.Compare(e.name, name) })
}

// extending returns the entries that are named stem, a dot, and more.
func (f *folder) extending(stem string) []entry {
	prefix := stem + "."
	start, _ := f.search(prefix)
	end := start
	for end < len(f.entries) && strings.HasPrefix(f.entries[end].name, prefix) {
		end++
	}
	return f.entries[start:end]
}

// companions returns the paths of a file's sidecars and signature files.
func (f *folder) companions(name string) (sidecars, signatures []string) {
	for _, e := range f.extending(shortStem(name)) {
		switch {
		case isSidecar(e.name) && Owns(name, e.name):
			sidecars = append(sidecars, join(f.path, e.name))
		case isSignature(e.name) && Owns(name, e.name):
			signatures = append(signatures, join(f.path, e.name))
		}
	}
	return sidecars, signatures
}

// owners returns the names of the files that a sidecar or signature is for.
func (f *folder) owners(companion string) (names []string) {
	stem := withoutExt(companion)
	if i, found := f.search(stem); found && !f.isFolder(f.entries[i]) {
		names = append(names, stem)
	}
	for _, e := range f.extending(stem) {
		if Owns(e.name, companion) && !f.isFolder(e) {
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
	info, err := os.Stat(join(f.path, e.name))
	if err != nil {
		return 0, err
	}
	return info.Mode(), nil
}

// realPath returns path's identity. The part that does not exist stays as it is.
func realPath(path string) string {
	if !filepath.IsAbs(path) {
		if cwd, err := os.Getwd(); err == nil && filepath.VolumeName(path) == "" {
			path = join(cwd, path)
		}
	}
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	return filepath.Clean(path)
}

// Within reports whether the file path is in the folder dir or below it.
func Within(dir, path string) bool {
	return slices.ContainsFunc([]string{path, realPath(path)}, func(path string) bool { // a link, or what it leads to
		parent, _ := split(path)
		rel, err := filepath.Rel(realPath(dir), realPath(parent))
		return err == nil && filepath.IsLocal(rel)
	})
}
