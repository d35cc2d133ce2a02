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

// textClue explains a string that came out as another. What names the strings, in the plural.
func (f *failure) textClue(want, got, what string) clue {
	example := around(want, got)
	k := clue{topic: "nfc", rule: "V3", layer: layerText, says: "text is not put in exact NFC", example: example, fix: "nfc"}
	offset := display.FirstDifference(want, got)
	changed := func(s string) rune {
		r, _ := utf8.DecodeRuneInString(s[display.RuneStart(s, offset):] + " ")
		return r
	}
	switch {
	case !utf8.ValidString(got):
	case strings.Count(got, "\u034f") != strings.Count(want, "\u034f"):
		k.guesses = []guess{{"U+034F is inserted or stripped, as for stream-safe text", "stream-safe"}}
		return k
	case nfc.String(got) == want:
		if bytes.Contains(jsontree.Compact(f.exchange.Request), jsontree.Compact(got)) {
			k.guesses = []guess{leftAsGiven(what), leftAsGiven("some texts")}
		}
		if got == norm.NFD.String(want) {
			k.guesses = append(k.guesses, guess{says: "it is NFD"})
		}
		return k
	case norm.NFKC.String(got) == norm.NFKC.String(want):
		k.guesses = []guess{{says: "it is NFKC, which also folds compatibility characters"}}
		return k
	}
	result, err := bodydiff.Compare(jsontree.Compact(want), jsontree.Compact(got), bodydiff.Options{})
	switch lost := changed(want); {
	case err == nil && len(result.Differences) == 0 || isJSON(want) && isJSON(got):
		return clue{topic: "opaque", rule: "V8", layer: layerText, says: "JSON or form pairs inside a string are rewritten", example: example,
			advice: "Write a string as it is, whatever it carries"}
	case lost > unicode.MaxASCII && (mojibake(want) == got || changed(got) == utf8.RuneError || changed(got) == '?'):
		return clue{topic: "encoding", rule: "V2", layer: layerText, says: "characters outside ASCII are lost or read in another encoding", example: example,
			advice: "Use UTF-8 throughout, for the adapter's stdin and stdout too"}
	case lost < ' ' || lost == '"' || lost == '\\' || changed(got) == '\\' || changed(got) == '&':
		return clue{topic: "broken string", rule: "V5", layer: layerText, says: "escaping changes what a string says", example: example,
			advice: `Escape each of ", \ and the characters below U+0020 exactly once, and drop none`}
	case lost > unicode.MaxASCII || changed(got) > unicode.MaxASCII:
		return k
	case bytes.Contains(jsontree.Compact(f.exchange.Request), jsontree.Compact(jsontree.Obj("$atom", want))):
		return clue{topic: "symbol", rule: "V1", layer: layerText, says: "symbols are not written as their names", example: example}
	}
	return clue{topic: "opaque", rule: "V8", layer: layerText, says: what + " are altered", example: example, advice: "Change nothing in a string but its normal form",
		causedBy: []string{"V5"}}
}

func isJSON(s string) bool {
	_, err := jsontree.ParseLoose([]byte(s))
	return err == nil
}

func leftAsGiven(what string) guess { return guess{says: what + " are left as they were given"} }

// mojibake returns s as it looks when its UTF-8 is taken for Latin-1.
func mojibake(s string) string {
	var b strings.Builder
	for _, c := range []byte(s) {
		b.WriteRune(rune(c))
	}
	return b.String()
}
