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
		return nil, &Refusal{Code: "invalid.opts", Reason: "options must be an object that holds only the window"}
	}
	d, err := declared.admitAs(Declared, version)
	if err != nil {
		return nil, behind(err, "declared.", "/declared")
	}
	o, err := observed.admitAs(Observed, version)
	if err != nil {
		return nil, behind(err, "observed.", "/observed")
	}
	if !hasWindow {
		return nil, &Refusal{Code: "missing.window", Reason: "a record needs a window, if only an empty one"}
	}
	if _, ok := asObject(window); !ok {
		return nil, &Refusal{Code: "uncanonical.label_value", Pointer: "/window", Reason: "the window must be an object"}
	}
	windowBytes, err := encodeAt(window, 1)
	if err != nil {
		return nil, behind(err, "", "/window")
	}
	if err := algorithm.check(d.Row); err != nil {
		return nil, err
	}

	c := compare(d, o)
	b := c.encode(algorithm, windowBytes)
	return &Record{Bytes: b, Hash: algorithm.sum(b), Version: d.Record, Coverage: c.coverage, content: c}, nil
}

// admitAs runs G2, and then requires every edge to be of one side.
func (c candidate) admitAs(side Provenance, version int) (*admitted, error) {
	g, err := c.admit(version)
	if err != nil {
		return nil, err
	}
	if err := c.normalize(g); err != nil {
		return nil, err
	}
	for i := range c.Edges {
		if c.Edges[i].Provenance != side {
			return nil, place{"edges", i, "provenance"}.invalid(fmt.Sprintf("%q in the %[1]s graph", side))
		}
	}
	return g, nil
}
