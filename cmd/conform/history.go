package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime/debug"
	"time"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/spf13/cobra"

	"github.com/conform/conform/internal/display"
	"github.com/conform/conform/internal/records/audit"
	"github.com/conform/conform/internal/records/history"
	"github.com/conform/conform/internal/records/report"
)

type historyFlags struct {
	history.Options
	verify          verifyFlags
	from, to, slack string
}

func newHistory() *cobra.Command {
	var f historyFlags
	cmd := &cobra.Command{
		Use:   "history PATH...",
		Short: "Verify records, and look across them for gaps, copies and drift",
		Long: `History verifies records as verify does, and sets those that pass in time.

It fails for a gap, an overlap, a duplicate, a conflict (two records for one window)
and an unplaced record (one with no readable window or series). It also tells of
downgrades, retired keys that sign again, changed declarations, and when each edge
drifted. Records missing at either end show only if you give --from and --to.

Exit status: 0 if all held, 1 if a record failed or there is such a finding, 2 if
there was no diff record or one could not be checked.`,
		Example: `  conform history archive/
  conform history 2026.zip --key 2026.pem --series server --from 2026-01-01 --to 2026-12-31
  conform history log.jsonl --start-at /t0 --end-at /t1 --unix ms --fail-on-drift
  conform history archive/ --format html --output history.html`,
		RunE: func(cmd *cobra.Command, args []string) error {
			f.verify.Paths = args
			if err := f.verify.check(cmd); err != nil {
				return err
			}
			if err := f.check(); err != nil {
				return usageError(cmd, err)
			}
			return f.run(cmd)
		},
	}
	f.verify.addFlags(cmd)
	textFlag(cmd, &f.StartAt, "start-at", "read a window's start at this JSON `POINTER` into it (default /started_at)")
	textFlag(cmd, &f.EndAt, "end-at", "read a window's end at this JSON `POINTER` into it (default /ended_at)")
	textFlag(cmd, &f.Unix, "unix", "read times as integers in `UNIT` since 1970, s or ms, not as RFC 3339")
	textFlag(cmd, &f.slack, "slack", "forgive a gap or an overlap of up to `DURATION` (default 1s)")
	textFlag(cmd, &f.from, "from", "each series must be covered from this `TIME`, or the start of this day in UTC")
	textFlag(cmd, &f.to, "to", "each series must be covered up to this `TIME`, or the end of this day in UTC")
	textFlag(cmd, &f.SeriesBy, "series", "keep systems apart by `KEY`: server, folder, or a JSON pointer into the window")
	cmd.Flags().BoolVar(&f.FailOnDrift, "fail-on-drift", false, "fail if any edge was undeclared or changed its sign")
	return cmd
}

// check completes the options from the flags.
func (f *historyFlags) check() (err error) {
	f.StartAt, f.EndAt = cmp.Or(f.StartAt, "/started_at"), cmp.Or(f.EndAt, "/ended_at")
	isPointer := func(s string) bool { return jsontext.Pointer(s).IsValid() }
	switch {
	case !isPointer(f.StartAt) || !isPointer(f.EndAt):
		return errors.New("--start-at and --end-at take a JSON pointer into the window, such as /period/start")
	case f.SeriesBy != history.ByServer && f.SeriesBy != history.ByFolder && !isPointer(f.SeriesBy):
		return errors.New("--series takes server, folder, or a JSON pointer into the window, such as /host")
	case f.Unix != "" && f.Unix != "s" && f.Unix != "ms":
		return errors.New("--unix takes s or ms")
	}
	if f.Slack, err = time.ParseDuration(cmp.Or(f.slack, "1s")); err != nil || f.Slack < 0 {
		return errors.New("--slack takes a duration that is not negative, such as 0, 90s or 24h")
	}
	if f.From, err = f.bound("--from", f.from); err != nil {
		return err
	}
	if f.To, err = f.bound("--to", f.to); err != nil {
		return err
	}
	if f.From != nil && f.To != nil && !f.From.Before(*f.To) {
		return errors.New("--from must be before --to")
	}
	return nil
}

func (f *historyFlags) bound(flag, text string) (*time.Time, error) {
	if text == "" {
		return nil, nil
	}
	t, err := f.ParseBound(text, flag == "--to")
	if err != nil {
		return nil, fmt.Errorf("%s %s: %w", flag, text, err)
	}
	return &t, nil
}

func (f *historyFlags) run(cmd *cobra.Command) error {
	debug.SetGCPercent(50) // every record stays in the heap, which would otherwise be twice their size
	h := history.New(f.Options)
	f.verify.Inspect = h.Inspect
	err := f.verify.run(cmd, func(w io.Writer, a *audit.Audit, colour bool) report.Report {
		return report.NewHistory(w, f.verify.format, a, h, colour)
	})
	if hint := h.Hint(); hint != "" {
		fmt.Fprintln(os.Stderr, "hint:", display.Text(hint))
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
