package needs

import (
	"cmp"
	"encoding/json"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/rangetable"

	"github.com/conform/conform/internal/jsontree"
	"github.com/conform/conform/reference/canonical"
)

// What any parser can read, by the head of docs/format.md.
const (
	maxDepth     = 64
	maxDocuments = 8
	maxExponent  = 9999
)

var assigned = rangetable.Assigned("13.0.0")

// Known reports whether every runtime knows the character (V3): it is assigned
// in Unicode 13.0, or a noncharacter.
func Known(r rune) bool {
	return r < unicode.MaxASCII || unicode.Is(assigned, r) || unicode.Is(unicode.Noncharacter_Code_Point, r)
}

func knownCharacters(s string) error {
	for _, r := range s {
		if !Known(r) {
			return fmt.Errorf("%U is not assigned in Unicode 13.0 (V3)", r)
		}
	}
	return nil
}

var escapes = regexp.MustCompile(`(\\u[0-9a-fA-F]{4})+`)

// portableText checks text that is not JSON, some of which a parser reads before it gives up.
func portableText(text string) error {
	for _, run := range escapes.FindAllString(text, -1) {
		if err := knownCharacters(jsontree.Unquote([]byte(`"` + run + `"`))); err != nil {
			return err
		}
	}
	return knownCharacters(text)
}

// portable checks a parsed or an untagged value that stands inside depth containers.
func portable(v any, depth int) error {
	return walk(v, depth, func(s string, _ int) error { return knownCharacters(s) })
}

// portableBody is portable for a body, whose strings may carry documents (B3).
func portableBody(text string) error { return portableDocument(text, 0, 0) }

func portableDocument(text string, depth, documents int) error {
	tree, err := jsontree.ParseLoose([]byte(text))
	switch {
	case err != nil:
		return portableText(text)
	case documents > maxDocuments:
		return fmt.Errorf("more than %d documents are embedded in one another", maxDocuments)
	}
	return walk(tree, depth, func(s string, depth int) error {
		if start := strings.TrimLeft(s, " \t\r\n"); strings.HasPrefix(start, "{") || strings.HasPrefix(start, "[") {
			return portableDocument(s, depth, documents+1)
		}
		return knownCharacters(s)
	})
}

// walk checks nesting and exponents, and leaves strings and keys to text.
func walk(v any, depth int, text func(s string, depth int) error) (err error) {
	var inner []any
	switch v := v.(type) {
	case string:
		return text(v, depth)
	case canonical.Symbol:
		return text(string(v), depth)
	case json.Number:
		return portableNumber(string(v))
	case []any:
		inner = v
	case jsontree.Object:
		for _, m := range v {
			inner = append(inner, m.Name, m.Value)
		}
	case canonical.Object:
		for key, value := range v {
			inner = append(inner, key, value)
		}
	default:
		return nil
	}
	if depth >= maxDepth {
		return fmt.Errorf("it nests deeper than %d", maxDepth)
	}
	for _, element := range inner {
		err = cmp.Or(err, walk(element, depth+1, text))
	}
	return err
}

func portableNumber(number string) error {
	if _, exponent, ok := strings.Cut(strings.ToLower(number), "e"); ok {
		if n, err := strconv.Atoi(exponent); err != nil || n < -maxExponent || n > maxExponent {
			return fmt.Errorf("the exponent of %.40s is beyond %d", number, maxExponent)
		}
	}
	return nil
}
