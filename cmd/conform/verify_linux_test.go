package main

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

// A verifyProcess is `conform verify` in a folder of sound records, under files/.
type verifyProcess struct {
	*exec.Cmd
	t      *testing.T
	output bytes.Buffer
}

func newVerifyProcess(t *testing.T, args ...string) *verifyProcess {
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute) // only a hang takes so long
	t.Cleanup(cancel)
	p := &verifyProcess{Cmd: exec.CommandContext(ctx, "conform", append([]string{"verify"}, args...)...), t: t}
	p.Dir, p.Stdout, p.Stderr = t.TempDir(), &p.output, &p.output
	model, err := os.ReadFile(examplePath(t, "archive/records/2026-06-01.json"))
	p.must(err, os.Mkdir(p.path(""), 0o777))
	var sums []byte
	for i := range 3 {
		data := bytes.Replace(model, []byte("T00:00:00Z"), fmt.Appendf(nil, "/%d", i), 1)
		name := p.path(fmt.Sprintf("record-%06d.json", i))
		p.must(os.WriteFile(name, data, 0o666), os.WriteFile(name+".sha256", fmt.Appendf(nil, "%x\n", sha256.Sum256(data)), 0o666))
		sums = fmt.Appendf(sums, "%x  files/%s\n", sha256.Sum256(data), filepath.Base(name))
	}
	p.must(os.WriteFile(filepath.Join(p.Dir, "files.sums"), sums, 0o666))
	return p
}

func (p *verifyProcess) path(name string) string { return filepath.Join(p.Dir, "files", name) }

func (p *verifyProcess) must(errs ...error) {
	p.t.Helper()
	if err := cmp.Or(errs...); err != nil {
		p.t.Fatal(err)
	}
}

func (p *verifyProcess) expect(status int, phrases ...string) {
	p.t.Helper()
	if p.Process == nil {
		p.must(p.Start())
	}
	if p.Wait(); p.ProcessState.ExitCode() != status {
		p.t.Errorf("%v, want status %d:\n%s", p.ProcessState, status, &p.output)
	}
	for _, phrase := range phrases {
		if !strings.Contains(p.output.String(), phrase) {
			p.t.Errorf("no %q in:\n%s", phrase, &p.output)
		}
	}
}

func TestVerifyNeverWaitsOnAFIFO(t *testing.T) {
	p := newVerifyProcess(t, "files")
	for _, name := range []string{"a.json", "b.jsonl.gz", "record-000000.sha256", "other"} {
		p.must(syscall.Mkfifo(p.path(name), 0o666))
	}
	p.expect(2, "a.json  unreadable: it is not a regular file", "other  not a record", "3 passed, 0 failed, 3 could not be checked")
}

func TestVerifyFollowsLinksOnce(t *testing.T) {
	p := newVerifyProcess(t, "files")
	p.must(os.Symlink(".", p.path("loop")))
	p.expect(0, "3 passed")

	p = newVerifyProcess(t, "files")
	p.must(os.Symlink("self.json", p.path("self.json")), os.Symlink("unmounted", p.path("2024")))
	p.expect(2, "self.json  unreadable: cannot follow the link: too many levels of symbolic links", "2024  unreadable: cannot follow the link", "3 passed")

	p = newVerifyProcess(t, "alias", "--sums", "files.sums")
	p.must(os.Symlink("files", filepath.Join(p.Dir, "alias")))
	p.expect(0, "3 passed")
}

func TestVerifyReplacesNoEvidenceThroughALink(t *testing.T) {
	for _, path := range []string{"files", "files/record-000000.json"} {
		p := newVerifyProcess(t, path, "--output", "files.sums")
		p.must(os.Symlink("../files.sums", p.path("record-000000.sig")))
		p.expect(2, "not an earlier report")
	}
}

func TestVerifyGoesOnAfterAnUnreadableFile(t *testing.T) {
	p := newVerifyProcess(t, "files")
	p.must(os.Chmod(p.path("record-000001.json"), 0), os.Mkdir(p.path("locked"), 0))
	if os.Geteuid() == 0 {
		// Root can read anything, so this runs a copy of the program as nobody.
		program, err := os.ReadFile(p.Path)
		p.Path = filepath.Join(p.Dir, "conform")
		p.must(err, os.Chmod(filepath.Dir(p.Dir), 0o755), os.WriteFile(p.Path, program, 0o755))
		p.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: 65534, Gid: 65534}}
		if err := p.Start(); err != nil {
			t.Skipf("cannot run as another user: %v", err)
		}
	}
	p.expect(2, "record-000001.json  unreadable: permission denied", "locked  unreadable: cannot list", "2 passed")
}

func TestVerifyReportsAFailedWrite(t *testing.T) {
	for _, format := range []string{"text", "json", "junit", "html"} {
		newVerifyProcess(t, "files", "--format", format, "--output", "/dev/full").expect(2, "no space left on device")

		p := newVerifyProcess(t, "files", "--format", format)
		r, w, err := os.Pipe()
		p.must(err, r.Close())
		p.Stdout = w
		p.expect(2, "broken pipe")
		w.Close()
	}
}

func TestVerifyLeavesNoFileWhenInterrupted(t *testing.T) {
	p := newVerifyProcess(t, "files", "-", "--format", "html", "--output", "files/report.html")
	stdin, err := p.StdinPipe()
	p.must(err, p.Start())
	_, err = stdin.Write(make([]byte, 1<<20)) // more than a pipe holds, so it is being read
	p.must(err, p.Process.Signal(os.Interrupt))
	p.expect(2, "interrupted")
	if left, _ := os.ReadDir(p.path("")); len(left) != 6 {
		t.Errorf("the folder now holds %v", left)
	}
}

func TestVerifyRefusesABomb(t *testing.T) {
	var member bytes.Buffer
	w := gzip.NewWriter(&member)
	w.Write(bytes.Repeat([]byte("\n"), 1<<20))
	w.Close()
	bomb := bytes.Repeat(member.Bytes(), 1000)
	p := newVerifyProcess(t, "files", "-", "--max-bytes", "8000000")
	p.must(os.WriteFile(p.path("a.json.gz"), bomb, 0o666), os.WriteFile(p.path("b.jsonl.gz"), bomb, 0o666))
	p.Stdin = bytes.NewReader(bomb)
	p.expect(2, "3 passed", "(3 limit)")
}
