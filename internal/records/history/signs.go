package history

import (
	"fmt"
	"slices"

	"github.com/conform/conform/internal/records/outline"
	"github.com/conform/conform/reference/connectome"
)

// A record keeps signs only where two disagree. So a declared sign can be
// followed through time only where the declared graphs were delivered too.

// A signedLabel is an edge of a declared graph.
type signedLabel struct {
	outline.Label
	sign connectome.Sign
}

func signedLabelsOf(declared *connectome.Graph) (edges []signedLabel) {
	if declared == nil {
		return nil
	}
	for _, e := range declared.Edges {
		if e.Sign == connectome.Unknown { // version 1's word for the same thing
			e.Sign = connectome.Unset
		}
		edges = append(edges, signedLabel{outline.Label{From: e.From, To: e.To, Kind: string(e.Kind)}, e.Sign})
	}
	return edges
}

// signsOf returns a number that two graphs share if they declare the same signs.
func (h *History) signsOf(edges []signedLabel) int32 {
	if len(edges) == 0 {
		return none
	}
	numbers := make([]int32, len(edges))
	for i, e := range edges {
		numbers[i] = h.signedLabels.Number(e)
	}
	return h.signs.Number(string(pack(nil, numbers)))
}

// changedSigns yields each edge that is declared with another sign than it last was.
func (s *Series) changedSigns(yield func(Finding) bool) {
	h := s.history
	last := map[outline.Label]connectome.Sign{}
	for before, after := range s.changes(func(r *record) int32 { return r.signs }) {
		for n := range unpack([]byte(h.signs.Values[before.signs])) {
			last[h.signedLabels.Values[n].Label] = h.signedLabels.Values[n].sign
		}
		for n := range unpack([]byte(h.signs.Values[after.signs])) {
			edge := h.signedLabels.Values[n]
			was, known := last[edge.Label]
			message := func() string {
				return fmt.Sprintf("at %s the declared sign of %s goes from %s", after.start, edge.Label, SignChange(was, edge.sign))
			}
			if known && was != edge.sign && !yield(s.finding(DeclaredSignChanged, after.window, message, before.source, after.source)) {
				return
			}
		}
	}
}

// SignChange says which way a sign changed, as in "hold to allow (looser)".
func SignChange(from, to connectome.Sign) string {
	strictFirst := []connectome.Sign{connectome.Deny, connectome.Hold, connectome.Allow}
	words := fmt.Sprintf("%s to %s", from, to)
	switch i, j := slices.Index(strictFirst, from), slices.Index(strictFirst, to); {
	case i < 0 || j < 0:
		return words
	case i < j:
		return words + " (looser)"
	}
	return words + " (stricter)"
}
