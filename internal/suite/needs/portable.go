package needs

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/rangetable"

	"github.com/conform/conform/internal/jsontree"
	"github.com/conform/conform/internal/suite/classify"
	"github.com/conform/conform/internal/suite/protocol"
)

// What any parser can read, by "What no case asks" in docs/format.md.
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

var escapes = regexp.MustCompile(`(\\u[0-9a-fA-F]{4})+`)

// portable checks that a request stays within what every runtime can read.
func portable(request protocol.Request, contents *classify.Contents) error {
	switch {
	case contents.Sizes[classify.Depth] > maxDepth:
		return fmt.Errorf("it nests deeper than %d", maxDepth)
	case contents.Sizes[classify.Documents] > maxDocuments:
		return fmt.Errorf("more than %d documents are embedded in one another", maxDocuments)
	}
	for _, number := range contents.Numbers {
		if _, exponent, ok := strings.Cut(strings.ToLower(number), "e"); ok {
			if n, err := strconv.Atoi(exponent); err != nil || n < -maxExponent || n > maxExponent {
				return fmt.Errorf("the exponent of %.40s is beyond %d", number, maxExponent)
			}
		}
	}
	texts := append(slices.Clone(contents.Texts), string(jsontree.Compact(request)))
	for _, text := range contents.NotJSON {
		// A parser reads some of it before it gives up.
		for _, run := range escapes.FindAllString(text, -1) {
			texts = append(texts, jsontree.Unquote([]byte(`"`+run+`"`)))
		}
	}
	for _, text := range texts {
		for _, r := range text {
			if !Known(r) {
				return fmt.Errorf("%U is not assigned in Unicode 13.0 (V3)", r)
			}
		}
	}
	return nil
}
