package archive

import (
	"path/filepath"
	"slices"
)

// This file finds evidence that does not lie beside its file.

// addSurroundings finds the evidence about a file that was named, or a folder in a
// container: the lists in the folders that its path leads through, and the
// hashes and signatures of the containers that it lies in.
func (inv *Inventory) addSurroundings(r *root) {
	if r.file.entry != nil {
		inv.readListsIn(r.file.dir, r.file.path[:max(len(r.file.path)-len(r.file.name), 0)], true)
	} else if r.folder.container == nil {
		return
	}
	for path, _ := split(r.path); path != "."; path, _ = split(path) {
		f, err := inv.folderAt(path)
		if err != nil {
			return
		}
		inv.readListsIn(f, path, false)
		if f.container != nil && f.path == "." {
			s, _ := inv.find(path) // it has been entered
			s.isRoot = true
			r.enclosing = slices.Insert(r.enclosing, 0, s)
			inv.readListsIn(s.dir, path[:len(path)-len(s.name)], true)
		}
		if filepath.Dir(path) == path {
			return
		}
	}
}

// readListsIn reads the lists in a folder that was not handed over. Only their
// names show them, and one that cannot be read is not known to be about our files.
func (inv *Inventory) readListsIn(f *folder, path string, isNear bool) {
	if f.isSearched || f.home != "" {
		return
	}
	f.isSearched = true
	for e := range f.startingWith("") {
		at := site{e, f, join(path, e.name)}
		stem, _ := companionOf(e.name)
		mayBeList := e.kind == kindUnknown && listName.MatchString(e.name) || e.kind == kindSidecar && !e.isOwned && !isRecord(stem)
		if !mayBeList || e.isRoot || e.isGiven {
			continue
		}
		if inv.excludes(at.path) {
			inv.addRoot(root{path: at.path, file: at})
		} else if s, err := at.ref().Open(); err == nil {
			if inv.readList(at, s) == nil {
				at.list.staysPut = !isNear
			}
			s.Close()
		}
	}
}

// adoptOrphans gives sidecars and signatures that have a folder to themselves,
// such as sigs/shop, to the files of their names in the one parallel folder.
func (inv *Inventory) adoptOrphans() {
	type place struct{ key, stem string }
	wanted := map[place][]site{}
	for _, s := range inv.orphans {
		stem, _ := companionOf(s.name)
		for _, key := range parallelKeys(s.dir) {
			if !s.isOwned && !s.dir.hasRecords {
				wanted[place{key, stem}] = append(wanted[place{key, stem}], s)
			}
		}
	}
	if len(wanted) == 0 {
		return
	}
	owners := map[*entry][]site{}
	for s := range inv.sites {
		for _, key := range parallelKeys(s.dir) {
			for _, stem := range stemsOf(s.name) {
				for _, orphan := range wanted[place{key, stem}] {
					// One that has such a companion already is the twin of a record that was lost.
					hasOwn := slices.ContainsFunc(slices.Collect(s.dir.companionsOf(s.name)), func(e *entry) bool { return e.kind == orphan.kind })
					if s.kind == kindRecords && !hasOwn && len(owners[orphan.entry]) < 2 && !slices.Contains(owners[orphan.entry], s) {
						s.dir.pin()
						owners[orphan.entry] = append(owners[orphan.entry], s)
					}
				}
			}
		}
	}
	for _, orphan := range inv.orphans {
		if found := owners[orphan.entry]; len(found) == 1 {
			orphan.isOwned, found[0].note().adopted = true, append(found[0].note().adopted, orphan)
		}
	}
}
