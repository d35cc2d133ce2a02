// Package archive takes the inventory of a delivery: every file under the paths
// that an auditor names, whether it lies in a folder, a zip or a tar.
//
// Each file is one of four things: records, evidence about other files (a hash,
// a signature, a graph), a container, or something else. The package judges
// none of them. It says which each is, and which evidence belongs to which file.
//
// Evidence may lie anywhere, so there are two passes. [Take] surveys the names
// (names.go), looks into the files whose names say nothing (content.go), enters
// the containers, finds the files that each checksum list means (list.go), and
// pairs records with their graphs (graphs.go). [Inventory.Files] then yields
// each file with its evidence (walk.go).
//
// Doubt goes one way. What may be a record is yielded as one, and what may hide
// records or evidence is unreadable, so that neither can drop out unseen.
package archive

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/conform/conform/internal/files"
)

// Options say what to take the inventory of.
type Options struct {
	// FS opens every path as it is spelled here. If one folder can have several
	// paths, it should be a [RealPathFS].
	FS       fs.FS
	MaxBytes int64

	Paths    []string // if there are none, the files that Sums list
	Exclude  []string // patterns for the ends of paths
	Sums     []string // the auditor's own checksum lists
	Prefixes []string // the sender's folders, to be taken off the names in lists
	Graphs   []string // graphs that the auditor named, whose own evidence must hold
	Given    []string // the auditor's other files, such as keys, which are no records
}

// A RealPathFS can tell that two paths lead to one folder.
type RealPathFS interface {
	fs.FS
	// RealPath returns the one spelling of a folder that exists.
	RealPath(path string) string
}

// ErrOutput is what an FS answers for the file that the report is going to.
var ErrOutput = errors.New("the report would be written over it; choose another place")

// An Inventory knows what each file is. Close releases it. Its methods are for
// one goroutine, but the files that it yields may be opened from any.
type Inventory struct {
	Options
	Lists        []*List  // the auditor's own, and then those that were found
	UnusedGraphs []string // those of half a pair, or with no record
	Keys         []Ref    // the files that look like public keys

	roots   []root
	covered []*folder          // the folders under the paths
	folders map[string]*folder // by key
	spelled map[string]*folder // by the paths that were looked up
	held    int                // how many names the folders hold in memory
	graphs  map[string][]site  // by the name of their record
	orphans []site             // sidecars and signatures with no file beside them
	lost    []File             // what evidence speaks of, and is not among the files
	isLost  map[string]bool    // by clean path

	containers []*container
	tars       files.Spool // the members of every tar file, end to end
	unopened   bool        // a container could not be read, so what seems to be gone may be in it
}

// A root is where a walk starts: a folder, a file, or a path that leads nowhere.
type root struct {
	path       string
	folder     *folder
	file       site
	err        error
	enclosing  []site // the containers that its path leads into, the outermost first
	isGiven    bool   // by a flag, and so no part of the delivery
	isExcluded bool   // of a folder
	isMeant    bool   // the auditor typed it, and no shell's * made it
}

// Take surveys the files. It fails only for what a flag names: any other
// trouble is yielded with the file that has it.
func Take(o Options) (*Inventory, error) {
	inv := &Inventory{Options: o, folders: map[string]*folder{}, spelled: map[string]*folder{}, graphs: map[string][]site{}, isLost: map[string]bool{}}
	if err := inv.survey(); err != nil {
		inv.Close()
		return nil, err
	}
	return inv, nil
}

// Close releases the containers.
func (inv *Inventory) Close() {
	for _, c := range inv.containers {
		c.close()
	}
	inv.tars.Close()
}

func (inv *Inventory) survey() error {
	for _, pattern := range inv.Exclude {
		if !doublestar.ValidatePattern(filepath.ToSlash(pattern)) {
			return fmt.Errorf("%s is no pattern: a bracket or a brace is not closed", pattern)
		}
	}
	if err := inv.addGiven(); err != nil {
		return err
	}
	inv.addPaths()
	// The loop also meets the roots that it adds.
	for i := 0; i < len(inv.roots); i++ {
		switch r := inv.roots[i]; {
		case r.folder != nil:
			inv.cover(r.folder, r.path)
		case r.file.entry != nil:
			inv.addNeighbours(r)
		}
	}
	for i, r := range inv.roots {
		isLoose := r.file.entry != nil && r.file.dir.home == ""
		if isLoose {
			inv.examine(r.file)
		}
		if isLoose || r.folder != nil {
			inv.addSurroundings(&r)
			inv.roots[i] = r
		}
	}
	inv.adoptOrphans()
	if err := inv.placeLists(); err != nil {
		return err
	}
	inv.pairGraphs()
	return nil
}

// addGiven notes the files that flags name, and reads the auditor's lists.
func (inv *Inventory) addGiven() error {
	for _, path := range slices.Concat(inv.Sums, inv.Graphs, inv.Given) {
		s, err := inv.find(path)
		if err != nil {
			return files.Named(path, err)
		}
		s.dir.pin()
		s.isGiven = true
		if slices.Contains(inv.Sums, path) && s.kind != kindList {
			if err := inv.readOwnList(s); err != nil {
				return err
			}
		}
	}
	return nil
}

// addPaths makes the roots: the paths, and then the files of flags that have to answer to evidence.
func (inv *Inventory) addPaths() {
	perFolder := map[string]int{}
	for _, path := range inv.Paths {
		dir, _ := split(path)
		perFolder[dir]++
	}
	for dir, n := range perFolder {
		// A shell's * names all of a folder. What the folder would pass over is then passed over too.
		if f, err := inv.folderAt(dir); n > 1 && err == nil && n >= f.countVisible() {
			delete(perFolder, dir)
		}
	}
	for _, path := range inv.Paths {
		dir, _ := split(path)
		r := root{path: path, isMeant: perFolder[dir] > 0}
		if info, err := fs.Stat(inv.FS, path); err == nil && info.IsDir() {
			r.folder, r.err = inv.folderAt(path)
		} else if r.file, r.err = inv.find(path); r.err == nil && r.file.kind == kindFolder { // in a container
			r.folder, r.file = r.file.subfolder(), site{}
		}
		if r.folder != nil && len(inv.Paths) > 1 && inv.excludes(path) {
			r = root{path: path, isExcluded: true}
		}
		inv.addRoot(r)
	}
	if len(inv.Paths) == 0 {
		inv.addListed()
	}
	for _, path := range slices.Concat(inv.Sums, inv.Graphs) {
		s, _ := inv.find(path) // addGiven has found it
		inv.addRoot(root{path: path, file: s, isGiven: true})
	}
}

// addRoot adds r, unless its file is a root already.
func (inv *Inventory) addRoot(r root) {
	if s := r.file; s.entry != nil {
		if s.isRoot {
			return
		}
		s.dir.pin()
		s.isRoot, s.isMeant, s.isAside, s.isExcluded = true, r.isMeant, r.isGiven, inv.excludes(s.path)
	}
	inv.roots = append(inv.roots, r)
}

// addNeighbours adds the files that go with one that was named: its hashes,
// signatures and graphs, or the file that it is the hash or signature of.
func (inv *Inventory) addNeighbours(r root) {
	add := func(e *entry, isGiven bool) {
		s := r.file.sibling(e)
		inv.addRoot(root{path: s.path, file: s, isGiven: isGiven})
	}
	if r.file.isExcluded {
		return
	}
	for e := range r.file.dir.companionsOf(r.file.name) {
		add(e, r.isGiven)
	}
	if r.file.isOwned && !r.file.isAside {
		for e := range r.file.dir.ownersOf(r.file.name) {
			add(e, false)
		}
	}
	for e := range r.file.dir.graphsOf(r.file.name) {
		add(e, true)
	}
}

// cover surveys a folder and all below it, unless it was covered under another path.
func (inv *Inventory) cover(f *folder, path string) {
	if f.home != "" {
		return
	}
	f.home, inv.covered = path, append(inv.covered, f)
	f.load()
	defer f.unload()
	for i := range f.entries {
		s := site{dir: f, entry: &f.entries[i]}
		if s.kind == kindRecords && len(inv.Exclude) == 0 && !isGraph(s.name) {
			continue // there may be millions, and their names say all
		}
		s.path = join(path, s.name)
		if inv.excludes(s.path) {
			f.pin()
			s.isExcluded = true
		}
		inv.examine(s)
	}
}

// examine finds out what a name does not say, and goes into folders and containers.
func (inv *Inventory) examine(s site) {
	if s.isExcluded {
		return
	}
	if s.kind == kindSidecar {
		inv.readIfList(s)
	}
	if s.kind == kindUnknown {
		s.dir.pin()
		inv.sniff(s)
	}
	switch {
	case s.kind == kindFolder || s.kind == kindContainer:
		if sub := s.subfolder(); sub != nil {
			inv.cover(sub, s.path)
		}
	case isGraph(s.name):
		inv.addGraph(s)
	case !s.isOwned && (s.kind == kindSidecar || s.kind == kindSignature):
		s.dir.pin()
		inv.orphans = append(inv.orphans, s)
	}
}

// excludes reports whether a pattern matches path from the start of one of its names.
func (inv *Inventory) excludes(path string) bool {
	return slices.ContainsFunc(inv.Exclude, func(pattern string) bool {
		pattern = strings.TrimPrefix(strings.TrimRight(filepath.ToSlash(pattern), "/"), "./")
		if rest, ok := strings.CutSuffix(pattern, "/**"); ok {
			pattern = rest + "/*" // so that the report names what was in the folder
		}
		return doublestar.MatchUnvalidated("**/"+strings.TrimPrefix(pattern, "/"), filepath.ToSlash(filepath.Clean(path)))
	})
}

// Find returns the file at path, which may lead into containers.
func (inv *Inventory) Find(path string) (Ref, error) {
	s, err := inv.find(path)
	if err != nil {
		return Ref{}, err
	}
	return s.ref(), nil
}
