// Package source reads values and graphs from files that people typed, and
// ties each refusal to a line and a column. Tags mean nothing in these files.
package source

import (
	"errors"
	"fmt"
	"runtime/debug"
	"strings"

	"github.com/conform/conform/internal/input"
	"github.com/conform/conform/internal/jsontree"
	"github.com/conform/conform/reference/canonical"
	"github.com/conform/conform/reference/connectome"
)

// A File is JSON text in UTF-8, and the name that messages call it.
type File struct {
	Name string
	Text []byte
}

// Open reads path, or stdin for "-", in any encoding that people save.
func Open(path string, maxBytes int64) (*File, error) {
	text, err := input.ReadText(path, maxBytes)
	return &File{input.Name(path), text}, err
}

// Encode returns the canonical bytes of the object in f.
func Encode(f *File) ([]byte, error) {
	v, err := f.Parse()
	if err != nil {
		return nil, err
	}
	b, err := canonical.Encode(jsontree.Plain(v))
	return b, f.place(err, "")
}

// EncodeGraph returns the envelope of the graph in f. Without an algorithm it
// keeps the one that f names, so that an envelope encodes to itself.
func EncodeGraph(f *File, algorithm connectome.Algorithm) (*connectome.Envelope, error) {
	g, version, err := f.untypedGraph("")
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
	return envelope, f.place(err, "")
}

// Diff returns the record of two graph files, at the declared one's version.
func Diff(declared, observed, window *File, algorithm connectome.Algorithm) (*connectome.Record, error) {
	w, err := window.Parse()
	if err != nil {
		return nil, err
	}
	record, err := diffTyped(declared, observed, w, algorithm)
	if err == errIrregular {
		record, err = diffUntyped(declared, observed, w, algorithm)
	}
	if r, ok := errors.AsType[*canonical.Refusal](err); ok {
		for prefix, f := range map[string]*File{"/declared": declared, "/observed": observed, "/window": window} {
			if strings.HasPrefix(r.Pointer, prefix) {
				return nil, f.place(err, prefix)
			}
		}
	}
	return record, err
}

// diffTyped is the quick way for well-typed files, which may be large.
func diffTyped(declared, observed *File, window any, algorithm connectome.Algorithm) (*connectome.Record, error) {
	// Nearly all that is allocated here stays in use, so collecting early only takes time.
	defer debug.SetGCPercent(debug.SetGCPercent(400))
	var o connectome.Graph
	observedErr := make(chan error)
	go func() {
		var err error
		o, err = observed.typedGraph(connectome.Observed)
		observedErr <- err
	}()
	d, err := declared.typedGraph(connectome.Declared)
	w, isObject := window.(jsontree.Object)
	if <-observedErr != nil || err != nil || !isObject {
		return nil, errIrregular
	}
	return connectome.Diff(d, o, objectOf(w), algorithm)
}

// diffUntyped hands admission whatever the files hold, so that it names the first fault.
func diffUntyped(declared, observed *File, window any, algorithm connectome.Algorithm) (*connectome.Record, error) {
	d, version, err := declared.untypedGraph(connectome.Declared)
	if err != nil {
		return nil, err
	}
	o, _, err := observed.untypedGraph(connectome.Observed)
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
