package verifier

import (
	"crypto/ecdsa"
	"crypto/ed25519"
	"crypto/elliptic"
	"crypto/sha512"
	"encoding/asn1"
	"errors"
	"math/big"
	"slices"

	"github.com/cloudflare/circl/sign/mldsa/mldsa87"
)

// The signature algorithms, as [PublicKey.Algorithm] names them.
const (
	Ed25519   = "Ed25519"
	MLDSA87   = "ML-DSA-87"
	ECDSAP384 = "ECDSA P-384"
)

// A scheme is a signature algorithm.
type scheme struct {
	name    string
	id      algorithmID
	keySize int
	load    func(key []byte) (verifyFunc, error)
}

type verifyFunc func(message, signature []byte) bool

var schemes = []scheme{
	{Ed25519, algorithmID{OID: asn1.ObjectIdentifier{1, 3, 101, 112}}, ed25519.PublicKeySize, loadEd25519},
	{MLDSA87, algorithmID{OID: asn1.ObjectIdentifier{2, 16, 840, 1, 101, 3, 4, 3, 19}}, mldsa87.PublicKeySize, loadMLDSA87},
	{ECDSAP384, algorithmID{asn1.ObjectIdentifier{1, 2, 840, 10045, 2, 1}, asn1.ObjectIdentifier{1, 3, 132, 0, 34}}, p384KeySize, loadP384},
}

// p384KeySize is that of an uncompressed point: the byte 4, then x and y.
const p384KeySize = 1 + 2*p384Size

// loadP384 returns a function that takes signatures in DER.
func loadP384(key []byte) (verifyFunc, error) {
	public, err := ecdsa.ParseUncompressedPublicKey(elliptic.P384(), key)
	if err != nil {
		return nil, errors.New("these 97 bytes are no ECDSA P-384 public key: they are not a point on the curve")
	}
	return func(message, signature []byte) bool {
		digest := sha512.Sum384(message)
		return ecdsa.VerifyASN1(public, digest[:], signature)
	}, nil
}

func loadEd25519(key []byte) (verifyFunc, error) {
	if err := checkPoint(key); err != nil {
		return nil, err
	}
	return func(message, signature []byte) bool { return ed25519.Verify(key, message, signature) }, nil
}

// checkPoint decodes an Ed25519 key (RFC 8032, 5.1.3) far enough to refuse the
// eight points of small order. Package ed25519 accepts them, and under one of
// them a signature can hold for any record.
func checkPoint(key []byte) error {
	p := new(big.Int).Lsh(big.NewInt(1), 255)
	p.Sub(p, big.NewInt(19))

	bigEndian := slices.Clone(key)
	slices.Reverse(bigEndian)
	bigEndian[0] &= 0x7F // the sign of x
	y := new(big.Int).SetBytes(bigEndian)

	// The curve is -x² + y² = 1 + d·x²·y² with d = -121665/121666, so
	// x² = 121666·(y² - 1) / (121666 - 121665·y²). The divisor is never zero.
	yy := new(big.Int).Mul(y, y)
	divisor := new(big.Int).Mul(yy, big.NewInt(-121665))
	divisor.Add(divisor, big.NewInt(121666)).Mod(divisor, p)
	xx := new(big.Int).Sub(yy, big.NewInt(1))
	xx.Mul(xx, big.NewInt(121666)).Mul(xx, new(big.Int).ModInverse(divisor, p)).Mod(xx, p)

	// Orders 1 and 2 have x = 0, order 4 has y = 0, and order 8 has x² + y² = 0.
	product := new(big.Int).Add(xx, yy)
	product.Mul(product, xx).Mul(product, y).Mod(product, p)
	switch {
	case product.Sign() == 0:
		return errors.New("the Ed25519 key is a point of small order: anyone could make signatures for it")
	case y.Cmp(p) >= 0 || big.Jacobi(xx, p) < 0:
		return errors.New("these 32 bytes are no Ed25519 public key: they may be damaged, a hash, or a private seed")
	}
	return nil
}

func loadMLDSA87(key []byte) (verifyFunc, error) {
	// A key is a seed and then t1, which is zero when the secret is (FIPS 204, 7.2).
	const seedSize = 32
	if slices.Max(key[seedSize:]) == 0 {
		return nil, errors.New("the ML-DSA-87 key is blank: anyone could make signatures for it")
	}
	public := new(mldsa87.PublicKey)
	if err := public.UnmarshalBinary(key); err != nil {
		return nil, err
	}
	return func(message, signature []byte) bool {
		return len(signature) == mldsa87.SignatureSize && mldsa87.Verify(public, message, nil, signature)
	}, nil
}
