package replay

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// step matches the first step of what follows a path's $ (B2, B14).
var step = regexp.MustCompile(`^(?:\.[^.\[\]"]+|\[(?:0|[1-9][0-9]*)\]|\[("(?:[^"\\]|\\.)*")\])`)

// IgnoreNotes returns a note for each path that cannot be meant as it stands.
func IgnoreNotes(paths []string) (notes []string) {
	for _, path := range paths {
		if path == "$" {
			notes = append(notes, "--ignore '$' passes over the whole body")
		} else if fault := pathFault(path); fault != "" {
			notes = append(notes, fmt.Sprintf("--ignore '%s' is malformed and matches nothing: %s", path, fault))
		}
	}
	return notes
}

// pathFault says why no value can have this path, or returns "".
func pathFault(path string) string {
	rest, ok := strings.CutPrefix(path, "$")
	if !ok {
		return "a path starts with $, which needs single quotes in a shell"
	}
	for rest != "" {
		m := step.FindStringSubmatch(rest)
		if m == nil {
			return fmt.Sprintf(`at '%s', expected .key, [index] or ["key"], with no wildcard`, rest)
		}
		if m[1] != "" {
			key, err := jsontext.AppendUnquote(nil, m[1])
			if err != nil {
				return m[1] + " is not a JSON string"
			}
			if right := spell(string(key)); right != m[0] {
				return fmt.Sprintf("write %s as %s", m[0], right)
			}
		}
		rest = rest[len(m[0]):]
	}
	return ""
}

func spell(key string) string {
	if key != "" && !strings.ContainsAny(key, `.[]"`) {
		return "." + key
	}
	quoted, _ := jsontext.AppendQuote(nil, key) // its escapes are V5's
	return "[" + string(quoted) + "]"
}
