package verifier_test

import (
	"bytes"
	"encoding/hex"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/conform/conform/verifier"
)

func readKey(t testing.TB, path string) *verifier.PublicKey {
	key, err := verifier.ParsePublicKey(readFile(t, path+".pem"))
	if err != nil {
		t.Fatal(err)
	}
	return key
}

// signatures names each good signature in testdata, and its key.
var signatures = map[string]string{
	"ed25519.sig": "ed25519", "ml-dsa-87.sig": "ml-dsa-87", "p384.sig": "p384", "p384.raw.sig": "p384", "carrier.sig": "carrier",
}

func TestSignaturesInEveryForm(t *testing.T) {
	for name, signer := range signatures {
		want, key := readFile(t, "testdata/"+name), readKey(t, "testdata/"+signer)
		for _, file := range encodings(want) {
			if got, err := verifier.ParseSignature(file); err != nil || !bytes.Equal(got, want) {
				t.Errorf("%.80q: got %.20x, %v", file, got, err)
			}
		}
		if got, err := verifier.SignatureAlgorithms(want); err != nil || !slices.Equal(got, []string{key.Algorithm()}) {
			t.Errorf("%s is taken for %q, %v", name, got, err)
		}
	}
}

func TestASignatureHoldsOnlyForItsRecordAndKey(t *testing.T) {
	record := readFile(t, "testdata/record.json")
	for name, signer := range signatures {
		good, key := readFile(t, "testdata/"+name), readKey(t, "testdata/"+signer)
		if err := key.Check(record, good); err != nil {
			t.Errorf("%s: %v", name, err)
		}
		flipped := bytes.Clone(good)
		flipped[len(good)-9] ^= 1
		for _, tt := range []struct {
			why               string
			record, signature []byte
			want              error
		}{
			{"a longer record", append(bytes.Clone(record), '\n'), good, verifier.ErrBadSignature},
			{"a changed record", bytes.Replace(record, []byte("3"), []byte("4"), 1), good, verifier.ErrBadSignature},
			{"a changed bit", record, flipped, verifier.ErrBadSignature},
			{"no signature", record, nil, verifier.ErrUnknownForm},
			{"a byte lost", record, good[:len(good)-1], verifier.ErrUnknownForm},
			{"a byte added", record, append(bytes.Clone(good), 0), verifier.ErrUnknownForm},
		} {
			if err := key.Check(tt.record, tt.signature); !errors.Is(err, tt.want) || errors.Is(err, verifier.ErrOtherKey) || key.Verify(tt.record, tt.signature) {
				t.Errorf("%s with %s: got %v, want %v", name, tt.why, err, tt.want)
			}
		}
		for _, s := range signers {
			other := readKey(t, s.path)
			if other.Fingerprint() == key.Fingerprint() {
				continue
			}
			err, showsItsKey := other.Check(record, good), s.algorithm != key.Algorithm() || signer == "carrier"
			if !errors.Is(err, verifier.ErrBadSignature) || errors.Is(err, verifier.ErrOtherKey) != showsItsKey {
				t.Errorf("%s under %s: got %v", name, s.path, err)
			}
		}
		if new(verifier.PublicKey).Verify(record, good) {
			t.Errorf("the zero key accepts %s", name)
		}
	}
	for _, name := range []string{"ed25519.context.sig", "ml-dsa-87.context.sig", "p384.sha256.sig"} {
		signer, _, _ := strings.Cut(name, ".")
		if err := readKey(t, "testdata/"+signer).Check(record, readFile(t, "testdata/"+name)); !errors.Is(err, verifier.ErrBadSignature) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

// r can start with any bytes: those of DER, of a carrier or of a byte-order mark.
func TestTheFirstBytesDecideNothing(t *testing.T) {
	for _, start := range []string{"\x30\x5e\x02\x2d", "\xa3\x00\x1a\xff\xff\x00\x03", "\xff\xfe", "\x00\x00"} {
		signature := readFile(t, "testdata/p384.raw.sig")
		copy(signature, start)
		parsed, err := verifier.ParseSignature(signature)
		if got, _ := verifier.SignatureAlgorithms(parsed); err != nil || !slices.Equal(got, []string{verifier.ECDSAP384}) {
			t.Errorf("%q: got %q, %v", start, got, err)
		}
	}
}

func TestUnknownFormsNameTheCause(t *testing.T) {
	for _, tt := range []struct{ file, says string }{
		{"", "empty"},
		{strings.Repeat("ab", 32), "32 bytes"}, // hashes, whose digits are as long as raw signatures
		{strings.Repeat("ab", 48), "48 bytes"},
		{string(readFile(t, "testdata/ed25519.sig")) + "\r\n", "line end"},
		{string(readFile(t, "testdata/p384.raw.sig")) + "\n", "line end"},
		{string(readFile(t, "testdata/p256.sig")), "not a signature in a form that is read"},
		{"308188" + strings.Repeat("0242"+strings.Repeat("01", 66), 2), "139 bytes"}, // P-521
	} {
		if _, err := verifier.ParseSignature([]byte(tt.file)); !errors.Is(err, verifier.ErrUnknownForm) || !strings.Contains(err.Error(), tt.says) {
			t.Errorf("%.80q: got %v, want an error saying %q", tt.file, err, tt.says)
		}
	}
}

func FuzzParseSignature(f *testing.F) {
	for name := range signatures {
		f.Add(readFile(f, "testdata/"+name))
	}
	for _, file := range encodings(readFile(f, "testdata/ed25519.sig")) {
		f.Add(file)
	}
	f.Fuzz(func(t *testing.T, file []byte) {
		signature, err := verifier.ParseSignature(file)
		if errors.Is(err, verifier.ErrUnknownForm) {
			return
		}
		if again, err := verifier.ParseSignature(hex.AppendEncode(nil, signature)); err != nil || !bytes.Equal(again, signature) {
			t.Fatalf("%x reads back from hexadecimal as %x, %v", signature, again, err)
		}
	})
}
