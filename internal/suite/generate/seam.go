package generate

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/conform/conform/internal/jsontree"
	"github.com/conform/conform/internal/nfc"
	"github.com/conform/conform/internal/suite/protocol"
)

// motifs are the characters and sequences that must not be cut in two.
var motifs = []Hazard{
	{"combining accents", "e\u0301", "V3"}, {"emoji", "\U0001f600", "V5"}, {"Hangul jamo", "\u1112\u1161\u11ab", "V3"},
	{"marks out of order", "q\u0307\u0323", "V3"}, {"two-part vowels", "\u09c7\u09be", "V3"},
	{"characters of two and three bytes", "\u00e9\u20ac", "V5"}, {"escapes", "\\\"\x1f", "V5"},
}

// across returns filler in which a motif repeats around each cut, whether that is
// counted in bytes or in characters, before NFC or after. Of two texts that are
// shifted by one, at least one has a motif across the cut.
func across(motif string, shift int, cuts ...int) string {
	var text strings.Builder
	characters, each := 0, utf8.RuneCountInString(nfc.String(motif))
	for _, cut := range cuts {
		// The run starts early, since a record's own bytes come before the string's.
		gap := max(0, cut-leastRecord-text.Len())
		text.WriteString(Filler(gap))
		for characters += gap; characters < cut+each; characters += each {
			text.WriteString(motif)
		}
	}
	return Filler(shift) + text.String()
}

// acrossUnits is across for emoji, with the cuts counted in UTF-16 units of the output.
func acrossUnits(shift int, cuts ...int) string {
	text, units := Filler(shift), 0
	for _, cut := range cuts {
		text += Filler(cut-leastRecord-units) + strings.Repeat("\U0001f600", leastRecord/2+1)
		units = cut + 2
	}
	return text
}

// eachSeam yields texts with motifs across every cut up to 64 KiB, and the bytes that each takes in a request.
func eachSeam(yield func(h Hazard, label string, size int, text func() string)) {
	for _, m := range motifs {
		for shift := range max(2, utf8.RuneCountInString(m.Text)) {
			yield(m, fmt.Sprintf("1,100 %s, shifted by %d", m.Name, shift), 1100*len(jsontree.ASCII(m.Text)), func() string {
				return Filler(shift) + strings.Repeat(m.Text, 1100)
			})
		}
	}
	for _, far := range []struct {
		motifs []Hazard
		cuts   []int
		size   int
	}{
		{motifs[:2], []int{4096, 8192}, 60_000},
		{motifs[2:5], []int{8192}, 60_000},
		{motifs[:2], []int{1 << 14, 1 << 16}, 200_000},
		{motifs[2:3], []int{1 << 16}, 200_000},
	} {
		for _, m := range far.motifs {
			for shift := range 2 {
				yield(m, fmt.Sprintf("%s across %v, shifted by %d", m.Name, far.cuts, shift), far.size, func() string { return across(m.Text, shift, far.cuts...) })
			}
		}
	}
}

func seams(p prober) {
	eachSeam(func(h Hazard, label string, size int, text func() string) {
		p.carrying(h.Rule).upTo(size).ask(label, func() request { return p.carry(obj("a", text())) })
		if size < 15_000 && h.Rule == "V3" {
			p.askIDs(h.Rule, label, size, func() []string { return []string{text()} })
		}
	})
}

// seamsOfDigests is not sampled as a carried value is, since encode_value has no digest.
func seamsOfDigests(p prober) {
	for shift := range 2 {
		p.on("H3", "V2").upTo(1<<17).ask(fmt.Sprint("emoji across 64 KiB, shifted by ", shift), func() request {
			return p.carry(obj("a", across("\U0001f600", shift, 1<<16)))
		})
	}
	for _, p := range p.algorithms()[1:] {
		p.on("H3").upTo(1<<20).ask("emoji across 64 KiB", func() request { return p.carry(obj("a", across("\U0001f600", 1, 1<<16))) })
	}
}

// farSeams is part of exactOutputs, whose case is the one for requests past 1 MiB.
func farSeams(p prober) {
	for shift, cuts := range [][]int{{1 << 20}, {100_000, 1 << 20}} {
		if shift == 0 && p.op != protocol.EncodeValue {
			continue // the emoji below try the digest at both shifts
		}
		p.carrying("V3").upTo(1<<21).ask(fmt.Sprintf("accents and emoji across %v, shifted by %d", cuts, shift), func() request {
			return p.carry(obj("a", across("e\u0301\u0323\U0001f600", shift, cuts...)))
		})
	}
	// A piece of any smaller power of two ends at 1 MiB as well, and most round numbers end at a million.
	p = p.on("H3", "V2")
	if p.op == protocol.EncodeValue {
		p = p.on("V5", "V2")
	}
	for shift := range 2 {
		p.upTo(1<<21).ask(fmt.Sprint("emoji across a million and 1 MiB, shifted by ", shift), func() request {
			return p.carry(obj("a", acrossUnits(shift, 1_000_000, 1<<20)))
		})
	}
}

func seamsHeld(p prober) {
	for turn, cut := range []int{16, 32, 64, 128, 256, 512, 1000, 1024, 2048, 4096, 8192, 1 << 14, 1 << 15, 1 << 16} {
		p := p.breaking("A5", "V3").upTo(cut + 2*leastRecord)
		for _, halves := range [][2]string{{"e", "\u0301"}, {"\uac00", "\u11a8"}, {"\u0307", "\u0323"}} {
			held := func(before int) string {
				return p.heldAround(obj("p", Filler(before)+halves[0]+halves[1]+"tail"), turn)
			}
			p.ask(fmt.Sprintf("%+q and %+q, which meet at character %d of a string", halves[0], halves[1], cut), func() request {
				return p.verify(held(cut - 1))
			})
			if cut > leastRecord && halves[0] == "e" {
				p.ask(fmt.Sprintf("e and an accent, which meet at byte %d", cut), func() request {
					return p.verify(held(cut - strings.Index(held(0), halves[1])))
				})
			}
		}
	}
}

func seamsCompared(p prober) {
	eachSeam(func(h Hazard, label string, size int, text func() string) {
		if h.Rule == "V5" { // compare normalizes nothing
			p.on("B1").expecting(agree).upTo(size*5/2).ask(label+", spelled in two ways", func() request {
				s := text()
				return p.compare(obj("a", s), escaped(obj("a", s)))
			})
		}
	})
}

// eachRun yields runs of what is dropped at the start of a text, so that one begins at every byte up to 64 KiB.
func eachRun(yield func(label string, text func() string)) {
	yield("a run of spaces", func() string { return strings.Repeat(" ", 66_000) })
	for shift := range len("\ufeff") {
		yield(fmt.Sprint("a run of U+FEFF, shifted by ", shift), func() string { return Filler(shift) + strings.Repeat("\ufeff", 22_000) })
	}
}

func pieceStarts(p prober) {
	p = p.on("V3", "V2")
	p.ask("runs of U+FEFF and of spaces", func() request {
		return p.carry(obj("a", strings.Repeat("\ufeff", 1100), "b", strings.Repeat(" ", 1100)))
	})
	eachRun(func(label string, text func() string) {
		p.upTo(1<<18).ask(label, func() request { return p.carry(obj("a", text())) })
	})
}

func pieceStartsHeld(p prober) {
	// Between two tokens neither may be passed over.
	for turn, cut := range []int{1024, 4096, 8192, 1 << 14, 1 << 15, 1 << 16} {
		for _, f := range []textFault{{"U+FEFF", "A1", "\ufeff"}, {"a space", "A5", " "}} {
			p.breaking(f.rule).upTo(cut+leastRecord).ask(fmt.Sprintf("%s between two tokens, at byte %d", f.name, cut), func() request {
				held := func(pad string) string { return p.heldAround(obj("a", pad, "b", raw(f.text+"1")), turn) }
				return p.verify(padded(cut, held, func(s string) int { return strings.Index(s, f.text) }))
			})
		}
	}
}

func pieceStartsCompared(p prober) {
	eachRun(func(label string, text func() string) {
		p.on("B1").expecting(agree).upTo(1<<19).ask(label+", after another member or before it", func() request {
			s := text()
			return p.compare(obj("a", s, "bb", true), obj("bb", true, "a", s))
		})
	})
}
