// Package records reads a diff record that the verifier has accepted. It judges
// nothing itself.
package records

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"

	"github.com/conform/conform/internal/versions"
	"github.com/conform/conform/reference/connectome"
)

// A Record is what a diff record says.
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

// Read decodes the bytes of an accepted diff record.
func Read(data []byte) (*Record, error) {
	var members struct {
		Version   int                 `json:"schema_version"`
		Algorithm string              `json:"algorithm"`
		Classes   *connectome.Classes `json:"classes"`
		Window    json.RawMessage     `json:"window"`
		Coverage  struct {
			connectome.Coverage
			// These hide the embedded fields of the same JSON names.
			Declared json.Number `json:"declared_nodes"`
			Observed json.Number `json:"observed_nodes"`
			InBoth   json.Number `json:"nodes_in_both"`
		} `json:"coverage"`
	}
	if err := json.Unmarshal(data, &members); err != nil {
		return nil, fmt.Errorf("not a diff record: %w", err)
	}
	if members.Classes == nil {
		return nil, errors.New("not a diff record: it has no classes")
	}
	c := members.Coverage
	c.DeclaredNodes, c.ObservedNodes, c.NodesInBoth = clamp(c.Declared), clamp(c.Observed), clamp(c.InBoth)
	return &Record{
		Version:   members.Version,
		Algorithm: cmp.Or(members.Algorithm, versions.DefaultAlgorithm),
		Classes:   *members.Classes,
		Coverage:  c.Coverage,
		Nodes:     NodeCounts{c.Declared, c.Observed, c.InBoth},
		Window:    members.Window,
	}, nil
}

func clamp(count json.Number) int {
	n, _ := strconv.Atoi(string(count)) // out of range, n is the nearest int
	return n
}
