package verifier_test

import (
	"crypto/sha256"
	"fmt"
	"math/rand/v2"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/conform/conform/reference/canonical"
	"github.com/conform/conform/reference/connectome"
	"github.com/conform/conform/verifier"
)

// standardGraph has 501 nodes and 10,000 random edges.
func standardGraph(side connectome.Provenance) connectome.Graph {
	random := rand.New(rand.NewPCG(1, uint64(side[0])))
	g := connectome.Graph{Version: 3}
	for i := range 501 {
		g.Nodes = append(g.Nodes, connectome.Node{ID: fmt.Sprintf(bengaliID, i), Kind: connectome.Tool, Level: connectome.LevelServer})
	}
	seen := make(map[[3]int]bool)
	for len(g.Edges) < 10_000 {
		pick := [3]int{random.IntN(len(g.Nodes)), random.IntN(len(g.Nodes)), random.IntN(len(edgeKinds))}
		if !seen[pick] {
			seen[pick] = true
			g.Edges = append(g.Edges, connectome.Edge{
				From: g.Nodes[pick[0]].ID, To: g.Nodes[pick[1]].ID, Kind: edgeKinds[pick[2]], Provenance: side, Sign: connectome.Unset,
			})
		}
	}
	return g
}

var edgeKinds = []connectome.EdgeKind{connectome.Invoke, connectome.Read, connectome.Message, connectome.Supervise}

func standardRecord(t testing.TB) []byte {
	t.Helper()
	record, err := connectome.Diff(standardGraph(connectome.Declared), standardGraph(connectome.Observed), canonical.Object{}, connectome.SHA256)
	if err != nil {
		t.Fatal(err)
	}
	return record.Bytes
}

const bengaliID = "srv/tool/\u0995\u09be\u099c%d" // U+09BE may compose, so a quick check cannot settle it

// repeated joins n pieces with commas.
func repeated(n int, piece func(i int) string) string {
	pieces := make([]string, n)
	for i := range pieces {
		pieces[i] = piece(i)
	}
	return strings.Join(pieces, ",")
}

type hostileInput struct{ name, data, code string }

// hostileInputs returns records made to be costly, of about n pieces each.
func hostileInputs(n int) []hostileInput {
	const digits = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"
	name := func(i int) string { // four characters, ascending with i
		return string([]byte{digits[i/62/62/62], digits[i/62/62%62], digits[i/62%62], digits[i%62]})
	}
	shuffled := rand.New(rand.NewPCG(1, 2)).Perm(n)
	unknown := repeated(n, func(i int) string { return `"` + name(shuffled[i]) + `":0` })
	entries := repeated(n/2, func(i int) string { return `{"from":"` + name(2*i) + `","kind":"read","to":"` + name(2*i+1) + `"}` })
	long := strings.Repeat("9", 3*n)
	return []hostileInput{
		{"long-count", edit(emptyDiff, `"declared_nodes":0`, `"declared_nodes":`+long), ""},
		{"long-wrong-count", edit(emptyDiff, `"nodes_in_both":0`, `"nodes_in_both":`+long), "counts"},
		{"marks", withValue("\"\u00e1" + strings.Repeat("\u0316", n) + strings.Repeat("\u0301", n) + `"`), ""},
		{"marks-out-of-order", withValue(`"a` + strings.Repeat("\u0301\u0316", n/2) + `"`), "uncanonical"},
		{"letters-that-may-compose", withValue(`"` + strings.Repeat("\u0995\u09be", n/2) + `"`), ""},
		{"keys", withValue("{" + repeated(n, func(i int) string { return `"` + name(i) + `":0` }) + "}"), ""},
		{"floats", withValue("[" + repeated(n, func(int) string { return " 1.5" }) + "]"), "uncanonical"},
		{"unknown-members", edit(emptyGraph, `"nodes"`, unknown+`,"nodes"`), "shape"},
		{"unknown-members-one-long", edit(emptyGraph, `"nodes"`, `"`+long+`":0,`+unknown+`,"nodes"`), "shape"},
		{"unknown-member-repeated", edit(emptyGraph, `"nodes"`, strings.Repeat(`"":0,`, n)+`"nodes"`), "uncanonical"},
		{"distinct-ids", edit(emptyDiff, `"declared_never_observed":[`, `"declared_never_observed":[`+entries), "counts"},
		{"empty-entries", edit(emptyDiff, `"changed_sign":[`, `"changed_sign":[`+strings.Repeat("{},", n)+"{}"), "shape"},
		{"long-name-at-fault", withValue(`{"` + strings.Repeat("/", n) + `":1.5}`), "uncanonical"},
	}
}

func TestMemory(t *testing.T) {
	inputs := append(hostileInputs(100_000), hostileInput{"standard", string(standardRecord(t)), ""})
	for _, in := range inputs {
		data := []byte(in.data)
		verifier.Check(data) // Unicode tables are built on first use
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, err := verifier.Check(data)
		runtime.ReadMemStats(&after)
		if code(err) != in.code {
			t.Errorf("%s: got %v, want code %q", in.name, err, in.code)
		}
		const fixed = 32 << 10 // messages, and rounding up to whole pages
		if used := after.TotalAlloc - before.TotalAlloc; used > 2*uint64(len(data))+fixed {
			t.Errorf("%s: allocated %d bytes for a record of %d", in.name, used, len(data))
		}
		if n := after.Mallocs - before.Mallocs; n > 200 {
			t.Errorf("%s: %d allocations", in.name, n)
		}
	}
}

// besideSHA measures Check, which hashes too, against SHA-256 of the same bytes.
func besideSHA(b *testing.B, data []byte, want string) {
	b.SetBytes(int64(len(data)))
	b.ReportAllocs()
	fastest, fastestSHA := time.Hour, time.Hour
	for b.Loop() {
		start := time.Now()
		if _, err := verifier.Check(data); code(err) != want {
			b.Fatal(err)
		}
		fastest = min(fastest, time.Since(start))
		b.StopTimer()
		start = time.Now()
		sha256.Sum256(data)
		fastestSHA = min(fastestSHA, time.Since(start))
		b.StartTimer()
	}
	b.ReportMetric(float64(fastest)/float64(fastestSHA), "xSHA")
}

func BenchmarkHostile(b *testing.B) {
	for _, in := range hostileInputs(1_000_000) {
		b.Run(in.name, func(b *testing.B) { besideSHA(b, []byte(in.data), in.code) })
	}
}
