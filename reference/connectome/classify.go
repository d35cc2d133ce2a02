package connectome

import (
	"slices"

	"github.com/conform/conform/internal/versions"
	"github.com/conform/conform/reference/canonical"
)

// The classes of D2, in the order of their names.
const (
	changedSign = iota
	declaredAndObserved
	declaredNeverObserved
	observedButUndeclared
	classCount
)

// A comparison is the content of a record.
type comparison struct {
	versions.Row
	ids           []string // of both graphs, ascending
	classes       [classCount][]link
	observedSigns []uint8 // beside classes[changedSign], whose links hold the declared signs
	coverage      Coverage
}

func compare(declared, observed *admitted) *comparison {
	// D7: by UTF-16 code units. Equal NFC ids get one number, so equal labels
	// become equal links (D1).
	ids := slices.Concat(declared.ids, observed.ids)
	slices.SortFunc(ids, canonical.Compare)
	ids = slices.Compact(ids)
	declaredNodes, observedNodes := declared.sortBy(ids), observed.sortBy(ids)

	c := &comparison{Row: declared.Row, ids: ids, coverage: Coverage{
		DeclaredEdges:            len(declared.edges),
		ObservedEdges:            len(observed.edges),
		DeclaredNodes:            len(declaredNodes),
		ObservedNodes:            len(observedNodes),
		NodesInBoth:              len(declaredNodes) + len(observedNodes) - len(ids),
		DeclaredEndpointCovered:  countBetween(declared.edges, observedNodes, len(ids)),
		ObservedEndpointDeclared: countBetween(observed.edges, declaredNodes, len(ids)),
	}}
	c.classify(declared.edges, observed.edges)
	return c
}

// countBetween counts the edges that have both ends among the nodes.
func countBetween(edges []link, nodes []int32, ids int) int {
	among := make([]bool, ids)
	for _, node := range nodes {
		among[node] = true
	}
	count := 0
	for _, e := range edges {
		if among[e.from] && among[e.to] {
			count++
		}
	}
	return count
}

// classify merges two sorted lists of edges into the classes, which so stay sorted.
func (c *comparison) classify(declared, observed []link) {
	// Both lists are filtered in place: what is kept never overtakes what is read.
	onlyDeclared, onlyObserved := declared[:0], observed[:0]
	for len(declared) > 0 && len(observed) > 0 {
		switch d, o := declared[0], observed[0]; compareLabels(d, o) {
		case -1:
			onlyDeclared, declared = append(onlyDeclared, d), declared[1:]
		case +1:
			onlyObserved, observed = append(onlyObserved, o), observed[1:]
		default:
			c.addShared(d, o)
			declared, observed = declared[1:], observed[1:]
		}
	}
	c.classes[declaredNeverObserved] = append(onlyDeclared, declared...)
	c.classes[observedButUndeclared] = append(onlyObserved, observed...)
}

// addShared classifies a label that is in both graphs, by its signs (D2, D3).
func (c *comparison) addShared(d, o link) {
	c.coverage.DeclaredAndObserved++
	class := declaredAndObserved
	switch {
	case d.sign == o.sign:
	case c.Signs[o.sign] == c.Abstain:
		c.coverage.DeclaredSignOnly++
	case c.Signs[d.sign] == c.Abstain:
		c.coverage.ObservedSignOnly++
	default:
		class = changedSign
		c.observedSigns = append(c.observedSigns, o.sign)
	}
	c.classes[class] = append(c.classes[class], d)
}

// entries spells the classes out for the caller.
func (c *comparison) entries() Classes {
	var all [classCount][]Entry
	for class, links := range c.classes {
		all[class] = make([]Entry, len(links))
		for i, l := range links {
			e := &all[class][i]
			e.From, e.To, e.Kind = c.ids[l.from], c.ids[l.to], EdgeKind(versions.EdgeKinds[l.kind])
			if class == changedSign {
				e.DeclaredSign, e.ObservedSign = Sign(c.Signs[l.sign]), Sign(c.Signs[c.observedSigns[i]])
			}
		}
	}
	return Classes{all[changedSign], all[declaredAndObserved], all[declaredNeverObserved], all[observedButUndeclared]}
}
