// Package recordtest makes diff records for tests, from the classes that they should have.
package recordtest

import (
	"testing"
	"time"

	"github.com/conform/conform/reference/canonical"
	"github.com/conform/conform/reference/connectome"
)

// An Edge is the ids of its two ends.
type Edge [2]string

// A Record describes a record. Every edge is of the kind invoke.
type Record struct {
	Version                             int // of the graphs; 3 if zero
	Window                              canonical.Object
	Agreed, Undeclared, Changed, Unused []Edge // the last are declared, and not observed
}

// Window returns the usual window, which ends a second before the next one starts.
func Window(start time.Time, length time.Duration) canonical.Object {
	return canonical.Object{"started_at": start.Format(time.RFC3339), "ended_at": start.Add(length - time.Second).Format(time.RFC3339)}
}

// Bytes returns the record, as the reference writes it.
func (r Record) Bytes(t testing.TB) []byte {
	t.Helper()
	if r.Version == 0 {
		r.Version = 3
	}
	graph := func(provenance connectome.Provenance, changed connectome.Sign, own []Edge) connectome.Graph {
		g := connectome.Graph{Version: r.Version}
		known := map[string]bool{}
		add := func(edges []Edge, sign connectome.Sign) {
			for _, e := range edges {
				g.Edges = append(g.Edges, connectome.Edge{From: e[0], To: e[1], Kind: connectome.Invoke, Provenance: provenance, Sign: sign})
				for _, id := range e {
					if !known[id] {
						known[id], g.Nodes = true, append(g.Nodes, connectome.Node{ID: id, Kind: connectome.Tool, Level: connectome.LevelServer})
					}
				}
			}
		}
		add(r.Agreed, connectome.Allow)
		add(own, connectome.Allow)
		add(r.Changed, changed)
		return g
	}
	record, err := connectome.Diff(graph(connectome.Declared, connectome.Hold, r.Unused), graph(connectome.Observed, connectome.Allow, r.Undeclared), r.Window, connectome.SHA256)
	if err != nil {
		t.Fatal(err)
	}
	return record.Bytes
}
