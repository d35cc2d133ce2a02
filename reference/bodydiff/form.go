package bodydiff

import (
	"bytes"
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
// text is the key's value, or an array of them in the order they came, with
// nothing decoded (B5).
func formKeys(s []byte) []node {
	var keys []node
	index := map[string]int{}
	for segment := range bytes.SplitSeq(s, ampersand) {
		key, value, _ := bytes.Cut(segment, equals)
		if i, repeated := index[string(key)]; repeated {
			keys[i].text = appendElement(keys[i].text, value)
		} else {
			index[string(key)] = len(keys)
			keys = push(keys, node{kind: pairs, name: key, text: appendQuoted(nil, value)})
		}
	}
	slices.SortFunc(keys, byName)
	return keys
}

// appendElement adds a value to the text of a string or of an array of strings.
func appendElement(text, value []byte) []byte {
	if text[0] == '[' {
		text = text[:len(text)-1]
	} else {
		text = append([]byte("["), text...)
	}
	return append(appendQuoted(append(text, ','), value), ']')
}
