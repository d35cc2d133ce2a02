package fuzz

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/conform/conform/internal/suite"
	"github.com/conform/conform/internal/suite/corpus"
	"github.com/conform/conform/internal/suite/profile"
	"github.com/conform/conform/internal/suite/protocol"
)

// A plan decides every case of a run. The cases go to each of its parts in turn.
type plan struct {
	seed  uint64
	parts []part
}

// A part is one operation or one profile, and the suite's cases that it can be asked.
type part struct {
	name              string
	claims            protocol.Claims // narrowed to one op
	stored, generated []suite.Case    // the generated ones in the seed's order
}

// newPlan fails if a profile is not claimed, or if nothing is.
func newPlan(seed uint64, claims protocol.Claims, profiles []profile.Profile) (plan, error) {
	p := plan{seed: seed}
	all, err := corpus.Embedded()
	if err != nil {
		return p, err
	}
	for _, one := range profiles {
		if unclaimed := one.Unclaimed(claims); len(unclaimed) > 0 {
			return p, fmt.Errorf("the profile %s needs what the target does not claim: %s", one.Name, strings.Join(unclaimed, ", "))
		}
		p.add(one.Name, narrowed(claims, one), all.Cases)
	}
	for _, name := range claims.Ops {
		op, alone := protocol.OpNamed(name), claims
		alone.Ops = []string{name}
		unusable := op.Versioned() && len(claims.Versions) == 0 || op.Takes(protocol.EngineInput) && len(engines(claims)) == 0
		if len(profiles) == 0 && !unusable {
			p.add(name, alone, all.Cases)
		}
	}
	if len(p.parts) == 0 || len(claims.Digests()) == 0 {
		return p, ErrNothingClaimed
	}
	return p, nil
}

// narrowed returns those of the claims that a profile covers.
func narrowed(claims protocol.Claims, p profile.Profile) protocol.Claims {
	claims.Ops = p.Needs.Ops
	if p.Needs.Versions != nil {
		claims.Versions = p.Needs.Versions
	}
	claims.Features = slices.DeleteFunc(slices.Clone(claims.Features), func(feature string) bool {
		return !p.Covers(protocol.Abilities{Ops: p.Needs.Ops, Versions: p.Needs.Versions, Features: []string{feature}})
	})
	return claims
}

func engines(claims protocol.Claims) []string {
	return slices.DeleteFunc(slices.Clone(protocol.Engines), func(engine string) bool { return !claims.Has(engine) })
}

func (p *plan) add(name string, claims protocol.Claims, cases []suite.Case) {
	one := part{name: name, claims: claims}
	for _, c := range cases {
		switch {
		case !slices.Equal(c.Needs.Ops, claims.Ops) || len(claims.Lacks(c.Needs)) > 0:
		case c.Generated():
			one.generated = append(one.generated, c)
		case c.Vector != nil:
			one.stored = append(one.stored, c)
		}
	}
	one.generated = shuffled(p.generator(-1, one), one.generated)
	p.parts = append(p.parts, one)
}

func (p plan) generator(index int, of part) *generator {
	return newGenerator(rand.New(rand.NewPCG(p.seed, uint64(index))), of.claims)
}

// requests returns those of one case, which go to one process in their order, and the
// name of its part. A part's every other case also takes on its next generated case.
func (p plan) requests(index int) (requests []protocol.Request, partName string) {
	part, turn := p.parts[index%len(p.parts)], index/len(p.parts)
	g := p.generator(index, part)
	requests = g.withMutants(g.small())
	if len(part.stored) > 0 {
		requests = append(requests, g.mutant(pick(g, part.stored...).Vector.Request)...)
	}
	if turn%2 == 1 && len(part.generated) > 0 {
		return append(requests, g.probesOf(part.generated[turn/2%len(part.generated)])...), part.name
	}
	g = newGenerator(g.random, g.claims) // with other fragments
	return append(requests, g.withMutants(g.small())...), part.name
}

// withMutants returns a request and some that are much like it, which a cache may take for it.
func (g *generator) withMutants(request protocol.Request) []protocol.Request {
	requests := slices.Concat([]protocol.Request{request}, g.mutant(request), g.mutant(request))
	if g.oneIn(4) {
		requests = append(requests, request)
	}
	return requests
}

// These bound what one case takes from the suite. Past the last two, the
// chance that something is asked falls as its cost rises.
const (
	mostProbes     = 16
	mostProbeBytes = 20 << 10 // in all; the probe that passes it is the last
	largeProbe     = 48 << 10
	longSequence   = 500
)

// probesOf returns mutants of some of a generated case's probes. A sequence
// is asked whole, since its order is its point, with mutants here and there.
func (g *generator) probesOf(c suite.Case) (requests []protocol.Request) {
	probes := c.Requests()
	if c.Sequence && g.below(len(probes)) < longSequence {
		for _, build := range probes {
			request := build()
			requests = append(requests, request)
			if g.below(len(probes)) < mostProbes {
				requests = append(requests, g.mutantIfCheap(request)...)
			}
		}
		return requests
	}
	probes = shuffled(g, probes)
	for i, size := 0, 0; i < mostProbes && size < mostProbeBytes; i++ {
		request := probes[i%len(probes)]()
		requests, size = append(requests, g.mutantIfCheap(request)...), size+len(compact(request))
	}
	return requests
}

func (g *generator) mutantIfCheap(request protocol.Request) []protocol.Request {
	if g.below(len(compact(request))) >= largeProbe {
		return nil
	}
	return g.mutant(request)
}

// Generate returns the last request of one case of a seed. The claims must leave an operation to fuzz.
func Generate(seed uint64, index int, claims protocol.Abilities) protocol.Request {
	p, _ := newPlan(seed, protocol.Claims{Abilities: claims}, nil)
	requests, _ := p.requests(index)
	return requests[len(requests)-1]
}
