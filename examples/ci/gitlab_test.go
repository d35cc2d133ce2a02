//go:build unix

package ci_test

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/http/httptest"
	"path"
	"path/filepath"
	"strings"
	"testing"

	"github.com/conform/conform/internal/dev/testenv"
	"github.com/conform/conform/internal/suite/result"
)

type gitlabJob struct {
	Variables values
	Script    []string
	Artifacts struct{ Reports struct{ JUnit string } }
}

func TestGitLab(t *testing.T) {
	for _, program := range []string{"curl", "sha256sum"} {
		testenv.Program(t, program)
	}
	// Like a release archive, this one holds the program in one top folder.
	store := &job{T: t, dir: t.TempDir()}
	folder := filepath.Dir(conform(t))
	store.exec("", nil, "tar", "-C", filepath.Dir(folder), "-czf", "kit.tar.gz", filepath.Base(folder)).want(t, 0, "")
	server := httptest.NewServer(http.FileServer(http.Dir(store.dir)))
	t.Cleanup(server.Close)

	snippet := load[map[string]gitlabJob](t, "examples/ci/gitlab.yml")["conform"]
	variables := []string{"no_proxy=*", "CONFORM_ARCHIVE=" + server.URL + "/kit.tar.gz",
		fmt.Sprintf("CONFORM_SHA256=%x", sha256.Sum256([]byte(store.read("kit.tar.gz"))))}
	for name, value := range snippet.Variables {
		variables = append(variables, name+"="+value)
	}
	tests := map[string]struct {
		adapter string
		env     []string
		status  int
		verdict result.Verdict
		log     string
	}{
		"passing":         {verdict: result.Conformant},
		"failing":         {adapter: wrong, status: 1, verdict: result.Failing},
		"missing program": {env: []string{"CONFORM_COMMAND=./absent"}, status: 2, log: "no handshake"},
		"no target":       {env: []string{"CONFORM_COMMAND="}, status: 2, log: "no command after --"},
		"no archive":      {env: []string{"CONFORM_ARCHIVE=" + server.URL + "/absent"}, status: anyFailure, log: "404"},
		"another archive": {env: []string{"CONFORM_SHA256=" + strings.Repeat("0", 64)}, status: anyFailure, log: "FAILED"},
		"no digest":       {env: []string{"CONFORM_SHA256="}, status: anyFailure, log: "CONFORM_SHA256: set this"},
	}
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			j := newJob(t, cmp.Or(test.adapter, right))
			j.env = append(j.env, variables...)
			j.exec("", test.env, "sh", "-ec", strings.Join(snippet.Script, "\n")).want(t, test.status, test.log)
			j.wantReports(path.Dir(snippet.Artifacts.Reports.JUnit), test.verdict)
		})
	}
}
