package audit

import (
	"cmp"
	"crypto/ed25519"
	"fmt"
	"slices"

	"github.com/conform/conform/verifier"
)

// checkSignatures returns the key that made the first signature, if all hold.
func (a *Audit) checkSignatures(rec *record) (first *Key, f Failure) {
	if len(a.Signers) == 0 {
		return nil, f
	}
	if len(rec.signatures) == 0 {
		return nil, Failure{Code: Signature, Message: "it has no signature, and --key asks for one: put it in a .sig file beside the record, or give --signature"}
	}
	for _, s := range rec.signatures {
		name := place(s.file, s.line)
		raw, err := parseRawOrText(s.text, verifier.ParseSignature)
		if err != nil {
			return nil, Failure{Code: Signature, Message: fmt.Sprintf("%s: %v", name, err)}
		}
		key := a.signer(rec.data, raw)
		if key == nil {
			return nil, Failure{Code: Signature, Message: a.explainSignature(rec.data, raw, name)}
		}
		first = cmp.Or(first, key)
	}
	return first, Failure{}
}

// signs reports whether s is a signature of data by one of the keys.
func (a *Audit) signs(s signature, data []byte) bool {
	raw, err := parseRawOrText(s.text, verifier.ParseSignature)
	return err == nil && a.signer(data, raw) != nil
}

func (a *Audit) signer(data, raw []byte) *Key {
	for _, key := range a.Signers {
		if key.public.Verify(data, raw) {
			return key
		}
	}
	return nil
}

func (a *Audit) explainSignature(data, raw []byte, name string) string {
	algorithm := "ML-DSA-87"
	if len(raw) == ed25519.SignatureSize {
		algorithm = "Ed25519"
	}
	if !slices.ContainsFunc(a.Signers, func(k *Key) bool { return k.Algorithm == algorithm }) {
		return fmt.Sprintf("%s is an %s signature, but no --key is an %[2]s key", name, algorithm)
	}
	if cause := nearMiss(data, "signature", func(b []byte) bool { return a.signer(b, raw) != nil }); cause != "" {
		return cause
	}
	return fmt.Sprintf("%s is not a signature of these bytes by any key that you gave: the record was changed, or another key signed it", name)
}
