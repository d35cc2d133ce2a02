package archive

import (
	"encoding/hex"
	"fmt"
	"strings"

	"github.com/conform/conform/internal/display"
	"github.com/conform/conform/internal/versions"
)

// A Hash is a digest in lowercase hexadecimal.
type Hash string

// algorithms names digests by their number of digits. It has three that H2
// lacks, so that a message can say what such a hash is.
var algorithms = map[int]string{32: "md5", 40: "sha1", 56: "sha224", 64: "sha256", 96: "sha384", 128: "sha512"}

// Algorithm names the digest that has h's length.
func (h Hash) Algorithm() string { return algorithms[len(h)] }

// HashOf returns the digest of data, or "" if H2 has no such algorithm.
func HashOf(algorithm string, data []byte) Hash {
	digest := versions.NewHash(algorithm)
	if digest == nil {
		return ""
	}
	digest.Write(data)
	return Hash(hex.EncodeToString(digest.Sum(nil)))
}

// Matches reports whether h is the digest of data.
func (h Hash) Matches(data []byte) bool { return h != "" && HashOf(h.Algorithm(), data) == h }

// ParseHash reads hexadecimal in either case, after an optional prefix such as
// "sha256:".
func ParseHash(s string) (Hash, error) {
	s = strings.TrimSpace(s)
	if tag, digits, ok := strings.Cut(s, ":"); ok && isHex(digits) {
		return tagged(tag, digits)
	}
	return untagged(s)
}

func untagged(digits string) (Hash, error) {
	if !isHex(digits) {
		return "", fmt.Errorf("%q is not a hash in hexadecimal", display.Clip(digits, 140))
	}
	h := Hash(strings.ToLower(digits))
	if h.Algorithm() == "" {
		return "", fmt.Errorf("the hash has %s, but sha256 has 64, sha384 96 and sha512 128", display.Count(len(h), "digit"))
	}
	return h, nil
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
