package main

import (
	"fmt"
	"io"
	"iter"
	"os"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/conform/conform/internal/display"
	"github.com/conform/conform/internal/files"
	"github.com/conform/conform/internal/replay"
	"github.com/conform/conform/reference/bodydiff"
)

type compareFlags struct {
	replay.Comparison
	arrays, format, pairs, members string
	ignore, masks, maskFiles       []string
	lines                          bool
}

func newCompare() *cobra.Command {
	var f compareFlags
	cmd := &cobra.Command{
		Use:   "compare BASELINE CANDIDATE",
		Short: "Compare recorded response bodies with replayed ones",
		Long: `Compare reads two bodies and prints each path at which they differ, with both
values. It looks into strings that carry JSON or form pairs, so an echoed
request agrees whatever the order of its members. A body that is not JSON is one
string. One of the files may be - for stdin.

For a whole replay, give two folders, two files with --lines, or --pairs. The
report then groups the differences by path, and suggests masks for the noise.

How a file was saved does not count, unless --exact is given: gzip, a byte-order
mark, UTF-16, CRLF line ends, newlines at its end.

Exit status: 0 if every pair agrees, 1 if one differs, 2 if one could not be
compared or there is none.`,
		Example: `  conform compare recorded.json replayed.json
  conform compare recorded/ replayed/ --mask '$.attempts[*].id' --mask '$..trace'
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
	choiceFlag(cmd, &f.arrays, "arrays", "how arrays are compared", "unordered", "ordered")
	cmd.Flags().StringArrayVar(&f.masks, "mask", nil, "hide what the JSONPath `PATTERN` matches, before elements are paired (repeatable)")
	cmd.Flags().StringArrayVar(&f.maskFiles, "mask-file", nil, "read masks from `FILE`, one on each line (repeatable)")
	cmd.Flags().StringArrayVar(&f.ignore, "ignore", nil, "pass over `PATH` and all under it, spelled as it is printed (repeatable)")
	cmd.Flags().BoolVar(&f.lines, "lines", false, "pair the two files line by line")
	textFlag(cmd, &f.pairs, "pairs", "read both bodies from each line of the JSON Lines `FILE`")
	textFlag(cmd, &f.members, "members", "the two `NAMES` that --pairs reads (default baseline,candidate)")
	cmd.Flags().BoolVar(&f.Exact, "exact", false, "take each file byte for byte as the body")
	choiceFlag(cmd, &f.format, "format", "the output's format", "text", "json", "junit")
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
	}
	if err := oneStdin(cmd, slices.Concat(args, f.maskFiles, []string{f.pairs})...); err != nil {
		return err
	}
	if f.arrays == "ordered" {
		f.Arrays = bodydiff.Ordered
	}
	for _, path := range f.ignore {
		f.Ignore = append(f.Ignore, display.Unspell(path))
	}
	for _, pattern := range f.masks {
		mask, err := replay.ParseMask(pattern)
		if err != nil {
			return usagef(cmd, "--mask '%s': %v", pattern, err)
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

func (f *compareFlags) compare(cmd *cobra.Command, args []string) error {
	pairs, err := f.many(cmd, args)
	if err != nil {
		return err
	}
	var summary *replay.Summary
	err = files.Write("", func(w io.Writer) (err error) {
		if pairs == nil {
			debug.SetGCPercent(50) // a body holds few pointers, so collecting sooner costs little
			summary, err = f.One(w, f.format, f.Files(args[0], args[1]))
		} else {
			summary, err = f.Many(cmd.Context(), w, f.format, pairs)
		}
		return err
	})
	if err != nil {
		return err
	}
	// Last, so that a long report does not scroll them away.
	notes := append(f.Notes(), summary.Notes()...)
	if f.format != "text" {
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

// many returns the pairs of a replay, or nil for one pair that is reported in full.
func (f *compareFlags) many(cmd *cobra.Command, args []string) (iter.Seq[replay.Pair], error) {
	if f.pairs != "" {
		names := []string{"baseline", "candidate"}
		if f.members != "" {
			names = strings.Split(strings.ReplaceAll(f.members, ", ", ","), ",")
		}
		if len(names) != 2 || names[0] == names[1] || slices.Contains(names, "") {
			return nil, usagef(cmd, "--members takes two different names with a comma between them")
		}
		return f.Members(f.pairs, [2]string(names))
	}
	switch {
	case f.lines:
		return f.Lines(args[0], args[1])
	case slices.ContainsFunc(args, isFolder):
		return f.Folders(args[0], args[1])
	case f.format == "junit":
		return slices.Values([]replay.Pair{f.Files(args[0], args[1])}), nil
	}
	return nil, nil
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir() && path != "-"
}
