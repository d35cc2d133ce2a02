package archive

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// This file says when two paths are the same file, on every platform.

const onWindows = runtime.GOOS == "windows"

// isAnchored reports whether path does not start from the current folder. On
// Windows, \dir and Z:dir do not, although neither is absolute.
func isAnchored(path string, windows bool) bool {
	return strings.HasPrefix(path, "/") || windows && (strings.HasPrefix(path, `\`) || hasDrive(path))
}

func hasDrive(path string) bool {
	return len(path) >= 2 && path[1] == ':' && unicode.IsLetter(rune(path[0]))
}

// join is filepath.Join without its cleaning, which would misread "link/..".
func join(dir, name string) string { return joinOn(dir, name, onWindows) }

func joinOn(dir, name string, windows bool) string {
	switch {
	case dir == "." || dir == "":
		return name
	case strings.HasSuffix(dir, "/"):
		return dir + name
	case !windows:
		return dir + "/" + name
	case strings.HasSuffix(dir, `\`) || len(dir) == 2 && hasDrive(dir): // Z:\r.json is not in Z:
		return dir + name
	}
	return dir + `\` + name
}

// Resolve returns the path of a name that is relative to dir, unless it is anchored.
func Resolve(dir, name string) string { return resolveOn(dir, filepath.FromSlash(name), onWindows) }

func resolveOn(dir, name string, windows bool) string {
	if isAnchored(name, windows) {
		return name
	}
	if len(name) > 2 && name[0] == '.' && (name[1] == '/' || windows && name[1] == '\\') {
		name = name[2:]
	}
	return joinOn(dir, name, windows)
}

// split is the reverse of join.
func split(path string) (dir, name string) {
	dir, name = filepath.Split(path)
	if dir == "" {
		dir = "."
	}
	return dir, name
}

// realPath returns path as absolute, with its links resolved as far as it exists.
func realPath(path string) string {
	if onWindows {
		if absolute, err := filepath.Abs(path); err == nil { // it knows each drive's current folder
			path = absolute
		}
	} else if cwd, err := os.Getwd(); err == nil {
		path = Resolve(cwd, path)
	}
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	path = filepath.Clean(path)
	if parent := filepath.Dir(path); parent != path {
		return filepath.Join(realPath(parent), filepath.Base(path))
	}
	return path
}

// Within reports whether the file path is in the folder dir or below it.
func Within(dir, path string) bool {
	fsys := new(FS)
	dirs := map[string]bool{fsys.folderID(dir).key: true}
	return fsys.identify(path).under(dirs) || fsys.identify(realPath(path)).under(dirs) // a link, or what it leads to
}

// A folderID is the same however a folder is spelled.
type folderID struct {
	key         string // its real path, with the case folded where that is ignored
	ignoresCase bool
}

// An identity is the same however a file is spelled.
type identity struct{ dir, name string }

// under reports whether the file is in one of the folders, or below it.
func (id identity) under(keys map[string]bool) bool {
	for dir := id.dir; !keys[dir]; dir = filepath.Dir(dir) {
		if dir == filepath.Dir(dir) {
			return false
		}
	}
	return true
}

func (fsys *FS) identify(path string) identity {
	dir, name := split(path)
	return fsys.folderID(dir).identify(name)
}

func (d folderID) identify(name string) identity { return identity{d.key, d.fold(name)} }

// fold returns one spelling for all the names that the folder takes for the same.
func (d folderID) fold(name string) string {
	if d.ignoresCase {
		return strings.ToLower(norm.NFC.String(name))
	}
	return name
}

func (fsys *FS) folderID(path string) folderID {
	id, known := fsys.folders[path]
	if known {
		return id
	}
	if c, name := fsys.locate(path); c != nil {
		// Nothing on the disk has a say in what a container holds.
		outer := strings.TrimSuffix(filepath.Clean(path), filepath.FromSlash(name))
		id = folderID{key: filepath.Join(fsys.folderID(filepath.Clean(outer)).key, name)}
	} else {
		real := realPath(path)
		id = folderID{real, fsys.ignoresCase(real)}
		if parent := filepath.Dir(real); parent != real {
			above := fsys.folderID(parent)
			id.key = filepath.Join(above.key, above.fold(filepath.Base(real)))
		}
	}
	if fsys.folders == nil {
		fsys.folders = map[string]folderID{}
	}
	fsys.folders[path] = id
	return id
}

// ignoresCase asks the folder for one of its files in another case. No platform
// settles it: macOS, Windows and Linux all have folders of both kinds.
func (fsys *FS) ignoresCase(dir string) bool {
	entries, _ := fsys.readDisk(dir, 1)
	for _, e := range entries {
		other := strings.Map(swapCase, e.name)
		if other == e.name {
			continue
		}
		a, errA := os.Lstat(fsys.diskPath(join(dir, e.name)))
		b, errB := os.Lstat(fsys.diskPath(join(dir, other)))
		return errA == nil && errB == nil && os.SameFile(a, b)
	}
	return false
}

func swapCase(r rune) rune {
	if r < unicode.MaxASCII && unicode.IsLetter(r) {
		return r ^ ('a' - 'A')
	}
	return r
}

// ExpandWildcards does for the paths what a Unix shell would have done, and the
// shells of Windows leave to each program. It knows * and ?, and ignores case.
// A pattern that matches nothing stays as it is, to be reported.
func ExpandWildcards(paths []string) (expanded []string) {
	for _, path := range paths {
		matches := expand(path)
		if len(matches) == 0 {
			matches = []string{path}
		}
		expanded = append(expanded, matches...)
	}
	return expanded
}

func expand(path string) (matches []string) {
	volume := filepath.VolumeName(path) // which may be \\?\C:
	if !strings.ContainsAny(path[len(volume):], "*?") {
		return []string{path}
	}
	dir, pattern := split(strings.TrimRightFunc(path, func(r rune) bool { return r == '/' || r == filepath.Separator }))
	pattern = strings.ToLower(strings.ReplaceAll(pattern, "[", "[[]"))
	for _, dir := range expand(dir) {
		entries, _ := os.ReadDir(dir)
		for _, e := range entries {
			if ok, _ := filepath.Match(pattern, strings.ToLower(e.Name())); ok {
				matches = append(matches, join(dir, e.Name()))
			}
		}
	}
	return slices.Clip(matches)
}
