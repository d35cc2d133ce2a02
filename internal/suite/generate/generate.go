// Package generate holds the generated cases: short recipes for requests that
// would be too many or too large to store. Small vectors find small bugs, while
// production code breaks in its fast paths, buffers and caches.
//
// A topic is a function that hands probes to a [prober]. It is called once for
// each subject: encode_value, encode_graph and diff at each version, verify, and
// compare with each engine. A probe says what it needs and how large it is before
// its request is built, and those that agree in that become one case. So a target
// loses only the probes that it cannot be asked, and listing the cases builds nothing.
//
// Expectations are the reference's answers. Nothing here may depend on the
// platform, on map order or on math/rand, since the lock holds each case's digest.
// For the same reason a released topic never changes: add another.
package generate

import (
	"slices"
	"strings"

	"github.com/conform/conform/internal/suite"
	"github.com/conform/conform/internal/suite/protocol"
)

// A topic is one way in which implementations break, and the probes for it.
type topic struct {
	kind, name, why string

	write   func(prober) // for encode_value, encode_graph and diff
	verify  func(prober)
	compare func(prober)

	unsampled bool // its probes are few, or differ by version
}

const stateKind = "state"

func (t topic) probesFor(op string) func(prober) {
	switch op {
	case protocol.Verify:
		return t.verify
	case protocol.Compare:
		return t.compare
	}
	return t.write
}

// Cases returns the generated cases, which include twins of the stored ones.
func Cases(stored []suite.Case) []suite.Case {
	var cases []suite.Case
	for _, r := range recipes(stored) {
		cases = append(cases, r.asCase())
	}
	return cases
}

func recipes(stored []suite.Case) (all []*recipe) {
	for _, t := range slices.Concat(inflation, boundaries, needles, equality, combinations, confusedTypes, normalization, state, twins(stored)) {
		for _, s := range subjects() {
			if t.probesFor(s.op) != nil {
				all = append(all, t.recipes(s)...)
			}
		}
	}
	return all
}

// recipes sorts a topic's probes for one subject into cases, by their demands.
func (t topic) recipes(s subject) (all []*recipe) {
	each := func(emit func(probe)) { t.probesFor(s.op)(prober{subject: s, emit: emit}) }
	byDemands := map[demands]*recipe{}
	each(func(p probe) {
		r := byDemands[p.demands]
		if r == nil {
			r = &recipe{
				name: "generated/" + t.kind + "/" + s.name() + "/" + t.name + p.suffix(),
				why:  t.why, needs: s.abilities(p.needs), subject: s, sequence: t.kind == stateKind,
				demands: p.demands, topic: each,
			}
			if !t.unsampled {
				r.family = t.kind + "/" + t.name
			}
			byDemands[p.demands], all = r, append(all, r)
		}
		for rule := range strings.FieldsSeq(p.rules) {
			if !slices.Contains(r.rules, rule) {
				r.rules = append(r.rules, rule)
			}
		}
	})
	return all
}

// A subject is an operation, with the version or the engine that it works in.
type subject struct {
	op      string
	version int
	engine  string
}

func subjects() []subject {
	all := []subject{{op: protocol.EncodeValue}, {op: protocol.Verify},
		{op: protocol.Compare, engine: protocol.Ordered}, {op: protocol.Compare, engine: protocol.Unordered}}
	for _, version := range []int{1, 2, 3, 4} { // a later version's cases belong to a later suite
		all = append(all, subject{op: protocol.EncodeGraph, version: version}, subject{op: protocol.Diff, version: version})
	}
	return all
}

// variant is the version or the engine as an ability, or "".
func (s subject) variant() string {
	if s.version != 0 {
		return protocol.VersionName(s.version)
	}
	return s.engine
}

func (s subject) name() string {
	return strings.TrimSuffix(strings.TrimPrefix(s.op, "encode_")+"-"+s.variant(), "-")
}

func (s subject) part() string { return strings.TrimSpace(s.op + " " + s.variant()) }

// abilities returns the subject's own, and those that a list names.
func (s subject) abilities(more string) protocol.Abilities {
	names := strings.Fields(s.part() + " " + more)
	all := protocol.Everything
	return protocol.Abilities{
		Ops:      slices.DeleteFunc(slices.Clone(all.Ops), func(op string) bool { return !slices.Contains(names, op) }),
		Versions: slices.DeleteFunc(slices.Clone(all.Versions), func(v int) bool { return !slices.Contains(names, protocol.VersionName(v)) }),
		Features: slices.DeleteFunc(slices.Clone(all.Features), func(f string) bool { return !slices.Contains(names, f) }),
	}
}
