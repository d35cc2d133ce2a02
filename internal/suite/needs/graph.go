package needs

import (
	"cmp"
	"encoding/json"
	"errors"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/conform/conform/internal/nfc"
	"github.com/conform/conform/reference/canonical"
	"github.com/conform/conform/reference/connectome"
)

var (
	errAtom      = errors.New("an $atom stands outside value, labels and the window")
	errContainer = errors.New("an $opaque stands for an object or an array, which to some hosts it is")
)

func isOpaque(v any) bool {
	switch v.(type) {
	case nil, bool, string, float64, json.Number, canonical.Symbol, []any, canonical.Object:
		return false
	}
	return true
}

// holdsAtom reports whether v holds a symbol anywhere but under its member named except.
func holdsAtom(v any, except ...any) bool {
	switch v := v.(type) {
	case []any:
		return slices.ContainsFunc(v, func(element any) bool { return holdsAtom(element) })
	case canonical.Object:
		for key, value := range v {
			if !slices.Contains(except, key) && (holdsAtom(key) || holdsAtom(value)) {
				return true
			}
		}
	}
	return is[canonical.Symbol](v)
}

func definedOptions(v any) error {
	switch {
	case isOpaque(v):
		return errContainer
	case holdsAtom(v, "window"):
		return errAtom
	}
	return nil
}

func definedGraph(v any) error {
	graph, _ := v.(canonical.Object)
	nodes, _ := graph["nodes"].([]any)
	edges, _ := graph["edges"].([]any)
	containers := slices.Concat([]any{v, graph["nodes"], graph["edges"]}, nodes, edges)
	atom := holdsAtom(v, "nodes") || nodes == nil && holdsAtom(graph["nodes"])
	for _, element := range nodes {
		node, _ := element.(canonical.Object)
		containers = append(containers, node["labels"])
		atom = atom || holdsAtom(element, "labels")
	}
	switch {
	case atom:
		return errAtom
	case slices.ContainsFunc(containers, isOpaque):
		return errContainer
	case slices.ContainsFunc(edges, weighsMinusZero):
		return errors.New("a weight of -0.0 is below zero to some hosts")
	}
	return nil
}

func weighsMinusZero(v any) bool {
	edge, _ := v.(canonical.Object)
	weight, _ := edge["weight"].(float64)
	return weight == 0 && math.Signbit(weight)
}

// A fault is a node or an edge that G2 refuses by itself.
type fault struct {
	in      canonical.Object
	refusal *canonical.Refusal
}

// faultsAreSorted checks that steps 3, 4 and 8 of G2 each name the same fault
// whether or not the host sorts the graph first.
func faultsAreSorted(v any) error {
	graph, _ := v.(canonical.Object)
	var step3, step8 []fault
	for _, f := range faultsIn(graph, "nodes") {
		if strings.Contains(f.refusal.Code, "invalid_graph") {
			step3 = append(step3, f)
		} else {
			step8 = append(step8, f)
		}
	}
	step4 := faultsIn(graph, "edges")
	if firstStaysFirst(step3, "id") && firstStaysFirst(step8, "id") &&
		firstStaysFirst(step4, "from", "to", "kind", "provenance") && firstStaysFirst(step4, "from", "kind", "provenance", "sign", "to") {
		return nil
	}
	return errors.New("two faults in one step of G2 are not listed sorted")
}

// faultsIn puts each element of a list to the reference in a graph of its own.
func faultsIn(graph canonical.Object, list string) (faults []fault) {
	number, _ := graph["schema_version"].(json.Number)
	version, _ := number.Int64()
	elements, _ := graph[list].([]any)
	for _, element := range elements {
		object, isObject := element.(canonical.Object)
		alone := canonical.Object{"schema_version": number, "nodes": []any{}, "edges": []any{}}
		alone[list] = []any{element}
		_, err := connectome.EncodeUntyped(int(version), alone, connectome.SHA256)
		if refusal, ok := errors.AsType[*canonical.Refusal](err); ok && isObject && !strings.HasSuffix(refusal.Code, "dangling_edge") {
			faults = append(faults, fault{object, refusal})
		}
	}
	return faults
}

// firstStaysFirst reports whether the first fault sorts, by these members,
// before every fault that is named otherwise.
func firstStaysFirst(faults []fault, members ...string) bool {
	return !slices.ContainsFunc(faults, func(f fault) bool {
		first := faults[0]
		same := f.refusal.Code == first.refusal.Code && slices.Equal(f.refusal.Subject, first.refusal.Subject)
		return !same && !sortsBefore(first.in, f.in, members)
	})
}

// sortsBefore holds only if it does by UTF-8 and by UTF-16, before and after NFC.
func sortsBefore(a, b canonical.Object, members []string) bool {
	for _, member := range members {
		x, xIsString := a[member].(string)
		y, yIsString := b[member].(string)
		switch {
		case !xIsString || !yIsString:
			return false
		case !utf8.ValidString(x) || !utf8.ValidString(y):
			return x == "" // nothing else is sure to sort before whatever $bytes becomes
		case x != y:
			nx, ny := nfc.String(x), nfc.String(y)
			return max(cmp.Compare(x, y), canonical.Compare(x, y), cmp.Compare(nx, ny), canonical.Compare(nx, ny)) < 0
		}
	}
	return false
}
