package scenario

import (
	"fmt"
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

var errNothingHeld = mistakef("no earlier step holds any bytes")

func holdText(w *world, s step) error {
	w.held = &held{bytes: s.block()}
	return hashHeld(w, s)
}

func holdAnswer(w *world, _ step) error {
	out, err := w.output(0, hashers...)
	if err == nil {
		w.held = &held{out.Got.Bytes, strings.ToValidUTF8(out.Got.Hash, "?"), true}
	}
	return err
}

func changeHeld(w *world, s step) error {
	if w.held == nil {
		return errNothingHeld
	}
	before, after := s.arg(0), s.arg(1)
	switch n := strings.Count(w.held.bytes, before); {
	case before == "" || before == after:
		return mistakef("the first text must be neither empty nor the same as the second")
	case n != 1 && w.held.written:
		return fmt.Errorf("expected that text once in the answer, got it %d times in %s", n, show(w.held.bytes))
	case n != 1:
		return mistakef("the held bytes must have that text once, but have it %d times", n)
	}
	w.held.bytes = strings.Replace(w.held.bytes, before, after, 1)
	return nil
}

func extendHeld(w *world, s step) error {
	switch {
	case w.held == nil:
		return errNothingHeld
	case s.args[1] == "start":
		w.held.bytes = s.arg(0) + w.held.bytes
	default:
		w.held.bytes += s.arg(0)
	}
	return nil
}

func hashHeld(w *world, s step) (err error) {
	if w.held == nil {
		return errNothingHeld
	}
	w.held.hash, err = digest(s.arg(0), w.held.bytes)
	return err
}

func verify(w *world, _ step) error {
	if w.held == nil {
		return errNothingHeld
	}
	return w.ask(jsontree.Obj("op", protocol.Verify, "bytes", protocol.Text(w.held.bytes), "hash", w.held.hash))
}

func accepted(w *world, s step) error {
	exchange, err := w.latest(0, protocol.Verify)
	if err != nil {
		return err
	}
	kind, _, _ := strings.Cut(s.args[0], " ")
	version, err := strconv.Atoi(s.args[1])
	if err != nil {
		return mistakef("%.80s is not a version", s.args[1])
	}
	return w.expect(exchange, protocol.Answer{Kind: kind, SchemaVersion: version, Algorithm: s.arg(2)})
}
