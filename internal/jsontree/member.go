package jsontree

import "github.com/go-json-experiment/json/jsontext"

// MemberText returns the value of a member exactly as text spells it. The text
// must be an object that has the member.
func MemberText(text []byte, name string) string {
	_, start := Locate(text, string(jsontext.Pointer("").AppendToken(name)))
	value, _ := looseDecoder(text[start:]).ReadValue()
	return string(value)
}
