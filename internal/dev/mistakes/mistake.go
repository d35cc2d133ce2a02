package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/conform/conform/internal/suite"
	"github.com/conform/conform/internal/suite/protocol"
	"github.com/conform/conform/internal/suite/result"
)

// An example is an implementation that bugs are planted in.
type example struct {
	language, interpreter, adapter string
	printPath                      []string // the arguments that make the interpreter print its path
}

var examples = []example{
	{"python", "python3", "adapter.py", []string{"-c", "import sys; print(sys.executable)"}},
	{"javascript", "node", "adapter.mjs", []string{"-p", "process.execPath"}},
}

// findInterpreter asks the interpreter for its own path. Each bug starts it several times, and a version manager's shim is slow.
func (e *example) findInterpreter() error {
	path, err := exec.Command(e.interpreter, e.printPath...).Output()
	e.interpreter = strings.TrimSpace(string(path))
	return err
}

// A mistake is one patch to an example, or two at once.
type mistake struct {
	example
	name      string
	patches   []string
	rules     [][]string // for each patch, those that it may be said to break, the main one first
	needs     []string   // the features without which no request shows it
	files     []string   // that it changes
	run       []string   // globs of the generated cases that it meets besides the stored ones
	dependsOn string     // what its first cause must depend on
}

// load reads an example's patches in a folder, and its pairs.txt if it has one.
func (e example) load(folder string) ([]mistake, error) {
	dir, err := filepath.Abs(filepath.Join(folder, e.language))
	if err != nil {
		return nil, err
	}
	pairs, err := os.ReadFile(filepath.Join(dir, "pairs.txt"))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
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
	// field returns the words of every line that starts with a prefix.
	field := func(prefix string) (words []string) {
		for line := range strings.Lines(string(text)) {
			if rest, ok := strings.CutPrefix(line, prefix); ok {
				words = append(words, strings.Fields(strings.ReplaceAll(rest, ",", " "))...)
			}
		}
		return words
	}
	rules := field("Rule:")
	if len(rules) == 0 || slices.ContainsFunc(rules, func(rule string) bool { return suite.Rules[rule].Topic == "" }) {
		return fmt.Errorf("%s needs a Rule line of rule ids", patch)
	}
	m.patches, m.rules = append(m.patches, patch), append(m.rules, rules)
	m.needs, m.files = append(m.needs, field("Needs:")...), append(m.files, field("+++ b/")...)
	m.run, m.dependsOn = append(m.run, field("Run:")...), strings.Join(field("Depends on:"), "")
	return nil
}

// servedOps holds the operations that use an example's file, by the start of its name. Any other file serves all.
var servedOps = map[string][]string{
	"compare": {protocol.Compare}, "body": {protocol.Compare}, "verify": {protocol.Verify},
	"diff":  {protocol.Diff, protocol.Verify},
	"graph": graphOps, "admission": graphOps, "envelope": graphOps,
}

var graphOps = []string{protocol.EncodeGraph, protocol.Diff, protocol.Verify}

// reaches reports whether the changed files can have a say in a case.
func (m mistake) reaches(c suite.Case) bool {
	return m.files == nil || slices.ContainsFunc(m.files, func(file string) bool {
		ops, known := servedOps[file[:strings.IndexAny(file+".", ".-")]]
		return !known || slices.ContainsFunc(c.Needs.Ops, func(op string) bool { return slices.Contains(ops, op) })
	})
}

// isNamed reports whether the first causes cite a rule of each patch.
func (m mistake) isNamed(causes []result.Cause) bool {
	first := causes[:min(len(m.rules), len(causes))]
	return !slices.ContainsFunc(m.rules, func(rules []string) bool {
		return !slices.ContainsFunc(first, func(c result.Cause) bool { return slices.Contains(rules, c.Rule) })
	})
}

// showsInDiff reports whether the bug must be caught through diff alone.
func (m mistake) showsInDiff() bool {
	return len(m.rules) == 1 && m.run == nil && slices.Contains([]byte("VD"), m.rules[0][0][0])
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
