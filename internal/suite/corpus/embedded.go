package corpus

import (
	"cmp"
	"fmt"
	"io/fs"
	"slices"
	"sync"

	"github.com/conform/conform/features"
	"github.com/conform/conform/internal/jsontree"
	"github.com/conform/conform/internal/suite"
	"github.com/conform/conform/internal/suite/generate"
	"github.com/conform/conform/vectors"
)

// Newest is the default suite. Suites only grow: each holds all the cases of the one before.
const Newest = 2

// Embedded returns the newest suite.
var Embedded = sync.OnceValues(func() (*Corpus, error) {
	vectorFiles, _ := fs.Glob(vectors.FS, "*")
	featureFiles, _ := fs.Glob(features.FS, "*")
	names := slices.DeleteFunc(append(vectorFiles, featureFiles...), func(name string) bool { return !holdsCases(name) })
	cases, err := load(names, func(name string) ([]suite.Case, error) {
		folder := vectors.FS
		if isFeature(name) {
			folder = features.FS
		}
		text, _ := folder.ReadFile(name)
		return casesOf(&jsontree.File{Name: name, Text: text})
	})
	place := func(cases []suite.Case) {
		for i, c := range cases {
			// A case that is not yet locked is on its way into the newest suite.
			cases[i].Suite = cmp.Or(firstSuite(c.Name, locked(Newest)[c.Name]), Newest)
		}
	}
	place(cases)
	generated := generate.Cases(cases)
	place(generated)
	for i, c := range generated {
		generated[i].Digest = cmp.Or(locked(Newest)[c.Name], "unlocked") // so that no recipe is expanded
	}
	slices.SortFunc(generated, runOrder)
	return &Corpus{Cases: append(cases, generated...), Embedded: true}, err
})

// Suite returns a suite exactly as it was released.
func Suite(number int) (*Corpus, error) {
	if number < 1 || number > Newest {
		return nil, fmt.Errorf("there is no suite %d: this conform knows suites 1 to %d", number, Newest)
	}
	all, err := Embedded()
	later := func(c suite.Case) bool { return c.Suite > number }
	return &Corpus{Cases: slices.DeleteFunc(slices.Clone(all.Cases), later), Embedded: true}, err
}
