package verifier

import (
	"bytes"
	"crypto/ed25519"
	"encoding/asn1"
	"errors"
	"fmt"
	"math/big"
	"slices"

	"github.com/cloudflare/circl/sign/mldsa/mldsa87"
)

// Why a signature was not accepted. Test for these with [errors.Is]: the error
// that is returned says more.
var (
	// ErrBadSignature is a verdict: the key did not sign these bytes.
	ErrBadSignature = errors.New("the signature does not hold")

	// ErrOtherKey is the ErrBadSignature of a signature that shows itself to be
	// another key's, by its algorithm or by the key id in its carrier.
	ErrOtherKey = reworded(ErrBadSignature, "the signature is another key's")

	// ErrUnknownForm is no verdict: the bytes may be a good signature, in a form
	// that this package does not read.
	ErrUnknownForm = errors.New("the signature is in a form that is not read")
)

// A rewording is an error in words of its own.
type rewording struct {
	kind    error
	message string
}

func (e *rewording) Error() string { return e.message }
func (e *rewording) Unwrap() error { return e.kind }

func reworded(kind error, format string, args ...any) error {
	return &rewording{kind, fmt.Sprintf(format, args...)}
}

// Check returns nil if signature is the key's over exactly the bytes of message.
// It does not look at what those bytes say. The signature is one of
//
//   - pure Ed25519 (RFC 8032);
//   - pure ML-DSA-87 (FIPS 204) with an empty context, bare or in a COSE carrier;
//   - ECDSA P-384 over SHA-384 (FIPS 186-5), as r ‖ s or in DER.
//
// The error is an [ErrBadSignature] or an [ErrUnknownForm].
func (k *PublicKey) Check(message, signature []byte) error {
	readings, err := readSignature(signature)
	if err != nil {
		return err
	}
	err = reworded(ErrOtherKey, "the signature is %s, and the key is %s", readings[0].algorithm, k.algorithm)
	for _, r := range readings {
		switch {
		case r.algorithm != k.algorithm:
		case r.carrier != nil:
			err = r.carrier.check(k, message)
		case k.verify(message, r.value):
			err = nil
		default:
			err = ErrBadSignature
		}
		if err == nil {
			break
		}
	}
	return err
}

// Verify reports whether [PublicKey.Check] accepts the signature.
func (k *PublicKey) Verify(record, signature []byte) bool { return k.Check(record, signature) == nil }

// SignatureAlgorithms returns the algorithms whose form the bytes of a signature
// have. That needs no key, and proves nothing. The error is an [ErrUnknownForm].
func SignatureAlgorithms(signature []byte) ([]string, error) {
	readings, err := readSignature(signature)
	var algorithms []string
	for _, r := range readings {
		algorithms = append(algorithms, r.algorithm)
	}
	return slices.Compact(algorithms), err
}

// ParseSignature reads the file of one detached signature: raw, in hexadecimal or
// in base64. Text is ASCII and may be wrapped, and base64 may use the URL alphabet
// or leave out its padding. The error is an [ErrUnknownForm].
func ParseSignature(file []byte) ([]byte, error) {
	signature, err := decodeBinary(file)
	if err != nil {
		return nil, reworded(ErrUnknownForm, "not a signature: %v", err)
	}
	if _, err := readSignature(signature); err != nil {
		return nil, err
	}
	return bytes.Clone(signature), nil
}

// A reading is one way to take some bytes as a signature.
type reading struct {
	algorithm string
	value     []byte   // as the algorithm's verify function takes it
	carrier   *carrier // in place of a value
}

// p384Size is the size of each of r and s.
const p384Size = 48

// readSignature returns every reading that the bytes allow. A bare signature can
// start with any bytes, so looking like one form does not rule out another.
func readSignature(signature []byte) (readings []reading, err error) {
	switch len(signature) {
	case ed25519.SignatureSize:
		readings = append(readings, reading{algorithm: Ed25519, value: signature})
	case mldsa87.SignatureSize:
		readings = append(readings, reading{algorithm: MLDSA87, value: signature})
	case 2 * p384Size:
		r, s := new(big.Int).SetBytes(signature[:p384Size]), new(big.Int).SetBytes(signature[p384Size:])
		readings = append(readings, reading{algorithm: ECDSAP384, value: ecdsaPair{r, s}.der()})
	}
	if isP384InDER(signature) {
		readings = append(readings, reading{algorithm: ECDSAP384, value: signature})
	}
	c, err := readCarrier(signature)
	if err == nil {
		readings = append(readings, reading{algorithm: MLDSA87, carrier: c})
	}
	switch {
	case len(readings) > 0:
		return readings, nil
	case err != errNoCarrier:
		return nil, reworded(ErrUnknownForm, "a COSE carrier that cannot be read: %v", err)
	}
	return nil, reworded(ErrUnknownForm, "not a signature in a form that is read: it holds %d bytes, where Ed25519 has %d, ML-DSA-87 has %d, and ECDSA P-384 has %d or is DER%s",
		len(signature), ed25519.SignatureSize, mldsa87.SignatureSize, 2*p384Size, lineEndHint(signature, ed25519.SignatureSize, mldsa87.SignatureSize, 2*p384Size))
}

// An ecdsaPair is an Ecdsa-Sig-Value (RFC 3279).
type ecdsaPair struct{ R, S *big.Int }

func (p ecdsaPair) der() []byte {
	der, _ := asn1.Marshal(p) // two integers always have an encoding
	return der
}

// isP384InDER tells the curve by the size of the numbers, since DER does not name
// it. On P-384, both fit 320 bits only once in 2^128 signatures.
func isP384InDER(signature []byte) bool {
	var p ecdsaPair
	if _, err := asn1.Unmarshal(signature, &p); err != nil || !bytes.Equal(p.der(), signature) {
		return false
	}
	bits := max(p.R.BitLen(), p.S.BitLen())
	return 320 < bits && bits <= 8*p384Size
}
