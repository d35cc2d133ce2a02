package diagnose

import (
	"encoding/json"
	"fmt"
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/conform/conform/internal/display"
	"github.com/conform/conform/internal/jsontree"
)

// A site is where a caller's own value stands in the bytes.
type site struct {
	name  string // "the window", "labels" or "the value"
	given any    // the part of the request that holds it
}

// examineValue compares two values that group V alone governs.
func (f *failure) examineValue(want, got any, at site) {
	defer func(known int) {
		for i := known; i < len(f.clues); i++ {
			f.clues[i].site = at.name
		}
	}(len(f.clues))
	wantObject, isObject := want.(jsontree.Object)
	wantArray, isArray := want.([]any)
	wantText, isText := want.(string)
	_, isNumber := want.(json.Number)
	gotObject, gotIsObject := got.(jsontree.Object)
	gotArray, gotIsArray := got.([]any)
	gotText, gotIsText := got.(string)
	switch {
	case isObject && gotIsObject:
		f.examineMembers(wantObject, gotObject, at)
	case isArray && gotIsArray:
		f.examineElements(wantArray, gotArray, at)
	case same(want, got):
	case isText && gotIsText:
		f.study(func() clue { return f.textClue(wantText, gotText, "strings") })
	case isNumber:
		f.note(numberClue(want, got))
	case isObject && len(wantObject) == 0 || isArray && len(wantArray) == 0:
		f.note(clue{topic: "empty", rule: "V7", layer: layerValue, says: "an empty container is written as something else", example: instead(want, got), advice: "Write [] and {}", fix: "empty"})
	case isText && wantText != "" && !slices.Contains(f.rules, "V1") && (gotIsObject || gotIsArray || spelled(got) == display.Clip(wantText, 40)):
		f.note(clue{topic: "opaque", rule: "V8", layer: layerText, says: "strings are written as the values that they spell", example: instead(want, got), advice: "Write a string as a string, whatever it looks like"})
	default:
		f.note(clue{topic: "type", rule: "V1", layer: layerValue, says: "values change their type", example: instead(want, got)})
	}
}

func same(a, b any) bool { return string(jsontree.Compact(a)) == string(jsontree.Compact(b)) }

func numberClue(want, got any) clue {
	k := clue{topic: "number", rule: "V6", layer: layerText, says: "integers are not written exactly, in plain decimal",
		example: instead(want, got), fix: "integers"}
	written, isNumber := got.(json.Number)
	x, _ := want.(json.Number).Float64()
	y, _ := written.Float64()
	switch {
	case !isNumber:
	case written == "-0":
		k.guesses = []guess{{says: "the sign of zero is kept"}}
	case x == y && !math.IsInf(x, 0) && (strings.ContainsAny(string(written), ".eE") ||
		string(written) == strconv.FormatFloat(x, 'f', -1, 64) || string(written) == strconv.FormatFloat(x, 'f', 0, 64)):
		k.guesses = []guess{{says: "they come out as the nearest float would"}}
	case wraps(want.(json.Number), written):
		k.guesses = []guess{{says: "they wrap around, as in an integer type of fixed width"}}
	}
	return k
}

// wraps reports whether two integers have the same lowest 32 bits.
func wraps(a, b json.Number) bool {
	x, isX := new(big.Int).SetString(string(a), 10)
	y, isY := new(big.Int).SetString(display.Clip(string(b), 40), 10)
	return isX && isY && x.Sub(x, y).TrailingZeroBits() >= 32
}

func (f *failure) examineElements(want, got []any, at site) {
	texts := func(array []any) []string {
		list := make([]string, len(array))
		for i, element := range array {
			list[i] = string(jsontree.Compact(element))
		}
		slices.Sort(list)
		return list
	}
	switch {
	case len(want) != len(got):
		f.note(clue{topic: "array", rule: "V7", layer: layerValue, says: "arrays lose or gain elements", example: fmt.Sprintf("%s instead of %s", thousands(len(got)), thousands(len(want))), advice: "Keep every element, in its order"})
	case !same(want, got) && slices.Equal(texts(want), texts(got)):
		f.note(clue{topic: "array", rule: "V7", layer: layerValue, says: "arrays are reordered", example: instead(want, got), advice: "Keep every element, in its order"})
	default:
		for i := range want {
			f.examineValue(want[i], got[i], at)
		}
	}
}

func (f *failure) examineMembers(want, got jsontree.Object, at site) {
	missing, extra := without(want.Names(), got.Names()), without(got.Names(), want.Names())
	switch {
	case len(missing) > 0 && len(missing) == len(extra):
		f.study(func() clue { return f.textClue(missing[0], nearest(missing[0], extra), "keys") })
	case len(missing) > 0:
		f.note(droppedClue(missing[0], want.Get(missing[0]), at))
	case len(extra) > 0:
		f.note(clue{topic: "added", rule: siteRule(at.name), layer: layerContent, says: "members are added to " + at.name, example: quoted(extra[0]), advice: "Write what the caller gave, and no more"})
	case !slices.Equal(want.Names(), got.Names()):
		f.study(func() clue { return keyOrderClue(want.Names(), got.Names(), at.given) })
	}
	values := make(map[string]any, len(got))
	for _, m := range got {
		values[m.Name] = m.Value
	}
	for _, m := range want {
		if value, ok := values[m.Name]; ok {
			f.examineValue(m.Value, value, at)
		}
	}
}

func siteRule(name string) string {
	switch name {
	case "the window":
		return "D5"
	case "labels":
		return "G3"
	}
	return "V1"
}

func droppedClue(name string, value any, at site) clue {
	k := clue{topic: "dropped", rule: "V1", layer: layerValue, says: "members are dropped", example: fmt.Sprintf("%s: %s", quoted(name), spelled(value)), advice: "Write every member"}
	switch text := spelled(value); {
	case text == "[]" || text == "{}":
		k.rule, k.follows, k.layer = "V7", []string{"dropped"}, layerContent
	case text == "null" || text == "false" || text == "0" || text == `""`:
		k.guesses = []guess{{says: "null, false, zero or empty values are left out", fix: "nulls", byChance: true}}
	case name == "__proto__":
		k.rule, k.guesses = "V4", []guess{{says: "a plain JavaScript object takes no member named __proto__ by assignment", fix: "proto"}}
	default:
		k.rule, k.layer, k.says, k.follows = siteRule(at.name), layerContent, "members of "+at.name+" are dropped", []string{"nfc"}
	}
	return k
}

// without returns what is in a but not in b.
func without(a, b []string) []string {
	set := make(map[string]bool, len(b))
	for _, s := range b {
		set[s] = true
	}
	return slices.DeleteFunc(slices.Clone(a), func(s string) bool { return set[s] })
}

// nearest returns the candidate that s most likely turned into.
func nearest(s string, candidates []string) string {
	likeness := func(c string) int {
		if norm.NFKC.String(c) == norm.NFKC.String(s) {
			return len(s) + 1
		}
		return display.FirstDifference(s, c)
	}
	return slices.MaxFunc(candidates, func(a, b string) int { return likeness(a) - likeness(b) })
}
