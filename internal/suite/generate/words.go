package generate

import (
	"fmt"
	"slices"
	"strings"

	"github.com/conform/conform/internal/jsontree"
	"github.com/conform/conform/internal/suite/protocol"
	"github.com/conform/conform/internal/versions"
)

// nearWords returns what a lenient match takes for a word.
func nearWords(word string) []string {
	first, rest := word[:1], word[1:]
	return []string{
		" " + word, word + " ", word + "\n", word + "\x00", "\ufeff" + word, ":" + word, strings.ToUpper(word), strings.ToUpper(first) + rest,
		word + "s", "x" + word, rest, word[:len(word)-1], first, first + "?" + rest[1:], word + "," + word, word + "|",
		string(rune(word[0])+0xfee0) + rest, // its full-width form
		"", "toString", "__proto__",
	}
}

// otherDigests are names that a library of digests knows.
var otherDigests = []string{
	"sha224", "sha512-256", "sha512_256", "sha512-224", "sha512/256", "sha3-256", "sha3_256", "sha3-512", "shake256", "blake2b", "blake2s256", "ripemd160",
	"sha256WithRSAEncryption", "RSA-SHA256", "SHA-256", "sha_256", "sha2-256", "sha0256", "sha",
}

// A wordPlace is a member that holds one word of a list, and the word to spoil.
type wordPlace struct{ list, member, word string }

var wordPlaces = []wordPlace{
	{"nodes", "kind", "resource"}, {"nodes", "level", "module"}, {"edges", "kind", "message"}, {"edges", "provenance", declared}, {"edges", "sign", "allow"},
}

// wrongWords returns the near misses of a place's word, and the words of every other list.
func (w wordPlace) wrongWords(row versions.Row) []string {
	lists := [][]string{row.NodeKinds, versions.Levels, versions.EdgeKinds, {declared, observed}, row.Signs}
	own := lists[slices.Index(wordPlaces, w)]
	return slices.DeleteFunc(slices.Concat(nearWords(w.word), slices.Concat(lists...)), func(word string) bool { return slices.Contains(own, word) })
}

func almostWords(p prober) {
	p = p.needing(protocol.Untyped)
	for _, algorithm := range slices.Concat(nearWords(versions.DefaultAlgorithm), otherDigests) {
		p.on("H2").expecting("invalid.algorithm").ask(fmt.Sprintf("the algorithm %+q", algorithm), func() request {
			return p.carry(object{}).With("algorithm", algorithm)
		})
	}
	for _, w := range wordPlaces {
		for _, word := range w.wrongWords(p.row()) {
			p.admitting("G1").expecting("invalid."+w.member).ask(fmt.Sprintf("%+q as a %s in %s", word, w.member, w.list), func() request {
				valid := p.admit(plainGraph(1, 1, declared), declared)
				return replaced(valid, word, p.graphMember(declared), w.list, 0, w.member).(object)
			})
		}
	}
}

func almostWordsHeld(p prober) {
	record := p.heldRecord(mainVersion, classSizes{1, 1, 1, 1})
	envelope := p.heldEnvelope(mainVersion, 1, 1)
	for turn, algorithm := range slices.Concat(nearWords(versions.DefaultAlgorithm), otherDigests) {
		p.breaking("A3").ask(fmt.Sprintf("the algorithm %+q", algorithm), func() request {
			return p.verifyTree(cycle([]object{record, envelope}, turn).With("algorithm", algorithm))
		})
	}
	row, _ := versions.OfGraph(mainVersion)
	ask := func(w wordPlace, held object, path ...any) {
		for _, word := range w.wrongWords(row) {
			p.breaking("A7").ask(fmt.Sprintf("%+q at %v", word, path), func() request { return p.verifyTree(replaced(held, word, path...)) })
		}
	}
	for _, w := range wordPlaces {
		ask(w, envelope, w.list, 0, w.member)
	}
	// The words of one element are each wrong, and right once they are joined.
	for _, list := range []struct {
		heldList
		members []string
	}{
		{p.heldNodes(mainVersion), []string{"kind", "level"}}, {p.heldEdges(mainVersion), []string{"kind", "provenance", "sign"}},
		{p.heldClass(mainVersion, changedSign), []string{"declared_sign", "kind", "observed_sign"}},
	} {
		for _, two := range withoutRepeats(tuples(list.members, 2)) {
			p.breaking("A7").ask(fmt.Sprintf("a letter moved from %s to %s in %s", two[1], two[0], list.name), func() request {
				return p.verifyTree(list.edited(1, func(l []any) {
					e := l[0].(object)
					first, second := e.Text(two[0]), e.Text(two[1])
					l[0] = e.With(two[0], first+second[:1]).With(two[1], second[1:])
				}))
			})
		}
	}
	ask(wordPlaces[2], record, "classes", classNames[onlyObserved], 0, "kind")
	ask(wordPlaces[4], record, "classes", classNames[changedSign], 0, "declared_sign")
}

// extraMembersHeld adds to each object of held bytes a member that a host's objects swallow, or a lenient reader knows.
func extraMembersHeld(p prober) {
	record, envelope := p.heldRecord(mainVersion, classSizes{1, 1, 1, 1}), p.heldEnvelope(mainVersion, 1, 1)
	for _, place := range []struct {
		held object
		path []any
	}{
		{record, nil}, {record, at("classes")}, {record, at("coverage")}, {record, at("classes", classNames[changedSign], 0)},
		{record, at("classes", classNames[onlyDeclared], 0)}, {envelope, at("nodes", 0)}, {envelope, at("edges", 0)},
	} {
		for turn, name := range []string{"", "__proto__", "__proto__", "constructor", "length", "0", "$schema", "_comment", "x-extra", "Kind", "signature", "weight", "sign"} {
			o := within(place.held, place.path...).(object)
			if _, has := o.Lookup(name); has {
				continue
			}
			value := cycle([]any{nil, object{}, num(0)}, turn)
			p.breaking("A6").ask(fmt.Sprintf("the member %q as %s at %v", name, compact(value), place.path), func() request {
				members := o.With(name, value)
				slices.SortFunc(members, func(a, b jsontree.Member) int { return strings.Compare(a.Name, b.Name) })
				return p.verifyTree(replaced(place.held, members, place.path...))
			})
		}
	}
}

// tellingNames are names that suggest what their value is, or that it does not matter.
var tellingNames = []string{
	"started_at", "ended_at", "start", "end", "timestamp", "created_at", "duration", "count", "name", "description", "uri", "url", "path", "version", "tags",
	"password", "token", "authorization", "signature", "hash", "nonce", "request_id", "_meta", "_private", "x-extra", "@type", "type",
	"id", "kind", "level", "labels", "from", "to", "sign", "provenance", "weight",
}

// tidyValues would each be written in another way by code that knew what they mean.
func tidyValues() []any {
	values := []any{nil, "", []any{}, object{}, num(0), num(1767323045000), false, []any{"b", "a", "b"}}
	for _, g := range LookAlikes {
		if slices.Contains([]string{"timestamps", "dates", "URIs", "UUIDs", "paths", "numbers as text", "whitespace at the ends"}, g.Name) {
			values = append(values, jsontree.Strings(g.Texts)...)
		}
	}
	return values
}

func tellingMembers(p prober) {
	for _, v := range tidyValues() {
		p.carrying("V8").ask(fmt.Sprintf("%s under names that suggest a meaning", jsontree.ASCII(v)), func() request { return p.carry(allHolding(tellingNames, v)) })
	}
}

func tellingMembersCompared(p prober) {
	values := tidyValues()
	for i := range len(values) - 1 {
		a, b := values[i], values[i+1]
		p.on("B2").expecting(differ).ask(fmt.Sprintf("%s against %s under names that suggest a meaning", jsontree.ASCII(a), jsontree.ASCII(b)), func() request {
			return p.compare(allHolding(tellingNames, a), allHolding(tellingNames, b))
		})
	}
}
