package conformtest

import (
	"github.com/conform/conform/internal/jsontree"
	"github.com/conform/conform/internal/suite/protocol"
)

// Untag builds the Go value that a member of a request stands for, from the
// member's JSON text. It decodes the tags of docs/protocol.md, at any depth:
//
//	a number, $int    a json.Number, so that no integer passes through a float
//	$float            a float64
//	$bytes            a string that is not well-formed UTF-8
//	$atom             a canonical.Symbol
//	an object, $map   a canonical.Object, whose keys are of any type
//	$opaque           a struct, which has no bytes
//
// Arrays are []any, and the other values nil, bool and string.
func Untag(text []byte) (any, error) {
	v, err := jsontree.Parse(text)
	if err != nil {
		return nil, err
	}
	return protocol.Untag(v)
}
