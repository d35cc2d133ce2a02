package diagnose

import (
	"bytes"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/conform/conform/internal/display"
	"github.com/conform/conform/internal/jsontree"
	"github.com/conform/conform/internal/nfc"
	"github.com/conform/conform/reference/bodydiff"
)

// textTopics are those of strings that come out as others.
var textTopics = []string{"nfc", "encoding", "broken string", "opaque"}

// textClue explains a string that came out as another. What names the strings, in the plural.
func (f *failure) textClue(want, got, what string) clue {
	example := around(want, got)
	k := clue{topic: "nfc", rule: "V3", layer: layerText, says: "text is not put in exact NFC", example: example, fix: "nfc"}
	unjoined := func(s string) string { return nfc.String(strings.ReplaceAll(s, "\u034f", "")) }
	switch {
	case !utf8.ValidString(got):
	case strings.Count(got, "\u034f") != strings.Count(want, "\u034f") && unjoined(got) == unjoined(want):
		k.guesses = []guess{{says: "U+034F is inserted or stripped, as for stream-safe text", fix: "stream-safe"}}
		if got == norm.NFD.String(want) {
			k.guesses = append(k.guesses, decomposed)
		}
		return k
	case nfc.String(got) == want:
		if bytes.Contains(jsontree.Compact(f.exchange.Request), jsontree.Compact(got)) {
			k.guesses = []guess{leftAsGiven(what), leftAsGiven("texts")}
		}
		if got == norm.NFD.String(want) {
			k.guesses = append(k.guesses, decomposed)
		}
		return k
	case norm.NFKC.String(got) == norm.NFKC.String(want):
		if norm.NFKC.IsNormalString(got) {
			k.guesses = []guess{{says: "it is NFKC, which also folds compatibility characters"}}
		}
		return k
	}

	offset := display.FirstDifference(want, got)
	changed := func(s string) rune {
		r, _ := utf8.DecodeRuneInString(s[display.RuneStart(s, offset):] + " ")
		return r
	}
	altered := clue{topic: "opaque", rule: "V8", layer: layerText, says: what + " are altered", example: example,
		advice: "Change nothing in a string but its normal form", causedBy: []string{"V5"}}
	compared, err := bodydiff.Compare(jsontree.Compact(want), jsontree.Compact(got), bodydiff.Options{})
	switch lost, written := changed(want), changed(got); {
	case err == nil && len(compared.Differences) == 0 || isJSON(want) && isJSON(got):
		altered.says, altered.advice, altered.causedBy = "JSON or form pairs inside a string are rewritten", "Write a string as it is, whatever it carries", nil
	case lost > unicode.MaxASCII && (mojibake(want) == got || written == utf8.RuneError || written == '?'):
		return clue{topic: "encoding", rule: "V2", layer: layerText, says: "characters outside ASCII are replaced", example: example,
			advice: "Use UTF-8 throughout, for the adapter's stdin and stdout too, and never cut text inside a character"}
	case lost < ' ' || lost == '"' || lost == '\\' || written == '\\' || written == '&':
		return clue{topic: "broken string", rule: "V5", layer: layerText, says: "a string says something else once it is escaped", example: example,
			advice: `Escape each of ", \ and the characters below U+0020 exactly once, and drop none`}
	case strings.EqualFold(want, got):
		altered.guesses = []guess{{says: "their letter case is changed"}}
	case lost > unicode.MaxASCII || written > unicode.MaxASCII:
		// The text is no longer equivalent to the input, so this need not be normalization's doing.
		k.says, k.advice, k.fix = "characters outside ASCII are changed", "Put text in exact NFC, and change nothing else", ""
		return k
	case bytes.Contains(jsontree.Compact(f.exchange.Request), jsontree.Compact(jsontree.Obj("$atom", want))):
		return clue{topic: "symbol", rule: "V1", layer: layerText, says: "symbols are not written as their names", example: example}
	case what == "keys":
		altered.rule, altered.layer, altered.follows, altered.says = "V4", layerValue, textTopics, "objects are written with other keys than were given"
	case offset == len(got):
		altered.guesses = []guess{{says: "they lose their end"}}
	case utf8.RuneCountInString(want) < len(want):
		// Nothing but normalization has a reason to touch text outside ASCII.
		altered.rule, altered.causedBy = "V3", nil
	}
	return altered
}

func isJSON(s string) bool {
	_, err := jsontree.ParseLoose([]byte(s))
	return err == nil
}

var decomposed = guess{says: "it is NFD"}

func leftAsGiven(what string) guess {
	return guess{says: "some " + what + " are left as they were given"}
}

// mojibake returns s as it looks when its UTF-8 is taken for Latin-1.
func mojibake(s string) string {
	var b strings.Builder
	for _, c := range []byte(s) {
		b.WriteRune(rune(c))
	}
	return b.String()
}
