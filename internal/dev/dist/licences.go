package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

var licenceName = regexp.MustCompile(`(?i)^(licen[cs]e|copying|notice|patents)(-\w+)?(\.txt|\.md)?$`)

// A linkedPackage is what "go list" says of a package in the program.
type linkedPackage struct {
	Dir    string
	Module *struct { // nil in the standard library
		Path, Version, Dir string
		Main               bool
	}
}

// licences returns, by their names in an archive, our licence texts and those of all
// that is linked into the program on this platform, and a list of those modules.
func (p platform) licences() (files map[string][]byte, err error) {
	files = map[string][]byte{}
	for _, name := range []string{"LICENSE", "NOTICE"} {
		if files[name], err = os.ReadFile(name); err != nil {
			return nil, err
		}
	}
	if err := p.addGoLicence(files); err != nil {
		return nil, err
	}
	listing, err := p.goCommand("list", "-deps", "-json=Dir,Module", p.mainPackage())
	if err != nil {
		return nil, err
	}
	modules := map[string]bool{}
	for d := json.NewDecoder(bytes.NewReader(listing)); d.More(); {
		var pkg linkedPackage
		if err := d.Decode(&pkg); err != nil {
			return nil, err
		}
		if pkg.Module == nil || pkg.Module.Main {
			continue
		}
		if err := pkg.addLicences(files); err != nil {
			return nil, err
		}
		modules[pkg.Module.Path+" "+pkg.Module.Version+"\n"] = true
	}
	files["licenses/modules.txt"] = []byte("# The Go modules in this program. \"go mod download PATH@VERSION\" gets the source of each.\n" +
		strings.Join(slices.Sorted(maps.Keys(modules)), ""))
	return files, nil
}

func (p platform) addGoLicence(files map[string][]byte) error {
	root, err := p.goRoot()
	if err != nil {
		return err
	}
	// Homebrew moves the file up a folder.
	for _, dir := range []string{root, filepath.Dir(root)} {
		if files["licenses/go/LICENSE"], err = os.ReadFile(filepath.Join(dir, "LICENSE")); err == nil {
			return nil
		}
	}
	return fmt.Errorf("%s holds no LICENSE; build with an official Go release", root)
}

// addLicences looks in the package's folder and in each above it in its module,
// since borrowed code may come with a licence of its own.
func (pkg linkedPackage) addLicences(files map[string][]byte) error {
	below, err := filepath.Rel(pkg.Module.Dir, pkg.Dir)
	if err != nil {
		return err
	}
	found := false
	for dir, last := below, ""; dir != last; dir, last = filepath.Dir(dir), dir {
		entries, err := os.ReadDir(filepath.Join(pkg.Module.Dir, dir))
		if err != nil {
			return err
		}
		for _, entry := range entries {
			if entry.IsDir() || !licenceName.MatchString(entry.Name()) {
				continue
			}
			name := path.Join("licenses", pkg.Module.Path, filepath.ToSlash(dir), entry.Name())
			if files[name], err = os.ReadFile(filepath.Join(pkg.Module.Dir, dir, entry.Name())); err != nil {
				return err
			}
			found = true
		}
	}
	if !found {
		return fmt.Errorf("the module %s has no licence file", pkg.Module.Path)
	}
	return nil
}
