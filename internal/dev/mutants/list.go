package main

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// reasons are why a mutant may survive; docs/contributing/mutation.md explains each.
var reasons = []string{"equivalent", "cost", "message", "api", "limit", "signatures", missed, chance}

// These two count against the suite, since the protocol can show them.
const (
	missed = "missed"
	chance = "chance"
)

// whole stands for every function of a file, or every mutation of a function.
const whole = "*"

// An entry excuses the survivors that its key matches.
type entry struct {
	reason string
	place  string // its file and line
	used   bool
}

// A list holds the entries of the files in listFolder.
type list map[key]*entry

func readLists(dir string) (list, error) {
	paths, _ := filepath.Glob(filepath.Join(dir, "*.txt"))
	if paths == nil {
		return nil, fmt.Errorf("%s has no lists; run this from the repository's root", dir)
	}
	all := list{}
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		l, err := parseList(path, string(text))
		if err != nil {
			return nil, err
		}
		maps.Copy(all, l)
	}
	return all, nil
}

// parseList reads three levels of indentation: "FILE FUNCTION", "REASON: why", and mutations.
func parseList(listPath, text string) (list, error) {
	lines := strings.Split(strings.ReplaceAll(text, "\r\n", "\n"), "\n")
	if format, _, _ := strings.Cut(lines[0], ";"); format != "# format 1" {
		return nil, fmt.Errorf("%s does not start with %q", listPath, "# format 1")
	}
	l := list{}
	var at key
	var reason string
	for i, line := range lines {
		ok := true
		switch {
		case line == "" || line[0] == '#':
		case strings.HasPrefix(line, "\t\t"):
			at.change = line[2:]
			ok = reason != "" && l[at] == nil
			l[at] = &entry{reason: reason, place: fmt.Sprintf("%s:%d", listPath, i+1)}
		case line[0] == '\t':
			var why string
			reason, why, _ = strings.Cut(line[1:], ": ")
			ok = at.path != "" && why != "" && slices.Contains(reasons, reason)
		default:
			at.path, at.function, ok = strings.Cut(line, " ")
			reason = ""
		}
		if !ok {
			return nil, fmt.Errorf("%s:%d: out of place, repeated, or without a known reason and its explanation", listPath, i+1)
		}
	}
	return l, nil
}

// find returns the narrowest entry for a mutation, or nil.
func (l list) find(k key) *entry {
	for _, k := range []key{k, {k.path, k.function, whole}, {k.path, whole, whole}} {
		if e := l[k]; e != nil {
			return e
		}
	}
	return nil
}
