package main

import (
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/conform/conform/internal/display"
	"github.com/conform/conform/internal/files"
	"github.com/conform/conform/internal/render"
	"github.com/conform/conform/internal/replay"
	"github.com/conform/conform/reference/bodydiff"
)

type compareFlags struct {
	replay.Comparison
	format                                      render.Format[replay.Reports]
	arrays, pairs, members, control, savedMasks string
	ignore, masks, drops, maskFiles             []string
	lines                                       bool
}

func newCompare() *cobra.Command {
	var f compareFlags
	cmd := &cobra.Command{
		Use:   "compare BASELINE CANDIDATE",
		Short: "Compare recorded responses with replayed ones",
		Long: `Compare reads two bodies and prints each path at which they differ, with both
values. It looks into strings that carry JSON, a form, a URL, server-sent events
or JSON Lines. One of the files may be - for stdin.

For a whole replay, give two HAR files, two folders, two files with --lines, or
--pairs. The report then groups the differences by path.

To set noise aside, record the baseline twice and give the second recording as
--control: what differs between the two is noise, and all else counts.

How a file was saved does not count, unless --exact is given: gzip, a byte-order
mark, UTF-16, CRLF line ends, newlines at its end.

Exit status: 0 if every pair agrees, 1 if one differs, 2 if one could not be
compared or there is none.`,
		Example: `  conform compare recorded.json replayed.json
  conform compare old.har new.har --control old-again.har --save-masks noise.txt
  conform compare recorded/ replayed/ --mask '$.attempts[*].id' --drop '$..trace'
  conform compare --pairs replay.jsonl --mask-file noise.txt --format junit`,
		Args: func(cmd *cobra.Command, args []string) error {
			if f.pairs != "" {
				return exactArgs()(cmd, args)
			}
			return exactArgs("BASELINE", "CANDIDATE")(cmd, args)
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := f.check(cmd, args); err != nil {
				return err
			}
			return f.compare(cmd, args)
		},
	}
	flags := cmd.Flags()
	textFlag(cmd, &f.control, "control", "learn the noise from `CONTROL`, a second recording of the baseline; under --pairs, a member's name")
	textFlag(cmd, &f.savedMasks, "save-masks", "write what the control showed to `FILE`, for --mask-file")
	choiceFlag(cmd, &f.arrays, "arrays", "how arrays are compared", "unordered", "ordered")
	flags.StringArrayVar(&f.masks, "mask", nil, "hide the values that the JSONPath `PATTERN` matches, but not their absence or type (repeatable)")
	flags.StringArrayVar(&f.drops, "drop", nil, "hide all that `PATTERN` matches, which may come and go (repeatable)")
	flags.StringArrayVar(&f.maskFiles, "mask-file", nil, "read masks from `FILE`, one on each line, each perhaps after the word drop (repeatable)")
	flags.StringArrayVar(&f.ignore, "ignore", nil, "pass over `PATH` and all under it, spelled as it is printed (repeatable)")
	flags.BoolVar(&f.lines, "lines", false, "pair the files line by line")
	textFlag(cmd, &f.pairs, "pairs", "read the bodies of a pair from each line of the JSON Lines `FILE`")
	textFlag(cmd, &f.members, "members", "the two `NAMES` that --pairs reads, and perhaps the control's (default baseline,candidate, or deja's)")
	listFlag(cmd, &f.HAR.Headers, "header", "in HAR files, compare the response header `NAME` too (repeatable)")
	flags.BoolVar(&f.HAR.IgnoreHost, "ignore-host", false, "in HAR files, pair requests whatever their scheme, host and port")
	listFlag(cmd, &f.HAR.IgnoreParams, "ignore-param", "in HAR files, pair requests whatever their query, form or JSON has under `NAME` (repeatable)")
	listFlag(cmd, &f.HAR.SkipURLs, "skip-url", "in HAR files, leave out the requests whose URL holds `TEXT` (repeatable)")
	flags.BoolVar(&f.Exact, "exact", false, "take each file byte for byte as the body, and read it by group B alone")
	formatFlag(cmd, &f.format, replay.Formats)
	maxBytesFlag(cmd, &f.MaxBytes)
	return cmd
}

// check turns the flags into the comparison.
func (f *compareFlags) check(cmd *cobra.Command, args []string) error {
	switch {
	case f.lines && f.pairs != "":
		return usagef(cmd, "--lines is for two files and --pairs for one; give only one of them")
	case f.members != "" && f.pairs == "":
		return usagef(cmd, "--members needs --pairs")
	case f.savedMasks != "" && f.control == "" && strings.Count(f.members, ",") < 2:
		return usagef(cmd, "--save-masks needs --control")
	case f.savedMasks == "-":
		return usagef(cmd, "--save-masks needs a file, since the report goes to stdout")
	case f.pairs == "" && sameFile(f.control, args[1]):
		return usagef(cmd, "the control is the candidate, which would excuse every difference; record the baseline again")
	}
	inputs := slices.Concat(args, f.maskFiles, []string{f.pairs, f.control})
	if err := oneStdin(cmd, inputs...); err != nil {
		return err
	}
	if err := files.CheckOutput(f.savedMasks, inputs...); err != nil {
		return err
	}
	if f.arrays == "ordered" {
		f.Arrays = bodydiff.Ordered
	}
	for _, path := range f.ignore {
		f.Ignore = append(f.Ignore, display.Unspell(path))
	}
	for i, pattern := range slices.Concat(f.masks, f.drops) {
		mask, err := replay.ParseMask(pattern, i >= len(f.masks))
		if err != nil {
			return usagef(cmd, "the pattern '%s': %v", pattern, err)
		}
		f.Masks = append(f.Masks, mask)
	}
	for _, path := range f.maskFiles {
		masks, err := replay.ReadMasks(path, f.MaxBytes)
		if err != nil {
			return err
		}
		f.Masks = append(f.Masks, masks...)
	}
	return nil
}

func sameFile(a, b string) bool {
	x, errX := os.Stat(a)
	y, errY := os.Stat(b)
	return errX == nil && errY == nil && os.SameFile(x, y)
}

func (f *compareFlags) compare(cmd *cobra.Command, args []string) error {
	recordings := &replay.Replay{Input: f.Input}
	defer recordings.Close()
	if err := f.open(cmd, recordings, args); err != nil {
		return err
	}
	var summary *replay.Summary
	err := files.Write("", func(w io.Writer) (err error) {
		summary, err = f.Run(cmd.Context(), w, f.format.Write, recordings)
		return err
	})
	if err == nil && f.savedMasks != "" {
		err = files.Write(f.savedMasks, summary.SaveMasks)
	}
	if err != nil {
		return err
	}
	// Last, so that a long report does not scroll them away.
	notes := append(f.Notes(), summary.Notes()...)
	if f.format.Name != "text" {
		notes = append(notes, summary.Idle()...)
	}
	for _, note := range notes {
		fmt.Fprintln(os.Stderr, "note:", display.Text(note))
	}
	if err := summary.Err(); err != nil || !summary.Differs() {
		return err
	}
	return errReported
}

// open finds the pairs in the way that the arguments ask for.
func (f *compareFlags) open(cmd *cobra.Command, r *replay.Replay, args []string) error {
	sides := args // paths, or the names of members
	if f.members != "" {
		sides = strings.Split(strings.ReplaceAll(f.members, ", ", ","), ",")
	} else if f.pairs != "" {
		sides = []string{"baseline", "candidate"}
	}
	if f.control != "" {
		sides = append(slices.Clip(sides), f.control)
	}
	switch {
	case f.pairs != "":
		distinct := slices.Compact(slices.Sorted(slices.Values(sides)))
		if len(distinct) != len(sides) || distinct[0] == "" || len(sides) > 3 || f.members != "" && !strings.Contains(f.members, ",") {
			return usagef(cmd, "--members takes two different names with a comma between them, and the control is a third")
		}
		return r.Members(f.pairs, sides)
	case f.lines:
		return r.Lines(sides)
	case slices.ContainsFunc(sides, isFolder):
		return r.Folders(sides)
	}
	return r.Files(sides)
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir() && path != "-"
}
