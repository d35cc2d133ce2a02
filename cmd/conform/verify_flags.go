package main

import (
	"cmp"
	"errors"
	"os"
	"runtime"

	"github.com/spf13/cobra"

	"github.com/conform/conform/internal/files"
	"github.com/conform/conform/internal/records/archive"
	"github.com/conform/conform/internal/records/audit"
	"github.com/conform/conform/internal/records/keyring"
	"github.com/conform/conform/internal/records/outline"
	"github.com/conform/conform/internal/records/report"
)

// verifyFlags are the paths and flags of the commands that read a delivery.
type verifyFlags struct {
	audit.Options
	windows              outline.Windows
	ring                 *keyring.Keyring
	host                 hostFS
	previous             string // of history
	hash, format, output string
	quiet                bool
}

// addFlags adds the flags that verify and history share.
func (v *verifyFlags) addFlags(cmd *cobra.Command) {
	v.addEvidenceFlags(cmd)
	textFlag(cmd, &v.Keyring, "keyring", "require a signature by a key in this JSON `FILE`, within its dates and servers")
	v.addWindowFlags(cmd)
	cmd.Flags().BoolVar(&v.NoHash, "no-hash", false, "let a record with no hash or signature pass on the other checks alone")
	cmd.Flags().BoolVar(&v.quiet, "quiet", false, "print only what did not pass, and the summary")
	countFlag(cmd, &v.Jobs, "jobs", runtime.GOMAXPROCS(0), "check `N` records at a time")
	choiceFlag(cmd, &v.format, "format", "the report's format", report.Formats.Names()...)
}

// addEvidenceFlags adds the flags that show has too.
func (v *verifyFlags) addEvidenceFlags(cmd *cobra.Command) {
	repeatedFlag(cmd, &v.Keys, "key", "require a signature by a public key in `FILE` (repeatable)")
	cmd.Flags().BoolVar(&v.NoSignature, "no-signature", false, "leave the signatures that are there unchecked")
	repeatedFlag(cmd, &v.Exclude, "exclude", "leave out the files and folders whose paths end as `GLOB` does (repeatable)")
	textFlag(cmd, &v.hash, "hash", "also require this hash of the one record or file, in `HEX` or base64")
	repeatedFlag(cmd, &v.Sums, "sums", "also require every record to be in the checksum list `FILE` (repeatable)")
	repeatedFlag(cmd, &v.SumsPrefixes, "sums-prefix", "take the sender's `FOLDER` off the start of the names in lists (repeatable)")
	textFlag(cmd, &v.Signature, "signature", "also require the signature in `FILE`, of the one file or of a --sums list")
	textFlag(cmd, &v.Declared, "declared", "also re-derive each record from the declared graph in `FILE`")
	textFlag(cmd, &v.Observed, "observed", "also re-derive each record from the observed graph in `FILE`")
	textFlag(cmd, &v.RecordAt, "record-at", "take the record from this JSON `POINTER` into each file, or each line of a log")
	repeatedFlag(cmd, &v.HashAt, "hash-at", "take the record's hash from this JSON `POINTER` into its wrapper (repeatable)")
	textFlag(cmd, &v.SignatureAt, "signature-at", "take the record's signature from this JSON `POINTER` into its wrapper")
	cmd.Flags().BoolVar(&v.Lines, "lines", false, "read stdin, and files whose names do not say, as JSON Lines")
	outputFlag(cmd, &v.output)
	maxBytesFlag(cmd, &v.MaxBytes)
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

// check completes the options from the flags, and refuses those that would have no effect.
func (v *verifyFlags) check(cmd *cobra.Command) (err error) {
	if runtime.GOOS == "windows" {
		v.Paths = expandWildcards(v.Paths)
	}
	v.FS, v.host.maxBytes, v.Command = &v.host, v.MaxBytes, append([]string{"conform"}, os.Args[1:]...)
	v.host.admit(v.inputs())
	if err := v.applyKeyring(cmd); err != nil {
		return err
	}
	if v.hash != "" {
		if v.Hash, err = archive.ParseHash(v.hash); err != nil {
			return usagef(cmd, "--hash: %v", err)
		}
	}
	if err := v.Check(); err != nil {
		return usageError(cmd, err)
	}
	return cmp.Or(oneStdin(cmd, v.inputs()...), files.CheckOutput(v.output, v.inputs()...), v.checkOutput())
}

// inputs lists every path that the user gave to be read.
func (v *verifyFlags) inputs() []string {
	inputs := append(v.Files(), v.Paths...)
	if v.previous != "" {
		inputs = append(inputs, v.previous)
	}
	return inputs
}
