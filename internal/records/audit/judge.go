package audit

import (
	"errors"
	"fmt"
	"slices"

	"github.com/conform/conform/internal/records/archive"
	"github.com/conform/conform/verifier"
)

// A record is bytes, and all that they must agree with.
type record struct {
	file *archive.File
	line int
	data []byte

	cover      cover
	claims     []claim
	signatures []signature
	fault      Failure // of evidence that is damaged, or ran out
	ofFile     bool    // a bare claim is in fact the hash of the stored file
}

// beforeHash are the rules that come before A4.
var beforeHash = []string{"A1", "A2", "A3"}

// judge makes every check. The first of these to fail gives the code: A1 to A3,
// hashes, signatures, A5 to A10, the want of a hash, re-derivation.
func (a *Audit) judge(rec *record) *Result {
	info, err := verifier.Check(rec.data)
	r := &Result{Path: rec.file.Path, Line: rec.line, Info: info, judged: true}
	if len(a.Signers) == 0 {
		r.Unchecked = len(rec.signatures)
	}
	integrity := a.checkIntegrity(rec, r)
	broken, refused := errors.AsType[*verifier.Error](err)

	switch {
	case err != nil && !refused:
		r.Failure = Failure{Code: Limit, Message: err.Error()}
	case refused && (integrity.OK() || !integrity.Undecided() && slices.Contains(beforeHash, broken.Rule)):
		r.Failure = Failure{Code: broken.Code, Rule: broken.Rule, Message: explainRefusal(rec, r, broken, integrity) + manyLinesHint(rec, broken)}
	case !integrity.OK():
		r.Failure = integrity
	case !r.HashHeld && r.Signer == nil && !a.NoHash:
		r.Failure = Failure{Code: NoHash, Message: a.explainNoHash()}
	case a.graphs != nil && !a.graphs.include(rec.file.Path):
		r.Failure = a.graphs.rederive(rec.data, info)
		r.Rederived = r.OK()
	}
	if r.OK() && info.Kind == verifier.Diff {
		r.Findings = findingsOf(rec.data)
	}
	if a.Inspect != nil {
		r.Inspected = a.Inspect(r, rec.data)
	}
	return r
}

// checkIntegrity notes in r which hashes and signatures held.
func (a *Audit) checkIntegrity(rec *record, r *Result) (f Failure) {
	r.Source, f = checkHashes(rec, r.Info)
	r.HashHeld = f.OK() && r.Source.Kind != ""
	if !rec.fault.OK() && (f.OK() || rec.fault.Undecided()) {
		r.HashHeld = false
		if r.Source.Kind == "" {
			r.Source = firstSource(rec.file)
		}
		return rec.fault
	}
	if f.OK() {
		r.Signer, f = a.checkSignatures(rec)
	}
	return f
}

// checkHashes requires every hash to hold. A hash that names a file may use any
// algorithm. A bare one stands for the record's own hash (H3), so it counts in
// another algorithm only beside one that does not need that allowance.
func checkHashes(rec *record, info verifier.Info) (Source, Failure) {
	holds := func(c claim) bool { return string(c.Hash) == info.Hash || c.Matches(rec.data) }
	if i := slices.IndexFunc(rec.claims, func(c claim) bool { return !holds(c) }); i >= 0 {
		f := recordMismatch(rec, info, rec.claims[i])
		if j := slices.IndexFunc(rec.claims, holds); j >= 0 {
			f.Message += fmt.Sprintf("; the hashes conflict, for the one from %s holds", rec.claims[j].Source)
		}
		return rec.claims[i].Source, f
	}
	if !rec.cover.OK() || len(rec.claims) == 0 {
		return rec.cover.Source, rec.cover.Failure
	}
	for _, c := range rec.claims {
		if c.list == nil || info.Algorithm == "" || c.Algorithm() == info.Algorithm {
			return c.Source, Failure{}
		}
	}
	if rec.cover.Kind != "" {
		return rec.cover.Source, Failure{}
	}
	c := rec.claims[0]
	return c.Source, hashFailure("the hash from %s is the %s of these bytes, but this record is hashed with %s, which gives %s",
		c.Source, c.Algorithm(), info.Algorithm, info.Hash)
}
