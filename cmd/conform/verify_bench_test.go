package main

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/conform/conform/internal/testenv"
)

// BenchmarkVerifyArchive runs the whole process on 100,000 small records, on one
// core and on two in turn, and reports the ratio of the best times and the
// highest peak of memory. It needs taskset and GNU time.
func BenchmarkVerifyArchive(b *testing.B) {
	taskset, gnuTime := testenv.Program(b, "taskset"), testenv.Program(b, "time")
	dir := writeSmallRecords(b, 100_000)
	for _, c := range []struct {
		name string
		args []string
	}{
		{"files/sidecars", []string{"files"}},
		{"files/sums", []string{"files", "--sums", "files.sums"}},
		{"lines/bare", []string{"log.jsonl", "--sums", "lines.sums"}},
		{"lines/whole", []string{"log.jsonl", "--sums", "whole.sums"}},
	} {
		b.Run(c.name, func(b *testing.B) {
			best, peak := [2]time.Duration{time.Hour, time.Hour}, 0.0
			for b.Loop() {
				for i, cores := range []string{"0", "0,1"} {
					cmd := exec.Command(taskset, append([]string{"-c", cores, gnuTime, "-f", "%M", "conform", "verify"}, c.args...)...)
					var stderr bytes.Buffer
					cmd.Dir, cmd.Stderr = dir, &stderr
					start := time.Now()
					if err := cmd.Run(); err != nil {
						b.Fatalf("%v: %s", err, &stderr)
					}
					best[i] = min(best[i], time.Since(start))
					var kibibytes float64
					if _, err := fmt.Fscan(&stderr, &kibibytes); err != nil {
						b.Fatal(err)
					}
					peak = max(peak, kibibytes*1024/1e6)
				}
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(best[0].Seconds(), "s/one-core")
			b.ReportMetric(best[1].Seconds(), "s/two-cores")
			b.ReportMetric(best[0].Seconds()/best[1].Seconds(), "speedup")
			b.ReportMetric(peak, "peak-MB")
		})
	}
}

// writeSmallRecords writes n distinct records as files and as JSON Lines, with
// their hashes in each form, and returns the folder.
func writeSmallRecords(t testing.TB, n int) string {
	model, err := os.ReadFile(filepath.Join(testenv.Root(t), "examples/archive/records/2026-06-01.json"))
	if err != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	write := func(name string, data []byte) {
		if err := os.WriteFile(filepath.Join(dir, name), data, 0o666); err != nil {
			t.Fatal(err)
		}
	}
	if err := os.Mkdir(filepath.Join(dir, "files"), 0o777); err != nil {
		t.Fatal(err)
	}
	var log, named, bare []byte
	for i := range n {
		data := bytes.Replace(model, []byte("T00:00:00Z"), fmt.Appendf(nil, "/%09d", i), 1)
		name, hash := fmt.Sprintf("files/record-%06d.json", i), fmt.Sprintf("%x", sha256.Sum256(data))
		write(name, data)
		write(name+".sha256", []byte(hash+"\n"))
		log, named, bare = append(append(log, data...), '\n'), append(named, hash+"  "+name+"\n"...), append(bare, hash+"\n"...)
	}
	write("log.jsonl", log)
	write("files.sums", named)
	write("lines.sums", bare)
	write("whole.sums", fmt.Appendf(nil, "%x  log.jsonl\n", sha256.Sum256(log)))
	return dir
}
