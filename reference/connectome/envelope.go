package connectome

import (
	"fmt"
	"slices"

	"github.com/conform/conform/internal/versions"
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
	g, err := c.admit(version)
	if err != nil {
		return nil, behind(err, "uncanonical.invalid_graph.", "") // G5
	}
	if err := c.normalize(g); err != nil {
		return nil, err
	}
	if err := algorithm.check(g.Row); err != nil {
		return nil, err
	}

	// G4: by UTF-8 bytes, which is how Go orders strings.
	ids := slices.Sorted(slices.Values(g.ids))
	nodes := make([]int, len(ids))
	for node, position := range g.sortBy(ids) {
		nodes[position] = node
	}
	quoted := quoteAll(ids)

	// G3: the envelope's own members have a fixed order.
	b := fmt.Appendf(nil, `{"schema_version":%d,`, version)
	if g.NamesAlgorithm {
		b = fmt.Appendf(b, `"algorithm":"%s",`, algorithm)
	}
	b = append(b, `"nodes":[`...)
	for position, node := range nodes {
		n := c.Nodes[node]
		b = fmt.Appendf(comma(b, position), `{"id":%s,"kind":"%s","labels":%s,"level":"%s"}`,
			quoted.of(int32(position)), n.Kind, g.labels[node], n.Level)
	}
	b = append(b, `],"edges":[`...)
	for i, e := range g.edges {
		b = fmt.Appendf(comma(b, i), `{"from":%s,"kind":"%s","provenance":"%s","sign":"%s","to":%s}`,
			quoted.of(e.from), versions.EdgeKinds[e.kind], versions.Provenances[e.provenance], g.Signs[e.sign], quoted.of(e.to))
	}
	b = append(b, "]}"...)
	return &Envelope{Bytes: b, Hash: algorithm.sum(b)}, nil
}

// comma separates element i of an array from the one before it.
func comma(b []byte, i int) []byte {
	if i > 0 {
		return append(b, ',')
	}
	return b
}
