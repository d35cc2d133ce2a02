package connectome

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/conform/conform/internal/nfc"
	"github.com/conform/conform/reference/canonical"
)

// An Envelope is a graph as it is written and hashed.
type Envelope struct {
	Bytes []byte
	Hash  string // lowercase hexadecimal
}

// Encode writes the envelope of g, at g's version.
func Encode(g Graph, algorithm Algorithm) (*Envelope, error) {
	return encode(g.Version, candidate{Graph: g}, algorithm)
}

func encode(version int, c candidate, algorithm Algorithm) (*Envelope, error) {
	if err := c.checkForEnvelope(version); err != nil {
		return nil, err
	}
	if err := algorithm.check(c.row()); err != nil {
		return nil, err
	}
	g := c.normalized()

	// G4: by UTF-8 bytes, which is how Go orders strings.
	slices.SortFunc(g.Nodes, func(a, b Node) int { return cmp.Compare(a.ID, b.ID) })
	slices.SortFunc(g.Edges, func(a, b Edge) int { return compareTuples(tupleOf(a), tupleOf(b)) })

	// G3: the envelope's own members have a fixed order. Those of a node and of an edge
	// stand here in V4's order, and group V writes the ids and the labels.
	b := fmt.Appendf(nil, `{"schema_version":%d,`, version)
	if g.row().NamesAlgorithm {
		b = fmt.Appendf(b, `"algorithm":"%s",`, algorithm)
	}
	b = appendArray(append(b, `"nodes":`...), g.Nodes, func(b []byte, n Node) []byte {
		b = appendAdmitted(append(b, `{"id":`...), n.ID)
		b = appendAdmitted(fmt.Appendf(b, `,"kind":"%s","labels":`, n.Kind), n.Labels)
		return fmt.Appendf(b, `,"level":"%s"}`, n.Level)
	})
	b = appendArray(append(b, `,"edges":`...), g.Edges, func(b []byte, e Edge) []byte {
		b = appendAdmitted(append(b, `{"from":`...), e.From)
		b = appendAdmitted(fmt.Appendf(b, `,"kind":"%s","provenance":"%s","sign":"%s","to":`, e.Kind, e.Provenance, e.Sign), e.To)
		return append(b, '}')
	})
	b = append(b, '}')
	return &Envelope{Bytes: b, Hash: algorithm.sum(b)}, nil
}

// checkForEnvelope runs G2, and reports its steps 1 to 7 behind a prefix (G5).
func (c candidate) checkForEnvelope(version int) error {
	if err := c.checkStructure(version); err != nil {
		return behind(err, PrefixInvalidGraph, "")
	}
	return c.checkText()
}

// normalized returns a copy of an admitted graph with every id in NFC.
func (g Graph) normalized() Graph {
	g.Nodes, g.Edges = slices.Clone(g.Nodes), slices.Clone(g.Edges)
	for i, n := range g.Nodes {
		g.Nodes[i].ID = nfc.String(n.ID)
	}
	for i, e := range g.Edges {
		g.Edges[i].From, g.Edges[i].To = nfc.String(e.From), nfc.String(e.To)
	}
	return g
}

// appendAdmitted appends a value that admission has shown to have bytes.
func appendAdmitted(b []byte, v any) []byte {
	b, _ = canonical.Append(b, v)
	return b
}

func appendArray[T any](b []byte, elements []T, appendElement func([]byte, T) []byte) []byte {
	b = append(b, '[')
	for i, element := range elements {
		if i > 0 {
			b = append(b, ',')
		}
		b = appendElement(b, element)
	}
	return append(b, ']')
}
