package fuzz

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"github.com/conform/conform/internal/jsontree"
	"github.com/conform/conform/internal/nfc"
	"github.com/conform/conform/internal/suite/protocol"
)

// rearrange changes what never matters. It also shuffles arrays: none, about half or all, for halves of 0, 1 or 2.
func (g *generator) rearrange(v any, halves int) any {
	switch v := v.(type) {
	case document:
		return document{g.rearrange(v.value, halves)}
	case form:
		keys := shuffled(g, v)
		rank := func(segment string) int {
			key, _, _ := strings.Cut(segment, "=")
			return slices.IndexFunc(keys, func(other string) bool { return strings.HasPrefix(other, key+"=") })
		}
		return form(slices.SortedStableFunc(slices.Values(v), func(a, b string) int { return rank(a) - rank(b) }))
	case jsontree.Object:
		v = shuffled(g, v)
		for i := range v {
			v[i].Value = g.rearrange(v[i].Value, halves)
		}
		return v
	case []any:
		v = slices.Clone(v)
		for i := range v {
			v[i] = g.rearrange(v[i], halves)
		}
		if g.below(2) < halves {
			return shuffled(g, v)
		}
		return v
	case json.Number:
		if i := slices.IndexFunc(equalNumbers, func(row []json.Number) bool { return slices.Contains(row, v) }); i >= 0 {
			return pick(g, equalNumbers[i]...)
		}
	}
	return v
}

// alter makes one small change that is likely to be a difference.
func (g *generator) alter(body any) any {
	return changeAt(body, pick(g, places(body, func(any) bool { return true })...), func(v any) any {
		if g.oneIn(6) {
			return pick(g, g.leaf(), g.confusion(v), any(document{v}), any([]any{v}))
		}
		switch v := v.(type) {
		case document:
			return pick(g, v.value, any(g.surround(g.spell(v.value, false))), any(g.respellToken(g.spell(v.value, false))))
		case form:
			return g.alterForm(v)
		case jsontree.Object:
			if len(v) == 0 || g.oneIn(2) {
				return v.With(g.key(g.shortText()), pick(g, nil, g.leaf()))
			}
			i := g.below(len(v))
			if g.claims.Has(protocol.StrictCompare) && g.oneIn(3) { // B13: it is then no longer JSON
				return inserted(g, v, jsontree.Member{Name: v[i].Name, Value: pick(g, v[i].Value, g.anyType())})
			}
			return pick(g, without(v, i), without(v, i).With(g.key(pick(g, decomposed(v[i].Name), g.relative(v[i].Name))), v[i].Value))
		case []any:
			if len(v) == 0 || g.oneIn(4) {
				return append(slices.Clone(v), pick(g, nil, g.leaf()))
			}
			i := g.index(len(v))
			return pick(g, without(v, i), inserted(g, v, v[i]), replaced(v, i, pick(g, v...)))
		case json.Number:
			return g.nearNumber(string(v))
		case string:
			return pick(g, decomposed(v), nfc.String(v), g.relative(v), g.surround(v), strings.Replace(v, "1", " 1", 1), strings.Join(shuffled(g, strings.Split(v, "&")), "&"))
		}
		return g.anyType()
	})
}

func (g *generator) alterForm(v form) form {
	i := g.below(len(v))
	key, _, _ := strings.Cut(v[i], "=")
	merged := strings.Replace(strings.Join(slices.Sorted(slices.Values(v)), "&"), "&"+key+"=", ",", 1)
	return pick(g, shuffled(g, v), replaced(v, i, key+"="+g.formValue()), replaced(v, i, v[i]+pick(g, "x", "=", "=x", " ", ";x", "#x")),
		inserted(g, v, pick(g, v[i], "z=", "z", "=1")), strings.Split(merged, "&"))
}

// nearNumber returns a value that a loose comparison might take for the number (B9, B12).
func (g *generator) nearNumber(number string) any {
	mantissa, exponent := number, ""
	if i := strings.IndexAny(number, "eE"); i >= 0 {
		mantissa, exponent = number[:i], number[i:]
	}
	fraction := mantissa
	if !strings.Contains(fraction, ".") {
		fraction += ".0"
	}
	lastDigit := mantissa[:len(mantissa)-1] + strconv.Itoa(1+g.below(9))
	return pick[any](g, number, number != "0", json.Number(fraction+exponent), json.Number(mantissa+"e0"),
		json.Number(lastDigit+exponent), json.Number(lastDigit+exponent), json.Number(fraction+"00000000000000000001"+exponent))
}
