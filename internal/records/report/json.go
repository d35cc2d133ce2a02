package report

import (
	"cmp"
	"slices"

	"github.com/conform/conform/internal/records/audit"
	"github.com/conform/conform/internal/release"
	"github.com/conform/conform/internal/render"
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
	Hint        string        `json:"hint,omitzero"`
	Differences []string      `json:"differences,omitzero"`
	Kind        verifier.Kind `json:"kind,omitzero"`
	Version     int           `json:"version,omitzero"`
	Algorithm   string        `json:"algorithm,omitzero"`
	Hash        string        `json:"hash,omitzero"`

	HashSource      string      `json:"hash_source"`
	HashFile        string      `json:"hash_file,omitzero"`
	HashCovers      audit.Scope `json:"hash_covers,omitzero"`
	Signer          string      `json:"signer,omitzero"`
	SignerKey       string      `json:"signer_fingerprint,omitzero"`
	SignatureCovers audit.Scope `json:"signature_covers,omitzero"`
	Unchecked       bool        `json:"signature_unchecked,omitzero"`
	Unproven        bool        `json:"integrity_unchecked,omitzero"`
	Rederived       bool        `json:"rederived,omitzero"`
	Waived          []string    `json:"waived,omitzero"`

	Classes *audit.Findings `json:"classes,omitzero"`
	Tool    string          `json:"tool_version"`
}

func jsonLineOf(r *audit.Result) *jsonLine {
	line := &jsonLine{
		Format: 1, Path: r.Path, Line: r.Line, Tool: release.Version,
		OK: r.OK(), Code: r.Code, Rule: r.Rule, Message: r.Message, Hint: r.Hint, Differences: r.Differences,
		Kind: r.Kind, Version: r.Version, Algorithm: r.Algorithm, Hash: r.Hash,
		HashSource: cmp.Or(r.Source.Kind, "none"), HashFile: r.Source.File, HashCovers: r.Source.Covers, SignatureCovers: r.Signed,
		Unchecked: r.Unchecked, Unproven: r.Unproven(), Rederived: r.Rederived, Waived: r.Waived(), Classes: r.Findings,
	}
	if r.Signer != nil {
		line.Signer, line.SignerKey = r.Signer.File, r.Signer.Fingerprint
	}
	return line
}

type jsonReport struct{ *render.JSON }

func (j jsonReport) Add(r *audit.Result) error { return j.Write(jsonLineOf(r)) }

// Finish adds a line that is no result, if files or signatures were left out on purpose.
func (j jsonReport) Finish(s *audit.Summary) error {
	if len(s.Excluded) == 0 && !slices.Contains(s.Waived, audit.WaiveSignature) {
		return nil
	}
	return j.Write(struct {
		Format   int      `json:"format"`
		Excluded []string `json:"excluded"`
		Waived   []string `json:"waived"`
		Tool     string   `json:"tool_version"`
	}{1, s.Excluded, s.Waived, release.Version})
}
