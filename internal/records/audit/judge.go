package audit

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/conform/conform/internal/records/archive"
	"github.com/conform/conform/verifier"
)

// A record is bytes, and all that they must agree with.
type record struct {
	file *archive.File
	line int
	data []byte

	blanksBefore int // how many blank lines

	cover      *cover
	claims     []claim
	signatures []signature
	fault      Failure // of evidence that is damaged, or ran out
	seal       seal    // of its file, its container and the lists whose hashes it has

	wrapper   []byte  // the JSON that data was taken from, if any
	embedded  []claim // the hashes in it
	unwrapped Failure // why data could not be taken from it
}

// fail notes a fault of the evidence, unless there is one already.
func (rec *record) fail(f Failure) { rec.fault = rec.fault.or(f) }

// scopeOf returns which of rec's bytes a hash or signature holds for, or "".
func (rec *record) scopeOf(holds func([]byte) bool) Scope {
	switch {
	case holds(rec.data):
		return OfRecord
	case rec.wrapper != nil && holds(rec.wrapper):
		return OfWrapper
	}
	return ""
}

// beforeHash are the rules that come before A4.
var beforeHash = []string{"A1", "A2", "A3"}

// judge makes every check. The first of these to fail gives the code: A1 to A3, hashes,
// signatures, A5 to A10, the want of a hash, re-derivation, the keyring, the want of a key.
func (a *Audit) judge(rec *record) *Result {
	a.unwrap(rec)
	info, err := verifier.Check(rec.data)
	r := &Result{Path: rec.file.Path, Line: rec.line, Info: info, judged: true}
	own, integrity := a.checkIntegrity(rec, r)
	broken, refused := errors.AsType[*verifier.Error](err)
	wantOfKey := a.wantOfKey(r.Unchecked)

	switch {
	case !rec.unwrapped.OK():
		r.Info, r.Failure = verifier.Info{}, rec.unwrapped
	case err != nil && !refused:
		r.Failure = Failure{Code: Limit, Message: err.Error()}
	case refused && (integrity.OK() || !integrity.Undecided() && slices.Contains(beforeHash, broken.Rule)):
		r.Failure = Failure{Code: broken.Code, Rule: broken.Rule, Message: explainRefusal(rec, r, broken, integrity)}
	case !integrity.OK():
		r.Failure = integrity
	case len(a.Sums) > 0 && !rec.cover.own && !slices.ContainsFunc(rec.claims, claim.isOwn):
		r.Failure = Failure{Code: NoHash, Message: a.explainUnlisted(r)}
	case !r.HashHeld && r.Signer == nil && !a.NoHash && wantOfKey.OK():
		r.Failure = Failure{Code: NoHash, Message: "the record is well formed, but nothing shows that it is unchanged: it has no sidecar, and is in no list", Hint: HintNoHash}
	default:
		if r.Failure = a.rederive(rec, r); r.OK() {
			r.Failure = a.checkSigners(rec, r, own).or(wantOfKey)
		}
	}
	if !r.OK() {
		a.advise(rec, r, integrity)
	}
	if r.OK() && info.Kind == verifier.Diff {
		r.Findings = findingsOf(rec.data)
	}
	if a.Inspect != nil {
		r.Inspected = a.Inspect(r, rec.data)
	}
	r.Declared = nil
	return r
}

// checkIntegrity notes in r which hashes and signatures held, and returns the record's own signatures.
func (a *Audit) checkIntegrity(rec *record, r *Result) (own []signing, f Failure) {
	rec.seal = rec.cover.seal
	r.Source, f = checkHashes(rec, r.Info)
	r.Unchecked = rec.seal.unchecked
	if !rec.fault.OK() && (f.OK() || rec.fault.Undecided()) {
		r.Source.Covers = ""
		r.Source = cmp.Or(r.Source, firstSource(rec.file))
		return nil, rec.fault
	}
	r.HashHeld = r.Source.Covers != ""
	if len(a.Signers) == 0 || !f.OK() && !f.Undecided() {
		return nil, f
	}
	own, refusal := a.checkSignatures(rec)
	if !refusal.OK() {
		return nil, refusal
	}
	closest := append(slices.Clip(own), rec.seal.signings...)[0]
	r.Signer, r.Signed = closest.key, closest.scope
	if rec.cover.OK() { // a signature makes up for a weak hash
		return own, Failure{}
	}
	return own, f
}

// checkHashes requires every hash to hold, and returns the one that proves most.
func checkHashes(rec *record, info verifier.Info) (Source, Failure) {
	claims := slices.Concat(rec.claims, rec.embedded)
	for i := range claims {
		c := &claims[i]
		if c.Covers = OfRecord; string(c.Hash) != info.Hash {
			c.Covers = rec.scopeOf(c.Matches)
		}
		if c.Covers == "" {
			c.Covers = rec.scopeOf(func(data []byte) bool {
				c.other = c.OtherDigest(func() io.Reader { return bytes.NewReader(data) })
				return c.other != ""
			})
		}
		if c.Covers != "" && !c.isWeak() {
			rec.seal = rec.seal.and(c.seal)
		}
	}
	if i := slices.IndexFunc(claims, func(c claim) bool { return c.Covers == "" }); i >= 0 {
		f := recordMismatch(rec, info, claims[i])
		if j := slices.IndexFunc(claims, func(c claim) bool { return c.Covers != "" }); j >= 0 {
			f.Message += fmt.Sprintf("; the hashes conflict, for the one from %s holds", claims[j].Source)
		}
		return claims[i].Source, f
	}
	if !rec.cover.OK() {
		return rec.cover.Source, rec.cover.Failure
	}
	// A bare hash of a record stands for the record's own hash (H3), and so must be
	// in its algorithm. Any other hash may be in any of H2's.
	if i := slices.IndexFunc(claims, claim.isOwn); i >= 0 { // the auditor's own is the one to name
		claims[0], claims[i] = claims[i], claims[0]
	} else if rec.cover.isOwn() {
		return rec.cover.Source, Failure{}
	}
	for _, c := range claims {
		if !c.isWeak() && (!c.bare || c.Covers != OfRecord || info.Algorithm == "" || c.Algorithm() == info.Algorithm) {
			return c.Source, Failure{}
		}
	}
	if rec.cover.Kind != "" || len(claims) == 0 && rec.cover.weak.OK() {
		return rec.cover.Source, Failure{}
	}
	if len(claims) == 0 {
		return firstSource(rec.file), rec.cover.weak
	}
	c := claims[0]
	c.Covers = ""
	if c.isWeak() {
		return c.Source, weakHash(c)
	}
	return c.Source, hashFailure("the hash from %s is the %s of these bytes, but this record is hashed with %s, which gives %s",
		c.Source, c.Algorithm(), info.Algorithm, info.Hash)
}
