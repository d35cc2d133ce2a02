package generate

import (
	"fmt"
	"slices"
	"strings"
)

func (groups Groups) compared(p prober) {
	p = p.expecting(differ)
	var firsts, others []any
	for _, g := range groups {
		var pairs []bodyPair
		for i, text := range g.Texts[1:] {
			pairs = append(pairs, bodyPair{g.Texts[0], text})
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
			p.on("B8").strictIfUnordered().ask(g.Name+", as keys of which one is ignored", func() request {
				return p.compare(keyed(g.Texts), keyed(inserted(g.Texts, 0, "~")), "$."+g.Texts[0], "$.~")
			})
		}
		p.on(p.arrayRule()).ask(g.Name+", before 40 elements in another order", func() request {
			list := nameList(40)
			return p.compare(inserted(list, 0, any(g.Texts[0])), inserted(scattered(list), 0, any(g.Texts[1])))
		})
	}
	p.askCrowded(firsts, others)
	for _, length := range []int{270, 1100} {
		p.on(p.arrayRule(), "B2").upTo(1<<20).ask(fmt.Sprintf("every group, with %d more characters, in every place", length), func() request {
			return p.compareEverywhere(listOf(len(groups), func(i int) bodyPair {
				return bodyPair{groups[i].Texts[0] + Filler(length), groups[i].Texts[1] + Filler(length)}
			}))
		})
	}
}

// askCrowded sets values against others among 1,031 elements that agree.
func (p prober) askCrowded(firsts, others []any) {
	p.on(p.arrayRule(), "B15").strictIfUnordered().ask("every pair, among 1,031 elements", func() request {
		crowd := nameList(haystack)
		own := func(values []any) []any {
			return listOf(len(values), func(i int) any { return obj(name(i), values[i]) })
		}
		return p.compare(obj("bare", slices.Concat(crowd, firsts), "held", own(firsts)), obj("bare", slices.Concat(crowd, others), "held", own(others)))
	})
}
