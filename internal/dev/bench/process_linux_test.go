package bench

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"
	"time"
)

// TestMain turns the test binary into a meter when it is asked to. Linux counts
// a parent's memory in its child's peak, so the parent must be small.
func TestMain(m *testing.M) {
	if len(os.Args) < 2 || os.Args[1] != "meter" {
		os.Exit(m.Run())
	}
	cmd := exec.Command(os.Args[2], os.Args[3:]...)
	start := time.Now()
	cmd.Run()
	fmt.Println(cmd.ProcessState.ExitCode(), int64(time.Since(start)), cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss<<10)
}

// A workplace is a folder with the program, built as it is released.
type workplace struct{ dir, conform string }

func newWorkplace(b *testing.B) workplace {
	w := workplace{dir: b.TempDir()}
	w.conform = filepath.Join(w.dir, "conform")
	build := exec.Command("go", "build", "-o", w.conform, "../../../cmd/conform")
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
	if out, err := build.CombinedOutput(); err != nil {
		b.Fatalf("%v\n%s", err, out)
	}
	return w
}

func (w workplace) write(b *testing.B, name string, data []byte) {
	path := filepath.Join(w.dir, name)
	os.MkdirAll(filepath.Dir(path), 0o777)
	if err := os.WriteFile(path, data, 0o666); err != nil {
		b.Fatal(err)
	}
}

// A usage is what a process took.
type usage struct {
	time time.Duration
	peak float64 // resident bytes
}

// meter runs a shell command, whose output is discarded, and requires its exit status.
func (w workplace) meter(b *testing.B, status int, command string) (u usage) {
	self, _ := os.Executable()
	cmd := exec.Command(self, "meter", "sh", "-c", command)
	cmd.Dir = w.dir
	out, _ := cmd.Output()
	var got int
	if _, err := fmt.Sscan(string(out), &got, &u.time, &u.peak); err != nil || got != status {
		b.Fatalf("%s: exit status %d, want %d (%v)", command, got, status, err)
	}
	return u
}

func (u *usage) add(other usage) { u.time, u.peak = u.time+other.time, max(u.peak, other.peak) }

func (u usage) report(b *testing.B) {
	b.ReportMetric(float64(u.time)/float64(b.N), "ns/op")
	b.ReportMetric(u.peak/1e6, "peak-MB")
}
