package corpus

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/conform/conform/internal/suite"
	"github.com/conform/conform/vectors"
)

// Lock returns a line for each case, by name: a digest of all that can change its verdict, and its name.
func (c *Corpus) Lock() []byte {
	lock := []byte("# conform suite lock, format 1\n")
	for _, one := range slices.SortedFunc(slices.Values(c.Cases), func(a, b suite.Case) int { return strings.Compare(a.Name, b.Name) }) {
		lock = fmt.Appendf(lock, "%s  %s\n", digestOf(one), one.Name)
	}
	return lock
}

func digestOf(c suite.Case) string {
	if c.Digest != "" {
		return c.Digest
	}
	return digest(c.Content())
}

func digest(content []byte) string {
	sum := sha256.Sum256(content)
	return hex.EncodeToString(sum[:8])
}

// Identity returns the corpus's digest, which is the SHA-256 of its lock, and as
// its version the number of the suite that has this digest, or else "custom".
func (c *Corpus) Identity() (version, digest string) {
	digest = fmt.Sprintf("%x", sha256.Sum256(c.Lock()))
	if number, known := SuiteOf(digest); known {
		return strconv.Itoa(number), digest
	}
	return "custom", digest
}

// SuiteOf returns the number of the suite that has a digest.
func SuiteOf(digest string) (number int, known bool) {
	for number := 1; number <= Newest; number++ {
		if fmt.Sprintf("%x", sha256.Sum256(lockFile(number))) == digest {
			return number, true
		}
	}
	return 0, false
}

// lockFile returns a suite's lock, which is frozen once the suite is released.
func lockFile(number int) []byte {
	lock, _ := vectors.FS.ReadFile(fmt.Sprintf("suite-%d.lock", number))
	return lock
}

// locked returns the digests of a suite's cases, by name.
func locked(number int) map[string]string { return locks()[number] }

var locks = sync.OnceValue(func() map[int]map[string]string {
	all := map[int]map[string]string{}
	for number := 1; number <= Newest; number++ {
		all[number] = readLock(lockFile(number))
	}
	return all
})

func readLock(lock []byte) map[string]string {
	digests := map[string]string{}
	for line := range strings.Lines(string(lock)) {
		if digest, name, ok := strings.Cut(strings.TrimSpace(line), "  "); ok {
			digests[name] = digest
		}
	}
	return digests
}

// firstSuite returns the suite that a case came with, or 0 if it is in none.
func firstSuite(name, digest string) int {
	for number := 1; number <= Newest; number++ {
		if digest != "" && locked(number)[name] == digest {
			return number
		}
	}
	return 0
}
