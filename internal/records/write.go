package records

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"sync"

	"github.com/conform/conform/internal/jsontree"
	"github.com/conform/conform/reference/canonical"
	"github.com/conform/conform/reference/connectome"
)

// The levels at which the reference holds a file's objects as Go maps, for estimates of memory.
const (
	noMaps      = 0
	windowLevel = 1
	labelsLevel = 4 // graph, nodes, node, labels
)

// Encode returns the canonical bytes of the object in f.
func Encode(f *jsontree.File) ([]byte, error) {
	if err := jsontree.CheckMemory(f.Name, len(f.Text), func() int64 { return jsontree.TakeCensus(f.Text, noMaps).ToEncode() }); err != nil {
		return nil, err
	}
	b, err := canonical.Encode(json.RawMessage(f.Text))
	return b, locate(f, err, "")
}

// EncodeGraph returns the envelope of the graph in f. Without an algorithm it
// keeps the one that f names, so that an envelope encodes to itself.
func EncodeGraph(f *jsontree.File, algorithm connectome.Algorithm) (*connectome.Envelope, error) {
	estimate := func() int64 {
		c := jsontree.TakeCensus(f.Text, labelsLevel)
		return c.ToEncode() + c.ToCopy() // unlike a record, an envelope holds all of the graph
	}
	if err := jsontree.CheckMemory(f.Name, len(f.Text), estimate); err != nil {
		return nil, err
	}
	g, err := connectome.ReadGraph(f.Text, "")
	if err != nil {
		return nil, locate(f, err, "")
	}
	if algorithm == "" {
		algorithm = connectome.SHA256
		top, _ := f.ParseTop(1) // ReadGraph has found it to be an object
		if object, _ := top.(jsontree.Object); object.Get("algorithm") != nil {
			algorithm = connectome.Algorithm(fmt.Sprintf("%s", object.Get("algorithm")))
		}
	}
	envelope, err := connectome.Encode(g, algorithm)
	return envelope, locate(f, err, "")
}

// Diff returns the record of two graph files, at the declared one's version.
func Diff(declared, observed, window *jsontree.File, algorithm connectome.Algorithm) (*connectome.Record, error) {
	d, err := Derive(declared, observed, window, algorithm)
	if err != nil {
		return nil, err
	}
	return d.Record, nil
}

// A Derivation is a record, and the graphs that gave it.
type Derivation struct {
	*connectome.Record
	Declared, Observed connectome.Graph
}

// IsGraph reports whether text can be read as a graph, within the memory there is.
func IsGraph(text []byte) bool {
	if jsontree.CheckMemory("", len(text), func() int64 { return jsontree.TakeCensus(text, labelsLevel).ToEncode() }) != nil {
		return false
	}
	_, err := connectome.ReadGraph(text, connectome.Declared)
	return err == nil
}

// Derive is Diff, and keeps the graphs.
func Derive(declared, observed, window *jsontree.File, algorithm connectome.Algorithm) (*Derivation, error) {
	err := jsontree.CheckMemory(declared.Name+" with "+observed.Name, len(declared.Text)+len(observed.Text)+len(window.Text), func() int64 {
		w := jsontree.TakeCensus(window.Text, windowLevel)
		return jsontree.TakeCensus(declared.Text, labelsLevel).ToEncode() + jsontree.TakeCensus(observed.Text, labelsLevel).ToEncode() +
			w.ToEncode() + w.ToCopy() // the window is written alone, and again in the record
	})
	if err != nil {
		return nil, err
	}
	top, err := window.ParseTop(1)
	if err != nil {
		return nil, err
	}
	members, isObject := top.(jsontree.Object)
	w := make(canonical.Object, len(members))
	for _, m := range members {
		w[m.Name] = m.Value
	}

	var o connectome.Graph
	var observedErr error
	var reading sync.WaitGroup
	reading.Go(func() { o, observedErr = connectome.ReadGraph(observed.Text, connectome.Observed) })
	d, declaredErr := connectome.ReadGraph(declared.Text, connectome.Declared)
	reading.Wait()
	if declaredErr != nil {
		return nil, locate(declared, declaredErr, "")
	}
	if observedErr != nil && !errors.As(observedErr, new(*connectome.Refusal)) {
		return nil, locate(observed, observedErr, "")
	}

	// Even if the observed graph was refused, D6 has the declared one's faults, and a wrong version, come first.
	record, err := connectome.Diff(d, o, w, algorithm)
	if r, ok := errors.AsType[*connectome.Refusal](err); ok {
		for prefix, f := range map[string]*jsontree.File{"/declared": declared, "/observed": observed} {
			if strings.HasPrefix(r.Pointer, prefix) {
				return nil, locate(f, err, prefix)
			}
		}
	}
	switch {
	case observedErr != nil:
		return nil, locate(observed, observedErr, "")
	case !isObject:
		return nil, locate(window, &connectome.Refusal{Code: connectome.CodeLabelValue, Reason: "the window must be an object"}, "")
	case errors.Is(err, canonical.ErrTooDeep):
		return nil, err // it may be any of the three files'
	}
	return &Derivation{record, d, o}, locate(window, err, "/window")
}
