package audit

import (
	"crypto/sha256"
	"encoding/hex"
	"strings"

	"github.com/conform/conform/internal/records/archive"
)

// gnuEscapes are what sha256sum does to a name, on a line that it then starts with a backslash.
var gnuEscapes = strings.NewReplacer(`\`, `\\`, "\n", `\n`, "\r", `\r`)

// addDigest queues the work for [Summary.EvidenceDigest].
func (r *run) addDigest() {
	digest, isWhole := sha256.New(), true
	for name, ref := range r.inventory.Delivered() {
		if r.queue.stopped() {
			return
		}
		r.queue.addFile(func(results []*Result) []*Result {
			hash := ref.Hash("sha256")
			return append(results, &Result{note: func(*Summary) {
				isWhole = isWhole && hash != ""
				digest.Write([]byte(sumsLine(hash, "./"+name)))
			}})
		})
	}
	r.queue.addResult(&Result{note: func(s *Summary) {
		if isWhole {
			s.EvidenceDigest = hex.EncodeToString(digest.Sum(nil))
		}
	}})
}

// sumsLine returns what sha256sum prints for a file.
func sumsLine(hash archive.Hash, name string) string {
	if escaped := gnuEscapes.Replace(name); escaped != name {
		return `\` + string(hash) + "  " + escaped + "\n"
	}
	return string(hash) + "  " + name + "\n"
}
