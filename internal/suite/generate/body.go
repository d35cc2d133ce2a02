package generate

import (
	"fmt"
	"slices"
	"strings"

	"github.com/conform/conform/internal/jsontree"
	"github.com/conform/conform/internal/nfc"
	"github.com/conform/conform/internal/suite/protocol"
)

// This file builds the requests of compare.

// compare takes the bodies as values.
func (p prober) compare(baseline, candidate any, ignore ...string) request {
	return obj("op", protocol.Compare, "baseline", compact(baseline), "candidate", compact(candidate),
		"arrays", p.engine, "ignore", jsontree.Strings(ignore))
}

// strict needs the rules B11 to B15.
func (p prober) strict() prober { return p.needing(protocol.StrictCompare) }

// strictIfUnordered is for leftovers and ignored paths, on which unordered engines agree only by B15.
func (p prober) strictIfUnordered() prober { return p.strictIf(p.unordered()) }

func (p prober) strictIf(strict bool) prober {
	if strict {
		return p.strict()
	}
	return p
}

// agreeing expects the bodies to agree, or else to differ.
func (p prober) agreeing(agreement bool) prober {
	if agreement {
		return p.expecting(agree)
	}
	return p.expecting(differ)
}

func (p prober) unordered() bool { return p.engine == protocol.Unordered }

// arrayRule is the engine's rule for arrays.
func (p prober) arrayRule() string {
	if p.unordered() {
		return "B7"
	}
	return "B6"
}

// A bodyPair is what the baseline and the candidate hold in one member.
type bodyPair = [2]any

// comparePairs sets many pairs against each other in one request, each under a key of its own.
func (p prober) comparePairs(pairs []bodyPair, ignore ...string) request {
	body := func(side int) object {
		return objectOf(len(pairs), func(i int) (string, any) { return shortName(i), pairs[i][side] })
	}
	return p.compare(body(0), body(1), ignore...)
}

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
func (p prober) compareEverywhere(pairs []bodyPair) request {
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
	body := func(own, all object) object {
		return obj("one", own, "all", all, "one-form", formOf(own)+"&~=1", "all-form", formOf(all))
	}
	return p.compare(body(allHolding(keys[:1], true), keyed(keys)), body(allHolding(keys[1:], true), reversed(keyed(keys))))
}

// escaped returns a body that spells a value with all but ASCII escaped.
func escaped(v any) raw { return raw(jsontree.ASCII(v)) }

// compareTexts sets each text against its other spelling, which agrees, and against its NFC, which may not.
func (p prober) compareTexts(texts []string) request {
	normal := mapped(texts, nfc.String)
	if slices.Equal(normal, texts) {
		return p.compare(byIndex(texts), escaped(byIndex(texts)))
	}
	return p.compare(obj("same", byIndex(texts), "nfc", byIndex(texts)), escaped(obj("nfc", byIndex(normal), "same", byIndex(texts))))
}

// formOf spells an object as a form.
func formOf(o object) string {
	return strings.Join(listOf(len(o), func(i int) string { return fmt.Sprint(o[i].Name, "=", o[i].Value) }), "&")
}

// compareBeforeShuffled sets two values against each other at index 0, where every
// engine must place a single leftover pair, before n elements in another order.
func (p prober) compareBeforeShuffled(baseline, candidate any, n int) request {
	return p.compare(inserted(nameList(n), 0, baseline), inserted(scattered(nameList(n)), 0, candidate))
}
