package generate

import (
	"math"
	"slices"
	"strings"

	"github.com/conform/conform/internal/suite/protocol"
)

// A target that claims little must meet every probe that can apply to it, so
// each operation and version has them all. A target that claims everything would
// then be asked much the same eight times over. This file spares it that.

// A sample tells which of a recipe's probes to ask. It always holds one.
type sample func(number int, p probe) bool

func everyProbe(int, probe) bool { return true }

// mainVersion gets all the probes of a family if it is claimed: most records are of it.
const mainVersion = 3

// The distances between the probes of a sample are primes, to fall in step with no table.
const (
	otherVersionStep = 23
	sharedStep       = 5
)

// cheapBytes is the size up to which a carried value is always asked, since its carrier may have bugs of its own.
const cheapBytes = 8000

func (r *recipe) sampleFor(claims protocol.Abilities) sample {
	cheapest, least := 0, math.MaxInt
	for number, p := range r.probes {
		if p.bytes < least {
			cheapest, least = number, p.bytes
		}
	}
	if r.subject.version != 0 && r.subject.version != mainOf(claims.Versions) {
		return func(number int, _ probe) bool {
			return number == cheapest || r.demands.size == small && !r.sequence && number%otherVersionStep == 0
		}
	}
	return func(number int, p probe) bool {
		return number == cheapest || number%sharedStep == 0 || !r.askedElsewhere(p, claims)
	}
}

func mainOf(claimed []int) int {
	if len(claimed) == 0 || slices.Contains(claimed, mainVersion) {
		return mainVersion
	}
	return slices.Max(claimed)
}

// askedElsewhere reports whether another operation or engine that the target claims gets the same probe.
func (r *recipe) askedElsewhere(p probe, claims protocol.Abilities) bool {
	switch {
	case r.subject.op == protocol.EncodeValue:
		return false
	case r.subject.op == protocol.EncodeGraph && p.intent != "":
		return slices.Contains(claims.Ops, protocol.Diff) // which admits graphs by the same rule
	case r.sequence:
		return false // what is remembered belongs to one operation
	case r.subject.engine == protocol.Ordered:
		return claims.Has(protocol.Unordered) && !strings.Contains(p.rules, "B6")
	}
	return p.carried && p.intent == "" && p.bytes > cheapBytes && slices.Contains(claims.Ops, protocol.EncodeValue)
}
