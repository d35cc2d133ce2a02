package connectome

import (
	"encoding/json"
	"math"
	"math/big"
	"reflect"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/conform/conform/reference/canonical"
)

// EncodeUntyped is [Encode] for a graph that is still decoded JSON, and may be
// anything. Objects are map[string]any or [canonical.Object], arrays are []any,
// and integers must not have become floats (see [json.Decoder.UseNumber]). An
// object may also be left as its text, in a [json.RawMessage]. A member of the wrong
// type is refused at its turn among the other faults, and unknown members are
// ignored. Text that is not JSON is no object. The graph must carry the version.
func EncodeUntyped(version int, graph any, algorithm Algorithm) (*Envelope, error) {
	return encode(version, candidateOf(graph), algorithm)
}

// DiffUntyped is [Diff] for decoded JSON, as [EncodeUntyped] describes it.
// The options are an object whose only member is "window".
func DiffUntyped(version int, declared, observed, options any, algorithm Algorithm) (*Record, error) {
	return diff(version, candidateOf(declared), candidateOf(observed), options, algorithm)
}

// candidateOf refuses nothing. What has the wrong type becomes a value that
// admission refuses (version 0, an empty word, a weight of NaN), or is marked.
func candidateOf(graph any) candidate {
	if text, isText := graph.(json.RawMessage); isText {
		var r graphReader
		if r.read(text) != nil {
			return candidate{}
		}
		return r.candidate
	}
	c := candidate{Graph{Version: versionOf(member(graph, "schema_version"))}, map[place]bool{}}
	for list, add := range map[string]func(any){"nodes": c.addNode, "edges": c.addEdge} {
		elements, isArray := member(graph, list).([]any)
		if !isArray {
			c.mistyped[place{list, wholeList, ""}] = true
		}
		for i, element := range elements {
			if object, isObject := asObject(element); isObject {
				add(object)
			} else {
				c.markElement(list, i)
			}
		}
	}
	return c
}

func (c *candidate) addNode(n any) {
	if c.endsMistyped("nodes", len(c.Nodes), "id", "labels") {
		return
	}
	id, hasID := member(n, "id").(string)
	labels, hasLabels := asObject(member(n, "labels"))
	c.mark(place{"nodes", len(c.Nodes), "id"}, hasID)
	c.mark(place{"nodes", len(c.Nodes), "labels"}, hasLabels)
	c.Nodes = append(c.Nodes, Node{id, NodeKind(word(n, "kind")), Level(word(n, "level")), labels})
}

func (c *candidate) addEdge(e any) {
	if c.endsMistyped("edges", len(c.Edges), "from", "to") {
		return
	}
	from, hasFrom := member(e, "from").(string)
	to, hasTo := member(e, "to").(string)
	c.mark(place{"edges", len(c.Edges), "from"}, hasFrom)
	c.mark(place{"edges", len(c.Edges), "to"}, hasTo)
	c.Edges = append(c.Edges, Edge{from, to, EdgeKind(word(e, "kind")), Provenance(word(e, "provenance")), Sign(word(e, "sign")), weightOf(member(e, "weight"))})
}

func (c *candidate) mark(at place, wellTyped bool) {
	if !wellTyped {
		c.mistyped[at] = true
	}
}

// markElement marks an element that is no object, if it is the first of its list.
func (c *candidate) markElement(list string, index int) {
	for at := range c.mistyped {
		if at.list == list && at.member == "" {
			return
		}
	}
	c.mistyped[place{list, index, ""}] = true
}

// endsMistyped reports whether the last element of a list has a mistyped member.
// No later element can then be the first fault, so none needs to be kept.
func (c *candidate) endsMistyped(list string, length int, first, second string) bool {
	return c.mistyped[place{list, length - 1, first}] || c.mistyped[place{list, length - 1, second}]
}

// member returns a member of an object. A missing one reads as null (G2).
func member(object any, name string) any {
	if plain, ok := object.(map[string]any); ok {
		return plain[name]
	}
	members, _ := asObject(object)
	return members[name]
}

func word(object any, name string) string {
	s, _ := member(object, name).(string)
	return s
}

func isObject(v any) bool {
	switch v := v.(type) {
	case map[string]any, canonical.Object:
		return true
	case json.RawMessage:
		return jsontext.Value(v).Kind() == '{'
	}
	return false
}

func asObject(v any) (canonical.Object, bool) {
	switch v := v.(type) {
	case json.RawMessage:
		return readObject(v)
	case map[string]any:
		object := make(canonical.Object, len(v))
		for key, value := range v {
			object[key] = value
		}
		return object, true
	}
	object, ok := v.(canonical.Object)
	return object, ok
}

func versionOf(v any) int {
	digits, _ := canonical.Append(nil, v) // only an integer is written as digits
	version, _ := strconv.Atoi(string(digits))
	return version
}

// weightOf keeps of a weight only what admission asks: whether it is a number, and its sign.
func weightOf(v any) float64 {
	switch v := v.(type) {
	case nil:
		return 0
	case *big.Int:
		if v != nil {
			return float64(v.Sign())
		}
	case json.Number:
		// Parsed, -1e-999 would round to zero; its digits alone cannot.
		digits, _, _ := strings.Cut(strings.ToLower(string(v)), "e")
		if strings.HasPrefix(digits, "-") && strings.ContainsAny(digits, "123456789") {
			return -1
		}
		return 0
	}
	if n, float := reflect.ValueOf(v), reflect.TypeFor[float64](); n.CanConvert(float) {
		return n.Convert(float).Float()
	}
	return math.NaN()
}
