package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"runtime/debug"
	"slices"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/conform/conform/internal/display"
	"github.com/conform/conform/internal/files"
	"github.com/conform/conform/internal/records/archive"
	"github.com/conform/conform/internal/records/audit"
	"github.com/conform/conform/internal/records/report"
)

type verifyFlags struct {
	audit.Options
	hash, format, output string
}

func newVerify() *cobra.Command {
	var v verifyFlags
	cmd := &cobra.Command{
		Use:   "verify PATH...",
		Short: "Check that records are unchanged, complete and well formed",
		Long: `Verify checks each record by its own version, and against its hash or signature.

A PATH is a record, a file of JSON Lines, gzip of either, a folder, or - for stdin.
In folders it takes .json, .jsonl and .ndjson files, their .gz, and whatever has a
hash. Hashes come from sidecars (r.json.sha256, r.sha256, .sha384, .sha512) unless
you give your own with --hash or --sums. With --key, each record needs a signature
(r.json.sig).

Exit status: 0 if every record passed, 1 if one failed or is missing, 2 if there
was no record or one could not be checked.`,
		Example: `  conform verify archive/
  conform verify archive/ --sums archive/SHA256SUMS --key 2025.pem --key 2026.pem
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

// addFlags adds the flags that verify and history share.
func (v *verifyFlags) addFlags(cmd *cobra.Command) {
	onceFlag(cmd, &v.hash, "hash", "the record's hash, in `HEX`")
	onceFlag(cmd, &v.Sums, "sums", "take hashes from `FILE`, as sha256sum writes it or bare, a line for each record")
	cmd.Flags().BoolVar(&v.NoHash, "no-hash", false, "let a record with no hash or signature pass on the other checks alone")
	cmd.Flags().StringArrayVar(&v.Keys, "key", nil, "require a signature by the public key in `FILE` (repeat for more keys)")
	onceFlag(cmd, &v.Signature, "signature", "take the signature from `FILE`, not from beside the record")
	onceFlag(cmd, &v.Declared, "declared", "re-derive each record from the declared graph in `FILE`")
	onceFlag(cmd, &v.Observed, "observed", "re-derive each record from the observed graph in `FILE`")
	cmd.Flags().BoolVar(&v.Lines, "lines", false, "read stdin, and files whose names do not say, as JSON Lines")
	countFlag(cmd, &v.Jobs, "jobs", runtime.GOMAXPROCS(0), "check `N` records at a time")
	choiceFlag(cmd, &v.format, "format", "the report's format", report.Formats...)
	outputFlag(cmd, &v.output)
	maxBytesFlag(cmd, &v.MaxBytes)
}

// onceFlag is textFlag for evidence: a second value would leave the first unchecked.
func onceFlag(cmd *cobra.Command, p *string, name, usage string) {
	textFlag(cmd, p, name, usage)
	flag := cmd.Flags().Lookup(name).Value.(*checked)
	set := flag.set
	flag.set = func(s string) error {
		if *p != "" {
			return errors.New("it can be given only once")
		}
		return set(s)
	}
}

// check refuses every use in which a flag would have no effect.
func (v *verifyFlags) check(cmd *cobra.Command) (err error) {
	oneFile := len(v.Paths) == 1 && !isFolder(v.Paths[0])
	switch {
	case len(v.Paths) == 0 && v.Sums == "":
		return usagef(cmd, "missing PATH: a record, a folder, or - for stdin")
	case slices.Contains(v.Paths, ""):
		return usagef(cmd, "a PATH is empty")
	case slices.Contains(v.Keys, "") || cmd.Flags().Changed("key") && len(v.Keys) == 0:
		return usagef(cmd, "--key is empty")
	case v.hash != "" && v.Sums != "":
		return usagef(cmd, "give --hash or --sums, not both")
	case v.NoHash && v.hash+v.Sums != "":
		return usagef(cmd, "--no-hash contradicts --hash and --sums")
	case v.hash != "" && !oneFile:
		return usagef(cmd, "--hash is for one record; for several, use --sums")
	case v.Signature != "" && len(v.Keys) == 0:
		return usagef(cmd, "--signature needs --key, the signer's public key")
	case v.Signature != "" && !oneFile:
		return usagef(cmd, "--signature is for one file; for several, put a .sig file beside each")
	case (v.Declared == "") != (v.Observed == ""):
		return usagef(cmd, "--declared and --observed go together")
	case v.Lines && slices.ContainsFunc(v.Paths, func(p string) bool { return archive.LayoutOf(p) == archive.Single }):
		return usagef(cmd, "--lines does not apply to a .json file, which is one record; give it on stdin")
	}
	if v.hash != "" {
		if v.Hash, err = archive.ParseHash(v.hash); err != nil {
			return usagef(cmd, "--hash: %v", err)
		}
	}
	inputs := append(v.Files(), v.Paths...)
	return cmp.Or(oneStdin(cmd, inputs...), files.CheckOutput(v.output, inputs...), v.checkOutput())
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir() && path != "-"
}

// checkOutput keeps the report from becoming a part of the archive.
func (v *verifyFlags) checkOutput() error {
	if files.IsStdout(v.output) {
		v.Output, _ = os.Stdout.Stat()
		return nil
	}
	v.Output, _ = os.Stat(v.output)
	if archive.IsCompanion(v.output) || archive.Chosen(v.output) && v.outputInFolder() {
		return v.refuseOutput("under that name it would be taken for one of the inputs")
	}
	if stdin, err := os.Stdin.Stat(); err == nil && stdin.Mode().IsRegular() && os.SameFile(stdin, v.Output) {
		return v.refuseOutput("it is one of the inputs, on stdin")
	}
	return nil
}

// checkReplaced lets the report replace no file of the archive but an earlier report.
func (v *verifyFlags) checkReplaced(a *audit.Audit) error {
	if files.IsStdout(v.output) || v.Output == nil || !v.Output.Mode().IsRegular() || report.IsReport(v.output) {
		return nil
	}
	if v.outputInFolder() || a.Includes(v.Output) {
		return v.refuseOutput("it is one of the inputs or lies among them, and is not an earlier report")
	}
	return nil
}

func (v *verifyFlags) outputInFolder() bool {
	return slices.ContainsFunc(v.Paths, func(path string) bool { return isFolder(path) && archive.Within(path, v.output) })
}

func (v *verifyFlags) refuseOutput(why string) error {
	return hinted{fmt.Errorf("cannot write %s: %s", v.output, why), "give the report a name of its own, outside the archive"}
}

const longList = 50_000

// heapFloor counts as live, though its pages are never touched. Without it, small
// records keep the heap so small that the collector stops the jobs every few milliseconds.
const heapFloor = 8 << 20

// A reportMaker starts the report of an audit.
type reportMaker func(w io.Writer, a *audit.Audit, colour bool) report.Report

// run audits, writes the report, and returns the error that gives the exit status.
func (v *verifyFlags) run(cmd *cobra.Command, newReport reportMaker) error {
	a, err := audit.New(v.Options)
	if err != nil {
		return err
	}
	if err := v.checkReplaced(a); err != nil {
		return err
	}
	if a.Listed > longList {
		debug.SetGCPercent(50) // the list is most of the heap, which would otherwise double
	}
	defer runtime.KeepAlive(make([]byte, heapFloor))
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
	switch {
	case summary.Shortfall() != "":
		return hinted{errors.New(summary.Shortfall()), "in a folder, records are the .json, .jsonl and .ndjson files, their .gz, and whatever --sums or a sidecar names"}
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
