package protocol

import (
	"encoding/json"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"

	"github.com/conform/conform/internal/jsontree"
	"github.com/conform/conform/reference/canonical"
)

// Tags are the names that make an object of one member stand for something else.
var Tags = []string{"$int", "$float", "$bytes", "$atom", "$map", "$opaque"}

// Tag returns the name and the content of a tagged value, or "" for any other.
func Tag(v any) (name string, content any) {
	if o, _ := v.(jsontree.Object); len(o) == 1 && slices.Contains(Tags, o[0].Name) {
		return o[0].Name, o[0].Value
	}
	return "", nil
}

// hostValue stands for a value of the host language that has no bytes.
type hostValue struct{ kind string }

var integer = regexp.MustCompile(`^-?[0-9]+$`)

// Untag builds the Go value that v stands for, as the reference takes it.
func Untag(v any) (any, error) {
	if name, content := Tag(v); name != "" {
		return untagged(name, content)
	}
	var err error
	switch v := v.(type) {
	case []any:
		array := make([]any, len(v))
		for i, element := range v {
			if array[i], err = Untag(element); err != nil {
				return nil, err
			}
		}
		return array, nil
	case jsontree.Object:
		object := make(canonical.Object, len(v))
		for _, m := range v {
			if object[m.Name], err = Untag(m.Value); err != nil {
				return nil, err
			}
		}
		return object, nil
	}
	return v, nil
}

func untagged(tag string, content any) (any, error) {
	text, isString := content.(string)
	switch tag {
	case "$int":
		if integer.MatchString(text) {
			return json.Number(text), nil
		}
	case "$float":
		if f, err := strconv.ParseFloat(text, 64); err == nil && !math.IsInf(f, 0) && !math.IsNaN(f) {
			return f, nil
		}
	case "$bytes":
		if b, ok := ReadBytes(jsontree.Obj(tag, content)); ok {
			return b, nil
		}
	case "$atom":
		if isString {
			return canonical.Symbol(text), nil
		}
	case "$opaque":
		if isString {
			return hostValue{text}, nil
		}
	case "$map":
		if pairs, ok := content.([]any); ok {
			return untagMap(pairs)
		}
	}
	return nil, fmt.Errorf("malformed %s tag: %.60s", tag, jsontree.ASCII(content))
}

func untagMap(pairs []any) (any, error) {
	object := make(canonical.Object, len(pairs))
	for i, element := range pairs {
		untagged, err := Untag(element)
		if err != nil {
			return nil, err
		}
		pair, _ := untagged.([]any)
		if len(pair) != 2 {
			return nil, fmt.Errorf("malformed $map tag: element %d is not a key and a value", i)
		}
		key := pair[0]
		switch key.(type) {
		case []any, canonical.Object, json.RawMessage:
			key = &hostValue{"container"} // Go cannot hash one, and as a key it has no bytes either
		}
		if _, twice := object[key]; twice {
			return nil, fmt.Errorf("malformed $map tag: element %d repeats a key", i)
		}
		object[key] = pair[1]
	}
	return object, nil
}
