package report

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"unicode/utf16"

	"github.com/conform/conform/internal/records/audit"
	"github.com/conform/conform/internal/release"
	"github.com/conform/conform/verifier"
)

// A jsonLine is one result. docs/verify.md describes its members.
type jsonLine struct {
	Format      int           `json:"format"`
	Path        string        `json:"path"`
	Line        int           `json:"line,omitzero"`
	OK          bool          `json:"ok"`
	Code        string        `json:"code,omitzero"`
	Rule        string        `json:"rule,omitzero"`
	Message     string        `json:"message,omitzero"`
	Differences []string      `json:"differences,omitzero"`
	Kind        verifier.Kind `json:"kind,omitzero"`
	Version     int           `json:"version,omitzero"`
	Algorithm   string        `json:"algorithm,omitzero"`
	Hash        string        `json:"hash,omitzero"`

	HashSource string `json:"hash_source"`
	HashFile   string `json:"hash_file,omitzero"`
	Signer     string `json:"signer,omitzero"`
	SignerKey  string `json:"signer_fingerprint,omitzero"`
	Unchecked  bool   `json:"signature_unchecked,omitzero"`
	Unproven   bool   `json:"integrity_unchecked,omitzero"`
	Rederived  bool   `json:"rederived,omitzero"`

	Classes *audit.Findings `json:"classes,omitzero"`
	Tool    string          `json:"tool_version"`
}

type jsonReport struct {
	w       io.Writer
	line    bytes.Buffer
	encoder *json.Encoder
}

func newJSON(w io.Writer) *jsonReport {
	j := &jsonReport{w: w}
	j.encoder = json.NewEncoder(&j.line)
	j.encoder.SetEscapeHTML(false)
	return j
}

func (j *jsonReport) Add(r *audit.Result) error {
	line := jsonLine{
		Format: 1, Path: r.Path, Line: r.Line, Tool: release.Version,
		OK: r.OK(), Code: r.Code, Rule: r.Rule, Message: r.Message, Differences: r.Differences,
		Kind: r.Kind, Version: r.Version, Algorithm: r.Algorithm, Hash: r.Hash,
		HashSource: cmp.Or(r.Source.Kind, "none"), HashFile: r.Source.File,
		Unchecked: r.Unchecked > 0, Unproven: r.Unproven(), Rederived: r.Rederived, Classes: r.Findings,
	}
	if r.Signer != nil {
		line.Signer, line.SignerKey = r.Signer.File, r.Signer.Fingerprint
	}
	j.line.Reset()
	if err := j.encoder.Encode(&line); err != nil {
		return err
	}
	_, err := j.w.Write(toASCII(j.line.Bytes()))
	return err
}

func (j *jsonReport) Finish(*audit.Summary) error { return nil }

// toASCII escapes the rest of what could steer a terminal, in JSON text.
func toASCII(text []byte) []byte {
	if !bytes.ContainsFunc(text, func(c rune) bool { return c > '~' }) {
		return text
	}
	var escaped []byte
	for _, c := range string(text) {
		if c <= '~' {
			escaped = append(escaped, byte(c))
			continue
		}
		for _, unit := range utf16.AppendRune(nil, c) {
			escaped = fmt.Appendf(escaped, `\u%04x`, unit)
		}
	}
	return escaped
}
