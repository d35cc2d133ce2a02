package main

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// An example is an implementation that bugs are planted in.
type example struct{ language, interpreter, adapter string }

var examples = []example{{"python", "python3", "adapter.py"}, {"javascript", "node", "adapter.mjs"}}

// A mistake is one patch to an example, or two at once.
type mistake struct {
	example
	name    string
	patches []string
	rules   []string // that each patch breaks
	needs   []string // the features without which no request shows it
}

var (
	ruleLine  = regexp.MustCompile(`(?m)^Rule: ([VGDHAB][0-9]+)$`)
	needsLine = regexp.MustCompile(`(?m)^Needs: (.*)$`)
)

// load reads an example's patches and its pairs.txt.
func (e example) load() ([]mistake, error) {
	dir, err := filepath.Abs(filepath.Join("examples", "mistakes", e.language))
	if err != nil {
		return nil, err
	}
	pairs, err := os.ReadFile(filepath.Join(dir, "pairs.txt"))
	if err != nil {
		return nil, fmt.Errorf("%w (run this from the repository's top folder)", err)
	}
	var groups [][]string
	patches, _ := fs.Glob(os.DirFS(dir), "*.patch")
	for _, patch := range patches {
		groups = append(groups, []string{strings.TrimSuffix(patch, ".patch")})
	}
	for line := range strings.Lines(string(pairs)) {
		groups = append(groups, strings.Fields(line))
	}

	var mistakes []mistake
	for _, names := range groups {
		m := mistake{example: e, name: e.language + "/" + strings.Join(names, "+")}
		for _, name := range names {
			if err := m.add(filepath.Join(dir, name+".patch")); err != nil {
				return nil, err
			}
		}
		mistakes = append(mistakes, m)
	}
	return mistakes, nil
}

func (m *mistake) add(patch string) error {
	text, err := os.ReadFile(patch)
	if err != nil {
		return err
	}
	rule := ruleLine.FindSubmatch(text)
	if rule == nil {
		return fmt.Errorf("%s has no Rule line", patch)
	}
	m.patches, m.rules = append(m.patches, patch), append(m.rules, string(rule[1]))
	if needs := needsLine.FindSubmatch(text); needs != nil {
		m.needs = append(m.needs, strings.Fields(strings.ReplaceAll(string(needs[1]), ",", " "))...)
	}
	return nil
}

// showsInDiff reports whether the bug must be caught through diff alone.
func (m mistake) showsInDiff() bool {
	return len(m.rules) == 1 && slices.Contains([]byte("VD"), m.rules[0][0])
}

// plant copies the example into dir, patches it, and returns its command.
func (m mistake) plant(dir string) ([]string, error) {
	sources, err := filepath.Glob(filepath.Join("examples", m.language, "*"+filepath.Ext(m.adapter)))
	if err != nil {
		return nil, err
	}
	for _, source := range sources {
		text, err := os.ReadFile(source)
		if err == nil {
			err = os.WriteFile(filepath.Join(dir, filepath.Base(source)), text, 0o666)
		}
		if err != nil {
			return nil, err
		}
	}
	for _, patch := range m.patches {
		apply := exec.Command("git", "apply", patch)
		// Inside a repository, git apply would skip paths outside its folder without a word.
		apply.Dir, apply.Env = dir, append(os.Environ(), "GIT_CEILING_DIRECTORIES="+filepath.Dir(dir))
		if out, err := apply.CombinedOutput(); err != nil {
			return nil, fmt.Errorf("applying %s: %w\n%s", patch, err, out)
		}
	}
	return []string{m.interpreter, filepath.Join(dir, m.adapter)}, nil
}
