package records

import (
	"errors"
	"fmt"
	"strings"

	"github.com/conform/conform/internal/jsontree"
	"github.com/conform/conform/reference/canonical"
)

// place ties a refusal to its place in f, whose pointers start with prefix.
func place(f *jsontree.File, err error, prefix string) error {
	r, ok := errors.AsType[*canonical.Refusal](err)
	switch {
	case err == nil || ok && r.Code == "invalid.algorithm":
		return err
	case !ok:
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
