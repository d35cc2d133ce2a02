package connectome

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"

	jsonv2 "github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/conform/conform/internal/versions"
)

// ReadRecord decodes the bytes of a diff record of any version. The Record
// keeps data as its Bytes, and its Hash is their digest as they are held (H3).
//
// It only decodes. Have package verifier judge bytes that came from elsewhere
// first: a record with wrong counts or entries out of order is read as it stands.
// A node count that an int cannot hold reads as [math.MaxInt].
func ReadRecord(data []byte) (*Record, error) {
	var members struct {
		Version   int             `json:"schema_version"`
		Algorithm Algorithm       `json:"algorithm"`
		Classes   *Classes        `json:"classes"`
		Window    json.RawMessage `json:"window"`
		Coverage  *struct {
			Coverage
			// A10 sets these no upper bound. They hide Coverage's fields of the same names.
			DeclaredNodes unboundedCount `json:"declared_nodes"`
			ObservedNodes unboundedCount `json:"observed_nodes"`
			NodesInBoth   unboundedCount `json:"nodes_in_both"`
		} `json:"coverage"`
	}
	if err := jsonv2.Unmarshal(data, &members); err != nil {
		return nil, fmt.Errorf("not a diff record: %w", err)
	}
	if members.Classes == nil || members.Coverage == nil || !isObject(members.Window) {
		return nil, errors.New("not a diff record: it must have classes, coverage and a window")
	}
	row, known := versions.OfRecord(members.Version)
	if !known {
		return nil, fmt.Errorf("no diff record of version %d is known", members.Version)
	}
	algorithm := cmp.Or(members.Algorithm, SHA256)
	if err := algorithm.check(row); err != nil {
		return nil, err
	}
	held := members.Coverage
	coverage := held.Coverage
	coverage.DeclaredNodes, coverage.ObservedNodes, coverage.NodesInBoth = int(held.DeclaredNodes), int(held.ObservedNodes), int(held.NodesInBoth)
	return &Record{
		Bytes: data, Hash: algorithm.sum(data),
		Version: members.Version, Algorithm: algorithm, Window: members.Window, Coverage: coverage,
		classes: func() Classes {
			c := members.Classes // copied, so that the caller may change them
			return Classes{slices.Clone(c.ChangedSign), slices.Clone(c.DeclaredAndObserved), slices.Clone(c.DeclaredNeverObserved), slices.Clone(c.ObservedButUndeclared)}
		},
	}, nil
}

// An unboundedCount is an integer of any length, as far as an int holds it.
type unboundedCount int

func (c *unboundedCount) UnmarshalJSONFrom(d *jsontext.Decoder) error {
	digits, err := d.ReadValue()
	if err != nil {
		return err
	}
	n, err := strconv.Atoi(string(digits))
	*c = unboundedCount(n)
	if n == math.MaxInt {
		return nil
	}
	return err
}
