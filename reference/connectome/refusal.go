package connectome

import (
	"errors"
	"fmt"
	"strings"

	"github.com/conform/conform/reference/canonical"
)

// A Refusal says why input was not admitted. From [Encode] and [ReadGraph] its
// Pointer starts at the graph; from [Diff], with /declared, /observed or /window.
type Refusal = canonical.Refusal

// The refusal codes of a graph, in the order of G2's steps. In a [Refusal] they
// may stand behind a prefix, as in PrefixDeclared + CodeDanglingEdge.
const (
	CodeInvalidSchemaVersion = "invalid.schema_version"
	CodeInvalidNodes         = "invalid.nodes"
	CodeInvalidEdges         = "invalid.edges"
	CodeInvalidID            = "invalid.id"
	CodeInvalidKind          = "invalid.kind"
	CodeInvalidLevel         = "invalid.level"
	CodeInvalidLabels        = "invalid.labels"
	CodeInvalidFrom          = "invalid.from"
	CodeInvalidTo            = "invalid.to"
	CodeInvalidProvenance    = "invalid.provenance"
	CodeInvalidWeight        = "invalid.weight"
	CodeInvalidSign          = "invalid.sign"
	CodeDuplicateNode        = "duplicate_node"
	CodeDuplicateEdge        = "duplicate_edge"
	CodeDanglingEdge         = "dangling_edge"
	CodeInvalidUTF8          = "uncanonical.invalid_utf8"
	CodeLabelKey             = "uncanonical.label_key"
	CodeLabelValue           = canonical.CodeLabelValue // a window without bytes gets it too
	CodeDuplicateLabelKey    = "uncanonical.duplicate_label_key"
	CodeDuplicateIDAfterNFC  = "uncanonical.duplicate_id_after_nfc"
)

// The refusal codes that are about no graph, and never have a prefix.
const (
	CodeInvalidOptions   = "invalid.opts"      // D6
	CodeMissingWindow    = "missing.window"    // D6
	CodeInvalidAlgorithm = "invalid.algorithm" // H2
)

// The prefixes of a graph's refusal codes.
const (
	PrefixInvalidGraph = "uncanonical.invalid_graph." // from Encode, for G2's steps 1 to 7 (G5)
	PrefixDeclared     = "declared."                  // from Diff (D6)
	PrefixObserved     = "observed."
)

// A place is a member of a node or an edge. An empty member stands for the
// whole node or edge, and an index of wholeList for the whole list.
type place struct {
	list   string
	index  int
	member string
}

const wholeList = -1

func (p place) pointer() string {
	if p.index == wholeList {
		return "/" + p.list
	}
	return strings.TrimSuffix(fmt.Sprintf("/%s/%d/%s", p.list, p.index, p.member), "/")
}

func (p place) refuse(code, reason string, subject ...string) error {
	return &Refusal{Code: code, Subject: subject, Pointer: p.pointer(), Reason: reason}
}

// oneOf words what a member that is outside its vocabulary must be.
func oneOf[W ~string](vocabulary []string, got W) string {
	if got == "" {
		return "one of " + strings.Join(vocabulary, ", ")
	}
	return fmt.Sprintf("one of %s, not %.80q", strings.Join(vocabulary, ", "), got)
}

// behind puts a refusal's code and pointer behind prefixes. Any other error stays as it is.
func behind(err error, code, pointer string) error {
	if r, ok := errors.AsType[*Refusal](err); ok {
		r.Code, r.Pointer = code+r.Code, pointer+r.Pointer
	}
	return err
}
