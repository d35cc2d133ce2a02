package archive

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"
	"syscall"
	"unicode/utf8"
)

// This file crosses listed files off as the walk meets them, and accounts for the rest.

// expect notes the files that list names.
func (w *walker) expect(list *List) {
	self := w.FS.identify(list.Path)
	w.lists[self] = true
	for i := range list.Entries {
		l := Listing{&list.Entries[i], list}
		if l.Bare() {
			continue
		}
		if id := w.FS.identify(l.path()); id != self { // no file can hold its own hash
			w.listed.add(id, l)
		}
	}
}

func (w *walker) mayBeList(name string) bool {
	return w.Sidecars && isSidecar(name) && !isRecord(withoutExt(name))
}

// findList takes a sidecar that is named after no file, such as all.sha256, as
// a list of the files below it, if that is all it holds.
func (w *walker) findList(f *folder, name string) {
	if w.lists[f.identify(name)] || len(f.owners(name)) > 0 {
		return
	}
	list := &List{Path: join(f.path, name), Sidecar: true, fsys: w.FS, dir: f.path}
	s, err := w.FS.Open(list.Path)
	if err != nil {
		return
	}
	defer s.Close()
	list.Entries, err = ReadSums(s.Input)
	if form, ok := errors.AsType[*FormError](err); ok {
		w.lists[f.identify(name)] = true
		w.send(File{Path: list.Path, Role: Foreign, Reason: form.Error()})
	}
	if err != nil {
		return
	}
	for _, e := range list.Entries {
		if e.Bare() || !filepath.IsLocal(e.tidyName()) || hasDrive(e.Name) {
			return
		}
	}
	w.expect(list)
}

// visitUnmet accounts for the listed files that the walk did not meet.
func (w *walker) visitUnmet() {
	// A container that is met here may hold lists of its own.
	for ids := w.listed.inOrder(); len(ids) > 0; ids = w.listed.inOrder() {
		for _, id := range ids {
			if w.stopped {
				return
			}
			if w.listed.has(id) {
				w.visitListed(id)
				w.listed.take(id)
			}
		}
	}
}

func (w *walker) visitListed(id identity) {
	first := w.listed.first(id)
	path := first.path()
	_, err := w.FS.reach(path)
	gone := errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
	switch {
	case gone && w.unopened:
		w.send(File{Path: path, Role: PassedOver, Reason: "it is listed, and may be in the zip or tar file that could not be read"})
	case gone:
		w.send(File{Path: path, Role: Missing, Reason: w.whyGone(first, path), Listings: w.listed.take(id)})
	case len(w.paths) == 0 || first.List.Sidecar || id.under(w.walked):
		delete(w.named, id) // if it was met before its list, it has a hash yet to answer to
		w.visit(w.parent(path), filepath.Base(path), false)
	default:
		w.send(File{Path: path, Role: Outside})
	}
}

func (w *walker) whyGone(l Listing, path string) string {
	reason := fmt.Sprintf("line %d of %s lists this file, but it is gone", l.Line, l.List.Path)
	switch {
	case !utf8.ValidString(l.Name):
		return reason + "; the name is not UTF-8, so the list may have been saved in another encoding"
	case w.FS.IsFile(path + ".gz"):
		return reason + "; there is a .gz of it, but a hash that names a file covers that file as stored"
	case isAnchored(strings.TrimSpace(l.Name), true):
		return reason + "; if that is where it lay on the sender's machine, give --sums-prefix"
	case l.List.bases == nil && w.FS.IsFile(l.Name):
		return reason + "; paths in a sums file are relative to its folder, not to the current one"
	}
	return reason
}
