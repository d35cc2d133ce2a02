package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/spf13/cobra"

	"github.com/conform/conform/internal/records/audit"
	"github.com/conform/conform/internal/records/history"
	"github.com/conform/conform/internal/records/report"
)

func newHistory() *cobra.Command {
	var v verifyFlags
	var o history.Options
	cmd := &cobra.Command{
		Use:   "history PATH...",
		Short: "Verify records, and look across them for gaps, copies and drift",
		Long: `History verifies records as verify does, and sets those that pass in time, in a
series for each server.

It fails for a gap, an overlap, a duplicate, a conflict (two records for one window)
and an unplaced record (one with no readable window or series, or from the future).
Say what should be there with --from, --to, --expect and --previous. It also tells of
silent stretches, of changed keys, versions and declarations, and of drift.

Its JSON is a working paper: it names the evidence, the keys and the command, and
next year's history takes it as --previous.

Exit status: 0 if all held, 1 if a record failed or there is such a finding, 2 if
there was no diff record or one could not be checked.`,
		Example: `  conform history archive/
  conform history 2025.zip --keyring keyring.json --expect shop,crm --from 2025-01-01 --to 2025-12-31
  conform history 2025.zip --keyring keyring.json --format json --output paper.json
  conform history 2026.zip --keyring keyring.json --previous paper.json --format html --output 2026.html
  conform history log.jsonl --start-at /t0 --end-at /t1 --unix ms --fail-on-drift`,
		RunE: func(cmd *cobra.Command, args []string) error {
			v.Paths = args
			if err := v.check(cmd); err != nil {
				return err
			}
			return runHistory(cmd, &v, o)
		},
	}
	v.addFlags(cmd)
	textFlag(cmd, &v.windows.EndAt, "end-at", "read a window's end at this JSON `POINTER` into it (default /ended_at)")
	textFlag(cmd, &o.Slack, "slack", "forgive a gap or an overlap of up to `DURATION` (default 1s)")
	textFlag(cmd, &o.From, "from", "each series must be covered from this `TIME`, or the start of this day in UTC")
	textFlag(cmd, &o.To, "to", "each series must be covered up to this `TIME`, or the end of this day in UTC")
	textFlag(cmd, &o.SeriesBy, "series", "keep systems apart by `KEY`: server (the default), folder, none, or a JSON pointer into the window")
	listFlag(cmd, &o.Expect, "expect", "fail unless each of these `SERIES` has a record, such as shop,crm")
	textFlag(cmd, &v.previous, "previous", "fail if a record in this JSON `FILE` of an earlier history was rewritten or has vanished")
	cmd.Flags().BoolVar(&o.FailOnDrift, "fail-on-drift", false, "fail if any edge was undeclared or changed its sign")
	return cmd
}

func runHistory(cmd *cobra.Command, v *verifyFlags, o history.Options) error {
	o.Windows, o.Keyring, o.Previous, o.Now = v.windows, v.ring, v.previous, time.Now()
	h, err := history.Start(&v.Options, o)
	if err != nil {
		return withFlagName(cmd, err)
	}
	err = v.run(cmd, func(w io.Writer, a *audit.Audit, colour bool) report.Report {
		return report.NewHistory(a, h, report.Output{W: w, Format: v.format, Colour: colour, Quiet: v.quiet})
	})
	for _, hint := range h.Hints() {
		fmt.Fprintln(os.Stderr, "hint:", hint)
	}
	switch {
	case err != nil:
		return err
	case h.Shortfall() != "":
		return hinted{errors.New(h.Shortfall()), "a graph envelope has no window; 'conform verify' checks envelopes"}
	case h.Failed():
		return errReported
	}
	return nil
}
