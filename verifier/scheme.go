package verifier

import (
	"crypto/ed25519"
	"errors"
	"math/big"
	"slices"

	"github.com/cloudflare/circl/sign/mldsa/mldsa87"
)

func loadEd25519(key []byte) (func(record, signature []byte) bool, error) {
	if err := checkPoint(key); err != nil {
		return nil, err
	}
	return func(record, signature []byte) bool { return ed25519.Verify(key, record, signature) }, nil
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

func loadMLDSA87(key []byte) (func(record, signature []byte) bool, error) {
	// A key is a seed and then t1, which is zero when the secret is (FIPS 204, 7.2).
	const seedSize = 32
	if slices.Max(key[seedSize:]) == 0 {
		return nil, errors.New("the ML-DSA-87 key is blank: anyone could make signatures for it")
	}
	public := new(mldsa87.PublicKey)
	if err := public.UnmarshalBinary(key); err != nil {
		return nil, err
	}
	return func(record, signature []byte) bool {
		return len(signature) == mldsa87.SignatureSize && mldsa87.Verify(public, record, nil, signature)
	}, nil
}
