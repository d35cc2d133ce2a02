package connectome

import "encoding/json"

// A Record is a diff record: its bytes and hash, and what they say.
type Record struct {
	Bytes []byte
	Hash  string // lowercase hexadecimal

	Version   int             // the record's schema version, which H1 derives from the graphs'
	Algorithm Algorithm       // that of Hash; SHA256 where the bytes name none
	Window    json.RawMessage // as the bytes hold it
	Coverage  Coverage

	classes func() Classes
}

// Classes lists the record's labels by class.
func (r *Record) Classes() Classes {
	if r.classes == nil {
		return Classes{}
	}
	return r.classes()
}

// Classes holds each label of either graph exactly once (D2), in D7's order.
type Classes struct {
	ChangedSign           []Entry `json:"changed_sign"`            // drift: two supplied signs disagree
	DeclaredAndObserved   []Entry `json:"declared_and_observed"`   // in both, and the signs agree or one abstains
	DeclaredNeverObserved []Entry `json:"declared_never_observed"` // dead authority
	ObservedButUndeclared []Entry `json:"observed_but_undeclared"` // drift
}

// Drifted reports whether any edge was observed but not declared, or changed its sign.
func (c Classes) Drifted() bool {
	return len(c.ObservedButUndeclared) > 0 || len(c.ChangedSign) > 0
}

// An Entry is an edge's label (D1), with ids in NFC. Only the entries of
// [Classes.ChangedSign] have signs.
type Entry struct {
	From         string   `json:"from"`
	To           string   `json:"to"`
	Kind         EdgeKind `json:"kind"`
	DeclaredSign Sign     `json:"declared_sign,omitempty"`
	ObservedSign Sign     `json:"observed_sign,omitempty"`
}

// Coverage holds the counts of D4. The bytes of a version 1 record leave out the last two.
type Coverage struct {
	DeclaredEdges int `json:"declared_edges"`
	ObservedEdges int `json:"observed_edges"`
	DeclaredNodes int `json:"declared_nodes"`
	ObservedNodes int `json:"observed_nodes"`
	NodesInBoth   int `json:"nodes_in_both"`

	DeclaredAndObserved      int `json:"declared_and_observed"`      // labels in both graphs, changed signs included
	DeclaredEndpointCovered  int `json:"declared_endpoint_covered"`  // declared edges with both ends among the observed nodes
	ObservedEndpointDeclared int `json:"observed_endpoint_declared"` // observed edges with both ends among the declared nodes

	DeclaredSignOnly int `json:"declared_sign_only"` // labels in both graphs that only the declared one signs
	ObservedSignOnly int `json:"observed_sign_only"` // labels in both graphs that only the observed one signs
}

// DeclaredEdgesObserved is the share of declared edges that were observed.
func (c Coverage) DeclaredEdgesObserved() Fraction {
	return Fraction{c.DeclaredAndObserved, c.DeclaredEdges}
}

// ObservedEdgesDeclared is the share of observed edges that were declared.
func (c Coverage) ObservedEdgesDeclared() Fraction {
	return Fraction{c.DeclaredAndObserved, c.ObservedEdges}
}

// Completeness is the share of observed edges that run between declared nodes.
func (c Coverage) Completeness() Fraction {
	return Fraction{c.ObservedEndpointDeclared, c.ObservedEdges}
}

// EndpointCoverage is the share of declared edges that run between observed nodes.
func (c Coverage) EndpointCoverage() Fraction {
	return Fraction{c.DeclaredEndpointCovered, c.DeclaredEdges}
}

// A Fraction is one count out of another. Records never store one (D4).
type Fraction struct{ Part, Whole int }

// Value returns the quotient. It reports false over zero, where the fraction is undefined.
func (f Fraction) Value() (float64, bool) {
	if f.Whole == 0 {
		return 0, false
	}
	return float64(f.Part) / float64(f.Whole), true
}
