package connectome

import (
	"encoding/hex"
	"fmt"
	"slices"
	"strings"

	"github.com/conform/conform/internal/versions"
)

// An Algorithm names the digest of an envelope or a record.
type Algorithm string

// The algorithms (H2). Versions 1 and 2 have only SHA256.
const (
	SHA256 Algorithm = "sha256"
	SHA384 Algorithm = "sha384"
	SHA512 Algorithm = "sha512"
)

func (a Algorithm) check(row versions.Row) error {
	allowed := versions.Algorithms
	if !row.NamesAlgorithm {
		allowed = []string{versions.DefaultAlgorithm}
	}
	if slices.Contains(allowed, string(a)) {
		return nil
	}
	return &Refusal{Code: CodeInvalidAlgorithm,
		Reason: fmt.Sprintf("version %d has no algorithm %.80q, only %s", row.Graph, a, strings.Join(allowed, ", "))}
}

// sum returns the digest of exactly these bytes (H3), in hexadecimal.
func (a Algorithm) sum(data []byte) string {
	h := versions.NewHash(string(a))
	h.Write(data)
	return hex.EncodeToString(h.Sum(nil))
}
