package scenario

import (
	"slices"
	"strings"

	"github.com/conform/conform/internal/jsontree"
	"github.com/conform/conform/internal/suite/protocol"
	"github.com/conform/conform/internal/versions"
)

var graphSteps = []*definition{
	define(arranges, `STRING is (declared|observed|declared and observed) to (invoke|read|message|supervise) STRING( with the sign STRING)?`, addEdge),
	define(arranges, `GRAPH has the (server|tool|resource|resource_template|prompt|process|module)(?:e?s)? STRINGS`, eachGraph(addNodes)),
	define(arranges, `GRAPH lacks the node STRING`, eachGraph(removeNode)),
	define(arranges, `GRAPH lists the node STRING twice`, eachGraph(repeatNode)),
	define(arranges, `GRAPH gives its WORD as (.+)`, eachGraph(setGraphMember)),
	define(arranges, `in GRAPH, the node STRING has (?:the WORD (.+)|no WORD)`, eachGraph(setNodeMember)),
	define(arranges, `in GRAPH, the last edge has (?:the WORD (.+)|no WORD)`, eachGraph(setEdgeMember)),
	define(arranges, `the graphs change places`, swapGraphs),
}

// A graph is what the steps have said of one side. Its objects are replaced,
// never changed, since recorded requests share them.
type graph struct {
	ids          []string // what the steps call each node
	nodes, edges []jsontree.Object
	members      jsontree.Object // these override the graph's own
}

// abstains stands for the abstaining sign until the version is known (H1).
type abstains struct{}

// tree returns the graph as a request carries it.
func (g *graph) tree(version int) jsontree.Object {
	row, _ := versions.OfGraph(version)
	nodes, edges := []any{}, []any{}
	for _, node := range g.nodes {
		nodes = append(nodes, node)
	}
	for _, edge := range g.edges {
		if _, unsigned := edge.Get("sign").(abstains); unsigned {
			edge = edge.With("sign", row.Abstain)
		}
		edges = append(edges, edge)
	}
	tree := jsontree.Obj("schema_version", jsontree.Int(version), "nodes", nodes, "edges", edges)
	for _, m := range g.members {
		tree = tree.With(m.Name, m.Value)
	}
	return tree
}

func (g *graph) add(id string, node jsontree.Object) {
	g.ids, g.nodes = append(g.ids, id), append(g.nodes, node)
}

// union returns a graph of all that g has, and what only other has.
func (g *graph) union(other *graph) *graph {
	u := &graph{slices.Clone(g.ids), slices.Clone(g.nodes), slices.Concat(g.edges, other.edges), slices.Concat(g.members, other.members)}
	for i, id := range other.ids {
		if !slices.Contains(g.ids, id) {
			u.add(id, other.nodes[i])
		}
	}
	return u
}

// ensure returns the index of a node, which it adds as a tool if it is new.
func (g *graph) ensure(id string) int {
	if i := slices.Index(g.ids, id); i >= 0 {
		return i
	}
	g.add(id, jsontree.Obj("id", protocol.Text(id), "kind", "tool", "level", "server", "labels", jsontree.Object{}))
	return len(g.nodes) - 1
}

func (g *graph) find(id string) int {
	i := slices.Index(g.ids, id)
	if i < 0 {
		mistakef(`no earlier step gave this graph the node "%s"`, show(id))
	}
	return i
}

// A side is one of the two graphs, and the provenance of its edges.
type side struct {
	*graph
	provenance string
}

// sides returns the graphs that a phrase speaks of.
func (w *world) sides(phrase string) []side {
	both := []side{{&w.declared, "declared"}, {&w.observed, "observed"}}
	return slices.DeleteFunc(both, func(s side) bool { return phrase != "each graph" && !strings.Contains(phrase, s.provenance) })
}

// eachGraph applies a change to the graphs that the step's first argument names.
func eachGraph(change func(*graph, step)) func(*world, step) {
	return func(w *world, s step) {
		for _, side := range w.sides(s.args[0]) {
			change(side.graph, s)
		}
	}
}

func addEdge(w *world, s step) {
	from, kind, to := s.arg(0), s.arg(2), s.arg(3)
	var sign any = abstains{}
	if s.args[4] != "" {
		sign = protocol.Text(s.arg(5))
	}
	for _, side := range w.sides(s.args[1]) {
		side.ensure(from)
		side.ensure(to)
		side.edges = append(side.edges, jsontree.Obj("from", protocol.Text(from), "to", protocol.Text(to), "kind", kind, "provenance", side.provenance, "sign", sign))
	}
}

func addNodes(g *graph, s step) {
	for _, id := range s.list(2) {
		i := g.ensure(id)
		g.nodes[i] = g.nodes[i].With("kind", s.arg(1))
	}
}

func removeNode(g *graph, s step) {
	i := g.find(s.arg(1))
	g.ids, g.nodes = slices.Delete(g.ids, i, i+1), slices.Delete(g.nodes, i, i+1)
}

func repeatNode(g *graph, s step) {
	i := g.ensure(s.arg(1))
	g.add(g.ids[i], g.nodes[i])
}

func setGraphMember(g *graph, s step) { g.members = g.members.With(s.arg(1), s.value(2)) }

func setNodeMember(g *graph, s step) { setMember(&g.nodes[g.find(s.arg(1))], s, 2) }

func setEdgeMember(g *graph, s step) {
	if len(g.edges) == 0 {
		mistakef("no earlier step gave this graph an edge")
	}
	setMember(&g.edges[len(g.edges)-1], s, 1)
}

// setMember applies "the NAME VALUE" or "no NAME", whose three groups start at first.
func setMember(object *jsontree.Object, s step, first int) {
	switch absent := s.arg(first + 2); {
	case absent == "":
		*object = object.With(s.arg(first), s.value(first+1))
	case slices.Contains(object.Names(), absent):
		*object = object.Without(absent)
	default:
		mistakef("there is no member %.80q to leave out", absent)
	}
}

// swapGraphs declares what was observed, and observes what was declared.
func swapGraphs(w *world, _ step) {
	w.declared, w.observed = w.observed, w.declared
	for _, side := range w.sides("each graph") {
		for i, edge := range side.edges {
			side.edges[i] = edge.With("provenance", side.provenance)
		}
	}
}
