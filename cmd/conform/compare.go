package main

import (
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/conform/conform/internal/display"
	"github.com/conform/conform/internal/files"
	"github.com/conform/conform/internal/replay"
	"github.com/conform/conform/reference/bodydiff"
)

type compareFlags struct {
	arrays, format string
	ignore         []string
	exact          bool
	maxBytes       int64
}

func newCompare() *cobra.Command {
	var f compareFlags
	cmd := &cobra.Command{
		Use:   "compare BASELINE CANDIDATE",
		Short: "Compare a recorded response body with a replayed one",
		Long: `Compare reads two bodies and prints each path at which they differ, with both
values. It looks into strings that carry JSON or form pairs, so an echoed
request agrees whatever the order of its members. A body that is not JSON is one
string. One of the files may be - for stdin.

How a file was saved does not count, unless --exact is given: a byte-order mark,
UTF-16, CRLF line ends, newlines at its end.

Exit status: 0 if the bodies agree, 1 if they differ, 2 if they could not be
compared.`,
		Example: `  conform compare recorded.json replayed.json
  conform compare recorded.json - --arrays ordered --ignore '$.meta.time' < replayed.json`,
		Args: exactArgs("BASELINE", "CANDIDATE"),
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := oneStdin(cmd, args...); err != nil {
				return err
			}
			return f.compare(args[0], args[1])
		},
	}
	choiceFlag(cmd, &f.arrays, "arrays", "how arrays are compared", "unordered", "ordered")
	cmd.Flags().StringArrayVar(&f.ignore, "ignore", nil, "pass over `PATH` and all under it, spelled as it is printed (repeatable)")
	cmd.Flags().BoolVar(&f.exact, "exact", false, "take each file byte for byte as the body")
	choiceFlag(cmd, &f.format, "format", "the output's format", "text", "json")
	maxBytesFlag(cmd, &f.maxBytes)
	return cmd
}

func (f *compareFlags) compare(baselinePath, candidatePath string) error {
	baseline, err := f.read(baselinePath)
	if err != nil {
		return err
	}
	candidate, err := f.read(candidatePath)
	if err != nil {
		return err
	}
	opts := bodydiff.Options{Ignore: f.ignore}
	if f.arrays == "ordered" {
		opts.Arrays = bodydiff.Ordered
	}
	result, err := bodydiff.Compare(baseline.Text, candidate.Text, opts)
	if err != nil {
		return fmt.Errorf("cannot compare %s with %s: %w", baseline.Name, candidate.Name, err)
	}
	err = files.Write("", func(w io.Writer) error {
		if f.format == "json" {
			replay.WriteJSON(w, result)
		} else {
			replay.WriteText(w, result)
		}
		return nil
	})
	// Last, so that a long report does not scroll them away.
	for _, note := range append(replay.IgnoreNotes(f.ignore), replay.Notes(baseline, candidate)...) {
		fmt.Fprintln(os.Stderr, "note:", display.Text(note))
	}
	if err == nil && len(result.Differences) > 0 {
		return errReported
	}
	return err
}

func (f *compareFlags) read(path string) (replay.Body, error) {
	data, err := files.ReadFile(path, f.maxBytes)
	if err != nil {
		return replay.Body{}, err
	}
	if f.exact {
		return replay.Exact(files.Name(path), data), nil
	}
	body, err := replay.Saved(files.Name(path), data)
	if err != nil {
		return body, hinted{err, "if the body is not text, use --exact"}
	}
	return body, nil
}
