package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/conform/conform/internal/display"
	"github.com/conform/conform/internal/files"
	"github.com/conform/conform/internal/suite/report"
	"github.com/conform/conform/internal/suite/result"
)

func newReport() *cobra.Command {
	var (
		out      runOutput
		maxBytes int64
	)
	cmd := &cobra.Command{
		Use:   "report RUN.json...",
		Short: "Render saved runs, alone or side by side",
		Long: `Report renders runs that 'conform run --format json' saved. One run looks as it
would have then. Several stand side by side, by profile and by rule; for two runs
of one implementation, the older first, it also lists what broke and what was
fixed. --format svg gives a badge, with the worst verdict of several.

For several runs, JSON has "format" (1), "warnings", and these arrays:
  runs      each report without its cases, and its "path"
  profiles  a "profile", and in "runs" its standing in each, or null
  rules     a "rule", and in "runs" a summary of its cases in each
  changes   "from" and "to" (indexes of runs), and the lists "broke", "fixed",
            "newly_wrong", "still_wrong", "newly_passed" and "no_longer_judged",
            whose entries have "name", "before", "after" and any "message"

The status is 0 if the report was written, whatever the runs' verdicts. A file
that contradicts itself or the suite that it names is refused.`,
		Example: `  conform report run.json --format html --output run.html
  conform report before.json after.json
  conform report run.json --format svg --output badge.svg`,
		RunE: func(cmd *cobra.Command, paths []string) error {
			if len(paths) == 0 {
				return usagef(cmd, "missing RUN.json")
			}
			if err := oneStdin(cmd, paths...); err != nil {
				return err
			}
			if err := files.CheckOutput(out.path, paths...); err != nil {
				return err
			}
			runs, err := loadRuns(paths, maxBytes)
			if err != nil {
				return err
			}
			if !out.isRead() {
				for _, warning := range report.Warnings(runs) {
					fmt.Fprintln(cmd.ErrOrStderr(), "conform: warning:", warning)
				}
			}
			for _, r := range runs {
				if r.Suite.Embedded && r.Verdict.Green() && !r.Checkable() {
					fmt.Fprintf(cmd.ErrOrStderr(), "conform: warning: %s names a suite that this tool does not know, so its cases were not checked\n", display.Text(r.Path))
				}
			}
			return out.write(runs...)
		},
	}
	out.add(cmd)
	maxBytesFlag(cmd, &maxBytes)
	return cmd
}

func loadRuns(paths []string, maxBytes int64) ([]report.Saved, error) {
	var runs []report.Saved
	for _, path := range paths {
		text, err := files.ReadText(path, maxBytes)
		if err != nil {
			return nil, err
		}
		r, err := result.Load(text)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", files.Name(path), err)
		}
		runs = append(runs, report.Saved{Path: files.Name(path), Report: r})
	}
	return runs, nil
}
