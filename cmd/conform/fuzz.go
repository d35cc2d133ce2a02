package main

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/conform/conform/internal/display"
	"github.com/conform/conform/internal/files"
	"github.com/conform/conform/internal/suite/fuzz"
	"github.com/conform/conform/internal/suite/profile"
	"github.com/conform/conform/internal/suite/target"
)

type fuzzFlags struct {
	targetFlags
	seed            uint64
	cases, jobs     int
	save            string
	profiles, known []string
}

func newFuzz() *cobra.Command {
	f := fuzzFlags{seed: rand.Uint64N(1e9)}
	cmd := &cobra.Command{
		Use:   "fuzz [flags] [-- COMMAND ARG...]",
		Short: "Look for bugs that no vector has, against the reference",
		Long: `Fuzz makes small random requests and mutants of the suite's own, for every op,
version and feature that an adapter claims, and compares its answers with the
reference's. Each distinct disagreement is shrunk to a small request and
diagnosed. The same seed and the same claims give the same cases.`,
		Example: `  conform fuzz -- python3 adapter.py
  conform fuzz --seed 7 --cases 50000 --save found -- ./adapter
  conform run --vectors found -- ./adapter
  conform fuzz --seed 7 --cases 50000 --known found -- ./adapter
  conform fuzz --profile writer-v3 --as diff -- ./mydiff {declared} {observed} {window}`,
		RunE: f.run,
	}
	f.targetFlags.add(cmd)
	cmd.Flags().Var(&checked{"N", "", func(s string) (err error) {
		if f.seed, err = strconv.ParseUint(s, 10, 64); err != nil {
			return errors.New("use a whole number from 0 to 2^64-1")
		}
		return nil
	}}, "seed", "generate the cases of seed `N` (default: a new one, which is printed)")
	countFlag(cmd, &f.cases, "cases", fuzz.DefaultCases, "ask `N` cases")
	countFlag(cmd, &f.jobs, "jobs", 1, "use `N` processes or connections at once")
	textFlag(cmd, &f.save, "save", "write each disagreement as a vector file into `DIR`")
	cmd.MarkFlagDirname("save")
	cmd.Flags().StringArrayVar(&f.known, "known", nil, "pass over the disagreements that were saved into `DIR` (repeatable)")
	cmd.MarkFlagDirname("known")
	listFlag(cmd, &f.profiles, "profile", "ask only about the profile `NAME`, such as writer-v3 (repeatable)")
	cmd.RegisterFlagCompletionFunc("profile", cobra.FixedCompletions(profile.Names(profile.All), cobra.ShellCompDirectiveNoFileComp))
	return cmd
}

func (f *fuzzFlags) run(cmd *cobra.Command, args []string) error {
	t, err := f.target(cmd, args)
	if err != nil {
		return err
	}
	config, err := f.config(cmd, t)
	if err != nil {
		return err
	}
	// The seed comes first, so that a run that is interrupted can be repeated.
	if err := files.WriteBytes("", fmt.Appendf(nil, "seed    %d\nrepeat  %s\n", f.seed, f.repeat(t))); err != nil {
		return err
	}
	r, err := fuzz.Run(cmd.Context(), config)
	if errors.Is(err, fuzz.ErrNothingClaimed) {
		return hinted{err, "it must claim an op: encode_graph and diff with a version, compare with ordered or unordered"}
	}
	if r == nil {
		return withStderr(err)
	}
	err = errors.Join(err, f.saveAll(r, t))
	switch err = errors.Join(err, files.WriteBytes("", []byte(r.Text()))); {
	case err != nil:
		return err
	case r.Incomplete() != nil:
		return r.Incomplete()
	case r.Disagreed > 0 && f.save == "":
		return hinted{errReported, "with --save DIR, each is kept whole as a vector for 'conform run --vectors DIR'"}
	case r.Disagreed > 0:
		return errReported
	}
	return nil
}

func (f *fuzzFlags) config(cmd *cobra.Command, t *target.Target) (fuzz.Config, error) {
	profiles, err := profile.Parse(f.profiles)
	config := fuzz.Config{Target: t, Timeout: f.timeout, Seed: f.seed, Cases: f.cases, Jobs: f.jobs, Profiles: profiles, Thorough: f.save != ""}
	if err != nil {
		return config, usageError(cmd, err)
	}
	if f.save != "" {
		if err := os.MkdirAll(f.save, 0o777); err != nil {
			return config, fmt.Errorf("--save needs a folder: %w", err)
		}
	}
	for _, dir := range f.known {
		vectors, err := fuzz.ReadKnown(dir)
		if err != nil {
			return config, fmt.Errorf("--known: %w", err)
		}
		config.Known = append(config.Known, vectors...)
	}
	return config, nil
}

func (f *fuzzFlags) saveAll(r *fuzz.Report, t *target.Target) error {
	if f.save == "" {
		return nil
	}
	for _, finding := range slices.Concat(r.Findings, r.Variants) {
		if err := finding.Save(f.save); err != nil {
			return err
		}
		finding.Result.Rerun = f.rerun(t, "--vectors", display.ShellWord(f.save))(finding.Vector.Name)
	}
	return nil
}

// repeat spells the command that asks the same cases again.
func (f *fuzzFlags) repeat(t *target.Target) string {
	words := []string{program(), "fuzz", "--seed", fmt.Sprint(f.seed), "--cases", fmt.Sprint(f.cases)}
	if f.jobs > 1 { // it decides what each process is asked, and so what a bug of state does
		words = append(words, "--jobs", fmt.Sprint(f.jobs))
	}
	if len(f.profiles) > 0 {
		words = append(words, "--profile", strings.Join(f.profiles, ","))
	}
	for _, dir := range f.known {
		words = append(words, "--known", display.ShellWord(dir))
	}
	if f.timeout != target.DefaultTimeout {
		words = append(words, "--timeout", f.timeout.String())
	}
	return strings.Join(append(words, t.Args...), " ")
}
