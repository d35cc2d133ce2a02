package archive

import (
	"iter"
	"path/filepath"
	"slices"
	"strings"
)

// Delivered yields the files that were handed over, as they are stored, in the
// byte order of their names. Those have slashes, and are relative to the deepest
// folder that holds them all. A container that is the only path stands for its
// members, so a folder and a zip of it give the same. Left out are what was
// excluded, the auditor's own files, and the notes that macOS adds as it packs.
func (inv *Inventory) Delivered() iter.Seq2[string, Ref] {
	return func(yield func(string, Ref) bool) {
		var common string
		isFirst := true
		for name := range inv.delivered {
			if isFirst {
				common, isFirst = name, false
			}
			common = commonFolder(common, name)
		}
		for name, ref := range inv.delivered {
			if !yield(name[len(common):], ref) {
				return
			}
		}
	}
}

// A branch is a file, or a folder whose name then ends in a slash, so that
// sorting the branches of each folder sorts whole paths.
type branch struct {
	name   string
	file   site
	folder *folder
}

func (inv *Inventory) delivered(yield func(string, Ref) bool) {
	var top []branch
	for i, r := range inv.roots {
		if i == 0 && len(inv.Paths) == 1 && r.file.entry != nil && r.file.kind == kindContainer {
			top = append(top, branch{folder: r.file.subfolder()})
			break
		}
		if r.folder != nil {
			top = append(top, branch{name: strings.TrimPrefix(filepath.ToSlash(r.folder.key)+"/", "./"), folder: r.folder})
		} else if r.file.entry != nil && !r.isGiven && r.file.dir.home == "" {
			top = append(top, branch{name: filepath.ToSlash(filepath.Join(r.file.dir.key, r.file.name)), file: r.file})
		}
	}
	descend("", top, map[*folder]bool{}, yield)
}

func descend(prefix string, branches []branch, seen map[*folder]bool, yield func(string, Ref) bool) bool {
	slices.SortFunc(branches, func(a, b branch) int { return strings.Compare(a.name, b.name) })
	for _, b := range branches {
		switch s := b.file; {
		case s.entry != nil && (s.isExcluded || s.kind == kindAppleDouble || s.kind == kindOutput || s.kind == kindSpecial) || seen[b.folder]:
		case b.folder != nil:
			seen[b.folder] = true
			if !descend(prefix+b.name, b.folder.branches(), seen, yield) {
				return false
			}
			b.folder.unload()
		case !yield(prefix+b.name, s.ref()):
			return false
		}
	}
	return true
}

func (f *folder) branches() (branches []branch) {
	for e := range f.startingWith("") {
		b := branch{name: e.name, file: site{e, f, join(f.home, e.name)}}
		if e.kind == kindFolder {
			b.name, b.folder = e.name+"/", b.file.subfolder()
		}
		branches = append(branches, b)
	}
	return branches
}
