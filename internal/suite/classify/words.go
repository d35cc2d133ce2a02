package classify

import (
	"slices"
	"strings"

	"github.com/conform/conform/internal/jsontree"
	"github.com/conform/conform/internal/suite/protocol"
	"github.com/conform/conform/internal/versions"
)

// The members that the format names (G3, D7).
var (
	EnvelopeMembers = []string{"schema_version", "algorithm", "nodes", "edges"}
	NodeMembers     = []string{"id", "kind", "labels", "level"}
	EdgeMembers     = []string{"from", "kind", "provenance", "sign", "to"}
	Classes         = []string{"changed_sign", "declared_and_observed", "declared_never_observed", "observed_but_undeclared"}
)

var fixedWords = func() []string {
	words := slices.Concat(EnvelopeMembers, NodeMembers, EdgeMembers, Classes, protocol.Tags,
		versions.Levels, versions.EdgeKinds, versions.Provenances, versions.Algorithms,
		strings.Fields(`weight window classes coverage declared_sign observed_sign declared_edges observed_edges declared_nodes
			observed_nodes nodes_in_both declared_endpoint_covered observed_endpoint_declared declared_sign_only observed_sign_only`))
	for _, row := range versions.Rows {
		words = slices.Concat(words, row.Signs, row.NodeKinds)
	}
	return slices.Sorted(slices.Values(words))
}()

// IsFixedWord reports whether a string is one of the format's names or words, and so no choice of the caller's.
func IsFixedWord(s string) bool {
	_, found := slices.BinarySearch(fixedWords, s)
	return found
}

// Body reads a body as B1 does, but keeps repeated names and ill-formed text.
func Body(text string) any {
	if tree, err := jsontree.ParseLoose([]byte(text)); err == nil {
		return tree
	}
	return text
}

// Document returns the object or array that a string of a body carries (B3), or nil.
func Document(v any) any {
	if text, _ := v.(string); looksLikeDocument(text) {
		if tree, err := jsontree.ParseLoose([]byte(text)); err == nil {
			return tree
		}
	}
	return nil
}

func looksLikeDocument(text string) bool {
	text = strings.TrimLeft(text, " \t\r\n")
	return strings.HasPrefix(text, "{") || strings.HasPrefix(text, "[")
}
