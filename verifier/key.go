package verifier

import (
	"bytes"
	"crypto/ed25519"
	"crypto/sha256"
	"encoding/asn1"
	"encoding/hex"
	"encoding/pem"
	"errors"
	"fmt"
	"strings"

	"github.com/cloudflare/circl/sign/mldsa/mldsa87"
)

// A PublicKey checks detached signatures over a record's bytes.
// The zero PublicKey accepts none.
type PublicKey struct {
	algorithm   string
	fingerprint string
	bare        []byte
	verify      verifyFunc
}

// Algorithm returns [Ed25519], [MLDSA87] or [ECDSAP384].
func (k *PublicKey) Algorithm() string { return k.algorithm }

// Fingerprint identifies the key, whichever form its file had. It is the
// SHA-256 of the key's DER SubjectPublicKeyInfo in lowercase hexadecimal, as
// printed by
//
//	openssl pkey -pubin -in key.pem -outform DER | sha256sum
func (k *PublicKey) Fingerprint() string { return k.fingerprint }

var (
	errPrivateKey  = errors.New("this is a private key, which verifying does not need: keep it secret and ask the signer for the public key")
	errCertificate = errors.New("this is a certificate, not a public key: `openssl x509 -in FILE -pubkey -noout` extracts its key")
	errDamagedPEM  = errors.New("the PEM block is damaged or cut short")
)

// ParsePublicKeys reads a file of public keys. In PEM it may hold any number of
// SubjectPublicKeyInfos. Otherwise it holds one, in DER, or one bare key, and
// either of those may be in hexadecimal or base64. Text is ASCII.
//
// It refuses the whole file for a private key, a certificate, or a key for which
// anyone could make signatures. (A bare 32-byte private seed cannot always be told
// from an Ed25519 public key; it verifies nothing.) No error repeats the content
// of the file.
func ParsePublicKeys(file []byte) ([]*PublicKey, error) {
	const begin, end = "-----BEGIN ", "-----END "
	if bytes.Contains(file, []byte("PRIVATE KEY")) {
		return nil, errPrivateKey
	}
	// Package pem would pass over a damaged block, so it is given one at a time.
	blocks := strings.Split(string(file), begin)[1:]
	if len(blocks) == 0 {
		decoded, err := decodeBinary(file)
		if err != nil {
			return nil, fmt.Errorf("not a public key: %w", err)
		}
		key, err := parseKey(decoded)
		if err != nil {
			return nil, err
		}
		return []*PublicKey{key}, nil
	}
	if len(blocks) != bytes.Count(file, []byte(end)) {
		return nil, errDamagedPEM
	}
	var keys []*PublicKey
	for i, block := range blocks {
		key, err := parseBlock(begin + block)
		if err != nil && len(blocks) > 1 {
			err = fmt.Errorf("PEM block %d of %d: %w", i+1, len(blocks), err)
		}
		if err != nil {
			return nil, err
		}
		keys = append(keys, key)
	}
	return keys, nil
}

// ParsePublicKey is [ParsePublicKeys] for a file that must hold exactly one key.
func ParsePublicKey(file []byte) (*PublicKey, error) {
	keys, err := ParsePublicKeys(file)
	if err != nil {
		return nil, err
	}
	if len(keys) > 1 {
		return nil, fmt.Errorf("the file holds %d PEM blocks, where one key was expected", len(keys))
	}
	return keys[0], nil
}

func parseBlock(text string) (*PublicKey, error) {
	block, _ := pem.Decode(trimLines([]byte(text)))
	switch {
	case block == nil:
		return nil, errDamagedPEM
	case strings.HasSuffix(block.Type, "CERTIFICATE"):
		return nil, errCertificate
	case block.Type != "PUBLIC KEY":
		return nil, errors.New(`the PEM block is not a "PUBLIC KEY"`)
	}
	return parseKey(block.Bytes)
}

// parseKey reads a bare key, which its size tells, or a SubjectPublicKeyInfo.
func parseKey(key []byte) (*PublicKey, error) {
	for _, s := range schemes {
		if len(key) == s.keySize {
			return s.newKey(key)
		}
	}
	var info keyInfo
	switch {
	case isPrivateKey(key):
		return nil, errPrivateKey
	case isDER(key, new(certificate)):
		return nil, errCertificate
	case !isDER(key, &info):
		return nil, fmt.Errorf("not a public key: it holds %d bytes, which are neither DER nor a bare key (%d bytes for Ed25519, %d for ML-DSA-87, %d for ECDSA P-384)%s",
			len(key), ed25519.PublicKeySize, mldsa87.PublicKeySize, p384KeySize, lineEndHint(key, ed25519.PublicKeySize, mldsa87.PublicKeySize, p384KeySize))
	}
	for _, s := range schemes {
		if s.id.String() != info.Algorithm.String() {
			continue
		}
		if len(info.Key.Bytes) != s.keySize || !bytes.Equal(key, s.marshal(info.Key.Bytes)) {
			return nil, fmt.Errorf("the %s public key is malformed, or not in its usual form of %d bytes", s.name, s.keySize)
		}
		return s.newKey(info.Key.Bytes)
	}
	return nil, fmt.Errorf("the public key's algorithm (OID %s) is not Ed25519, ML-DSA-87 or ECDSA P-384", excerpt(info.Algorithm.String()))
}

// isDER reports whether all of data decodes into v.
func isDER(data []byte, v any) bool {
	rest, err := asn1.Unmarshal(data, v)
	return err == nil && len(rest) == 0
}

// isPrivateKey knows PKCS #8 and the other DER forms, which start with a
// version number, and the bare private keys that their size gives away.
func isPrivateKey(key []byte) bool {
	if isDER(key, new(struct{ Version int })) {
		return true
	}
	if len(key) == ed25519.PrivateKeySize { // the seed, then the public key
		return bytes.Equal(key, ed25519.NewKeyFromSeed(key[:ed25519.SeedSize]))
	}
	return len(key) == mldsa87.PrivateKeySize
}

// certificate is the outline of an X.509 certificate (RFC 5280).
type certificate struct {
	Content   asn1.RawValue
	Algorithm algorithmID
	Signature asn1.BitString
}

// keyInfo is a SubjectPublicKeyInfo (RFC 5280).
type keyInfo struct {
	Algorithm algorithmID
	Key       asn1.BitString
}

type algorithmID struct {
	OID   asn1.ObjectIdentifier
	Curve asn1.ObjectIdentifier `asn1:"optional"`
}

func (id algorithmID) String() string {
	if id.Curve == nil {
		return id.OID.String()
	}
	return id.OID.String() + " on the curve " + id.Curve.String()
}

func (s scheme) marshal(key []byte) []byte {
	der, _ := asn1.Marshal(keyInfo{s.id, asn1.BitString{Bytes: key, BitLength: 8 * len(key)}}) // it fails only on an invalid OID
	return der
}

func (s scheme) newKey(key []byte) (*PublicKey, error) {
	key = bytes.Clone(key)
	verify, err := s.load(key)
	if err != nil {
		return nil, err
	}
	sum := sha256.Sum256(s.marshal(key))
	return &PublicKey{algorithm: s.name, fingerprint: hex.EncodeToString(sum[:]), bare: key, verify: verify}, nil
}
