//go:build unix

package ci_test

import (
	"cmp"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/conform/conform/internal/dev/testenv"
	"github.com/conform/conform/internal/suite/adapter"
	"github.com/conform/conform/internal/suite/result"
)

type values = map[string]string

type step struct {
	Uses, Run, Shell string
	With, Env        values
	Dir              string `yaml:"working-directory"`
}

type action struct {
	Inputs map[string]struct{ Default string }
	Runs   struct{ Steps []step }
}

func loadAction(t *testing.T) action { return load[action](t, "action.yml") }

func workflowSteps(t *testing.T) []step {
	return load[struct {
		Jobs map[string]struct{ Steps []step }
	}](t, "examples/ci/github.yml").Jobs["conform"].Steps
}

var expression = regexp.MustCompile(`\$\{\{ *(.*?) *\}\}`)

// step runs a shell step. The context holds the values of its expressions.
func (j *job) step(s step, context values) outcome {
	j.Helper()
	if expression.MatchString(s.Run) {
		j.Fatal("a script holds an expression, whose value would become code")
	}
	expand := func(text string) string {
		return expression.ReplaceAllStringFunc(text, func(match string) string {
			value, ok := context[expression.FindStringSubmatch(match)[1]]
			if !ok {
				j.Fatalf("%s has no value", match)
			}
			return value
		})
	}
	var env []string
	for name, value := range s.Env {
		env = append(env, name+"="+expand(value))
	}
	flags := map[string][]string{"": {"-e"}, "bash": {"--noprofile", "--norc", "-eo", "pipefail"}}[s.Shell]
	return j.exec(expand(s.Dir), env, "bash", append(flags, "-c", s.Run)...)
}

// action runs the action from its second step on, with the program that its first built.
func (j *job) action(with values) outcome {
	j.Helper()
	a, temp := loadAction(j.T), j.TempDir()
	if err := os.Symlink(filepath.Dir(conform(j.T)), filepath.Join(temp, "conform-bin")); err != nil || len(a.Runs.Steps) != 2 {
		j.Fatalf("%d steps, %v", len(a.Runs.Steps), err)
	}
	context := values{}
	for name, input := range a.Inputs {
		context["inputs."+name] = input.Default
	}
	for name, value := range with {
		context["inputs."+name] = value
	}
	j.write("summary.md", "earlier step\n")
	j.env = append(j.env, "RUNNER_TEMP="+temp, "GITHUB_STEP_SUMMARY="+filepath.Join(j.dir, "summary.md"))
	return j.step(a.Runs.Steps[1], context)
}

func TestAction(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		request, _ := io.ReadAll(r.Body)
		w.Write(adapter.Answer(request))
	}))
	t.Cleanup(server.Close)
	const one = "--run diff/worked-example"
	tests := map[string]struct {
		adapter, known string
		with           values
		status         int
		verdict        result.Verdict
		log            string
	}{
		"passing":       {with: values{"command": "./adapter", "require": "all", "suite": "1"}, verdict: result.Conformant},
		"failing":       {adapter: wrong, with: values{"command": "./adapter", "args": one}, status: 1, verdict: result.Failing, log: "FAIL diff/worked-example"},
		"known failure": {adapter: wrong, known: "diff/*", with: values{"command": "./adapter", "args": one, "known-failures": "known-failures.txt"}, verdict: result.Partial},
		"unmet require": {with: values{"command": "./adapter", "args": one, "require": "verify"}, status: 1, verdict: result.Failing, log: "judged by no case"},
		"no case":       {with: values{"command": "./adapter", "args": "--skip *"}, status: 2, verdict: result.Incomplete},
		"url":           {with: values{"url": server.URL, "args": one + "\n--header 'X-Key: a b'\n"}, verdict: result.Partial, log: server.URL},
		"oneshot":       {adapter: `head -n 1 | "$KIT" serve`, with: values{"command": "./adapter", "oneshot": "true", "args": one}, verdict: result.Partial},
		"other folders": {with: values{"command": "../adapter", "args": one, "working-directory": "sub", "reports": "-my reports"}, verdict: result.Partial},
		"words are not expanded": {adapter: `[ "$#|$1|$2|$3|$4" = '4|a b|$HOME|*|$(true);' ] && ` + right,
			with: values{"command": `./adapter "a b" $HOME * $(true);`, "args": one}, verdict: result.Partial},
		"backslashes stay": {adapter: `[ "$#|$1|$2|$3" = '3|.\build\adapter.exe|a b|\\host\dir\' ] && ` + right,
			with: values{"command": `./adapter .\build\adapter.exe a\ b "\\host\dir\"`, "args": one}, verdict: result.Partial},
		"a word of several lines": {adapter: "[ \"$#|$1\" = '1|a\n b' ] && " + right,
			with: values{"command": "./adapter 'a\n b'\r\n", "args": one}, verdict: result.Partial},
		"profile and suite": {with: values{"command": "./adapter", "profile": "encoder", "suite": "1"}, verdict: result.Conformant, log: "conformant: encoder, suite 1"},

		"no target":                 {status: 2, log: "no target"},
		"blank target":              {with: values{"command": " \n"}, status: 2, log: "no target"},
		"empty word":                {with: values{"command": `""`}, status: 2, log: "no command after --"},
		"missing program":           {with: values{"command": "./absent"}, status: 2, log: "no handshake"},
		"two targets":               {with: values{"command": "./adapter", "url": server.URL}, status: 2, log: "not both"},
		"unmatched quote":           {with: values{"command": "./adapter 'a"}, status: 2, log: "unmatched quote"},
		"oneshot mistyped":          {with: values{"command": "./adapter", "oneshot": "yes"}, status: 2, log: "true or false"},
		"args that run nothing":     {with: values{"command": "./adapter", "args": "--help"}, status: 2, log: "no run to report"},
		"args that eat the command": {with: values{"command": "./adapter", "args": "--skip"}, status: 2, log: "is a variable empty?"},
		"args that eat the url":     {with: values{"url": server.URL, "args": "--skip"}, status: 2, log: "needs an argument"},
	}
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			j := newJob(t, cmp.Or(test.adapter, right))
			j.write("known-failures.txt", test.known)
			folder := filepath.Join(test.with["working-directory"], cmp.Or(test.with["reports"], "conform-reports"))
			for _, stale := range []string{"junit.xml", "report.json", "report.md"} {
				j.write(filepath.Join(folder, stale), "from an earlier run")
			}
			j.action(test.with).want(t, test.status, test.log)
			want := "**conform:** "
			if r := j.wantReports(folder, test.verdict); r != nil {
				want = r.Suite.Digest
			}
			if summary := j.read("summary.md"); !strings.HasPrefix(summary, "earlier step\n") || !strings.Contains(summary, want) {
				t.Errorf("the job summary lacks the earlier step's text or %q:\n%s", want, summary)
			}
		})
	}
}

func TestActionFencesTheTargetsText(t *testing.T) {
	j := newJob(t, `printf 'first\n::notice::second\n' >&2`)
	log := j.action(values{"command": "./adapter"}).log
	m := regexp.MustCompile(`(?s)\A::stop-commands::(\S+)\n.*::notice::second\n.*?::(conform-\d+)::\n`).FindStringSubmatch(log)
	if m == nil || m[1] != m[2] {
		t.Errorf("the target's text is not between a stop and its token:\n%s", log)
	}
}

// kit makes a git repository that holds the action, and returns the workflow's variables.
func (j *job) kit() values {
	dir := j.TempDir()
	const script = `cd "$0" && cp "$1" . && git init -q && git add . &&
		git -c user.name=test -c user.email=test@example.test -c commit.gpgsign=false commit -qm kit && git branch pinned`
	testenv.Program(j, "git")
	j.exec("", nil, "sh", "-c", script, dir, filepath.Join(testenv.Root(j), "action.yml")).want(j.T, 0, "")
	return values{"vars.CONFORM_REPOSITORY": "file://" + dir, "vars.CONFORM_REF": "pinned"}
}

// workflow runs the example's shell steps and its use of the action, until one fails.
func (j *job) workflow(vars values) (last outcome) {
	for _, s := range workflowSteps(j.T) {
		switch {
		case last.status != 0:
		case s.Run != "":
			last = j.step(s, vars)
		case strings.HasPrefix(s.Uses, "./") && j.read(s.Uses+"/action.yml") != "":
			last = j.action(s.With)
		}
	}
	return last
}

func TestWorkflow(t *testing.T) {
	tests := map[string]struct {
		adapter, unset string
		status         int
		verdict        result.Verdict
		log            string
	}{
		"passing":       {adapter: right, verdict: result.Conformant},
		"failing":       {adapter: wrong, status: 1, verdict: result.Failing},
		"missing":       {adapter: "exec ./absent", status: 2, log: "no handshake"},
		"no repository": {adapter: right, unset: "vars.CONFORM_REPOSITORY", status: anyFailure, log: "CONFORM_REPOSITORY: set this"},
		"no ref":        {adapter: right, unset: "vars.CONFORM_REF", status: anyFailure, log: "CONFORM_REF: set this"},
	}
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			j := newJob(t, test.adapter)
			vars := j.kit()
			vars[test.unset] = ""
			j.workflow(vars).want(t, test.status, test.log)
			steps := workflowSteps(t)
			j.wantReports(steps[len(steps)-1].With["path"], test.verdict)
		})
	}
}

func TestActionlint(t *testing.T) {
	testenv.Program(t, "actionlint")
	j := newJob(t, right)
	// Actionlint reads a local action only where the workflow has put it, in a repository.
	steps := workflowSteps(t)
	j.step(steps[slices.IndexFunc(steps, func(s step) bool { return s.Run != "" })], j.kit()).want(t, 0, "")
	j.exec("", nil, "git", "init", "-q").want(t, 0, "")
	text, err := os.ReadFile("github.yml")
	if err != nil {
		t.Fatal(err)
	}
	j.write(".github/workflows/conform.yml", string(text))
	j.exec("", nil, "actionlint").want(t, 0, "")
	j.write(".github/workflows/conform.yml", strings.Replace(string(text), "require:", "requires:", 1))
	j.exec("", nil, "actionlint").want(t, 1, `input "requires" is not defined`)
}

// Actionlint does not look into the scripts of an action.
func TestShellcheck(t *testing.T) {
	j := &job{T: t, dir: t.TempDir()}
	for _, s := range loadAction(t).Runs.Steps {
		j.write("step", s.Run)
		j.exec("", nil, "shellcheck", "--shell="+s.Shell, "step").want(t, 0, "")
	}
}
