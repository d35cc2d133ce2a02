// Package corpus loads a suite: the embedded one, or a folder's.
package corpus

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/conform/conform/features"
	"github.com/conform/conform/internal/files"
	"github.com/conform/conform/internal/jsontree"
	"github.com/conform/conform/internal/suite"
	"github.com/conform/conform/internal/suite/scenario"
	"github.com/conform/conform/vectors"
)

// Version is the embedded suite's. It rises with every release that changes a case.
const Version = "1"

// A Corpus is a set of cases, in order of their names.
type Corpus struct {
	Cases    []suite.Case
	Embedded bool
}

// Embedded returns the suite that is built in.
var Embedded = sync.OnceValues(func() (*Corpus, error) {
	var sources []*jsontree.File
	for _, fsys := range []fs.FS{vectors.FS, features.FS} {
		entries, _ := fs.ReadDir(fsys, ".")
		for _, entry := range entries {
			if holdsCases(entry.Name()) {
				text, _ := fs.ReadFile(fsys, entry.Name())
				sources = append(sources, &jsontree.File{Name: entry.Name(), Text: text})
			}
		}
	}
	cases, err := load(sources)
	return &Corpus{Cases: cases, Embedded: true}, err
})

// Open returns the cases of all vector and feature sources in or below a folder.
func Open(dir string, maxBytes int64) (*Corpus, error) {
	var sources []*jsontree.File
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
		f, err := jsontree.Open(name, maxBytes)
		sources = append(sources, f)
		return err
	})
	if err != nil {
		return nil, err
	}
	cases, err := load(sources)
	if err == nil && len(cases) == 0 {
		err = fmt.Errorf("%s holds no vector (*.json) and no scenario (*.feature)", files.Name(dir))
	}
	return &Corpus{Cases: cases}, err
}

func holdsCases(name string) bool {
	name = strings.ToLower(name)
	return isFeature(name) || path.Ext(name) == ".json" && !strings.HasSuffix(name, ".schema.json")
}

func isFeature(name string) bool { return strings.EqualFold(filepath.Ext(name), ".feature") }

func load(sources []*jsontree.File) ([]suite.Case, error) {
	loaded, errs := make([][]suite.Case, len(sources)), make([]error, len(sources))
	var loads sync.WaitGroup
	for i, f := range sources {
		loads.Go(func() { loaded[i], errs[i] = casesOf(f) })
	}
	loads.Wait()
	if err := cmp.Or(errs...); err != nil {
		return nil, err
	}
	fileOf := map[string]string{}
	for i, cases := range loaded {
		for _, c := range cases {
			if first, twice := fileOf[c.Name]; twice {
				return nil, fmt.Errorf("the name %s is repeated: in %s and in %s", c.Name, first, sources[i].Name)
			}
			fileOf[c.Name] = sources[i].Name
		}
	}
	all := slices.Concat(loaded...)
	slices.SortFunc(all, func(a, b suite.Case) int { return strings.Compare(a.Name, b.Name) })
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

// Lock returns a line for each case: a digest of all that can change its verdict, and its name.
func (c *Corpus) Lock() []byte {
	lock := []byte("# conform suite lock, format 1\n")
	for _, one := range c.Cases {
		sum := sha256.Sum256(one.Content())
		lock = fmt.Appendf(lock, "%x  %s\n", sum[:8], one.Name)
	}
	return lock
}

// Identity returns the suite's version and its digest, which is the SHA-256 of
// its lock. A folder has the embedded suite's version only if it has its digest.
func (c *Corpus) Identity() (version, digest string) {
	sum := sha256.Sum256(c.Lock())
	digest = hex.EncodeToString(sum[:])
	if locked, _ := vectors.FS.ReadFile("suite.lock"); c.Embedded || sum == sha256.Sum256(locked) {
		return Version, digest
	}
	return "custom", digest
}
