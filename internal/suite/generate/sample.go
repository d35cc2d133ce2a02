package generate

import (
	"slices"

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
	carriedStep      = 5
)

func (r *recipe) sampleFor(claims protocol.Abilities) sample {
	if len(r.needs.Versions) == 0 {
		return everyProbe
	}
	main := mainVersion
	if !slices.Contains(claims.Versions, main) {
		main = slices.Max(slices.Concat(claims.Versions, r.needs.Versions))
	}
	switch {
	case r.needs.Versions[0] != main:
		return func(number int, _ probe) bool {
			return number == r.cheapest || r.demands.size == small && number%otherVersionStep == 0
		}
	case slices.Contains(claims.Ops, protocol.EncodeValue) && !r.sequence:
		return func(number int, p probe) bool {
			return number == r.cheapest || !p.carried || p.intent != "" || number%carriedStep == 0
		}
	}
	return everyProbe
}
