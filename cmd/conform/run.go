package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/conform/conform/internal/display"
	"github.com/conform/conform/internal/files"
	"github.com/conform/conform/internal/suite"
	"github.com/conform/conform/internal/suite/corpus"
	"github.com/conform/conform/internal/suite/profile"
	"github.com/conform/conform/internal/suite/result"
	"github.com/conform/conform/internal/suite/runner"
)

type runFlags struct {
	targetFlags
	suiteFlags
	reportFlags
	jobs        int
	require     []string
	known       string
	updateKnown bool
}

func newRun() *cobra.Command {
	var f runFlags
	cmd := &cobra.Command{
		Use:   "run [flags] [-- COMMAND ARG...]",
		Short: "Test an implementation against the suite",
		Long: `Run puts the suite to an adapter, a process or an HTTP endpoint, and reports the
bytes that differ and the likely bugs behind them. With --as, it tests a program
that has no adapter. With no target, it tests the built-in reference.

With --profile, the verdict is about those profiles alone. The status is 0 for
the verdicts conformant and partial, 1 for failed, and 2 for incomplete or no run.`,
		Example: `  conform run -- python3 adapter.py
  conform run --profile writer-v3 --as diff -- ./mydiff {declared} {observed} {window}
  conform run --url http://127.0.0.1:8080/ --rule V4
  conform run --require diff,v3 --known-failures known.txt --report junit=junit.xml -- ./adapter`,
		RunE: f.run,
	}
	f.targetFlags.add(cmd)
	f.suiteFlags.add(cmd)
	f.reportFlags.add(cmd)
	countFlag(cmd, &f.jobs, "jobs", 1, "use `N` processes or connections at once")
	cmd.Flags().StringArrayVar(&f.require, "require", nil, "fail unless these were claimed and judged: a `LIST` of ops, versions, features and digests, such as diff,v3,bytes, or all")
	textFlag(cmd, &f.known, "known-failures", "`FILE` of the cases that are known to fail; it also pins the claims and the suite")
	cmd.Flags().BoolVar(&f.updateKnown, "update-known-failures", false, "create or rewrite that file to fit this run")
	return cmd
}

func (f *runFlags) run(cmd *cobra.Command, args []string) error {
	config, err := f.config(cmd, args)
	if err != nil {
		return err
	}
	if err := f.reportFlags.check(cmd, f.known, args); err != nil {
		return err
	}
	for _, glob := range f.filter.Skip {
		matches := func(c suite.Case) bool { return c.Matches(glob) }
		if !slices.ContainsFunc(config.Corpus.Cases, matches) && (config.Added == nil || !slices.ContainsFunc(config.Added.Cases, matches)) {
			fmt.Fprintf(os.Stderr, "conform: --skip %s matches no case\n", display.Text(glob))
		}
	}
	r, err := runner.Run(cmd.Context(), config)
	if err != nil {
		for _, note := range config.Notes {
			fmt.Fprintln(os.Stderr, "conform:", note)
		}
		return withStderr(err)
	}
	err = f.write(r)
	if f.updateKnown && r.Verdict != result.Incomplete {
		err = errors.Join(err, files.WriteBytes(f.known, config.Known.Bytes()))
	}
	switch {
	case err != nil:
		return err
	case r.Verdict == result.Incomplete && r.Summary.Judged() == 0 && len(r.Problems) == 0:
		return hinted{errors.New(r.Conclusion), "the target must claim an op (and a version) that the filters leave cases for"}
	case r.Verdict == result.Incomplete:
		return errors.New(r.Conclusion)
	case !r.Verdict.Green():
		return errReported
	}
	return nil
}

func (f *runFlags) config(cmd *cobra.Command, args []string) (config runner.Config, err error) {
	config = runner.Config{Filter: f.filter, Timeout: f.timeout, Jobs: f.jobs, UpdateKnown: f.updateKnown}
	if config.Target, err = f.target(cmd, args); err != nil {
		return config, err
	}
	if config.Profiles, err = profile.Parse(f.profiles); err != nil {
		return config, usageError(cmd, err)
	}
	if len(f.profiles) > 0 && len(f.vectors) > 0 && f.suite == 0 {
		return config, hinted{errors.New("a profile is earned on the embedded suite, which --vectors replaces"),
			fmt.Sprintf("to run both, add --suite %d", corpus.Newest)}
	}
	if config.Required, err = runner.ParseRequired(f.require); err != nil {
		return config, usageError(cmd, err)
	}
	if config.Known, err = f.readKnown(cmd); err != nil {
		return config, err
	}
	if f.suite == 0 && len(f.vectors) == 0 && !f.updateKnown {
		if f.suite, config.Notes, err = config.Known.Pin(); err != nil {
			return config, err
		}
	}
	if config.Target.Transport == "function" {
		config.Notes = append(config.Notes, "no target was given, so this run tested conform's own reference and nothing of yours")
	}
	config.Corpus, config.Added, err = f.corpus()
	config.Rerun = f.rerun(config.Target, f.suiteFlags.words()...)
	return config, err
}

func (f *runFlags) readKnown(cmd *cobra.Command) (*runner.Known, error) {
	if f.updateKnown {
		if files.IsStdout(f.known) {
			return nil, usagef(cmd, "--update-known-failures needs --known-failures FILE")
		}
		if err := files.CheckOutput(f.known); err != nil {
			return nil, err
		}
	}
	if f.known == "" {
		return nil, nil
	}
	text, err := files.ReadText(f.known, f.maxBytes)
	switch missing := errors.Is(err, fs.ErrNotExist); {
	case missing && !f.updateKnown:
		return nil, hinted{err, "create it with --update-known-failures"}
	case missing:
		return runner.NewKnown(files.Name(f.known)), nil
	case err != nil:
		return nil, err
	}
	return runner.ParseKnown(files.Name(f.known), text)
}
