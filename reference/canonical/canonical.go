// Package canonical writes values as canonical JSON: the one sequence of bytes
// that every implementation must write for them. Comments cite the rules of
// docs/format.md, group V.
//
// The bytes are UTF-8 JSON without whitespace. Strings and keys are in NFC
// (Unicode 15.0) and escape only what JSON requires. Members are sorted by the
// UTF-16 code units of their keys. Numbers are integers, of any length.
//
// These Go values have bytes:
//
//   - nil, booleans, strings and [Symbol];
//   - Go's integer types, [*big.Int], and a [json.Number] that is written as
//     an integer, whose digits are copied and never converted;
//   - slices and arrays of such values, except []byte and types defined as it;
//   - [Object], and other maps whose keys are of a string type;
//   - a [json.RawMessage], which stands for the value that its text holds.
//
// So a [json.Decoder] with UseNumber gives values that can be passed as they
// are. Anything else, every float included, is refused with a [*Refusal].
//
// # Where the rules are
//
//	canonical.go  which values have bytes (V1, V2), integers (V6), arrays (V7), refusals (V9)
//	string.go     NFC (V3), escapes (V5), strings are opaque (V8)
//	object.go     the order of members (V4)
//	text.go       the same rules for a json.RawMessage, which is written as it is read
package canonical

import (
	"encoding/json"
	"fmt"
	"math/big"
	"reflect"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// An Object is a JSON object. Its keys have bytes only if they are of a string type, as symbols are.
type Object map[any]any

// A Symbol is a host language's atom. It counts as the string of its name (V1).
type Symbol string

// Encode returns the bytes of v, which must be an object (V9).
// The error is a [*Refusal] or [ErrTooDeep].
func Encode(v any) ([]byte, error) {
	text, _ := v.(json.RawMessage)
	if reflect.ValueOf(v).Kind() != reflect.Map && jsontext.Value(text).Kind() != '{' {
		return nil, refuse("the value is not an object").err()
	}
	return Append(nil, v)
}

// Append appends the bytes of any value to dst. On error it returns dst as it was.
func Append(dst []byte, v any) ([]byte, error) {
	out, f := appendValue(dst, v, 0)
	if f != nil {
		return dst, f.err()
	}
	return out, nil
}

// appendValue appends v, which stands inside depth arrays and objects.
func appendValue(dst []byte, v any, depth int) ([]byte, *fault) {
	switch v := v.(type) {
	case nil:
		return append(dst, "null"...), nil
	case json.Number:
		return appendInteger(dst, string(v))
	case *big.Int:
		if v != nil {
			return v.Append(dst, 10), nil
		}
	case json.RawMessage:
		return appendText(dst, v, depth)
	}
	switch v := reflect.ValueOf(v); {
	case v.Kind() == reflect.String:
		return appendString(dst, v.String())
	case v.Kind() == reflect.Bool:
		return strconv.AppendBool(dst, v.Bool()), nil
	case v.CanInt():
		return strconv.AppendInt(dst, v.Int(), 10), nil
	case v.CanUint():
		return strconv.AppendUint(dst, v.Uint(), 10), nil
	case v.CanFloat():
		return nil, refuseFloat(fmt.Sprint(v.Float()))
	case v.Kind() == reflect.Slice && v.Type().Elem() == reflect.TypeFor[byte]():
		return nil, refuse("a []byte is neither a string nor an array")
	case v.Kind() == reflect.Slice || v.Kind() == reflect.Array:
		return appendArray(dst, v, depth+1)
	case v.Kind() == reflect.Map:
		return appendObject(dst, v, depth+1)
	}
	return nil, refuse(fmt.Sprintf("a value of type %T has no bytes", v))
}

// appendInteger appends a number in plain decimal (V6), in linear time.
func appendInteger(dst []byte, number string) ([]byte, *fault) {
	digits, negative := strings.CutPrefix(number, "-")
	if digits == "" || strings.Trim(digits, "0123456789") != "" {
		return nil, refuseFloat(number)
	}
	if digits = strings.TrimLeft(digits, "0"); digits == "" {
		return append(dst, '0'), nil
	}
	if negative {
		dst = append(dst, '-')
	}
	return append(dst, digits...), nil
}

func refuseFloat(number string) *fault {
	return refuse(fmt.Sprintf("the float %.40s has no bytes; write an integer, or a string", number))
}

// appendArray keeps the elements' order (V7).
func appendArray(dst []byte, array reflect.Value, depth int) ([]byte, *fault) {
	if depth > MaxDepth {
		return nil, &fault{tooDeep: true}
	}
	dst = append(dst, '[')
	for i := range array.Len() {
		if i > 0 {
			dst = append(dst, ',')
		}
		var f *fault
		if dst, f = appendValue(dst, array.Index(i).Interface(), depth); f != nil {
			return nil, f.under(strconv.Itoa(i))
		}
	}
	return append(dst, ']'), nil
}
