// Package browser is to conform.html what cmd/conform is to a terminal: it turns
// the page's form into the options of an audit, and gives the page its papers.
//
// The form stands for a command line, typed in a folder that holds what the user
// chose (tree.go). That command is named in the paper, and gives the same result.
// Nothing here judges a record, and nothing here knows JavaScript.
package browser

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/conform/conform/internal/display"
	"github.com/conform/conform/internal/records/archive"
	"github.com/conform/conform/internal/records/audit"
	"github.com/conform/conform/internal/records/history"
	"github.com/conform/conform/internal/records/keyring"
	"github.com/conform/conform/internal/records/outline"
)

// A Host is the browser.
type Host interface {
	// Read returns a part of the form's files, which lie end to end. It returns less
	// past the last one, and nil if one of those in the part cannot be read.
	Read(start, end int64) []byte
	// Create starts the paper in a format, in place of any earlier one.
	Create(format string) io.Writer
	// Progress tells how many records have been checked.
	Progress(checked int)
}

// A Form holds the page's controls, as they were filled in.
type Form struct {
	Evidence    []Item   `json:"evidence"`
	Keys        []Item   `json:"keys"`
	Previous    []Item   `json:"previous"`
	Trusted     []string `json:"trusted"` // the files of the offers that were taken
	Pasted      string   `json:"pasted"`
	Hash        string   `json:"hash"`
	From        string   `json:"from"`
	To          string   `json:"to"`
	Expect      string   `json:"expect"`  // names, with commas between
	Exclude     string   `json:"exclude"` // a pattern on each line
	NoSignature bool     `json:"noSignature"`
	NoHash      bool     `json:"noHash"`
}

// An Item is a file or a folder that the user chose.
type Item struct {
	Name  string `json:"name"`
	Files []File `json:"files"`
}

// A File is one of an item's files. Its path starts with the item's name.
type File struct {
	Path  string `json:"path"`
	Size  int64  `json:"size"`
	Start int64  `json:"start"` // for Host.Read
}

// maxUnpacked is the most that one file may unpack to. It is what the page lets the user choose.
const maxUnpacked = 500e6

// A request is a form that was read.
type request struct {
	tree    *tree
	audit   audit.Options
	history history.Options

	// The command's arguments: those that verify takes too, and those of history alone.
	args, historyArgs []string
}

// flags returns a flag before each of the values that is not empty.
func flags(name string, values ...string) (args []string) {
	for _, value := range values {
		if value != "" {
			args = append(args, "--"+name, value)
		}
	}
	return args
}

// entries splits a list that was typed.
func entries(text, separator string) (list []string) {
	for entry := range strings.SplitSeq(text, separator) {
		if entry = strings.TrimSpace(entry); entry != "" {
			list = append(list, entry)
		}
	}
	return list
}

func (f *Form) read(host Host) (*request, error) {
	r := &request{tree: newTree(host)}
	r.audit = audit.Options{FS: r.tree, Jobs: 1, MaxBytes: maxUnpacked}
	for _, read := range []func(*request) error{f.readEvidence, f.readHash, f.readKeys, f.readWaivers, f.readExpectations} {
		if err := read(r); err != nil {
			return nil, err
		}
	}
	if r.tree.clash != "" {
		return nil, fmt.Errorf("the browser gives two files the path %s: choose a zip of their folder instead", r.tree.clash)
	}
	return r, nil
}

func (f *Form) readEvidence(r *request) error {
	for _, item := range f.Evidence {
		r.audit.Paths = append(r.audit.Paths, r.tree.add(r.tree.folderFor(item), item))
	}
	// Copying picks up white space at either end, and no record has any there.
	if record := strings.TrimSpace(f.Pasted); record != "" {
		const name = "pasted.json"
		file := path.Join(r.tree.folderFor(Item{Name: name}), name)
		r.tree.put(file, int64(len(record)), strings.NewReader(record))
		r.audit.Paths = append(r.audit.Paths, file)
	}
	if r.audit.Paths == nil {
		return errors.New("there is nothing to check yet: add files under “Evidence”, or press “Try a sample”")
	}
	r.args = slices.Clone(r.audit.Paths)
	return nil
}

func (f *Form) readHash(r *request) (err error) {
	text := strings.TrimSpace(f.Hash)
	if text == "" {
		return nil
	}
	if len(r.audit.Paths) > 1 || r.tree.find(r.audit.Paths[0]).IsDir() {
		return errors.New("a hash is for one record or one file: clear “Hash”, or remove the rest of the evidence")
	}
	if r.audit.Hash, err = archive.ParseHash(text); err != nil {
		return fmt.Errorf("“Hash”: %w", err)
	}
	r.args = append(r.args, flags("hash", text)...)
	return nil
}

func (f *Form) readKeys(r *request) (err error) {
	var keys, rings []string
	together := r.tree.folderFor(f.Keys...) // since a keyring finds its keys by their paths
	for _, item := range f.Keys {
		folder := together
		if r.tree.find(path.Join(folder, item.Name)) != nil {
			folder = r.tree.folderFor(item)
		}
		r.tree.add(folder, item)
		for _, file := range item.Files {
			switch name := argument(folder, file.Path); {
			case strings.Contains(file.Path, "/."): // the system's own, in a folder
			case strings.EqualFold(path.Ext(name), ".json"):
				rings = append(rings, name)
			default:
				keys = append(keys, name)
			}
		}
	}
	switch len(rings) {
	case 0:
		r.audit.Keys = keys
	case 1:
		// A key that was dropped from the keyring may still lie beside it, and must not count.
		if err := r.useKeyring(rings[0], keys); err != nil {
			return err
		}
		keys = nil
	default:
		return fmt.Errorf("there can be one keyring: remove %s or %s from the keys", rings[0], rings[1])
	}
	for _, offer := range f.Trusted {
		file := argument(".", display.Unspell(offer))
		r.audit.Keys, keys = append(r.audit.Keys, file), append(keys, file)
	}
	r.args = slices.Concat(r.args, flags("keyring", rings...), flags("key", keys...))
	return nil
}

// useKeyring lets a keyring name only the keys that were chosen with it. One of
// the evidence's files may have the same path, and nobody has vouched for that.
func (r *request) useKeyring(file string, chosen []string) (err error) {
	r.history.Keyring, err = keyring.Use(&r.audit, file, outline.Windows{})
	isForeign := func(key string) bool {
		return !slices.ContainsFunc(chosen, func(c string) bool { return path.Clean(c) == path.Clean(key) })
	}
	if i := slices.IndexFunc(r.audit.Keys, isForeign); err == nil && i >= 0 {
		err = fmt.Errorf("%s: %s: %w", file, r.audit.Keys[i], fs.ErrNotExist)
	}
	if errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("%w.\nAdd the keyring’s key files under “Keys that you trust”, or the folder that holds both it and them", err)
	}
	return err
}

func (f *Form) readWaivers(r *request) error {
	switch {
	case f.NoSignature && len(r.audit.Keys) > 0:
		return errors.New("a key checks signatures: remove the keys, or untick “Do not check signatures” under “More options”")
	case f.NoHash && r.audit.Hash != "":
		return errors.New("a hash was given: clear it, or untick “Let records with no hash pass” under “More options”")
	}
	r.audit.Exclude, r.audit.NoSignature, r.audit.NoHash = entries(f.Exclude, "\n"), f.NoSignature, f.NoHash
	r.args = append(r.args, flags("exclude", r.audit.Exclude...)...)
	if f.NoSignature {
		r.args = append(r.args, audit.WaiveSignature)
	}
	if f.NoHash {
		r.args = append(r.args, audit.WaiveHash)
	}
	return nil
}

func (f *Form) readExpectations(r *request) error {
	h := &r.history
	h.From, h.To, h.Expect = f.From, f.To, entries(f.Expect, ",")
	if len(f.Previous) > 1 {
		return errors.New("there can be one earlier paper: remove the others")
	}
	for _, item := range f.Previous {
		h.Previous = r.tree.add(r.tree.folderFor(item), item)
	}
	r.historyArgs = slices.Concat(flags("from", h.From), flags("to", h.To), flags("expect", strings.Join(h.Expect, ",")), flags("previous", h.Previous))
	return nil
}
