package diagnose

import (
	"fmt"
	"hash/adler32"
	"hash/crc32"
	"hash/fnv"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/conform/conform/internal/nfc"
	"github.com/conform/conform/internal/suite/adapter"
	"github.com/conform/conform/internal/suite/needs"
	"github.com/conform/conform/internal/suite/shrink"
)

// A likeness is a way in which careless code takes two strings for one, with the key that they then share.
type likeness struct {
	says string
	key  func(string) any
}

var likenesses = []likeness{
	{"are equal in NFC", func(s string) any { return nfc.String(s) }},
	{"differ only in letter case", func(s string) any { return strings.ToLower(strings.ToUpper(s)) }},
	{"differ only in whitespace", func(s string) any { return strings.Join(strings.Fields(s), "") }},
	{"are equal in NFKC", func(s string) any { return norm.NFKC.String(s) }},
	{"are equal once percent-decoded", func(s string) any {
		if decoded, err := url.QueryUnescape(s); err == nil {
			return decoded
		}
		return s
	}},
	{"are equal as numbers", func(s string) any {
		if n, err := strconv.ParseFloat(s, 64); err == nil {
			return n
		}
		return s
	}},
	{"are equal as file paths", func(s string) any { return path.Clean(s) }},
	{"have the same CRC-32", func(s string) any { return crc32.ChecksumIEEE([]byte(s)) }},
	{"have the same Adler-32", func(s string) any { return adler32.Checksum([]byte(s)) }},
	{"have the same 32-bit FNV-1a hash", func(s string) any { h := fnv.New32a(); h.Write([]byte(s)); return h.Sum32() }},
	{"have the same 32-bit FNV-1 hash", func(s string) any { h := fnv.New32(); h.Write([]byte(s)); return h.Sum32() }},
	{"have the same hash under Java's String.hashCode", polynomial(0, 31)},
	{"have the same djb2 hash", polynomial(5381, 33)},
	{"have the same sdbm hash", polynomial(0, 65599)},
}

func polynomial(seed, factor uint32) func(string) any {
	return func(s string) any {
		hash := seed
		for _, unit := range utf16.Encode([]rune(s)) {
			hash = hash*factor + uint32(unit)
		}
		return hash
	}
}

// findPair looks among the strings of the smallest failing request for two that the bug needs both of.
func (l *lab) findPair(c *cause, texts []string) {
	// Any two strings that are out of order would pass the test below.
	if len(texts) > fewThings || slices.Contains([]*topic{memberOrder, entryOrder, graphOrder}, c.mainClue().topic) {
		return
	}
	// Shrinking has made a letter or two of every string whose content does not matter.
	particular := slices.DeleteFunc(slices.Clone(texts), func(s string) bool { return utf8.RuneCountInString(s) <= 2 })
	for i, b := range texts {
		for _, a := range texts[:i] {
			alike := ""
			if at := slices.IndexFunc(likenesses, func(l likeness) bool { return l.key(a) == l.key(b) }); at >= 0 {
				alike = ", which " + likenesses[at].says
			}
			if (alike != "" || slices.Equal(particular, []string{a, b})) && l.isRightWithout(c.trial, a) && l.isRightWithout(c.trial, b) {
				c.circumstance = withTwoStrings
				c.finding = fmt.Sprintf("It takes both %s and %s%s: with another string in place of either, the answer is right", quoted(a), quoted(b), alike)
				return
			}
		}
	}
}

// isRightWithout reports whether the target answers rightly once a string is replaced with one like no other.
func (l *lab) isRightWithout(t shrink.Trial, text string) bool {
	request := shrink.MapText(t.Request, func(s string, spell func(string) string) string {
		whole, err := regexp.Compile(`(^|["=&])` + regexp.QuoteMeta(spell(text)) + `($|["=&\\])`)
		if err != nil {
			return s
		}
		return whole.ReplaceAllString(s, "${1}"+strings.Repeat("q", max(len(text), 1))+"${2}")
	})
	want, err := adapter.Solve(request)
	return err == nil && needs.Askable(request, l.Claims) && l.ask(nil, shrink.Trial{Request: request, Want: want}).Agrees()
}
