package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"runtime"
	"slices"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/spf13/cobra"

	"github.com/conform/conform/internal/files"
	"github.com/conform/conform/internal/records/archive"
	"github.com/conform/conform/internal/records/audit"
	"github.com/conform/conform/internal/records/report"
)

// verifyFlags are the paths and flags of the commands that read an archive.
type verifyFlags struct {
	audit.Options
	hash, format, output string
}

// addFlags adds the flags that verify and history share.
func (v *verifyFlags) addFlags(cmd *cobra.Command) {
	onceFlag(cmd, &v.hash, "hash", "the hash of the one record or file, in `HEX` or base64")
	onceFlag(cmd, &v.Sums, "sums", "take hashes from `FILE`, as sha256sum writes it or bare, a line for each record")
	cmd.Flags().BoolVar(&v.NoHash, "no-hash", false, "let a record with no hash or signature pass on the other checks alone")
	cmd.Flags().StringArrayVar(&v.Keys, "key", nil, "require a signature by the public key in `FILE` (repeat for more keys)")
	onceFlag(cmd, &v.Signature, "signature", "take the signature from `FILE`, not from beside the record")
	onceFlag(cmd, &v.Declared, "declared", "re-derive each record from the declared graph in `FILE`")
	onceFlag(cmd, &v.Observed, "observed", "re-derive each record from the observed graph in `FILE`")
	repeatedFlag(cmd, &v.SumsPrefixes, "sums-prefix", "take the sender's `FOLDER` off the start of the names in --sums (repeatable)")
	repeatedFlag(cmd, &v.HashAt, "hash-at", "take the record's hash from this JSON `POINTER` into its wrapper (repeatable)")
	onceFlag(cmd, &v.SignatureAt, "signature-at", "take the record's signature from this JSON `POINTER` into its wrapper")
	countFlag(cmd, &v.Jobs, "jobs", runtime.GOMAXPROCS(0), "check `N` records at a time")
	choiceFlag(cmd, &v.format, "format", "the report's format", report.Formats...)
	v.addReadingFlags(cmd)
}

// addReadingFlags adds the flags that show has too.
func (v *verifyFlags) addReadingFlags(cmd *cobra.Command) {
	onceFlag(cmd, &v.RecordAt, "record-at", "take the record from this JSON `POINTER` into each file, or each line of a log")
	cmd.Flags().BoolVar(&v.Lines, "lines", false, "read stdin, and files whose names do not say, as JSON Lines")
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

// repeatedFlag is textFlag for values that add up. They may hold commas.
func repeatedFlag(cmd *cobra.Command, p *[]string, name, usage string) {
	cmd.Flags().Var(&checked{"stringArray", "", func(s string) error {
		if s == "" {
			return errors.New("it is empty")
		}
		*p = append(*p, s)
		return nil
	}}, name, usage)
}

// check refuses every use in which a flag would have no effect.
func (v *verifyFlags) check(cmd *cobra.Command) (err error) {
	if runtime.GOOS == "windows" {
		v.Paths = archive.ExpandWildcards(v.Paths)
	}
	isNoPointer := func(s string) bool { return !jsontext.Pointer(s).IsValid() }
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
	case v.Signature != "" && !oneFile && v.Sums == "":
		return usagef(cmd, "--signature is for one file, or for that of --sums; for several, put a .sig file beside each")
	case len(v.SumsPrefixes) > 0 && v.Sums == "":
		return usagef(cmd, "--sums-prefix needs --sums")
	case slices.ContainsFunc(append([]string{v.RecordAt, v.SignatureAt}, v.HashAt...), isNoPointer):
		return usagef(cmd, "--record-at, --hash-at and --signature-at take a JSON pointer, such as /result/bytes")
	case v.RecordAt == "" && (len(v.HashAt) > 0 || v.SignatureAt != ""):
		return usagef(cmd, "--hash-at and --signature-at need --record-at, since a record cannot hold its own")
	case v.SignatureAt != "" && len(v.Keys) == 0:
		return usagef(cmd, "--signature-at needs --key, the signer's public key")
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
	if !v.replacesFile() || report.IsReport(v.output) {
		return nil
	}
	if v.outputInFolder() || a.Includes(v.Output) {
		return v.refuseOutput("it is one of the inputs or lies among them, and is not an earlier report")
	}
	return nil
}

func (v *verifyFlags) replacesFile() bool {
	return !files.IsStdout(v.output) && v.Output != nil && v.Output.Mode().IsRegular()
}

func (v *verifyFlags) outputInFolder() bool {
	return slices.ContainsFunc(v.Paths, func(path string) bool { return isFolder(path) && archive.Within(path, v.output) })
}

func (v *verifyFlags) refuseOutput(why string) error {
	return hinted{fmt.Errorf("cannot write %s: %s", v.output, why), "give the report a name of its own, outside the archive"}
}
