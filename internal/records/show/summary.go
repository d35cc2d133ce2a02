// Package show says what a diff record means, as text, JSON or a page.
package show

import (
	"fmt"
	"strings"

	"github.com/conform/conform/internal/display"
	"github.com/conform/conform/internal/records"
	"github.com/conform/conform/internal/versions"
	"github.com/conform/conform/reference/connectome"
)

// A Summary is a checked record, ready to be shown.
type Summary struct {
	*records.Record
	Name   string // of the file
	Size   int
	Digest string // of the bytes

	HashChecked        bool
	SignatureUnchecked bool
	Excluded, Waived   []string
	Evidence           string // what was checked, in a sentence
}

// A class is one of D2's, in words for a reader who has not read the format.
type class struct {
	ID      string // names its line style and its mark
	Title   string
	Finding string // empty if all is well with its edges
	Meaning string
	Tone    string
	Edges   []connectome.Entry
}

// classes lists the findings first, the gravest at the top.
func (s *Summary) classes() []class {
	return []class{
		{"undeclared", "Observed but undeclared", "drift", "These ran, but nothing declares them.", "bad", s.Classes.ObservedButUndeclared},
		{"changed", "Changed sign", "drift", "These ran under another sign than the one declared.", "warn", s.Classes.ChangedSign},
		{"dead", "Declared, never observed", "dead authority", "These are declared, but were not seen to run in the window.", "info", s.Classes.DeclaredNeverObserved},
		{"agreed", "Declared and observed", "", "These ran as declared: their signs agree, or a side gave none.", "plain", s.Classes.DeclaredAndObserved},
	}
}

func (s *Summary) edgeCount() int {
	return s.Coverage.DeclaredEdges + len(s.Classes.ObservedButUndeclared)
}

// headline is the record in one sentence.
func (s *Summary) headline() string {
	undeclared, changed, dead := len(s.Classes.ObservedButUndeclared), len(s.Classes.ChangedSign), len(s.Classes.DeclaredNeverObserved)
	switch {
	case s.Classes.Drifted():
		return fmt.Sprintf("Drift: %s, %s.", display.Count(undeclared, "undeclared edge"), display.Count(changed, "changed sign"))
	case s.edgeCount() == 0:
		return "No drift, but neither graph has any edge."
	case s.Coverage.ObservedEdges == 0:
		return "No drift, but no edge was observed at all."
	case dead > 0:
		return fmt.Sprintf("No drift, but %s never observed.", display.Count(dead, "declared edge"))
	}
	return "No drift: the observed edges are exactly the declared ones."
}

// A fraction is one of D4's.
type fraction struct {
	connectome.Fraction
	Key, Title, Meaning string
}

func (s *Summary) fractions() []fraction {
	c := s.Coverage
	return []fraction{
		{c.DeclaredEdgesObserved(), "declared_edges_observed", "Declared edges observed", "declared edges that were seen to run"},
		{c.ObservedEdgesDeclared(), "observed_edges_declared", "Observed edges declared", "observed edges that were declared"},
		{c.Completeness(), "completeness", "Completeness", "observed edges between declared nodes"},
		{c.EndpointCoverage(), "endpoint_coverage", "Endpoint coverage", "declared edges between observed nodes"},
	}
}

// Percent never rounds to all or to nothing.
func (f fraction) Percent() string {
	value, defined := f.Value()
	switch {
	case !defined:
		return "undefined"
	case f.Part > 0 && value < 0.001:
		return "<0.1%"
	case f.Part < f.Whole && value > 0.999:
		return ">99.9%"
	}
	return strings.TrimSuffix(fmt.Sprintf("%.1f", 100*value), ".0") + "%"
}

// A fact is a line of small print.
type fact struct {
	Label, Text string
	Code        bool
}

func (s *Summary) facts() []fact {
	return []fact{
		{"Window", string(s.Window), true},
		{"Nodes", fmt.Sprintf("%s declared, %s observed, %s in both", s.Nodes.Declared, s.Nodes.Observed, s.Nodes.InBoth), false},
		{"Signs", s.signs(), false},
		{"Record", fmt.Sprintf("version %d, %s", s.Version, display.Count(s.Size, "byte")), false},
		{"Digest", s.Algorithm + ":" + s.Digest, true},
	}
}

func (s *Summary) row() versions.Row {
	row, _ := versions.OfRecord(s.Version) // the verifier has checked it
	return row
}

// signs words the abstaining sign for the record's version (D3, H3).
func (s *Summary) signs() string {
	row := s.row()
	if !row.SignCounts {
		return fmt.Sprintf("%q means unset or ungoverned, not recorded which, and never counts as a change.\n"+
			"Version %d does not count the edges that only one side signed.", row.Abstain, s.Version)
	}
	return fmt.Sprintf("%q means that none was supplied, and never counts as a change; \"ungoverned\" is a sign.\n"+
		"Edges in both graphs signed on one side only: %d declared, %d observed.",
		row.Abstain, s.Coverage.DeclaredSignOnly, s.Coverage.ObservedSignOnly)
}

const hashNotChecked = "The record's form and counts hold, but its hash has not been checked: none came with it."

// nodeName shows an id, in quotes if its ends would otherwise be unclear.
func nodeName(id string) string {
	if id == "" || strings.ContainsAny(id, ` "`) {
		id = `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(id) + `"`
	}
	return display.Exact(id)
}
