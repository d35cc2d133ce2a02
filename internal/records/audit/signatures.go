package audit

import (
	"crypto/ed25519"
	"fmt"
	"slices"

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

func (s signature) parse() ([]byte, Failure) {
	raw, err := parseRawOrText(s.text, verifier.ParseSignature)
	if err == nil {
		return raw, Failure{}
	}
	if form := archive.ForeignForm(s.text); form != nil {
		return nil, Failure{Code: Unreadable, Message: fmt.Sprintf("%s: %v", s, form)}
	}
	return nil, Failure{Code: Signature, Message: fmt.Sprintf("%s: %v", s, err)}
}

// checkSignatures requires every signature of rec to hold, and that there is
// one. It returns the closest: the record's own, its file's, or its list's.
func (a *Audit) checkSignatures(rec *record) (first *Key, scope Scope, f Failure) {
	for _, s := range rec.signatures {
		raw, f := s.parse()
		if !f.OK() {
			return nil, "", f
		}
		var key *Key
		signed := rec.scopeOf(func(data []byte) bool {
			key = a.signer(data, raw)
			return key != nil
		})
		if key == nil {
			return nil, "", Failure{Code: Signature, Message: a.explainSignature(rec.data, raw, s)}
		}
		if first == nil {
			first, scope = key, signed
		}
	}
	if first != nil {
		return first, scope, f
	}
	if rec.cover.signer != nil {
		return rec.cover.signer, rec.cover.signed, f
	}
	if i := slices.IndexFunc(rec.claims, func(c claim) bool { return c.signer != nil && !c.Weak() }); i >= 0 {
		return rec.claims[i].signer, OfList, f
	}
	if a.sumsFailure.Undecided() {
		return nil, "", Failure{Code: Unreadable, Message: "it has no signature of its own, and that of its list cannot be checked"}
	}
	if !a.sumsFailure.OK() {
		return nil, "", Failure{Code: Signature, Message: "it has no signature of its own, and that of its list does not hold"}
	}
	return nil, "", Failure{Code: Signature, Message: "it has no signature, and --key asks for one: put it in a .sig file beside the record or its list, or give --signature"}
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
		if key.public.Verify(data, raw) {
			return key
		}
	}
	return nil
}

// explainKeyKind says so if no key is of the signature's scheme, or returns "".
func (a *Audit) explainKeyKind(raw []byte, s signature) string {
	algorithm := "ML-DSA-87"
	if len(raw) == ed25519.SignatureSize {
		algorithm = "Ed25519"
	}
	if slices.ContainsFunc(a.Signers, func(k *Key) bool { return k.Algorithm == algorithm }) {
		return ""
	}
	return fmt.Sprintf("%s is an %s signature, but no --key is an %[2]s key", s, algorithm)
}

func (a *Audit) explainSignature(data, raw []byte, s signature) string {
	if cause := a.explainKeyKind(raw, s); cause != "" {
		return cause
	}
	if cause := nearMiss(data, "signature", func(b []byte) bool { return a.signer(b, raw) != nil }); cause != "" {
		return cause
	}
	if s.line > 0 {
		return fmt.Sprintf("%s is not a signature of these bytes by any key that you gave: the record was changed or moved, or another key signed it", s)
	}
	return fmt.Sprintf("%s is not a signature of these bytes by any key that you gave: the record was changed, or another key signed it", s)
}
