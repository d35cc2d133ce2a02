package shrink

import (
	"slices"

	"github.com/conform/conform/internal/jsontree"
	"github.com/conform/conform/internal/nfc"
	"github.com/conform/conform/internal/suite/protocol"
)

// shrinkArguments shrinks a request whose inputs are values, graphs or options.
func (s *shrinker) shrinkArguments(op protocol.Op) {
	s.keep(s.best.Request.Without("algorithm"))
	s.keep(jsontree.MapStrings(s.best.Request, nfc.String).(jsontree.Object)) // both graphs then spell an id alike
	for _, member := range op.Members(protocol.OptionsInput) {
		s.keepAs(member)(jsontree.Obj("window", jsontree.Obj()))
	}
	// The lists go first, since they are most of a request.
	graphs := op.Members(protocol.GraphInput)
	slices.Reverse(graphs)
	s.dropUntouched(graphs)
	s.dropFromBoth("edges")
	for _, member := range graphs {
		graph := s.best.Request.Object(member)
		dropRuns(s.reducer, graph.Array("edges"), func(edges []any) bool { return s.keepAs(member)(graph.With("edges", edges)) })
	}
	s.dropUntouched(graphs)
	s.dropFromBoth("nodes")
	for _, member := range graphs {
		// A node that an edge names has to stay, so only the others are offered.
		graph := s.best.Request.Object(member)
		dropRuns(s.reducer, untouched(graph), func(kept []int) bool { return s.keepAs(member)(withNodes(graph, kept)) })
	}
	s.shrinkPrefixes(s.best.Request)
	for _, member := range append(graphs, op.Members(protocol.OptionsInput, protocol.ValueInput)...) {
		s.value(s.best.Request.Get(member), s.keepAs(member))
	}
	s.repeatedStrings(s.best.Request, func(v any) bool { return s.keep(v.(jsontree.Object)) })
}

// dropUntouched drops, all at once, the nodes that no edge names.
func (s *shrinker) dropUntouched(graphs []string) {
	for _, member := range graphs {
		if graph := s.best.Request.Object(member); len(untouched(graph)) > fewElements {
			s.keepAs(member)(withNodes(graph, nil))
		}
	}
}

// dropFromBoth drops the same edges or nodes from the two graphs of a large diff, so that those in both stay in both.
func (s *shrinker) dropFromBoth(list string) {
	declared, observed := s.best.Request.Object("declared"), s.best.Request.Object("observed")
	if min(len(declared.Array(list)), len(observed.Array(list))) <= fewElements {
		return
	}
	identities := func(graph jsontree.Object) (all []string) {
		for _, v := range graph.Array(list) {
			o, _ := v.(jsontree.Object)
			all = append(all, o.Text("id")+"\x00"+o.Text("from")+"\x00"+o.Text("to")+"\x00"+o.Text("kind"))
		}
		return all
	}
	pairs := pairEqual(identities(declared), identities(observed))
	keep := func(pairs []pair) bool {
		d, o := pairedOnly(pairs, declared.Array(list), observed.Array(list))
		return s.keep(s.best.Request.With("declared", declared.With(list, d)).With("observed", observed.With(list, o)))
	}
	// A bug at size is often one class's, and the classes are mixed in the lists, where no run would part them.
	sign := func(graph jsontree.Object, i int) string {
		edge, _ := graph.Array(list)[i].(jsontree.Object)
		return edge.Text("sign")
	}
	for _, isInClass := range []func(pair) bool{
		func(p pair) bool { return p[0] < 0 },
		func(p pair) bool { return p[1] < 0 },
		func(p pair) bool { return min(p[0], p[1]) >= 0 && sign(declared, p[0]) != sign(observed, p[1]) },
		func(p pair) bool { return min(p[0], p[1]) >= 0 && sign(declared, p[0]) == sign(observed, p[1]) },
	} {
		if rest := slices.DeleteFunc(slices.Clone(pairs), isInClass); keep(rest) {
			pairs = rest
		}
	}
	dropRuns(s.reducer, pairs, keep)
}

// untouched returns the indexes of the nodes that no edge names.
func untouched(graph jsontree.Object) (indexes []int) {
	ends := map[string]bool{}
	for _, e := range graph.Array("edges") {
		edge, _ := e.(jsontree.Object)
		ends[edge.Text("from")], ends[edge.Text("to")] = true, true
	}
	for i, n := range graph.Array("nodes") {
		if node, _ := n.(jsontree.Object); !ends[node.Text("id")] {
			indexes = append(indexes, i)
		}
	}
	return indexes
}

// withNodes returns the graph with only these of its untouched nodes, whose indexes ascend.
func withNodes(graph jsontree.Object, kept []int) jsontree.Object {
	offered, nodes := untouched(graph), []any{}
	for i, node := range graph.Array("nodes") {
		_, isOffered := slices.BinarySearch(offered, i)
		if _, isKept := slices.BinarySearch(kept, i); isKept || !isOffered {
			nodes = append(nodes, node)
		}
	}
	return graph.With("nodes", nodes)
}
