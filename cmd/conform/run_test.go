package main

import (
	"bytes"
	"errors"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/conform/conform/internal/suite/result"
)

// An ending is how one call of conform ended.
type ending struct {
	status         int
	stdout, stderr string
}

func call(t *testing.T, args ...string) ending {
	t.Helper()
	var stdout, stderr bytes.Buffer
	cmd := exec.Command("conform", args...)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Run(); err != nil && !errors.As(err, new(*exec.ExitError)) {
		t.Fatal(err)
	}
	e := ending{cmd.ProcessState.ExitCode(), stdout.String(), stderr.String()}
	if strings.ContainsAny(e.stdout+e.stderr, "\x1b\a") {
		t.Errorf("an escape sequence got through: %q", e.stdout+e.stderr)
	}
	return e
}

func (e ending) expect(t *testing.T, status int, phrases ...string) {
	t.Helper()
	all := e.stdout + e.stderr
	if e.status != status || slices.ContainsFunc(phrases, func(p string) bool { return !strings.Contains(all, p) }) {
		t.Errorf("exit status %d, want %d and %q, in:\n%.3000s", e.status, status, phrases, all)
	}
}

// onlyCulpritErrored requires that one case errored, and that the run went on.
func (e ending) onlyCulpritErrored(t *testing.T, phrase string) result.Result {
	t.Helper()
	r, err := result.Load([]byte(e.stdout))
	if err != nil {
		t.Fatalf("%v in %q", err, e.stdout+e.stderr)
	}
	at := slices.IndexFunc(r.Results, func(r result.Result) bool { return r.Name == culprit })
	got := r.Results[at]
	if e.status != 1 || r.Summary != (result.Summary{Passed: len(r.Results) - 1, Errored: 1}) || at == len(r.Results)-1 ||
		got.Status != result.Errored || !strings.Contains(got.Message, phrase) {
		t.Errorf("exit status %d, %v; the culprit: %+v, want %q", e.status, r.Summary, got, phrase)
	}
	return got
}

func TestMisbehavingProcess(t *testing.T) {
	for habit, phrase := range map[string]string{
		"crash": "exit status 3", "hang": "--timeout", "close": "closed its stdout", "garbage": "not JSON", "before": "one line: debug", "after": "one line: done", "wrong-id": "wrong id",
		"oversized": "64 MiB", "error": "reports an error", "both": "both a result and a refusal", "empty": "neither",
	} {
		t.Run(habit, func(t *testing.T) {
			t.Parallel()
			timeout := map[bool]string{true: "3s", false: "1m"}[habit == "hang"]
			got := call(t, "run", "--run", someCases, "--timeout", timeout, "--format", "json", "--", "unruly", habit).onlyCulpritErrored(t, phrase)
			// A process that lives on may not have been read to the end yet.
			if restarted := !slices.Contains([]string{"error", "both", "empty"}, habit); restarted && !strings.Contains(got.Stderr, "last words<U+001B>") {
				t.Errorf("stderr is %q", got.Stderr)
			}
		})
	}
}

func TestMisbehavingOneShot(t *testing.T) {
	for habit, phrase := range map[string]string{"crash": "exit status 3", "before": "more than one line", "wrong-id": "wrong id"} {
		t.Run(habit, func(t *testing.T) {
			t.Parallel()
			call(t, "run", "--run", "value/refusal/t*e,value/refusal/whole-float", "--format", "json", "--oneshot", "--", "unruly", habit).onlyCulpritErrored(t, phrase)
		})
	}
}

func TestRunsThatCannotBeDone(t *testing.T) {
	for name, tt := range map[string]struct{ args, phrases []string }{
		"always failing":    {[]string{"--", "unruly", "always-fail"}, []string{"no handshake", "exit status 1"}},
		"failing one-shot":  {[]string{"--oneshot", "--", "unruly", "fail-after"}, []string{"answered, but then failed"}},
		"silent":            {[]string{"--timeout", "300ms", "--", "unruly", "no-flush"}, []string{"flush", "--oneshot"}},
		"absent":            {[]string{"--", "unruly crash"}, []string{"not found", "separate words"}},
		"misspelt claim":    {[]string{"--", "unruly", "typo"}, []string{`"big_int"`}},
		"claiming nothing":  {[]string{"--", "unruly", "idle"}, []string{"no case was judged"}},
		"always hanging":    {[]string{"--timeout", "2s", "--jobs", "5", "--", "unruly", "hang-always"}, []string{"5 cases in a row", "given up"}},
		"failing a restart": {[]string{"--run", someCases, "--", "unruly", "no-restart", filepath.Join(t.TempDir(), "lock")}, []string{"1 errored", "started again", "the port is taken"}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			call(t, append([]string{"run"}, tt.args...)...).expect(t, 2, tt.phrases...)
		})
	}
}

func TestTimeoutCoversWriting(t *testing.T) {
	t.Parallel()
	call(t, "run", "--run", "diff/large/thousand-edges", "--timeout", "2s", "--", "unruly", "deaf").expect(t, 1, "no answer within 2s")
}

func TestLogsAndCRLFAreHarmless(t *testing.T) {
	t.Parallel()
	call(t, "run", "--run", someCases, "--", "unruly", "chatty").expect(t, 0, "0 failed")
}

func TestJobsChangeNothing(t *testing.T) {
	t.Parallel()
	one := call(t, "run", "--suite", "1", "--rule", "V5", "--format", "json", "--", "unruly", "slash")
	if many := call(t, "run", "--suite", "1", "--rule", "V5", "--format", "json", "--jobs", "4", "--", "unruly", "slash"); many != one || one.status != 1 {
		t.Errorf("the reports differ, or the exit status %d is not 1", one.status)
	}
}
