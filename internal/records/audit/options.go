package audit

import (
	"errors"
	"io/fs"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/conform/conform/internal/records/archive"
)

// Options are the arguments and flags of `conform verify`.
type Options struct {
	FS      fs.FS // opens every path below; see [archive.Options]
	Paths   []string
	Exclude []string
	Lines   bool

	Hash                  archive.Hash
	Sums, SumsPrefixes    []string
	Keys                  []string
	Keyring               string // only its name: MaySign holds its limits
	Signature             string
	Declared, Observed    string
	RecordAt, SignatureAt string // JSON pointers
	HashAt                []string
	NoHash, NoSignature   bool

	Jobs     int
	MaxBytes int64
	Digest   bool     // whether to work out [Summary.EvidenceDigest]
	Command  []string // that would repeat the audit, for reports

	// MaySign, if set, is asked whether a key may vouch for a record that has
	// passed so far. Inspect, if set, is given each record that was judged.
	// Both are called on the jobs' goroutines, and must not keep the bytes.
	MaySign     func(r *Result, record []byte, key *Key) Failure
	Inspect     func(r *Result, record []byte) any
	InspectCost int64 // the bytes that Inspect takes for each byte of a record
}

// Files lists the files that flags name.
func (o *Options) Files() []string {
	return slices.Concat(o.Sums, o.Keys, nonEmpty(o.Keyring, o.Signature, o.Declared, o.Observed))
}

func nonEmpty(paths ...string) []string {
	return slices.DeleteFunc(paths, func(path string) bool { return path == "" })
}

// Check refuses every use in which an option would have no effect.
func (o *Options) Check() error {
	isNoPointer := func(s string) bool { return !jsontext.Pointer(s).IsValid() }
	hasKey, hasSums := len(o.Keys) > 0, len(o.Sums) > 0
	for _, c := range []struct {
		isWrong bool
		message string
	}{
		{len(o.Paths) == 0 && !hasSums, "missing PATH: a record, a folder, or - for stdin"},
		{slices.Contains(o.Paths, ""), "a PATH is empty"},
		{o.Hash != "" && hasSums, "give --hash or --sums, not both"},
		{o.NoHash && (o.Hash != "" || hasSums), "--no-hash contradicts --hash and --sums"},
		{o.NoSignature && hasKey, "--no-signature contradicts --key and --keyring"},
		{o.Hash != "" && !o.namesOneFile(), "--hash is for one record; for several, use --sums"},
		{o.Signature != "" && !hasKey, "--signature needs --key, the signer's public key"},
		{o.Signature != "" && !hasSums && !o.namesOneFile(), "--signature is for one file, or for that of --sums; for several, put a .sig file beside each"},
		{slices.ContainsFunc(append([]string{o.RecordAt, o.SignatureAt}, o.HashAt...), isNoPointer),
			"--record-at, --hash-at and --signature-at take a JSON pointer, such as /result/bytes"},
		{o.RecordAt == "" && (len(o.HashAt) > 0 || o.SignatureAt != ""), "--hash-at and --signature-at need --record-at, since a record cannot hold its own"},
		{o.SignatureAt != "" && !hasKey, "--signature-at needs --key, the signer's public key"},
		{(o.Declared == "") != (o.Observed == ""), "--declared and --observed go together"},
		{o.Lines && slices.ContainsFunc(o.Paths, func(p string) bool { return archive.LayoutOf(p) == archive.Single }),
			"--lines does not apply to a .json file, which is one record; give it on stdin"},
	} {
		if c.isWrong {
			return errors.New(c.message)
		}
	}
	return nil
}

func (o *Options) namesOneFile() bool {
	if len(o.Paths) != 1 {
		return false
	}
	info, err := fs.Stat(o.FS, o.Paths[0])
	return err != nil || !info.IsDir()
}

// The ways out that a [Failure] can point to, in words for the command.
const (
	HintKey       = "give the signer's public key with --key, or waive the signatures with --no-signature"
	HintNoHash    = "ask for the records' hashes, and give them with --hash or --sums; --no-hash makes the other checks alone"
	HintExclude   = "ask for what could not be read in a plain form, or leave it out with --exclude GLOB"
	HintSums      = "give a list of bare hashes with --sums, or leave it out with --exclude GLOB"
	HintGraphs    = "check the record alone with --declared and --observed, or leave the wrong graphs out with --exclude GLOB"
	HintRecordAt  = "say where the record is with --record-at POINTER, or leave the file out with --exclude GLOB"
	HintLines     = "if this is JSON Lines, add --lines"
	HintMaxBytes  = "raise the limit with --max-bytes"
	HintMaxMemory = "set another limit with --max-memory"
)
