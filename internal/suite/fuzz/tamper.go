package fuzz

import (
	"encoding/json"
	"math/big"
	"slices"
	"strings"

	"github.com/conform/conform/internal/jsontree"
	"github.com/conform/conform/internal/nfc"
	"github.com/conform/conform/internal/suite/protocol"
	"github.com/conform/conform/internal/suite/shrink"
	"github.com/conform/conform/reference/canonical"
)

// A rewriting changes the structure of a graph or a record. The result may still be valid, and must then be accepted.
type rewriting func(*generator, jsontree.Object) jsontree.Object

var (
	laxRewritings    = []rewriting{(*generator).otherVersion, (*generator).otherAlgorithm, (*generator).otherSign}
	strictRewritings = slices.Concat(laxRewritings, []rewriting{
		(*generator).otherSign, (*generator).otherCount, (*generator).otherCount, (*generator).otherCount, (*generator).largeCounts,
		(*generator).reshape, (*generator).reshape, (*generator).retype, (*generator).retype, (*generator).otherField, (*generator).otherField,
		(*generator).disorder, (*generator).disorder, (*generator).copyEntry, (*generator).uncanonical, (*generator).uncanonical,
	})
)

// tampering chooses a way to change a record: in its bytes, its spelling or its structure.
func (g *generator) tampering() func(string) string {
	rewrite := pick(g, laxRewritings...)
	switch strict := g.claims.Has(protocol.StrictVerify); {
	case g.oneIn(10):
		return g.damage
	case g.oneIn(20):
		return g.surround
	case g.oneIn(7):
		return g.respellToken
	case strict:
		rewrite = pick(g, strictRewritings...)
	}
	return func(held string) string { return g.rewritten(held, rewrite) }
}

func (g *generator) rewritten(held string, rewrite rewriting) string {
	tree, _ := jsontree.Parse([]byte(held))
	record, isObject := tree.(jsontree.Object)
	if !isObject {
		return g.damage(held)
	}
	return string(jsontree.Compact(shrink.Recount(record, rewrite(g, record))))
}

func (g *generator) otherVersion(record jsontree.Object) jsontree.Object {
	version := smallCount(record, "schema_version")
	digit := jsontree.Int(version)
	if g.oneIn(10) {
		return record.Without("schema_version")
	}
	other := jsontree.Int(pick(g, version+1, version+1, version-1, g.below(6)))
	return record.With("schema_version", pick[any](g, other, other, g.confusion(digit), pick(g, digit+".0", digit+".0", digit+"0", "-"+digit, jsontree.Int(version+256))))
}

func (g *generator) otherAlgorithm(record jsontree.Object) jsontree.Object {
	algorithm := pick[any](g, pick(g, g.claims.Digests()...), g.badAlgorithm(), g.anyType())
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
	sign := pick(g, pick(g, allSigns...), pick(g, "unset", "unknown", "ungoverned"), g.misspell(pick(g, allSigns...)))
	if classes := record.Object("classes"); classes != nil {
		return record.With("classes", g.inList(classes, "changed_sign", func(entry jsontree.Object) any {
			return entry.With(pick(g, "declared_sign", "observed_sign"), nfc.String(sign))
		}))
	}
	return g.inList(record, "edges", func(edge jsontree.Object) any { return edge.With("sign", nfc.String(sign)) })
}

var otherSignCount = map[string]string{"declared_sign_only": "observed_sign_only", "observed_sign_only": "declared_sign_only"}

// smallCount reads a count as 0 if it is large, so that sums are the same whatever the size of an int.
func smallCount(object jsontree.Object, name string) int {
	if n, ok := object.Int(name); ok && -1<<20 < n && n < 1<<20 {
		return n
	}
	return 0
}

// otherCount moves a count next to its own value or another's, so that each bound of A10 is met from both sides.
func (g *generator) otherCount(record jsontree.Object) jsontree.Object {
	coverage := record.Object("coverage")
	if len(coverage) == 0 {
		return record
	}
	name, agreed := pick(g, coverage.Names()...), len(record.Object("classes").Array("declared_and_observed"))
	near := smallCount(coverage, pick(g, name, name, pick(g, coverage.Names()...)))
	if other, isSignCount := otherSignCount[name]; isSignCount && !g.oneIn(3) {
		near = agreed - smallCount(coverage, other)
	}
	if g.oneIn(8) {
		return record.With("coverage", coverage.With(name, json.Number(g.digits(g.claims.Has(protocol.BigInt)))))
	}
	return record.With("coverage", coverage.With(name, jsontree.Int(near+pick(g, 1, 1, 1, -1, -1, 0, pick(g, -2, 2, 256)))))
}

// largeCounts makes the node counts, which A10 bounds only by one another, neighbours at the end of some width.
func (g *generator) largeCounts(record jsontree.Object) jsontree.Object {
	coverage := record.Object("coverage")
	if coverage == nil {
		return record
	}
	base, _ := new(big.Int).SetString(g.digits(g.claims.Has(protocol.BigInt)), 10)
	for _, name := range []string{"declared_nodes", "nodes_in_both", "observed_nodes"} {
		count := new(big.Int).Abs(base)
		coverage = coverage.With(name, json.Number(count.Sub(count, big.NewInt(int64(g.below(2)))).String()))
	}
	return record.With("coverage", coverage)
}

// retype replaces a value that the format gives a type with one that may pass for it.
func (g *generator) retype(record jsontree.Object) jsontree.Object {
	return g.inParts(record, func(object jsontree.Object) any {
		if len(object) == 0 {
			return object
		}
		m := pick(g, object...)
		return object.With(m.Name, g.confusion(m.Value))
	})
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
	return g.inParts(record, change)
}

// inParts changes one of the objects whose members the format names.
func (g *generator) inParts(record jsontree.Object, change func(jsontree.Object) any) jsontree.Object {
	if part := pick(g, "classes", "coverage", "", "", ""); record.Object(part) != nil {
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
		swapped := replaced(replaced(list, i, list[j]), j, list[i])
		return pick(g, swapped, swapped, slices.Insert(slices.Clone(list), i, list[i]), without(list, i),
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
		return changeOne(g, record, func(s string) any {
			return pick[any](g, decomposed(s), s+g.fragment(), g.plantText(s, g.fragment()), json.Number("1.5"))
		}).(jsontree.Object)
	}
	change := func(object jsontree.Object) any {
		if len(object) == 0 {
			return shuffled(g, jsontree.Obj(pick(g, g.fragments...), nil, g.fragment(), nil))
		}
		i := g.below(len(object))
		j, m := min(i+1, len(object)-1), object[i]
		swapped := replaced(replaced(object, i, object[j]), j, m)
		return pick(g, swapped, swapped,
			slices.Insert(slices.Clone(object), i+g.below(2), jsontree.Member{Name: m.Name, Value: pick(g, m.Value, g.anyType())}),
			replaced(object, i, jsontree.Member{Name: decomposed(m.Name), Value: m.Value}),
			slices.SortedStableFunc(slices.Values(object), func(a, b jsontree.Member) int { return strings.Compare(a.Name, b.Name) }))
	}
	return pick(g, change(record), changeOne(g, record, change), changeOne(g, record, change)).(jsontree.Object)
}
