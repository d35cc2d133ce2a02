package generate

import (
	"cmp"

	"github.com/conform/conform/internal/jsontree"
	"github.com/conform/conform/internal/suite/protocol"
	"github.com/conform/conform/internal/versions"
)

// This file builds held records and envelopes as trees, to plant faults in.

// classSizes says how many entries each class has.
type classSizes [classCount]int

// entry returns the i'th of a series of entries that ascend. Each class has an edge kind of its own.
func entry(i int, in class, kindOf class) object {
	from, to, kind := name(i/2), name(i%2), versions.EdgeKinds[kindOf]
	if in == changedSign {
		return obj("declared_sign", "allow", "from", from, "kind", kind, "observed_sign", "deny", "to", to)
	}
	return obj("from", from, "kind", kind, "to", to)
}

// heldRecord returns a record with classes of these sizes. Its counts leave room
// for more nodes, so that a fault in an entry is the only fault.
func (p prober) heldRecord(version int, sizes classSizes) object {
	var classes object
	for c := range classCount {
		entries := listOf(sizes[c], func(i int) any { return entry(i, c, c) })
		classes = append(classes, jsontree.Member{Name: classNames[c], Value: entries})
	}
	both := sizes[changedSign] + sizes[inBoth]
	d, o, nodes := num(both+sizes[onlyDeclared]), num(both+sizes[onlyObserved]), num(both+sizes[onlyDeclared]+sizes[onlyObserved]+9)
	coverage := obj("declared_and_observed", num(both), "declared_edges", d, "declared_endpoint_covered", d, "declared_nodes", nodes,
		"declared_sign_only", num(0), "nodes_in_both", nodes, "observed_edges", o, "observed_endpoint_declared", o,
		"observed_nodes", nodes, "observed_sign_only", num(0))
	row, _ := versions.OfRecord(version)
	if !row.SignCounts {
		coverage = coverage.Without("declared_sign_only").Without("observed_sign_only")
	}
	return p.named(row, obj("algorithm", nil, "classes", classes, "coverage", coverage, "schema_version", num(version), "window", object{}))
}

// heldEnvelope returns the envelope of a plain graph.
func (p prober) heldEnvelope(version, nodes, edges int) object {
	held := mapped(plainGraph(nodes, edges, declared).edges, func(e any) any { return heldEdge(e.(object).Text("from"), e.(object).Text("to")) })
	return p.envelopeOf(version, listOf(nodes, name), held...)
}

// envelopeOf returns an envelope with nodes of these ids, in their order, and these edges.
func (p prober) envelopeOf(version int, ids []string, edges ...any) object {
	nodes := mapped(ids, func(id string) any { return heldNode(id) })
	row, _ := versions.OfGraph(version)
	return p.named(row, obj("schema_version", num(version), "algorithm", nil, "nodes", nodes, "edges", edges))
}

// recordOf returns what the reference writes for a request.
func recordOf(r request) object { return parsed(solve(r).Bytes).(object) }

func heldNode(id string) object {
	return obj("id", id, "kind", "tool", "labels", object{}, "level", "mfa")
}

func heldEdge(from, to string) object {
	return obj("from", from, "kind", "read", "provenance", declared, "sign", "deny", "to", to)
}

// named fills in the algorithm, or removes it from a version that names none.
func (p prober) named(row versions.Row, held object) object {
	if !row.NamesAlgorithm {
		return held.Without("algorithm")
	}
	return held.With("algorithm", cmp.Or(p.algorithm, versions.DefaultAlgorithm))
}

// heldAround returns a record with this window or, in turn, an envelope with these labels.
func (p prober) heldAround(v any, turn int) string {
	if turn%2 == 0 {
		return compact(p.heldRecord(mainVersion, classSizes{}).With("window", v))
	}
	return compact(replaced(p.heldEnvelope(mainVersion, 1, 0), v, "nodes", 0, "labels"))
}

var verifierCodes = map[string]string{
	"A1": "json", "A2": "version", "A3": "algorithm", "A4": "hash", "A5": "uncanonical",
	"A6": "shape", "A7": "vocabulary", "A8": "order", "A9": "membership", "A10": "counts",
}

// breaking prepares for held bytes that fail a rule of group A, which further rules may explain.
func (p prober) breaking(rule string, further ...string) prober {
	p = p.on(append([]string{rule}, further...)...).expecting(verifierCodes[rule])
	switch rule {
	case "A1", "A2", "A3", "A4":
		return p
	}
	return p.needing(protocol.StrictVerify)
}

// A heldList is an array of a record or of an envelope, which can be made as long as needed.
type heldList struct {
	name   string
	path   []any
	around func(n int) object
}

func (l heldList) edited(n int, edit func(list []any)) object {
	held := l.around(n)
	edit(within(held, l.path...).([]any))
	return held
}

func (p prober) heldClass(version int, c class) heldList {
	return heldList{classNames[c], []any{"classes", classNames[c]}, func(n int) object {
		sizes := classSizes{1, 1, 1, 1}
		sizes[c] = n
		return p.heldRecord(version, sizes)
	}}
}

func (p prober) heldNodes(version int) heldList {
	return heldList{"nodes", []any{"nodes"}, func(n int) object { return p.heldEnvelope(version, n, 0) }}
}

func (p prober) heldEdges(version int) heldList {
	return heldList{"edges", []any{"edges"}, func(n int) object { return p.heldEnvelope(version, max(5, n/4), n) }}
}

// heldVersion takes the versions that every verifier knows in turn.
func heldVersion(turn int) int { return 3 - turn%3 }

var heldKinds = []string{"a record", "an envelope"}
