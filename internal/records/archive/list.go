package archive

import (
	"bytes"
	"errors"
	"fmt"
	"path"
	"slices"

	"github.com/conform/conform/internal/files"
)

// This file finds and reads checksum lists. Which files they mean is for place.go.

// A List is a checksum file that names other files.
type List struct {
	Path  string
	Index int  // in Inventory.Lists
	IsOwn bool // it is the auditor's, and did not come with the delivery
	File  File // with the evidence about the list itself
	Bare  []SumsEntry

	lines     []Listing
	at        site
	staysPut  bool                // it is too far from the paths to be about them under other names
	relocated func(*Listing) site // set if it was made elsewhere
}

// A Listing is a line of a List that names a file.
type Listing struct {
	SumsEntry
	List     *List
	earlier  *Listing // the one before it for the same file
	isPlaced bool
}

func (inv *Inventory) addList(at site, entries []SumsEntry) *List {
	l := &List{Path: files.Name(at.path), Index: len(inv.Lists), at: at}
	if slices.ContainsFunc(entries, func(e SumsEntry) bool { return !e.Bare() }) {
		l.lines = make([]Listing, 0, len(entries))
	}
	l.Bare = slices.DeleteFunc(entries, func(e SumsEntry) bool {
		if !e.Bare() {
			l.lines = append(l.lines, Listing{SumsEntry: e, List: l})
		}
		return !e.Bare()
	})
	if len(l.Bare) == 0 {
		l.Bare = nil // so that the entries can be collected
	}
	at.kind, at.note().list, inv.Lists = kindList, l, append(inv.Lists, l)
	return l
}

func readSumsAt(at site) ([]SumsEntry, error) {
	s, err := at.ref().Open()
	if err != nil {
		return nil, err
	}
	defer s.Close()
	return s.ReadSums()
}

func (inv *Inventory) readOwnList(at site) error {
	entries, err := readSumsAt(at)
	if err != nil {
		return files.Named(at.path, err)
	}
	inv.addList(at, entries).IsOwn = true
	return nil
}

// ErrBareList is for hashes that came with a delivery, and do not say what they are of.
var ErrBareList = errors.New("it has hashes that name no file, and is named after none")

// readList reads a file that is taken for a list.
func (inv *Inventory) readList(at site, s *Stored) error {
	entries, err := s.ReadSums()
	switch {
	case err != nil:
		return err
	case unknownDigestName.MatchString(at.name):
		return errors.New("its hashes are of a digest that conform does not read: ask for SHA-256")
	case slices.ContainsFunc(entries, SumsEntry.Bare):
		return ErrBareList
	}
	inv.addList(at, entries)
	return nil
}

// looksLikeList reports whether most lines of a file's start are hashes with
// names, so that a list with a damaged line is still known for one.
func looksLikeList(at site, text []byte) bool {
	// A hash before any words is no sign: it may be a key's fingerprint, or one of git's commits.
	isTelling := func(e SumsEntry) bool {
		return isRecord(e.Name) || hasContainerName(e.Name) || !e.Hash.Weak() && at.dir.inv.follow(at.dir, "", e.tidyName()).entry != nil
	}
	if entries, err := ReadSums(files.InputOf(text)); err == nil {
		return slices.ContainsFunc(entries, isTelling)
	}
	lines := bytes.SplitN(text, []byte("\n"), 20)
	telling := 0
	for _, line := range lines {
		if entries, _ := ReadSums(files.InputOf(line[:min(len(line), maxName)])); slices.ContainsFunc(entries, isTelling) {
			telling++
		}
	}
	return 2*telling >= len(lines)
}

// readIfList finds the lists that are named as sidecars are: all.sha256, or
// day.sha256 for day.json and its graphs. The plain sidecar of a record is not
// opened here, since there may be millions.
func (inv *Inventory) readIfList(at site) {
	stem, _ := companionOf(at.name)
	if at.isOwned && (isRecord(stem) || at.dir.hasOnlyRecord(stem)) {
		return
	}
	entries, err := readSumsAt(at)
	if err != nil && !at.isOwned && !isRecord(stem) && !errors.Is(err, ErrNoHash) {
		at.fail(err)
	}
	if err != nil || slices.ContainsFunc(entries, SumsEntry.Bare) {
		return
	}
	namesOthers := func(e SumsEntry) bool {
		stems := stemsOf(path.Base(e.tidyName()))
		return !slices.Contains(stems[:], stem)
	}
	if !at.isOwned || slices.ContainsFunc(entries, namesOthers) && (len(entries) > 1 || at.dir.exactly(stem) == nil) {
		inv.addList(at, entries)
	}
}

// hasOnlyRecord reports whether, but for companions, the one file that a stem can stand for is named as a record.
func (f *folder) hasOnlyRecord(stem string) bool {
	for e := range f.startingWith(stem + ".") {
		if !e.isOwned && (e.kind != kindRecords || isGraph(e.name)) {
			return false
		}
	}
	return f.exactly(stem) == nil
}

// stripPrefixes takes the sender's folders off the names.
func (inv *Inventory) stripPrefixes() error {
	for _, prefix := range inv.Prefixes {
		found := false
		for _, l := range inv.Lists {
			for i := range l.lines {
				found = l.lines[i].stripPrefix(prefix) || found
			}
		}
		if !found {
			return fmt.Errorf("no name in a checksum list starts with %s", prefix)
		}
	}
	return nil
}
