package bench

import (
	"bufio"
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/conform/conform/internal/dev/recordtest"
	"github.com/conform/conform/reference/canonical"
)

// writeLogs writes n records of about the worked example's size, a minute each, as
// the logs of three servers. Some drift, and each server lacks one in 10,000.
func writeLogs(b *testing.B, folder string, n int) {
	for _, server := range []string{"billing", "search", "shop"} {
		var edges []recordtest.Edge
		for i := range 6 {
			edges = append(edges, recordtest.Edge{server + "/server", fmt.Sprint(server, "/tool/", i)})
		}
		// The window comes last in a record, so one record of each shape serves for all times.
		var heads [][]byte
		for _, r := range []recordtest.Record{{Agreed: edges[:4], Unused: edges[4:5]}, {Agreed: edges[:3], Changed: edges[3:4], Unused: edges[4:5], Undeclared: edges[5:]}} {
			r.Window = canonical.Object{}
			heads = append(heads, bytes.TrimSuffix(r.Bytes(b), []byte("{}}")))
		}
		create := func(name string) *bufio.Writer {
			f, err := os.Create(filepath.Join(folder, name))
			if err != nil {
				b.Fatal(err)
			}
			b.Cleanup(func() { f.Close() })
			return bufio.NewWriter(f)
		}
		log, hashes := create(server+".jsonl"), create(server+".jsonl.sha256")
		start := time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)
		for i := range (n + 2) / 3 {
			start = start.Add(time.Minute)
			if i%10_000 == 5000 {
				start = start.Add(time.Minute)
			}
			record := fmt.Appendf(nil, `%s{"ended_at":%q,"started_at":%q}}`, heads[i/1000%7/6], start.Add(59*time.Second).Format(time.RFC3339), start.Format(time.RFC3339))
			fmt.Fprintf(log, "%s\n", record)
			fmt.Fprintf(hashes, "%x\n", sha256.Sum256(record))
		}
		if err := errors.Join(log.Flush(), hashes.Flush()); err != nil {
			b.Fatal(err)
		}
	}
}

// BenchmarkHistory sets history against verify. In one series, every window is a
// conflict, which shows the cost of a report with very many findings.
func BenchmarkHistory(b *testing.B) {
	w := newWorkplace(b)
	for _, n := range []int{100_000, 1_000_000} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			logs := b.TempDir()
			writeLogs(b, logs, n)
			for _, way := range [][2]string{{"text", ""}, {"html", "--format html"}, {"one-series-json", "--series none --format json"}} {
				b.Run(way[0], func(b *testing.B) {
					var verify, history usage
					for b.Loop() {
						verify.add(w.meter(b, 0, "exec ./conform verify "+logs))
						history.add(w.meter(b, 1, "exec ./conform history "+logs+" "+way[1]))
					}
					history.report(b)
					b.ReportMetric(float64(history.time)/float64(verify.time), "xVerify")
				})
			}
		})
	}
}

// BenchmarkHistoryPrevious sets a history with --previous against one without. The
// targets are 1.5 times the time, and 500 MB.
func BenchmarkHistoryPrevious(b *testing.B) {
	w := newWorkplace(b)
	logs, paper := b.TempDir(), filepath.Join(b.TempDir(), "paper.json")
	writeLogs(b, logs, 1_000_000)
	w.meter(b, 1, "exec ./conform history "+logs+" --format json --output "+paper)
	var without, with usage
	for b.Loop() {
		without.add(w.meter(b, 1, "exec ./conform history "+logs))
		with.add(w.meter(b, 1, "exec ./conform history "+logs+" --previous "+paper))
	}
	with.report(b)
	b.ReportMetric(float64(with.time)/float64(without.time), "xWithout")
}
