// Package corpus loads cases: those of a suite that is built in, or a folder's.
package corpus

import (
	"cmp"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/conform/conform/internal/files"
	"github.com/conform/conform/internal/jsontree"
	"github.com/conform/conform/internal/suite"
	"github.com/conform/conform/internal/suite/generate"
	"github.com/conform/conform/internal/suite/scenario"
)

// A Corpus is a set of cases in the order to run them: stored ones, generated
// ones, then sequences, each by name.
type Corpus struct {
	Cases    []suite.Case
	Embedded bool // it holds the whole of a suite that is built in, and perhaps more
}

func runOrder(a, b suite.Case) int {
	stage := func(c suite.Case) int {
		switch {
		case c.Sequence:
			return 2
		case c.Generated():
			return 1
		}
		return 0
	}
	return cmp.Or(stage(a)-stage(b), strings.Compare(a.Name, b.Name))
}

// Stored returns the corpus without its generated cases.
func (c *Corpus) Stored() *Corpus {
	return &Corpus{Cases: slices.DeleteFunc(slices.Clone(c.Cases), suite.Case.Generated)}
}

// Join returns the cases of all the parts. A case that several hold counts once.
func Join(parts ...*Corpus) (*Corpus, error) {
	joined, byName := &Corpus{}, map[string]suite.Case{}
	for _, part := range parts {
		joined.Embedded = joined.Embedded || part.Embedded
		for _, c := range part.Cases {
			if first, twice := byName[c.Name]; !twice {
				byName[c.Name] = c
			} else if digestOf(first) != digestOf(c) {
				return nil, fmt.Errorf("two different cases are named %s; rename one", c.Name)
			}
		}
	}
	joined.Cases = slices.SortedFunc(maps.Values(byName), runOrder)
	return joined, nil
}

// Open returns the cases of all vector and feature files in or below a folder.
func Open(dir string, maxBytes int64) (*Corpus, error) {
	var names []string
	// The separator makes WalkDir enter dir even if it is a symbolic link.
	if info, err := os.Stat(dir); err == nil && info.IsDir() {
		dir += string(filepath.Separator)
	}
	err := filepath.WalkDir(dir, func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		info, err := os.Stat(name)
		switch {
		case err == nil && info.IsDir():
			return fmt.Errorf("%s is a link to a folder, whose cases would be missed; copy them in", name)
		case !holdsCases(entry.Name()):
			return nil
		case err == nil && !info.Mode().IsRegular():
			return fmt.Errorf("%s is not a regular file", name)
		}
		names = append(names, name)
		return nil
	})
	if err != nil {
		return nil, err
	}
	cases, err := load(names, func(name string) ([]suite.Case, error) {
		f, err := jsontree.Open(name, maxBytes)
		if err != nil {
			return nil, err
		}
		return folderCasesOf(f)
	})
	if err == nil && len(cases) == 0 {
		err = fmt.Errorf("%s holds no vector (*.json) and no scenario (*.feature)", files.Name(dir))
	}
	for i, c := range cases {
		cases[i].Suite = firstSuite(c.Name, digestOf(c))
	}
	return &Corpus{Cases: cases}, err
}

func holdsCases(name string) bool {
	name = strings.ToLower(name)
	return isFeature(name) || path.Ext(name) == ".json" && !strings.HasSuffix(name, ".schema.json")
}

func isFeature(name string) bool { return strings.EqualFold(filepath.Ext(name), ".feature") }

func load(names []string, casesOf func(name string) ([]suite.Case, error)) ([]suite.Case, error) {
	loaded, errs := make([][]suite.Case, len(names)), make([]error, len(names))
	var loads errgroup.Group
	loads.SetLimit(runtime.GOMAXPROCS(0)) // a file of probes is large until it is recognized
	for i, name := range names {
		loads.Go(func() error {
			loaded[i], errs[i] = casesOf(name)
			return nil // the first error by name is reported, not the first in time
		})
	}
	loads.Wait()
	if err := cmp.Or(errs...); err != nil {
		return nil, err
	}
	fileOf := map[string]string{}
	for i, cases := range loaded {
		for _, c := range cases {
			if first, twice := fileOf[c.Name]; twice {
				return nil, fmt.Errorf("the name %s is repeated: in %s and in %s", c.Name, first, files.Name(names[i]))
			}
			fileOf[c.Name] = files.Name(names[i])
		}
	}
	all := slices.Concat(loaded...)
	slices.SortFunc(all, runOrder)
	return all, nil
}

func casesOf(f *jsontree.File) ([]suite.Case, error) {
	if isFeature(f.Name) {
		return scenario.Load(f.Name, f.Text)
	}
	vectors, err := suite.ReadVectors(f)
	cases := make([]suite.Case, len(vectors))
	for i, v := range vectors {
		cases[i] = v.Case()
	}
	return cases, err
}

// folderCasesOf is casesOf, except that a file of exactly the probes of a generated case is that case again.
func folderCasesOf(f *jsontree.File) ([]suite.Case, error) {
	cases, err := casesOf(f)
	if err != nil || len(cases) == 0 || cases[0].Vector == nil || !strings.HasPrefix(cases[0].Name, "generated/") {
		return cases, err
	}
	all, err := Embedded()
	i := slices.IndexFunc(all.Cases, func(c suite.Case) bool { return c.Name == path.Dir(cases[0].Name) })
	probes := func(yield func(*suite.Vector) bool) {
		for _, c := range cases {
			if !yield(c.Vector) {
				return
			}
		}
	}
	if i >= 0 && all.Cases[i].Digest == digest(generate.Content(probes)) {
		return all.Cases[i : i+1], err
	}
	return cases, err
}
