package archive

import (
	"bytes"
	"crypto/md5"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha3"
	"crypto/sha512"
	"encoding/base64"
	"encoding/hex"
	"fmt"
	"hash"
	"io"
	"regexp"
	"strings"
	"sync"

	"golang.org/x/crypto/blake2b"
	"golang.org/x/crypto/blake2s"

	"github.com/conform/conform/internal/display"
	"github.com/conform/conform/internal/versions"
)

// A Hash is a digest in lowercase hexadecimal.
type Hash string

// algorithms names digests by their number of digits.
var algorithms = map[int]string{32: "md5", 40: "sha1", 56: "sha224", 64: "sha256", 96: "sha384", 128: "sha512"}

// otherDigests are those that H2 lacks, by name and number of digits. They are
// not taken as proof, and are computed only to tell an honest hash from a wrong one.
var otherDigests = []struct {
	name   string
	digits int
	new    func() hash.Hash
}{
	{"md5", 32, md5.New},
	{"sha1", 40, sha1.New},
	{"sha224", 56, sha256.New224},
	{"sha512/256", 64, sha512.New512_256},
	{"sha3-256", 64, func() hash.Hash { return sha3.New256() }},
	{"sha3-384", 96, func() hash.Hash { return sha3.New384() }},
	{"sha3-512", 128, func() hash.Hash { return sha3.New512() }},
	{"blake2s-256", 64, func() hash.Hash { h, _ := blake2s.New256(nil); return h }}, // only a key can make these fail
	{"blake2b-256", 64, func() hash.Hash { h, _ := blake2b.New256(nil); return h }},
	{"blake2b-512", 128, func() hash.Hash { h, _ := blake2b.New512(nil); return h }},
}

// OtherDigest returns the name of a digest that H2 lacks, by which h is the hash of what open gives, or "".
func (h Hash) OtherDigest(open func() io.Reader) string {
	for _, d := range otherDigests {
		if d.digits == len(h) {
			if actual, _ := Digest(d.name, open()); actual == h {
				return d.name
			}
		}
	}
	return ""
}

// Algorithm names the digest that has h's length.
func (h Hash) Algorithm() string { return algorithms[len(h)] }

// Weak reports whether h is in an algorithm that H2 lacks.
func (h Hash) Weak() bool { return len(h) < 2*sha256.Size }

// buffers spare each of a million small files a buffer of its own.
var buffers = sync.Pool{New: func() any { return new([32 << 10]byte) }}

// Digest returns the digest of all that r holds, in an algorithm that a Hash can have.
func Digest(algorithm string, r io.Reader) (Hash, error) {
	digest := versions.NewHash(algorithm)
	for i := 0; digest == nil; i++ {
		if otherDigests[i].name == algorithm {
			digest = otherDigests[i].new()
		}
	}
	buffer := buffers.Get().(*[32 << 10]byte)
	defer buffers.Put(buffer)
	if _, err := io.CopyBuffer(digest, r, buffer[:]); err != nil {
		return "", err
	}
	return Hash(hex.EncodeToString(digest.Sum(nil))), nil
}

// HashOf is Digest for bytes.
func HashOf(algorithm string, data []byte) Hash {
	h, _ := Digest(algorithm, bytes.NewReader(data))
	return h
}

// Matches reports whether h is the digest of data. It may still be Weak.
func (h Hash) Matches(data []byte) bool {
	if len(h) != 2*sha256.Size {
		return h.MatchesAll(bytes.NewReader(data))
	}
	// This is asked for each line of a log, so it allocates nothing.
	var digits [2 * sha256.Size]byte
	sum := sha256.Sum256(data)
	return string(hex.AppendEncode(digits[:0], sum[:])) == string(h)
}

// MatchesAll is Matches for all that r holds.
func (h Hash) MatchesAll(r io.Reader) bool {
	if h.Algorithm() == "" {
		return false
	}
	actual, _ := Digest(h.Algorithm(), r)
	return actual == h
}

var (
	hashPrefix = regexp.MustCompile(`^(?i)(sha[\d/-]*\d|md5|blake\w+)[:=-](.{20,})$`)
	hexPairs   = regexp.MustCompile(`^[[:xdigit:]]{2}(?:[ :][[:xdigit:]]{2}){15,}$`)
)

// ParseHash reads hexadecimal in either case, or base64, after an optional
// prefix such as "sha256:" or "sha256-".
func ParseHash(s string) (Hash, error) {
	s = strings.TrimSpace(s)
	if !isHex(s) {
		if m := hashPrefix.FindStringSubmatch(s); m != nil {
			return tagged(m[1], m[2])
		}
	}
	return untagged(s)
}

func untagged(digits string) (Hash, error) {
	switch {
	case isHex(digits):
	case hexPairs.MatchString(digits): // as older certutil, and openssl dgst -c, print it
		digits = strings.NewReplacer(" ", "", ":", "").Replace(digits)
	case fromBase64(digits) != "":
		return fromBase64(digits), nil
	default:
		return "", fmt.Errorf("%q is not a hash in hexadecimal or base64", display.Clip(digits, 140))
	}
	h := Hash(strings.ToLower(digits))
	if h.Algorithm() == "" {
		return "", fmt.Errorf("the hash has %s, but sha256 has 64, sha384 96 and sha512 128", display.Count(len(h), "digit"))
	}
	return h, nil
}

// fromBase64 returns "" for what is no hash in base64. That includes hexadecimal
// with a slip of the pen, which has hardly any other letters.
func fromBase64(text string) Hash {
	others := 0
	for i := range len(text) {
		if !hexDigits[text[i]] {
			others++
		}
	}
	standard := strings.NewReplacer("-", "+", "_", "/").Replace(strings.TrimRight(text, "="))
	digest, err := base64.RawStdEncoding.Strict().DecodeString(standard)
	h := Hash(hex.EncodeToString(digest))
	if err != nil || h.Algorithm() == "" || others < len(text)/8 || h.Weak() && !strings.HasSuffix(text, "=") {
		return ""
	}
	return h
}

// tagged reads a hash whose algorithm is spelled as sha256, SHA-256 or SHA2-256.
func tagged(tag, digits string) (Hash, error) {
	h, err := untagged(digits)
	if err != nil {
		return "", err
	}
	name := strings.Replace(strings.Replace(strings.ToLower(tag), "sha2-", "sha", 1), "sha-", "sha", 1)
	if name != h.Algorithm() {
		return "", fmt.Errorf("the hash is labelled %q, but one of %d digits can be checked only as %s", display.Clip(tag, 40), len(h), h.Algorithm())
	}
	return h, nil
}

// hexDigits is a table because comparisons of random digits defeat the branch
// predictor, and a sums file may hold millions of them.
var hexDigits = func() (is [256]bool) {
	for _, c := range "0123456789abcdefABCDEF" {
		is[c] = true
	}
	return is
}()

func isHex(s string) bool {
	for i := range len(s) {
		if !hexDigits[s[i]] {
			return false
		}
	}
	return s != ""
}
