package main

import (
	"fmt"
	"slices"
	"strings"
)

// reasons are why a mutant may survive; survivors.txt explains each.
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
	line   int
	used   bool
}

// A list is the content of survivors.txt.
type list map[key]*entry

// parseList reads three levels of indentation: "FILE FUNCTION", "REASON: why", and mutations.
func parseList(text string) (list, error) {
	lines := strings.Split(strings.ReplaceAll(text, "\r\n", "\n"), "\n")
	if lines[0] != "# format 1" {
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
			l[at] = &entry{reason: reason, line: i + 1}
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
