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

	"github.com/cloudflare/circl/sign/mldsa/mldsa87"
)

// A PublicKey checks detached signatures over a record's bytes.
// The zero PublicKey accepts none.
type PublicKey struct {
	algorithm   string
	fingerprint string
	verify      func(record, signature []byte) bool
}

// Algorithm returns "Ed25519" or "ML-DSA-87".
func (k *PublicKey) Algorithm() string { return k.algorithm }

// Fingerprint identifies the key, whichever form its file had. It is the
// SHA-256 of the key's DER SubjectPublicKeyInfo in lowercase hexadecimal, as
// printed by
//
//	openssl pkey -pubin -in key.pem -outform DER | sha256sum
func (k *PublicKey) Fingerprint() string { return k.fingerprint }

// Verify reports whether signature is the key's over exactly the bytes of
// record: pure Ed25519 (RFC 8032), or pure ML-DSA-87 (FIPS 204) with an empty
// context. It does not look at what the bytes say.
func (k *PublicKey) Verify(record, signature []byte) bool {
	return k.verify != nil && k.verify(record, signature)
}

// A scheme is a signature algorithm.
type scheme struct {
	name    string
	oid     asn1.ObjectIdentifier
	keySize int
	load    func(key []byte) (verify func(record, signature []byte) bool, err error)
}

var schemes = []scheme{
	{"Ed25519", asn1.ObjectIdentifier{1, 3, 101, 112}, ed25519.PublicKeySize, loadEd25519},
	{"ML-DSA-87", asn1.ObjectIdentifier{2, 16, 840, 1, 101, 3, 4, 3, 19}, mldsa87.PublicKeySize, loadMLDSA87},
}

var errPrivateKey = errors.New("this is a private key, which verifying does not need: keep it secret and ask the signer for the public key")

// ParsePublicKey reads the file of one Ed25519 or ML-DSA-87 public key: a
// SubjectPublicKeyInfo in PEM or DER, or the bare key, and either of the last
// two also in hexadecimal or base64.
//
// It refuses a private key, and a key for which anyone could make signatures.
// (A bare 32-byte private seed cannot always be told from an Ed25519 public
// key; it verifies nothing.) No error repeats the content of the file.
func ParsePublicKey(file []byte) (*PublicKey, error) {
	key, err := unwrapKey(file)
	if err != nil {
		return nil, err
	}
	for _, s := range schemes {
		if len(key) == s.keySize {
			return s.newKey(key)
		}
	}
	if isPrivateKey(key) {
		return nil, errPrivateKey
	}
	var info keyInfo
	if rest, err := asn1.Unmarshal(key, &info); err != nil || len(rest) > 0 {
		return nil, fmt.Errorf("not a public key: it holds %d bytes, which are neither DER nor a bare key (%d bytes for Ed25519, %d for ML-DSA-87)%s",
			len(key), ed25519.PublicKeySize, mldsa87.PublicKeySize, lineEndHint(key, ed25519.PublicKeySize, mldsa87.PublicKeySize))
	}
	for _, s := range schemes {
		if !s.oid.Equal(info.Algorithm.OID) {
			continue
		}
		if len(info.Key.Bytes) != s.keySize || !bytes.Equal(key, s.marshal(info.Key.Bytes)) {
			return nil, fmt.Errorf("the %s public key is malformed", s.name)
		}
		return s.newKey(info.Key.Bytes)
	}
	return nil, fmt.Errorf("the public key's algorithm (OID %s) is neither Ed25519 nor ML-DSA-87", excerpt(info.Algorithm.OID.String()))
}

// unwrapKey undoes the text encoding of a key file, if it has one.
func unwrapKey(file []byte) ([]byte, error) {
	text := plainText(file)
	if bytes.Contains(text, []byte("PRIVATE KEY")) {
		return nil, errPrivateKey
	}
	switch blocks := bytes.Count(text, []byte("-----BEGIN ")); {
	case blocks == 0:
		return decodeBinary(file, "public key")
	case blocks > 1:
		return nil, fmt.Errorf("the file holds %d PEM blocks: put each public key in a file of its own", blocks)
	}
	block, _ := pem.Decode(trimLines(text))
	switch {
	case block == nil:
		return nil, errors.New("the PEM block is damaged or cut short")
	case block.Type == "CERTIFICATE":
		return nil, errors.New("this is a certificate, not a public key: `openssl x509 -pubkey -noout` extracts its key")
	case block.Type != "PUBLIC KEY":
		return nil, errors.New(`the PEM block is not a "PUBLIC KEY"`)
	}
	return block.Bytes, nil
}

// isPrivateKey knows PKCS #8 and the other DER forms, which start with a
// version number, and both schemes' bare private keys.
func isPrivateKey(key []byte) bool {
	var der struct{ Version int }
	if rest, err := asn1.Unmarshal(key, &der); err == nil && len(rest) == 0 {
		return true
	}
	if len(key) == ed25519.PrivateKeySize { // the seed, then the public key
		return bytes.Equal(key, ed25519.NewKeyFromSeed(key[:ed25519.SeedSize]))
	}
	return len(key) == mldsa87.PrivateKeySize
}

// keyInfo is a SubjectPublicKeyInfo (RFC 5280). Neither scheme has parameters.
type keyInfo struct {
	Algorithm struct{ OID asn1.ObjectIdentifier }
	Key       asn1.BitString
}

func (s scheme) marshal(key []byte) []byte {
	info := keyInfo{Key: asn1.BitString{Bytes: key, BitLength: 8 * len(key)}}
	info.Algorithm.OID = s.oid
	der, _ := asn1.Marshal(info) // it fails only on an invalid OID
	return der
}

func (s scheme) newKey(key []byte) (*PublicKey, error) {
	verify, err := s.load(bytes.Clone(key))
	if err != nil {
		return nil, err
	}
	sum := sha256.Sum256(s.marshal(key))
	return &PublicKey{algorithm: s.name, fingerprint: hex.EncodeToString(sum[:]), verify: verify}, nil
}

// ParseSignature reads the file of one detached Ed25519 or ML-DSA-87
// signature: raw, in hexadecimal or in base64. Text may be wrapped, and base64
// may use the URL alphabet or leave out its padding.
func ParseSignature(file []byte) ([]byte, error) {
	signature, err := decodeBinary(file, "signature")
	if err != nil {
		return nil, err
	}
	if len(signature) != ed25519.SignatureSize && len(signature) != mldsa87.SignatureSize {
		return nil, fmt.Errorf("not a signature: it holds %d bytes, where Ed25519 has %d and ML-DSA-87 has %d%s",
			len(signature), ed25519.SignatureSize, mldsa87.SignatureSize, lineEndHint(signature, ed25519.SignatureSize, mldsa87.SignatureSize))
	}
	return bytes.Clone(signature), nil
}
