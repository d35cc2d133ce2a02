package verifier

import (
	"fmt"
	"slices"

	"github.com/conform/conform/internal/versions"
)

// word reads a string from a vocabulary that all versions share (A7). It
// returns its index there, which is also its place in sorted order.
func (s *scanner) word(what string, vocabulary []string) uint8 {
	if !s.expect('"', what) {
		return 0
	}
	// A word has one canonical spelling, so any other bytes are a fault: of A7, unless of A1 or A5.
	offset, rest := s.pos, s.data[s.pos+1:]
	for i, known := range vocabulary {
		if n := len(known); n < len(rest) && rest[n] == '"' && string(rest[:n]) == known {
			s.pos += n + len(`""`)
			return uint8(i)
		}
	}
	if word := s.string(); !s.failed(ruleVocabulary) {
		s.note(ruleVocabulary, offset, fmt.Sprintf("%s is %s, not %s", what, word.quote(), either(vocabulary)))
	}
	return 0
}

// sightings are where each word first stood, for a vocabulary that depends on
// the version.
type sightings []sighting

type sighting struct {
	word   text
	offset int
}

// maxSightings is more words than any vocabulary has, so that many distinct
// ones include the first that is wrong.
var maxSightings = func() (n int) {
	for _, row := range versions.Rows {
		n = max(n, len(row.Signs), len(row.NodeKinds))
	}
	return n + 1
}()

// versionedWord reads a string that requireWords will judge.
func (s *scanner) versionedWord(what string, seen *sightings) text {
	if !s.expect('"', what) {
		return nil
	}
	offset := s.pos
	word := s.string()
	for _, earlier := range *seen {
		if string(earlier.word) == string(word) {
			return word
		}
	}
	if len(*seen) < maxSightings {
		*seen = append(*seen, sighting{word, offset})
	}
	return word
}

// requireWords applies A7 once the version is known.
func (s *scanner) requireWords(seen sightings, what string, version int, vocabulary []string) {
	for _, w := range seen {
		if !slices.ContainsFunc(vocabulary, w.word.is) {
			s.note(ruleVocabulary, w.offset, fmt.Sprintf("version %d has no %s %s, only %s", version, what, w.word.quote(), either(vocabulary)))
			return
		}
	}
}
