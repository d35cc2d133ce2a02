//go:build unix

// These tests run the shell steps of action.yml and of this folder's files, as
// their CI services would.
package ci_test

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/conform/conform/internal/dev/testenv"
	"github.com/conform/conform/internal/suite/result"
)

// built is the RUNNER_TEMP of the action's first step, which all tests share.
var built string

func TestMain(m *testing.M) {
	var err error
	if built, err = os.MkdirTemp("", "conform-ci"); err != nil {
		panic(err)
	}
	defer os.RemoveAll(built)
	m.Run()
}

var build struct {
	sync.Once
	outcome
}

// conform returns the program that the action builds.
func conform(t *testing.T) string {
	t.Helper()
	testenv.Program(t, "bash")
	build.Do(func() {
		// A job's own Go settings must not reach the build.
		j := &job{T: t, dir: built, env: []string{"RUNNER_TEMP=" + built, "GITHUB_ACTION_PATH=" + testenv.Root(t), "GOOS=plan9", "GOFLAGS=-mod=vendor"}}
		build.outcome = j.step(loadAction(t).Runs.Steps[0], nil)
	})
	build.want(t, 0, "")
	return filepath.Join(built, "conform-bin", "conform")
}

// The adapters, as shell scripts.
const (
	right = `exec "$KIT" serve`
	// wrong spoils the hash of the worked diff example at version 3.
	wrong = `"$KIT" serve | while IFS= read -r line; do
		case $line in *'"hash":"a8a4206f'*) line="${line%%a8a4206f*}00000000${line#*a8a4206f}" ;; esac
		printf '%s\n' "$line"
	done`
)

// A job is a user's checkout, with an adapter and an empty known-failures file.
type job struct {
	*testing.T
	dir string
	env []string
}

func newJob(t *testing.T, adapter string) *job {
	j := &job{T: t, dir: filepath.Join(t.TempDir(), "my project"), env: []string{"KIT=" + conform(t)}}
	j.write("adapter", "#!/bin/sh\n"+adapter+"\n")
	j.write("known-failures.txt", "")
	return j
}

func (j *job) write(name, text string) {
	j.Helper()
	// A shell writes it: a file that this process has open while it forks cannot be run.
	cmd := exec.Command(testenv.Program(j, "sh"), "-c", `mkdir -p "${0%/*}" && cat >"$0" && chmod +x "$0"`, filepath.Join(j.dir, name))
	cmd.Stdin = strings.NewReader(text)
	if out, err := cmd.CombinedOutput(); err != nil {
		j.Fatalf("%v: %s", err, out)
	}
}

// read returns "" for a file that is not there.
func (j *job) read(name string) string {
	text, _ := os.ReadFile(filepath.Join(j.dir, name))
	return string(text)
}

// wantReports checks the folder's reports, and that they are not the reference's.
// The verdict "" means that there must be none.
func (j *job) wantReports(folder string, verdict result.Verdict) *result.Report {
	j.Helper()
	junit, text := j.read(folder+"/junit.xml"), j.read(folder+"/report.json")
	if verdict == "" {
		if junit+text != "" {
			j.Error("there is a report, but there was no run")
		}
		return nil
	}
	r, err := result.Load([]byte(text))
	if err != nil {
		j.Fatal(err)
	}
	if r.Verdict != verdict || r.Target.Transport == "function" {
		j.Errorf("the verdict is %s, on a %s; want %s, on the job's target", r.Verdict, r.Target.Transport, verdict)
	}
	if !strings.Contains(junit, r.Suite.Digest) {
		j.Errorf("junit.xml is not this run's: %.200s", junit)
	}
	return r
}

type outcome struct {
	status int
	log    string
}

func (j *job) exec(dir string, env []string, name string, args ...string) outcome {
	j.Helper()
	cmd := exec.Command(testenv.Program(j, name), args...)
	cmd.Dir = filepath.Join(j.dir, dir)
	cmd.Env = append(append(cmd.Environ(), j.env...), env...)
	log, err := cmd.CombinedOutput()
	if _, exited := errors.AsType[*exec.ExitError](err); err != nil && !exited {
		j.Fatal(err)
	}
	return outcome{cmd.ProcessState.ExitCode(), string(log)}
}

// anyFailure stands for the status of another program, or of the shell.
const anyFailure = -1

func (o outcome) want(t *testing.T, status int, text string) {
	t.Helper()
	if o.status != status && (status != anyFailure || o.status == 0) || !strings.Contains(o.log, text) {
		t.Fatalf("exit status %d, want %d and %q in the log:\n%s", o.status, status, text, o.log)
	}
}

func load[T any](t *testing.T, path string) (document T) {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(testenv.Root(t), path))
	if err == nil {
		err = yaml.Unmarshal(text, &document)
	}
	if err != nil {
		t.Fatalf("%s: %v", path, err)
	}
	return document
}
