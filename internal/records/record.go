// Package records is the second of the kit's three jobs: auditing held records.
// This package reads and writes the files that the job is about, through the
// reference, and ties each refusal to a line and a column.
//
// Evidence flows one way through the packages below it:
//
//	files → entries → verdicts → history → report
//
// Package archive finds the files of a folder, a zip or a tar. Package audit joins
// each record to its hashes and signatures, has the verifier judge it, and accounts
// for every piece of evidence. Package history sets the records that passed in
// time, and report writes the verdicts. Package show says what one record means.
package records

import (
	"encoding/json"

	"github.com/conform/conform/internal/jsontree"
	"github.com/conform/conform/reference/connectome"
)

// A Record is what a diff record says, spelled out for display.
type Record struct {
	Version   int
	Algorithm string // sha256 where the bytes name none
	Classes   connectome.Classes
	Coverage  connectome.Coverage // a node count beyond int reads as the largest int
	Nodes     NodeCounts
	Window    json.RawMessage // exactly as the record holds it
}

// NodeCounts are the counts that A10 does not bound from above, in full.
type NodeCounts struct{ Declared, Observed, InBoth json.Number }

// Read decodes the bytes of a diff record that the verifier has accepted.
func Read(data []byte) (*Record, error) {
	r, err := connectome.ReadRecord(data)
	if err != nil {
		return nil, err
	}
	coverage := []byte(jsontree.MemberText(data, "coverage"))
	count := func(name string) json.Number { return json.Number(jsontree.MemberText(coverage, name)) }
	nodes := NodeCounts{count("declared_nodes"), count("observed_nodes"), count("nodes_in_both")}
	return &Record{r.Version, string(r.Algorithm), r.Classes(), r.Coverage, nodes, r.Window}, nil
}
