package main

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

const (
	thisPackage   = "github.com/conform/conform/internal/dev/mutants"
	switchPackage = thisPackage + "/mutant"
)

// readSources catalogs the Go files in and below the folders, less their tests.
func readSources(folders ...string) (*catalog, error) {
	c := &catalog{}
	for _, folder := range folders {
		err := filepath.WalkDir(folder, func(path string, _ os.DirEntry, err error) error {
			if err != nil || filepath.Ext(path) != ".go" || strings.HasSuffix(path, "_test.go") {
				return err
			}
			text, err := os.ReadFile(path)
			if err != nil {
				return err
			}
			return c.add(filepath.ToSlash(path), strings.ReplaceAll(string(text), "\r\n", "\n"))
		})
		if err != nil {
			return nil, err
		}
	}
	return c, nil
}

var blamed = regexp.MustCompile(`(?m)^\S*mutant-([0-9]+):`)

// build compiles a main package in dir with every mutation in it, and returns
// the program. Mutations that do not compile leave the catalog.
func (c *catalog) build(dir, main string) (string, error) {
	program := filepath.Join(dir, "mutants.exe")
	for {
		overlay, err := c.writeOverlay(dir)
		if err != nil {
			return "", err
		}
		// -e lifts the limit of ten errors.
		output, err := exec.Command("go", "build", "-overlay", overlay, "-gcflags=./...=-e", "-o", program, main).CombinedOutput()
		if err == nil {
			return program, nil
		}
		invalid := map[int]bool{}
		for _, match := range blamed.FindAllSubmatch(output, -1) {
			number, _ := strconv.Atoi(string(match[1]))
			invalid[number] = true
		}
		if len(invalid) == 0 {
			return "", fmt.Errorf("go build: %w\n%s", err, output)
		}
		c.drop(func(m *mutation) bool { return invalid[m.number] })
	}
}

func (c *catalog) drop(unwanted func(*mutation) bool) {
	for _, f := range c.files {
		for _, fn := range f.functions {
			fn.mutations = slices.DeleteFunc(fn.mutations, unwanted)
		}
	}
}

// writeOverlay writes the mutated files, and the list that has go build read them for the real ones.
func (c *catalog) writeOverlay(dir string) (string, error) {
	replace := map[string]string{}
	for i, f := range c.files {
		replace[f.path] = filepath.Join(dir, fmt.Sprintf("%d.go", i))
		if err := os.WriteFile(replace[f.path], []byte(f.withMutants()), 0o666); err != nil {
			return "", err
		}
	}
	list, err := json.Marshal(map[string]any{"Replace": replace})
	if err != nil {
		return "", err
	}
	overlay := filepath.Join(dir, "overlay.json")
	return overlay, os.WriteFile(overlay, list, 0o666)
}
