package generate

import (
	"fmt"
	"strings"

	"github.com/conform/conform/internal/jsontree"
	"github.com/conform/conform/internal/suite/protocol"
)

var boundaries = []topic{
	// Its kind sorts first, so that it runs before other cases have made every buffer large.
	{kind: "allocation", name: "growth", why: "A buffer that is kept between requests grows by a guess of the bytes that each character takes.",
		write: growingOutputs, verify: verifying(growingOutputs, protocol.Diff)},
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
			// One long input for each digest shows whether the code for those knows the algorithm.
			ask(either((p.op == protocol.Diff) == (p.algorithm == "sha384"), 1<<20+1, 1<<17))
		} else {
			farSeams(p)
			wideOutputs(p)
		}
	}
}

// growingOutputs are each too large for a buffer that has doubled to hold the one before.
func growingOutputs(p prober) {
	for _, length := range []int{1500, 7000, 35_000} {
		for _, text := range []string{"\u20ac", "\x01"} {
			q := either(p.op == protocol.EncodeValue, p.on("V2"), p.on("H3", "V2"))
			q.upTo(7*length+leastRecord).ask(fmt.Sprintf("%d of %+q", length, text), func() request { return p.carry(obj("p", strings.Repeat(text, length))) })
		}
	}
}

// wideOutputs fit a buffer at one or two bytes a character, and overflow it at three.
func wideOutputs(p prober) {
	for size := 1 << 10; size <= either(p.op == protocol.Diff, 1<<20, 1<<18); size *= 2 {
		length := size * 35 / 100
		p.upTo(6*length+leastRecord).ask(fmt.Sprintf("%d characters of three bytes, which is just over %d bytes", length, size), func() request {
			return p.carry(obj("p", strings.Repeat("\u20ac", length)))
		})
	}
	// These fit at four bytes a character, and take six as escapes or once NFC has split them.
	for size := 1 << 7; size <= 1<<18; size *= 2 {
		for _, h := range []Hazard{{"escapes", "\x01", "V5"}, {"characters that NFC splits", "\ufb2c", "V3"}} {
			if h.Rule == "V5" || size <= 1<<16 {
				p.carrying(h.Rule).upTo(size*either(h.Rule == "V5", 7, 18)/5+2*leastRecord).ask(fmt.Sprintf("%d %s", size/5, h.Name), func() request {
					return p.carry(obj("p", strings.Repeat(h.Text, size/5)))
				})
			}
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
