// Package connectome writes the wiring graph of an MCP system as a graph
// envelope, and the difference between what was declared and what was observed
// as a diff record. Comments cite the rules of docs/format.md, groups G, D and H.
//
// An envelope ([Encode]) lists one graph's nodes and edges in a fixed order.
//
// A diff record ([Diff]) puts each edge of two graphs in one of four classes,
// counts how far each graph covers the other, and carries the caller's window.
// An edge is known by its label: its two ends and its kind.
//
// Both are canonical JSON (package [canonical]), hashed as written. Input that
// the format does not admit gets a [*Refusal] that names its first fault, in
// the format's order. The only other error is [canonical.ErrTooDeep].
// [ReadGraph] and [ReadRecord] go the other way, from bytes to Go values.
//
// # Where the rules are
//
//	G1  the vocabulary        admit.go checks it, against the lists in internal/versions
//	G2  admission             admit.go, a function for each step; labels.go for step 8
//	G3  the envelope          envelope.go, with its order (G4) and its refusals (G5)
//	G6  ids                   graph.go
//	D1  labels                classify.go, with the classes (D2, D3) and the counts (D4)
//	D5  the window            diff.go, with the order of refusals (D6)
//	D7  the record's bytes    write.go, with what enters (D8); classify.go orders the entries
//	H1  versions              the table in internal/versions
//	H2  digests               algorithm.go, with the hash (H3)
package connectome

import (
	"strings"

	"github.com/conform/conform/internal/versions"
	"github.com/conform/conform/reference/canonical"
)

// A Graph is a connectome. Its nodes and edges may be in any order.
type Graph struct {
	Version int // the schema version, 1 to 4
	Nodes   []Node
	Edges   []Edge
}

// row returns the row of H1 for the graph's version.
func (g Graph) row() versions.Row {
	row, _ := versions.OfGraph(g.Version)
	return row
}

// A Node is a part of the system.
type Node struct {
	ID     string // any string; see [ID] for the usual form
	Kind   NodeKind
	Level  Level
	Labels canonical.Object // nil is {}
}

// An Edge says that one node may talk, or did talk, to another.
type Edge struct {
	From, To   string // ids, spelled exactly as their nodes spell them
	Kind       EdgeKind
	Provenance Provenance
	Sign       Sign
	Weight     float64 // not below zero; it never reaches any bytes
}

// A NodeKind says what a node is.
type NodeKind string

// The node kinds (G1).
const (
	Server           NodeKind = "server"
	Tool             NodeKind = "tool"
	Resource         NodeKind = "resource"
	Prompt           NodeKind = "prompt"
	Process          NodeKind = "process"
	Module           NodeKind = "module"
	ResourceTemplate NodeKind = "resource_template" // from version 4
)

// A Level says how finely a node is resolved.
type Level string

// The levels (G1).
const (
	LevelMFA      Level = "mfa"
	LevelModule   Level = "module"
	LevelBoundary Level = "boundary"
	LevelServer   Level = "server"
)

// An EdgeKind says how one node acts on another.
type EdgeKind string

// The edge kinds (G1).
const (
	Invoke    EdgeKind = "invoke"
	Read      EdgeKind = "read"
	Message   EdgeKind = "message"
	Supervise EdgeKind = "supervise"
)

// A Provenance says how an edge came to be known.
type Provenance string

// The provenances (G1).
const (
	Declared Provenance = "declared"
	Observed Provenance = "observed"
)

// A Sign is what policy says of an edge.
type Sign string

// The signs (H1).
const (
	Allow      Sign = "allow"
	Deny       Sign = "deny"
	Hold       Sign = "hold"
	Ungoverned Sign = "ungoverned" // from version 2
	Unset      Sign = "unset"      // from version 2: no sign was supplied
	Unknown    Sign = "unknown"    // version 1 only: no sign was supplied
)

var idEscapes = strings.NewReplacer("%", "%25", "/", "%2F")

// ID joins a server's name, a tag (a node kind, or "boundary") and any further
// parts into a node id (G6).
func ID(server string, tag NodeKind, rest ...string) string {
	parts := append([]string{server, string(tag)}, rest...)
	for i, part := range parts {
		parts[i] = idEscapes.Replace(part)
	}
	return strings.Join(parts, "/")
}
