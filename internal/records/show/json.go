package show

import (
	"encoding/json"
	"io"

	"github.com/conform/conform/internal/render"
	"github.com/conform/conform/reference/connectome"
)

type jsonSummary struct {
	Format         int                     `json:"format"`
	Path           string                  `json:"path"`
	SchemaVersion  int                     `json:"schema_version"`
	Algorithm      string                  `json:"algorithm"`
	Digest         string                  `json:"digest"`
	HashChecked    bool                    `json:"hash_checked"`
	Unchecked      bool                    `json:"signature_unchecked,omitzero"`
	Excluded       []string                `json:"excluded,omitzero"`
	Waived         []string                `json:"waived,omitzero"`
	Drift          bool                    `json:"drift"`
	AbstainingSign string                  `json:"abstaining_sign"`
	Classes        connectome.Classes      `json:"classes"`
	Fractions      map[string]jsonFraction `json:"fractions"`
	Coverage       map[string]any          `json:"coverage"`
	Window         json.RawMessage         `json:"window"`
}

type jsonFraction struct {
	Part  int      `json:"part"`
	Whole int      `json:"whole"`
	Value *float64 `json:"value"` // null over zero
}

// WriteJSON writes one line of ASCII.
func (s *Summary) WriteJSON(w io.Writer) error {
	fractions := map[string]jsonFraction{}
	for _, f := range s.fractions() {
		j := jsonFraction{Part: f.Part, Whole: f.Whole}
		if value, defined := f.Value(); defined {
			j.Value = &value
		}
		fractions[f.Key] = j
	}
	return render.NewJSON(w).Write(jsonSummary{
		Format: 1, Path: s.Name, SchemaVersion: s.Version, Algorithm: s.Algorithm, Digest: s.Digest,
		HashChecked: s.HashChecked, Unchecked: s.SignatureUnchecked, Excluded: s.Excluded, Waived: s.Waived,
		Drift: s.Classes.Drifted(), AbstainingSign: s.row().Abstain,
		Classes: s.Classes, Fractions: fractions, Coverage: s.counts(), Window: s.Window,
	})
}

// counts has the counts of the record's version and no others, in full.
func (s *Summary) counts() map[string]any {
	c := s.Coverage
	counts := map[string]any{
		"declared_edges": c.DeclaredEdges, "observed_edges": c.ObservedEdges, "declared_and_observed": c.DeclaredAndObserved,
		"declared_nodes": s.Nodes.Declared, "observed_nodes": s.Nodes.Observed, "nodes_in_both": s.Nodes.InBoth,
		"declared_endpoint_covered": c.DeclaredEndpointCovered, "observed_endpoint_declared": c.ObservedEndpointDeclared,
	}
	if s.row().SignCounts {
		counts["declared_sign_only"], counts["observed_sign_only"] = c.DeclaredSignOnly, c.ObservedSignOnly
	}
	return counts
}
