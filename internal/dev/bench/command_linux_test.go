package bench

import (
	"crypto/sha256"
	"fmt"
	"testing"
	"time"

	"github.com/conform/conform/internal/suite/corpus"
	"github.com/conform/conform/reference/canonical"
	"github.com/conform/conform/reference/connectome"
)

// graphFile writes a graph as a program would dump it: every member, in any order of edges.
func graphFile(g connectome.Graph) []byte {
	text := []byte(`{"schema_version": 3, "nodes": [`)
	for _, n := range g.Nodes {
		text = fmt.Appendf(text, `{"id": %q, "kind": %q, "level": %q, "labels": {}}, `, n.ID, n.Kind, n.Level)
	}
	text = append(text[:len(text)-2], `], "edges": [`...)
	for _, e := range g.Edges {
		text = fmt.Appendf(text, `{"from": %q, "to": %q, "kind": %q, "provenance": %q, "sign": %q}, `, e.From, e.To, e.Kind, e.Provenance, e.Sign)
	}
	return append(text[:len(text)-2], "]}"...)
}

func BenchmarkDiffCommand(b *testing.B) {
	w := newWorkplace(b)
	for _, scale := range []int{10, 100} {
		b.Run(fmt.Sprint("x", scale), func(b *testing.B) {
			p := newPair(b, scale, "t")
			w.write(b, "declared", graphFile(p.declared))
			w.write(b, "observed", graphFile(p.observed))
			w.write(b, "window", []byte("{}"))
			const command = "exec ./conform diff declared observed --window window > record"
			w.meter(b, 0, command) // brings the files into the cache
			var total usage
			var sha time.Duration
			for b.Loop() {
				total.add(w.meter(b, 0, command))
				start := time.Now()
				sha256.Sum256(p.record.Bytes)
				sha += time.Since(start)
			}
			total.report(b)
			b.ReportMetric(float64(total.time)/float64(sha), "xSHA")
			w.meter(b, 0, "./conform verify - < record --hash "+p.record.Hash)
		})
	}
}

func BenchmarkRunCommand(b *testing.B) {
	w := newWorkplace(b)
	all, err := corpus.Embedded()
	if err != nil {
		b.Fatal(err)
	}
	var total usage
	for b.Loop() {
		total.add(w.meter(b, 0, "exec ./conform run --require all -- ./conform serve"))
	}
	total.report(b)
	b.ReportMetric(float64(len(all.Cases)*b.N)/total.time.Seconds(), "cases/s")
}

func BenchmarkVerifyOneRecord(b *testing.B) {
	w, p := newWorkplace(b), newPair(b, 100, "t")
	w.write(b, "record.json", p.record.Bytes)
	w.meter(b, 0, "gzip -1 -k record.json")
	for _, way := range [][2]string{{"file", "record.json --hash " + p.record.Hash}, {"stdin", "- --hash " + p.record.Hash}, {"gzip", "record.json.gz --no-hash"}} {
		b.Run(way[0], func(b *testing.B) {
			command := "exec ./conform verify " + way[1]
			if way[0] == "stdin" {
				command = "cat record.json | " + command
			}
			var total usage
			for b.Loop() {
				total.add(w.meter(b, 0, command))
			}
			total.report(b)
			b.ReportMetric(total.peak/float64(len(p.record.Bytes)), "peak/size")
		})
	}
}

// BenchmarkVerifyArchive verifies 100,000 records of about the worked example's size.
func BenchmarkVerifyArchive(b *testing.B) {
	w, p := newWorkplace(b), newPair(b, 1, "t")
	var lines, bare, sums []byte
	for i := range 100000 {
		declared, observed := p.declared, p.observed
		declared.Nodes, observed.Nodes, declared.Edges, observed.Edges = p.declared.Nodes[:7], p.declared.Nodes[:7], nil, nil
		for k, n := range declared.Nodes[1:] {
			declared.Edges = append(declared.Edges, connectome.Edge{From: declared.Nodes[k].ID, To: n.ID, Kind: connectome.Invoke, Provenance: connectome.Declared, Sign: connectome.Allow})
		}
		record, err := connectome.Diff(declared, observed, canonical.Object{"run": i}, connectome.SHA256)
		if err != nil {
			b.Fatal(err)
		}
		name := fmt.Sprintf("%03d/%06d.json", i/1000, i)
		w.write(b, "files/"+name, record.Bytes)
		w.write(b, "files/"+name+".sha256", []byte(record.Hash))
		sums = fmt.Appendf(sums, "%s  files/%s\n", record.Hash, name)
		lines, bare = fmt.Appendf(lines, "%s\n", record.Bytes), fmt.Appendln(bare, record.Hash)
	}
	w.write(b, "listed", sums)
	w.write(b, "records.jsonl", lines)
	w.write(b, "hashes", bare)
	for _, way := range [][2]string{{"sidecars", "files"}, {"sums", "files --sums listed"}, {"lines", "records.jsonl --sums hashes"}} {
		b.Run(way[0], func(b *testing.B) {
			w.meter(b, 0, "sync; exec ./conform verify "+way[1]) // brings the files into the cache
			const turns = 5
			var one, two usage
			for b.Loop() {
				for range turns {
					one.add(w.meter(b, 0, "exec taskset -c 0 ./conform verify "+way[1]))
					two.add(w.meter(b, 0, "exec taskset -c 0,1 ./conform verify "+way[1]))
				}
			}
			b.ReportMetric(float64(one.time)/float64(two.time), "speedup")
			usage{two.time / turns, two.peak}.report(b)
		})
	}
}
