package archive

import (
	"cmp"
	"errors"
	"io"
	"io/fs"
	"iter"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// A folder is a sorted list of names, on the host or in a container.
type folder struct {
	inv       *Inventory
	key       string     // the same however its path is spelled
	path      string     // on the host or, with slashes, in the container
	container *container // nil on the host
	home      string     // the path under which it is walked; "" if it is under none of the paths

	entries    []entry     // in byte order
	companions []companion // in the order of their stems
	folded     map[string]*entry
	err        error // if it is set, some names may be lacking

	isSearched bool // for lists, though it is under none of the paths
	hasRecords bool
	isLoaded   bool
	isPinned   bool // its entries hold what loading it again would not bring back
}

// An entry is a name in a folder, and what is known of it.
type entry struct {
	name   string
	listed *Listing // the last line that names it
	*notes
	kind kind

	isLink        bool
	hasCompanions bool
	isOwned       bool // it is the companion of a file that is there
	isPaired      bool // it is a graph that a record is held against
	isExcluded    bool
	isGiven       bool // a flag names it
	isRoot        bool
	isMeant       bool // see root
	isAside       bool // it is a root only as evidence
}

// notes are what few entries need.
type notes struct {
	err     error   // why it is unreadable
	inside  *folder // the top of a container
	pair    *Pair
	list    *List
	adopted []site // companions in another folder
}

// A site is an entry, with its folder and the path by which it was reached.
type site struct {
	*entry
	dir  *folder
	path string
}

func (s site) ref() Ref { return Ref{s.path, s.name, s.dir} }

func (s site) sibling(e *entry) site {
	return site{e, s.dir, s.path[:max(len(s.path)-len(s.name), 0)] + e.name}
}

// inScope reports whether a walk yields the file.
func (s site) inScope() bool { return s.entry != nil && (s.isRoot || s.dir.home != "") }

func (s site) note() *notes {
	if s.notes == nil {
		s.dir.pin()
		s.notes = new(notes)
	}
	return s.notes
}

func (s site) fail(err error) { s.kind, s.note().err = kindUnreadable, err }

// A companion is a sidecar or signature, by the name of the file that it is for.
type companion struct {
	stem string
	*entry
}

// mostHeld is how many names may stay in memory between the passes. Folders
// beyond that are listed twice.
const mostHeld = 20_000

func (f *folder) pin() { f.isPinned = true }

func (f *folder) load() {
	if f.isLoaded {
		return
	}
	if f.isLoaded = true; f.container != nil {
		f.entries, f.isPinned = f.container.folders[f.path], true
	} else {
		f.err = f.readHost()
	}
	f.inv.held += len(f.entries)
	slices.SortFunc(f.entries, func(a, b entry) int { return strings.Compare(a.name, b.name) })
	f.pairCompanions()
}

func (f *folder) unload() {
	if f.isLoaded && !f.isPinned && f.inv.held > mostHeld {
		f.inv.held -= len(f.entries)
		f.entries, f.companions, f.folded, f.isLoaded = nil, nil, nil, false
	}
}

func (f *folder) readHost() error {
	file, err := f.inv.FS.Open(f.path)
	if err != nil {
		return err
	}
	defer file.Close()
	dir, ok := file.(fs.ReadDirFile)
	for ok && err == nil {
		var some []fs.DirEntry
		some, err = dir.ReadDir(256)
		for _, e := range some {
			f.entries = append(f.entries, f.newEntry(e.Name(), e.Type()))
		}
	}
	if err == io.EOF {
		return nil
	}
	return cmp.Or(err, errors.New("it is not a folder"))
}

var errSpecial = errors.New("it is not a regular file but a named pipe (FIFO) or a device")

func (f *folder) newEntry(name string, mode fs.FileMode) entry {
	e := entry{name: name, kind: kindOfName(name), isLink: mode&(fs.ModeSymlink|fs.ModeIrregular) != 0} // a Windows junction is irregular
	if e.isLink {
		info, err := fs.Stat(f.inv.FS, join(f.path, name))
		if err != nil { // it may have led to a folder of records
			e.kind, e.notes = kindUnreadable, &notes{err: because("cannot follow the link", err)}
			return e
		}
		mode = info.Mode()
	}
	switch {
	case mode.IsDir():
		e.kind = kindFolder
	case mode.IsRegular():
	case e.kind == kindUnknown:
		e.kind = kindSpecial
	default:
		e.kind, e.notes = kindUnreadable, &notes{err: errSpecial}
	}
	return e
}

// pairCompanions finds out which sidecars and signatures have their file.
func (f *folder) pairCompanions() {
	for i := range f.entries {
		e := &f.entries[i]
		f.hasRecords = f.hasRecords || e.kind == kindRecords
		if e.kind != kindFolder && strings.HasPrefix(e.name, "._") && isAppleDouble(Ref{join(f.path, e.name), e.name, f}) {
			e.kind = kindAppleDouble
		}
		if e.kind == kindSidecar || e.kind == kindSignature {
			stem, _ := companionOf(e.name)
			f.companions = append(f.companions, companion{stem, e})
		}
	}
	if len(f.companions) == 0 {
		return
	}
	slices.SortStableFunc(f.companions, func(a, b companion) int { return strings.Compare(a.stem, b.stem) })
	for i := range f.entries {
		if e := &f.entries[i]; e.kind != kindFolder {
			for c := range f.companionsOf(e.name) {
				e.hasCompanions, c.isOwned = true, true
			}
		}
	}
	for _, c := range f.companions {
		if _, form := companionOf(c.name); !c.isOwned && !form.isCertain {
			c.kind = kindUnknown // such as KEYS.asc
		}
	}
}

// companionsOf yields the sidecars and signatures that are named after a file.
func (f *folder) companionsOf(name string) iter.Seq[*entry] {
	return func(yield func(*entry) bool) {
		for _, stem := range stemsOf(name) {
			if stem == "" {
				continue
			}
			i, _ := slices.BinarySearchFunc(f.companions, stem, func(c companion, stem string) int { return strings.Compare(c.stem, stem) })
			for ; i < len(f.companions) && f.companions[i].stem == stem; i++ {
				if c := f.companions[i]; c.name != name && !yield(c.entry) {
					return
				}
			}
		}
	}
}

// ownersOf yields the files that a sidecar or signature is named after.
func (f *folder) ownersOf(companion string) iter.Seq[*entry] {
	return func(yield func(*entry) bool) {
		stem, _ := companionOf(companion)
		for e := range f.startingWith(commonStart(stem, companion)) {
			if stems := stemsOf(e.name); e.kind != kindFolder && slices.Contains(stems[:], stem) && !yield(e) {
				return
			}
		}
	}
}

func (f *folder) search(name string) (int, bool) {
	f.load()
	return slices.BinarySearchFunc(f.entries, name, func(e entry, name string) int { return strings.Compare(e.name, name) })
}

func (f *folder) startingWith(prefix string) iter.Seq[*entry] {
	return func(yield func(*entry) bool) {
		i, _ := f.search(prefix)
		for ; i < len(f.entries) && strings.HasPrefix(f.entries[i].name, prefix) && yield(&f.entries[i]); i++ {
		}
	}
}

// exactly returns the entry of that name, or nil.
func (f *folder) exactly(name string) *entry {
	if i, found := f.search(name); found {
		return &f.entries[i]
	}
	return nil
}

// named is exactly, but falls back on a name that Windows or macOS would take
// for the same. It does so everywhere, so that a verdict does not depend on the machine.
func (f *folder) named(name string) *entry {
	if e := f.exactly(name); e != nil {
		return e
	}
	if f.folded == nil {
		f.folded = map[string]*entry{}
		for i := range f.entries {
			f.folded[fold(f.entries[i].name)] = &f.entries[i]
		}
	}
	return f.folded[fold(name)]
}

func fold(name string) string { return strings.ToLower(norm.NFC.String(name)) }

// countVisible counts the names that a shell's * gives.
func (f *folder) countVisible() (n int) {
	for e := range f.startingWith("") {
		if !strings.HasPrefix(e.name, ".") {
			n++
		}
	}
	return n
}

// subfolder returns what a folder or container holds, or nil if s is neither, or is unreadable.
func (s site) subfolder() *folder {
	inv, key := s.dir.inv, filepath.Join(s.dir.key, s.name)
	switch {
	case s.kind == kindContainer:
		return inv.enter(s, key)
	case s.kind != kindFolder:
		return nil
	case s.dir.container != nil:
		return inv.folderByKey(key, path.Join(s.dir.path, s.name), s.dir.container)
	case s.isLink:
		key = inv.realPath(join(s.dir.path, s.name))
	}
	return inv.folderByKey(key, join(s.dir.path, s.name), nil)
}

func (inv *Inventory) folderByKey(key, path string, c *container) *folder {
	if inv.folders[key] == nil {
		inv.folders[key] = &folder{inv: inv, key: key, path: path, container: c}
	}
	return inv.folders[key]
}
