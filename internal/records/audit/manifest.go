package audit

import (
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/conform/conform/internal/records/archive"
)

// A manifest in JSON, CSV, XML or prose is no list that we can read, and so vouches
// for nothing. But it must not contradict the delivery unnoticed.

const maxManifest = 16 << 20

var (
	nameInText = regexp.MustCompile(`[\pL\pN_./@+-]+\.(?:jsonl?|ndjson|zip)(?:\.gz)?\b`)
	hashInText = regexp.MustCompile(`\b(?:[[:xdigit:]]{32}){2,4}\b`)
)

// checkManifest returns a failure if a file with no record gives about one hash
// for each file that it names, and they do not fit the files that are there.
func checkManifest(f *archive.File) Failure {
	s, err := f.Open()
	if err != nil {
		return Failure{}
	}
	defer s.Close()
	if s.Size() > maxManifest {
		return Failure{}
	}
	text, _ := readText(s)
	names, hashes, algorithms := map[string]bool{}, map[archive.Hash]bool{}, map[string]bool{}
	for _, digits := range hashInText.FindAll(text, -1) {
		hash := archive.Hash(strings.ToLower(string(digits)))
		hashes[hash], algorithms[hash.Algorithm()] = true, true
	}
	if len(hashes) == 0 {
		return Failure{}
	}
	for _, name := range nameInText.FindAll(text, -1) {
		names[path.Clean(string(name))] = true
	}
	// A report has far more hashes than names, and a README fewer.
	if delete(names, path.Base(f.Path)); len(hashes) < len(names) || len(hashes) > 3*len(names) {
		return Failure{}
	}
	var fitting, changed, gone []string
	for _, name := range slices.Sorted(maps.Keys(names)) {
		isThere, fits := false, false
		for algorithm := range algorithms {
			hash := f.Beside(name).Hash(algorithm)
			if hash == "" {
				hash = f.Beside(path.Base(name)).Hash(algorithm)
			}
			isThere, fits = isThere || hash != "", fits || hashes[hash]
		}
		switch {
		case fits:
			fitting = append(fitting, name)
		case isThere:
			changed = append(changed, name)
		default:
			gone = append(gone, name)
		}
	}
	what := "it seems to list hashes in a form that conform does not read, and "
	switch {
	case len(changed) > 0:
		return Failure{Code: Unreadable, Message: fmt.Sprintf("%snone is that of %s", what, someOf(changed)), Hint: HintExclude}
	case len(gone) > 0 && len(fitting) > 0:
		return Failure{Code: Unreadable, Message: fmt.Sprintf("%sit names %s, which is not there", what, someOf(gone)), Hint: HintExclude}
	}
	return Failure{}
}
