package replay

import (
	"fmt"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/conform/conform/internal/display"
)

// step matches the first step of what follows a path's $ (B2, B14).
var step = regexp.MustCompile(`^(?:\.[^.\[\]"]+|\[(?:0|[1-9][0-9]*)\]|\[("(?:[^"\\]|\\.)*")\])`)

// ignoredInHead returns the paths that start with @, as bodydiff spells them.
func ignoredInHead(paths []string) (inHead []string) {
	for _, path := range paths {
		if rest, ok := strings.CutPrefix(path, "@"); ok {
			inHead = append(inHead, "$"+rest)
		}
	}
	return inHead
}

// ignoreNotes returns a note for each path that cannot be meant as it stands.
func ignoreNotes(paths []string) (notes []string) {
	for _, path := range paths {
		flag, fault := "--ignore '"+display.Literal(path)+"'", pathFault(path)
		if fault != "" {
			notes = append(notes, flag+" is malformed and matches nothing: "+fault)
		}
		switch bare := quotedKey.ReplaceAllString(path, "[0]"); {
		case path == "$":
			notes = append(notes, flag+" passes over the whole body")
		case wildcard.MatchString(bare):
			notes = append(notes, flag+" looks like a pattern, but --ignore has no wildcards; use --mask")
		case list.MatchString(bare):
			notes = append(notes, flag+" looks like a list, but is read as one path; repeat --ignore for each")
		}
	}
	return notes
}

var (
	list      = regexp.MustCompile(`,|[;|\s]\$[.\[]`)
	wildcard  = regexp.MustCompile(`\*|\.\.|\[\]|\[[^\]]*[-:?,]`)
	quotedKey = regexp.MustCompile(`\["(?:[^"\\]|\\.)*"\]`)
)

// pathFault says why no value can have this path, or returns "".
func pathFault(path string) string {
	if path == "" || !strings.Contains(roots, path[:1]) {
		return "a path starts with $, which needs single quotes in a shell"
	}
	for rest := path[1:]; rest != ""; {
		m := step.FindStringSubmatch(rest)
		if m == nil {
			return fmt.Sprintf(`at '%s', expected .key, [index] or ["key"], with no wildcard`, rest)
		}
		if m[1] != "" && utf8.ValidString(m[1]) {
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
