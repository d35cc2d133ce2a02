package verifier

import (
	"bytes"
	"crypto/sha512"
	"errors"
	"fmt"
	"slices"

	"github.com/fxamacker/cbor/v2"
)

// A carrier is how beam_mcp_signer binds a signature to its algorithm and key.
// What is signed is not the record, but a statement that names it by digest and
// length, under a COSE_Sign1 (RFC 9052). All of it is deterministic CBOR.
type carrier struct {
	Schema uint64 `cbor:"0,keyasint"`
	Body   []byte `cbor:"1,keyasint"` // the statement, as it was signed
	Sign1  struct {
		_           struct{} `cbor:",toarray"`
		Protected   []byte   // the header, as it was signed
		Unprotected struct{}
		Payload     *struct{} // null, since the body stands beside it
		Signature   []byte
	} `cbor:"2,keyasint"`

	header    header
	statement statement
}

type header struct {
	Algorithm int64  `cbor:"1,keyasint"`
	Critical  []any  `cbor:"2,keyasint,omitempty"` // only in variants that are not read
	KeyID     []byte `cbor:"4,keyasint"`
	Type      string `cbor:"16,keyasint"`
}

type statement struct {
	Schema  uint64 `cbor:"0,keyasint"`
	Issuer  any    `cbor:"1,keyasint"` // text or bytes; the signer's own claim
	Subject struct {
		Digest struct {
			_         struct{} `cbor:",toarray"`
			Algorithm int64
			Value     []byte
		} `cbor:"0,keyasint"`
		Length      uint64 `cbor:"1,keyasint"`
		ContentType string `cbor:"2,keyasint"`
	} `cbor:"2,keyasint"`
}

// A carrierProfile holds the values that the signer calls provisional.
type carrierProfile struct {
	statementSchema uint64
	mediaType       string
}

// carrierProfiles lists those that are read. Final values are one more row.
var carrierProfiles = []carrierProfile{
	{0x85000101, "application/vnd.example.b85.connectome.v0+cose"},
}

const singleSignerSchema = 0xFFFF0003

// Numbers from IANA's COSE registries.
const (
	coseMLDSA87 = -50
	coseSHA384  = -43
	coseKeyPair = 7 // the key type AKP
)

// Options that are constant cannot be refused.
var (
	strictCBOR, _ = cbor.DecOptions{
		DupMapKey:   cbor.DupMapKeyEnforcedAPF,
		IndefLength: cbor.IndefLengthForbidden,
		TagsMd:      cbor.TagsForbidden,
	}.DecMode()
	deterministicCBOR, _ = cbor.CoreDetEncOptions().EncMode()
)

// encodeCBOR is for values of our own, and values that were decoded: both have an encoding.
func encodeCBOR(v any) []byte {
	data, _ := deterministicCBOR.Marshal(v)
	return data
}

// carrierStart is a map of three members, and a first member with the top half of a schema.
const carrierStart = "\xa3\x00\x1a\xff\xff"

var errNoCarrier = errors.New("not a carrier")

// readCarrier accepts only what it understands in full.
func readCarrier(data []byte) (*carrier, error) {
	if !bytes.HasPrefix(data, []byte(carrierStart)) {
		return nil, errNoCarrier
	}
	c := new(carrier)
	h, s := &c.header, &c.statement
	if err := strictCBOR.Unmarshal(data, c); err != nil {
		return nil, fmt.Errorf("it is damaged, or laid out in another way (%s)", excerpt(err.Error()))
	}
	headerErr := strictCBOR.Unmarshal(c.Sign1.Protected, h)
	statementErr := strictCBOR.Unmarshal(c.Body, s)
	_, issuerIsText := s.Issuer.(string)
	_, issuerIsBytes := s.Issuer.([]byte)
	switch {
	case c.Schema != singleSignerSchema:
		return nil, fmt.Errorf("its schema is %#x, not that of a single signer", c.Schema)
	case headerErr != nil:
		return nil, errors.New("its protected header is damaged, or laid out in another way")
	case h.Critical != nil:
		return nil, errors.New("it has critical headers, as a hash envelope does")
	case h.Algorithm != coseMLDSA87:
		return nil, fmt.Errorf("its algorithm is %d, and only ML-DSA-87 (%d) is read in a carrier", h.Algorithm, coseMLDSA87)
	case statementErr != nil || !issuerIsText && !issuerIsBytes:
		return nil, errors.New("its statement is damaged, or laid out in another way")
	case !slices.Contains(carrierProfiles, carrierProfile{s.Schema, h.Type}):
		return nil, fmt.Errorf("the type %s with the schema %#x is not known", quoteShort(h.Type), s.Schema)
	case s.Subject.Digest.Algorithm != coseSHA384:
		return nil, fmt.Errorf("its digest is %d, not SHA-384 (%d)", s.Subject.Digest.Algorithm, coseSHA384)
	case s.Subject.ContentType != "application/json":
		return nil, fmt.Errorf("it is about %s, not JSON", quoteShort(s.Subject.ContentType))
	// Encoding again shows a member that is missing or was passed over, and any other spelling.
	case c.Sign1.Payload != nil || !bytes.Equal(encodeCBOR(c), data) ||
		!bytes.Equal(encodeCBOR(h), c.Sign1.Protected) || !bytes.Equal(encodeCBOR(s), c.Body):
		return nil, errors.New("it has other members than those known, or is not deterministic CBOR")
	}
	return c, nil
}

// check holds the carrier against an ML-DSA-87 key and the bytes that it should name.
func (c *carrier) check(k *PublicKey, message []byte) error {
	// The key id is the key's COSE thumbprint (RFC 9679).
	keyID := sha512.Sum384(encodeCBOR(map[int]any{1: coseKeyPair, 3: coseMLDSA87, -1: k.bare}))
	toBeSigned := encodeCBOR([]any{"Signature1", c.Sign1.Protected, []byte{}, c.Body}) // RFC 9052, 4.4
	digest, subject := sha512.Sum384(message), c.statement.Subject
	switch {
	case !bytes.Equal(c.header.KeyID, keyID[:]):
		return reworded(ErrOtherKey, "the carrier names another key")
	case !k.verify(toBeSigned, c.Sign1.Signature):
		return reworded(ErrBadSignature, "the signature in the carrier does not hold")
	case subject.Length != uint64(len(message)):
		return reworded(ErrBadSignature, "the carrier was signed for %d bytes, and these are %d", subject.Length, len(message))
	case !bytes.Equal(subject.Digest.Value, digest[:]):
		return reworded(ErrBadSignature, "the carrier was signed for other bytes: their SHA-384 differs")
	}
	return nil
}
