package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime/debug"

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
		Long: `Verify checks each record by its own version, and against its hash or signature.

A PATH is a record, a file of JSON Lines, gzip of either, a folder, a zip or tar
file, or - for stdin. In folders it takes .json, .jsonl and .ndjson files, their .gz,
rotated logs, and whatever has a hash or signature. Hashes come from sidecars
(r.json.sha256, r.sha256, .sha384, .sha512) unless you give your own with --hash or
--sums. With --key, each record needs a signature: its own (r.json.sig), its file's,
or that of the list that has its hash.

A record that is gone shows only if a list, a sidecar or a signature is left of it.
'conform history' looks for gaps in time.

Exit status: 0 if every record passed, 1 if one failed or is missing, 2 if there
was no record or one could not be checked.`,
		Example: `  conform verify archive/
  conform verify archive/ --sums archive/SHA256SUMS --key 2025.pem --key 2026.pem
  conform verify q3.zip --key 2026.pem
  conform verify log.jsonl --record-at /record --hash-at /sha256
  conform verify r.json --declared declared.json --observed observed.json
  conform verify archive/ --format html --output audit.html`,
		RunE: func(cmd *cobra.Command, args []string) error {
			v.Paths = args
			if err := v.check(cmd); err != nil {
				return err
			}
			return v.run(cmd, func(w io.Writer, a *audit.Audit, colour bool) report.Report {
				return report.New(w, v.format, a, colour)
			})
		},
	}
	v.addFlags(cmd)
	return cmd
}

const longList = 50_000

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
	if a.Listed > longList {
		debug.SetGCPercent(50) // the list is most of the heap, which would otherwise double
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
		return hinted{errors.New(summary.Shortfall()), "in a folder, records are the .json, .jsonl and .ndjson files, their .gz and rotations, and whatever --sums or a sidecar names"}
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
