package classify

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/conform/conform/internal/nfc"
	"github.com/conform/conform/internal/suite/protocol"
	"github.com/conform/conform/internal/versions"
)

// A Trait is a sort of thing that a request can hold.
type Trait struct {
	Name  string // as in "the request holds ..."
	Rules string // those that it brings into play, the main one first
	In    func(*Contents) bool
}

// What Contents.seen holds besides types.
const respelled, oddKey = "respelled", "odd key"

// The traits that are asked for by name.
var (
	LeadingMark = &Trait{"text that starts with a byte-order mark", "B1", text(func(s string) bool { return strings.HasPrefix(s, "\ufeff") })}
	Fraction    = &Trait{"a fraction or an exponent", "B9 B12", number(`[.eE]`)}

	notNFC      = &Trait{"text that is not in NFC", "V3 D1", text(func(s string) bool { return nfc.String(s) != s })}
	nonASCII    = &Trait{"text outside ASCII", "V3 V2", character(func(r rune) bool { return r > unicode.MaxASCII })}
	ignore      = &Trait{"paths to ignore", "B8", larger(IgnoredPaths, 0)}
	form        = &Trait{"a form, or text like one", "B5 B3", larger(FormPairs, 0)}
	document    = &Trait{"a document in a string", "B4 B3", larger(Documents, 0)}
	longNumber  = &Trait{"a number that a float cannot hold", "B12 B9", number(`.{16}|[eE][-+]?[0-9]{3}|^-0`)}
	almostJSON  = &Trait{"text that is almost JSON", "B1 B3", func(c *Contents) bool { return slices.ContainsFunc(c.NotJSON, looksLikeDocument) }}
	spelling    = &Trait{"whitespace or a needless escape", "B1", seen(respelled)}
	punctuation = &Trait{"punctuation or controls", "", character(func(r rune) bool { return r <= unicode.MaxASCII && isUnusual(r) })}
)

// Both lists go from the narrow to the broad.
var (
	traitsOfValues = []*Trait{
		{"a float", "V1", tag("$float")},
		{"a host value", "V1", tag("$opaque")},
		{"a symbol", "V1", tag("$atom")},
		{"ill-formed text", "V3", tag("$bytes")},
		{"a $map", "V1", tag("$map")},
		{"a large integer", "V6", func(c *Contents) bool { return c.Sizes[Digits] > 15 || tag("$int")(c) }},
		{"U+FFFD", "V3", characters("\ufffd")},
		{"U+FEFF or a noncharacter", "V3", characters("\ufeff\ufffe\uffff\ufdd0")},
		notNFC,
		{"text that some normal form changes", "V3", text(func(s string) bool { return !norm.NFKC.IsNormalString(s) || !norm.NFD.IsNormalString(s) })},
		{"a combining mark", "V3", character(unicode.IsMark)},
		{"a character above U+FFFF", "V3", character(func(r rune) bool { return r > 0xFFFF })},
		nonASCII,
		{"U+0000", "V5", characters("\x00")},
		{"a control character", "V5", character(func(r rune) bool { return r < ' ' })},
		{"a character to escape", "V5", character(func(r rune) bool { return r < ' ' || r == '"' || r == '\\' })},
		{"a weight", "G1", func(c *Contents) bool { return slices.Contains(c.Words, "weight") }},
		{"an algorithm other than sha256", "H2 H3", namesOtherAlgorithm},
		{"version 1", "H1", version(1)},
		{"version 2", "H1", version(2)},
		{"version 4", "H1", version(4)},
		{"deep nesting", "V7", larger(Depth, 15)},
		{"null", "V1", seen("null")},
		{"an empty string", "V1", text(func(s string) bool { return s == "" })},
	}
	traitsOfBodies = []*Trait{
		ignore,
		form,
		document,
		{"an array under unordered", "B7 B15 B10", arrayUnder(protocol.Unordered)},
		longNumber,
		Fraction,
		{"an array under ordered", "B6", arrayUnder(protocol.Ordered)},
		{"null", "B11", seen("null")},
		{"a key that a path must quote", "B14", seen(oddKey)},
		{"a repeated name or a lone surrogate", "B13", func(c *Contents) bool { return c.Lax }},
		almostJSON,
	}
)

// Traits returns those that the request has and that bring a rule into play, the narrowest first.
func (c *Contents) Traits() []*Trait {
	return slices.DeleteFunc(slices.Clone(TraitsOf(protocol.OpOf(c.request))), func(t *Trait) bool { return !t.In(c) })
}

// TraitsOf returns all that Traits chooses from for an op.
func TraitsOf(op protocol.Op) []*Trait {
	if op.Takes(protocol.BodyInput) {
		return traitsOfBodies
	}
	return traitsOfValues
}

func tag(name string) func(*Contents) bool {
	return func(c *Contents) bool { return slices.Contains(c.Tags, name) }
}

func seen(what string) func(*Contents) bool { return func(c *Contents) bool { return c.seen[what] } }

func larger(d Dimension, than int) func(*Contents) bool {
	return func(c *Contents) bool { return c.Sizes[d] > than }
}

func text(is func(string) bool) func(*Contents) bool {
	return func(c *Contents) bool { return slices.ContainsFunc(c.Texts, is) }
}

func character(is func(rune) bool) func(*Contents) bool {
	return text(func(s string) bool { return utf8.ValidString(s) && strings.ContainsFunc(s, is) })
}

func characters(list string) func(*Contents) bool {
	return character(func(r rune) bool { return strings.ContainsRune(list, r) })
}

func number(pattern string) func(*Contents) bool {
	matches := regexp.MustCompile(pattern).MatchString
	return func(c *Contents) bool { return slices.ContainsFunc(c.Numbers, matches) }
}

func version(n int) func(*Contents) bool {
	return func(c *Contents) bool {
		given, _ := c.request.Int("schema_version")
		return given == n
	}
}

func namesOtherAlgorithm(c *Contents) bool {
	return slices.ContainsFunc(versions.Algorithms, func(name string) bool {
		return name != versions.DefaultAlgorithm && (name == c.request.Text("algorithm") || slices.Contains(c.Words, name))
	})
}

func arrayUnder(engine string) func(*Contents) bool {
	return func(c *Contents) bool { return c.seen["array"] && c.request.Text("arrays") == engine }
}

func isUnusual(r rune) bool {
	return r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r)
}

// Past these sizes, what shrinking has left of a request is needed for its size.
var large = []*Trait{
	{Name: "deep nesting", In: larger(Depth, 12)},
	{Name: "a large object", In: larger(Members, 12)},
	{Name: "a long array", In: func(c *Contents) bool {
		return max(c.Sizes[Elements], c.Sizes[Edges], c.Sizes[Nodes], c.Sizes[Entries]) > 12
	}},
	{Name: "a long string", In: text(func(s string) bool { return len(s) > 64 })},
}

// Fingerprint describes a shrunk request, all of which its bug needs. The kinds
// are broad enough for all the requests of one bug to share them. The details
// may differ among those: the op, the words, each unusual character by itself.
func (c *Contents) Fingerprint() (kinds, details []string) {
	names := func(traits ...*Trait) (names []string) {
		for _, t := range traits {
			if t.In(c) {
				names = append(names, t.Name)
			}
		}
		return names
	}
	kinds = append(names(ignore, form, document, almostJSON, spelling, Fraction, longNumber, notNFC, nonASCII, punctuation), c.Tags...)
	set := maps.Clone(c.seen)
	for _, word := range append([]string{c.request.Text("op"), c.request.Text("arrays")}, c.Words...) {
		set[word] = true
	}
	for _, s := range c.Texts {
		if n := utf8.RuneCountInString(s); n > 3 && len(s) <= 64 { // shrinking could not make a letter of it
			set["the text "+s] = true
		}
		for _, r := range s {
			if isUnusual(r) && utf8.ValidString(s) {
				set[string(r)] = true
			}
		}
	}
	delete(set, "")
	details = slices.Collect(maps.Keys(set))
	if sizes := names(large...); sizes != nil {
		// A large request is seldom shrunk to the end, so the rest of it may not matter.
		kinds, details = sizes, append(details, kinds...)
	}
	slices.Sort(kinds)
	slices.Sort(details)
	return kinds, details
}
