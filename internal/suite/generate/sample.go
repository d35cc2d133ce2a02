package generate

import (
	"cmp"
	"slices"
	"strings"

	"github.com/conform/conform/internal/suite/protocol"
)

// A target that claims little must meet every probe that can apply to it, so
// each operation and version has them all. A target that claims everything would
// then be asked much the same eight times over. This file spares it that.

// mainVersion gets all the probes of a family if it is claimed: most records are of it.
const mainVersion = 3

// The distances between the probes of a sample are primes, to fall in step with no table.
const (
	otherVersionStep = 23
	sharedStep       = 5
)

// cheapBytes is the size up to which a carried value is always asked, since its carrier may have bugs of its own.
const cheapBytes = 8000

// sample returns those of the probes that a target with these claims is asked. The cheapest is always one.
func (r *recipe) sample(probes []probe, claims protocol.Abilities) []probe {
	cheapest := slices.MinFunc(probes, func(a, b probe) int { return cmp.Compare(a.bytes, b.bytes) })
	return only(probes, func(p probe) bool { return p.number == cheapest.number || r.isSampled(p, claims) })
}

func (r *recipe) isSampled(p probe, claims protocol.Abilities) bool {
	if r.subject.version != 0 && r.subject.version != mainOf(claims.Versions) {
		return r.demands.size == small && !r.isSequence() && p.number%otherVersionStep == 0
	}
	return p.number%sharedStep == 0 || !r.askedElsewhere(p, claims)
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
	case r.isSequence():
		return false // what is remembered belongs to one operation
	case r.subject.engine == protocol.Ordered:
		return claims.Has(protocol.Unordered) && !strings.Contains(p.rules, "B6")
	}
	return p.carried && p.intent == "" && p.bytes > cheapBytes && slices.Contains(claims.Ops, protocol.EncodeValue)
}
