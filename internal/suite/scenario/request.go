package scenario

import (
	"fmt"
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

func setVersion(w *world, s step) error {
	w.version, _ = strconv.Atoi(s.args[0])
	if _, known := versions.OfGraph(w.version); !known {
		return mistakef("the version is none of %v", versions.Graphs())
	}
	return nil
}

func setAlgorithm(w *world, s step) error {
	w.algorithm = new(s.arg(0))
	return nil
}

func setWindow(w *world, s step) error {
	window, err := s.value(0)
	w.options = jsontree.Obj("window", window)
	return err
}

func dropWindow(w *world, _ step) error {
	w.options = jsontree.Object{}
	return nil
}

func setOptions(w *world, s step) (err error) {
	w.options, err = s.value(0)
	return err
}

// askForGraphs sends a request that has a version, and perhaps an algorithm.
func (w *world) askForGraphs(op string, members jsontree.Object) error {
	request := append(jsontree.Obj("op", op, "schema_version", jsontree.Int(w.version)), members...)
	if w.algorithm != nil {
		request = request.With("algorithm", *w.algorithm)
	}
	return w.ask(request)
}

func diff(w *world, s step) error {
	declared, observed, options := w.declared.tree(w.version), w.observed.tree(w.version), w.options
	if s.args[0] != "" {
		declared, observed, options = reverseGraph(declared), reverseGraph(observed), reverseMembers(options)
	}
	return w.askForGraphs(protocol.Diff, jsontree.Obj("declared", declared, "observed", observed, "options", options))
}

func encodeGraph(w *world, s step) error {
	g := &graph{}
	for _, side := range w.sides(s.args[0]) {
		g = g.union(side.graph)
	}
	tree := g.tree(w.version)
	if s.args[1] != "" {
		tree = reverseGraph(tree)
	}
	return w.askForGraphs(protocol.EncodeGraph, jsontree.Obj("graph", tree))
}

// encodeEnvelope hands the target its own envelope, which is a valid graph.
func encodeEnvelope(w *world, _ step) error {
	envelope, err := w.output(0, protocol.EncodeGraph)
	if err != nil {
		return err
	}
	members := jsontree.Obj("graph", tagNumbers(envelope.object))
	// A target is never sent more than the first request showed that it can take.
	request := envelope.Request.With("graph", members.Get("graph"))
	if checkRequest(request) != nil || len(derivedNeeds(envelope.Request).Lacks(derivedNeeds(request))) > 0 {
		return fmt.Errorf("expected an envelope of the values that were sent, got %s", show(envelope.Got.Bytes))
	}
	return w.askForGraphs(protocol.EncodeGraph, members)
}

func encodeWindow(w *world, _ step) error {
	options, _ := w.options.(jsontree.Object)
	window, has := options.Lookup("window")
	if !has {
		return mistakef("there is no window to encode")
	}
	return w.ask(jsontree.Obj("op", protocol.EncodeValue, "value", window))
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
