//go:build unix

package main

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/conform/conform/internal/dev/testenv"
)

func eventually(t *testing.T, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(30 * time.Second); !done(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("timed out waiting until", what)
		}
	}
}

// family waits for the target to have written its own id and its child's.
func family(t *testing.T, file string) (pids [2]int) {
	eventually(t, "the target has a child", func() bool {
		text, _ := os.ReadFile(file)
		n, _ := fmt.Sscanf(string(text), "%d %d\n", &pids[0], &pids[1])
		return n == 2
	})
	return pids
}

func requireGone(t *testing.T, pids [2]int) {
	for _, pid := range pids {
		eventually(t, fmt.Sprint("process ", pid, " is gone"), func() bool {
			// An orphan stays a zombie where nothing reaps it, as in a container.
			stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
			return syscall.Kill(pid, 0) != nil || bytes.Contains(stat, []byte(") Z "))
		})
	}
}

func TestNothingOutlivesTheRun(t *testing.T) {
	t.Parallel()
	file := filepath.Join(t.TempDir(), "pids")
	call(t, "run", "--run", culprit, "--", "unruly", "parent", file).expect(t, 0)
	requireGone(t, family(t, file))
}

func TestInterruptedRun(t *testing.T) {
	for _, signal := range []os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGQUIT} {
		t.Run(signal.String(), func(t *testing.T) {
			t.Parallel()
			file, out := filepath.Join(t.TempDir(), "pids"), t.TempDir()
			var stderr bytes.Buffer
			cmd := exec.Command("conform", "run", "--timeout", "1m", "--output", filepath.Join(out, "report"),
				"--known-failures", filepath.Join(out, "known"), "--update-known-failures", "--", "unruly", "hung-parent", file)
			cmd.Stderr = &stderr
			if err := cmd.Start(); err != nil {
				t.Fatal(err)
			}
			pids := family(t, file)
			cmd.Process.Signal(signal)
			cmd.Wait()
			ending{status: cmd.ProcessState.ExitCode(), stderr: stderr.String()}.expect(t, 2, "interrupted")
			requireGone(t, pids)
			if left, _ := os.ReadDir(out); len(left) > 0 {
				t.Errorf("left behind: %v", left)
			}
		})
	}
}

func TestOutputThatCannotBeWritten(t *testing.T) {
	t.Parallel()
	r, closedPipe, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	r.Close()
	defer closedPipe.Close()
	worked := filepath.Join(testenv.Root(t), "examples", "worked")
	for _, args := range [][]string{{"run", "--run", culprit}, {"vectors", "list"}, {"version"}, {"encode", filepath.Join(worked, "window.json")}} {
		var stderr bytes.Buffer
		cmd := exec.Command("conform", args...)
		cmd.Stdout, cmd.Stderr = closedPipe, &stderr
		cmd.Run()
		ending{status: cmd.ProcessState.ExitCode(), stderr: stderr.String()}.expect(t, 2, "cannot write stdout: broken pipe")
	}
	if _, err := os.Stat("/dev/full"); err == nil {
		call(t, "run", "--run", culprit, "--report", "junit=/dev/full").expect(t, 2, "no space left", "1 passed")
	}
}

func TestServeFinishesItsRequestsBeforeItExits(t *testing.T) {
	t.Parallel()
	cmd := exec.Command("conform", "serve", "--http", ":0")
	stdout, _ := cmd.StdoutPipe()
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	defer cmd.Process.Kill()
	url, _ := bufio.NewReader(stdout).ReadString('\n')
	address := strings.Trim(strings.TrimPrefix(url, "http:"), "/\n")
	if !strings.HasPrefix(address, "127.0.0.1:") {
		t.Fatalf("it listens on %q", url)
	}
	conn, err := net.Dial("tcp", address)
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()
	const request = `{"id":1,"op":"encode_value","value":{}}`
	fmt.Fprintf(conn, "POST / HTTP/1.1\r\nHost: x\r\nExpect: 100-continue\r\nContent-Length: %d\r\n\r\n", len(request))
	responses := bufio.NewReader(conn)
	if _, err := http.ReadResponse(responses, nil); err != nil {
		t.Fatal(err)
	}

	cmd.Process.Signal(syscall.SIGTERM)
	eventually(t, "it stops listening", func() bool {
		probe, err := net.Dial("tcp", address)
		return err != nil || probe.Close() != nil
	})
	io.WriteString(conn, request)
	response, err := http.ReadResponse(responses, nil)
	if err != nil {
		t.Fatal(err)
	}
	if answer, _ := io.ReadAll(response.Body); string(answer) != `{"id":1,"bytes":"{}"}` {
		t.Errorf("got %s", answer)
	}
	if err := cmd.Wait(); err != nil {
		t.Error(err)
	}
}
