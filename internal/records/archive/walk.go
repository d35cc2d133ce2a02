// Package archive finds the files of an archive, and opens them within limits.
//
// It chooses by name alone, so that a damaged record cannot drop out, and it
// accounts for every name that it meets or that a checksum file lists.
package archive

import (
	"iter"
	"os"
	"path/filepath"
	"sync"

	"github.com/conform/conform/internal/files"
)

// A Role says what is to be done with a file.
type Role int

const (
	Records    Role = iota // it holds records
	Attachment             // a signature, key or the like that has a hash of its own
	Missing                // it is listed but gone, or is a sidecar whose file is
	Unreadable
	PassedOver
	Ignored   // a sidecar, while sidecars are off
	Outside   // it is listed and there, but not under the paths to check
	NoRecords // one of the paths is a folder with no record
)

// A File is one thing that a walk met.
type File struct {
	Path       string
	Role       Role
	Reason     string // why it is missing, unreadable or passed over
	Stream     bool   // the user named it, so it may be a pipe
	Listings   []Listing
	Sidecars   []string
	Signatures []string
}

// Options direct a walk.
type Options struct {
	Opener     Opener
	Sums       *List
	Sidecars   bool     // whether to look for them
	Signatures bool     // whether they will be checked
	FlagFiles  []string // the files of flags, which are not records for lying in a folder
}

// An identity tells files apart however their folders are spelled.
type identity struct{ dir, name string }

type walker struct {
	Options
	yield   func(File) bool
	stopped bool
	found   int // records, or failures in their place

	// The sums file is indexed while the first folder is listed. Until that is
	// done, reals and listed are not to be touched.
	indexing sync.WaitGroup

	reals      map[string]string
	parents    map[string]*folder // of the files that were named
	walked     map[string]bool
	hasRecords map[string]bool
	listed     index
	named      map[identity]bool // true once it was visited
	flagFiles  map[identity]bool
}

// Walk yields the files under paths: paths in their order, a folder's names in
// byte order, and last what is listed but was not met. No file comes twice.
// With no paths, it yields the files that o.Sums lists.
func Walk(paths []string, o Options) iter.Seq[File] {
	return func(yield func(File) bool) {
		w := &walker{
			Options: o, yield: yield,
			reals: map[string]string{}, parents: map[string]*folder{}, walked: map[string]bool{}, hasRecords: map[string]bool{},
			listed: index{}, named: map[identity]bool{}, flagFiles: map[identity]bool{},
		}
		for _, path := range o.FlagFiles {
			w.flagFiles[w.identify(path)] = true
		}
		for _, path := range paths {
			w.named[w.identify(path)] = false
		}
		if o.Sums != nil {
			w.indexing.Go(func() {
				w.expect(o.Sums)
				w.listed.take(w.identify(o.Sums.Path)) // no file can hold its own hash
			})
		}
		for _, path := range paths {
			w.root(path)
		}
		w.indexing.Wait()
		w.visitUnmet(len(paths) == 0)
	}
}

func (w *walker) send(f File) {
	if f.Role == Records || f.Role == Missing || f.Role == Unreadable {
		w.found++
	}
	w.stopped = w.stopped || !w.yield(f)
}

func (w *walker) real(dir string) string {
	if _, ok := w.reals[dir]; !ok {
		w.reals[dir] = realPath(dir)
	}
	return w.reals[dir]
}

func (w *walker) identify(path string) identity {
	dir, name := split(path)
	return identity{w.real(dir), name}
}

// parent returns the folder of a file that was named. Only the first call for
// a folder can fail.
func (w *walker) parent(path string) (f *folder, err error) {
	dir, _ := split(path)
	f = w.parents[dir]
	if f == nil {
		f = &folder{path: dir, real: w.real(dir)}
		w.parents[dir] = f
		err = f.list()
	}
	return f, err
}

// root walks one of the paths that the user gave.
func (w *walker) root(path string) {
	if path == "-" {
		w.send(File{Path: path, Stream: true})
		return
	}
	info, err := os.Stat(path)
	if err == nil && info.IsDir() {
		before := w.found
		w.walk(path)
		if w.found > before {
			w.markHasRecords(w.real(path))
		} else if !w.hasRecords[w.real(path)] { // an earlier path may have covered it
			w.send(File{Path: path, Role: NoRecords})
		}
		return
	}
	w.indexing.Wait()
	switch id := w.identify(path); {
	case os.IsNotExist(err) && w.listed.has(id): // visitUnmet reports it
	case err != nil:
		w.send(File{Path: path, Role: Unreadable, Reason: files.Cause(err).Error()})
	case !info.Mode().IsRegular():
		w.send(File{Path: path, Stream: true, Listings: w.listed.take(id)})
	default:
		w.file(path, id.name)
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
func (w *walker) file(path, name string) {
	f, err := w.parent(path)
	if err != nil && (w.Sidecars || w.Signatures) {
		w.send(File{Path: f.path, Role: Unreadable, Reason: "cannot look for sidecars and signatures: " + files.Cause(err).Error()})
	}
	if IsCompanion(name) && !w.flagFiles[identity{f.real, name}] && !w.walked[f.real] {
		for _, owner := range f.owners(name) {
			id := identity{f.real, owner}
			if _, named := w.named[id]; !named {
				w.named[id] = false
				w.visit(f, owner, false)
			}
		}
	}
	w.visit(f, name, !w.flagFiles[identity{f.real, name}] || isRecord(name))
}

func (w *walker) walk(path string) {
	f := &folder{path: path, real: realPath(path)}
	if w.walked[f.real] {
		w.send(File{Path: path, Role: PassedOver, Reason: "leads to a folder that is already covered (a link, a loop or a repeat)"})
		return
	}
	w.walked[f.real] = true
	if err := f.list(); err != nil {
		w.send(File{Path: path, Role: Unreadable, Reason: "cannot list the folder: " + files.Cause(err).Error()})
	}
	w.indexing.Wait()
	lists := w.findLists(f)
	for _, e := range f.entries {
		if w.stopped {
			return
		}
		mode, err := f.follow(e)
		visited, named := w.named[identity{f.real, e.name}]
		switch {
		case lists[e.name]:
			w.named[identity{f.real, e.name}] = true
		case err != nil && !isRecord(e.name): // it may have led to a folder of records
			w.send(File{Path: join(path, e.name), Role: Unreadable, Reason: "cannot follow the link: " + files.Cause(err).Error()})
		case mode.IsDir() && e.name == ".git":
			w.send(File{Path: join(path, e.name), Role: PassedOver, Reason: "another program's folder"})
		case mode.IsDir():
			w.walk(join(path, e.name))
		case !visited:
			w.visit(f, e.name, named && !w.flagFiles[identity{f.real, e.name}])
		}
	}
}

// findLists finds the sidecars of f that are really lists of other files.
func (w *walker) findLists(f *folder) map[string]bool {
	lists := map[string]bool{}
	for _, e := range f.entries {
		if w.Sidecars && isSidecar(e.name) && !isRecord(withoutExt(e.name)) && len(f.owners(e.name)) == 0 && w.readAsList(f, e.name) {
			lists[e.name] = true
			w.listed.take(identity{f.real, e.name})
		}
	}
	return lists
}
