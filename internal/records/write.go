package records

import (
	"errors"
	"fmt"
	"runtime/debug"
	"strings"

	"github.com/conform/conform/internal/jsontree"
	"github.com/conform/conform/reference/canonical"
	"github.com/conform/conform/reference/connectome"
)

// Encode returns the canonical bytes of the object in f.
func Encode(f *jsontree.File) ([]byte, error) {
	v, err := f.Parse()
	if err != nil {
		return nil, err
	}
	b, err := canonical.Encode(jsontree.Plain(v))
	return b, place(f, err, "")
}

// EncodeGraph returns the envelope of the graph in f. Without an algorithm it
// keeps the one that f names, so that an envelope encodes to itself.
func EncodeGraph(f *jsontree.File, algorithm connectome.Algorithm) (*connectome.Envelope, error) {
	g, version, err := untypedGraph(f, "")
	if err != nil {
		return nil, err
	}
	if algorithm == "" {
		algorithm = connectome.SHA256
		if object, _ := g.(map[string]any); object["algorithm"] != nil {
			algorithm = connectome.Algorithm(fmt.Sprint(object["algorithm"]))
		}
	}
	envelope, err := connectome.EncodeUntyped(version, g, algorithm)
	return envelope, place(f, err, "")
}

// Diff returns the record of two graph files, at the declared one's version.
func Diff(declared, observed, window *jsontree.File, algorithm connectome.Algorithm) (*connectome.Record, error) {
	w, err := window.Parse()
	if err != nil {
		return nil, err
	}
	record, err := diffTyped(declared, observed, w, algorithm)
	if err == errIrregular {
		record, err = diffUntyped(declared, observed, w, algorithm)
	}
	if r, ok := errors.AsType[*canonical.Refusal](err); ok {
		for prefix, f := range map[string]*jsontree.File{"/declared": declared, "/observed": observed, "/window": window} {
			if strings.HasPrefix(r.Pointer, prefix) {
				return nil, place(f, err, prefix)
			}
		}
	}
	return record, err
}

// diffTyped is the quick way for well-typed files, which may be large.
func diffTyped(declared, observed *jsontree.File, window any, algorithm connectome.Algorithm) (*connectome.Record, error) {
	// Nearly all that is allocated here stays in use, so collecting early only takes time.
	defer debug.SetGCPercent(debug.SetGCPercent(400))
	var o connectome.Graph
	observedErr := make(chan error)
	go func() {
		var err error
		o, err = typedGraph(observed, connectome.Observed)
		observedErr <- err
	}()
	d, err := typedGraph(declared, connectome.Declared)
	w, isObject := window.(jsontree.Object)
	if <-observedErr != nil || err != nil || !isObject {
		return nil, errIrregular
	}
	return connectome.Diff(d, o, objectOf(w), algorithm)
}

// diffUntyped hands admission whatever the files hold, so that it names the first fault.
func diffUntyped(declared, observed *jsontree.File, window any, algorithm connectome.Algorithm) (*connectome.Record, error) {
	d, version, err := untypedGraph(declared, connectome.Declared)
	if err != nil {
		return nil, err
	}
	o, _, err := untypedGraph(observed, connectome.Observed)
	if err != nil {
		return nil, err
	}
	return connectome.DiffUntyped(version, d, o, map[string]any{"window": jsontree.Plain(window)}, algorithm)
}

func objectOf(o jsontree.Object) canonical.Object {
	object := make(canonical.Object, len(o))
	for _, m := range o {
		object[m.Name] = jsontree.Plain(m.Value)
	}
	return object
}
