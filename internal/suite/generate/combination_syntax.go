package generate

import (
	"fmt"
	"slices"
	"strings"
)

// nearValues are texts that stand where a value should, and that some reader takes for one.
var nearValues = []string{
	"+1", "1.", ".5", "-", "--1", "-01", "00", "1e", "1e+", "1.e1", "0x10", "0b1", "1_0", "1n", "1L", "\u0661", "1\u0661", "\uff11", "1.\u0661", "1 1",
	"Infinity", "-Infinity", "-NaN", "inf", "nan", "True", "TRUE", "None", "nul", "nulll", "truefalse", "undefined", "'a'",
	"[,]", "[,1]", "[1,,2]", "[1 2]", "[1}", "[1]]", `{"a":1]`, `{"a"}`, `{"a":}`, `{"a" 1}`, `{"a"::1}`, `{"a":1,}`, `{,}`, "{a:1}", "{1:1}", `{"a":1 "b":2}`,
	"1/**/", "1//\n", "\f1", "\v1", "\u00a01", "\u20281", "\u00851", "\x1f1", "\x001", "1\f", "1\x00", "1\ufeff", "\u30001",
}

// nearEscapes are the same inside a string.
var nearEscapes = []string{
	`\'`, `\a`, `\v`, `\0`, `\x41`, `\U0041`, `\N`, `\u41`, `\u004g`, `\u+041`, `\u-041`, `\u 041`, `\u0_41`, `\u0x41`, `\u{41}`, "\\u004\u0661", "\\\n",
	"\x00", "\t", "\n", "\r", "\x1f",
}

// otherSpellings are JSON, but not what group V writes.
var otherSpellings = []string{
	"1e+16", "1e-07", "1E2", "1e0", "1e400", "0.0", "-0.0", "0e0", "1.5", "100000000000000000000.0", "1 ", "\t1", "\r1", "1\n", "[ ]", "{ }",
	`{"a":null,"a":null}`, `{"":0,"":0}`, `{"__proto__":0,"__proto__":0}`, `{"9":0,"10":0}`,
	`"\u0022"`, `"\u005c"`, `"\u0008"`, `"\u000B"`, `"\u0020"`, `"\uD800"`, `"\udc00\ud800"`, `{"\u0061":0}`, `{"\/":0}`, `{"\udc00":0}`,
}

func syntaxHeld(p prober) {
	ask := func(rule, text string, turn int) {
		p.breaking(rule).ask(fmt.Sprintf("%+q as a value", text), func() request { return p.verify(p.heldAround(obj("a", raw(text)), turn)) })
	}
	for turn, text := range nearValues {
		ask("A1", text, turn)
	}
	for turn, text := range nearEscapes {
		ask("A1", `"`+text+`"`, turn)
		ask("A1", `{"`+text+`":0}`, turn+1)
	}
	// What stands outside the object meets a decoder's first and last steps.
	for turn, text := range slices.Concat(IllFormed, []string{"\xc3", "\xf0", "\x00", "\x1a", "\f", "\u00a0", "\ufeff", "\u2028", ",", "{}", "0", `"`, "//"}) {
		q := p.breaking("A1").holdingText(text)
		q.ask(fmt.Sprintf("%+q after the object", text), func() request { return p.verify(p.heldAround(object{}, turn) + text) })
		q.ask(fmt.Sprintf("%+q before the object", text), func() request { return p.verify(text + p.heldAround(object{}, turn)) })
	}
	for turn, text := range otherSpellings {
		ask("A5", text, turn)
		ask("A5", text, turn+1)
	}
}

// asDocuments returns pairs of strings that agree only if the value in them is JSON.
func asDocuments(values []string) []bodyPair {
	return listOf(len(values), func(i int) bodyPair { return bodyPair{`{"v":` + values[i] + `}`, `{ "v":` + values[i] + `}`} })
}

// inStrings returns each text as a string and as a key, alone and beside an escape.
func inStrings(texts []string) (values []string) {
	for _, text := range texts {
		values = append(values, `"`+text+`"`, `{"`+text+`":0}`, `"\n`+text+`"`)
	}
	return values
}

func syntaxCompared(p prober) {
	p = p.expecting(differ)
	eachASCII := func(before string) []string {
		return listOf(128, func(i int) string { return before + string(rune(i)) })
	}
	for _, list := range []textList{
		{"what is nearly a value", nearValues},
		{"what is nearly an escape", inStrings(nearEscapes)},
		{"every ASCII character in a string", inStrings(eachASCII(""))},
		{"every ASCII character after a backslash", inStrings(eachASCII(`\`))},
		{"every ASCII character before a value", listOf(128, func(i int) string { return string(rune(i)) + "true" })},
	} {
		p.on("B1", "B3").ask(list.name+", in documents", func() request { return p.comparePairs(asDocuments(list.texts)) })
	}
	p.on("B1", "B3").strict().upTo(1<<17).ask("every short text of a number's characters, in documents", func() request {
		characters := []string{"-", "+", "0", "1", ".", "e"}
		return p.comparePairs(asDocuments(slices.Concat(words(characters, 2), words(characters, 3), words(characters, 4))))
	})
	halves := []string{`\ud83d`, `\uD83D`, `\ude00`, `\uDE00`, `\\`, "ud83d", "a"}
	p.on("B13").strict().ask("every two halves of a character, in documents", func() request {
		return p.comparePairs(asDocuments(inStrings(slices.Concat(halves, words(halves, 2)))))
	})
	p.on("B13").strict().ask("a repeated name of every spelling, after every sort of value, in documents", func() request {
		var objects []string
		for _, names := range [][2]string{{"a", "a"}, {"a", `\u0061`}, {"", ""}, {"__proto__", "__proto__"}, {"toString", "a"}, {"1", "1"}, {"1", "01"}, {"\u00e9", "e\u0301"}} {
			for _, value := range []string{"null", "false", "0", `""`, "[]", "{}", "1"} {
				objects = append(objects, fmt.Sprintf(`{"%s":%s,"b":0,"%s":1}`, names[0], value, names[1]))
			}
		}
		return p.comparePairs(asDocuments(objects))
	})
	p.on("B3").ask("every sort of space around a document", func() request {
		spaces := []string{" ", "\t", "\n", "\r", "\f", "\v", "\x00", "\x1f", "\u0085", "\u00a0", "\u2028", "\u3000", "\ufeff", ";", ","}
		var pairs []bodyPair
		for _, space := range spaces {
			pairs = append(pairs, bodyPair{space + "[1]", space + "[ 1]"}, bodyPair{"{}" + space, "{ }" + space})
		}
		return p.comparePairs(pairs)
	})
	formsCompared(p)
}

func formsCompared(p prober) {
	segments := []string{"a=1", "b=", "c==", "d", "=1", "", " =1", "e=1;f=2", "?g=1", "{h=1}", "__proto__=1", "1=1"}
	p.on("B3", "B5").upTo(1<<17).ask("every two and three segments of a form, rotated", func() request {
		lists := withoutRepeats(slices.Concat(tuples(segments, 2), tuples(segments[:7], 3)))
		return p.comparePairs(listOf(len(lists), func(i int) bodyPair {
			return bodyPair{strings.Join(lists[i], "&"), strings.Join(append(lists[i][1:], lists[i][0]), "&")}
		}))
	})
	p.on("B3", "B5").ask("every awkward character in a form's key, and at each end of its value", func() request {
		var pairs []bodyPair
		for _, c := range slices.Concat(awkward, []string{"\r", "\t", "#", "?", "+", ";", "{", "["}) {
			for _, segment := range []string{c + "k=v", "k" + c + "=v", "k=" + c + "v", "k=v" + c} {
				pairs = append(pairs, bodyPair{segment + "&j=1", "j=1&" + segment})
			}
			pairs = append(pairs, bodyPair{"j=1&k=v" + c, "j=1&k=v"})
		}
		return p.comparePairs(pairs)
	})
	p.on("B5").strictIfUnordered().ask("every two forms of up to three pairs", func() request {
		parts := []string{"a=1&", "a=2&", "b=1&"}
		forms := tuples(slices.Concat(words(parts, 2), words(parts, 3)), 2)
		return p.comparePairs(listOf(len(forms), func(i int) bodyPair {
			return bodyPair{strings.TrimSuffix(forms[i][0], "&"), strings.TrimSuffix(forms[i][1], "&")}
		}))
	})
	p.on("B5").strictIfUnordered().ask("a separator that moves between the values of a key", func() request {
		return p.comparePairs(listOf(len(separators), func(i int) bodyPair {
			return bodyPair{"k=a" + separators[i] + "b&k=c", "k=a&k=b" + separators[i] + "c"}
		}))
	})
}
