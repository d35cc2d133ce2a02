package fuzz

import (
	"encoding/json"
	"math/big"
	"strconv"
	"strings"

	"github.com/conform/conform/internal/jsontree"
	"github.com/conform/conform/internal/suite/protocol"
)

// This file makes random values: for a writer those that have bytes, and for a body any JSON.

// value returns one of at most so many levels or, seldom, a small one that lies deep.
func (g *generator) value(levels int) any {
	const deepest = 48 // it leaves room, within 64 levels, for the request or the record around it
	switch {
	case levels == 0 || g.oneIn(2):
		return g.scalar()
	case g.oneIn(30):
		v := g.scalar()
		for range g.below(deepest) {
			v = pick[any](g, []any{v}, jsontree.Obj("a", v))
		}
		return v
	}
	v := pick(g, g.object, g.array)(levels)
	if g.inText && g.oneIn(5) {
		return g.spell(v) // a document (B3)
	}
	return v
}

func (g *generator) object(levels int) any {
	names := g.names(g.size(5, 512))
	if len(names) > 8 {
		levels = 1
	}
	object := jsontree.Object(mapped(names, func(name string) jsontree.Member { return jsontree.Member{Name: name, Value: g.value(levels - 1)} }))
	if g.mayTag(protocol.Map) && g.oneIn(10) {
		return g.asMap(object)
	}
	return object
}

// array repeats some of its elements, exactly or nearly, so that they compete to cancel (B7).
func (g *generator) array(levels int) any {
	array := make([]any, g.size(5, 1024))
	if len(array) > 8 {
		levels = 1
	}
	for i := range array {
		if i > 0 && g.oneIn(3) {
			array[i] = g.rearranged(array[g.below(i)])
		} else {
			array[i] = g.value(levels - 1)
		}
	}
	return array
}

func (g *generator) scalar() any {
	switch n := g.below(10); {
	case n == 0:
		return pick[any](g, nil, true, false, []any{}, jsontree.Obj())
	case n <= 3:
		return g.number(g.digits())
	case n <= 6 && g.inText:
		return g.form()
	}
	return g.textOrAtom(g.text(65536))
}

func (g *generator) form() string {
	return strings.Join(several(2+g.size(4, 64), func() string {
		key := pick(g, "a", "a", "b", "c", "%61", "a+b", g.shortText())
		return key + "=" + pick(g, "", "1", "2", "1.0", "x=1", "%20", "+", "%2f", "%2F", "[1,2]", "[2,1]", g.shortText())
	}), "&")
}

func (g *generator) mayTag(feature string) bool { return !g.inText && g.claims.Has(feature) }

func (g *generator) textOrAtom(s string) any {
	if g.mayTag(protocol.Atom) && g.oneIn(6) {
		return jsontree.Obj("$atom", s)
	}
	return s
}

// asMap returns an object as a $map tag, with any further pairs first.
func (g *generator) asMap(object jsontree.Object, pairs ...any) any {
	own := mapped(object, func(m jsontree.Member) any { return []any{g.textOrAtom(m.Name), m.Value} })
	return jsontree.Obj("$map", append(pairs, own...))
}

// number returns an integer as it travels. In a text it may become a fraction.
func (g *generator) number(digits string) any {
	switch {
	case g.inText && g.oneIn(3):
		return json.Number(digits + pick(g, ".0", ".5", ".10", "e0", "E+2", "e-20", ".00000000000000000001"))
	case g.inText || protocol.IsPlainInteger(digits) && !g.oneIn(20):
		return json.Number(digits)
	}
	return jsontree.Obj("$int", digits)
}

// digits returns a small integer, or one at or near the end of some width, binary or decimal.
func (g *generator) digits() string {
	n := new(big.Int)
	switch g.below(7) {
	case 0, 1, 2:
		n.SetInt64(int64(g.below(4)))
	case 3:
		n.Lsh(big.NewInt(1), pick(g, 7, 8, 15, 16, 24, 31, 32, 53, 63, 64, 128, 1024, uint(g.below(130)), uint(g.below(130))))
	case 4:
		n.Exp(big.NewInt(10), big.NewInt(int64(g.below(41))), nil)
	default:
		// Zeros inside are lost by code that prints a large number in pieces.
		digit := func() string { return strconv.Itoa(pick(g, 0, g.below(10), g.below(10))) }
		n.SetString(strings.Join(several(1+g.size(pick(g, 19, 45), 4096), digit), ""), 10)
	}
	n.Add(n, big.NewInt(pick[int64](g, -1, 0, 0, 1)))
	if g.oneIn(3) {
		n.Neg(n)
	}
	if !n.IsInt64() && !g.claims.Has(protocol.BigInt) && !g.claims.Has(protocol.StrictCompare) {
		return g.digits()
	}
	return n.String()
}

// withoutBytes returns a value that no writer may write (V1, V3, V4).
func (g *generator) withoutBytes() any {
	keys := g.twoSpellings(g.shortText())
	choices := []any{jsontree.Obj(keys[0], nil, keys[1], nil)}
	if g.mayTag(protocol.Float) {
		choices = append(choices, jsontree.Obj("$float", pick(g, "1.0", "0.0", "-0.0", "0.5", "-2.5", "3.0", "1.0e21", "1.0e-7", "9007199254740992.0")))
	}
	if g.mayTag(protocol.Bytes) {
		choices = append(choices, protocol.Text(g.illFormed))
	}
	if g.mayTag(protocol.Opaque) {
		choices = append(choices, jsontree.Obj("$opaque", pick(g, "struct", "tuple", "keyword", "function")))
	}
	return pick(g, choices...)
}
