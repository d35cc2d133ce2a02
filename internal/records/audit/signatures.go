package audit

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/conform/conform/internal/records/archive"
	"github.com/conform/conform/verifier"
)

// A signature is still as its file spells it.
type signature struct {
	text []byte
	file string
	line int
}

func (s signature) String() string { return place(s.file, s.line) }

// parse returns the signature's bytes. What cannot be read is no accusation, unless there is nothing.
func (s signature) parse() ([]byte, Failure) {
	raw, err := parseRawOrText(s.text, verifier.ParseSignature)
	switch {
	case err == nil:
		return raw, Failure{}
	case len(bytes.TrimSpace(s.text)) == 0:
		return nil, Failure{Code: Signature, Message: fmt.Sprintf("%s is empty", s)}
	}
	return nil, Failure{Code: Unreadable, Message: fmt.Sprintf("%s: %v", s, archive.NameForm(s.text, err)), Hint: HintExclude}
}

// A signing is a signature that held.
type signing struct {
	key   *Key
	scope Scope
}

// A seal is what the signatures of a file, a container or a list prove of all that is in it.
type seal struct {
	signings  []signing // the closest first
	unchecked bool      // there is one, and no key
	broken    Failure   // of a list's
}

// and returns the seal with a wider one, which may be nil.
func (s seal) and(wider *seal) seal {
	if wider == nil {
		return s
	}
	return seal{append(slices.Clip(s.signings), wider.signings...), s.unchecked || wider.unchecked, s.broken.or(wider.broken)}
}

// over returns the seal of a file as it is for what the file holds.
func (s seal) over(scope Scope) seal {
	s.signings = slices.Clone(s.signings)
	for i := range s.signings {
		if s.signings[i].scope != OfList {
			s.signings[i].scope = scope
		}
	}
	return s
}

// wantOfKey is the failure for a signature that nobody can check or has waived.
func (a *Audit) wantOfKey(isSigned bool) Failure {
	if !isSigned || len(a.Signers) > 0 || a.NoSignature {
		return Failure{}
	}
	return Failure{Code: NoKey, Message: "it is signed, and no key was given to check that", Hint: HintKey}
}

// checkSignatures requires every signature of rec to hold, and that it has one:
// its own, or that of its file, container or list.
func (a *Audit) checkSignatures(rec *record) (own []signing, f Failure) {
	for _, s := range rec.signatures {
		raw, f := s.parse()
		if !f.OK() {
			return nil, f
		}
		var key *Key
		scope := rec.scopeOf(func(data []byte) bool {
			key = a.signer(data, raw)
			return key != nil
		})
		if key == nil {
			cause := nearMiss(rec.data, "signature", func(b []byte) bool { return a.signer(b, raw) != nil })
			return nil, a.refuseSignature(s, raw, cause, "these bytes", "the record was changed or moved")
		}
		own = append(own, signing{key, scope})
	}
	switch broken := rec.seal.broken; {
	case len(own)+len(rec.seal.signings) > 0:
		return own, Failure{}
	case broken.Undecided():
		return nil, Failure{Code: Unreadable, Message: "it has no signature of its own, and that of its list cannot be checked"}
	case !broken.OK():
		return nil, Failure{Code: Signature, Message: "it has no signature of its own, and that of its list does not hold"}
	}
	return nil, Failure{Code: Signature, Message: "it has no signature: there is none beside it, its list or its zip, and with a key every record needs one"}
}

// checkSigners asks MaySign. Every signature of the record itself must be allowed.
// Of wider ones any will do, since a later key may well seal a year of older records.
func (a *Audit) checkSigners(rec *record, r *Result, own []signing) (f Failure) {
	if a.MaySign == nil {
		return f
	}
	for _, s := range own {
		f = f.or(a.MaySign(r, rec.data, s.key))
	}
	for i := 0; len(own) == 0 && i < len(rec.seal.signings); i++ {
		s := rec.seal.signings[i]
		refusal := a.MaySign(r, rec.data, s.key)
		if f = f.or(refusal); refusal.OK() {
			r.Signer, r.Signed = s.key, s.scope
			return refusal
		}
	}
	return f
}

// signerOf returns the key by which s is a signature of data, or nil.
func (a *Audit) signerOf(s signature, data []byte) *Key {
	raw, err := parseRawOrText(s.text, verifier.ParseSignature)
	if err != nil {
		return nil
	}
	return a.signer(data, raw)
}

func (a *Audit) signer(data, raw []byte) *Key {
	for _, key := range a.Signers {
		if key.public.Check(data, raw) == nil {
			return key
		}
	}
	return nil
}

// refuseSignature says why no key has made a signature. nearMiss is the everyday cause, if there is one.
func (a *Audit) refuseSignature(s signature, raw []byte, nearMiss, ofWhat, ifChanged string) Failure {
	algorithms, _ := verifier.SignatureAlgorithms(raw)
	switch {
	case !slices.ContainsFunc(a.Signers, func(k *Key) bool { return slices.Contains(algorithms, k.Algorithm) }):
		return Failure{Code: Signature, Message: fmt.Sprintf("%s is an %s signature, but no key that you gave is of that scheme", s, strings.Join(algorithms, " or "))}
	case !slices.ContainsFunc(a.Signers, func(k *Key) bool { return !errors.Is(k.public.Check(nil, raw), verifier.ErrOtherKey) }):
		return Failure{Code: Signature, Message: fmt.Sprintf("%s names another key than any that you gave", s)}
	case nearMiss != "":
		return Failure{Code: Signature, Message: nearMiss}
	}
	return Failure{Code: Signature, Message: fmt.Sprintf("%s is not a signature of %s by any key that you gave: %s, or another key signed it", s, ofWhat, ifChanged)}
}
