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

	"github.com/conform/conform/verifier"
)

// OpenSSL made the files in testdata: see sign.sh there.
var signers = []struct {
	algorithm, path string
	keySize         int
}{
	{"Ed25519", "testdata/ed25519", ed25519.PublicKeySize},
	{"ML-DSA-87", "testdata/ml-dsa-87", mldsa87.PublicKeySize},
	{"ECDSA P-384", "testdata/p384", 97},
	{"ML-DSA-87", "testdata/carrier", mldsa87.PublicKeySize},
}

// savedAs returns a text file in the forms that editors and shells leave it in.
func savedAs(text string) [][]byte {
	crlf := strings.ReplaceAll(text, "\n", "\r\n")
	return [][]byte{[]byte(text), []byte(crlf), []byte("\n  " + strings.ReplaceAll(text, "\n", "\n  "))}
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

func TestSeveralKeysInOneFile(t *testing.T) {
	var blocks, want []string
	for _, s := range signers {
		blocks = append(blocks, strings.TrimSpace(string(readFile(t, s.path+".pem"))))
		want = append(want, strings.TrimSpace(string(readFile(t, s.path+".fingerprint"))))
	}
	for _, between := range []string{"\n", "", "\r\n\r\nThe next key:\r\n", "\n\ufeff"} {
		keys, err := verifier.ParsePublicKeys([]byte(strings.Join(blocks, between)))
		var got []string
		for _, key := range keys {
			got = append(got, key.Fingerprint())
		}
		if err != nil || !slices.Equal(got, want) {
			t.Errorf("with %q between them: got %q, %v", between, got, err)
		}
	}
	// No key may go missing in silence.
	for second, says := range map[string]string{
		blocks[1][:200]:                          "damaged",
		blocks[1][20:]:                           "damaged",
		strings.Replace(blocks[1], "M", "!", 3):  "block 2 of 3: the PEM block is damaged",
		string(readFile(t, "testdata/p256.pem")): "block 2 of 3: the public key's algorithm",
	} {
		if keys, err := verifier.ParsePublicKeys([]byte(blocks[0] + "\n" + second + "\n" + blocks[2])); keys != nil || err == nil || !strings.Contains(err.Error(), says) {
			t.Errorf("%.40q: got %d keys, %v", second, len(keys), err)
		}
	}
}

func TestCertificatesAreNamed(t *testing.T) {
	der := readFile(t, "testdata/certificate.der")
	for _, file := range append(encodings(der), pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: der})) {
		if _, err := verifier.ParsePublicKeys(file); err == nil || !strings.Contains(err.Error(), "this is a certificate") {
			t.Errorf("%.40q: got %v", file, err)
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
		{string(readFile(t, "testdata/p256.pem")), "on the curve 1.2.840.10045.3.1.7"},
		{"04" + strings.Repeat("00", 96), "not a point on the curve"},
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
