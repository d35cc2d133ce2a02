package archive

import (
	"errors"
	"fmt"
	"iter"
	"path/filepath"
	"slices"
)

// A Role says what is to be done with a file.
type Role int

const (
	Records    Role = iota // it holds records, unless it turns out to be other JSON
	Container              // a zip or tar file, whose members come next
	Evidence               // a hash, a signature, a list or a file of the auditor's: only evidence about it is checked
	Other                  // it is something else: only evidence about it is checked
	Unreadable             // it may hold records or evidence
	Missing                // evidence speaks of it, and it is gone
	BadMember              // a link, a repeated name or an escaping path in a container
	Excluded
	Outside   // it is listed and there, but not under the paths
	NoRecords // one of the paths is a folder or container with no record
)

// A File is one thing that a walk met, with the evidence about it.
type File struct {
	Ref
	Role      Role
	Err       error // why it is Unreadable, Missing or a BadMember
	Container *File // the one that it is a member of, if any
	Members   int   // how many files a container holds
	List      *List // if it is one

	IsAlone bool // it is the only path, and so is judged as a record whatever it holds
	IsGraph bool // it is named as a graph, which need not be an envelope

	Listings   []*Listing
	Sidecars   []File
	Signatures []Ref
	Pair       *Pair // the graphs that were delivered for it
}

// HasEvidence reports whether the file has a hash or a signature.
func (f *File) HasEvidence() bool { return len(f.Listings)+len(f.Sidecars)+len(f.Signatures) > 0 }

type walker struct {
	*Inventory
	yield     func(File) bool
	isStopped bool
	container *File
	opened    map[*entry]*File // the containers that were yielded
	found     int              // records, or failures in their place
	seen      map[*folder]bool // true if it has records
}

// Files yields every file once: the paths in their order, a folder's names in
// byte order, and last what evidence speaks of and is not there.
func (inv *Inventory) Files() iter.Seq[File] {
	return func(yield func(File) bool) {
		w := &walker{Inventory: inv, yield: yield, seen: map[*folder]bool{}, opened: map[*entry]*File{}}
		for _, r := range inv.roots {
			w.container = nil
			for _, s := range r.enclosing {
				w.open(s, 1) // a hash that the auditor gives is then the container's only if it fits
			}
			before, inside := w.found, r.folder
			switch {
			case r.isExcluded:
				w.send(File{Ref: Ref{Path: r.path}, Role: Excluded})
			case r.err != nil && !w.isLost[filepath.Clean(r.path)]:
				w.send(File{Ref: Ref{Path: r.path}, Role: Unreadable, Err: r.err})
			case r.folder != nil:
				w.walk(r.folder)
			case r.err == nil && r.file.dir.home == "":
				w.visit(r.file)
				inside = r.file.subfolder()
			}
			if inside != nil && r.isMeant && w.found == before && !w.seen[inside] {
				w.send(File{Ref: Ref{Path: r.path}, Role: NoRecords})
			}
		}
		w.container = nil
		for _, f := range inv.lost {
			w.send(f)
		}
	}
}

func (w *walker) send(f File) {
	if f.Role == Records || f.Role == Missing || f.Role == BadMember || f.Role == Unreadable {
		w.found++
	}
	f.Container = w.container
	w.isStopped = w.isStopped || !w.yield(f)
}

func (w *walker) walk(f *folder) {
	if _, seen := w.seen[f]; seen { // by a link, a loop or a repeated path
		return
	}
	w.seen[f] = false
	f.load()
	defer f.unload()
	before := w.found
	if f.err != nil {
		w.send(File{Ref: Ref{Path: f.home}, Role: Unreadable, Err: because("cannot list the folder", f.err)})
	}
	for i := 0; i < len(f.entries) && !w.isStopped; i++ {
		if e := &f.entries[i]; !e.isSilent() {
			w.visit(site{e, f, join(f.home, e.name)})
		}
	}
	w.seen[f] = w.found > before
}

// isSilent reports whether all that there is to do with a file is done for its owner.
func (e *entry) isSilent() bool {
	return e.isOwned && !e.isExcluded && e.listed == nil && !e.hasCompanions && (e.kind == kindSidecar || e.kind == kindSignature)
}

func (w *walker) visit(s site) {
	if s.kind == kindUnknown && !s.isExcluded {
		s.noteLateArrival()
	}
	switch {
	case s.isExcluded:
		w.send(File{Ref: s.ref(), Role: Excluded})
	case s.kind == kindFolder:
		w.walk(s.subfolder())
	case s.kind == kindContainer:
		w.walkContainer(s, s.subfolder())
	case s.kind == kindOutput || s.isSilent():
	default:
		file := s.file()
		file.IsAlone = s.isMeant && len(w.Paths) == 1
		file.Role, file.Err = s.role(&file)
		if s.kind == kindSidecar && s.isOwned {
			file.Signatures = nil // they are checked with its owner
		}
		w.send(file)
	}
}

// noteLateArrival accounts for a file that the survey did not see.
func (s site) noteLateArrival() {
	s.fail(errors.New("it appeared while its folder was being checked"))
	if stored, err := s.ref().Open(); err == nil {
		stored.Close()
	} else if errors.Is(err, ErrOutput) {
		s.kind = kindOutput
	}
}

// open yields a container, once, and makes it that of the files that come next.
func (w *walker) open(s site, members int) {
	if w.opened[s.entry] == nil {
		file := s.file()
		file.Role, file.Members, file.Container = Container, members, w.container
		w.send(file)
		w.opened[s.entry] = &file
	}
	w.container = w.opened[s.entry]
}

func (w *walker) walkContainer(s site, top *folder) {
	outer := w.container
	w.open(s, len(top.container.members))
	for _, fault := range top.container.faults {
		w.send(File{Ref: Ref{Path: join(s.path, fault.name)}, Role: BadMember, Err: errors.New(fault.reason)})
	}
	w.walk(top)
	w.container = outer
}

// file returns s with its evidence.
func (s site) file() File {
	f := File{Ref: s.ref(), IsGraph: isGraph(s.name) || s.isGiven}
	for l := s.listed; l != nil; l = l.earlier {
		f.Listings = append(f.Listings, l)
	}
	slices.Reverse(f.Listings)
	if s.notes != nil {
		f.Pair, f.List = s.pair, s.list
		for _, c := range s.adopted {
			f.addCompanion(c)
		}
	}
	if s.hasCompanions {
		for e := range s.dir.companionsOf(s.name) {
			f.addCompanion(s.sibling(e))
		}
	}
	return f
}

func (f *File) addCompanion(c site) {
	switch {
	case c.isExcluded || c.isGiven:
	case c.kind == kindSidecar:
		f.Sidecars = append(f.Sidecars, File{Ref: c.ref()})
		if c.hasCompanions {
			f.Sidecars[len(f.Sidecars)-1].Signatures = c.file().Signatures
		}
	case c.kind == kindSignature:
		f.Signatures = append(f.Signatures, c.ref())
	}
}

func (s site) role(f *File) (Role, error) {
	isCompanion := s.kind == kindSidecar || s.kind == kindSignature
	switch {
	case s.kind == kindUnreadable && !(f.IsAlone && s.err == ErrWrapped):
		return Unreadable, s.err
	case s.isAside && s.dir.home == "" || s.isGiven && !s.isMeant && (s.kind != kindRecords || !f.HasEvidence()):
		return Evidence, nil
	case isCompanion && !s.isOwned:
		stem, _ := companionOf(s.name)
		return Missing, fmt.Errorf("an orphan: it is the hash or signature of %s, which is not beside it", stem)
	case isCompanion || s.kind == kindList:
		return Evidence, nil
	case s.kind == kindRecords || f.IsAlone,
		s.kind == kindBrokenJSON && f.HasEvidence(),
		s.isMeant && !f.HasEvidence() && !isDocument(s.name):
		return Records, nil
	}
	return Other, nil
}
