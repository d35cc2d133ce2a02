package corpus

import (
	_ "embed"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/conform/conform/docs"
	"github.com/conform/conform/features"
	"github.com/conform/conform/internal/files"
	"github.com/conform/conform/internal/jsontree"
	"github.com/conform/conform/internal/release"
	"github.com/conform/conform/internal/suite"
	"github.com/conform/conform/schemas"
	"github.com/conform/conform/vectors"
)

// exportedAttributes also tells an earlier export from any other folder, so it must never change.
const exportedAttributes = "# Exported by conform. These files are exact bytes: never convert their line ends.\n* -text\n"

//go:embed export_readme.md
var exportedReadme string

// Export writes a suite into dir, with its generated cases or without. Over an
// earlier export it replaces or removes the files that an export can hold; any
// other folder must be empty, so that nothing of the user's is lost.
func Export(dir string, number int, withGenerated bool) error {
	if dir == "" {
		return errors.New("the folder's name is empty")
	}
	entries, _ := os.ReadDir(dir)
	if marker, _ := os.ReadFile(filepath.Join(dir, ".gitattributes")); string(marker) != exportedAttributes && len(entries) > 0 {
		return fmt.Errorf("%s is neither empty nor an earlier export; choose a new folder", dir)
	}
	c, err := Suite(number)
	if err != nil {
		return err
	}
	for _, file := range exportedFiles(c, withGenerated) {
		name := filepath.Join(dir, filepath.FromSlash(file.name))
		if !file.wanted {
			// Left there, it would make the folder another suite.
			if err := os.Remove(name); err != nil && !errors.Is(err, fs.ErrNotExist) {
				return err
			}
			continue
		}
		if err := os.MkdirAll(filepath.Dir(name), 0o777); err != nil {
			return err
		}
		if err := files.Write(name, file.write); err != nil {
			return err
		}
	}
	return nil
}

type exportedFile struct {
	name   string
	wanted bool
	write  func(io.Writer) error
}

// exportedFiles lists all that any export holds, the marker first.
func exportedFiles(c *Corpus, withGenerated bool) (all []exportedFile) {
	add := func(name string, wanted bool, content []byte) {
		all = append(all, exportedFile{name, wanted, func(w io.Writer) error {
			_, err := w.Write(content)
			return err
		}})
	}
	inSuite := map[string]bool{}
	for _, one := range c.Cases {
		inSuite[one.Name] = true
	}
	version, digest := c.Identity()
	add(".gitattributes", true, []byte(exportedAttributes))
	add("README.md", true, []byte(strings.NewReplacer("{{suite}}", version, "{{digest}}", digest, "{{tool}}", release.Version).Replace(exportedReadme)))
	add("vectors/suite.lock", true, c.Lock())
	for folder, fsys := range map[string]fs.FS{"docs": docs.FS, "vectors": vectors.FS, "features": features.FS, "schemas": schemas.FS} {
		entries, _ := fs.ReadDir(fsys, ".")
		for _, entry := range entries {
			text, _ := fs.ReadFile(fsys, entry.Name())
			switch name := path.Join(folder, entry.Name()); {
			case holdsCases(name):
				// The cases of one file all came with one suite.
				cases, _ := casesOf(&jsontree.File{Name: name, Text: text})
				add(name, len(cases) > 0 && inSuite[cases[0].Name], text)
			case path.Ext(name) != ".lock":
				add(name, true, text)
			}
		}
	}
	newest, _ := Embedded() // the caller has loaded it
	for _, one := range newest.Cases {
		if one.Generated() {
			write := func(w io.Writer) error { return suite.WriteVectors(w, one.Probes) }
			all = append(all, exportedFile{"vectors/" + one.Name + ".json", withGenerated && inSuite[one.Name], write})
		}
	}
	return all
}
