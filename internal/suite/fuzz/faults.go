package fuzz

import (
	"slices"
	"strings"

	"github.com/conform/conform/internal/jsontree"
	"github.com/conform/conform/internal/suite/protocol"
	"github.com/conform/conform/internal/versions"
)

var (
	newest = versions.Rows[len(versions.Rows)-1]
	// allSigns are those of any version.
	allSigns = append(slices.Clone(newest.Signs), versions.Rows[0].Abstain)
	// vocabulary is every word of G1 and H2.
	vocabulary      = slices.Concat(allSigns, newest.NodeKinds, versions.Levels, versions.EdgeKinds, versions.Provenances, versions.Algorithms)
	otherAlgorithms = []string{"", "Sha384", "sha-256", "sha256 ", "sha1", "md5", "sha224", "sha512_256", "sha3_256", "blake2b", "constructor"}
)

// perhapsFaulty leaves about half of the requests as they are made, and gives the others one fault or two.
func (g *generator) perhapsFaulty(valid func(version int) protocol.Request) protocol.Request {
	version := pick(g, g.claims.Versions...)
	switch {
	case g.oneIn(2):
		return valid(version)
	case g.oneIn(8): // H2 pairs this fault with no other
		g.large = 0
		if g.claims.Has(protocol.Untyped) && !g.oneIn(3) {
			return valid(version).With("algorithm", g.badAlgorithm())
		}
		return valid(version).With("algorithm", pick(g, g.claims.Digests()...))
	case !g.oneIn(4):
		g.large = 0
	}
	// A fault may find no edge to spoil, or be none in this version.
	for fault, tries := pick(g, graphFaults...), 1; ; tries++ {
		request := g.plant(valid(version), fault)
		if g.below(5) < 2 {
			request = g.plant(request, pick(g, graphFaults...))
		}
		if tries == 3 || written(request) == "" {
			return request
		}
	}
}

// plant spoils one argument of a request.
func (g *generator) plant(request protocol.Request, fault rewriting) protocol.Request {
	member := "graph"
	if request.Text("op") == protocol.Diff {
		member = pick(g, "declared", "declared", "observed", "observed", "options")
	}
	object, isObject := request.Get(member).(jsontree.Object)
	switch {
	case !isObject:
		return request
	case g.oneIn(30) && g.claims.Has(protocol.Untyped):
		return request.With(member, g.mistyped())
	case member == "options":
		return request.With(member, g.badOptions(object))
	}
	// The same fault again asks which of them is named.
	for range pick(g, 1, 1, 1, 2, 3) {
		object = fault(g, object)
	}
	return request.With(member, object)
}

func (g *generator) badAlgorithm() string {
	return pick(g, pick(g, otherAlgorithms...), pick(g, otherAlgorithms...), strings.ToUpper(pick(g, versions.Algorithms...)), g.relative(pick(g, versions.Algorithms...)))
}

func (g *generator) badOptions(options jsontree.Object) any {
	switch {
	case g.oneIn(4) && !g.asIs:
		return options.Without("window")
	case g.oneIn(3) && !g.asIs:
		return shuffled(g, options.With(pick(g, "algorithm", "Window", "", "windows"), g.anyType()))
	case g.oneIn(2) && g.claims.Has(protocol.Untyped):
		return options.With("window", pick(g, nil, g.mistyped(), g.confusion(options.Get("window"))))
	}
	return options.With("window", g.spoil(options.Object("window")))
}

// graphFaults has an entry or more for each step of G2 and D6.
var graphFaults = []rewriting{
	(*generator).badVersion, (*generator).badList, (*generator).badNode, (*generator).badNode, (*generator).badEdge, (*generator).badEdge,
	(*generator).repeatNode, (*generator).repeatNode, (*generator).repeatEdge, (*generator).dangle, (*generator).dangle,
	(*generator).badLabels, (*generator).badLabels,
	(*generator).badLabels, (*generator).badID, (*generator).nodesEqualInNFC, (*generator).otherProvenance,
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
		if g.claims.Has(protocol.Float) && g.oneIn(4) {
			return graph.With("schema_version", jsontree.Obj("$float", string(jsontree.Int(version))+".0"))
		}
		return g.mistype(graph, "schema_version")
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
	case g.oneIn(2):
		return object.With(member, g.confusion(object.Get(member)))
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
				if member := pick(g, edgeMembers...); g.oneIn(3) { // most edges have no weight to mistype
					edge = edge.With("weight", g.confusion(jsontree.Int(g.below(2))))
				} else {
					edge = g.mistype(edge, member)
				}
			case g.oneIn(2):
				edge = edge.With("weight", g.weight("-"))
			default:
				edge = edge.With("sign", pick(g, "unknown", "unset", "ungoverned"))
			}
		}
		return edge
	})
}

// otherProvenance is a fault in a diff (D6), and in an envelope if it repeats an edge.
func (g *generator) otherProvenance(graph jsontree.Object) jsontree.Object {
	return pick(g, g.inList, g.addChanged)(graph, "edges", func(edge jsontree.Object) any {
		if edge.Text("provenance") == "declared" {
			return edge.With("provenance", "observed")
		}
		return edge.With("provenance", "declared")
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
	if a, b := g.twoSpellings(g.shortText()); g.oneIn(3) { // an end that is spelled otherwise than its node
		graph = graph.With("nodes", inserted(g, graph.Array("nodes"), any(g.node(versions.Rows[0], a, 4))))
		return g.inList(graph, "edges", func(edge jsontree.Object) any { return edge.With(pick(g, "from", "to"), b) })
	}
	return g.inList(graph, "edges", func(edge jsontree.Object) any {
		for _, end := range pick(g, []string{"from"}, []string{"to"}, []string{"from", "to"}) {
			edge = edge.With(end, pick(g, g.shortText(), g.relative(edge.Text(end)), g.word()))
		}
		return edge
	})
}

func (g *generator) badLabels(graph jsontree.Object) jsontree.Object {
	return g.inList(graph, "nodes", func(node jsontree.Object) any {
		if g.oneIn(3) {
			return node.With("labels", g.spoil(node.Object("labels")))
		}
		// Step 8 ranks the faults of one node by their keys.
		labels, value := jsontree.Obj(), pick(g, g.valueWithoutBytes, g.scalar, g.scalar)
		for _, name := range g.names(g.below(4)) {
			labels = labels.With(name, value())
		}
		if g.claims.Has(protocol.Map) && g.oneIn(5) {
			return node.With("labels", mapOf(labels.With(g.shortText(), g.valueWithoutBytes()), g.textOrAtom))
		}
		return node.With("labels", g.badKeys(labels))
	})
}

func (g *generator) badID(graph jsontree.Object) jsontree.Object {
	if !g.claims.Has(protocol.Bytes) {
		return g.nodesEqualInNFC(graph)
	}
	return g.addChanged(graph, pick(g, "nodes", "nodes", "edges"), func(element jsontree.Object) any {
		if element.Get("from") != nil {
			return element.With(pick(g, "from", "to"), protocol.Text(g.illFormed))
		}
		return element.With("id", protocol.Text(g.illFormed))
	})
}

func (g *generator) nodesEqualInNFC(graph jsontree.Object) jsontree.Object {
	a, b := g.twoSpellings(g.shortText())
	for _, id := range []string{a, b} {
		graph = graph.With("nodes", inserted(g, graph.Array("nodes"), any(g.node(versions.Rows[0], id, 4))))
	}
	return graph
}
