package scenario

import (
	"strconv"
	"strings"

	"github.com/conform/conform/internal/jsontree"
	"github.com/conform/conform/internal/suite/protocol"
)

var verifySteps = []*definition{
	define(arranges, `these bytes are held with their WORD hash:`, holdText).with(docString),
	define(arranges, `the answer is held with its hash`, holdAnswer),
	define(arranges, `TEXT is changed to TEXT`, changeHeld),
	define(arranges, `TEXT is added at the (start|end)`, extendHeld),
	define(arranges, `the held bytes are hashed again with WORD`, hashHeld),
	define(asks, `the held bytes are verified`, verify),
	define(checks, `they are accepted as a (diff record|graph envelope) of version (\d+) under WORD`, accepted),
}

// held is what an auditor has: bytes, and the hash that is claimed for them.
type held struct {
	bytes, hash string
	written     bool // by the target, which is then to blame for what they lack
}

func (w *world) holding() *held {
	if w.held == nil {
		mistakef("no earlier step holds any bytes")
	}
	return w.held
}

func holdText(w *world, s step) {
	w.held = &held{bytes: s.block()}
	hashHeld(w, s)
}

func holdAnswer(w *world, _ step) {
	got := w.output(0, hashers...).Got
	w.held = &held{got.Bytes, strings.ToValidUTF8(got.Hash, "?"), true}
}

func changeHeld(w *world, s step) {
	h := w.holding()
	before, after := s.replacement()
	switch n := strings.Count(h.bytes, before); {
	case n != 1 && h.written:
		failf("expected that text once in the answer, got it %d times in %s", n, show(h.bytes))
	case n != 1:
		mistakef("the held bytes must have that text once, but have it %d times", n)
	}
	h.bytes = strings.Replace(h.bytes, before, after, 1)
}

func extendHeld(w *world, s step) {
	if h := w.holding(); s.args[1] == "start" {
		h.bytes = s.arg(0) + h.bytes
	} else {
		h.bytes += s.arg(0)
	}
}

func hashHeld(w *world, s step) {
	h := w.holding()
	h.hash = digest(s.arg(0), h.bytes)
}

func verify(w *world, _ step) {
	h := w.holding()
	w.ask(jsontree.Obj("op", protocol.Verify, "bytes", protocol.Text(h.bytes), "hash", h.hash))
}

func accepted(w *world, s step) {
	kind, _, _ := strings.Cut(s.args[0], " ")
	version, err := strconv.Atoi(s.args[1])
	if err != nil {
		mistakef("%.80s is not a version", s.args[1])
	}
	w.expect(w.latest(0, protocol.Verify), protocol.Answer{Kind: kind, SchemaVersion: version, Algorithm: s.arg(2)})
}
