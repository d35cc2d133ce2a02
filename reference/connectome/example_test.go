package connectome_test

import (
	"errors"
	"fmt"
	"log"

	"github.com/conform/conform/reference/canonical"
	"github.com/conform/conform/reference/connectome"
	"github.com/conform/conform/verifier"
)

func ExampleEncode() {
	server, tool := connectome.ID("s", connectome.Server), connectome.ID("s", connectome.Tool, "t")
	envelope, err := connectome.Encode(connectome.Graph{
		Version: 3,
		Nodes: []connectome.Node{
			{ID: tool, Kind: connectome.Tool, Level: connectome.LevelServer, Labels: canonical.Object{"mode": "read_only"}},
			{ID: server, Kind: connectome.Server, Level: connectome.LevelServer},
		},
		Edges: []connectome.Edge{
			{From: server, To: tool, Kind: connectome.Invoke, Provenance: connectome.Declared, Sign: connectome.Unset},
		},
	}, connectome.SHA256)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(len(envelope.Bytes), envelope.Hash)
	// Output: 294 a401cd47f0f0410d17248538eb8a3ef00018f6a31bf6fb6a7b9b0ba3377f570e
}

func ExampleDiff() {
	nodes := []connectome.Node{
		{ID: "srv/tool/a", Kind: connectome.Tool, Level: connectome.LevelServer},
		{ID: "srv/tool/b", Kind: connectome.Tool, Level: connectome.LevelServer},
	}
	declared := connectome.Graph{Version: 3, Nodes: nodes}
	observed := connectome.Graph{Version: 3, Nodes: nodes, Edges: []connectome.Edge{
		{From: "srv/tool/a", To: "srv/tool/b", Kind: connectome.Invoke, Provenance: connectome.Observed, Sign: connectome.Unset},
	}}
	record, err := connectome.Diff(declared, observed, canonical.Object{"run": 7}, connectome.SHA256)
	if err != nil {
		log.Fatal(err)
	}
	for _, e := range record.Classes().ObservedButUndeclared {
		fmt.Println("drift:", e.From, e.Kind, e.To)
	}
	fmt.Println(record.Coverage.Completeness().Value())
	fmt.Println(record.Coverage.DeclaredEdgesObserved().Value())
	// Output:
	// drift: srv/tool/a invoke srv/tool/b
	// 1 true
	// 0 false
}

func ExampleRefusal() {
	node := connectome.Node{ID: "srv/tool/a", Kind: connectome.Tool, Level: connectome.LevelServer}
	observed := connectome.Graph{Version: 3, Nodes: []connectome.Node{node, node}}
	_, err := connectome.Diff(connectome.Graph{Version: 3}, observed, canonical.Object{}, connectome.SHA256)
	var refusal *connectome.Refusal
	if errors.As(err, &refusal) {
		fmt.Println(refusal.Code, refusal.Subject, refusal.Pointer)
	}
	// Output: observed.duplicate_node [srv/tool/a] /observed/nodes/1/id
}

func ExampleID() {
	fmt.Println(connectome.ID("srv", connectome.Resource, "r://a"))
	fmt.Println(connectome.ID("srv", connectome.Tool, "100%2F"))
	// Output:
	// srv/resource/r:%2F%2Fa
	// srv/tool/100%252F
}

func ExampleReadGraph() {
	declared, err := connectome.ReadGraph([]byte(`{
		"schema_version": 3,
		"nodes": [{"id": "a", "kind": "tool", "level": "server"}],
		"edges": [{"from": "a", "to": "a", "kind": "invoke"}]
	}`), connectome.Declared)
	if err != nil {
		log.Fatal(err)
	}
	e := declared.Edges[0]
	fmt.Println(e.From, e.Kind, e.To, e.Provenance, e.Sign)

	_, err = connectome.ReadGraph([]byte(`{"schema_version": 3, "nodes": [], "edges": [{"sing": "deny"}]}`), connectome.Declared)
	fmt.Println(err)
	// Output:
	// a invoke a declared unset
	// unknown member "sing" at "/edges/0/sing"
}

func ExampleReadRecord() {
	held := `{"algorithm":"sha256","classes":{"changed_sign":[],"declared_and_observed":[],"declared_never_observed":[],` +
		`"observed_but_undeclared":[{"from":"a","kind":"read","to":"b"}]},"coverage":{"declared_and_observed":0,` +
		`"declared_edges":0,"declared_endpoint_covered":0,"declared_nodes":2,"declared_sign_only":0,"nodes_in_both":2,` +
		`"observed_edges":1,"observed_endpoint_declared":1,"observed_nodes":2,"observed_sign_only":0},` +
		`"schema_version":3,"window":{"run":7}}`
	if _, err := verifier.Check([]byte(held)); err != nil {
		log.Fatal(err)
	}
	record, err := connectome.ReadRecord([]byte(held))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(record.Version, record.Algorithm, string(record.Window))
	for _, e := range record.Classes().ObservedButUndeclared {
		fmt.Println("drift:", e.From, e.Kind, e.To)
	}
	// Output:
	// 3 sha256 {"run":7}
	// drift: a read b
}

func ExampleRefusal_codes() {
	declared := connectome.Graph{Version: 3, Edges: []connectome.Edge{
		{From: "a", To: "b", Kind: connectome.Read, Provenance: connectome.Declared, Sign: connectome.Unset},
	}}
	_, err := connectome.Diff(declared, connectome.Graph{Version: 3}, canonical.Object{}, connectome.SHA256)
	var refusal *connectome.Refusal
	if errors.As(err, &refusal) && refusal.Code == connectome.PrefixDeclared+connectome.CodeDanglingEdge {
		fmt.Println("add the node", refusal.Subject[0])
	}
	// Output: add the node a
}
