package target

import (
	"cmp"
	"os/exec"
	"strings"
	"testing"

	"github.com/conform/conform/internal/dev/testenv"
	"github.com/conform/conform/internal/suite/protocol"
)

// expectExit puts one request to a command. An empty failure stands for a refusal.
func expectExit(t *testing.T, refusalExit int, failure string, command ...string) {
	t.Helper()
	target, err := AsIs(Program{Op: protocol.EncodeValue, RefusalExit: refusalExit, Command: command})
	if err != nil {
		t.Fatal(err)
	}
	got, err := dial(t, target).Ask(t.Context(), encode("v"))
	refused := err == nil && got.Refusal != nil
	if refused != (failure == "") || skipOf(err) != "" || err != nil && !strings.Contains(err.Error(), failure) {
		t.Errorf("%.200q: got %+v and %v, want %s", command, got, err, cmp.Or(failure, "a refusal"))
	}
}

func TestExitStatus(t *testing.T) {
	const (
		viaCurl   = "echo 'curl: (22) The requested URL returned error: "
		trace     = "echo 'Traceback (most recent call last):' >&2; "
		ambiguous = "cannot be told from a crash"
	)
	for _, test := range []struct {
		script      string
		refusalExit int
		failure     string
	}{
		{`cat "$1" || exit 2; exit 1`, 0, ""},
		{`cat "$1" || kill $$; exit 1`, 0, ""},
		{"exit 1", 0, ambiguous},
		{`set -e; cat "$1"; false`, 0, ambiguous},
		{"exit 1", 1, ""},
		{"exit 3", 3, ""},
		{trace + "exit 3", 3, ""},
		{trace + "exit 1", 1, "crashed"},
		{"echo 'goroutine 1 [running]:' >&2; exit 2", 2, "crashed"},
		{"exit 1", 3, "(exit status 1); a refusal is exit status 3"},
		{"echo {}; exit 2", 0, "exit status 2"},
		{"kill -KILL $$", 255, "signal: killed"},
		{"kill -HUP $$", 1, "signal: hangup"},
		{viaCurl + "422' >&2; exit 22", 22, ""},
		{viaCurl + "500' >&2; exit 22", 22, "HTTP status 500"},
		{viaCurl + "401' >&2; exit 22", 22, "HTTP status 401"},
		{": curl -sf; exit 22", 22, "give it -S"},
		{"exit 22", 22, ""},
		{"yes", 1, "64 MiB"},
	} {
		expectExit(t, test.refusalExit, test.failure, testenv.Program(t, "sh"), "-c", test.script, "sh", "{value}")
	}
	expectExit(t, 0, "", "sh", "-c", "cat || exit 2; exit 1")
	expectExit(t, 0, ambiguous, "sh", "-c", "cat; exit 1")
}

func TestUncaughtExceptions(t *testing.T) {
	for _, test := range []struct{ program, flag, script, failure string }{
		{"python3", "-c", "open(sys.argv[1]); sys.exit('no')", ""},
		{"python3", "-c", "open(sys.argv[1]); {}['k']", "crashed"},
		{"python3", "-c", "open(sys.argv[1]); {}['k' * 2**20]", "crashed"},
		{"python3", "-c", "def", "crashed"},
		{"python3", "-c", "sys.excepthook = lambda *_: 0; open(sys.argv[1]); {}['k']", "cannot be told"},
		{"node", "-e", "fs.readFileSync(process.argv[1]); process.exit(1)", ""},
		{"node", "-e", "fs.readFileSync(process.argv[1]); null.k", "crashed"},
		{"node", "-e", "fs.readFileSync(process.argv[1]); throw 'k'", "crashed"},
		{"node", "-e", "fs.readFileSync(process.argv[1]); Promise.reject(1)", "crashed"},
	} {
		t.Run(test.program, func(t *testing.T) {
			if test.program == "python3" {
				test.script = "import sys; " + test.script
			}
			expectExit(t, 0, test.failure, testenv.Program(t, test.program), test.flag, test.script, "{value}")
		})
	}
	if perl, err := exec.LookPath("perl"); err == nil {
		expectExit(t, 255, "crashed", perl, "-e", "$! = 0; missing()", "{value}")
	}
}

func TestStackTraces(t *testing.T) {
	for stderr, want := range map[string]bool{
		"Exception in thread \"main\" java.lang.Error\r\n\tat Main.main(Main.java:3)\r\n": true,
		"java.lang.Error\n\tat java.base/java.util.List.of(List.java:1)\n":                true,
		"v.rb:1:in '<main>': undefined method 'k' for nil (NoMethodError)\n":              true,
		"-e:1:in `/': divided by 0 (ZeroDivisionError)\n":                                 true,
		"** (KeyError) key :k not found in: %{}\n":                                        true,
		"\nthread 'main' (7) panicked at src/main.rs:2:5:\n":                              true,
		"PHP Fatal error:  Uncaught TypeError in v.php:3\n":                               true,
		"lua: v.lua:1: attempt to index a nil value\nstack traceback:\n":                  true,
		"record.json:1:17: a float has no bytes\n  at /window/rate\n":                     false,
		"refused: invalid JSON at line 1 column 5\n":                                      false,
		"error: duplicate key \"Traceback (most recent call last)\"\n":                    false,
	} {
		if stackTrace.MatchString(stderr) != want {
			t.Errorf("%q: want %t", stderr, want)
		}
	}
}
