package connectome

import (
	"cmp"
	"fmt"
	"hash/maphash"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/conform/conform/internal/nfc"
	"github.com/conform/conform/internal/versions"
)

// This file is G2, admission, with a function for each step. A step only checks:
// it changes nothing, and hands nothing on to the next.

// A candidate is a graph before admission. JSON can have a number for an id, or a
// string for a list, and a Graph cannot. So untyped.go notes such places in mistyped.
type candidate struct {
	Graph
	mistyped map[place]bool
}

// checkStructure runs steps 1 to 7, which read ids as given.
func (c candidate) checkStructure(version int) error {
	if err := c.checkVersion(version); err != nil {
		return err
	}
	return firstFault(c.checkLists, c.checkNodes, c.checkEdges, c.checkDuplicateNodes, c.checkDuplicateEdges, c.checkEndpoints)
}

// checkText runs steps 8 and 9, which ask whether the graph has bytes.
func (c candidate) checkText() error {
	return firstFault(c.checkIDsAndLabels, c.checkDuplicatesAfterNFC)
}

func firstFault(steps ...func() error) error {
	for _, step := range steps {
		if err := step(); err != nil {
			return err
		}
	}
	return nil
}

// checkVersion is step 1.
func (c candidate) checkVersion(version int) error {
	_, known := versions.OfGraph(version)
	if known && c.Version == version {
		return nil
	}
	must := fmt.Sprintf("the integer %d, the version in use", version)
	if !known {
		must = fmt.Sprintf("one of the integers %v", versions.Graphs())
	}
	return &Refusal{Code: CodeInvalidSchemaVersion, Pointer: "/schema_version", Reason: "the graph must be an object whose schema_version is " + must}
}

// checkLists is step 2. A list or an element of another type was noted as it was read.
func (c candidate) checkLists() error {
	for _, list := range []struct{ name, code string }{{"nodes", CodeInvalidNodes}, {"edges", CodeInvalidEdges}} {
		for at := range c.mistyped { // it holds at most one element of a list
			if at.list == list.name && at.member == "" {
				return at.refuse(list.code, list.name+" must be an array of objects")
			}
		}
	}
	return nil
}

// checkNodes is step 3, with G1's vocabulary of nodes.
func (c candidate) checkNodes() error {
	kinds := c.row().NodeKinds
	for i, n := range c.Nodes {
		at := func(member string) place { return place{"nodes", i, member} }
		switch {
		case c.mistyped[at("id")]:
			return at("id").refuse(CodeInvalidID, "id must be a string")
		case !slices.Contains(kinds, string(n.Kind)):
			return at("kind").refuse(CodeInvalidKind, "kind must be "+oneOf(kinds, n.Kind))
		case !slices.Contains(versions.Levels, string(n.Level)):
			return at("level").refuse(CodeInvalidLevel, "level must be "+oneOf(versions.Levels, n.Level))
		case c.mistyped[at("labels")]:
			return at("labels").refuse(CodeInvalidLabels, "labels must be an object")
		}
	}
	return nil
}

// checkEdges is step 4, with G1's vocabulary of edges.
func (c candidate) checkEdges() error {
	signs := c.row().Signs
	for i, e := range c.Edges {
		at := func(member string) place { return place{"edges", i, member} }
		switch {
		case c.mistyped[at("from")]:
			return at("from").refuse(CodeInvalidFrom, "from must be a string")
		case c.mistyped[at("to")]:
			return at("to").refuse(CodeInvalidTo, "to must be a string")
		case !slices.Contains(versions.EdgeKinds, string(e.Kind)):
			return at("kind").refuse(CodeInvalidKind, "kind must be "+oneOf(versions.EdgeKinds, e.Kind))
		case !slices.Contains(versions.Provenances, string(e.Provenance)):
			return at("provenance").refuse(CodeInvalidProvenance, "provenance must be "+oneOf(versions.Provenances, e.Provenance))
		case !(e.Weight >= 0): // NaN too
			return at("weight").refuse(CodeInvalidWeight, "weight must be null or a number that is not below zero")
		case !slices.Contains(signs, string(e.Sign)):
			return at("sign").refuse(CodeInvalidSign, "sign must be "+oneOf(signs, e.Sign))
		}
	}
	return nil
}

// checkDuplicateNodes is step 5.
func (c candidate) checkDuplicateNodes() error {
	id, i := leastRepeated(c.Nodes, func(n Node) string { return n.ID }, strings.Compare)
	if i < 0 {
		return nil
	}
	return place{"nodes", i, "id"}.refuse(CodeDuplicateNode, fmt.Sprintf("two nodes have the id %.200q", id), id)
}

// checkDuplicateEdges is step 6.
func (c candidate) checkDuplicateEdges() error {
	t, i := leastRepeated(c.Edges, tupleOf, compareTuples)
	if i < 0 {
		return nil
	}
	return place{"edges", i, ""}.refuse(CodeDuplicateEdge,
		fmt.Sprintf("the %s %s edge from %.200q to %.200q is listed twice", t.provenance, t.kind, t.from, t.to),
		t.from, t.to, string(t.kind), string(t.provenance))
}

// checkEndpoints is step 7.
func (c candidate) checkEndpoints() error {
	isNode := make(map[string]bool, len(c.Nodes))
	for _, n := range c.Nodes {
		isNode[n.ID] = true
	}
	var dangling []int
	for i, e := range c.Edges {
		if !isNode[e.From] || !isNode[e.To] {
			dangling = append(dangling, i)
		}
	}
	if dangling == nil {
		return nil
	}
	i := slices.MinFunc(dangling, func(a, b int) int { return compareTuples(tupleOf(c.Edges[a]), tupleOf(c.Edges[b])) })
	member, id := "from", c.Edges[i].From
	if isNode[id] {
		member, id = "to", c.Edges[i].To
	}
	return place{"edges", i, member}.refuse(CodeDanglingEdge, fmt.Sprintf("no node has the id %+.200q, spelled exactly so", id), id)
}

// checkIDsAndLabels is step 8.
func (c candidate) checkIDsAndLabels() error {
	for i, n := range c.Nodes {
		if !utf8.ValidString(n.ID) {
			return place{"nodes", i, "id"}.refuse(CodeInvalidUTF8, "the id is not well-formed UTF-8")
		}
		if err := checkLabels(n); err != nil {
			return behind(err, "", place{"nodes", i, "labels"}.pointer())
		}
	}
	return nil
}

// checkDuplicatesAfterNFC is step 9.
func (c candidate) checkDuplicatesAfterNFC() error {
	id, i := leastRepeated(c.Nodes, func(n Node) string { return nfc.String(n.ID) }, strings.Compare)
	if i < 0 {
		return nil
	}
	return place{"nodes", i, "id"}.refuse(CodeDuplicateIDAfterNFC, fmt.Sprintf("two ids are spelled differently but are both %+.200q in NFC", id), id)
}

// A tuple is what tells the edges of one graph apart: sign and weight do not.
type tuple struct {
	from, to   string
	kind       EdgeKind
	provenance Provenance
}

func tupleOf(e Edge) tuple { return tuple{e.From, e.To, e.Kind, e.Provenance} }

// compareTuples goes field by field, by UTF-8 bytes, which is how Go orders strings (G2, G4).
func compareTuples(a, b tuple) int {
	return cmp.Or(strings.Compare(a.from, b.from), strings.Compare(a.to, b.to), cmp.Compare(a.kind, b.kind), cmp.Compare(a.provenance, b.provenance))
}

// leastRepeated returns the least key that two items share, and the index of
// the second of them. The index is -1 if all keys differ.
func leastRepeated[T any, K comparable](items []T, keyOf func(T) K, compare func(a, b K) int) (least K, index int) {
	index = -1
	if allDiffer(items, keyOf) {
		return least, index
	}
	seen := map[K]bool{}
	for i, item := range items {
		key := keyOf(item)
		if seen[key] && (index < 0 || compare(key, least) < 0) {
			least, index = key, i
		}
		seen[key] = true
	}
	return least, index
}

// allDiffer reports whether the keys' hashes all differ, and so the keys too. It only
// saves time: a set of hashes takes a third of the time and memory of a set of keys.
func allDiffer[T any, K comparable](items []T, keyOf func(T) K) bool {
	seed, hashes := maphash.MakeSeed(), make(map[uint64]struct{}, len(items))
	for _, item := range items {
		hashes[maphash.Comparable(seed, keyOf(item))] = struct{}{}
	}
	return len(hashes) == len(items)
}
