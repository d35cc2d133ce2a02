package shrink

import (
	"slices"

	"github.com/conform/conform/internal/jsontree"
	"github.com/conform/conform/internal/nfc"
)

// shrinkArguments shrinks a request for one of the ops that write bytes.
func (s *shrinker) shrinkArguments() {
	s.keep(s.best.Request.Without("algorithm"))
	s.keep(renamed(s.best.Request, nfc.String).(jsontree.Object)) // both graphs then spell an id alike
	s.keepAs("options")(jsontree.Obj("window", jsontree.Obj()))
	// The lists go first, since they are most of a request.
	graphs := []string{"observed", "declared", "graph"}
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
	for _, member := range append(graphs, "options", "value") {
		if v, has := s.best.Request.Lookup(member); has {
			s.value(v, s.keepAs(member))
		}
	}
	op := s.best.Request.Get("op")
	s.linked(s.best.Request.Without("op"), func(v any) bool { return s.keep(append(jsontree.Obj("op", op), v.(jsontree.Object)...)) })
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
	identity := func(v any) string {
		o, _ := v.(jsontree.Object)
		return o.Text("id") + "\x00" + o.Text("from") + "\x00" + o.Text("to") + "\x00" + o.Text("kind")
	}
	pairs := pairEqual(mapped(declared.Array(list), identity), mapped(observed.Array(list), identity))
	keep := func(pairs []pair) bool {
		d, o := pairedOnly(pairs, declared.Array(list), observed.Array(list))
		return s.keep(s.best.Request.With("declared", declared.With(list, d)).With("observed", observed.With(list, o)))
	}
	// A bug at size is often one class's, and the classes are mixed in the lists, where no run would part them.
	class := func(p pair) int {
		if p[0] < 0 || p[1] < 0 {
			return min(p[0], 0) + 1
		}
		d, _ := declared.Array(list)[p[0]].(jsontree.Object)
		o, _ := observed.Array(list)[p[1]].(jsontree.Object)
		if d.Text("sign") != o.Text("sign") {
			return 2
		}
		return 3
	}
	for dropped := range 4 {
		if rest := slices.DeleteFunc(slices.Clone(pairs), func(p pair) bool { return class(p) == dropped }); len(rest) < len(pairs) && keep(rest) {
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

func mapped[T any](list []T, f func(T) string) []string {
	texts := make([]string, len(list))
	for i, element := range list {
		texts[i] = f(element)
	}
	return texts
}
