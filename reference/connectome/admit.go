package connectome

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/conform/conform/internal/versions"
)

// A candidate is a graph before admission. If it came from untyped values,
// mistyped holds the places whose type a Graph has no way to get wrong.
type candidate struct {
	Graph
	mistyped map[place]bool
}

// An admitted graph has passed G2.
type admitted struct {
	versions.Row
	ids    []string // by node: as given, and in NFC once normalized
	labels [][]byte // by node: canonical bytes, once normalized
	edges  []link
}

// admit runs steps 1 to 7 of G2, which read ids as given.
func (c candidate) admit(version int) (*admitted, error) {
	row, known := versions.OfGraph(version)
	if !known || c.Version != version {
		must := fmt.Sprintf("the integer %d, the version in use", version)
		if !known {
			must = fmt.Sprintf("one of the integers %v", versions.Graphs())
		}
		return nil, &Refusal{Code: "invalid.schema_version", Pointer: "/schema_version", Reason: "the graph must be an object whose schema_version is " + must}
	}
	g := &admitted{Row: row}
	for _, step := range []func(*admitted) *Refusal{
		c.checkLists, c.checkNodes, c.checkEdges, c.numberNodes, c.checkDuplicateEdges, c.checkEndpoints,
	} {
		if r := step(g); r != nil {
			return nil, r
		}
	}
	return g, nil
}

// checkLists is step 2.
func (c candidate) checkLists(*admitted) *Refusal {
	for _, list := range []struct {
		name   string
		length int
	}{{"nodes", len(c.Nodes)}, {"edges", len(c.Edges)}} {
		for i := -1; i < list.length; i++ {
			if at := (place{list.name, i, ""}); c.mistyped[at] {
				return at.refuse("invalid."+list.name, list.name+" must be an array of objects")
			}
		}
	}
	return nil
}

// checkNodes is step 3.
func (c candidate) checkNodes(g *admitted) *Refusal {
	for i, n := range c.Nodes {
		at := func(member string) place { return place{"nodes", i, member} }
		switch {
		case c.mistyped[at("id")]:
			return at("id").invalid("a string")
		case !slices.Contains(g.NodeKinds, string(n.Kind)):
			return at("kind").unknownWord(string(n.Kind), g.NodeKinds)
		case !slices.Contains(versions.Levels, string(n.Level)):
			return at("level").unknownWord(string(n.Level), versions.Levels)
		case c.mistyped[at("labels")]:
			return at("labels").invalid("an object")
		}
	}
	return nil
}

// checkEdges is step 4. It turns each edge's words into numbers.
func (c candidate) checkEdges(g *admitted) *Refusal {
	g.edges = make([]link, len(c.Edges))
	for i := range c.Edges {
		e := &c.Edges[i]
		at := func(member string) place { return place{"edges", i, member} }
		kind := slices.Index(versions.EdgeKinds, string(e.Kind))
		provenance := slices.Index(versions.Provenances, string(e.Provenance))
		sign := slices.Index(g.Signs, string(e.Sign))
		switch {
		case c.mistyped[at("from")]:
			return at("from").invalid("a string")
		case c.mistyped[at("to")]:
			return at("to").invalid("a string")
		case kind < 0:
			return at("kind").unknownWord(string(e.Kind), versions.EdgeKinds)
		case provenance < 0:
			return at("provenance").unknownWord(string(e.Provenance), versions.Provenances)
		case !(e.Weight >= 0): // NaN too
			return at("weight").invalid("null or a number that is not below zero")
		case sign < 0:
			return at("sign").unknownWord(string(e.Sign), g.Signs)
		}
		g.edges[i] = link{given: int32(i), kind: uint8(kind), provenance: uint8(provenance), sign: uint8(sign)}
	}
	return nil
}

// numberNodes is step 5. It turns each edge's ends into node numbers; an end
// that is no node's id gets a number past the last node, for step 7.
func (c candidate) numberNodes(g *admitted) *Refusal {
	g.ids = make([]string, len(c.Nodes))
	for i, n := range c.Nodes {
		g.ids[i] = n.ID
	}
	numbers, twice := number(g.ids)
	if twice >= 0 {
		id := g.ids[twice]
		return place{"nodes", twice, "id"}.refuse("duplicate_node", fmt.Sprintf("two nodes have the id %.200q", id), id)
	}
	numberOf := func(id string) int32 {
		n, ok := numbers[id]
		if !ok {
			n = int32(len(g.ids))
			numbers[id], g.ids = n, append(g.ids, id)
		}
		return n
	}
	for i := range g.edges {
		g.edges[i].from, g.edges[i].to = numberOf(c.Edges[i].From), numberOf(c.Edges[i].To)
	}
	return nil
}

// number maps each id to its index. It also returns the index at which the
// least repeated id is repeated, or -1.
func number(ids []string) (numbers map[string]int32, twice int) {
	numbers, twice = make(map[string]int32, len(ids)), -1
	for i, id := range ids {
		if _, seen := numbers[id]; seen && (twice < 0 || id < ids[twice]) {
			twice = i
		}
		numbers[id] = int32(i)
	}
	return numbers, twice
}

// checkDuplicateEdges is step 6.
func (c candidate) checkDuplicateEdges(g *admitted) *Refusal {
	sortLinks(g.edges, len(g.ids))
	var repeats []link
	for i := 1; i < len(g.edges); i++ {
		if a, b := g.edges[i-1], g.edges[i]; compareLabels(a, b) == 0 && a.provenance == b.provenance {
			repeats = append(repeats, b)
		}
	}
	if repeats == nil {
		return nil
	}
	i := c.least(repeats)
	e := c.Edges[i]
	return place{"edges", i, ""}.refuse("duplicate_edge",
		fmt.Sprintf("the %s %s edge from %.200q to %.200q is listed twice", e.Provenance, e.Kind, e.From, e.To),
		e.From, e.To, string(e.Kind), string(e.Provenance))
}

// checkEndpoints is step 7.
func (c candidate) checkEndpoints(g *admitted) *Refusal {
	var dangling []link
	for _, l := range g.edges {
		if int(max(l.from, l.to)) >= len(c.Nodes) {
			dangling = append(dangling, l)
		}
	}
	if dangling == nil {
		return nil
	}
	i := c.least(dangling)
	member, id := "from", c.Edges[i].From
	if slices.Contains(g.ids[:len(c.Nodes)], id) {
		member, id = "to", c.Edges[i].To
	}
	return place{"edges", i, member}.refuse("dangling_edge", fmt.Sprintf("no node has the id %+.200q, spelled exactly so", id), id)
}

// least returns the given index of the edge whose (from, to, kind, provenance) is least.
func (c candidate) least(links []link) int {
	return int(slices.MinFunc(links, func(x, y link) int {
		a, b := c.Edges[x.given], c.Edges[y.given]
		return cmp.Or(strings.Compare(a.From, b.From), strings.Compare(a.To, b.To),
			cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Provenance, b.Provenance))
	}).given)
}
