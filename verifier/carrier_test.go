package verifier_test

import (
	"bytes"
	"crypto/sha512"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/cloudflare/circl/sign/mldsa/mldsa87"
	"github.com/fxamacker/cbor/v2"

	"github.com/conform/conform/verifier"
)

// carrierParts are those of a carrier before it is signed.
type carrierParts struct {
	outer, header, statement, subject, unprotected map[int]any
	payload                                        any
}

// TestCarrierVariants signs each variant properly, so that only the check in question can refuse it.
func TestCarrierVariants(t *testing.T) {
	record := readFile(t, "testdata/record.json")
	public, private := mldsa87.NewKeyFromSeed(new([mldsa87.SeedSize]byte))
	key, err := verifier.ParsePublicKey(public.Bytes())
	if err != nil {
		t.Fatal(err)
	}
	mode, _ := cbor.CoreDetEncOptions().EncMode()
	encode := func(v any) []byte {
		data, err := mode.Marshal(v)
		if err != nil {
			t.Fatal(err)
		}
		return data
	}
	keyID, digest := sha512.Sum384(encode(map[int]any{1: 7, 3: -50, -1: public.Bytes()})), sha512.Sum384(record)
	unknown, bad := verifier.ErrUnknownForm, verifier.ErrBadSignature

	for _, tt := range []struct {
		change func(p *carrierParts)
		want   error
		says   string
	}{
		{func(p *carrierParts) {}, nil, ""},
		{func(p *carrierParts) { p.statement[1] = []byte{0xFF} }, nil, ""},
		{func(p *carrierParts) { p.header[4] = digest[:] }, verifier.ErrOtherKey, "another key"},
		{func(p *carrierParts) { p.subject[0] = []any{-43, keyID[:]} }, bad, "SHA-384 differs"},
		{func(p *carrierParts) { p.subject[0] = []any{-43, digest[:32]} }, bad, "SHA-384 differs"},
		{func(p *carrierParts) { p.subject[1] = len(record) + 1 }, bad, "for 64 bytes, and these are 63"},
		{func(p *carrierParts) { p.outer[0] = 0xFFFF0004 }, unknown, "single signer"},
		{func(p *carrierParts) { p.header[1] = -51 }, unknown, "algorithm is -51"},
		{func(p *carrierParts) { p.header[1] = "ML-DSA-87" }, unknown, "protected header"},
		{func(p *carrierParts) { p.header[2], p.header[258] = []int{258}, -43 }, unknown, "hash envelope"},
		{func(p *carrierParts) { p.header[16] = "application/other+cose" }, unknown, "other+cose"},
		{func(p *carrierParts) { p.statement[0] = 0x85000102 }, unknown, "0x85000102"},
		{func(p *carrierParts) { p.statement[1] = 17 }, unknown, "statement"},
		{func(p *carrierParts) { p.subject[1] = -1 }, unknown, "statement"},
		{func(p *carrierParts) { p.subject[0] = []any{-44, digest[:]} }, unknown, "digest is -44"},
		{func(p *carrierParts) { p.subject[2] = "text/plain" }, unknown, "text/plain"},
		{func(p *carrierParts) { p.header[3] = 0 }, unknown, "other members"},
		{func(p *carrierParts) { p.statement[3] = 0 }, unknown, "other members"},
		{func(p *carrierParts) { delete(p.subject, 1) }, unknown, "other members"},
		{func(p *carrierParts) { p.unprotected[4] = keyID[:] }, unknown, "other members"},
		{func(p *carrierParts) { p.payload = map[int]any{} }, unknown, "other members"},
		{func(p *carrierParts) { p.payload = record }, unknown, "laid out in another way"},
		{func(p *carrierParts) { p.subject[1] = cbor.RawMessage{0x19, 0, byte(len(record))} }, unknown, "not deterministic"},
	} {
		p := carrierParts{
			outer:       map[int]any{0: 0xFFFF0003},
			header:      map[int]any{1: -50, 4: keyID[:], 16: "application/vnd.example.b85.connectome.v0+cose"},
			subject:     map[int]any{0: []any{-43, digest[:]}, 1: len(record), 2: "application/json"},
			unprotected: map[int]any{},
		}
		p.statement = map[int]any{0: 0x85000101, 1: "signer", 2: p.subject}
		tt.change(&p)
		protected, body := encode(p.header), encode(p.statement)
		signature := make([]byte, mldsa87.SignatureSize)
		mldsa87.SignTo(private, encode([]any{"Signature1", protected, []byte{}, body}), nil, false, signature)
		p.outer[1], p.outer[2] = body, []any{protected, p.unprotected, p.payload, signature}

		if err := key.Check(record, encode(p.outer)); !errors.Is(err, tt.want) || err != nil && !strings.Contains(err.Error(), tt.says) {
			t.Errorf("got %v, want %v, saying %q", err, tt.want, tt.says)
		}
	}
}

// FuzzCarrier holds that a carrier has one spelling: nothing else passes for it.
func FuzzCarrier(f *testing.F) {
	record, good, key := readFile(f, "testdata/record.json"), readFile(f, "testdata/carrier.sig"), readKey(f, "testdata/carrier")
	// Only what comes before the signature is varied, since the rest has no structure.
	head, signature := good[:len(good)-mldsa87.SignatureSize], good[len(good)-mldsa87.SignatureSize:]
	f.Add(head)
	for i := range head {
		changed := bytes.Clone(head)
		changed[i]++
		f.Add(changed)
	}
	f.Fuzz(func(t *testing.T, varied []byte) {
		err := key.Check(record, slices.Concat(varied, signature))
		refused := errors.Is(err, verifier.ErrBadSignature) != errors.Is(err, verifier.ErrUnknownForm)
		if isGood := bytes.Equal(varied, head); isGood && err != nil || !isGood && !refused {
			t.Errorf("%x: got %v", varied, err)
		}
	})
}
