package generate

import (
	"fmt"
	"slices"
	"strings"
)

// A bodyStack is two large bodies that agree, but for one value of the caller's in each.
type bodyStack struct {
	name  string
	array bool
	plant func(v any, s spot, candidate bool) any
}

var bodyStacks = []bodyStack{
	{"members", false, func(v any, s spot, candidate bool) any {
		o := allHolding(listOf(s.Of, name), "s").With(name(s.Index), v)
		if candidate {
			return reversed(o)
		}
		return o
	}},
	{"elements", true, func(v any, s spot, _ bool) any {
		return replaced(nameList(s.Of), v, s.Index)
	}},
	{"a document's members", false, func(v any, s spot, _ bool) any {
		return obj("d", compact(allHolding(listOf(s.Of, name), "s").With(name(s.Index), v)))
	}},
}

func changeNeedles(p prober) {
	for turn, c := range slices.Concat(changes, respellings) {
		same := turn >= len(changes)
		for i, s := range spots(turn, 2) {
			stack := cycle(bodyStacks, i+turn)
			// Lax engines place a leftover as they like, and cancel strings by their text.
			_, isString := c.baseline.(string)
			laxEnginesDiffer := same && isString || !same && s.Index != 0
			strict := c.strict || p.unordered() && stack.array && laxEnginesDiffer
			p.on(c.rule).agreeing(same).strictIf(strict).ask(fmt.Sprintf("%s among %s, %v", c.name, stack.name, s), func() request {
				return p.compare(stack.plant(c.baseline, s, false), stack.plant(c.candidate, s, true))
			})
		}
	}
	p = p.expecting(differ)
	for turn, s := range spots(1, 3) {
		sided := func(whole, less any) request {
			if turn%2 == 0 {
				return p.compare(whole, less)
			}
			return p.compare(less, whole)
		}
		members := func() object { return keyed(listOf(s.Of, name)) }
		p.on("B2").ask(fmt.Sprint("a member on one side only, ", s), func() request { return sided(members(), members().Without(name(s.Index))) })
		p.on("B2").ask(fmt.Sprint("a member under another name, ", s), func() request {
			renamed := members()
			renamed[s.Index].Name += "x"
			return sided(members(), renamed)
		})
		p.on("B5").ask(fmt.Sprint("a form's value changed, ", s), func() request { return sided(formOf(members()), formOf(members().With(name(s.Index), "x"))) })
		p.on("B5").ask(fmt.Sprint("a form's key on one side only, ", s), func() request { return sided(formOf(members()), formOf(members().Without(name(s.Index)))) })
		p.on(p.arrayRule(), "B2").strictIfUnordered().ask(fmt.Sprintf("one more element after %d", s.Index+1), func() request {
			list := nameList(s.Index + 1)
			return sided(append(list, name(0)), list)
		})
	}
}

func characterNeedles(p prober) {
	for _, s := range textSpots {
		p.on("B2").expecting(differ).upTo(2*s.Of+leastRecord).ask(fmt.Sprint("one character changed ", s), func() request {
			return p.compare(obj("a", planted("!", s.Index, s.Of)), obj("a", planted("?", s.Index, s.Of)))
		})
		if s.Of > 1000 {
			p.on("B1", "B3").expecting(differ).upTo(2*s.Of+leastRecord).ask(fmt.Sprint("one character changed in a body that is not JSON, ", s), func() request {
				return p.compare(raw(planted("!", s.Index, s.Of)), raw(planted("?", s.Index, s.Of)))
			})
		}
	}
}

// syntaxNeedles compares bodies that would agree if they were JSON.
func syntaxNeedles(p prober) {
	for turn, f := range []textFault{
		{"NaN", "B1", "NaN"}, {"a leading zero", "B1", "01"}, {"a raw line feed", "B1", "\"\n\""},
		{"a raw control character after 1,100 others", "B1", `"` + Filler(1100) + "\x1f" + `"`},
		{"a repeated name", "B13", `{"a":1,"a":1}`}, {"a lone surrogate", "B13", `"\ud800"`},
		{"a lone surrogate after 1,100 characters", "B13", `"` + Filler(1100) + `\udc00"`},
	} {
		for i, s := range spots(turn, 1) {
			stack := cycle(bodyStacks, turn+i)
			p.on(f.rule).expecting(differ).strictIf(f.rule == "B13").ask(fmt.Sprintf("%s among %s, %v", f.name, stack.name, s), func() request {
				body := compact(stack.plant(raw(f.text), s, false))
				return p.compare(raw(body), raw(strings.Replace(body, ",", ", ", 1)))
			})
		}
	}
}

func swapNeedles(p prober) {
	for _, at := range distant() {
		first, second, n := at[0].Index, at[1].Index, at[1].Of
		p.on(p.arrayRule()).agreeing(p.unordered()).ask("elements swapped "+between(at), func() request {
			list := nameList(n)
			return p.compare(list, replaced(replaced(list, list[first], second), list[second], first))
		})
		p.on(p.arrayRule()).expecting(differ).strictIfUnordered().ask("one element in another's place, "+between(at), func() request {
			list := nameList(n)
			return p.compare(append(list, list[second]), append(list[:n:n], list[first]))
		})
		p.on("B13").expecting(differ).strict().ask("one name "+between(at), func() request {
			o := keyed(listOf(n, name))
			o[second] = o[first]
			return p.compare(o, reversed(o))
		})
	}
	for turn, c := range changes {
		if n := cycle([]int{41, 270}, turn); p.unordered() && !c.strict {
			p.on("B7", c.rule).expecting(differ).ask(fmt.Sprintf("%s before %d elements in another order", c.name, n), func() request {
				return p.compareBeforeShuffled(c.baseline, c.candidate, n)
			})
		}
	}
}
