package needs

import (
	"encoding/json"
	"slices"

	"github.com/conform/conform/internal/suite/protocol"
	"github.com/conform/conform/internal/versions"
	"github.com/conform/conform/reference/canonical"
)

// argument returns a member of a request as an adapter builds it.
func argument(request protocol.Request, name string) any {
	v, _ := protocol.Untag(request.Get(name)) // Defined reports a malformed tag
	return v
}

func is[T any](v any) bool {
	_, ok := v.(T)
	return ok
}

// isUntyped reports whether a statically typed API could not be handed the request.
func isUntyped(request protocol.Request) bool {
	if algorithm, given := request.Lookup("algorithm"); given && !isWord(algorithm, versions.Algorithms) {
		return true
	}
	return slices.ContainsFunc(protocol.OpOf(request).Inputs, func(input protocol.Input) bool {
		isTyped := typed[input.Kind]
		return isTyped != nil && !isTyped(argument(request, input.Member))
	})
}

var typed = map[protocol.InputKind]func(any) bool{
	protocol.ValueInput: is[canonical.Object], protocol.GraphInput: typedGraph, protocol.OptionsInput: typedOptions,
}

func typedOptions(v any) bool {
	options, isObject := v.(canonical.Object)
	window, given := options["window"]
	return isObject && (!given || is[canonical.Object](window))
}

func typedGraph(v any) bool {
	graph, _ := v.(canonical.Object)
	return is[json.Number](graph["schema_version"]) && all(graph["nodes"], typedNode) && all(graph["edges"], typedEdge)
}

// all reports whether v is an array of objects that are all typed.
func all(v any, typed func(canonical.Object) bool) bool {
	list, isArray := v.([]any)
	return isArray && !slices.ContainsFunc(list, func(element any) bool {
		object, _ := element.(canonical.Object)
		return !typed(object)
	})
}

func typedNode(node canonical.Object) bool {
	return is[string](node["id"]) && is[canonical.Object](node["labels"]) && isWord(node["level"], versions.Levels) &&
		slices.ContainsFunc(versions.Rows, func(row versions.Row) bool { return isWord(node["kind"], row.NodeKinds) })
}

func typedEdge(edge canonical.Object) bool {
	weight := edge["weight"]
	return is[string](edge["from"]) && is[string](edge["to"]) &&
		isWord(edge["kind"], versions.EdgeKinds) && isWord(edge["provenance"], versions.Provenances) &&
		(weight == nil || is[json.Number](weight) || is[float64](weight)) &&
		slices.ContainsFunc(versions.Rows, func(row versions.Row) bool { return isWord(edge["sign"], row.Signs) })
}

func isWord(v any, vocabulary []string) bool {
	word, _ := v.(string)
	return slices.Contains(vocabulary, word)
}
