package main

import (
	"cmp"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/conform/conform/internal/files"
	"github.com/conform/conform/internal/render"
	"github.com/conform/conform/internal/suite/report"
	"github.com/conform/conform/internal/suite/result"
)

// A runOutput is where runs are written, and how.
type runOutput struct {
	format render.Format[report.Writer]
	path   string
}

func (o *runOutput) add(cmd *cobra.Command) {
	formatFlag(cmd, &o.format, report.Formats)
	outputFlag(cmd, &o.path)
}

// isRead reports whether the output is sure to be read where the command was given.
func (o runOutput) isRead() bool { return o.format.Name == "text" && files.IsStdout(o.path) }

func (o runOutput) write(runs ...report.Saved) error {
	return files.Write(o.path, func(w io.Writer) error {
		if o.isRead() && len(runs) == 1 {
			return report.Terminal(w, runs[0].Report)
		}
		return o.format.Write(w, runs)
	})
}

// reportFlags choose the reports of a run.
type reportFlags struct {
	main    runOutput
	reports []string
	outputs []runOutput
}

func (f *reportFlags) add(cmd *cobra.Command) {
	f.main.add(cmd)
	cmd.Flags().StringArrayVar(&f.reports, "report", nil, "also write a report, as `FORMAT=FILE` (repeatable)")
}

// check finds, before the run, what would keep its reports from being written.
func (f *reportFlags) check(cmd *cobra.Command, knownFailures string, command []string) error {
	var taken []string
	if !files.IsStdout(knownFailures) {
		taken = append(taken, knownFailures)
	}
	for _, spec := range append(f.reports, f.main.format.Name+"="+cmp.Or(f.main.path, "-")) {
		name, path, _ := strings.Cut(spec, "=")
		format, err := report.Formats.Lookup(name)
		switch {
		case err != nil || path == "":
			return usagef(cmd, "--report %q is not FORMAT=FILE with one of %s", spec, strings.Join(report.Formats.Names(), ", "))
		case slices.ContainsFunc(taken, func(other string) bool { return files.SameOutput(path, other) }):
			return usagef(cmd, "%q is named for two purposes", path)
		}
		if err := files.CheckOutput(path, append([]string{knownFailures}, command...)...); err != nil {
			return err
		}
		taken, f.outputs = append(taken, path), append(f.outputs, runOutput{format, path})
	}
	return nil
}

// write goes on after a report that cannot be written, so that the others are not lost.
func (f *reportFlags) write(r *result.Report) (err error) {
	for _, o := range f.outputs {
		err = errors.Join(err, o.write(report.Saved{Report: r}))
	}
	return err
}
