package needs

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"unicode/utf8"

	"github.com/conform/conform/internal/jsontree"
	"github.com/conform/conform/internal/suite/adapter"
	"github.com/conform/conform/internal/suite/protocol"
)

// longestAtom is the most characters that Erlang allows in one.
const longestAtom = 255

var (
	plainInteger = regexp.MustCompile(`^-?(0|[1-9][0-9]*)$`)
	plainNumber  = regexp.MustCompile(`^-?(0|[1-9][0-9]*)(\.[0-9]+)?([eE][-+]?[0-9]+)?$`)
)

// definedTags checks that every adapter can build the tagged values, and that
// the answer is the same whatever it builds.
func definedTags(request protocol.Request, answer protocol.Answer) (err error) {
	illFormed := map[string]bool{}
	jsontree.Walk(request, func(v any) {
		err = cmp.Or(err, definedTag(v))
		if tag, _ := protocol.Tag(v); tag == "$bytes" {
			text, _ := protocol.ReadBytes(v)
			illFormed[text] = true
		}
	})
	switch {
	case err != nil || len(illFormed) == 0 || protocol.OpOf(request).Takes(protocol.RecordInput): // a record stays bytes
		return err
	case len(illFormed) > 1:
		return errors.New("two $bytes strings may become one")
	}
	for _, extreme := range []string{"\x00\x00\x80", "\xff\xff"} {
		other, _ := adapter.Solve(withBytes(request, extreme))
		if !reflect.DeepEqual(other, answer) {
			return errors.New("the answer depends on where the $bytes string sorts")
		}
	}
	return nil
}

func definedTag(v any) error {
	tag, content := protocol.Tag(v)
	text, _ := content.(string)
	ok := true
	switch tag {
	case "":
		if object, isObject := v.(jsontree.Object); isObject {
			names := slices.Sorted(slices.Values(object.Names()))
			if len(slices.Compact(names)) < len(object) {
				return errors.New("a member name is repeated")
			}
		}
	case "$int":
		ok = plainInteger.MatchString(text)
	case "$float":
		ok = plainNumber.MatchString(text)
	case "$bytes":
		b, _ := protocol.ReadBytes(v)
		ok = !utf8.ValidString(b)
	case "$atom":
		ok = !slices.Contains([]string{"nil", "true", "false"}, text) && utf8.RuneCountInString(text) <= longestAtom
	case "$opaque":
		ok = slices.Contains([]string{"struct", "tuple", "keyword", "function"}, text)
	case "$map":
		pairs, _ := content.([]any)
		ok = !slices.ContainsFunc(pairs, func(pair any) bool { return !hasPortableKey(pair) })
	}
	if !ok {
		return fmt.Errorf("not every adapter can build %.80s", jsontree.ASCII(v))
	}
	return nil
}

func hasPortableKey(v any) bool {
	pair, _ := v.([]any)
	if len(pair) != 2 {
		return false
	}
	tag, content := protocol.Tag(pair[0])
	return pair[0] == nil || is[string](pair[0]) || is[json.Number](pair[0]) ||
		tag == "$atom" || tag == "$bytes" || tag == "$int" && content != "-0"
}

// bytesTag cannot match inside a string, where quotes are escaped.
var bytesTag = regexp.MustCompile(`\{"\$bytes":"[0-9a-fA-F]*"\}`)

// withBytes returns the request with another ill-formed string in each $bytes tag.
func withBytes(request protocol.Request, illFormed string) protocol.Request {
	tree, _ := jsontree.Parse(bytesTag.ReplaceAllLiteral(jsontree.Compact(request), jsontree.Compact(protocol.Text(illFormed))))
	other, _ := tree.(jsontree.Object)
	return other
}
