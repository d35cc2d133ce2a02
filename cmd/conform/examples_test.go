package main

import (
	"bufio"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/conform/conform/internal/dev/testenv"
)

func examplePath(t *testing.T, name string) string {
	return filepath.Join(testenv.Root(t), "examples", filepath.FromSlash(name))
}

// scripts/check-release.sh adds the generated cases, which take each example most of a minute.
func TestExamplesPassTheStoredCases(t *testing.T) {
	for interpreter, adapter := range map[string]string{"python3": "python/adapter.py", "node": "javascript/adapter.mjs"} {
		t.Run(interpreter, func(t *testing.T) {
			t.Parallel()
			command := []string{"--timeout", "1m", "--", testenv.Program(t, interpreter), examplePath(t, adapter)}
			call(t, append([]string{"run", "--skip", "generated/*"}, command...)...).expect(t, 0, " passed, 0 failed\n")
			call(t, append([]string{"run", "--oneshot", "--run", "diff/example/v3*"}, command...)...).expect(t, 0)
		})
	}
}

func TestExampleOverHTTP(t *testing.T) {
	t.Parallel()
	server := exec.Command(testenv.Program(t, "python3"), examplePath(t, "python/http_adapter.py"), "0")
	stdout, _ := server.StdoutPipe()
	if err := server.Start(); err != nil {
		t.Fatal(err)
	}
	defer server.Wait()
	defer server.Process.Kill()
	url, _ := bufio.NewReader(stdout).ReadString('\n')
	// The same code has passed over pipes, so only the framing and the largest sizes are new here.
	endpoint := []string{"--timeout", "1m", "--url", strings.TrimSpace(url)}
	call(t, append([]string{"run", "--run", "*/example/*", "--run", "value/*"}, endpoint...)...).expect(t, 0, " none failed")
	call(t, append([]string{"run", "--run", "generated/boundary/value/total*"}, endpoint...)...).expect(t, 0, " none failed")
}
