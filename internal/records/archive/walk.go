// Package archive finds the files of an archive, and opens them within limits.
//
// An archive is folders, zip and tar files, which an [FS] makes look alike.
// [Walk] goes through it, and pairs each file with its sidecars, its signatures
// and the lines of checksum files that name it. It judges none of them, but
// accounts for every name that it meets or that a checksum file lists.
//
// A file with a record's name holds records whatever is in it, so a damaged
// record cannot drop out. Only for other names does the content decide.
package archive

import (
	"errors"
	"io/fs"
	"iter"
	"path/filepath"
	"slices"
	"strings"
)

// A Role says what is to be done with a file.
type Role int

const (
	Records    Role = iota // it holds records
	Attachment             // it holds none, but has a hash or signature to check
	Container              // a zip or tar file, whose members come next
	Foreign                // it is in a form that conform does not read
	Missing                // it is listed but gone, or is a sidecar whose file is
	BadMember              // a link, a repeated name or an escaping path in a container
	Unreadable
	PassedOver
	Ignored   // a sidecar, while sidecars are off
	Outside   // it is listed and there, but not under the paths to check
	NoRecords // one of the paths is a folder or container with no record
)

// A File is one thing that a walk met.
type File struct {
	Path       string
	Role       Role
	Reason     string // why it has that role, for some
	Err        error  // why it is unreadable
	Container  *File  // the one that it is a member of, if any
	Members    int    // how many files a container holds
	Listings   []Listing
	Sidecars   []string
	Signatures []string
}

// Options direct a walk.
type Options struct {
	FS         *FS
	Sums       *List
	Sidecars   bool     // whether to look for them
	Signatures bool     // whether they will be checked
	Wrapped    bool     // whether records lie within other JSON
	FormOnly   bool     // sidecars only show which files are records
	FlagFiles  []string // they are not records for lying in a folder
}

type walker struct {
	Options
	paths     []string
	yield     func(File) bool
	stopped   bool
	found     int   // records, or failures in their place
	container *File // the one being walked
	unopened  bool  // a container could not be read, so what seems to be gone may be in it

	parents    map[string]*folder // of the files that were named
	globbed    map[string]bool    // the folders that were named file by file
	walked     map[string]bool
	hasRecords map[string]bool
	listed     index
	named      map[identity]bool // true once it was visited
	flagFiles  map[identity]bool
	lists      map[identity]bool // the checksum files that were read as lists
}

// Walk yields the files under paths: paths in their order, a folder's names in
// byte order, and last what is listed but was not met. No file comes twice.
// With no paths, it yields the files that o.Sums lists.
func Walk(paths []string, o Options) iter.Seq[File] {
	return func(yield func(File) bool) {
		w := &walker{
			Options: o, paths: paths, yield: yield,
			parents: map[string]*folder{}, walked: map[string]bool{}, hasRecords: map[string]bool{},
			listed: index{}, named: map[identity]bool{}, flagFiles: map[identity]bool{}, lists: map[identity]bool{},
		}
		for _, path := range o.FlagFiles {
			w.flagFiles[w.FS.identify(path)] = true
		}
		for _, path := range paths {
			if path != "-" {
				w.FS.reach(path) // an error is reported in its turn
			}
			w.named[w.FS.identify(strings.TrimRight(path, "/"))] = false
		}
		w.globbed = w.findGlobs()
		if o.Sums != nil {
			w.expect(o.Sums)
		}
		for _, path := range paths {
			if w.mayBeList(filepath.Base(path)) {
				w.findList(w.parent(path), filepath.Base(path))
			}
		}
		for _, path := range paths {
			if !w.stopped {
				w.root(path)
			}
		}
		w.visitUnmet()
	}
}

func (w *walker) send(f File) {
	if slices.Contains([]Role{Records, Foreign, Missing, BadMember, Unreadable}, f.Role) {
		w.found++
	}
	f.Container = w.container
	w.stopped = w.stopped || !w.yield(f)
}

// parent returns the folder of a file that was named.
func (w *walker) parent(path string) *folder {
	dir, _ := split(path)
	f := w.parents[dir]
	if f == nil {
		f = w.FS.openFolder(dir)
		w.parents[dir] = f
	}
	return f
}

// findGlobs returns the folders whose every entry is a path, as after a shell's
// *. What the folder would pass over is then passed over too.
func (w *walker) findGlobs() map[string]bool {
	globbed, seen := map[string]bool{}, map[string]bool{}
	for _, path := range w.paths {
		dir := w.FS.identify(path).dir
		if len(w.paths) == 1 || seen[dir] || !w.FS.IsFile(path) {
			continue
		}
		f := w.parent(path)
		seen[dir] = true
		globbed[dir] = f.err == nil && !slices.ContainsFunc(f.entries, func(e entry) bool {
			_, named := w.named[f.identify(e.name)]
			return !named && !strings.HasPrefix(e.name, ".")
		})
	}
	return globbed
}

// root walks one of the paths that the user gave.
func (w *walker) root(path string) {
	err := w.FS.Admit(path)
	id := w.FS.identify(path)
	switch {
	case errors.Is(err, fs.ErrNotExist) && w.listed.has(id): // visitUnmet reports it
	case err != nil:
		w.send(File{Path: path, Role: Unreadable, Err: err, Listings: w.listed.take(id)})
	case w.FS.IsPipe(path):
		file := File{Path: path, Listings: w.listed.take(id)}
		file.Role, file.Reason = w.classify(path, filepath.Base(path), standing{named: true})
		w.dispatch(file, true)
	case w.FS.IsFolder(path):
		w.expectRecords(path, func() { w.walk(path) })
	default:
		w.file(path)
	}
}

// expectRecords reports a folder or container that the user named, if walk finds nothing there.
func (w *walker) expectRecords(path string, walk func()) {
	before, key := w.found, w.FS.folderID(path).key
	walk()
	if w.found > before {
		w.markHasRecords(key)
	} else if !w.hasRecords[key] && !w.globbed[filepath.Dir(key)] { // an earlier path may have covered it
		w.send(File{Path: path, Role: NoRecords})
	}
}

// markHasRecords notes that a record was found in dir, and so in the folders above it.
func (w *walker) markHasRecords(dir string) {
	for ; !w.hasRecords[dir]; dir = filepath.Dir(dir) {
		w.hasRecords[dir] = true
	}
}

// file visits a file that the user named. A sidecar or a signature stands for
// its record, so that a shell's * does what the folder would.
func (w *walker) file(path string) {
	f := w.parent(path)
	if f.err != nil && (w.Sidecars || w.Signatures) && !w.FormOnly {
		w.send(File{Path: f.path, Role: Unreadable, Reason: "cannot look for sidecars and signatures", Err: f.err})
		f.err = nil // once is enough
	}
	_, name := split(path)
	if IsCompanion(name) && !w.flagFiles[f.identify(name)] && !w.walked[f.key] {
		for _, owner := range f.owners(name) {
			if _, named := w.named[f.identify(owner)]; !named {
				w.named[f.identify(owner)] = false
				w.visit(f, owner, false)
			}
		}
	}
	w.visit(f, name, !w.flagFiles[f.identify(name)] || isRecord(name))
}

// dispatch sends a file and, if it is a container, its members.
func (w *walker) dispatch(file File, named bool) {
	switch {
	case file.Role != Container:
		w.send(file)
	case named:
		w.expectRecords(file.Path, func() { w.walkContainer(file) })
	default:
		w.walkContainer(file)
	}
}

func (w *walker) walkContainer(file File) {
	c, err := w.FS.enter(file.Path)
	if err != nil {
		file.Err = err
		w.send(file) // its hash may show that the damage is no fault of the sender's
		w.send(File{Path: file.Path, Role: Unreadable, Err: err})
		w.unopened = true
		return
	}
	file.Members = len(c.members)
	w.send(file)
	outer := w.container
	file.Container, w.container = outer, &file
	for _, fault := range c.faults {
		w.send(File{Path: file.Path + string(filepath.Separator) + fault.name, Role: BadMember, Reason: fault.reason})
	}
	w.walk(file.Path)
	w.container = outer
}

func (w *walker) walk(path string) {
	key := w.FS.folderID(path).key
	if w.walked[key] {
		w.send(File{Path: path, Role: PassedOver, Reason: "leads to a folder that is already covered (a link, a loop or a repeat)"})
		return
	}
	w.walked[key] = true
	f := w.FS.openFolder(path)
	if f.err != nil {
		w.send(File{Path: path, Role: Unreadable, Reason: "cannot list the folder", Err: f.err})
	}
	for _, e := range f.entries {
		if w.mayBeList(e.name) {
			w.findList(f, e.name)
		}
	}
	for _, e := range f.entries {
		if w.stopped {
			return
		}
		mode, err := f.follow(e)
		id := f.identify(e.name)
		_, named := w.named[id]
		switch {
		case err != nil && !isRecord(e.name): // it may have led to a folder of records
			w.send(File{Path: join(path, e.name), Role: Unreadable, Reason: "cannot follow the link", Err: err})
		case mode.IsDir() && e.name == ".git":
			w.send(File{Path: join(path, e.name), Role: PassedOver, Reason: "another program's folder"})
		case mode.IsDir():
			w.walk(join(path, e.name))
		default:
			w.visit(f, e.name, named && !w.flagFiles[id])
		}
	}
}
