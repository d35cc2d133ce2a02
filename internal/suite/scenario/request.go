package scenario

import (
	"slices"
	"strconv"

	"github.com/conform/conform/internal/jsontree"
	"github.com/conform/conform/internal/suite/protocol"
	"github.com/conform/conform/internal/versions"
)

var requestSteps = []*definition{
	define(arranges, `the graphs are of version (\d+)`, setVersion),
	define(arranges, `the algorithm is STRING`, setAlgorithm),
	define(arranges, `the window is ([^a-z].*|null|true|false)`, setWindow),
	define(arranges, `there is no window`, dropWindow),
	define(arranges, `the options are (.+)`, setOptions),
	define(asks, `the graphs are diffed(?: again)?(, with everything listed in reverse)?`, diff),
	define(asks, `(the declared graph is encoded|the observed graph is encoded|the declared and observed graphs are encoded as one)(?: again)?(, with everything listed in reverse)?`, encodeGraph),
	define(asks, `the envelope is read back and encoded`, encodeEnvelope),
	define(asks, `the window is encoded on its own`, encodeWindow),
}

func setVersion(w *world, s step) {
	w.version, _ = strconv.Atoi(s.args[0])
	if _, known := versions.OfGraph(w.version); !known {
		mistakef("the version is none of %v", versions.Graphs())
	}
}

func setAlgorithm(w *world, s step) { w.algorithm = new(s.arg(0)) }
func setWindow(w *world, s step)    { w.options = jsontree.Obj("window", s.value(0)) }
func dropWindow(w *world, _ step)   { w.options = jsontree.Object{} }
func setOptions(w *world, s step)   { w.options = s.value(0) }

// askForGraphs sends a request that has a version, and perhaps an algorithm.
func (w *world) askForGraphs(op string, members jsontree.Object) {
	request := append(jsontree.Obj("op", op, "schema_version", jsontree.Int(w.version)), members...)
	if w.algorithm != nil {
		request = request.With("algorithm", *w.algorithm)
	}
	w.ask(request)
}

func diff(w *world, s step) {
	declared, observed, options := w.declared.tree(w.version), w.observed.tree(w.version), w.options
	if s.args[0] != "" {
		declared, observed, options = reverseGraph(declared), reverseGraph(observed), reverseMembers(options)
	}
	w.askForGraphs(protocol.Diff, jsontree.Obj("declared", declared, "observed", observed, "options", options))
}

func encodeGraph(w *world, s step) {
	g := &graph{}
	for _, side := range w.sides(s.args[0]) {
		g = g.union(side.graph)
	}
	tree := g.tree(w.version)
	if s.args[1] != "" {
		tree = reverseGraph(tree)
	}
	w.askForGraphs(protocol.EncodeGraph, jsontree.Obj("graph", tree))
}

// encodeEnvelope hands the target its own envelope, which is a valid graph.
func encodeEnvelope(w *world, _ step) {
	envelope := w.output(0, protocol.EncodeGraph)
	members := jsontree.Obj("graph", tagNumbers(envelope.object))
	// A target is never sent more than the first request showed that it can take.
	request := envelope.Request.With("graph", members.Get("graph"))
	if checkRequest(request) != nil || len(derivedNeeds(envelope.Request).Lacks(derivedNeeds(request))) > 0 {
		failf("expected an envelope of the values that were sent, got %s", show(envelope.Got.Bytes))
	}
	w.askForGraphs(protocol.EncodeGraph, members)
}

func encodeWindow(w *world, _ step) {
	options, _ := w.options.(jsontree.Object)
	window, has := options.Lookup("window")
	if !has {
		mistakef("there is no window to encode")
	}
	w.ask(jsontree.Obj("op", protocol.EncodeValue, "value", window))
}

// reverseGraph reverses all that has no order: nodes, edges and members.
func reverseGraph(g jsontree.Object) jsontree.Object {
	g = reverseMembers(g).(jsontree.Object)
	slices.Reverse(g.Array("nodes"))
	slices.Reverse(g.Array("edges"))
	return g
}

// reverseMembers returns a copy of v with each object's members in reverse.
func reverseMembers(v any) any {
	switch v := v.(type) {
	case []any:
		array := make([]any, len(v))
		for i, element := range v {
			array[i] = reverseMembers(element)
		}
		return array
	case jsontree.Object:
		object := make(jsontree.Object, 0, len(v))
		for _, m := range slices.Backward(v) {
			object = append(object, jsontree.Member{Name: m.Name, Value: reverseMembers(m.Value)})
		}
		return object
	}
	return v
}
