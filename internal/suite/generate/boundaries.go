package generate

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/conform/conform/internal/jsontree"
	"github.com/conform/conform/internal/nfc"
	"github.com/conform/conform/internal/suite/protocol"
)

var boundaries = []topic{
	{kind: "boundary", name: "total", why: "Bytes that just fill a buffer or a digest's block, or just overflow it, are lost or taken twice.",
		write: exactOutputs, verify: exactHeld, compare: exactBodies},
	{kind: "boundary", name: "string", why: "A string that just fills a buffer, or a length field, is cut or misread.",
		write: exactStrings, verify: verifying(exactStrings, protocol.Diff), compare: exactStringsCompared},
	{kind: "boundary", name: "request", why: "A request that just fills the adapter's buffer is cut, or waits for more.",
		write: exactRequests, verify: exactRequests, compare: exactRequests},
	{kind: "boundary", name: "seam", why: "Text is decoded, normalized, escaped or hashed in pieces, and a character or a sequence lies across two.",
		write: seams, verify: seamsHeld, compare: seamsCompared},
	{kind: "boundary", name: "start", why: "Each piece of a long text is treated as a text of its own, and loses a byte-order mark or spaces at its start.",
		write: pieceStarts, verify: pieceStartsHeld, compare: pieceStartsCompared},
	{kind: "boundary", name: "digest", why: "A digest is handled as a number, and loses its leading zeros.",
		write: zeroDigests, verify: verifying(zeroDigests, protocol.Diff)},
}

// Boundaries returns, in ascending order, each power of two within a range with
// its two neighbours, and 100, 1,000 and 10,000. Between 64 KiB and 1 MiB it has
// only 128 KiB: the neighbours of 1 MiB are next to a multiple of each size there.
func Boundaries(least, most int) (sizes []int) {
	for power, round := 16, 100; power <= most; power *= 2 {
		if round < power && round <= 10_000 {
			sizes, round = append(sizes, round), round*10
		}
		if power <= 1<<16 || power == 1<<20 {
			sizes = append(sizes, power-1, power, power+1)
		} else if power == 1<<17 {
			sizes = append(sizes, power)
		}
	}
	for sizes[0] < least {
		sizes = sizes[1:]
	}
	return sizes
}

// padded returns what build makes of the padding that brings its measure to size.
func padded[T any](size int, build func(pad string) T, measure func(T) int) T {
	return build(filler(size - measure(build(""))))
}

// leastRecord is more than the bytes of an empty record, and of an envelope of one node.
const leastRecord = 500

func exactOutputs(p prober) {
	for _, p := range p.algorithms() {
		p = p.on("H3", "V2")
		least, most := leastRecord, 1<<20
		if p.op == protocol.EncodeValue {
			p, least = p.on("V2"), 15
		} else if p.algorithm != "" {
			most = 1 << 13
		}
		ask := func(size int) {
			p := p.upTo(size + leastRecord)
			p.carried = size == 1<<20-1 // 64 KiB less one shows the digest the same
			p.ask(fmt.Sprintf("exactly %d bytes", size), func() request {
				return padded(size, func(pad string) request { return p.carry(obj("p", pad)) }, func(r request) int { return len(solve(r).Bytes) })
			})
		}
		if p.op != protocol.EncodeValue {
			// SHA-2 pads its last block, and needs another one from these lengths on.
			for _, rest := range []int{55, 56, 63, 64, 111, 112, 119, 120, 127} {
				ask(512 + rest)
			}
		}
		for _, size := range Boundaries(least, most) {
			ask(size)
		}
		if p.algorithm != "" {
			ask(1 << 17)
		} else {
			farSeams(p)
		}
	}
}

func exactHeld(p prober) {
	exactOutputs(p.holding(protocol.Diff, mainVersion))
	for turn, size := range []int{512, 1024, 4096, 8192, 1 << 14, 1 << 15, 1 << 16, 1 << 20} {
		held := func() string {
			return padded(size, func(pad string) string { return p.heldAround(obj("p", pad), turn) }, func(s string) int { return len(s) })
		}
		p := p.upTo(size + leastRecord)
		label := fmt.Sprintf("exactly %d bytes", size)
		p.breaking("A4").ask(label+" that have the claimed hash, and then a space", func() request { return claim(held()+" ", p.digest(held())) })
		if size < 1<<20 {
			p.breaking("A1").ask(label+", and then a brace", func() request { return p.verify(held() + "}") })
			p.breaking("A5").ask(label+", and then a line feed", func() request { return p.verify(held() + "\n") })
		}
	}
}

func exactBodies(p prober) {
	for _, size := range Boundaries(31, 1<<20) {
		if size > 1<<13 && size&(size-1) != 0 || size == 1<<17 {
			continue
		}
		p.on("B1").expecting(differ).upTo(2*size+200).ask(fmt.Sprintf("bodies of exactly %d bytes that differ at their end", size), func() request {
			body := func(last int) raw {
				return padded(size, func(pad string) raw { return raw(compact(obj("p", pad, "z", num(last)))) }, func(r raw) int { return len(r) })
			}
			return p.compare(body(1), body(2))
		})
	}
}

// stringsOf returns strings of exactly so many bytes, of so many UTF-16 units, and of so many bytes once escaped.
func stringsOf(size int) []string {
	return []string{filler(size), filler(size-3) + "\u20ac", filler(size-2) + "\U0001f600", filler(size-2) + `"`}
}

func exactStrings(p prober) {
	for _, size := range append(Boundaries(15, 1<<13), 1<<15, 1<<16-1, 1<<16) {
		label := fmt.Sprintf("strings of exactly %d bytes or units", size)
		if size < 300 {
			p.askTexts("V2", label, 4*size+600, func() []string { return stringsOf(size) })
		} else {
			p.carrying("V2").upTo(2*size+leastRecord).ask(label, func() request { return p.carry(obj(filler(size), stringsOf(size)[2])) })
		}
	}
}

func exactStringsCompared(p prober) {
	for _, size := range append(Boundaries(15, 1<<12), 1<<16) {
		p.on("B2").expecting(differ).upTo(4*size+200).ask(fmt.Sprintf("strings of exactly %d bytes, one longer and one changed", size), func() request {
			s := filler(size)
			return p.compare(obj("a", s, "b", s), obj("a", s+"!", "b", s[:size-1]+"!"))
		})
	}
}

// exactRequests cannot know the length of the id that the runner adds, so it tries them all.
func exactRequests(p prober) {
	build := func(pad string) request { return p.carry(obj("p", pad)) }
	switch p = p.on("V2"); p.op {
	case protocol.Verify:
		p, build = p.on("A1"), func(pad string) request { return p.verify(p.heldAround(obj("p", pad), 0)) }
	case protocol.Compare:
		p, build = p.on("B1").expecting(differ), func(pad string) request { return p.compare(obj("p", pad), obj("p", true)) }
	}
	for _, size := range []int{4096, 1 << 16} {
		for short := len(`"id":1,`) - 1; short <= len(`"id":99999,`+"\n"); short++ {
			p.upTo(size+len("99999")).ask(fmt.Sprintf("a request of %d bytes without its id", size-short), func() request {
				return padded(size-short, build, func(r request) int { return len(jsontree.ASCII(r)) })
			})
		}
	}
}

// Motifs are the characters and sequences that must not be cut in two.
var Motifs = []Hazard{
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
		text.WriteString(filler(gap))
		for characters += gap; characters < cut+each; characters += each {
			text.WriteString(motif)
		}
	}
	return filler(shift) + text.String()
}

// eachSeam yields texts with motifs across every cut up to 64 KiB, and the bytes that each takes in a request.
func eachSeam(yield func(h Hazard, label string, size int, text func() string)) {
	for _, m := range Motifs {
		for shift := range max(2, utf8.RuneCountInString(m.Text)) {
			yield(m, fmt.Sprintf("1,100 %s, shifted by %d", m.Name, shift), 1100*len(jsontree.ASCII(m.Text)), func() string {
				return filler(shift) + strings.Repeat(m.Text, 1100)
			})
		}
	}
	for _, far := range []struct {
		motifs []Hazard
		cuts   []int
		size   int
	}{
		{Motifs[:2], []int{4096, 8192}, 60_000},
		{Motifs[2:5], []int{8192}, 60_000},
		{Motifs[:2], []int{1 << 14, 1 << 16}, 200_000},
		{Motifs[2:3], []int{1 << 16}, 200_000},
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
	// Encode_value has no digest, so the others are always asked these.
	for shift := range 2 {
		if p.op == protocol.EncodeValue {
			break
		}
		p.on("H3", "V2").upTo(1<<17).ask(fmt.Sprint("emoji across 64 KiB, shifted by ", shift), func() request { return p.carry(obj("a", across("\U0001f600", shift, 1<<16))) })
	}
	for _, p := range p.algorithms()[1:] {
		p.on("H3").upTo(1<<20).ask("emoji across 64 KiB", func() request { return p.carry(obj("a", across("\U0001f600", 1, 1<<16))) })
	}
}

// farSeams is part of exactOutputs, whose case is the one for requests past 1 MiB.
func farSeams(p prober) {
	for shift := range 2 {
		if shift == 0 && p.op != protocol.EncodeValue {
			continue // a digest's seam cuts most characters whatever the shift
		}
		cuts := [][]int{{1 << 20}, {100_000, 1 << 20}}[shift]
		p.carrying("V3").upTo(1<<21).ask(fmt.Sprintf("accents and emoji across %v, shifted by %d", cuts, shift), func() request {
			return p.carry(obj("a", across("e\u0301\u0323\U0001f600", shift, cuts...)))
		})
	}
}

func seamsHeld(p prober) {
	seams(p.holding(protocol.Diff, mainVersion))
	for turn, cut := range []int{16, 32, 64, 128, 256, 512, 1000, 1024, 2048, 4096, 8192, 1 << 14, 1 << 15, 1 << 16} {
		p := p.breaking("A5", "V3").upTo(cut + 2*leastRecord)
		for _, halves := range [][2]string{{"e", "\u0301"}, {"\uac00", "\u11a8"}, {"\u0307", "\u0323"}} {
			held := func(before int) string {
				return p.heldAround(obj("p", filler(before)+halves[0]+halves[1]+"tail"), turn)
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
		yield(fmt.Sprint("a run of U+FEFF, shifted by ", shift), func() string { return filler(shift) + strings.Repeat("\ufeff", 22_000) })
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
	pieceStarts(p.holding(protocol.Diff, mainVersion))
	// Between two tokens neither may be passed over.
	for turn, cut := range []int{1024, 4096, 8192, 1 << 14, 1 << 15, 1 << 16} {
		for _, f := range []heldFault{{"U+FEFF", "A1", "\ufeff"}, {"a space", "A5", " "}} {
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

func zeroDigests(p prober) {
	if p.op == protocol.EncodeValue {
		return
	}
	for _, p := range p.algorithms() {
		p.on("H3").ask("bytes whose digest starts with a zero byte", func() request {
			for i := 0; ; i++ {
				if r := p.carry(obj("n", num(i))); strings.HasPrefix(solve(r).Hash, "00") {
					return r
				}
			}
		})
	}
}
