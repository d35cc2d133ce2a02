package generate

import (
	"fmt"
	"math/bits"
	"strings"

	"github.com/conform/conform/internal/jsontree"
	"github.com/conform/conform/internal/suite/protocol"
)

// boundarySizes returns, in ascending order, each power of two within a range with
// its two neighbours, and 100, 1,000 and 10,000. Between 64 KiB and 1 MiB it has
// only 128 KiB: the neighbours of 1 MiB are next to a multiple of each size there.
func boundarySizes(least, most int) (sizes []int) {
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
	return build(Filler(size - measure(build(""))))
}

// leastRecord is more than the bytes of an empty record, and of an envelope of one node.
const leastRecord = 500

type opAndDigest struct{ op, algorithm string }

// longDigestInputs show whether the code for long input knows the algorithm. Each op and each digest has one past 1 MiB.
var longDigestInputs = map[opAndDigest]int{
	{protocol.EncodeGraph, "sha384"}: 1 << 17,
	{protocol.EncodeGraph, "sha512"}: 1<<20 + 1,
	{protocol.Diff, "sha384"}:        1<<20 + 1,
	{protocol.Diff, "sha512"}:        1 << 17,
}

// onOutput cites the rules for bytes that are lost or repeated, the digest's first if there is one.
func (p prober) onOutput() prober {
	if p.op == protocol.EncodeValue {
		return p.on("V2")
	}
	return p.on("H3", "V2")
}

func exactOutputs(p prober) {
	for _, p := range p.algorithms() {
		p = p.onOutput()
		least, most := leastRecord, 1<<20
		if p.op == protocol.EncodeValue {
			least = 15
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
		for _, size := range boundarySizes(least, most) {
			ask(size)
		}
		if p.algorithm != "" {
			ask(longDigestInputs[opAndDigest{p.op, p.algorithm}])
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
			p.onOutput().upTo(7*length+leastRecord).ask(fmt.Sprintf("%d of %+q", length, text), func() request { return p.carry(obj("p", strings.Repeat(text, length))) })
		}
	}
}

// wideOutputs fit a buffer at one or two bytes a character, and overflow it at three.
func wideOutputs(p prober) {
	most := 1 << 18
	if p.op == protocol.Diff {
		most = 1 << 20
	}
	for size := 1 << 10; size <= most; size *= 2 {
		length := size * 35 / 100
		p.upTo(6*length+leastRecord).ask(fmt.Sprintf("%d characters of three bytes, which is just over %d bytes", length, size), func() request {
			return p.carry(obj("p", strings.Repeat("\u20ac", length)))
		})
	}
	// These fit at four bytes a character, and take six as escapes or once NFC has split them.
	for size := 1 << 7; size <= 1<<18; size *= 2 {
		ask := func(rule, name, text string, bytesEach int) {
			p.carrying(rule).upTo(size*bytesEach/5+2*leastRecord).ask(fmt.Sprintf("%d %s", size/5, name), func() request {
				return p.carry(obj("p", strings.Repeat(text, size/5)))
			})
		}
		ask("V5", "escapes", "\x01", 7)
		if size <= 1<<16 {
			ask("V3", "characters that NFC splits", "\ufb2c", 18)
		}
	}
}

func exactHeld(p prober) {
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
	for _, size := range boundarySizes(31, 1<<20) {
		if isPowerOfTwo := bits.OnesCount(uint(size)) == 1; size > 1<<13 && !isPowerOfTwo || size == 1<<17 {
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
	return []string{Filler(size), Filler(size-3) + "\u20ac", Filler(size-2) + "\U0001f600", Filler(size-2) + `"`}
}

func exactStrings(p prober) {
	for _, size := range append(boundarySizes(15, 1<<13), 1<<15, 1<<16-1, 1<<16) {
		label := fmt.Sprintf("strings of exactly %d bytes or units", size)
		if size < 300 {
			p.askTexts("V2", label, 4*size+600, func() []string { return stringsOf(size) })
		} else {
			p.carrying("V2").upTo(2*size+leastRecord).ask(label, func() request { return p.carry(obj(Filler(size), stringsOf(size)[2])) })
		}
	}
}

func exactStringsCompared(p prober) {
	for _, size := range append(boundarySizes(15, 1<<12), 1<<16) {
		p.on("B2").expecting(differ).upTo(4*size+200).ask(fmt.Sprintf("strings of exactly %d bytes, one longer and one changed", size), func() request {
			s := Filler(size)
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
