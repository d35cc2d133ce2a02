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
	if p.op == protocol.EncodeValue {
		return
	}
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
				return replaced(valid, word, either(p.op == protocol.Diff, declared, "graph"), w.list, 0, w.member).(object)
			})
		}
	}
}

func almostWordsHeld(p prober) {
	record := p.heldRecord(mainVersion, [classCount]int{1, 1, 1, 1})
	envelope := p.heldEnvelope(mainVersion, 1, 1)
	for turn, algorithm := range slices.Concat(nearWords(versions.DefaultAlgorithm), otherDigests) {
		p.breaking("A3").ask(fmt.Sprintf("the algorithm %+q", algorithm), func() request {
			return p.verify(compact(cycle([]object{record, envelope}, turn).With("algorithm", algorithm)))
		})
	}
	row, _ := versions.OfGraph(mainVersion)
	ask := func(w wordPlace, held object, path ...any) {
		for _, word := range w.wrongWords(row) {
			p.breaking("A7").ask(fmt.Sprintf("%+q at %v", word, path), func() request { return p.verify(compact(replaced(held, word, path...))) })
		}
	}
	for _, w := range wordPlaces {
		ask(w, envelope, w.list, 0, w.member)
	}
	ask(wordPlaces[2], record, "classes", classNames[onlyObserved], 0, "kind")
	ask(wordPlaces[4], record, "classes", classNames[changedSign], 0, "declared_sign")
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

func underTellingNames(v any) object {
	return listOf(len(tellingNames), func(i int) jsontree.Member { return jsontree.Member{Name: tellingNames[i], Value: v} })
}

func tellingMembers(p prober) {
	for _, v := range tidyValues() {
		p.carrying("V8").ask(fmt.Sprintf("%s under names that suggest a meaning", jsontree.ASCII(v)), func() request { return p.carry(underTellingNames(v)) })
	}
}

func tellingMembersCompared(p prober) {
	values := tidyValues()
	for i := range len(values) - 1 {
		a, b := values[i], values[i+1]
		p.on("B2").expecting(differ).ask(fmt.Sprintf("%s against %s under names that suggest a meaning", jsontree.ASCII(a), jsontree.ASCII(b)), func() request {
			return p.compare(underTellingNames(a), underTellingNames(b))
		})
	}
}
