package fuzz

import (
	"strings"

	"github.com/conform/conform/internal/jsontree"
	"github.com/conform/conform/internal/suite/generate"
	"github.com/conform/conform/internal/suite/protocol"
	"github.com/conform/conform/internal/suite/shrink"
)

// Buffers have the sizes of usualBoundaries. One case in rareBoundaryEvery has one of rareBoundaries instead.
var (
	usualBoundaries = generate.Boundaries(1000, 1<<16)
	rareBoundaries  = generate.Boundaries(1<<17, 1<<20)
)

const rareBoundaryEvery = 16

// boundary returns requests in which something ends exactly where a buffer may, or lies across that place.
func (g *generator) boundary(turn int) []protocol.Request {
	size := inTurn(usualBoundaries, turn)
	if turn%rareBoundaryEvery == rareBoundaryEvery-1 {
		size = pick(g, rareBoundaries...)
		return single(pick(g, g.ofExactSize, g.acrossBoundary)(size))
	}
	return shuffled(g, []protocol.Request{g.ofExactSize(size), g.acrossBoundary(size)})
}

// ofExactSize returns a request whose output, record or bodies have exactly so many bytes.
func (g *generator) ofExactSize(size int) protocol.Request {
	end := pick(g, "", pick(g, generate.Motifs...).Text)
	padded := func(n int) jsontree.Object { return jsontree.Obj("p", filler(n)+"0"+end) }
	if g.op == protocol.Compare {
		body := func(n, last int) string { return g.spell(padded(n).With("z", jsontree.Int(last)), false) }
		n := size - len(body(0, 0))
		return compareRequest(body(n, 1), body(n, 2), g.engine())
	}
	request := g.carry(g.writer(), padded(0))
	request = withCarried(request, padded(size-len(written(request))))
	if g.op == protocol.Verify && g.oneIn(3) { // what follows the boundary may never be read
		held := written(request)
		return shrink.VerifyRequest(held+pick(g, " ", "}")).With("hash", shrink.VerifyRequest(pick(g, held, held+" ")).Text("hash"))
	}
	return g.held(request)
}

// acrossBoundary returns a request in which characters or combining sequences lie across an offset.
func (g *generator) acrossBoundary(offset int) protocol.Request {
	if g.op == protocol.Verify && g.oneIn(3) { // only the two sides together are not in NFC
		held := written(g.carry(g.writer(), jsontree.Obj("p", filler(offset+2))))
		at := offset + pick(g, 0, strings.Index(held, filler(8))) // counted in the record, or in the string
		return shrink.VerifyRequest(held[:at-1] + "e\u0301" + held[at:])
	}
	// The offset may be counted in the string, the request or the output, which start up to this much earlier.
	const lead = 600
	motif := pick(g, generate.Motifs...).Text
	return g.carryText(filler(offset-lead-g.below(12)) + strings.Repeat(motif, lead+12))
}
