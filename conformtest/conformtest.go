// Package conformtest runs the conformance suite from "go test".
//
// The target is an adapter as docs/protocol.md defines it: a command, or a
// function from the text of a request to the text of its answer.
//
//	func TestConformance(t *testing.T) {
//		conformtest.RunFunc(t, conformtest.Options{Profiles: []string{"writer-v3"}}, answer)
//	}
//
// Each case is a subtest of its own name, so go test's -run and -skip choose
// which are put to the target:
//
//	go test -run TestConformance/diff/refusal
//
// A case is skipped if it needs something that the target does not claim, or if
// it is a known failure. The test fails if any other case fails, and also if
// there is no handshake, no case is judged, the run is given up, a known
// failure is stale, or a requirement or a profile is not met.
package conformtest

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/conform/conform/internal/display"
	"github.com/conform/conform/internal/files"
	"github.com/conform/conform/internal/suite"
	"github.com/conform/conform/internal/suite/corpus"
	"github.com/conform/conform/internal/suite/profile"
	"github.com/conform/conform/internal/suite/report"
	"github.com/conform/conform/internal/suite/result"
	"github.com/conform/conform/internal/suite/runner"
	"github.com/conform/conform/internal/suite/target"
)

// Options adjust a run. The zero value judges whatever the target claims.
type Options struct {
	// Require lists the ops, versions and features that the target must claim
	// and that some case must have judged, such as "diff", "v3" and "bytes", or
	// "all". A -run or -skip that leaves one of them unjudged fails the test.
	Require []string

	// KnownFailures is the path of a file that lists the cases that may fail, as
	// for "conform run --known-failures". The file must exist.
	KnownFailures string

	// Timeout limits one whole exchange. Zero means 10 seconds.
	Timeout time.Duration

	// Profiles lists the profiles to run, such as "writer-v3", in place of the
	// whole suite. The test fails unless each is earned but for known failures.
	// A -run or -skip that leaves out one of their cases fails it too.
	Profiles []string

	// Suite is the number of the suite to run. Zero means the one that the
	// KnownFailures file was written for, or else the newest.
	Suite int
}

// RunFunc runs the suite against a function, which gets the JSON text of one
// request and returns that of its answer. A panic fails only its own case.
//
// Calls are made one at a time, but not from the test's goroutine, and a call
// that outlasts the timeout is left running.
func RunFunc(t *testing.T, opts Options, answer func(request []byte) []byte) {
	t.Helper()
	if answer == nil {
		t.Fatal("conformtest: the function is nil")
	}
	runSuite(t, opts, target.Func(t.Name(), answer))
}

// RunCommand runs the suite against a process that answers a line on stdout for
// each line on stdin. The process is replaced if it crashes or hangs, and has
// ended when RunCommand returns.
//
// Go caches a test that passed, and cannot see what another process reads. It
// notices changes to the files that the command names, and to those beside
// them, if they are in the module under test. For others, use go test -count=1.
func RunCommand(t *testing.T, opts Options, name string, args ...string) {
	t.Helper()
	if name == "" {
		t.Fatal("conformtest: the command is empty")
	}
	argv := append([]string{name}, args...)
	showTestCache(argv)
	runSuite(t, opts, target.Command(argv))
}

// showTestCache lists the folder of each file among the words: what a test
// reads is part of the key under which go test caches its result.
func showTestCache(words []string) {
	for _, word := range words {
		if info, err := os.Stat(word); err == nil && info.IsDir() {
			os.ReadDir(word)
		} else if err == nil {
			os.ReadDir(filepath.Dir(word))
		}
	}
}

func runSuite(t *testing.T, opts Options, to *target.Target) {
	t.Helper()
	config, err := opts.config()
	if err != nil {
		t.Fatal("conformtest: " + display.Lines(err.Error()))
	}
	config.Target = to
	config.Rerun = func(cases string) string { return rerun(t.Name(), cases) }
	s, err := runner.Start(t.Context(), config)
	if err != nil {
		t.Fatal("conformtest: " + explain(err))
	}
	defer s.Close(t.Context())

	var chosen []suite.Case
	for _, c := range s.Cases {
		t.Run(c.Name, func(sub *testing.T) {
			chosen = append(chosen, c)
			record(sub, s.Judge(t.Context(), c))
		})
	}
	// What go test left out makes this a filtered run, which is never "conformant".
	if len(chosen) < len(s.Cases) {
		s.Cases, s.Filter = chosen, suite.Filter{Run: []string{"(as go test chose)"}}
	}
	conclude(t, s.Report(t.Context()))
}

func (o Options) config() (config runner.Config, err error) {
	if o.Timeout < 0 {
		return config, errors.New("Options.Timeout is negative")
	}
	config.Timeout = cmp.Or(o.Timeout, target.DefaultTimeout)
	if config.Required, err = runner.ParseRequired(o.Require); err != nil {
		return config, fmt.Errorf("Options.Require: %w", err)
	}
	if o.KnownFailures != "" {
		text, err := files.ReadText(o.KnownFailures, files.DefaultMaxBytes)
		if err != nil {
			return config, fmt.Errorf("Options.KnownFailures: %w", err)
		}
		if config.Known, err = runner.ParseKnown(o.KnownFailures, text); err != nil {
			return config, err
		}
	}
	if config.Profiles, err = profile.Parse(o.Profiles); err != nil {
		return config, fmt.Errorf("Options.Profiles: %w", err)
	}
	if o.Suite == 0 {
		if o.Suite, config.Notes, err = config.Known.Pin(); err != nil {
			return config, err
		}
	}
	config.Corpus, err = corpus.Suite(cmp.Or(o.Suite, corpus.Newest))
	return config, err
}

func record(t *testing.T, r result.Result) {
	t.Helper()
	switch r.Status {
	case result.Passed:
	case result.Skipped:
		t.Skip(r.Message)
	case result.KnownFailure:
		t.Skip("known failure: " + inOptions(r.Message))
	default:
		t.Error("\n" + inOptions(report.Failure(r)))
	}
}

func conclude(t *testing.T, r *result.Report) {
	t.Helper()
	if len(r.Causes) > 0 {
		t.Log("likely causes:\n" + inOptions(report.Causes(r.Causes)))
	}
	for _, problem := range r.Problems {
		t.Error("problem: " + inOptions(display.Lines(problem)))
	}
	t.Logf("%s %s, suite version %s, digest %s: %s", r.Target.Name, r.Target.Version, r.Suite.Version, r.Suite.Digest, r.Summary)
	for _, note := range r.Notes {
		t.Log("note: " + inOptions(note))
	}
	t.Log("profiles earned: " + cmp.Or(strings.Join(r.Profiles, ", "), "none"))
	t.Logf("%s: %s", r.Verdict, r.Conclusion)
	if !r.Verdict.Green() {
		t.Fail()
	}
}

// explain adds to a failed handshake what the target logged.
func explain(err error) string {
	text := inOptions(err.Error())
	if failure, ok := errors.AsType[*target.Error](err); ok && failure.Stderr != "" {
		text += "\nstderr: " + failure.Stderr
	}
	return text
}

// inOptions names the option where a message names the command line's flag.
func inOptions(message string) string {
	return strings.NewReplacer("(--timeout)", "(Options.Timeout)", "give --suite", "set Options.Suite to").Replace(message)
}

// rerun returns the command that runs some cases of a test alone. They are given
// as for --run: names, or prefixes that end in *, between commas.
func rerun(test, cases string) string {
	var patterns []string
	for glob := range strings.SplitSeq(cases, ",") {
		name, isPrefix := strings.CutSuffix(test+"/"+glob, "*")
		pattern := "^" + strings.ReplaceAll(regexp.QuoteMeta(name), "/", "$/^")
		if !isPrefix {
			pattern += "$"
		}
		patterns = append(patterns, pattern)
	}
	return "go test -run " + display.ShellWord(strings.Join(patterns, "|"))
}
