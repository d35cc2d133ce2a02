package archive

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// A List is a checksum file.
type List struct {
	Path    string
	Dir     string // what its names are relative to
	Sidecar bool   // it was found in the archive, and is not the auditor's own
	Entries []SumsEntry
}

// A Listing is one line of a List.
type Listing struct {
	*SumsEntry
	List *List
}

// path returns where the listed file should be. The name as written wins if
// there is such a file. Otherwise a backslash is Windows', a final space an
// editor's, and an accent may be composed in another way, as macOS does.
func (l Listing) path() string {
	tidy := strings.ReplaceAll(strings.TrimRight(l.Name, " \t"), `\`, "/")
	if composed, decomposed := norm.NFC.String(tidy), norm.NFD.String(tidy); tidy != l.Name || composed != decomposed {
		for _, name := range []string{l.Name, tidy, composed, decomposed} {
			if _, err := os.Lstat(l.List.resolve(name)); err == nil {
				return l.List.resolve(name)
			}
		}
	}
	return l.List.resolve(tidy)
}

func (l *List) resolve(name string) string {
	name = filepath.FromSlash(name)
	if filepath.IsAbs(name) {
		return name
	}
	return join(l.Dir, strings.TrimPrefix(name, "."+string(filepath.Separator)))
}

// expect notes the files that list names, for the walk to cross off.
func (w *walker) expect(list *List) {
	for i := range list.Entries {
		if l := (Listing{&list.Entries[i], list}); !l.Bare() {
			w.listed.add(w.identify(l.path()), l)
		}
	}
}

// readAsList takes a sidecar that is named after no file, such as all.sha256, as a
// list of the files below it, if that is all it holds.
func (w *walker) readAsList(f *folder, name string) bool {
	list := &List{Path: join(f.path, name), Dir: f.path, Sidecar: true}
	s, err := w.Opener.Open(list.Path, false)
	if err != nil {
		return false
	}
	defer s.Close()
	if list.Entries, err = ReadSums(s.Input); err != nil {
		return false
	}
	for _, e := range list.Entries {
		if e.Bare() || !filepath.IsLocal(strings.ReplaceAll(e.Name, `\`, "/")) {
			return false
		}
	}
	w.expect(list)
	return true
}

// visitUnmet accounts for the listed files that the walk did not meet.
func (w *walker) visitUnmet(everywhere bool) {
	for _, id := range w.listed.inOrder() {
		if w.stopped {
			return
		}
		first := w.listed.first(id)
		path := first.path()
		_, err := os.Stat(path)
		switch {
		case errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR):
			w.send(File{Path: path, Role: Missing, Reason: gone(first, path), Listings: w.listed.take(id)})
		case everywhere || first.List.Sidecar || w.underRoot(id):
			delete(w.named, id) // if it was met before its list, it has a hash yet to answer to
			f, _ := w.parent(path)
			w.visit(f, id.name, true)
		default:
			w.send(File{Path: path, Role: Outside})
		}
	}
}

func (w *walker) underRoot(id identity) bool {
	for dir := id.dir; !w.walked[dir]; dir = filepath.Dir(dir) {
		if dir == filepath.Dir(dir) {
			return false
		}
	}
	return true
}

func gone(l Listing, path string) string {
	reason := fmt.Sprintf("line %d of %s lists this file, but it is gone", l.Line, l.List.Path)
	if !utf8.ValidString(l.Name) {
		return reason + "; the name is not UTF-8, so the list may have been saved in another encoding"
	}
	if _, err := os.Stat(path + ".gz"); err == nil {
		return reason + "; there is a .gz of it, but a hash that names a file covers that file as stored"
	}
	if _, err := os.Stat(l.Name); err == nil {
		return reason + "; paths in a sums file are relative to its folder, not to the current one"
	}
	return reason
}
