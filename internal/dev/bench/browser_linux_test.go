package bench

import (
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/conform/conform/internal/dev/browsertest"
	"github.com/conform/conform/internal/dev/testenv"
)

// BenchmarkBrowser sets conform.html in Chromium against the command. It times
// the page from the press of Check until the paper is on the screen.
func BenchmarkBrowser(b *testing.B) {
	w, root, logs := newWorkplace(b), testenv.Root(b), b.TempDir()
	if out, err := exec.Command(filepath.Join(root, "scripts", "dist.sh"), w.dir, "js/wasm").CombinedOutput(); err != nil {
		b.Fatalf("%v\n%s", err, out)
	}
	writeLogs(b, logs, 100_000)
	year := filepath.Join(root, "examples", "year")
	for _, delivery := range []struct {
		name, input, path string
		keys              []string
	}{
		{"year", "#evidence-files", year + "/2025.zip", []string{year + "/old.pem", year + "/new.pem"}},
		{"100000", "#evidence-folder", logs, nil},
	} {
		b.Run(delivery.name, func(b *testing.B) {
			command := "exec ./conform history --format html " + delivery.path
			p := browsertest.Open(b, nil)
			var page, native time.Duration
			for b.Loop() {
				p.Visit(filepath.Join(w.dir, "conform.html"))
				p.Choose(delivery.input, delivery.path)
				flags := ""
				for _, key := range delivery.keys {
					p.Choose("#key-files", key)
					flags += " --key " + key
				}
				start := time.Now()
				p.Activate("#check")
				p.Await("#result, #problem")
				page += time.Since(start)
				if status := p.Text("#status"); status != "Failed" { // each has gaps
					b.Fatalf("the page says %q: %s", status, p.Text("#problem"))
				}
				native += w.meter(b, 1, command+flags).time
			}
			b.ReportMetric(float64(page)/float64(b.N), "ns/op")
			b.ReportMetric(float64(native)/float64(b.N), "command-ns/op")
			b.ReportMetric(float64(page)/float64(native), "xCommand")
		})
	}
}
