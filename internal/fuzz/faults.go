package fuzz

import (
	"slices"
	"strings"

	"github.com/conform/conform/internal/jsontree"
	"github.com/conform/conform/internal/protocol"
	"github.com/conform/conform/internal/versions"
)

var (
	newest = versions.Rows[len(versions.Rows)-1]
	// allSigns are those of any version.
	allSigns = append(slices.Clone(newest.Signs), versions.Rows[0].Abstain)
	// vocabulary is every word of G1 and H2.
	vocabulary      = slices.Concat(allSigns, newest.NodeKinds, versions.Levels, versions.EdgeKinds, versions.Provenances, versions.Algorithms)
	otherAlgorithms = []string{"", "SHA256", "Sha384", "sha-256", "sha256 ", "sha1", "md5", "sha224", "sha512_256", "sha3_256", "blake2b", "constructor"}
)

// plantFaults leaves about half of the requests alone, and gives the others one fault or two.
func (g *generator) plantFaults(request protocol.Request) protocol.Request {
	if g.oneIn(25) { // H2 pairs this fault with no other
		if g.claims.Has(protocol.Untyped) && g.oneIn(2) {
			return request.With("algorithm", pick(g, otherAlgorithms...))
		}
		return request.With("algorithm", pick(g, versions.Algorithms...))
	}
	members := []string{"graph"}
	if request.Text("op") == protocol.Diff {
		members = []string{"declared", "declared", "observed", "observed", "options"}
	}
	member, fault := pick(g, members...), pick(g, graphFaults...)
	for range pick(g, 0, 0, 0, 0, 0, 1, 1, 2, 2) {
		switch object, isObject := request.Get(member).(jsontree.Object); {
		case !isObject:
		case g.oneIn(40) && g.claims.Has(protocol.Untyped):
			request = request.With(member, g.mistyped())
		case member == "options":
			request = request.With(member, g.badOptions(object))
		default:
			request = request.With(member, fault(g, object))
		}
		// The same fault again asks which of the two is named.
		member, fault = pick(g, member, pick(g, members...)), pick(g, fault, pick(g, graphFaults...), pick(g, graphFaults...))
	}
	return request
}

func (g *generator) badOptions(options jsontree.Object) any {
	switch {
	case g.oneIn(4):
		return options.Without("window")
	case g.oneIn(3):
		return shuffled(g, options.With(pick(g, "algorithm", "Window", "", "windows"), g.anyType()))
	case g.oneIn(3) && g.claims.Has(protocol.Untyped):
		return options.With("window", g.mistyped())
	}
	return options.With("window", g.spoil(options.Object("window")))
}

// graphFaults has an entry or more for each step of G2.
var graphFaults = []func(*generator, jsontree.Object) jsontree.Object{
	(*generator).badVersion, (*generator).badList, (*generator).badNode, (*generator).badNode, (*generator).badEdge, (*generator).badEdge,
	(*generator).repeatNode, (*generator).repeatEdge, (*generator).dangle, (*generator).badLabels, (*generator).badLabels,
	(*generator).badID, (*generator).twinNodes,
}

func (g *generator) inList(graph jsontree.Object, list string, change func(jsontree.Object) any) jsontree.Object {
	if elements := graph.Array(list); len(elements) > 0 {
		return graph.With(list, g.changeElement(elements, change))
	}
	return graph
}

// addChanged adds to a list a changed copy of one of its elements.
func (g *generator) addChanged(graph jsontree.Object, list string, change func(jsontree.Object) any) jsontree.Object {
	elements := graph.Array(list)
	if len(elements) == 0 {
		return graph
	}
	return graph.With(list, inserted(g, elements, g.changeElement([]any{pick(g, elements...)}, change)[0]))
}

func (g *generator) badVersion(graph jsontree.Object) jsontree.Object {
	if version, _ := graph.Int("schema_version"); g.claims.Has(protocol.Untyped) && g.oneIn(2) {
		return pick(g, g.mistype(graph, "schema_version"), graph.With("schema_version", string(jsontree.Int(version))))
	}
	return graph.With("schema_version", jsontree.Int(g.below(6)))
}

func (g *generator) badList(graph jsontree.Object) jsontree.Object {
	list := pick(g, "nodes", "edges")
	switch {
	case !g.claims.Has(protocol.Untyped):
		return g.dangle(graph)
	case g.oneIn(2):
		return g.mistype(graph, list)
	}
	return graph.With(list, inserted(g, graph.Array(list), g.mistyped()))
}

// mistype drops a member, gives it another type, or misspells it.
func (g *generator) mistype(object jsontree.Object, member string) jsontree.Object {
	switch word, isString := object.Get(member).(string); {
	case g.oneIn(4):
		return object.Without(member)
	case isString && g.oneIn(2):
		return object.With(member, g.misspell(word))
	case isString && g.oneIn(4):
		return object.With(member, []any{word})
	}
	return object.With(member, g.mistyped())
}

func (g *generator) misspell(word string) string {
	return pick(g, strings.Map(swapCase, word), g.relative(word), g.word(), "", pick(g, vocabulary...), pick(g, vocabulary...))
}

func (g *generator) badNode(graph jsontree.Object) jsontree.Object {
	return g.inList(graph, "nodes", func(node jsontree.Object) any {
		if !g.claims.Has(protocol.Untyped) || g.oneIn(6) {
			return node.With("kind", newest.NodeKinds[len(newest.NodeKinds)-1])
		}
		for range 1 + g.below(2) {
			node = g.mistype(node, pick(g, nodeMembers...))
		}
		return node
	})
}

func (g *generator) badEdge(graph jsontree.Object) jsontree.Object {
	return g.inList(graph, "edges", func(edge jsontree.Object) any {
		for range 1 + g.below(2) {
			switch {
			case g.claims.Has(protocol.Untyped) && g.oneIn(2):
				edge = g.mistype(edge, pick(g, pick(g, edgeMembers...), pick(g, edgeMembers...), "weight"))
			case g.oneIn(3):
				edge = edge.With("weight", g.weight("-"))
			case g.oneIn(2):
				edge = edge.With("provenance", pick(g, versions.Provenances...))
			default:
				edge = edge.With("sign", pick(g, "unknown", "unset", "ungoverned"))
			}
		}
		return edge
	})
}

func (g *generator) repeatNode(graph jsontree.Object) jsontree.Object {
	return g.addChanged(graph, "nodes", func(node jsontree.Object) any {
		return pick(g, node, node.With("kind", "tool").With("labels", jsontree.Obj()))
	})
}

func (g *generator) repeatEdge(graph jsontree.Object) jsontree.Object {
	return g.addChanged(graph, "edges", func(edge jsontree.Object) any {
		return pick(g, edge, edge.With("sign", pick(g, "allow", "deny")), edge.With("weight", g.weight("")))
	})
}

func (g *generator) dangle(graph jsontree.Object) jsontree.Object {
	if nodes := graph.Array("nodes"); len(nodes) > 0 && g.oneIn(3) {
		return graph.With("nodes", without(nodes, g.below(len(nodes))))
	}
	return g.inList(graph, "edges", func(edge jsontree.Object) any {
		for _, end := range pick(g, []string{"from"}, []string{"to"}, []string{"from", "to"}) {
			edge = edge.With(end, pick(g, decomposed(edge.Text(end)), g.relative(edge.Text(end)), g.word()))
		}
		return edge
	})
}

func (g *generator) badLabels(graph jsontree.Object) jsontree.Object {
	return g.inList(graph, "nodes", func(node jsontree.Object) any {
		labels := g.spoil(node.Object("labels"))
		if g.oneIn(2) {
			labels = g.spoil(labels)
		}
		return node.With("labels", labels)
	})
}

func (g *generator) badID(graph jsontree.Object) jsontree.Object {
	if !g.claims.Has(protocol.Bytes) {
		return g.twinNodes(graph)
	}
	return g.addChanged(graph, pick(g, "nodes", "nodes", "edges"), func(element jsontree.Object) any {
		if element.Get("from") != nil {
			return element.With(pick(g, "from", "to"), protocol.Text(g.illFormed))
		}
		return element.With("id", protocol.Text(g.illFormed))
	})
}

func (g *generator) twinNodes(graph jsontree.Object) jsontree.Object {
	a, b := g.twins(g.shortText())
	for _, id := range []string{a, b} {
		graph = graph.With("nodes", inserted(g, graph.Array("nodes"), any(g.node(versions.Rows[0], id, 4))))
	}
	return graph
}
