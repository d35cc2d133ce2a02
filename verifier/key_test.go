package verifier_test

import (
	"bytes"
	"crypto/ed25519"
	"crypto/x509"
	"encoding/base64"
	"encoding/hex"
	"encoding/pem"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/cloudflare/circl/sign/mldsa/mldsa87"
	"golang.org/x/text/encoding/unicode"

	"github.com/conform/conform/verifier"
)

// OpenSSL made the files in testdata: see sign.sh there.
var signers = []struct {
	algorithm, path string
	keySize         int
}{
	{"Ed25519", "testdata/ed25519", ed25519.PublicKeySize},
	{"ML-DSA-87", "testdata/ml-dsa-87", mldsa87.PublicKeySize},
}

// savedAs returns a text file in the forms that editors and shells leave it in.
func savedAs(text string) [][]byte {
	crlf := strings.ReplaceAll(text, "\n", "\r\n")
	forms := [][]byte{[]byte(text), []byte(crlf), []byte("\ufeff" + crlf), []byte("\n  " + strings.ReplaceAll(text, "\n", "\n  "))}
	for _, order := range []unicode.Endianness{unicode.LittleEndian, unicode.BigEndian} {
		wide, _ := unicode.UTF16(order, unicode.UseBOM).NewEncoder().Bytes([]byte(crlf))
		forms = append(forms, wide)
	}
	return forms
}

// encodings returns every file that holds these bytes.
func encodings(raw []byte) [][]byte {
	forms := [][]byte{raw}
	for _, text := range []string{
		hex.EncodeToString(raw), strings.ToUpper(hex.EncodeToString(raw)),
		base64.StdEncoding.EncodeToString(raw), base64.RawURLEncoding.EncodeToString(raw),
	} {
		wrapped := regexp.MustCompile(`.{1,60}`).ReplaceAllString(text, "$0\n")
		forms = append(append(forms, []byte(text)), savedAs(wrapped)...)
	}
	return forms
}

func keyFiles(t testing.TB, path string, keySize int) [][]byte {
	file := readFile(t, path+".pem")
	block, _ := pem.Decode(file)
	return slices.Concat(savedAs(string(file)), savedAs("The 2026 key\n"+string(file)),
		encodings(block.Bytes), encodings(block.Bytes[len(block.Bytes)-keySize:]))
}

func TestKeysInEveryForm(t *testing.T) {
	record := readFile(t, "testdata/record.json")
	for _, s := range signers {
		fingerprint := strings.TrimSpace(string(readFile(t, s.path+".fingerprint")))
		for _, file := range keyFiles(t, s.path, s.keySize) {
			key, err := verifier.ParsePublicKey(file)
			if err != nil {
				t.Fatalf("%.80q: %v", file, err)
			}
			if key.Algorithm() != s.algorithm || key.Fingerprint() != fingerprint || !key.Verify(record, readFile(t, s.path+".sig")) {
				t.Errorf("%.80q: got %s key %s, want %s key %s, and its signature to hold", file, key.Algorithm(), key.Fingerprint(), s.algorithm, fingerprint)
			}
		}
	}
}

func TestSignaturesInEveryForm(t *testing.T) {
	for _, s := range signers {
		want := readFile(t, s.path+".sig")
		// A raw signature may start or end with bytes that look like text.
		spaced := slices.Concat([]byte("\xff\xfe"), want[2:len(want)-1], []byte("\n"))
		for _, want := range [][]byte{want, spaced} {
			for _, file := range encodings(want) {
				if got, err := verifier.ParseSignature(file); err != nil || !bytes.Equal(got, want) {
					t.Errorf("%.80q: got %.20x, %v", file, got, err)
				}
			}
		}
	}
}

func TestWrongSignatures(t *testing.T) {
	record := readFile(t, "testdata/record.json")
	for i, s := range signers {
		key, err := verifier.ParsePublicKey(readFile(t, s.path+".pem"))
		if err != nil {
			t.Fatal(err)
		}
		good := readFile(t, s.path+".sig")
		flipped := bytes.Clone(good)
		flipped[9] ^= 1
		for reason, signature := range map[string][]byte{
			"none": nil, "cut short": good[:len(good)-1], "with a byte added": append(bytes.Clone(good), 0), "with a bit changed": flipped,
			"with a context": readFile(t, s.path+".context.sig"), "of the other algorithm": readFile(t, signers[1-i].path+".sig"),
		} {
			if key.Verify(record, signature) {
				t.Errorf("%s accepts a signature %s", s.algorithm, reason)
			}
		}
		if key.Verify(append(bytes.Clone(record), '\n'), good) {
			t.Errorf("%s accepts a changed record", s.algorithm)
		}
		if new(verifier.PublicKey).Verify(record, good) {
			t.Error("the zero key accepts a signature")
		}
	}
}

func TestPrivateKeysAreRefusedAndNotEchoed(t *testing.T) {
	private := ed25519.NewKeyFromSeed(bytes.Repeat([]byte{7}, ed25519.SeedSize))
	der, err := x509.MarshalPKCS8PrivateKey(private)
	if err != nil {
		t.Fatal(err)
	}
	_, lattice := mldsa87.NewKeyFromSeed(new([mldsa87.SeedSize]byte))
	armoured := string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: der}))
	const want = "this is a private key, which verifying does not need: keep it secret and ask the signer for the public key"
	for _, file := range slices.Concat(savedAs(armoured), savedAs(string(readFile(t, "testdata/ed25519.pem"))+armoured),
		savedAs(strings.ReplaceAll(armoured, "PRIVATE", "PUBLIC")), encodings(der), encodings(private), encodings(lattice.Bytes())) {
		if _, err := verifier.ParsePublicKey(file); err == nil || err.Error() != want {
			t.Errorf("%.80q: got %v", file, err)
		}
	}
}

func TestKeysOfSmallOrderAreRefused(t *testing.T) {
	for _, y := range []string{
		"0100000000000000000000000000000000000000000000000000000000000000", // order 1
		"ecffffffffffffffffffffffffffffffffffffffffffffffffffffffffffff7f", // order 2
		"0000000000000000000000000000000000000000000000000000000000000000", // order 4
		"26e8958fc2b227b045c3f489f2ef98f0d5dfac05d3c63339b13802886d53fc05", // order 8
		"c7176a703d4dd84fba3c0b760d10670f2a2053fa2c39ccc64ec7fd7792ac037a", // order 8
		"edffffffffffffffffffffffffffffffffffffffffffffffffffffffffffff7f", // order 4, not reduced
		"eeffffffffffffffffffffffffffffffffffffffffffffffffffffffffffff7f", // order 1, not reduced
	} {
		for _, sign := range []byte{0, 0x80} {
			key, _ := hex.DecodeString(y)
			key[31] |= sign
			forged := append([]byte{1}, make([]byte, 63)...) // R is the neutral point and S is 0
			fooled := false
			for record := range byte(100) {
				fooled = fooled || ed25519.Verify(key, []byte{record}, forged)
			}
			if !fooled {
				t.Errorf("%x is not a key that accepts forgeries", key)
			}
			if _, err := verifier.ParsePublicKey(key); err == nil || !strings.Contains(err.Error(), "small order") {
				t.Errorf("%x: got %v", key, err)
			}
		}
	}
}

func TestRealKeysAreAccepted(t *testing.T) {
	for n := range byte(200) {
		public := ed25519.NewKeyFromSeed(bytes.Repeat([]byte{n}, ed25519.SeedSize)).Public().(ed25519.PublicKey)
		if _, err := verifier.ParsePublicKey(public); err != nil {
			t.Errorf("%x: %v", public, err)
		}
	}
}

func TestBadFilesNameTheCause(t *testing.T) {
	file := string(readFile(t, "testdata/ed25519.pem"))
	block, _ := pem.Decode([]byte(file))
	for _, tt := range []struct{ file, says string }{
		{" \n", "empty"},
		{file + file, "2 PEM blocks"},
		{file[:50], "damaged"},
		{strings.ReplaceAll(file, "PUBLIC KEY", "CERTIFICATE"), "certificate"},
		{strings.ReplaceAll(file, "PUBLIC KEY", "RSA PUBLIC KEY"), `not a "PUBLIC KEY"`},
		{string(readFile(t, "testdata/x25519.pem")), "1.3.101.110"},
		{string(block.Bytes) + "\x00", "45 bytes"},
		{string(block.Bytes[12:]) + "\n", "line end"},
		{"302b300706032b65700500032000" + strings.Repeat("11", 31), "malformed"},
		{"02" + strings.Repeat("00", 31), "no Ed25519 public key"},
		{strings.Repeat("00", mldsa87.PublicKeySize), "blank"},
		{"abc", "odd number"},
		{"ssh-ed25519 AAAA a@b", "neither hexadecimal nor base64"},
	} {
		if _, err := verifier.ParsePublicKey([]byte(tt.file)); err == nil || !strings.Contains(err.Error(), tt.says) {
			t.Errorf("key %.80q: got %v, want an error saying %q", tt.file, err, tt.says)
		}
	}
	for _, tt := range []struct{ file, says string }{
		{"", "empty"},
		{strings.Repeat("ab", 32), "32 bytes"}, // a hash, and as long as a raw signature
		{string(readFile(t, "testdata/ed25519.sig")) + "\r\n", "line end"},
	} {
		if _, err := verifier.ParseSignature([]byte(tt.file)); err == nil || !strings.Contains(err.Error(), tt.says) {
			t.Errorf("signature %.80q: got %v, want an error saying %q", tt.file, err, tt.says)
		}
	}
}

func FuzzParsePublicKey(f *testing.F) {
	record := readFile(f, "testdata/record.json")
	signatures := make(map[string][]byte) // by the signer's fingerprint
	for _, s := range signers {
		signatures[strings.TrimSpace(string(readFile(f, s.path+".fingerprint")))] = readFile(f, s.path+".sig")
		f.Add(readFile(f, s.path+".pem"))
	}
	for _, file := range keyFiles(f, signers[0].path, signers[0].keySize) {
		f.Add(file)
	}
	f.Fuzz(func(t *testing.T, file []byte) {
		key, err := verifier.ParsePublicKey(file)
		if (key == nil) == (err == nil) {
			t.Fatalf("got %v and %v", key, err)
		}
		for signer, signature := range signatures {
			if err == nil && key.Verify(record, signature) != (key.Fingerprint() == signer) {
				t.Fatalf("the key %s is wrong about the signature of %s", key.Fingerprint(), signer)
			}
		}
	})
}

func FuzzParseSignature(f *testing.F) {
	f.Add(readFile(f, signers[1].path+".sig"))
	for _, file := range encodings(readFile(f, signers[0].path+".sig")) {
		f.Add(file)
	}
	f.Fuzz(func(t *testing.T, file []byte) {
		signature, err := verifier.ParseSignature(file)
		if err != nil {
			return
		}
		if n := len(signature); n != ed25519.SignatureSize && n != mldsa87.SignatureSize {
			t.Fatalf("got a signature of %d bytes", n)
		}
		if again, err := verifier.ParseSignature(hex.AppendEncode(nil, signature)); err != nil || !bytes.Equal(again, signature) {
			t.Fatalf("%x reads back from hexadecimal as %x, %v", signature, again, err)
		}
	})
}
