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

	"github.com/conform/conform/internal/jsontree"
	"github.com/conform/conform/internal/nfc"
	"github.com/conform/conform/internal/suite/adapter"
	"github.com/conform/conform/internal/suite/classify"
	"github.com/conform/conform/internal/suite/needs"
	"github.com/conform/conform/internal/suite/protocol"
	"github.com/conform/conform/internal/suite/shrink"
)

// likenesses lists the ways in which careless code takes two strings for one, each with the key that they then share.
var likenesses = []struct {
	says string
	key  func(string) any
}{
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

// likeness says how two different strings are alike, or is "".
func likeness(a, b string) string {
	for _, l := range likenesses {
		if a != b && l.key(a) == l.key(b) {
			return l.says
		}
	}
	return ""
}

// findPair looks in the smallest failing request for two strings that the bug needs both of.
func (in *investigation) findPair(c *cause, smallest shrink.Trial) {
	texts := chosenStrings(smallest.Request)
	// Any two strings that are out of order would pass the test below.
	if len(texts) > fewThings || c.length > 0 {
		return
	}
	// Shrinking has made a letter or two of every string whose content does not matter.
	particular := slices.DeleteFunc(slices.Clone(texts), func(s string) bool { return utf8.RuneCountInString(s) <= 2 })
	for i, a := range texts {
		for _, b := range texts[:i] {
			alike := likeness(a, b)
			if alike == "" && !slices.Equal(particular, []string{b, a}) || !in.rightWithout(smallest, a) || !in.rightWithout(smallest, b) {
				continue
			}
			if alike != "" {
				alike = ", which " + alike
			}
			c.finding = fmt.Sprintf("It takes both %s and %s%s: with another string in place of either, the answer is right", quoted(b), quoted(a), alike)
			switch c.topic {
			case "class":
				c.rule, c.advice = "D1", sameEdge
			case "dropped":
				c.rule = "V4"
			}
			return
		}
	}
}

// rightWithout reports whether the target answers rightly once a string is replaced with one like no other.
func (in *investigation) rightWithout(t shrink.Trial, text string) bool {
	other := strings.Repeat("q", max(len(text), 1))
	request := shrink.MapText(t.Request, func(s string, spell func(string) string) string {
		whole, err := regexp.Compile(`(^|["=&])` + regexp.QuoteMeta(spell(text)) + `($|["=&\\])`)
		if err != nil {
			return s
		}
		return whole.ReplaceAllString(s, "${1}"+other+"${2}")
	})
	if request.Text("op") != protocol.Verify && !needs.Askable(request, in.claims) {
		return false
	}
	want, err := adapter.Solve(request)
	return err == nil && in.ask(nil, shrink.Trial{Request: request, Want: want}).Agrees()
}

// chosenStrings returns a request's strings and keys, apart from the format's own words, sorted.
func chosenStrings(request protocol.Request) (texts []string) {
	var collect func(v any, inBody bool)
	collect = func(v any, inBody bool) {
		jsontree.MapStrings(v, func(s string) string {
			switch document, isDocument := documentIn(s); {
			case inBody && isDocument:
				collect(document, true)
			case inBody && strings.Contains(s, "&") && strings.Contains(s, "="):
				texts = append(texts, strings.FieldsFunc(s, func(r rune) bool { return r == '&' || r == '=' })...)
			case !classify.IsFixedWord(s):
				texts = append(texts, s)
			}
			return s
		})
	}
	record, _ := protocol.ReadBytes(request.Get("bytes"))
	for _, text := range []string{record, request.Text("baseline"), request.Text("candidate")} {
		if text != "" {
			collect(bodyValue(text), text != record)
		}
	}
	for _, name := range argumentNames {
		collect(request.Get(name), false)
	}
	return slices.Compact(slices.Sorted(slices.Values(texts)))
}
