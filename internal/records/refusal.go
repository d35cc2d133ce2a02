package records

import (
	"errors"
	"fmt"
	"strings"

	"github.com/conform/conform/internal/jsontree"
	"github.com/conform/conform/reference/connectome"
)

// locate ties an error of the reference to its place in f, whose pointers start with prefix.
func locate(f *jsontree.File, err error, prefix string) error {
	r, refused := errors.AsType[*connectome.Refusal](err)
	if err == nil || refused && r.Code == connectome.CodeInvalidAlgorithm {
		return err
	}
	// A fault of syntax comes before any other, wherever it is.
	if _, err := f.ParseTop(0); err != nil {
		return err
	}
	if unknown, ok := errors.AsType[*connectome.UnknownMemberError](err); ok {
		return f.UnknownMember(unknown.Pointer, unknown.Name, unknown.Known)
	}
	if !refused {
		return fmt.Errorf("%s: %w", f.Name, err)
	}
	_, offset := jsontree.Locate(f.Text, strings.TrimPrefix(r.Pointer, prefix))
	return f.ErrorAtOffset(offset, fmt.Sprintf("%s (%s)", r.Reason, r.Code), refusalAdvice[r.Code[strings.LastIndex(r.Code, ".")+1:]])
}

// refusalAdvice is keyed by the last part of a code.
var refusalAdvice = map[string]string{
	"schema_version":         `a graph starts {"schema_version": 3, "nodes": [...], "edges": [...]}, and both sides of a diff have the same version`,
	"provenance":             "for a diff, give the declared file first; its edges may then leave provenance out",
	"duplicate_node":         "remove one of the two nodes",
	"duplicate_edge":         "remove one of the two edges; sign and weight do not tell edges apart",
	"dangling_edge":          "add the node, or spell the id as the node does",
	"duplicate_label_key":    "remove or rename one of the two labels",
	"duplicate_id_after_nfc": "merge the two nodes, or rename one",
}
