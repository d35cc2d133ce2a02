package keyring

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"
	"slices"
	"time"

	"github.com/conform/conform/internal/display"
	"github.com/conform/conform/internal/files"
	"github.com/conform/conform/internal/jsontree"
	"github.com/conform/conform/internal/records/audit"
	"github.com/conform/conform/internal/records/outline"
)

// maxSize is room for thousands of entries.
const maxSize = 1 << 20

// Use reads the keyring at path through o.FS. It adds the keys to o, and makes o
// hold each signature against their limits.
func Use(o *audit.Options, path string, windows outline.Windows) (*Keyring, error) {
	windows, err := windows.Checked()
	if err != nil {
		return nil, err
	}
	entries, err := read(o.FS, path)
	if err != nil {
		return nil, fmt.Errorf("cannot use %s as a keyring: %w", files.Name(path), files.Cause(err))
	}
	k := &Keyring{limits: map[string][]Limit{}, windows: windows}
	for _, e := range entries {
		if !filepath.IsAbs(e.file) {
			e.file = filepath.Join(filepath.Dir(path), e.file)
		}
		keys, err := audit.ReadKeys(o.FS, e.file)
		if err != nil {
			return nil, fmt.Errorf("in the keyring %s: %w", files.Name(path), err)
		}
		for _, key := range keys {
			k.limits[key.Fingerprint] = append(k.limits[key.Fingerprint], e.Limit)
		}
		if !slices.Contains(o.Keys, e.file) {
			o.Keys = append(o.Keys, e.file)
		}
	}
	o.Keyring, o.MaySign = path, k.maySign
	return k, nil
}

type entry struct {
	file string
	Limit
}

func read(fsys fs.FS, path string) ([]entry, error) {
	f, err := fsys.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	text, err := io.ReadAll(io.LimitReader(files.TextReader(f), maxSize+1))
	if err != nil {
		return nil, err
	}
	if len(text) > maxSize {
		return nil, errors.New("it is larger than 1 MiB")
	}
	return parse(text)
}

// parse refuses all that is unknown, repeated, null or empty, so that no slip can lift a limit.
func parse(text []byte) (entries []entry, err error) {
	value, err := jsontree.Parse(text)
	if err != nil {
		return nil, fmt.Errorf("it is not sound JSON: %w", err)
	}
	ring, _ := value.(jsontree.Object)
	if format, _ := ring.Int("format"); format != 1 {
		return nil, errors.New(`it lacks "format": 1, the only format that this version reads`)
	}
	if err := checkMembers(ring, "format", "keys", "$schema"); err != nil {
		return nil, err
	}
	for i, value := range ring.Array("keys") {
		e, err := parseEntry(value)
		if err != nil {
			return nil, fmt.Errorf("entry %d: %w", i+1, err)
		}
		entries = append(entries, e)
	}
	if entries == nil {
		return nil, errors.New(`"keys" must list at least one key`)
	}
	return entries, nil
}

func parseEntry(value any) (entry, error) {
	object, _ := value.(jsontree.Object)
	e := entry{object.Text("file"), Limit{From: object.Text("from"), Until: object.Text("until")}}
	for _, server := range object.Array("servers") {
		name, _ := server.(string)
		e.Servers = append(e.Servers, name)
	}
	if err := checkMembers(object, "file", "from", "until", "servers"); err != nil {
		return e, err
	}
	has := func(name string) bool { return slices.Contains(object.Names(), name) }
	for _, name := range []string{"from", "until"} {
		if _, err := time.Parse(time.DateOnly, object.Text(name)); err != nil && has(name) {
			return e, fmt.Errorf(`%q must be a day that exists, such as "2026-01-31"`, name)
		}
	}
	switch {
	case e.file == "":
		return e, errors.New(`it must be an object whose "file" names a public key`)
	case has("servers") && (e.Servers == nil || slices.Contains(e.Servers, "")):
		return e, errors.New(`"servers" must list at least one name, such as ["shop"]`)
	case e.Until != "" && e.From > e.Until:
		return e, errors.New(`"from" is after "until"`)
	}
	return e, nil
}

func checkMembers(object jsontree.Object, known ...string) error {
	for _, name := range object.Names() {
		if slices.Contains(known, name) {
			continue
		}
		if meant := display.Closest(name, known); meant != "" {
			return fmt.Errorf("unknown member %q; did you mean %q?", name, meant)
		}
		return fmt.Errorf("unknown member %q; the members are %q", name, known)
	}
	return nil
}
