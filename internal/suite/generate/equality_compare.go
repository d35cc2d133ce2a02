package generate

import (
	"fmt"
	"slices"
	"strings"

	"github.com/conform/conform/internal/jsontree"
)

// valuePlaces are the places in which compare sets one value against another.
var valuePlaces = []struct {
	name string
	put  func(v any, candidate bool) any
}{
	{"members", func(v any, _ bool) any { return obj("v", v) }},
	{"elements", func(v any, candidate bool) any {
		if candidate {
			return []any{v, "y", "x"}
		}
		return []any{v, "x", "y"}
	}},
	{"members of elements", func(v any, _ bool) any { return []any{obj("v", v), "x"} }},
	{"members of documents", func(v any, _ bool) any { return compact(obj("v", v)) }},
}

// compareEverywhere sets each pair against each other in every one of the valuePlaces.
func (p prober) compareEverywhere(pairs [][2]any) request {
	var baseline, candidate object
	for i, pair := range pairs {
		for j, place := range valuePlaces {
			key := fmt.Sprint("p", i, "-", j)
			baseline = append(baseline, jsontree.Member{Name: key, Value: place.put(pair[0], false)})
			candidate = append(candidate, jsontree.Member{Name: key, Value: place.put(pair[1], true)})
		}
	}
	return p.compare(baseline, candidate)
}

// compareKeys gives the first key to the baseline and the others to the candidate,
// and then all to both, in an object and in a form.
func (p prober) compareKeys(keys []string) request {
	same := func(keys []string) object {
		return listOf(len(keys), func(i int) jsontree.Member { return jsontree.Member{Name: keys[i], Value: true} })
	}
	bodies := listOf(2, func(i int) object {
		own := same([][]string{keys[:1], keys[1:]}[i])
		all := []object{keyed(keys), reversed(keyed(keys))}[i]
		return obj("one", own, "all", all, "one-form", formOf(own)+"&~=1", "all-form", formOf(all))
	})
	return p.compare(bodies[0], bodies[1])
}

func (p prober) askUnequalCompared(groups []Group) {
	p = p.expecting(differ)
	var firsts, others []any
	for _, g := range groups {
		var pairs [][2]any
		for i, text := range g.Texts[1:] {
			pairs = append(pairs, [2]any{g.Texts[0], text})
			firsts, others = append(firsts, g.Texts[0]), append(others, text)
			// One difference alone also tells on a program whose paths are not judged.
			place := cycle(valuePlaces, len(firsts))
			p.on("B2").ask(fmt.Sprintf("%s: %+q against %+q, as %s", g.Name, g.Texts[0], text, place.name), func() request {
				return p.compare(place.put(g.Texts[0], false), place.put(g.Texts[i+1], true))
			})
		}
		p.on("B2", p.arrayRule()).ask(g.Name+", as values in every place", func() request { return p.compareEverywhere(pairs) })
		p.on("B5").ask(g.Name+", as a form's values", func() request {
			return p.compare(formOf(byIndex(slices.Repeat(g.Texts[:1], len(g.Texts)))), formOf(byIndex(g.Texts)))
		})
		quoted := slices.ContainsFunc(g.Texts, func(text string) bool { return strings.ContainsAny(text, `.[]"`) })
		p.on("B2", "B5").strictIf(quoted).ask(g.Name+", as keys", func() request { return p.compareKeys(g.Texts) })
		if !quoted {
			p.on("B8").strictIf(p.unordered()).ask(g.Name+", as keys of which one is ignored", func() request {
				return p.compare(keyed(g.Texts), keyed(inserted(g.Texts, 0, "~")), "$."+g.Texts[0], "$.~")
			})
		}
		p.on(p.arrayRule()).ask(g.Name+", before 40 elements in another order", func() request {
			list := listOf(40, func(i int) any { return name(i) })
			return p.compare(inserted(list, 0, any(g.Texts[0])), inserted(scattered(list), 0, any(g.Texts[1])))
		})
	}
	p.askCrowded(firsts, others)
	for _, length := range []int{270, 1100} {
		p.on(p.arrayRule(), "B2").upTo(1<<20).ask(fmt.Sprintf("every group, with %d more characters, in every place", length), func() request {
			return p.compareEverywhere(listOf(len(groups), func(i int) [2]any {
				return [2]any{groups[i].Texts[0] + filler(length), groups[i].Texts[1] + filler(length)}
			}))
		})
	}
}

// askCrowded sets values against others among 1,031 elements that agree.
func (p prober) askCrowded(firsts, others []any) {
	p.on(p.arrayRule(), "B15").strictIf(p.unordered()).ask("every pair, among 1,031 elements", func() request {
		crowd := listOf(haystack, func(i int) any { return name(i) })
		own := func(values []any) []any {
			return listOf(len(values), func(i int) any { return obj(name(i), values[i]) })
		}
		return p.compare(obj("bare", slices.Concat(crowd, firsts), "held", own(firsts)), obj("bare", slices.Concat(crowd, others), "held", own(others)))
	})
}
