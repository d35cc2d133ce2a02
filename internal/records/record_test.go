package records

import (
	"math"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/conform/conform/reference/connectome"
)

func TestRead(t *testing.T) {
	const window = `{"classes":"<&>","n":18446744073709551617}`
	const data = `{"classes":{"changed_sign":[{"declared_sign":"allow","from":"a","kind":"read","observed_sign":"deny","to":"b"}],` +
		`"declared_and_observed":[],"declared_never_observed":[],"observed_but_undeclared":[]},` +
		`"coverage":{"declared_and_observed":1,"declared_edges":1,"declared_endpoint_covered":1,"declared_nodes":99999999999999999999,` +
		`"nodes_in_both":2,"observed_edges":1,"observed_endpoint_declared":1,"observed_nodes":3},"schema_version":1,"window":` + window + `}`
	none := []connectome.Entry{}
	want := &Record{
		Version: 1, Algorithm: "sha256", Window: []byte(window),
		Classes: connectome.Classes{
			ChangedSign:         []connectome.Entry{{From: "a", To: "b", Kind: "read", DeclaredSign: "allow", ObservedSign: "deny"}},
			DeclaredAndObserved: none, DeclaredNeverObserved: none, ObservedButUndeclared: none,
		},
		Coverage: connectome.Coverage{
			DeclaredEdges: 1, ObservedEdges: 1, DeclaredAndObserved: 1, DeclaredEndpointCovered: 1, ObservedEndpointDeclared: 1,
			DeclaredNodes: math.MaxInt, ObservedNodes: 3, NodesInBoth: 2,
		},
		Nodes: NodeCounts{"99999999999999999999", "3", "2"},
	}
	got, err := Read([]byte(data))
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
	if got, err := Read([]byte(`{"algorithm":"sha384",` + strings.Replace(data[1:], `"schema_version":1`, `"schema_version":3`, 1))); err != nil || got.Algorithm != "sha384" {
		t.Errorf("with an algorithm: %v, %v", got, err)
	}
}

func TestReadRefusesOtherThings(t *testing.T) {
	for _, data := range []string{``, `[]`, `{"schema_version":3,"nodes":[],"edges":[]}`} {
		if _, err := Read([]byte(data)); err == nil || !strings.Contains(err.Error(), "not a diff record") {
			t.Errorf("Read(%q) = %v", data, err)
		}
	}
}
