package show

import (
	"bytes"
	"fmt"
	"io"
	"math/rand/v2"
	"testing"

	"github.com/conform/conform/internal/versions"
	"github.com/conform/conform/reference/canonical"
	"github.com/conform/conform/reference/connectome"
)

// An edge has a sign on each side that holds it.
type edge struct {
	from, to           string
	kind               connectome.EdgeKind
	declared, observed connectome.Sign
}

func recordOf(t testing.TB, version int, window canonical.Object, edges ...edge) []byte {
	t.Helper()
	graph := func(provenance connectome.Provenance, sign func(edge) connectome.Sign) connectome.Graph {
		g, seen := connectome.Graph{Version: version}, map[string]bool{}
		for _, e := range edges {
			if sign(e) == "" {
				continue
			}
			g.Edges = append(g.Edges, connectome.Edge{From: e.from, To: e.to, Kind: e.kind, Provenance: provenance, Sign: sign(e)})
			for _, id := range []string{e.from, e.to} {
				if !seen[id] {
					seen[id] = true
					g.Nodes = append(g.Nodes, connectome.Node{ID: id, Kind: connectome.Tool, Level: connectome.LevelServer})
				}
			}
		}
		return g
	}
	r, err := connectome.Diff(
		graph("declared", func(e edge) connectome.Sign { return e.declared }),
		graph("observed", func(e edge) connectome.Sign { return e.observed }), window, connectome.SHA256)
	if err != nil {
		t.Fatal(err)
	}
	return r.Bytes
}

func summaryOf(t testing.TB, version int, edges ...edge) *Summary {
	t.Helper()
	s, err := Open("record.json", recordOf(t, version, canonical.Object{"from": "2026-03-01", "to": "2026-03-31"}, edges...))
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func written(t testing.TB, write func(io.Writer) error) []byte {
	t.Helper()
	var b bytes.Buffer
	if err := write(&b); err != nil {
		t.Fatal(err)
	}
	return b.Bytes()
}

var fiveNodes = []edge{
	{"shop/server", "shop/tool/search", "invoke", "allow", "allow"},
	{"shop/server", "shop/tool/refund", "invoke", "hold", "allow"},
	{"shop/server", "shop/tool/export", "invoke", "allow", ""},
	{"shop/tool/search", "shop/resource/db:%2F%2Fcustomers", "read", "", "allow"},
	{"shop/tool/refund", "shop/resource/db:%2F%2Fcustomers", "read", "allow", "allow"},
	{"shop/server", "shop/server", "supervise", "", "allow"},
}

// manyEdges joins nodes of 12 servers at random. One tool does much of the
// drifting, and few signs change.
func manyEdges(nodes, count int) []edge {
	random := rand.New(rand.NewPCG(5, 500))
	servers := []string{"auth", "billing", "catalog", "chat", "crm", "docs", "files", "mail", "orders", "payments", "search", "support"}
	name := func(i int) string {
		return fmt.Sprintf("%s/%s/op_%03d", servers[i%len(servers)], []string{"tool", "resource"}[i/len(servers)%2], i)
	}
	var edges []edge
	for seen := map[edge]bool{}; len(edges) < count; {
		n := len(edges)
		e := edge{from: name(random.IntN(nodes)), to: name(random.IntN(nodes)), kind: connectome.EdgeKind(versions.EdgeKinds[random.IntN(4)])}
		if n%100 == 1 {
			e.from = name(7)
		}
		if seen[e] {
			continue
		}
		seen[e] = true
		e.declared, e.observed = "allow", "allow"
		switch {
		case n%25 == 1:
			e.declared = ""
		case n%2000 == 2:
			e.observed = "deny"
		case n%10 == 3:
			e.observed = ""
		}
		edges = append(edges, e)
	}
	return edges
}
