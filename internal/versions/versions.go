// Package versions is the table of schema versions (H1), their vocabularies
// (G1) and their digests (H2). A new schema version is one new row.
package versions

import (
	"crypto/sha256"
	"crypto/sha512"
	"hash"
	"slices"
)

// A Row describes one graph version and the diff record that it gives.
type Row struct {
	Graph, Record  int
	NodeKinds      []string
	Signs          []string
	Abstain        string // the sign that means "none supplied" (D3)
	SignCounts     bool   // coverage has the two *_sign_only counts (D4)
	NamesAlgorithm bool   // the bytes have an algorithm member (H2)
}

var (
	nodeKinds1 = []string{"server", "tool", "resource", "prompt", "process", "module"}
	nodeKinds4 = append(slices.Clone(nodeKinds1), "resource_template")
	signs1     = []string{"allow", "deny", "hold", "unknown"}
	signs2     = []string{"allow", "deny", "hold", "ungoverned", "unset"}
)

// Rows lists every version, oldest first.
var Rows = []Row{
	{Graph: 1, Record: 1, NodeKinds: nodeKinds1, Signs: signs1, Abstain: "unknown"},
	{Graph: 2, Record: 2, NodeKinds: nodeKinds1, Signs: signs2, Abstain: "unset", SignCounts: true},
	{Graph: 3, Record: 3, NodeKinds: nodeKinds1, Signs: signs2, Abstain: "unset", SignCounts: true, NamesAlgorithm: true},
	{Graph: 4, Record: 3, NodeKinds: nodeKinds4, Signs: signs2, Abstain: "unset", SignCounts: true, NamesAlgorithm: true},
}

// The words that all versions share, each list in ascending order.
var (
	Levels      = []string{"boundary", "mfa", "module", "server"}
	EdgeKinds   = []string{"invoke", "message", "read", "supervise"}
	Provenances = []string{"declared", "observed"}
	Algorithms  = []string{"sha256", "sha384", "sha512"}
)

// DefaultAlgorithm is the digest of bytes that name none.
const DefaultAlgorithm = "sha256"

// OfGraph returns the row of a graph version.
func OfGraph(version int) (Row, bool) {
	return find(func(r Row) bool { return r.Graph == version })
}

// OfRecord returns the oldest row that gives a record version.
func OfRecord(version int) (Row, bool) {
	return find(func(r Row) bool { return r.Record == version })
}

func find(match func(Row) bool) (Row, bool) {
	if i := slices.IndexFunc(Rows, match); i >= 0 {
		return Rows[i], true
	}
	return Row{}, false
}

// Graphs lists the graph versions.
func Graphs() []int {
	var all []int
	for _, r := range Rows {
		all = append(all, r.Graph)
	}
	return all
}

// NewHash returns the digest that algorithm names, or nil if H2 has no such name.
func NewHash(algorithm string) hash.Hash {
	switch algorithm {
	case "sha256":
		return sha256.New()
	case "sha384":
		return sha512.New384()
	case "sha512":
		return sha512.New()
	}
	return nil
}
