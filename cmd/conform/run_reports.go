package main

import (
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/conform/conform/internal/files"
	"github.com/conform/conform/internal/suite/report"
	"github.com/conform/conform/internal/suite/result"
)

// reportFlags say where a run is written, and how.
type reportFlags struct {
	format, output string
	reports        []string
	destinations   []destination
}

type destination struct {
	report.Format
	path string
}

func (f *reportFlags) add(cmd *cobra.Command) {
	choiceFlag(cmd, &f.format, "format", "the main report's format", report.Names()...)
	outputFlag(cmd, &f.output)
	cmd.Flags().StringArrayVar(&f.reports, "report", nil, "also write a report, as `FORMAT=FILE` (repeatable)")
}

// check finds, before the run, what would keep its reports from being written.
func (f *reportFlags) check(cmd *cobra.Command, knownFailures string, command []string) error {
	var taken []string
	if !files.IsStdout(knownFailures) {
		taken = append(taken, knownFailures)
	}
	if f.output == "" {
		f.output = "-"
	}
	for _, spec := range append(f.reports, f.format+"="+f.output) {
		name, path, _ := strings.Cut(spec, "=")
		format, known := report.Lookup(name)
		switch {
		case !known || path == "":
			return usagef(cmd, "--report %q is not FORMAT=FILE with one of %s", spec, strings.Join(report.Names(), ", "))
		case slices.ContainsFunc(taken, func(other string) bool { return files.SameOutput(path, other) }):
			return usagef(cmd, "%q is named for two purposes", path)
		}
		if err := files.CheckOutput(path, append([]string{knownFailures}, command...)...); err != nil {
			return err
		}
		if name == "text" && files.IsStdout(path) {
			format.Write = report.Terminal
		}
		taken = append(taken, path)
		f.destinations = append(f.destinations, destination{format, path})
	}
	return nil
}

// write goes on after a report that cannot be written, so that the others are not lost.
func (f *reportFlags) write(r *result.Report) error {
	var errs []error
	for _, d := range f.destinations {
		errs = append(errs, files.Write(d.path, func(w io.Writer) error { return d.Write(w, r) }))
	}
	return errors.Join(errs...)
}
