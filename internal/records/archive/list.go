package archive

import (
	"fmt"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/conform/conform/internal/display"
	"github.com/conform/conform/internal/files"
)

// This file finds the files that a checksum file names.

// A List is a checksum file.
type List struct {
	Path    string
	Sidecar bool // it was found in the archive, and is not the auditor's own
	Entries []SumsEntry

	fsys  *FS
	dir   string   // its own folder
	bases []string // what its names are relative to, if not to dir
	paths scope
}

// A Listing is one line of a List.
type Listing struct {
	*SumsEntry
	List *List
}

// A scope is the paths that the user gave.
type scope struct {
	folders map[string]bool // and containers
	files   map[identity]bool
}

func (s scope) has(id identity) bool { return s.files[id] || id.under(s.folders) }

// NewList makes a list of the entries of the checksum file at path, for an
// audit of paths. Its names lose the sender's prefixes, and are then relative to
// its own folder. The exception is a list that came apart from what it describes:
// its names may be relative to a container or, given a prefix, to a folder.
func (fsys *FS) NewList(path string, entries []SumsEntry, paths, prefixes []string) (*List, error) {
	l := &List{Path: files.Name(path), Entries: entries, fsys: fsys, dir: ".", paths: scope{map[string]bool{}, map[identity]bool{}}}
	if !fsys.IsPipe(path) {
		l.dir, _ = split(path)
	}
	for _, prefix := range prefixes {
		if !l.stripPrefix(prefix) {
			return nil, fmt.Errorf("no name in %s starts with --sums-prefix %s", l.Path, prefix)
		}
	}
	containers, folders := l.survey(paths)
	if len(prefixes) > 0 {
		l.chooseBases(slices.Concat(containers, folders))
	} else if c, _ := fsys.locate(path); c == nil {
		l.chooseBases(containers)
	}
	if prefix := l.sendersPrefix(slices.Concat([]string{l.dir}, containers, folders)); prefix != "" && len(prefixes) == 0 {
		return nil, &PrefixError{l.Path, prefix}
	}
	return l, nil
}

// survey notes the paths, and returns the places among them where a list may have been made.
func (l *List) survey(paths []string) (containers, folders []string) {
	seen := map[string]bool{}
	for _, path := range paths {
		if l.fsys.Admit(path) != nil {
			continue // the walk reports it
		}
		l.paths.files[l.fsys.identify(path)] = true
		folder, _ := split(path)
		if l.fsys.IsFolder(path) {
			folder = path
			l.paths.folders[l.fsys.folderID(path).key] = true
		} else if l.fsys.isContainer(path) {
			if c, err := l.fsys.enter(path); err == nil {
				l.paths.folders[l.fsys.folderID(path).key] = true
				containers = append(containers, path)
				if top := c.onlyFolder(); top != "" {
					containers = append(containers, join(path, top))
				}
			}
		}
		if !seen[folder] {
			seen[folder], folders = true, append(folders, folder)
		}
	}
	return containers, folders
}

// onlyFolder returns the one folder that holds all of a container, if there is one.
func (c *container) onlyFolder() string {
	top := slices.DeleteFunc(slices.Clone(c.folders["."]), func(e entry) bool { return e.name == "__MACOSX" || strings.HasPrefix(e.name, "._") })
	if len(top) == 1 && top[0].mode.IsDir() {
		return top[0].name
	}
	return ""
}

// chooseBases keeps the candidates that hold one of the listed files.
func (l *List) chooseBases(candidates []string) {
	if len(candidates) > 0 && l.fsys.identify(l.Path).under(l.paths.folders) {
		candidates = slices.Insert(candidates, 0, l.dir)
	}
	for _, base := range candidates {
		if slices.ContainsFunc(l.Entries, func(e SumsEntry) bool { return !e.Bare() && !isAnchored(e.Name, true) && l.find(base, &e) != "" }) {
			l.bases = append(l.bases, base)
		}
	}
}

// path returns where the listed file is, or should be.
func (l Listing) path() string {
	list, names := l.List, l.spellings()
	if len(names) == 1 && list.bases == nil {
		return Resolve(list.dir, names[0])
	}
	for _, base := range list.bases {
		if path := list.find(base, l.SumsEntry); path != "" {
			return path
		}
	}
	// A copy that was unpacked beside the list must not stand in for a lost member.
	path := list.find(list.dir, l.SumsEntry)
	if path != "" && (list.bases == nil || HasContainerName(path) || list.paths.has(list.fsys.identify(path))) {
		return path
	}
	if list.bases == nil {
		return Resolve(list.dir, l.tidyName())
	}
	return Resolve(list.bases[0], l.tidyName())
}

// find returns the path of an entry's file under base, or "" if there is none.
func (l *List) find(base string, e *SumsEntry) string {
	for _, name := range e.spellings() {
		if path := Resolve(base, name); l.fsys.IsFile(path) {
			return path
		}
	}
	return ""
}

// tidyName takes a backslash for Windows', and spaces at either end, or a star after them, for an editor's.
func (e *SumsEntry) tidyName() string {
	return strings.ReplaceAll(strings.TrimPrefix(strings.Trim(e.Name, " \t"), "*"), `\`, "/")
}

// spellings returns the name as written, and then what else it may mean.
func (e *SumsEntry) spellings() []string {
	tidy := e.tidyName()
	names := []string{e.Name, tidy, norm.NFC.String(tidy), norm.NFD.String(tidy)} // macOS decomposes accents
	if e.MayHaveMode && tidy != "" {
		names = append(names, tidy[1:])
	}
	return slices.Compact(names)
}

// stripPrefix takes a leading folder off the names, and reports whether any had it.
func (l *List) stripPrefix(prefix string) (found bool) {
	slashed := func(s string) string { return strings.TrimPrefix(strings.ReplaceAll(s, `\`, "/"), "./") }
	prefix = strings.TrimRight(strings.ReplaceAll(prefix, `\`, "/"), "/") + "/"
	if prefix != "./" {
		prefix = slashed(prefix)
	}
	for i, e := range l.Entries {
		if rest, ok := strings.CutPrefix(slashed(e.Name), prefix); ok && rest != "" {
			l.Entries[i].Name, found = e.Name[len(e.Name)-len(rest):], true
		} else if prefix == "./" {
			found = true // relative names start with it, whether or not they say so
		}
	}
	return found
}

// A PrefixError says that a list names its files as they lay on the sender's machine.
type PrefixError struct{ List, Prefix string }

func (e *PrefixError) Error() string {
	return fmt.Sprintf("%s names none of the files to check: its paths are the sender's, and start with %s", e.List, e.Prefix)
}

// Hint returns the flag that mends it.
func (e *PrefixError) Hint() string { return "add --sums-prefix " + display.ShellWord(e.Prefix) }

// sendersPrefix returns what to take off the names, if none leads to a file to
// check as it stands, and one leads to a file with the listed hash without it.
func (l *List) sendersPrefix(bases []string) string {
	toCheck := func(path string) bool {
		return l.fsys.IsFile(path) && (len(l.paths.files) == 0 || l.paths.has(l.fsys.identify(path)))
	}
	inPlace := func(e SumsEntry) bool { return !e.Bare() && toCheck(Listing{&e, l}.path()) }
	const sample = 50
	for _, e := range l.Entries[:min(len(l.Entries), sample)] {
		if inPlace(e) {
			return ""
		}
		name := strings.Trim(e.Name, " \t")
		for i := range len(name) - 1 {
			if name[i] != '/' && name[i] != '\\' {
				continue
			}
			for _, base := range bases[:min(len(bases), sample)] {
				path := Resolve(base, strings.ReplaceAll(name[i+1:], `\`, "/"))
				if !toCheck(path) || !l.fsys.HasHash(path, e.Hash) {
					continue
				}
				if slices.ContainsFunc(l.Entries, inPlace) {
					return ""
				}
				return name[:i+1]
			}
		}
	}
	return ""
}

// HasHash reports whether hash is that of the file as stored.
func (fsys *FS) HasHash(path string, hash Hash) bool {
	s, err := fsys.Open(path)
	if err != nil {
		return false
	}
	defer s.Close()
	return hash.MatchesAll(s.Raw())
}
