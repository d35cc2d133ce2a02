package archive

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/conform/conform/internal/files"
)

// This file follows a path through folders and containers: q3.zip/r.json is a member of q3.zip.

// find returns the file, or the folder in a container, that path leads to.
func (inv *Inventory) find(path string) (site, error) {
	info, statErr := fs.Stat(inv.FS, path)
	if statErr == nil && !info.Mode().IsRegular() && !info.IsDir() {
		return inv.pipe(path), nil
	}
	dir, name := split(path)
	f, err := inv.folderAt(dir)
	if err != nil {
		return site{}, err
	}
	e := f.exactly(name)
	if e == nil && statErr == nil { // the host ignores case
		e = f.named(name)
	}
	switch {
	case e != nil:
		return site{e, f, path}, nil
	case f.err != nil && statErr == nil:
		return site{}, because("cannot list its folder, to look for hashes and signatures", f.err)
	case f.container != nil:
		return site{}, fs.ErrNotExist
	}
	return site{}, cmp.Or(statErr, fs.ErrNotExist)
}

// pipe returns stdin, or a pipe that was named. It has a folder to itself, since nothing lies beside it.
func (inv *Inventory) pipe(path string) site {
	f := inv.folderByKey("|"+path, "", nil)
	if !f.isLoaded {
		f.entries, f.isLoaded, f.isPinned = []entry{{name: path, kind: kindOfName(path)}}, true, true
	}
	return site{&f.entries[0], f, path}
}

// folderAt returns the folder that path leads to, or the top of the container.
func (inv *Inventory) folderAt(path string) (*folder, error) {
	if f := inv.spelled[path]; f != nil {
		return f, nil
	}
	path = withoutEndSlash(path)
	info, err := fs.Stat(inv.FS, path)
	if err == nil && info.IsDir() {
		inv.spelled[path] = inv.folderByKey(inv.realPath(path), path, nil)
		return inv.spelled[path], nil
	}
	if dir, _ := split(path); dir == path {
		return nil, cmp.Or(err, fs.ErrNotExist)
	}
	s, err := inv.find(path)
	if err != nil {
		return nil, err
	}
	if s.kind == kindUnknown && looksLikeContainer(s.ref()) {
		s.dir.pin()
		s.kind = kindContainer
	}
	if inv.spelled[path] = s.subfolder(); inv.spelled[path] != nil {
		return inv.spelled[path], nil
	}
	if s.notes != nil && s.err != nil {
		return nil, s.err
	}
	return nil, errors.New("a name on the way to it is neither a folder nor a zip or tar file")
}

func (inv *Inventory) realPath(path string) string {
	if host, ok := inv.FS.(RealPathFS); ok {
		return host.RealPath(path)
	}
	return filepath.Clean(path)
}

// join is filepath.Join without its cleaning, which would misread "link/..".
func join(dir, name string) string {
	switch {
	case dir == "." || dir == "":
		return name
	case isSlash(dir[len(dir)-1]) || len(dir) == 2 && filepath.VolumeName(dir) == dir: // Z:\r.json is not in Z:
		return dir + name
	}
	return dir + string(filepath.Separator) + name
}

// split is the reverse of join.
func split(path string) (dir, name string) {
	dir, name = filepath.Split(withoutEndSlash(path))
	return cmp.Or(withoutEndSlash(dir), "."), name
}

// withoutEndSlash leaves the slash of a root alone.
func withoutEndSlash(path string) string {
	for len(path) > len(filepath.VolumeName(path))+1 && isSlash(path[len(path)-1]) {
		path = path[:len(path)-1]
	}
	return path
}

func isSlash(c byte) bool { return c == '/' || c == filepath.Separator }

// isAnchored reports whether a name with slashes starts at a root or a drive, on any platform.
func isAnchored(name string) bool {
	return strings.HasPrefix(name, "/") || len(name) >= 2 && name[1] == ':' && 'a' <= name[0]|0x20 && name[0]|0x20 <= 'z'
}

// commonStart returns the bytes that a and b both start with.
func commonStart(a, b string) string {
	n := 0
	for n < min(len(a), len(b)) && a[n] == b[n] {
		n++
	}
	return a[:n]
}

// commonFolder returns the folders that two names with slashes both start with.
func commonFolder(a, b string) string {
	start := commonStart(a, b)
	return start[:strings.LastIndexByte(start, '/')+1]
}

// because puts what could not be done before its cause.
func because(what string, err error) error { return fmt.Errorf("%s: %w", what, files.Cause(err)) }
