package bench

import (
	"archive/zip"
	"bytes"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/conform/conform/internal/dev/testenv"
)

// BenchmarkVerifyContainer verifies small records with sidecars in a folder, a
// zip and a tar.gz. The time for each record should not grow with their number.
func BenchmarkVerifyContainer(b *testing.B) {
	for _, n := range []int{3_000, 30_000} {
		b.Run(fmt.Sprint(n), func(b *testing.B) { verifyContainers(b, n) })
	}
}

func verifyContainers(b *testing.B, n int) {
	model, err := os.ReadFile(filepath.Join(testenv.Root(b), "examples/archive/records/2026-06-01.json"))
	if err != nil {
		b.Fatal(err)
	}
	hash := fmt.Sprintf("%x", sha256.Sum256(model))
	w := newWorkplace(b)
	var zipped bytes.Buffer
	z := zip.NewWriter(&zipped)
	for i := range n {
		name := fmt.Sprintf("files/%06d.json", i)
		for _, file := range [][2]string{{name, string(model)}, {name + ".sha256", hash}} {
			w.write(b, file[0], []byte(file[1]))
			member, _ := z.Create(file[0]) // a bytes.Buffer does not fail
			member.Write([]byte(file[1]))
		}
	}
	z.Close()
	w.write(b, "files.zip", zipped.Bytes())
	w.meter(b, 0, "tar -czf files.tar.gz files")
	for _, path := range []string{"files", "files.zip", "files.tar.gz"} {
		b.Run(path, func(b *testing.B) {
			var total usage
			for b.Loop() {
				total.add(w.meter(b, 0, "exec ./conform verify "+path))
			}
			total.report(b)
		})
	}
}

// BenchmarkVerifyWithGraphs re-derives each record from graphs in a parallel
// folder. The time and the memory for each record should not grow with their number.
func BenchmarkVerifyWithGraphs(b *testing.B) {
	model := func(name string) []byte {
		data, err := os.ReadFile(filepath.Join(testenv.Root(b), "examples/archive", name))
		if err != nil {
			b.Fatal(err)
		}
		return data
	}
	models := map[string][]byte{
		"records/%s.json":         model("records/2026-09-01.json"),
		"graphs/%s.declared.json": model("graphs/2026-09-01.declared.json"),
		"graphs/%s.observed.json": model("graphs/2026-09-01.observed.json"),
	}
	for _, n := range []int{10_000, 100_000} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			w := newWorkplace(b)
			var sums []byte
			for pattern, data := range models {
				for i := range n {
					name := fmt.Sprintf(pattern, fmt.Sprintf("%03d/%06d", i/1000, i))
					w.write(b, "files/"+name, data)
					sums = fmt.Appendf(sums, "%x  %s\n", sha256.Sum256(data), name)
				}
			}
			w.write(b, "files/SHA256SUMS", sums)
			w.meter(b, 0, "sync; exec ./conform verify files") // brings the files into the cache
			var total usage
			for b.Loop() {
				total.add(w.meter(b, 0, fmt.Sprintf("./conform verify files | grep -q ' %d by re-derivation$'", n)))
			}
			total.report(b)
		})
	}
}
