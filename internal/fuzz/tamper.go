package fuzz

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/conform/conform/internal/jsontree"
	"github.com/conform/conform/internal/nfc"
	"github.com/conform/conform/internal/protocol"
	"github.com/conform/conform/internal/versions"
	"github.com/conform/conform/reference/canonical"
)

type tampering func(*generator, jsontree.Object) jsontree.Object

var (
	laxTamperings    = []tampering{(*generator).otherVersion, (*generator).otherAlgorithm, (*generator).otherSign}
	strictTamperings = slices.Concat(laxTamperings, []tampering{
		(*generator).otherSign, (*generator).otherCount, (*generator).otherCount, (*generator).otherCount, (*generator).reshape,
		(*generator).reshape, (*generator).otherField, (*generator).otherField, (*generator).disorder, (*generator).disorder,
		(*generator).copyEntry, (*generator).uncanonical, (*generator).uncanonical,
	})
)

// tamper changes a record in its structure, its spelling or its bytes. The
// result may still be valid, and must then be accepted.
func (g *generator) tamper(held string) string {
	tree, _ := jsontree.Parse([]byte(held))
	record, isObject := tree.(jsontree.Object)
	strict := g.claims.Has(protocol.StrictVerify)
	switch {
	case !isObject || g.oneIn(7):
		return g.damage(held)
	case strict && g.oneIn(7):
		return g.respellToken(held)
	case strict:
		return string(jsontree.Compact(recount(record, pick(g, strictTamperings...)(g, record))))
	}
	return string(jsontree.Compact(pick(g, laxTamperings...)(g, record)))
}

// damage cuts, drops, replaces or adds a few bytes.
func (g *generator) damage(text string) string {
	at := g.index(len(text) + 1)
	for at < len(text) && !utf8.RuneStart(text[at]) {
		at++
	}
	_, size := utf8.DecodeRuneInString(text[at:])
	extra := pick(g, string(rune(g.below(0x80))), g.awkward(), pick(g, ",", "0", "-", " ", "\n", "\ufeff", "}", "{}", "/**/", "\x00", "\f"))
	if g.claims.Has(protocol.Bytes) && g.oneIn(4) {
		extra = g.illFormed
	}
	return pick(g, text[:at], text[:at]+text[at+size:], text[:at]+extra+text[at:], text[:at]+extra+text[at:], text[:at]+extra+text[at+size:])
}

var token = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|[-+.\w]+|.`)

// respellToken writes one token in another way, which JSON may or may not allow.
func (g *generator) respellToken(text string) string {
	tokens := token.FindAllStringIndex(text, -1)
	if len(tokens) == 0 {
		return text
	}
	at := pick(g, tokens...)
	if escaped := slices.DeleteFunc(tokens, func(at []int) bool { return isPlain(text[at[0]:at[1]]) }); len(escaped) > 0 && g.oneIn(2) {
		at = pick(g, escaped...)
	}
	old := text[at[0]:at[1]]
	other := pick(g, g.space()+old, old+g.space(), old+old, ","+old)
	switch v, _ := jsontree.Parse([]byte(old)); v := v.(type) {
	case string:
		other = pick(g, g.quoteOneOddly(v), g.quoteOneOddly(v), g.quoteOneOddly(v), `"`+v+`"`,
			old[:len(old)-1]+pick(g, `\ud800`, `\udc00`, `\udc00\ud800`, `\x41`, `\u00e`, `\'`, `\a`)+`"`)
	case json.Number:
		other = pick(g, old+".0", old+"e0", old+"E+0", "0"+old, "+"+old, "-"+old, old+".", "-0", "NaN", "Infinity")
	}
	return text[:at[0]] + other + text[at[1]:]
}

func isPlain(token string) bool {
	return !strings.ContainsFunc(token, func(r rune) bool { return r > '~' || strings.ContainsRune(`\/<>&`, r) })
}

func (g *generator) otherVersion(record jsontree.Object) jsontree.Object {
	version, _ := record.Int("schema_version")
	digit := jsontree.Int(version)
	if g.oneIn(10) {
		return record.Without("schema_version")
	}
	other := jsontree.Int(g.below(6))
	return record.With("schema_version", pick[any](g, other, other, other, string(digit), digit+".0", digit+"0", "-"+digit, jsontree.Int(version+256), g.anyType()))
}

func (g *generator) otherAlgorithm(record jsontree.Object) jsontree.Object {
	algorithm := pick[any](g, pick(g, versions.Algorithms...), pick(g, otherAlgorithms...), g.anyType())
	switch _, has := record.Lookup("algorithm"); {
	case has && g.oneIn(4):
		return record.Without("algorithm")
	case has:
		return record.With("algorithm", algorithm)
	case record.Get("classes") != nil:
		return append(jsontree.Obj("algorithm", algorithm), record...)
	}
	return slices.Insert(slices.Clone(record), min(1, len(record)), jsontree.Member{Name: "algorithm", Value: algorithm})
}

// inLists changes one of a record's classes, or an envelope's nodes or edges.
func (g *generator) inLists(record jsontree.Object, change func([]any) []any) jsontree.Object {
	if classes := record.Object("classes"); classes != nil {
		return record.With("classes", g.inLists(classes, change))
	}
	lists := slices.DeleteFunc(record.Names(), func(name string) bool { return len(record.Array(name)) == 0 })
	if len(lists) == 0 {
		return record
	}
	name := pick(g, lists...)
	return record.With(name, change(record.Array(name)))
}

func (g *generator) otherSign(record jsontree.Object) jsontree.Object {
	sign := pick(g, pick(g, allSigns...), pick(g, allSigns...), g.misspell(pick(g, allSigns...)))
	if classes := record.Object("classes"); classes != nil {
		return record.With("classes", g.inList(classes, "changed_sign", func(entry jsontree.Object) any {
			return entry.With(pick(g, "declared_sign", "observed_sign"), nfc.String(sign))
		}))
	}
	return g.inList(record, "edges", func(edge jsontree.Object) any { return edge.With("sign", nfc.String(sign)) })
}

// otherCount moves a count a little, so that each bound of A10 is met from both sides.
func (g *generator) otherCount(record jsontree.Object) jsontree.Object {
	coverage := record.Object("coverage")
	if len(coverage) == 0 {
		return g.otherField(record)
	}
	name := pick(g, coverage.Names()...)
	n, _ := coverage.Int(name)
	n %= 1 << 20 // so that sums are the same whatever the size of an int
	count := pick(g, jsontree.Int(n+1), jsontree.Int(n-1), jsontree.Int(n+pick(g, -3, -2, 2, 3, 256)), json.Number(g.digits(g.claims.Has(protocol.BigInt))))
	return record.With("coverage", coverage.With(name, count))
}

// reshape drops, adds or retypes a member, and keeps the object in order.
func (g *generator) reshape(record jsontree.Object) jsontree.Object {
	change := func(object jsontree.Object) any {
		if len(object) == 0 || g.oneIn(3) {
			name := pick(g, "weight", "sign", "declared_sign", "declared_sign_only", "provenance", "zz", g.word())
			at, _ := slices.BinarySearchFunc(object.Names(), name, canonical.Compare)
			return slices.Insert(slices.Clone(object), at, jsontree.Member{Name: name, Value: pick[any](g, "allow", jsontree.Int(0), g.anyType())})
		}
		name := pick(g, object.Names()...)
		return pick(g, object.Without(name), object.With(name, g.anyType()), object.With(name, g.anyType()))
	}
	if part := pick(g, "classes", "coverage", "", ""); record.Object(part) != nil {
		return record.With(part, change(record.Object(part)))
	}
	if g.oneIn(3) {
		return change(record).(jsontree.Object)
	}
	return g.inLists(record, func(list []any) []any {
		return pick(g, g.changeElement(list, change), g.changeElement(list, change), g.changeElement(list, change), inserted(g, list, g.anyType()))
	})
}

// otherField gives an entry, a node or an edge another word or another id.
func (g *generator) otherField(record jsontree.Object) jsontree.Object {
	return g.inLists(record, func(list []any) []any {
		return g.changeElement(list, func(element jsontree.Object) any {
			return changeOne(g, element, func(s string) any {
				return nfc.String(pick(g, g.misspell(s), g.relative(s), pick(g, "resource_template", "invoke", "observed")))
			})
		})
	})
}

// disorder swaps, repeats or drops an element, or sorts a list in another order (D7, G4).
func (g *generator) disorder(record jsontree.Object) jsontree.Object {
	return g.inLists(record, func(list []any) []any {
		i := g.index(len(list))
		j := min(i+1, len(list)-1)
		return pick(g, replaced(replaced(list, i, list[j]), j, list[i]), slices.Insert(slices.Clone(list), i, list[i]), without(list, i),
			sortedBy(list, pick(g, strings.Compare, canonical.Compare), pick(g, []string{"id", "from", "to", "kind"}, []string{"id", "from", "kind", "to"})))
	})
}

func sortedBy(list []any, compare func(a, b string) int, members []string) []any {
	return slices.SortedStableFunc(slices.Values(list), func(a, b any) int {
		x, _ := a.(jsontree.Object)
		y, _ := b.(jsontree.Object)
		return slices.CompareFunc(members, members, func(name, _ string) int { return compare(x.Text(name), y.Text(name)) })
	})
}

// copyEntry puts a label into a second class, at its proper place (A9).
func (g *generator) copyEntry(record jsontree.Object) jsontree.Object {
	classes := record.Object("classes")
	var entries []any
	for _, name := range classes.Names() {
		entries = append(entries, classes.Array(name)...)
	}
	if len(entries) == 0 {
		return g.disorder(record)
	}
	old, _ := pick(g, entries...).(jsontree.Object)
	entry, class := old.Without("declared_sign").Without("observed_sign"), pick(g, classes.Names()...)
	if class == "changed_sign" {
		entry = jsontree.Obj("declared_sign", "allow", "from", old.Get("from"), "kind", old.Get("kind"), "observed_sign", "deny", "to", old.Get("to"))
	}
	list := sortedBy(append(slices.Clone(classes.Array(class)), entry), canonical.Compare, []string{"from", "to", "kind"})
	return record.With("classes", classes.With(class, list))
}

// uncanonical breaks group V anywhere in the record, its window and labels included.
func (g *generator) uncanonical(record jsontree.Object) jsontree.Object {
	if g.oneIn(4) {
		return changeOne(g, record, func(s string) any { return pick[any](g, decomposed(s), s+g.fragment(), json.Number("1.5")) }).(jsontree.Object)
	}
	return changeOne(g, record, func(object jsontree.Object) any {
		if len(object) == 0 {
			return shuffled(g, jsontree.Obj(pick(g, g.fragments...), nil, g.fragment(), nil))
		}
		i := g.below(len(object))
		j, m := min(i+1, len(object)-1), object[i]
		return pick(g, replaced(replaced(object, i, object[j]), j, m),
			slices.Insert(slices.Clone(object), i+g.below(2), jsontree.Member{Name: m.Name, Value: pick(g, m.Value, g.anyType())}),
			replaced(object, i, jsontree.Member{Name: decomposed(m.Name), Value: m.Value}),
			slices.SortedStableFunc(slices.Values(object), func(a, b jsontree.Member) int { return strings.Compare(a.Name, b.Name) }))
	}).(jsontree.Object)
}
