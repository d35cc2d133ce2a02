package connectome

import (
	"bytes"
	"encoding/json"
	"errors"
	"math"
	"math/big"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/conform/conform/internal/dev/testenv"
	"github.com/conform/conform/internal/nfc"
	"github.com/conform/conform/internal/versions"
	"github.com/conform/conform/reference/canonical"
)

func drawWord[T ~string](t *rapid.T, vocabulary []string) T {
	return T(rapid.SampledFrom(vocabulary).Draw(t, "word"))
}

// drawGraph draws from so few ids that two graphs overlap, though they may spell an id differently.
func drawGraph(t *rapid.T, row versions.Row, side Provenance) Graph {
	pool := rapid.SampledFrom([]string{"a", "a-", "", "é", "e\u0301", "\uff01", "\U0001f600", "\"\n"})
	ids := rapid.SliceOfNDistinct(pool, 1, 6, nfc.String).Draw(t, "ids")
	g := Graph{Version: row.Graph}
	for _, id := range ids {
		g.Nodes = append(g.Nodes, Node{ID: id, Kind: drawWord[NodeKind](t, row.NodeKinds), Level: drawWord[Level](t, versions.Levels), Labels: canonical.Object{id: 1}})
	}
	edge := rapid.Custom(func(t *rapid.T) Edge {
		return Edge{From: drawWord[string](t, ids), To: drawWord[string](t, ids), Kind: drawWord[EdgeKind](t, versions.EdgeKinds[:2]), Provenance: side, Sign: drawWord[Sign](t, row.Signs)}
	})
	g.Edges = rapid.SliceOfDistinct(edge, labelOf).Draw(t, "edges")
	return g
}

func labelOf(e Edge) Entry {
	return Entry{From: nfc.String(e.From), To: nfc.String(e.To), Kind: e.Kind}
}

func drawPair(t *rapid.T) (declared, observed Graph, record *Record) {
	row := rapid.SampledFrom(versions.Rows).Draw(t, "version")
	declared, observed = drawGraph(t, row, Declared), drawGraph(t, row, Observed)
	return declared, observed, mustDiff(t, declared, observed)
}

func mustDiff(t *rapid.T, declared, observed Graph) *Record {
	record, err := Diff(declared, observed, canonical.Object{}, SHA256)
	if err != nil {
		t.Fatal(err)
	}
	return record
}

func TestClassesPartitionTheLabels(t *testing.T) {
	testenv.Check(t, func(t *rapid.T) {
		declared, observed, record := drawPair(t)
		want, got := map[Entry]string{}, map[Entry]string{}
		for _, e := range slices.Concat(declared.Edges, observed.Edges) {
			want[labelOf(e)] += string(e.Provenance)
		}
		c := record.Classes()
		for sides, entries := range map[string][]Entry{
			"declared": c.DeclaredNeverObserved, "observed": c.ObservedButUndeclared, "declaredobserved": slices.Concat(c.DeclaredAndObserved, c.ChangedSign),
		} {
			for _, e := range entries {
				got[Entry{From: e.From, To: e.To, Kind: e.Kind}] += sides
			}
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Fatal(diff)
		}
	})
}

func TestInputOrderNeverMatters(t *testing.T) {
	testenv.Check(t, func(t *rapid.T) {
		declared, observed, record := drawPair(t)
		shuffled := func(g Graph) Graph {
			return Graph{g.Version, rapid.Permutation(g.Nodes).Draw(t, "nodes"), rapid.Permutation(g.Edges).Draw(t, "edges")}
		}
		if again := mustDiff(t, shuffled(declared), shuffled(observed)); !bytes.Equal(again.Bytes, record.Bytes) {
			t.Fatalf("%s became %s", record.Bytes, again.Bytes)
		}
		first, _ := Encode(declared, SHA256)
		if second, _ := Encode(shuffled(declared), SHA256); !bytes.Equal(first.Bytes, second.Bytes) {
			t.Fatalf("%s became %s", first.Bytes, second.Bytes)
		}
	})
}

func decode(t *rapid.T, b []byte, v any) {
	d := json.NewDecoder(bytes.NewReader(b))
	d.UseNumber()
	if err := d.Decode(v); err != nil {
		t.Fatal(err)
	}
}

func TestEncodingIsIdempotent(t *testing.T) {
	testenv.Check(t, func(t *rapid.T) {
		g, _, record := drawPair(t)
		var decoded any
		first, _ := Encode(g, SHA256)
		decode(t, first.Bytes, &decoded)
		if second, err := EncodeUntyped(g.Version, decoded, SHA256); err != nil || !bytes.Equal(first.Bytes, second.Bytes) {
			t.Fatalf("%s became %v, %v", first.Bytes, second, err)
		}
		// The record's members are written in a fixed order, which must be V4's.
		decode(t, record.Bytes, &decoded)
		if again, _ := canonical.Encode(decoded); !bytes.Equal(again, record.Bytes) {
			t.Fatalf("%s became %s", record.Bytes, again)
		}
	})
}

func TestRecordSaysWhatItsBytesSay(t *testing.T) {
	testenv.Check(t, func(t *rapid.T) {
		_, _, record := drawPair(t)
		type content struct {
			Classes  Classes
			Coverage Coverage
			Version  int `json:"schema_version"`
		}
		var read content
		decode(t, record.Bytes, &read)
		if record.Version == 1 {
			read.Coverage.DeclaredSignOnly, read.Coverage.ObservedSignOnly = record.Coverage.DeclaredSignOnly, record.Coverage.ObservedSignOnly
		}
		if diff := cmp.Diff(content{record.Classes(), record.Coverage, record.Version}, read); diff != "" {
			t.Fatal(diff)
		}
	})
}

func TestFractions(t *testing.T) {
	c := Coverage{DeclaredEdges: 10, ObservedEdges: 20, DeclaredAndObserved: 1, DeclaredEndpointCovered: 2, ObservedEndpointDeclared: 3}
	got := []Fraction{c.DeclaredEdgesObserved(), c.ObservedEdgesDeclared(), c.Completeness(), c.EndpointCoverage()}
	if diff := cmp.Diff([]Fraction{{1, 10}, {1, 20}, {3, 20}, {2, 10}}, got); diff != "" {
		t.Error(diff)
	}
}

func TestGoCallersFaults(t *testing.T) {
	loop := func(weight float64) Graph {
		return Graph{3, []Node{{ID: "a", Kind: Tool, Level: LevelServer}}, []Edge{{"a", "a", Read, Declared, Unset, weight}}}
	}
	for _, tt := range []struct {
		reason    string
		declared  Graph
		window    canonical.Object
		algorithm Algorithm
		code      string
	}{
		{"a window is never inferred", loop(0), nil, SHA256, "missing.window"},
		{"nor is a version", Graph{}, canonical.Object{}, SHA256, "declared.invalid.schema_version"},
		{"nor an algorithm", loop(0), canonical.Object{}, "", "invalid.algorithm"},
		{"NaN is no weight", loop(math.NaN()), canonical.Object{}, SHA256, "declared.invalid.weight"},
	} {
		_, err := Diff(tt.declared, Graph{Version: 3}, tt.window, tt.algorithm)
		if r, ok := errors.AsType[*Refusal](err); !ok || r.Code != tt.code {
			t.Errorf("%s: got %v, want %s", tt.reason, err, tt.code)
		}
	}
}

func TestUntypedWeights(t *testing.T) {
	for _, tt := range []struct {
		weight any
		valid  bool
	}{
		{json.Number("-0.0e5"), true}, {json.Number("1e999"), true}, {uint8(1), true}, {big.NewInt(1), true},
		{json.Number("-1e-999"), false}, {big.NewInt(-1), false}, {-1, false}, {"1", false}, {true, false},
	} {
		if got := weightOf(tt.weight) >= 0; got != tt.valid {
			t.Errorf("weight %#v: valid is %v", tt.weight, got)
		}
	}
}

func TestDepthCountsFromTheRoot(t *testing.T) {
	nested := func(depth int) canonical.Object {
		v := canonical.Object{}
		for range depth - 1 {
			v = canonical.Object{"k": v}
		}
		return v
	}
	empty := Graph{Version: 3}
	for extra, want := range []error{nil, canonical.ErrTooDeep} {
		if _, err := Diff(empty, empty, nested(canonical.MaxDepth-1+extra), SHA256); err != want {
			t.Errorf("window %d past the limit: got %v", extra, err)
		}
		node := Node{Kind: Tool, Level: LevelServer, Labels: nested(canonical.MaxDepth - 3 + extra)}
		if _, err := Encode(Graph{Version: 3, Nodes: []Node{node}}, SHA256); err != want {
			t.Errorf("labels %d past the limit: got %v", extra, err)
		}
	}
}
