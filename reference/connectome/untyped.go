package connectome

import (
	"encoding/json"
	"math"
	"math/big"
	"reflect"
	"strconv"
	"strings"

	"github.com/conform/conform/reference/canonical"
)

// EncodeUntyped is [Encode] for a graph that is still decoded JSON, and may be
// anything. Objects are map[string]any or [canonical.Object], arrays are []any,
// and integers must not have become floats (see [json.Decoder.UseNumber]). A
// member of the wrong type is refused at its turn among the other faults, and
// unknown members are ignored. The graph must carry the version.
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
func candidateOf(v any) candidate {
	graph, _ := asObject(v)
	c := candidate{Graph{Version: versionOf(graph["schema_version"])}, map[place]bool{}}
	for i, n := range c.objects(graph, "nodes") {
		labels, isObject := asObject(n["labels"])
		c.mark(place{"nodes", i, "labels"}, isObject)
		c.Nodes = append(c.Nodes, Node{
			ID:     c.id(n, place{"nodes", i, "id"}),
			Kind:   NodeKind(word(n["kind"])),
			Level:  Level(word(n["level"])),
			Labels: labels,
		})
	}
	for i, e := range c.objects(graph, "edges") {
		c.Edges = append(c.Edges, Edge{
			From:       c.id(e, place{"edges", i, "from"}),
			To:         c.id(e, place{"edges", i, "to"}),
			Kind:       EdgeKind(word(e["kind"])),
			Provenance: Provenance(word(e["provenance"])),
			Sign:       Sign(word(e["sign"])),
			Weight:     weightOf(e["weight"]),
		})
	}
	return c
}

func (c candidate) mark(at place, wellTyped bool) {
	if !wellTyped {
		c.mistyped[at] = true
	}
}

func (c candidate) objects(graph canonical.Object, list string) []canonical.Object {
	elements, isArray := graph[list].([]any)
	c.mark(place{list, -1, ""}, isArray)
	objects := make([]canonical.Object, len(elements))
	for i, element := range elements {
		var isObject bool
		objects[i], isObject = asObject(element)
		c.mark(place{list, i, ""}, isObject)
	}
	return objects
}

func (c candidate) id(object canonical.Object, at place) string {
	id, isString := object[at.member].(string)
	c.mark(at, isString)
	return id
}

func word(v any) string {
	s, _ := v.(string)
	return s
}

func asObject(v any) (canonical.Object, bool) {
	plain, ok := v.(map[string]any)
	if !ok {
		object, ok := v.(canonical.Object)
		return object, ok
	}
	object := make(canonical.Object, len(plain))
	for key, value := range plain {
		object[key] = value
	}
	return object, true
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
