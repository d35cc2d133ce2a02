package bench

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"runtime"
	"testing"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/conform/conform/internal/versions"
	"github.com/conform/conform/reference/canonical"
	"github.com/conform/conform/reference/connectome"
	"github.com/conform/conform/verifier"
)

// A pair is two graphs and their record. At scale 1 it is the standard pair:
// 501 nodes, and 10,000 random edges a side over the four kinds.
type pair struct {
	declared, observed connectome.Graph
	record             *connectome.Record
}

func newPair(b *testing.B, scale int, stem string) pair {
	nodes := []connectome.Node{{ID: connectome.ID("srv", connectome.Server), Kind: connectome.Server, Level: connectome.LevelServer}}
	for i := range 500 * scale {
		nodes = append(nodes, connectome.Node{ID: connectome.ID("srv", connectome.Tool, fmt.Sprint(stem, i)), Kind: connectome.Tool, Level: connectome.LevelServer})
	}
	random := rand.New(rand.NewPCG(1, uint64(scale)))
	graph := func(side connectome.Provenance) connectome.Graph {
		g, seen := connectome.Graph{Version: 3, Nodes: nodes}, map[[3]int]bool{}
		for len(g.Edges) < 10000*scale {
			key := [3]int{random.IntN(len(nodes)), random.IntN(len(nodes)), random.IntN(len(versions.EdgeKinds))}
			if !seen[key] {
				seen[key] = true
				g.Edges = append(g.Edges, connectome.Edge{From: nodes[key[0]].ID, To: nodes[key[1]].ID,
					Kind: connectome.EdgeKind(versions.EdgeKinds[key[2]]), Provenance: side, Sign: connectome.Unset})
			}
		}
		return g
	}
	p := pair{declared: graph(connectome.Declared), observed: graph(connectome.Observed)}
	p.record = p.diff(b)
	return p
}

func (p pair) diff(b *testing.B) *connectome.Record {
	record, err := connectome.Diff(p.declared, p.observed, canonical.Object{}, connectome.SHA256)
	if err != nil {
		b.Fatal(err)
	}
	return record
}

// againstSHA alternates work with SHA-256 of data, so that both see the same machine.
func againstSHA(b *testing.B, data []byte, work func()) {
	// The heap first grows to its working size, a cost that only the largest size has too few turns to spread.
	for range 3 {
		work()
	}
	var sha time.Duration
	b.SetBytes(int64(len(data)))
	for b.Loop() {
		work()
		b.StopTimer()
		start := time.Now()
		sha256.Sum256(data)
		sha += time.Since(start)
		b.StartTimer()
	}
	b.ReportMetric(float64(b.Elapsed())/float64(sha), "xSHA")
	b.ReportMetric(float64(len(data)*b.N)/sha.Seconds()/1e6, "SHA-MB/s")
}

// eachPair runs a benchmark on one core, at each size and with ids beyond ASCII.
func eachPair(b *testing.B, work func(*testing.B, pair)) {
	for _, shape := range []struct {
		name, stem string
		scale      int
	}{{"standard", "t", 1}, {"x10", "t", 10}, {"x100", "t", 100}, {"non-ascii", "é名", 1}} {
		b.Run(shape.name, func(b *testing.B) {
			p := newPair(b, shape.scale, shape.stem)
			runtime.GC()
			defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
			b.ReportAllocs()
			againstSHA(b, p.record.Bytes, func() { work(b, p) })
		})
	}
}

func BenchmarkVerify(b *testing.B) {
	eachPair(b, func(b *testing.B, p pair) {
		if _, err := verifier.Verify(p.record.Bytes, p.record.Hash); err != nil {
			b.Fatal(err)
		}
	})
}

func BenchmarkDiff(b *testing.B) {
	eachPair(b, func(b *testing.B, p pair) { p.diff(b) })
}

// BenchmarkOthers gives the scale: neither hashes, nor checks A2 to A10.
func BenchmarkOthers(b *testing.B) {
	data := newPair(b, 1, "t").record.Bytes
	b.Run("json.Valid", func(b *testing.B) {
		againstSHA(b, data, func() { json.Valid(data) })
	})
	b.Run("jsontext.Canonicalize", func(b *testing.B) {
		v := jsontext.Value(bytes.Clone(data))
		againstSHA(b, data, func() { v.Canonicalize() })
	})
}
