package bodydiff

import (
	"bytes"
	"maps"
	"slices"
)

var ampersand, equals = []byte("&"), []byte("=")

// isForm is B3's test for a string that is no document.
func isForm(s []byte) bool {
	segments := 0
	for segment := range bytes.SplitSeq(s, ampersand) {
		if bytes.Index(segment, equals) < 1 {
			return false
		}
		segments++
	}
	return segments >= 2
}

// formKeys returns a node for each key of a form, in order of the keys. Its
// text is the key's values, undecoded and in the order they came (B5).
func formKeys(s []byte) []node {
	values := map[string][][]byte{}
	for segment := range bytes.SplitSeq(s, ampersand) {
		key, value, _ := bytes.Cut(segment, equals)
		values[string(key)] = append(values[string(key)], value)
	}
	keys := make([]node, 0, len(values))
	for _, key := range slices.Sorted(maps.Keys(values)) {
		keys = append(keys, node{kind: pairs, name: []byte(key), text: quoteValues(values[key])})
	}
	return keys
}

// quoteValues writes one value as a string, and several as an array.
func quoteValues(values [][]byte) []byte {
	if len(values) == 1 {
		return appendQuoted(nil, values[0])
	}
	text := []byte("[")
	for _, value := range values {
		text = append(appendQuoted(text, value), ',')
	}
	text[len(text)-1] = ']'
	return text
}
