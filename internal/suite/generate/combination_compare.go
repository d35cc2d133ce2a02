package generate

import (
	"fmt"
	"slices"
	"strings"
)

// everyPair sets each of some values against each.
func everyPair(values []any) []bodyPair {
	return listOf(len(values)*len(values), func(i int) bodyPair { return bodyPair{values[i/len(values)], cycle(values, i)} })
}

func rawValues(texts ...string) []any {
	return listOf(len(texts), func(i int) any { return raw(texts[i]) })
}

// arraysOf returns every array of up to so many of the elements.
func arraysOf(elements []any, most int) (arrays []any) {
	for length := range most + 1 {
		for _, list := range tuples(elements, length) {
			arrays = append(arrays, list)
		}
	}
	return arrays
}

// asElements puts each pair into arrays where an unordered engine must cancel it, or leave it over.
func asElements(pairs []bodyPair) []bodyPair {
	return listOf(len(pairs), func(i int) bodyPair { return bodyPair{[]any{pairs[i][0], true}, []any{true, pairs[i][1]}} })
}

func smallValuesCompared(p prober) {
	p = p.expecting(differ).upTo(1 << 18)
	for _, list := range []struct {
		name, rules string
		strict      bool
		values      []any
	}{
		{"empty or false values", "B2", false, rawValues("null", "false", "0", `""`, "[]", "{}", `"[]"`, `"{}"`, `"0"`, `"null"`, `" "`, `"a="`)},
		{"spellings of a number", "B9", false, rawValues("1", "1.0", "1e0", "10e-1", "0.1E+1", "10", "1e1", "1E01",
			"10.0", "100", "100.00", "1e2", "0.1", "0.10", "1e-1", "-1", "-1.0")},
		{"spellings of zero and of extremes", "B12 B9", true, rawValues("0", "-0", "0.0", "-0.0", "0e5", "-0E-5", "0.00",
			"1e-400", "10e-401", "2e-400", "1e400", "10e399", "2e400", "9007199254740992", "9007199254740993", "9007199254740993.0", "9007199254740992.0")},
		{"numbers with the same digits", "B9", false, rawValues("0.005", "0.05", "0.5", "5.0", "50.0", "-0.5", "-5.0", "5", "-5",
			"-1", "-2", "-1.0", "-2.0", "1.5", "15.0", "5.1", "1.05")},
		{"scalars and their texts", "B2", false, rawValues("1.5", `"1.5"`, `"15e-1"`, `"1.5e0"`, `"1.5e+0"`, `"n1.5"`, `"3/2"`,
			"15", `"15"`, `"15e0"`, `"i15"`, `"#15"`, `"15n"`, "true", `"true"`, `"True"`, "null", `"None"`)},
		{"numbers that share a float", "B12", true, rawValues("5e-324", "4e-324", "3e-324", "1.2345e-320", "1.2346e-320",
			"1.7976931348623157e308", "1.7976931348623158e308",
			"0.1", "0.10000000000000001", "0.1000000001", "9.007199254740992e15", "9.007199254740993e15", "1e22", "1e23", "9.999999999999999e22")},
		{"strings that carry something", "B3 B4 B5", true, []any{"a=1&b=2", "b=2&a=1", "a=1", `{"a":"1","b":"2"}`, `{"b":"2", "a":"1"}`, obj("a", "1", "b", "2"),
			`["a=1&b=2"]`, `["b=2&a=1"]`, `"a=1&b=2"`, `{"a":"[1]"}`, `{"a":"[ 1]"}`, `{"a":[1]}`, "a=[1]&b=2", "a=[ 1]&b=2"}},
	} {
		p.on(list.rules).strictIf(list.strict).ask("every two "+list.name, func() request { return p.comparePairs(everyPair(list.values)) })
		if p.unordered() {
			p.on(list.rules, "B7").strict().ask("every two "+list.name+", as elements", func() request { return p.comparePairs(asElements(everyPair(list.values))) })
		}
	}

	// The keys of objects show in the paths which elements were paired.
	elements := []any{obj("a", num(0)), obj("b", num(0)), obj("c", num(0))}
	askArrays := func(p prober, label string, elements []any, most int) {
		p.ask("every two arrays of "+label, func() request { return p.comparePairs(everyPair(arraysOf(elements, most))) })
	}
	if leftovers := p.on("B7", "B15").strict(); p.unordered() {
		askArrays(leftovers, "up to three elements", elements, 3)
		askArrays(leftovers, "up to four elements of two sorts", elements[:2], 4)
		askArrays(leftovers, "arrays", rawValues("[1,2]", "[2,1]", "[1,1]", `"[2,1]"`), 2)
	} else {
		askArrays(p.on("B6"), "up to three elements", elements, 2)
	}
	for _, steps := range []string{"[0]", "[1]", "[2]", "[0].a", "[1].b", "[0] [1]", "[0] [2]", "[1] [2]", "[0].a [0].b [2]"} {
		p.on("B8", p.arrayRule()).strictIfUnordered().ask(fmt.Sprintf("every two short arrays, with %s ignored", steps), func() request {
			pairs := everyPair(arraysOf(elements[:2], 3))
			var ignore []string
			for i := range pairs {
				ignore = append(ignore, prefixed("$."+shortName(i), strings.Fields(steps))...)
			}
			return p.comparePairs(pairs, ignore...)
		})
	}

	// A path is matched as it is spelled, in an element too, where it decides whether order is set aside.
	for _, g := range LookAlikes {
		keys := slices.DeleteFunc(slices.Clone(g.Texts), func(key string) bool { return strings.ContainsAny(key, `.[]"`) }) // those are quoted
		for _, hidden := range keys[min(1, len(keys)):] {
			p.on("B8").strictIfUnordered().ask(fmt.Sprintf("%s: only the key %+q ignored", g.Name, hidden), func() request {
				rows := []any{obj(hidden, num(1)), obj(hidden, num(2))}
				return p.compare(keyed(keys).With("~", rows).With("~~", true), keyed(inserted(keys, 0, "!")).With("~", reversed(rows)),
					"$."+hidden, "$.~[0]."+hidden, "$.~[1]."+hidden)
			})
		}
	}

	// What was found at one path says nothing of another, where ignore hides more or less.
	for _, c := range []change{oneMoreMember, changeInDocument, changeInForm} {
		for _, hidden := range []int{0, 1} {
			p.on("B8", c.rule).strictIfUnordered().ask(fmt.Sprintf("%s three times, ignored at place %d", c.name, hidden+1), func() request {
				return p.comparePairs(slices.Repeat([]bodyPair{{c.baseline, c.candidate}}, 3), "$."+shortName(hidden)+".b")
			})
		}
	}
}
