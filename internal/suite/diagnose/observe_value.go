package diagnose

import (
	"encoding/json"
	"math/big"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/conform/conform/internal/display"
	"github.com/conform/conform/internal/jsontree"
	"github.com/conform/conform/internal/nfc"
	"github.com/conform/conform/internal/suite/classify"
	"github.com/conform/conform/reference/bodydiff"
)

// The places where a caller's own value stands.
var (
	theValue  = place{"the value", "V1"}
	theWindow = place{"the window", "D5"}
	theLabels = place{"labels", "G3"}
)

// observeValue compares two values that group V alone governs.
func (o *observer) observeValue(want, got any) {
	wantText, isText := want.(string)
	switch {
	case is[jsontree.Object](want) && is[jsontree.Object](got):
		o.observeMembers(want.(jsontree.Object), got.(jsontree.Object))
	case is[[]any](want) && is[[]any](got):
		o.observeElements(want.([]any), got.([]any))
	case same(want, got):
	case isText && is[string](got):
		o.observeText(wantText, got.(string), alteredString)
	case is[json.Number](want):
		o.observeInteger(want.(json.Number), got)
	case isEmpty(want):
		o.note(wrongEmpty, instead(want, got))
	case isText && !slices.Contains(o.rules, "V1") && (classify.Document(want) != nil || is[jsontree.Object](got) || compact(got) == wantText):
		o.note(parsedString, instead(want, got))
	default:
		o.note(wrongType, instead(want, got))
	}
}

func (o *observer) observeInteger(want json.Number, got any) {
	k := o.note(wrongInteger, instead(want, got))
	written, _ := got.(json.Number)
	x, _ := want.Float64()
	y, err := written.Float64()
	a, _ := new(big.Int).SetString(string(want), 10)
	b, isInteger := new(big.Int).SetString(display.Clip(string(written), 40), 10)
	k.guess(written == "-0", guess{says: "the sign of zero is kept"})
	k.guess(x == y && err == nil && x != 0 && (!isInteger || slices.Contains(spellingsOf(x), string(written))),
		guess{says: "they come out as the nearest float would"})
	k.guess(isInteger && a != nil && a.Sub(a, b).TrailingZeroBits() >= 32, guess{says: "they wrap around, as in an integer type of fixed width"})
}

func spellingsOf(x float64) []string {
	return []string{strconv.FormatFloat(x, 'f', -1, 64), strconv.FormatFloat(x, 'f', 0, 64)}
}

func (o *observer) observeElements(want, got []any) {
	switch {
	case len(want) != len(got):
		o.note(resizedArray, display.Thousands(len(got))+" instead of "+display.Thousands(len(want)))
	case !same(want, got) && slices.Equal(sortedTexts(want), sortedTexts(got)):
		o.note(reorderedArray, instead(want, got))
	default:
		for i := range want {
			o.observeValue(want[i], got[i])
		}
	}
}

func sortedTexts(array []any) (texts []string) {
	for _, element := range array {
		texts = append(texts, compact(element))
	}
	slices.Sort(texts)
	return texts
}

func (o *observer) observeMembers(want, got jsontree.Object) {
	missing, extra := without(want.Names(), got.Names()), without(got.Names(), want.Names())
	switch {
	case len(missing) > 0 && len(missing) == len(extra):
		o.observeText(missing[0], nearest(missing[0], extra), otherKeys)
	case len(missing) > 0:
		o.noteDropped(missing[0], want.Get(missing[0]))
	case len(extra) > 0:
		o.note(addedMember, quoted(extra[0]))
	default:
		o.observeOrder(memberOrder, keysOf(want), keysOf(got))
	}
	written := make(map[string]any, len(got))
	for _, m := range got {
		written[m.Name] = m.Value
	}
	for _, m := range want {
		if value, ok := written[m.Name]; ok {
			o.observeValue(m.Value, value)
		}
	}
}

func (o *observer) noteDropped(name string, value any) {
	switch example := quoted(name) + ": " + shown(value); {
	case name == "__proto__":
		o.note(droppedProto, example)
	case isEmpty(value):
		o.note(droppedEmpty, example)
	case slices.Contains([]string{"null", "false", "0", `""`}, compact(value)):
		o.note(droppedBlank, example).guess(true, guess{says: "null, false, zero or empty values are left out", hints: blankHints, byChance: true})
	default:
		o.note(droppedMember, example)
	}
}

// observeText explains a string that came out as another. The fallback is the topic if nothing more can be told.
func (o *observer) observeText(want, got string, fallback *topic) {
	if !o.mayStudy() {
		return
	}
	offset := display.FirstDifference(want, got)
	lost, _ := utf8.DecodeRuneInString(want[display.RuneStart(want, offset):] + " ")
	written, _ := utf8.DecodeRuneInString(got[display.RuneStart(got, offset):] + " ")
	t := fallback
	switch {
	case isOtherForm(want, got):
		t = wrongNFC
	case isJSON(want) && isJSON(got) || carrySame(want, got):
		t = parsedString
	case lost > unicode.MaxASCII && (written == utf8.RuneError || written == '?' || recode(got, 1) == want):
		t = wrongEncoding
	case strings.EqualFold(want, got):
		t = alteredString
	case lost < ' ' || lost == '"' || lost == '\\' || written == '\\' || written == '&':
		t = brokenString
	case lost > unicode.MaxASCII || written > unicode.MaxASCII:
		t = changedText
	case strings.Contains(compact(o.request), compact(jsontree.Obj("$atom", want))):
		t = wrongSymbol
	case t == alteredString && offset < len(got) && utf8.RuneCountInString(want) < len(want):
		t = changedText // nothing but normalization has a reason to touch such a string
	}
	k := o.note(t, around(want, got))
	k.guess(strings.Count(got, joiner) != strings.Count(want, joiner),
		guess{says: "U+034F is inserted or stripped, as for stream-safe text", hints: streamHints})
	k.guess(o.isLeftAsGiven(want, got), guess{says: "some strings are left as they were given"})
	k.guess(got == norm.NFD.String(want), guess{says: "it is NFD"})
	k.guess(got == norm.NFKC.String(want), guess{says: "it is NFKC, which also folds compatibility characters"})
	k.guess(strings.EqualFold(want, got) && t != wrongNFC, guess{says: "their letter case is changed"})
	k.guess(offset == len(got), guess{says: "they lose their end"})
}

// joiner is U+034F, which a stream-safe normalizer puts into long runs of marks.
const joiner = "\u034f"

// isOtherForm reports whether two strings are the same text in some normal form.
func isOtherForm(a, b string) bool {
	form := func(s string) string { return nfc.String(strings.ReplaceAll(norm.NFKD.String(s), joiner, "")) }
	return utf8.ValidString(b) && form(a) == form(b)
}

func (o *observer) isLeftAsGiven(want, got string) bool {
	return slices.Contains(o.contents.Texts, got) && utf8.ValidString(got) && nfc.String(got) == want
}

// carrySame reports whether two strings carry the same document or form.
func carrySame(a, b string) bool {
	compared, err := bodydiff.Compare(jsontree.Compact(a), jsontree.Compact(b), bodydiff.Options{})
	return err == nil && len(compared.Differences) == 0
}

// nearest returns the candidate that is most like s.
func nearest(s string, candidates []string) string {
	if i := slices.IndexFunc(candidates, func(c string) bool { return isOtherForm(s, c) }); i >= 0 {
		return candidates[i]
	}
	return slices.MaxFunc(candidates, func(a, b string) int { return display.FirstDifference(s, a) - display.FirstDifference(s, b) })
}

// without returns what is in a but not in b.
func without(a, b []string) []string {
	set := make(map[string]bool, len(b))
	for _, s := range b {
		set[s] = true
	}
	return slices.DeleteFunc(slices.Clone(a), func(s string) bool { return set[s] })
}

func is[T any](v any) bool {
	_, ok := v.(T)
	return ok
}

func compact(v any) string { return string(jsontree.Compact(v)) }
func same(a, b any) bool   { return compact(a) == compact(b) }
func isEmpty(v any) bool   { return compact(v) == "[]" || compact(v) == "{}" }
func isJSON(s string) bool { return json.Valid([]byte(s)) }
