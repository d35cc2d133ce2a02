package generate

import (
	"slices"

	"github.com/conform/conform/internal/nfc"
	"github.com/conform/conform/internal/suite/protocol"
	"github.com/conform/conform/internal/versions"
)

// The most bytes that a node and an edge with short ids take in a request.
const (
	nodeBytes = 75
	edgeBytes = 110
)

// The provenances, which also name the sides of a diff.
const (
	declared = "declared"
	observed = "observed"
)

var edgeEnds = []string{"from", "to"}

type graph struct{ nodes, edges []any }

func (g graph) tree(version int) object {
	return obj("schema_version", num(version), "nodes", g.nodes, "edges", g.edges)
}

func node(id any) object { return obj("id", id, "kind", "tool", "level", "mfa", "labels", object{}) }

func nodesOf(ids ...string) []any { return mapped(ids, func(id string) any { return node(id) }) }

// joined returns the nodes and the edges of some graphs, in their order.
func joined(graphs ...graph) (all graph) {
	for _, g := range graphs {
		all = graph{append(all.nodes, g.nodes...), append(all.edges, g.edges...)}
	}
	return all
}

func edge(from, to, kind, provenance, sign any) object {
	return obj("from", from, "to", to, "kind", kind, "provenance", provenance, "sign", sign)
}

// plainGraph returns nodes and edges that ascend, so that an index is the same
// before and after sorting. It has no edge of the kind supervise.
func plainGraph(nodes, edges int, provenance string) graph {
	ids := nameList(nodes)
	each := max(1, (edges+nodes-1)/nodes)
	return graph{
		listOf(nodes, func(i int) any { return node(ids[i]) }),
		listOf(edges, func(i int) any { return edge(ids[i/each], ids[i%each], "read", provenance, "deny") }),
	}
}

// side returns each side of a diff in turn. For encode_graph it is only a provenance.
func side(turn int) string { return cycle([]string{declared, observed}, turn) }

func otherSide(side string) string {
	if side == declared {
		return observed
	}
	return declared
}

// graphMember names the member of a request that holds the graph of a side.
func (p prober) graphMember(side string) string {
	if p.op == protocol.Diff {
		return side
	}
	return "graph"
}

// admit returns a request that depends on one graph's admission (G2).
func (p prober) admit(g graph, side string) request {
	switch {
	case p.op == protocol.EncodeGraph:
		return p.encodeGraph(g)
	case side == declared:
		return p.diff(g, plainGraph(2, 1, observed), object{})
	}
	return p.diff(plainGraph(2, 1, declared), g, object{})
}

// admitting cites a rule, and then the operation's rule for refusals.
func (p prober) admitting(rules string) prober {
	if p.op == protocol.Diff {
		return p.on(rules, "D6")
	}
	return p.on(rules, "G5")
}

// graphRule chooses between a rule of encode_graph and one of diff.
func (p prober) graphRule(ofGraph, ofDiff string) prober {
	if p.op == protocol.Diff {
		return p.on(ofDiff)
	}
	return p.on(ofGraph)
}

// A class is one of D2's, in the order in which a record has them.
type class int

const (
	changedSign class = iota
	inBoth
	onlyDeclared
	onlyObserved
	classCount
)

var classNames = []string{"changed_sign", "declared_and_observed", "declared_never_observed", "observed_but_undeclared"}

// A link is a label, and the class that it is meant for.
type link struct {
	from, to, kind string
	class          class
}

// linksAmong returns count links between ids, shared evenly among the classes.
// The first id is a hub, and loops and parallel edges occur. There are at most as
// many as the square of the number of ids.
func linksAmong(ids []string, count int) []link {
	var links []link
	seen := map[link]bool{}
	add := func(from, to, kind int) {
		l := link{from: cycle(ids, from), to: cycle(ids, to), kind: cycle(versions.EdgeKinds, kind)}
		if !seen[l] && len(links) < count {
			seen[l] = true
			l.class = class(len(links)+len(links)/4) % classCount
			links = append(links, l)
		}
	}
	for i := 0; len(links) < count; i++ {
		add(0, i, i/3)
		add(i, i*7+i/len(ids), i)
		if i%4 == 0 {
			add(i, i*7+i/len(ids), i+3)
		}
	}
	return links
}

// wire returns a request whose graphs have these ids and links, with every word
// and every pair of signs in turn. The observed graph spells its ids in NFC. An
// id that no link touches is on one side, the other, or both. For encode_graph
// the edges of both sides share one graph.
func (p prober) wire(ids []string, links []link) request {
	spell := nfc.String
	if p.op == protocol.EncodeGraph {
		spell = func(id string) string { return id }
	}
	var d, o graph
	inDeclared, inObserved := map[string]bool{}, map[string]bool{}
	pairs, used := signPairs(p.row()), [classCount]int{}
	for i, l := range links {
		signs := cycle(pairs[l.class], used[l.class])
		used[l.class]++
		if l.class != onlyObserved {
			d.edges = append(d.edges, edge(l.from, l.to, l.kind, declared, signs[0]))
			inDeclared[l.from], inDeclared[l.to] = true, true
		}
		if l.class != onlyDeclared {
			e := edge(spell(l.from), spell(l.to), l.kind, observed, signs[1])
			if i%5 == 4 {
				e = e.With("weight", num(i%3))
			}
			o.edges = append(o.edges, e)
			inObserved[l.from], inObserved[l.to] = true, true
		}
	}
	for i, id := range ids {
		n := obj("level", cycle(versions.Levels, i/2), "labels", object{}, "kind", cycle(p.row().NodeKinds, i), "id", id)
		if i%8 == 7 {
			n = n.With("labels", obj("b", num(i), "a", "e\u0301"))
		}
		untouched := !inDeclared[id] && !inObserved[id]
		if inDeclared[id] || untouched && i%3 != 0 || p.op == protocol.EncodeGraph {
			d.nodes = append(d.nodes, n)
		}
		if inObserved[id] || untouched && i%3 != 1 {
			o.nodes = append(o.nodes, n.With("id", spell(id)))
		}
	}
	if p.op == protocol.EncodeGraph {
		return p.encodeGraph(graph{d.nodes, slices.Concat(o.edges, d.edges)})
	}
	return p.diff(d, o, object{})
}

// signPairs returns the declared and observed signs that lead to each class.
func signPairs(row versions.Row) (pairs [classCount][][2]string) {
	for _, a := range row.Signs {
		for _, b := range row.Signs {
			c := inBoth
			if a != b && a != row.Abstain && b != row.Abstain {
				c = changedSign
			}
			pairs[c] = append(pairs[c], [2]string{a, b})
		}
		pairs[onlyDeclared] = append(pairs[onlyDeclared], [2]string{a, a})
	}
	pairs[onlyObserved] = pairs[onlyDeclared]
	return pairs
}

// askTexts writes texts that differ in NFC in each place that holds text. They take up to size bytes in a request.
func (p prober) askTexts(rule, label string, size int, texts func() []string) {
	p.askKeysAndValues(rule, label, size, texts)
	p.askIDs(rule, label, size, texts)
}

func (p prober) askKeysAndValues(rule, label string, size int, texts func() []string) {
	p.carrying(rule).upTo(2*size+leastRecord).ask(label+", as keys and values", func() request {
		o := keyed(texts())
		for i, m := range o {
			o[i].Value = m.Name
		}
		return p.carry(o)
	})
}

func (p prober) askIDs(rule, label string, size int, texts func() []string) {
	if p.op == protocol.EncodeValue {
		return
	}
	p.graphRule(rule+" G3", rule+" D1").upTo(4*size+leastRecord).ask(label+", as ids", func() request {
		ids := texts()
		return p.wire(ids, listOf((len(ids)+1)/2, func(i int) link {
			return link{ids[2*i], cycle(ids, 2*i+1), "read", class(i+int(onlyDeclared)) % classCount}
		}))
	})
}

// A graphFault is nodes and edges for which G2 or D6 refuses any plain graph that gains them.
type graphFault struct {
	name, needs, code string
	graph
}

func withNodes(nodes ...any) graph           { return graph{nodes: nodes} }
func withIDs(ids ...string) graph            { return graph{nodes: nodesOf(ids...)} }
func withLabels(id string, labels any) graph { return withNodes(node(id).With("labels", labels)) }
func withEdges(edges ...any) graph           { return graph{edges: edges} }
