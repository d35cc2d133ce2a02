package connectome

import (
	"fmt"

	"github.com/conform/conform/reference/canonical"
)

// Diff sets the observed graph against the declared one, at the declared one's
// version. The window says what the observation covers. It is the caller's to
// supply (D5), so it may be empty but not nil.
func Diff(declared, observed Graph, window canonical.Object, algorithm Algorithm) (*Record, error) {
	options := canonical.Object{}
	if window != nil {
		options["window"] = window
	}
	return diff(declared.Version, candidate{Graph: declared}, candidate{Graph: observed}, options, algorithm)
}

// diff refuses in the order of D6.
func diff(version int, declared, observed candidate, untypedOptions any, algorithm Algorithm) (*Record, error) {
	options, isObject := asObject(untypedOptions)
	window, hasWindow := options["window"]
	if !isObject || len(options) > 1 || len(options) == 1 && !hasWindow {
		return nil, &Refusal{Code: CodeInvalidOptions, Reason: "options must be an object that holds only the window"}
	}
	if err := declared.checkAs(Declared, version); err != nil {
		return nil, behind(err, PrefixDeclared, "/declared")
	}
	if err := observed.checkAs(Observed, version); err != nil {
		return nil, behind(err, PrefixObserved, "/observed")
	}
	if !hasWindow {
		return nil, &Refusal{Code: CodeMissingWindow, Reason: "a record needs a window, if only an empty one"}
	}
	windowBytes, err := encodeWindow(window)
	if err != nil {
		return nil, err
	}
	row := declared.row()
	if err := algorithm.check(row); err != nil {
		return nil, err
	}

	c := compare(declared.Graph, observed.Graph)
	b := c.encode(row, algorithm, windowBytes)
	return &Record{Bytes: b, Hash: algorithm.sum(b), Version: row.Record, Algorithm: algorithm, Window: windowBytes, Coverage: c.Coverage, classes: c.entries}, nil
}

// checkAs runs G2, and then requires every edge to be of one side.
func (c candidate) checkAs(side Provenance, version int) error {
	if err := c.checkStructure(version); err != nil {
		return err
	}
	if err := c.checkText(); err != nil {
		return err
	}
	for i, e := range c.Edges {
		if e.Provenance != side {
			return place{"edges", i, "provenance"}.refuse(CodeInvalidProvenance, fmt.Sprintf("provenance must be %q in the %[1]s graph", side))
		}
	}
	return nil
}

// encodeWindow returns the bytes of the window, which is any object that has some (D5).
func encodeWindow(window any) ([]byte, error) {
	if !isObject(window) {
		return nil, &Refusal{Code: CodeLabelValue, Pointer: "/window", Reason: "the window must be an object"}
	}
	// It is written where it will stand, since nesting is counted from the record's root.
	b, err := canonical.Encode(map[string]any{"window": window})
	if err != nil {
		return nil, err
	}
	return b[len(`{"window":`) : len(b)-len(`}`)], nil
}
