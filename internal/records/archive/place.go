package archive

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/conform/conform/internal/display"
)

// This file finds the files that a list names.
//
// Names are relative to the list's folder. But many a list was made somewhere
// else: in the folder above, inside the zip that it came with, or with the
// sender's full paths. If none of its records is where it says, its place is
// the folder in which the most files have the names and the hashes that it gives.

func (inv *Inventory) placeLists() error {
	if err := inv.stripPrefixes(); err != nil {
		return err
	}
	var astray []*List
	for _, l := range inv.Lists {
		hasRecords := false
		for i := range l.lines {
			line := &l.lines[i]
			if s := inv.target(line); s.inScope() {
				line.attach(s)
				hasRecords = hasRecords || s.kind == kindRecords
			}
		}
		if !hasRecords && !l.staysPut {
			astray = append(astray, l)
		}
	}
	if err := inv.relocate(astray); err != nil {
		return err
	}
	for _, l := range inv.Lists {
		inv.accountFor(l)
	}
	for _, l := range inv.Lists {
		l.File = l.at.file()
	}
	return nil
}

func (l *Listing) attach(s site) {
	l.isPlaced = true
	if s.entry != l.List.at.entry { // no file can hold its own hash
		s.dir.pin()
		l.earlier, s.listed = s.listed, l
	}
}

// addListed makes a root of each file in the auditor's lists.
func (inv *Inventory) addListed() {
	for _, l := range inv.Lists {
		for _, line := range l.lines {
			for _, prefix := range inv.Prefixes {
				line.stripPrefix(prefix)
			}
			if s := inv.target(&line); s.entry != nil && s.kind != kindFolder {
				inv.addRoot(root{path: s.path, file: s})
			}
		}
	}
}

// target returns the file that a line names, or a site with no entry.
func (inv *Inventory) target(line *Listing) site {
	at := line.List.at
	dir, dirPath := at.dir, at.path[:len(at.path)-len(at.name)]
	if strings.HasPrefix(dir.key, "|") { // a pipe has no folder
		dir, _ = inv.folderAt(".")
	}
	name := line.tidyName()
	if isAnchored(name) {
		// A list that came with the delivery must not send us to any place that it likes.
		if line.List.IsOwn {
			if s, err := inv.find(filepath.FromSlash(name)); err == nil {
				return s
			}
		}
		return site{path: line.Name}
	}
	s := inv.follow(dir, dirPath, name)
	if s.entry == nil && name != line.Name { // the backslash or the space may be a part of the name
		s = cmp.Or(inv.follow(dir, dirPath, line.Name).orNothing(), s)
	}
	if s.entry == nil && line.MayHaveMode {
		s = cmp.Or(inv.follow(dir, dirPath, name[1:]).orNothing(), s)
	}
	return s
}

func (s site) orNothing() site {
	if s.entry == nil {
		return site{}
	}
	return s
}

// follow returns the file that a name with slashes leads to from a folder, or
// the excluded folder on the way. If there is none, the site has no entry, and
// its folder is the last that was found.
func (inv *Inventory) follow(f *folder, folderPath, name string) site {
	s := site{dir: f, path: join(folderPath, filepath.FromSlash(strings.TrimPrefix(name, "./")))}
	for f != nil {
		step, rest, more := strings.Cut(name, "/")
		name, s.dir = rest, f
		if step == ".." {
			f, _ = inv.folderAt(filepath.Dir(f.key))
		} else if step != "." && step != "" {
			e := f.named(step)
			if e == nil || !more && e.kind == kindFolder {
				break
			}
			if !more || e.isExcluded {
				return site{e, f, s.path[:max(len(s.path)-len(step), 0)] + e.name}
			}
			f = site{e, f, join(cmp.Or(f.home, f.path), e.name)}.subfolder()
		}
		if !more {
			break
		}
	}
	return s
}

// A clue is a file's own name and its hash.
type clue struct {
	name string
	hash Hash
}

// A search is for the place of one list.
type search struct {
	*List
	prefix string // the folders that all of its unplaced names start with
	votes  map[*folder]int
}

// relocate finds the places of lists that were made elsewhere.
func (inv *Inventory) relocate(lists []*List) error {
	searches, wanted, algorithms := map[*List]*search{}, map[clue][]*Listing{}, map[string][]string{}
	for _, l := range lists {
		for line := range l.unplaced {
			name := line.tidyName()
			if searches[l] == nil {
				searches[l] = &search{l, name, map[*folder]int{}}
			}
			searches[l].prefix = commonFolder(searches[l].prefix, name)
			c := clue{fold(path.Base(name)), line.Hash}
			wanted[c] = append(wanted[c], line)
			if !slices.Contains(algorithms[c.name], c.hash.Algorithm()) {
				algorithms[c.name] = append(algorithms[c.name], c.hash.Algorithm())
			}
		}
	}
	if len(searches) == 0 {
		return nil
	}
	for s := range inv.sites {
		for _, algorithm := range algorithms[fold(s.name)] {
			for _, line := range wanted[clue{fold(s.name), s.ref().Hash(algorithm)}] {
				searches[line.List].vote(line, s)
			}
		}
	}
	for _, l := range lists {
		if s := searches[l]; s != nil {
			if err := inv.settle(s); err != nil {
				return err
			}
		}
	}
	return nil
}

func (l *List) unplaced(yield func(*Listing) bool) {
	for i := range l.lines {
		if !l.lines[i].isPlaced && !yield(&l.lines[i]) {
			return
		}
	}
}

// vote counts for the folder from which a line would name the file at s.
func (x *search) vote(line *Listing, s site) {
	// A file that has a hash of its own, in another branch, is a twin of the one that was lost.
	isBelow := strings.HasPrefix(s.dir.key, x.at.dir.key) || x.at.dir.key == "."
	if !x.IsOwn && !isBelow && path.Clean(x.prefix) == "." && (s.listed != nil || s.hasCompanions) {
		return
	}
	name := path.Clean(line.tidyName()[len(x.prefix):])
	key := filepath.Join(s.dir.key, s.name)
	for range strings.Count(name, "/") + 1 {
		key = filepath.Dir(key)
	}
	if base := s.dir.inv.folders[key]; base != nil && s.dir.inv.follow(base, "", name).entry == s.entry {
		x.votes[base]++
	}
}

// settle gives a list the folder with the most votes. It may have more, such as
// one zip for each quarter, if they have no listed name in common.
func (inv *Inventory) settle(x *search) error {
	bases := slices.SortedFunc(maps.Keys(x.votes), func(a, b *folder) int {
		return cmp.Or(x.votes[b]-x.votes[a], len(inv.foreignPart(x, a))-len(inv.foreignPart(x, b)),
			len(commonStart(b.key, x.at.dir.key))-len(commonStart(a.key, x.at.dir.key)), strings.Compare(a.key, b.key))
	})
	lines := slices.Collect(x.unplaced)
	for i, base := range bases {
		if prefix := inv.foreignPart(x, base); i == 0 && x.IsOwn && prefix != "" && len(inv.Prefixes) == 0 {
			return &PrefixError{x.Path, strings.TrimSpace(lines[0].Name)[:len(prefix)]}
		}
		at := func(line *Listing) site {
			return inv.follow(base, cmp.Or(base.home, base.path), line.tidyName()[len(x.prefix):])
		}
		if slices.ContainsFunc(lines, func(line *Listing) bool { return line.isPlaced && at(line).entry != nil }) {
			continue
		}
		for _, line := range lines {
			if s := at(line); s.inScope() {
				line.attach(s)
			}
		}
		if i == 0 {
			x.relocated = at
		}
	}
	return nil
}

// foreignPart returns the part of the prefix that is not the way to base from the path that covers it.
func (inv *Inventory) foreignPart(x *search, base *folder) string {
	prefix := x.prefix
	for path.Clean(prefix) != "." && path.Base(prefix) == filepath.Base(base.key) {
		above := inv.folders[filepath.Dir(base.key)]
		if above == nil || above.home == "" || above == base {
			return prefix
		}
		base = above
		prefix, _ = path.Split(strings.TrimRight(prefix, "/"))
	}
	if path.Clean(prefix) == "." {
		return ""
	}
	return prefix
}

// A PrefixError says that the auditor's list names its files as they lay on the
// sender's machine. What a flag names is not given another meaning unasked.
type PrefixError struct{ List, Prefix string }

func (e *PrefixError) Error() string {
	return fmt.Sprintf("%s names none of the files to check: its paths are the sender's, and start with %s", e.List, e.Prefix)
}

// Hint returns the flag that mends it.
func (e *PrefixError) Hint() string { return "add --sums-prefix " + display.ShellWord(e.Prefix) }

// accountFor notes the files of a list that no walk will meet.
func (inv *Inventory) accountFor(l *List) {
	wasHandedOver := l.at.inScope()
	for line := range l.unplaced {
		s := inv.target(line)
		if l.relocated != nil && !hasContainerName(line.Name) {
			s = l.relocated(line)
		}
		f := File{Ref: Ref{Path: s.path}, Role: Missing, Listings: []*Listing{line}}
		switch {
		case !wasHandedOver && (s.dir == nil || s.dir.home == ""):
			continue
		case s.entry != nil:
			f.Role = Outside
		case inv.excludes(s.path) || inv.excludes(filepath.Dir(s.path)):
			f.Role = Excluded
		case inv.unopened: // it may be in there, and that is reported
			continue
		case !utf8.ValidString(line.Name):
			f.Err = fmt.Errorf("line %d of %s lists this file, but it is gone; the name is not UTF-8, so the list may have been saved in another encoding", line.Line, l.Path)
		default:
			f.Err = fmt.Errorf("line %d of %s lists this file, but it is gone", line.Line, l.Path)
		}
		inv.addLost(f, s.dir)
	}
	if !wasHandedOver && slices.ContainsFunc(l.lines, func(line Listing) bool { return line.isPlaced }) {
		inv.addRoot(root{path: l.at.path, file: l.at})
	}
}

// addLost notes a file that no walk will meet, once, however much evidence is left of it in dir.
func (inv *Inventory) addLost(f File, dir *folder) {
	if inv.isLost[filepath.Clean(f.Path)] {
		return
	}
	inv.lost, inv.isLost[filepath.Clean(f.Path)] = append(inv.lost, f), true
	if dir != nil && dir.home != "" && filepath.Clean(dir.home) == filepath.Dir(f.Path) {
		dir.pin()
		for e := range dir.companionsOf(filepath.Base(f.Path)) {
			e.isOwned = true
		}
	}
}

// sites yields every file that a walk will meet.
func (inv *Inventory) sites(yield func(site) bool) {
	for _, r := range inv.roots {
		if r.file.entry != nil && r.file.dir.home == "" && !yield(r.file) {
			return
		}
	}
	for _, f := range inv.covered {
		for e := range f.startingWith("") {
			if e.kind != kindFolder && !yield(site{e, f, join(f.home, e.name)}) {
				return
			}
		}
		f.unload()
	}
}
