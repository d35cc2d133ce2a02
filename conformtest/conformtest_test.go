package conformtest_test

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/conform/conform/conformtest"
	"github.com/conform/conform/internal/suite/adapter"
)

// TestMain makes this program an adapter too, when its first argument says so.
func TestMain(m *testing.M) {
	if len(os.Args) != 3 || os.Args[1] != "adapter" {
		os.Exit(m.Run())
	}
	lines := bufio.NewScanner(os.Stdin)
	lines.Buffer(nil, 64<<20)
	for lines.Scan() {
		fmt.Printf("%s\n", targets[os.Args[2]](lines.Bytes()))
	}
}

func isDescribe(request []byte) bool { return bytes.Contains(request, []byte(`"op":"describe"`)) }

func replacing(old, replacement string) func([]byte) []byte {
	return func(request []byte) []byte {
		return regexp.MustCompile(old).ReplaceAll(adapter.Answer(request), []byte(replacement))
	}
}

func afterHandshake(f func()) func([]byte) []byte {
	return func(request []byte) []byte {
		if !isDescribe(request) {
			f()
		}
		return adapter.Answer(request)
	}
}

var targets = map[string]func([]byte) []byte{
	"right":        adapter.Answer,
	"counting":     afterHandshake(func() { fmt.Println("asked") }),
	"wrong bytes":  replacing(`"bytes":"\{`, `"bytes":"{ `),
	"without diff": replacing(`"diff",`, ``),
	"no claims":    replacing(`"ops":\[[^]]*\]`, `"ops":[]`),
	"panicking":    afterHandshake(func() { panic("boom") }),
	"hanging":      afterHandshake(func() { time.Sleep(time.Hour) }),
	"crashing":     afterHandshake(func() { fmt.Fprintln(os.Stderr, "last words"); os.Exit(3) }),
	"stillborn":    func([]byte) []byte { fmt.Fprintln(os.Stderr, "no such module"); os.Exit(1); return nil },
	"babbling":     func([]byte) []byte { return []byte("hello") },
}

const example = "diff/worked-example"

// A trial is a user's test, and what must come of it.
type trial struct {
	target  string
	command bool // the target is a process
	opts    conformtest.Options
	known   string // the text of the known-failures file
	run     string // a pattern for subtests, if not the example's name
	fails   bool
	want    []string // patterns in the output
}

var trials = map[string]trial{
	"whole suite": {target: "right", run: ".", opts: conformtest.Options{Require: []string{"all"}, Suite: 1},
		want: []string{`--- PASS: TestUser/` + example, `conformant: all 1837 cases passed`, `digest [0-9a-f]{64}`}},
	"command": {target: "right", command: true, want: []string{`partial: 1 case passed .* filtered run`}},
	"only chosen cases are asked": {target: "counting",
		want: []string{`\A=== RUN +TestUser\n=== RUN +TestUser/` + example + `\nasked\n(=== NAME.*\n)? +\S+ conform reference`}},
	"unclaimed cases skip": {target: "without diff", run: "(diff|graph)/(worked-)?example",
		want: []string{`--- SKIP: TestUser/` + example, `not claimed: diff`, `partial:`}},
	"wrong answer": {target: "wrong bytes", fails: true,
		want: []string{`--- FAIL: TestUser/` + example, `byte offset 1,`, `likely causes:\n +1 case`, `go test -run '\^TestUser\$/\^diff\$/\^worked-example\$'`}},
	"panic":   {target: "panicking", fails: true, want: []string{`the function panicked: boom`}},
	"crash":   {target: "crashing", command: true, fails: true, want: []string{`exit status 3`, `stderr +last words`}},
	"garbage": {target: "babbling", fails: true, want: []string{`no handshake: the answer is not JSON`}},
	"no start": {target: "stillborn", command: true, fails: true,
		want: []string{`no handshake`, `stderr: no such module`}},
	"nil function":    {target: "none", fails: true, want: []string{`the function is nil`}},
	"nothing claimed": {target: "no claims", run: ".", fails: true, want: []string{`no case was judged`}},
	"nothing chosen":  {target: "right", run: "mistyped", fails: true, want: []string{`no case was judged`}},
	"profile": {target: "without diff", run: ".", opts: conformtest.Options{Profiles: []string{"graph-v1"}, Suite: 1},
		want: []string{`conformant: graph-v1, suite 1`}},
	"profile, not claimed": {target: "without diff", run: ".", opts: conformtest.Options{Profiles: []string{"writer-v3"}},
		fails: true, want: []string{`writer-v3 is not earned: the target does not claim diff`}},
	"profile, not all chosen": {target: "right", opts: conformtest.Options{Profiles: []string{"writer-v3"}},
		fails: true, want: []string{`writer-v3 is not earned: a filter left out`}},
	"profile, empty":    {target: "right", opts: conformtest.Options{Profiles: []string{""}}, fails: true, want: []string{`no profile ""`}},
	"profile, mistyped": {target: "right", opts: conformtest.Options{Profiles: []string{"writer"}}, fails: true, want: []string{`no profile "writer"`}},
	"suite, unknown":    {target: "right", opts: conformtest.Options{Suite: 99}, fails: true, want: []string{`no suite 99`}},
	"suite, pinned":     {target: "right", known: "graph/*", want: []string{`suite version 1,`, `pins suite 1; .* set Options.Suite to 2`}},
	"given up": {target: "hanging", run: ".", opts: conformtest.Options{Timeout: time.Second},
		fails: true, want: []string{`given up: 5 cases in a row .*\(Options.Timeout\)`}},
	"known failure": {target: "wrong bytes", known: "\ufeff# soon\r\ndiff/*\r\n",
		want: []string{`--- SKIP: TestUser/` + example, `known failure: the bytes differ`, `apart from 1 known failure`}},
	"known failure that passes": {target: "right", known: example, fails: true, want: []string{`known.txt:1: .* passes now`}},
	"known failure of no case":  {target: "right", known: "gone", fails: true, want: []string{`gone matches no case`}},
	"known failure not chosen":  {target: "right", known: "graph/*", want: []string{`partial:`}},
	"known failures missing": {target: "right", opts: conformtest.Options{KnownFailures: "absent.txt"},
		fails: true, want: []string{`Options.KnownFailures: .*absent.txt`}},
	"required, not claimed": {target: "without diff", run: "graph/example", opts: conformtest.Options{Require: []string{"diff"}},
		fails: true, want: []string{`required, but not claimed by the target: diff`}},
	"required, not chosen": {target: "right", opts: conformtest.Options{Require: []string{"diff", "verify"}},
		fails: true, want: []string{`judged by no case of this run: verify\n`}},
	"required, mistyped": {target: "right", opts: conformtest.Options{Require: []string{"dif"}},
		fails: true, want: []string{`cannot require "dif"`}},
	"negative timeout": {target: "right", opts: conformtest.Options{Timeout: -1}, fails: true, want: []string{`is negative`}},
}

// TestUser is the test that a user would write. TestTrials runs it in a process
// of its own, where it can really fail.
func TestUser(t *testing.T) {
	trial, ok := trials[os.Getenv("CONFORMTEST_TRIAL")]
	if !ok {
		return
	}
	if trial.known != "" {
		trial.opts.KnownFailures = filepath.Join(t.TempDir(), "known.txt")
		if err := os.WriteFile(trial.opts.KnownFailures, []byte(trial.known), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	if trial.command {
		conformtest.RunCommand(t, trial.opts, os.Args[0], "adapter", trial.target)
	} else {
		conformtest.RunFunc(t, trial.opts, targets[trial.target])
	}
}

func TestTrials(t *testing.T) {
	for name, trial := range trials {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			pattern := trial.run
			if pattern == "" {
				pattern = example
			}
			if pattern != "." {
				pattern = "^" + strings.ReplaceAll(pattern, "/", "$/^") + "$"
			}
			cmd := exec.Command(os.Args[0], "-test.v", "-test.run=^TestUser$/"+pattern)
			cmd.Env = append(os.Environ(), "CONFORMTEST_TRIAL="+name)
			out, err := cmd.CombinedOutput()
			if _, exited := errors.AsType[*exec.ExitError](err); err != nil && !exited {
				t.Fatal(err)
			}
			if failed := bytes.Contains(out, []byte("--- FAIL: TestUser ")); failed != trial.fails || (err != nil) != trial.fails {
				t.Errorf("failed = %v (%v), want %v", failed, err, trial.fails)
			}
			for _, want := range trial.want {
				if !regexp.MustCompile(want).Match(out) {
					t.Errorf("the output does not match %#q", want)
				}
			}
			if t.Failed() {
				t.Logf("the output ends:\n%s", out[max(0, len(out)-3000):])
			}
		})
	}
}
