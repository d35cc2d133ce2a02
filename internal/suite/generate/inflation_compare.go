package generate

import (
	"fmt"
	"slices"
	"strings"
)

func longStringsCompared(p prober) {
	p = p.on("B1").expecting(differ)
	for _, h := range Hazards {
		p.agreeing(isNFC(h.Text)).ask(h.Name+" in strings of 33 to 1,100 characters, spelled in two ways", func() request {
			return p.compareTexts(plantings(h.Text)[30:40])
		})
	}
	p.upTo(1<<20).ask("strings of 66,000 characters, spelled in two ways", func() request { return p.compareTexts(pastSixteenBits()[2:]) })
}

func sharedPrefixesCompared(p prober) {
	for _, length := range append(slices.Clone(prefixLengths), 66_000) {
		p.on("B2").expecting(differ).upTo(length*40).ask(fmt.Sprintf("texts that share %d characters", length), func() request {
			shared := Filler(length)
			if length > 1<<16 {
				return p.compareEverywhere([]bodyPair{{shared + "a", shared + "b"}})
			}
			return p.compareEverywhere([]bodyPair{{shared + "a", shared + "b"}, {shared + "a" + shared, shared + "b" + shared}})
		})
		if length < 1<<16 {
			p.on("B2", "B5").expecting(differ).upTo(length*16).ask(fmt.Sprintf("keys that share %d characters", length), func() request {
				return p.compareKeys([]string{Filler(length) + "a", Filler(length) + "b"})
			})
		}
	}
}

// A change is a value and what stands in its place in the candidate.
type change struct {
	name, rule          string
	baseline, candidate any
	strict              bool
}

var (
	anotherInteger   = change{name: "another integer", rule: "B2", baseline: num(-1), candidate: num(-2)}
	oneMoreMember    = change{name: "one more member", rule: "B2", baseline: obj("a", num(1)), candidate: obj("a", num(1), "b", num(2))}
	changeInDocument = change{name: "a change in a document", rule: "B4", baseline: `{"a":1,"b":2}`, candidate: `{"b":3,"a":1}`}
	changeInForm     = change{name: "a change in a form", rule: "B5", baseline: "a=1&b=2", candidate: "b=3&a=1"}
)

// changes are the differences between two values, one of each sort.
var changes = []change{
	anotherInteger,
	{name: "a number as a string", rule: "B2", baseline: num(-7), candidate: "-7"},
	{name: "true for 1", rule: "B2", baseline: obj("v", num(1)), candidate: obj("v", true)},
	{name: "a fraction for an integer", rule: "B9", baseline: num(-3), candidate: raw("-3.0")},
	{name: "another letter case", rule: "B1", baseline: "id", candidate: "ID"},
	{name: "a string's NFC", rule: "B1", baseline: "e\u0301", candidate: "\u00e9"},
	{name: "an array for an object", rule: "B2", baseline: object{}, candidate: []any{}},
	oneMoreMember, changeInDocument, changeInForm,
	{name: "a document for its value", rule: "B2", baseline: `{"a":1}`, candidate: obj("a", num(1))},
	{name: "absent for null", rule: "B11", baseline: obj("a", nil), candidate: object{}, strict: true},
	{name: "an integer's last digit", rule: "B12", baseline: raw("9007199254740993"), candidate: raw("9007199254740992"), strict: true},
	{name: "a fraction's last digit", rule: "B12", baseline: raw("0.10000000000000000001"), candidate: raw("0.1"), strict: true},
	{name: "a key that is quoted", rule: "B14", baseline: obj("a.b", num(1)), candidate: obj("a.b", num(2)), strict: true},
}

// respellings are the ways in which two values agree although their texts differ.
var respellings = []change{
	{name: "members in another order", rule: "B1", baseline: raw(`{"a":1,"b":"/"}`), candidate: raw(`{ "b":"\/", "a":1 }`)},
	{name: "a fraction spelled otherwise", rule: "B9", baseline: raw("-1.50"), candidate: raw("-15e-1")},
	{name: "a document in another order", rule: "B4", baseline: `{"a":1,"b":2}`, candidate: ` {"b":2, "a":1}`},
	{name: "a form in another order", rule: "B5", baseline: "a=1&b=2&a=3", candidate: "b=2&a=1&a=3"},
	{name: "minus zero", rule: "B12", baseline: obj("v", raw("-0")), candidate: obj("v", num(0)), strict: true},
}

// allChanges returns what the two bodies hold for every change and respelling, or for the lax ones alone.
func allChanges(strict bool) (baseline, candidate object) {
	for i, c := range slices.Concat(changes, respellings) {
		if strict || !c.strict {
			baseline, candidate = baseline.With(fmt.Sprint("c", i), c.baseline), candidate.With(fmt.Sprint("c", i), c.candidate)
		}
	}
	return baseline, candidate
}

func manyMembersCompared(p prober) {
	p = p.expecting(differ)
	for _, n := range []int{33, 260, 1030} {
		for _, strict := range []bool{false, true} {
			p.on("B2", "B1").strictIf(strict).ask(fmt.Sprintf("changes of every sort among %d members in another order", n), func() request {
				same := keyed(listOf(n, name))
				baseline, candidate := allChanges(strict)
				return p.compare(slices.Concat(same, baseline, obj("gone", true)), scattered(slices.Concat(same, candidate, obj("new", true))))
			})
		}
		p.on("B2").ask(fmt.Sprintf("%d members that all differ", n), func() request {
			return p.compare(keyed(listOf(n, name)), keyed(reversed(listOf(n+n%2, name))))
		})
		p.on("B8").strictIfUnordered().ask(fmt.Sprintf("%d ignored paths, some the start of one that differs", n/2), func() request {
			keys := listOf(n, func(i int) string { return fmt.Sprint("k", i) })
			ignore := scattered(listOf(n/2, func(i int) string { return "$." + keys[2*i+1] }))
			return p.compare(keyed(keys), keyed(inserted(keys, 0, "first")), ignore...)
		})
	}
	p.on("B14").strict().ask("260 keys of every sort that all differ", func() request {
		keys := rivals(260, append([]string{".", "[0]", "]"}, Rivals...))
		return p.compare(keyed(keys), keyed(reversed(keys)))
	})
	p.on("B7", "B6").agreeing(p.unordered()).ask("1,030 arrays in another order", func() request {
		keys := listOf(1030, name)
		return p.compare(allHolding(keys, []any{true, "a"}), allHolding(keys, []any{"a", true}))
	})
}

// longArraysCompared keeps an array that is out of order near 1,000 elements,
// since an engine that tries every pair, as B7 reads, must not run out of time.
func longArraysCompared(p prober) {
	reordered := p.on(p.arrayRule()).agreeing(p.unordered())
	for _, n := range []int{9, 33, 70, 260, 1030} {
		reordered.ask(fmt.Sprintf("%d integers, some repeated, in another order", n), func() request {
			list := listOf(n, func(i int) any { return num(i % (n - 3)) })
			return p.compare(list, scattered(list))
		})
		if n < 1000 {
			reordered.ask(fmt.Sprintf("%d objects in another order, as are their members and arrays", n), func() request {
				return p.compare(listOf(n, func(i int) any { return obj("id", num(i/2), "t", []any{num(i), "x"}) }),
					scattered(listOf(n, func(i int) any { return obj("t", []any{"x", num(i)}, "id", num(i/2)) })))
			})
			reordered.strictIfUnordered().ask(fmt.Sprintf("%d documents and forms in another order, inside too", n), func() request {
				spelled := func(formats ...string) []any {
					return listOf(n, func(i int) any { return fmt.Sprintf(cycle(formats, i), i) })
				}
				return p.compare(spelled(`{"a":%d,"b":[1,2]}`, "a=%d&b=2"), scattered(spelled(`{"b":[2,1],"a":%d}`, "b=2&a=%d")))
			})
		}
		q := p.expecting(differ).on(p.arrayRule(), "B15").strict()
		q.ask(fmt.Sprintf("changes of every sort among %d elements", n), func() request {
			baseline, candidate := allChanges(true)
			b, c := nameList(n), nameList(n)
			for i := range baseline {
				b, c = inserted(b, i*n/len(baseline), baseline[i].Value), inserted(c, i*n/len(baseline), candidate[i].Value)
			}
			return p.compare(b, append(c, nil))
		})
		if p.unordered() {
			q.ask(fmt.Sprintf("%d elements in another order, with repeats and many left over", n), func() request {
				return p.compare(listOf(n, func(i int) any { return obj(cycle([]string{"a", "b"}, i%7), num(i%(n/2))) }),
					scattered(listOf(n+5, func(i int) any { return obj(cycle([]string{"a", "b"}, i%5), num(i%(n/3))) })))
			})
		}
		p.on("B8", p.arrayRule()).expecting(differ).strictIfUnordered().ask(fmt.Sprintf("one of two changes ignored, among %d elements", n), func() request {
			list := listOf(n, func(i int) any { return obj("a", num(i)) })
			return p.compare(list, replaced(replaced(list, "x", n-1, "a"), "y", n/10, "a"), fmt.Sprintf("$[%d].a", n/10), "$[1]")
		})
	}
	uniformArraysCompared(p)
	p.on("B9", p.arrayRule()).expecting(agree).ask("1,030 numbers in the same order, spelled otherwise", func() request {
		return p.compare(listOf(1030, func(i int) any { return raw(fmt.Sprint(i, ".5")) }), listOf(1030, func(i int) any { return raw(fmt.Sprint(i, ".50e0")) }))
	})
}

// uniformArraysCompared has arrays of one type, which may be packed into a narrower one and sorted.
func uniformArraysCompared(p prober) {
	for _, u := range []struct{ rule, format, a, b string }{
		{"B12", "%d", "4294967295", "-1"}, {"B12", "%d", "9007199254740993", "9007199254740992"},
		{"B12", "%d", "18446744073709551615", "-1"}, {"B9", "%d", "-1", "-1.0"},
		{"B12", "%d.5", "0.1", "0.1000000001"}, {"B12", "%d.5", "0.1", "0.10000000000000000001"}, {"B9", "%d.5", "-1.0", "-1"},
		{"B1", `"s%d"`, `"a"`, `"A"`}, {"B1", `"s%d"`, `"\u00e9"`, `"e\u0301"`}, {"B1", `"s%d"`, `"a"`, `"a\u0000"`},
	} {
		p.on(u.rule, p.arrayRule()).strict().expecting(differ).ask(fmt.Sprintf("%s against %s, among 1,030 of their type", u.a, u.b), func() request {
			others := listOf(1030, func(i int) any { return raw(fmt.Sprintf(u.format, i)) })
			return p.compare(inserted(others, 1, any(raw(u.a))), inserted(others, 1, any(raw(u.b))))
		})
	}
}

func deepValuesCompared(p prober) {
	inObjects := func(v any, depth int) any {
		for range depth {
			v = obj("a", v)
		}
		return v
	}
	for _, depth := range []int{5, 9, 17, 33, deepest} {
		for _, strict := range []bool{false, true} {
			p.on("B2").expecting(differ).strictIf(strict).ask(fmt.Sprintf("changes of every sort, %d levels down", depth), func() request {
				baseline, candidate := allChanges(strict)
				return p.compare(inObjects(baseline.With("t", []any{true, "a"}), depth), inObjects(candidate.With("t", []any{"a", true}), depth))
			})
		}
		// An element is cancelled by all that it holds, however far down.
		reordered := change{name: "another order", baseline: obj("t", []any{true, "a"}, "u", true), candidate: obj("u", true, "t", []any{"a", true})}
		for _, inner := range []change{anotherInteger, reordered} {
			p.on(p.arrayRule()).agreeing(p.unordered() && inner.rule == "").ask(fmt.Sprintf("%s, %d levels down in an element", inner.name, depth), func() request {
				return p.compare([]any{inObjects(inner.baseline, depth), "x", "y"}, []any{inObjects(inner.candidate, depth), "y", "x"})
			})
		}
	}
	for documents := 2; documents <= 7; documents++ {
		p.on("B4").expecting(differ).upTo(1<<documents*500).ask(fmt.Sprintf("changes of every sort, %d documents down", documents), func() request {
			baseline, candidate := allChanges(false)
			for range documents {
				baseline, candidate = obj("d", compact(baseline), "e", true), obj("e", true, "d", compact(candidate))
			}
			return p.compare(baseline, candidate)
		})
	}
}

func longNumbersCompared(p prober) {
	for _, digits := range []int{16, 17, 19, 20, 29, 35, 40, 80, 310, 1100, 4000} {
		p.on("B12", "B9").strict().expecting(differ).upTo(digits*120).ask(fmt.Sprintf("numbers of %d digits", digits), func() request {
			zeros := strings.Repeat("0", digits-2)
			return p.compareEverywhere([]bodyPair{
				{raw("1" + zeros + "1"), raw("1" + zeros + "2")},
				{raw("-99" + zeros[1:] + "1"), raw("-99" + zeros[1:] + "0")},
				{raw("99" + zeros[1:] + "1"), raw("99" + zeros[1:] + "0")},
				{raw("1." + zeros + "1"), raw("1." + zeros + "2")},
				{raw("1." + zeros + "1e2"), raw("1." + zeros + "2e2")},
				{raw("1." + zeros + "1e1"), raw("10." + zeros[1:] + "1")},
				{raw("1" + zeros + ".0"), raw(fmt.Sprint("1e", digits-2))},
				{raw("0." + zeros + "1"), raw(fmt.Sprint("1e-", digits-1))},
				{raw(fmt.Sprint("1e", digits)), raw(fmt.Sprint("1e", digits+256))},
			})
		})
	}
}

func longEmbedded(p prober) {
	for _, n := range []int{40, 1100, 8200, 66_000, 1_050_000} {
		ask := func(rule, intent, label string, bodies func(pad string) (baseline, candidate string)) {
			if n > 1<<20 && !strings.HasSuffix(label, "a change at its end") {
				return // one document and one form are enough to meet a limit on size
			}
			p.on(rule).expecting(intent).upTo(2*n+500).ask(fmt.Sprintf("%s, of over %d characters", label, n), func() request {
				baseline, candidate := bodies(Filler(n))
				return p.compare(obj("s", baseline), obj("s", candidate))
			})
		}
		ask("B4", differ, "a document with a change at its end", func(pad string) (string, string) {
			return `{"p":"` + pad + `","a":1,"b":2}`, `{"p":"` + pad + `","b":3,"a":1}`
		})
		ask("B4", differ, "a document with a change in its middle", func(pad string) (string, string) {
			return compact(obj("p", pad[:n/2], "a", num(1), "q", pad[n/2:])), compact(obj("p", pad[:n/2], "a", num(2), "q", pad[n/2:]))
		})
		ask("B5", differ, "a form with a change in its middle", func(pad string) (string, string) {
			return "p=" + pad[:n/2] + "&a=1&q=" + pad[n/2:], "p=" + pad[:n/2] + "&a=2&q=" + pad[n/2:]
		})
		ask("B3", agree, "a document after whitespace", func(pad string) (string, string) {
			return `{"a":1,"b":2}`, strings.Repeat(" ", n) + `{"b":2,"a":1}` + strings.Repeat(" ", n)
		})
		ask("B3", differ, "text that is a document but for its end", func(pad string) (string, string) {
			return `{"a":1,"p":"` + pad + `"}x`, `{"p":"` + pad + `","a":1}x`
		})
		ask("B5", differ, "a form with a change at its end", func(pad string) (string, string) {
			return "p=" + pad + "&a=1&b=%41&c=1", "p=" + pad + "&b=A&a=1&c=1"
		})
		ask("B3", agree, "a form whose first key is long", func(pad string) (string, string) { return pad + "=1&a=2", "a=2&" + pad + "=1" })
		ask("B3", differ, "text that is a form but for its end", func(pad string) (string, string) {
			return "a=1&b=" + pad + "&c", "b=" + pad + "&a=1&c"
		})
	}
	for _, n := range []int{33, 260, 1030} {
		p.on("B5").expecting(differ).ask(fmt.Sprintf("a form of %d keys, some repeated, in another order", n), func() request {
			same := keyed(listOf(n, name))
			return p.compare("r=1&"+formOf(same)+"&r=2&s=a=b&t=1", "s=a=c&r=1&u=1&"+formOf(scattered(same))+"&r=2")
		})
		p.on("B5").expecting(differ).strictIfUnordered().ask(fmt.Sprintf("a form that repeats a key %d times, the last two swapped", n), func() request {
			start := formOf(objectOf(n, func(i int) (string, any) { return "r", i }))
			return p.compare(start+"&r=a&r=b", start+"&r=b&r=a")
		})
	}
}

func highCountsCompared(p prober) {
	repeated := func(n int) []any { return slices.Repeat([]any{true}, n) }
	p = p.on(p.arrayRule()).expecting(differ)
	p.strictIfUnordered().ask("an element 257 times against once, and another the other way round", func() request {
		return p.compare(append(repeated(257), "a"), append(slices.Repeat([]any{"a"}, 257), true))
	})
	lax := p.upTo(1 << 20)
	p = lax.strictIfUnordered()
	if p.unordered() {
		p.ask("an element once against 131,073 times", func() request {
			return p.compare([]any{"a", true}, append(repeated(1<<17+1), "a"))
		})
		lax.expecting(agree).ask("10,050 arrays that are absorbed", func() request {
			keys := listOf(10_050, shortName)
			return p.compare(allHolding(keys, []any{true, ""}), allHolding(keys, []any{"", true}))
		})
	} else {
		p.ask("65,540 elements that all differ", func() request { return p.compare(repeated(manyThings), slices.Repeat([]any{false}, manyThings)) })
	}
}

// repeatsCompared has arrays that are much alike, and whose odd element is repeated
// elsewhere. Its copies cancel first to last (B7), which decides where it is reported.
func repeatsCompared(p prober) {
	if !p.unordered() {
		return
	}
	p = p.on("B7", "B15").strict().expecting(differ)
	for _, n := range []int{3, 40, 130, haystack} {
		// Each * stands for half of the elements that the arrays share.
		for _, shapes := range [][2]string{{"x**x", "y**x"}, {"**x", "x**x"}, {"x**x", "**x"}, {"*x*x", "*y*x"}, {"x*x*z", "y*x*w"}, {"*y*x", "*x*x"}, {"x*x*x", "*x*"}} {
			if n == haystack && shapes[0] != "x**x" {
				continue
			}
			p.ask(fmt.Sprintf("%s against %s, around %d shared elements", shapes[0], shapes[1], n), func() request {
				array := func(shape string) (list []any) {
					for _, letter := range shape {
						if letter == '*' {
							list = append(list, listOf(n/2, func(i int) any { return num(i % 50) })...)
						} else {
							list = append(list, obj(string(letter), true))
						}
					}
					return list
				}
				return p.compare(array(shapes[0]), array(shapes[1]))
			})
		}
	}
}
