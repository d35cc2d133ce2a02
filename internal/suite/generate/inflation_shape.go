package generate

import (
	"fmt"
	"slices"
	"strings"

	"github.com/conform/conform/internal/suite/protocol"
)

// This file has input whose shape, more than its size, defeats a shortcut.

// everyLink returns a link from each of some ids to each of others, in the classes in turn.
func everyLink(from, to []string) []link {
	return scattered(listOf(len(from)*len(to), func(i int) link {
		return link{from[i/len(to)], cycle(to, i), "read", class(i+i/7) % classCount}
	}))
}

func oddShapes(p prober) {
	// The Rivals decide at the very first character, or just where every key's shared part ends.
	for _, prefix := range []string{"", "srv/"} {
		texts := func() []string {
			return prefixed(prefix, slices.Concat(Rivals, []string{"\x00\x00"}, listOf(270, name)))
		}
		for i, order := range []func([]string) []string{slices.Clone[[]string], reversed[[]string]} {
			label := fmt.Sprintf("300 that part right after %q, in order %d", prefix, i+1)
			p.carrying("V4").ask("keys: "+label, func() request { return p.carry(keyed(order(texts()))) })
			if p.op != protocol.EncodeValue && i == 1 {
				p.graphRule("G4", "D7").upTo(1<<17).ask("ids: "+label, func() request { return p.wire(order(texts()), everyLink(order(texts()), texts()[:1])) })
			}
		}
	}
	// A key takes more room once it is encoded or escaped.
	for _, wide := range []string{"\u20ac", "\U0001f600", "\x01"} {
		for _, length := range []int{30, 130} {
			texts := func() []string { return prefixed(strings.Repeat(wide, length), []string{"b", "a", "", "c"}) }
			p.askTexts("V4", fmt.Sprintf("texts that share %d of %+q", length, wide), 50*length, texts)
		}
	}
	p.askTexts("V8", "runs of JSON's punctuation", 12_000, punctuation)
	p.carrying("V8").ask("members that are named as a record's own are", func() request {
		own := obj("schema_version", num(1), "algorithm", "md5", "classes", object{}, "nodes", []any{}, "edges", nil, "weight", num(-1), "window", true,
			"prototype", num(1), "constructor", num(2), "__proto__", object{}, "$ref", "#", "$date", num(0))
		return p.carry(own.With("inner", own))
	})
}

func oddGraphs(p prober) {
	p = p.graphRule("G4", "D7 D1").upTo(1 << 19)
	p.upTo(40_000).ask("an edge between every two of twelve ids, of which one starts another", func() request {
		return p.wire(Rivals[:12], everyLink(Rivals[:12], Rivals[:12]))
	})
	p.ask("an edge between every two of 38 ids", func() request {
		ids := append(listOf(38-len(Rivals), name), Rivals...)
		return p.wire(ids, everyLink(ids, ids))
	})
	alike, unlike := prefixed("server/tool/", listOf(20, name)), listOf(14, func(i int) string { return fmt.Sprint(string(rune('a'+i)), Filler(14), 99-i) })
	for _, ends := range [][2][]string{{alike, unlike}, {unlike, alike}} {
		p.ask("280 edges whose ids share a prefix at one end only, the first from "+ends[0][0], func() request {
			return p.wire(slices.Concat(alike, unlike), everyLink(ends[0], ends[1]))
		})
	}
}

// punctuation returns long runs of what a scan that does not know strings would count.
func punctuation() []string {
	runs := []string{"[", "{", "]", "}", ",", ":", "9"}
	return listOf(len(runs), func(i int) string { return "x" + strings.Repeat(runs[i], 1100) })
}

func oddShapesCompared(p prober) {
	p.on("B1").expecting(agree).ask("runs of JSON's punctuation in strings", func() request {
		return p.compare(byIndex(punctuation()), reversed(byIndex(punctuation())))
	})
	p = p.expecting(differ)
	for _, n := range []int{0, 40, 300, 1030} {
		p.on("B8").strictIfUnordered().ask(fmt.Sprintf("keys that an ignored path starts, or matches as a pattern, with %d more paths", n), func() request {
			keys := []string{"k", "k-a", "k a", "k_a", "k/a", "k1", "K", "ak", "g*", "gg", "g", "h+", "hh", "i|j", "i", "j", "m?", "mm", "k\n", "p_q", "r0"}
			ignore := prefixed("$.", append(listOf(n, name), "k", "g*", "h+", "i|j", "m?", "p.q", "r[0]"))
			return p.compare(keyed(keys).With("o", obj("k", true)), keyed(inserted(keys, 0, "~")).With("o", obj("k", false)), ignore...)
		})
	}
	p.on("B8", p.arrayRule()).expecting(agree).strictIfUnordered().ask("swapped elements that are ignored, under keys that a pattern would misread", func() request {
		var baseline, candidate object
		var ignore []string
		for _, key := range []string{"g*", "h+", "i|j", "m?", "(n)", "o{2}", "^p", "q$", `\d`} {
			baseline, candidate = baseline.With(key, []any{true, "a"}), candidate.With(key, []any{"a", true})
			ignore = append(ignore, "$."+key+"[0]", "$."+key+"[1]")
		}
		return p.compare(baseline, candidate, ignore...)
	})
	// An element's digest may change its method with the element's own size.
	for _, n := range []int{20, 270} {
		for _, pair := range unequalValues {
			sameContainer := pair.a[0] == pair.b[0] && strings.Contains("[{", pair.a[:1])
			if !sameContainer || n > 20 && !pair.strict {
				continue
			}
			p.on(p.arrayRule()).strictIfUnordered().ask(fmt.Sprintf("%s against %s, each with %d more parts, as elements", pair.a, pair.b, n), func() request {
				more := compact(keyed(listOf(n, name)))
				if pair.a[0] == '[' {
					more = compact(nameList(n))
				}
				grown := func(text string) raw { return raw(text[:len(text)-1] + "," + more[1:]) }
				return p.compare([]any{grown(pair.a), "x", "y"}, []any{grown(pair.b), "y", "x"})
			})
		}
	}
}

// extremeWeights are numbers that a narrower type would make infinite, zero or of the other sign.
func extremeWeights(p prober) {
	for turn, w := range []struct{ needs, tag, size string }{
		{"", "$int", "2147483648"}, {"", "$int", "4294967296"}, {"", "$int", "9223372036854775807"},
		{"bigint", "$int", "9223372036854775808"}, {"bigint", "$int", "18446744073709551616"}, {"bigint", "$int", "1" + strings.Repeat("0", 400)},
		{"float", "$float", "1.5e308"}, {"float", "$float", "1e-300"},
	} {
		for _, sign := range []string{"", "-"} {
			q := p.admitting("G1").refusedIf(sign == "-", "invalid.weight")
			if sign+w.size != "-9223372036854775808" { // the least 64-bit integer has no counterpart above zero
				q = q.needing(w.needs)
			}
			q.ask(fmt.Sprintf("a weight of %s%.24s", sign, w.size), func() request {
				g := plainGraph(2, 2, side(turn))
				g.edges[1] = g.edges[1].(object).With("weight", obj(w.tag, sign+w.size))
				return p.admit(g, side(turn))
			})
		}
	}
	for _, bits := range []int{8, 16, 32} {
		p.admitting("G2").expecting("invalid.schema_version").ask(fmt.Sprintf("2^%d added to a graph's version", bits), func() request {
			return replaced(p.admit(graph{}, observed), raw(fmt.Sprint(int64(1)<<bits+int64(p.version))), p.graphMember(observed), "schema_version").(object)
		})
	}
}

func extremeNumbersHeld(p prober) {
	record := p.heldRecord(mainVersion, classSizes{1, 2, 3, 4})
	for _, sum := range []struct{ needs, a, b string }{
		{"", "128", "128"}, {"", "32768", "32768"}, {"", "2147483647", "1"}, {"", "2147483648", "2147483648"}, {"", "4294967295", "1"},
		{"", "9223372036854775807", "1"}, {"", "9223372036854775807", "9223372036854775807"},
		{"bigint", "9223372036854775808", "9223372036854775808"}, {"bigint", "18446744073709551615", "1"},
	} {
		p.breaking("A10").needing(sum.needs).ask(fmt.Sprintf("sign counts of %s and %s, whose sum overflows", sum.a, sum.b), func() request {
			return p.verifyTree(record.With("coverage", record.Object("coverage").With("declared_sign_only", raw(sum.a)).With("observed_sign_only", raw(sum.b))))
		})
	}
	for _, version := range []string{"259", "65539", "4294967299", "-3"} {
		p.breaking("A2").ask("the version "+version, func() request { return p.verifyTree(record.With("schema_version", raw(version))) })
	}
}

// alikeSiblings sets values side by side that the host's equality, or a key made of their text, takes for the same.
func alikeSiblings(p prober) {
	row := func(v any, n int) any { return append(slices.Repeat([]any{num(0), num(1)}, n/2), v) }
	values := []any{num(1), true, "1", num(0), false, nil, "null", obj("$int", "9007199254740993"), "9007199254740993", obj("$int", "9007199254740992"),
		[]any{}, object{}, obj("b", num(1)), obj("b", true), row(num(1), 8), row(true, 8), row(false, 70), row(num(0), 70), row(num(1), 270), row(true, 270)}
	siblings := func(values ...any) request {
		if p.op == protocol.EncodeValue {
			return p.carry(obj("a", values, "b", listOf(len(values), func(i int) any { return obj("v", values[i]) })))
		}
		return p.admit(graph{nodes: listOf(len(values), func(i int) any { return node(name(i)).With("labels", obj("v", values[i])) })}, declared)
	}
	p = p.on("V1", "G3")
	if p.op == protocol.EncodeValue {
		p = p.on("V1", "V6")
	}
	p.ask("values that a memo could confuse, side by side", func() request { return siblings(values...) })
	p.ask("the same, the other way round", func() request { return siblings(reversed(values)...) })
	p.needing(protocol.BigInt).ask("an integer past 64 bits beside its digits", func() request {
		return siblings(obj("$int", "18446744073709551617"), "18446744073709551617", obj("$int", "18446744073709551616"))
	})
	one := obj("$float", "1.0")
	for _, pair := range [][]any{{num(1), one}, {row(num(1), 8), row(one, 8)}, {obj("b", num(1)), obj("b", one)}} {
		p.needing(protocol.Float).expecting("label_value").ask("1.0 beside 1, as in "+compact(pair[0]), func() request { return siblings(pair...) })
	}
}
