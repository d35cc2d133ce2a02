package fuzz

import (
	"encoding/json"
	"math/big"
	"strconv"
	"strings"

	"github.com/conform/conform/internal/jsontree"
	"github.com/conform/conform/internal/suite/protocol"
)

// deepest leaves room, within 64 levels, for the request or the record around a value.
const deepest = 48

func (g *generator) encodeValue() protocol.Request {
	value := g.object()
	switch {
	case g.oneIn(30) && g.claims.Has(protocol.Untyped):
		value = g.mistyped()
	case g.oneIn(3):
		value = g.spoil(value)
	}
	return jsontree.Obj("op", protocol.EncodeValue, "value", value)
}

// object returns an object that has bytes.
func (g *generator) object() any {
	if g.oneIn(30) {
		return jsontree.Obj("deep", g.nest(g.scalar(), 1+g.below(deepest)))
	}
	return g.members(1+g.size(5, 512), 3)
}

func (g *generator) nest(v any, levels int) any {
	for arrays := g.below(3); levels > 0; levels-- {
		if g.below(2) < arrays {
			v = []any{v}
		} else {
			v = jsontree.Obj("a", v)
		}
	}
	return v
}

func (g *generator) members(n, depth int) any {
	if n > 8 {
		depth = min(depth, 1)
	}
	object := jsontree.Obj()
	for _, name := range g.names(n) {
		object = append(object, jsontree.Member{Name: name, Value: g.value(depth - 1)})
	}
	tag, _ := protocol.Tag(object)
	switch {
	case g.claims.Has(protocol.Map) && (tag != "" || g.oneIn(10)):
		return mapOf(object, g.textOrAtom)
	case tag != "":
		return object.With("a", nil) // alone, its member would be read as a tag
	}
	return object
}

// mapOf returns an object as a $map tag, with any further pairs first.
func mapOf(object jsontree.Object, key func(string) any, pairs ...any) any {
	list := append([]any{}, pairs...)
	for _, m := range object {
		list = append(list, []any{key(m.Name), m.Value})
	}
	return jsontree.Obj("$map", list)
}

func (g *generator) value(depth int) any {
	switch {
	case depth > 0 && g.oneIn(5):
		return g.members(g.size(4, 512), depth)
	case depth > 0 && g.oneIn(4):
		n := g.size(4, 2048)
		if n > 8 {
			depth = 1
		}
		element := pick(g, g.integer, func() any { return g.shortText() }, func() any { return g.value(depth - 1) })
		return several(n, element)
	}
	return g.scalar()
}

func (g *generator) scalar() any {
	switch g.below(8) {
	case 0:
		return pick[any](g, nil, true, false, []any{}, jsontree.Obj())
	case 1, 2:
		return g.integer()
	}
	return g.textOrAtom(g.text(65536))
}

func (g *generator) textOrAtom(s string) any {
	if g.claims.Has(protocol.Atom) && g.oneIn(6) && len(s) < 256 && s != "nil" && s != "true" && s != "false" {
		return jsontree.Obj("$atom", s)
	}
	return s
}

func (g *generator) integer() any { return g.tagged(g.digits(g.claims.Has(protocol.BigInt))) }

// tagged returns an integer as it travels.
func (g *generator) tagged(digits string) any {
	if protocol.IsPlainInteger(digits) && !g.oneIn(20) {
		return json.Number(digits)
	}
	if digits == "0" && g.oneIn(2) {
		digits = "-0"
	}
	return jsontree.Obj("$int", digits)
}

// digits returns an integer at or near the end of some width, binary or decimal.
func (g *generator) digits(beyond64 bool) string {
	n := new(big.Int)
	switch g.below(6) {
	case 0:
		n.SetInt64(int64(g.below(12)))
	case 1:
		n.Lsh(big.NewInt(1), pick[uint](g, 7, 8, 15, 16, 24, 31, 32, 53, 59, 62, 63, 64, 127, 128, 1024))
	case 2:
		n.Lsh(big.NewInt(1), uint(g.below(130)))
	case 3:
		n.Exp(big.NewInt(10), big.NewInt(int64(g.below(41))), nil)
	default:
		// Zeros inside are lost by code that prints a large number in pieces.
		digit := func() string { return strconv.Itoa(pick(g, 0, g.below(10), g.below(10))) }
		n.SetString("0"+strings.Join(several(1+g.size(pick(g, 19, 45), 4096), digit), ""), 10)
	}
	n.Add(n, big.NewInt(pick[int64](g, -1, 0, 0, 1)))
	if g.oneIn(3) {
		n.Neg(n)
	}
	if !beyond64 && !n.IsInt64() {
		return g.digits(false)
	}
	return n.String()
}

// valueWithoutBytes returns a value that has no bytes (V1, V3, V4).
func (g *generator) valueWithoutBytes() any {
	choices := []any{g.badKeys(jsontree.Obj())}
	if g.claims.Has(protocol.Float) {
		choices = append(choices, jsontree.Obj("$float", pick(g, "1.0", "0.0", "-0.0", "0.5", "-2.5", "7.0", "1.0e21", "1.0e-7", "9007199254740992.0")))
	}
	if g.claims.Has(protocol.Bytes) {
		choices = append(choices, protocol.Text(g.illFormed))
	}
	if g.claims.Has(protocol.Opaque) {
		choices = append(choices, jsontree.Obj("$opaque", pick(g, "struct", "tuple")), jsontree.Obj("$opaque", pick(g, "keyword", "function")))
	}
	return pick(g, choices...)
}

// badKeys adds to an object a key that is no text, or two keys that are one (V4).
func (g *generator) badKeys(object jsontree.Object) any {
	a, b := g.twoSpellings(g.shortText())
	if !g.claims.Has(protocol.Map) || g.oneIn(2) {
		value := g.scalar()
		return shuffled(g, object.With(a, value).With(b, pick(g, value, g.scalar())))
	}
	keys := []any{nil, jsontree.Int(g.below(12) - 1)}
	if g.claims.Has(protocol.Bytes) {
		keys = append(keys, protocol.Text(g.illFormed))
	}
	if g.claims.Has(protocol.Atom) && g.oneIn(4) {
		keys, object = []any{jsontree.Obj("$atom", pick(g, a, b))}, object.With(a, nil)
	}
	return mapOf(object, func(name string) any { return name }, []any{pick(g, keys...), g.scalar()})
}

// spoil plants a fault in an object, at any depth.
func (g *generator) spoil(v any) any {
	if tag, _ := protocol.Tag(v); tag != "" {
		v = jsontree.Obj("a", v)
	}
	if g.oneIn(4) {
		v = jsontree.Obj("a", v, "b", []any{g.scalar()})
		return changeOne(g, v, func(array []any) any { return inserted(g, array, g.valueWithoutBytes()) })
	}
	return changeOne(g, v, func(object jsontree.Object) any {
		if g.oneIn(4) {
			return g.badKeys(object)
		}
		return shuffled(g, object.With(pick(g, g.fragments...)+g.fragment(), g.valueWithoutBytes()))
	})
}

// mistyped returns a value of any JSON type, among them those that pass for another.
func (g *generator) mistyped() any {
	if g.oneIn(8) && g.claims.Has(protocol.Float) {
		return jsontree.Obj("$float", pick(g, "1.0", "3.0", "0.5"))
	}
	return g.anyType()
}

func (g *generator) anyType() any {
	return pick[any](g, nil, nil, true, false, jsontree.Int(0), jsontree.Int(1), "", "1", "a", []any{}, []any{"a"}, []any{nil}, jsontree.Obj(), jsontree.Obj("a", nil))
}
