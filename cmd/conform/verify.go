package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/conform/conform/internal/display"
	"github.com/conform/conform/internal/files"
	"github.com/conform/conform/internal/records/audit"
	"github.com/conform/conform/internal/records/report"
)

func newVerify() *cobra.Command {
	var v verifyFlags
	cmd := &cobra.Command{
		Use:   "verify PATH...",
		Short: "Check that records are unchanged and well formed",
		Long: `Verify accounts for every file under each PATH, and requires all the evidence that
it finds to hold: sidecars (r.json.sha256), checksum lists, signatures (r.json.sig)
and graphs (r.declared.json, r.observed.json). A record with neither a hash nor a
signature fails. Flags add evidence, or waive a check by name.

A PATH is a record, a file of JSON Lines, gzip of either, a folder, a zip or tar
file, or - for stdin. 'conform history' also looks for gaps in time.

Exit status: 0 if all held, 1 if something failed or is missing, 2 if there was no
record or something could not be checked.`,
		Example: `  conform verify delivery/ --key 2026.pem
  conform verify q3.zip --sums SHA256SUMS --no-signature --exclude '*.pdf.asc'
  conform verify log.jsonl --record-at /record --hash-at /sha256
  conform verify delivery/ --format html --output audit.html`,
		RunE: func(cmd *cobra.Command, args []string) error {
			v.Paths = args
			if err := v.check(cmd); err != nil {
				return err
			}
			return v.run(cmd, func(w io.Writer, a *audit.Audit, colour bool) report.Report {
				return report.New(a, report.Output{W: w, Format: v.format, Colour: colour, Quiet: v.quiet})
			})
		},
	}
	v.addFlags(cmd)
	return cmd
}

// A reportMaker starts the report of an audit.
type reportMaker func(w io.Writer, a *audit.Audit, colour bool) report.Report

// run audits, writes the report, and returns the error that gives the exit status.
func (v *verifyFlags) run(cmd *cobra.Command, newReport reportMaker) error {
	a, err := audit.New(v.Options)
	if err != nil {
		return err
	}
	defer a.Close()
	if err := v.checkReplaced(a); err != nil {
		return err
	}
	// On a terminal, lines that appear as they come are the progress.
	live := files.IsStdout(v.output) && term.IsTerminal(int(os.Stdout.Fd()))
	var out report.Report
	var summary *audit.Summary
	err = files.Write(v.output, func(w io.Writer) error {
		if live {
			w = os.Stdout
		}
		out = newReport(w, a, live)
		summary, err = fillReport(cmd.Context(), a, out, !live)
		return err
	})
	if err != nil {
		return err
	}
	if v.format != "text" || !files.IsStdout(v.output) {
		if own, ok := out.(interface {
			Brief(io.Writer, *audit.Summary)
		}); ok {
			own.Brief(os.Stderr, summary)
		} else {
			report.Brief(os.Stderr, summary)
		}
	}
	for _, hint := range summary.Hints() {
		fmt.Fprintln(os.Stderr, "hint:", display.Text(hint))
	}
	switch {
	case summary.Shortfall() != "":
		return hinted{errors.New(summary.Shortfall()), "name the folder, zip or file that holds the records; to check the files of a list, give it as --sums FILE"}
	case !summary.Complete():
		return errors.New("not everything could be checked")
	case summary.Failed > 0:
		return errReported
	}
	return nil
}

func fillReport(ctx context.Context, a *audit.Audit, out report.Report, progress bool) (*audit.Summary, error) {
	var bar display.Progress
	if progress {
		bar = display.StartProgress("verifying", -1)
	}
	defer bar.Stop()
	summary, err := a.Run(ctx, func(r *audit.Result) error {
		bar.Step()
		return out.Add(r)
	})
	if err != nil {
		return nil, err
	}
	return summary, cmp.Or(out.Finish(summary), ctx.Err())
}
