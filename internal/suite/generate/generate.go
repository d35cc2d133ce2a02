// Package generate holds the generated cases: short recipes for requests that
// would be too many or too large to store. Small vectors find small bugs, while
// production code breaks in its fast paths, buffers and caches.
//
// The table in suite2.go lists the topics. A topic names the functions that hand
// its probes to a [prober], which are called once for each subject: encode_value,
// encode_graph and diff at each version, verify, and compare with each engine. They
// make their requests with the builders in request.go, graph.go, held.go and body.go.
//
// A probe says what it needs and how large it is before its request is built, and
// those that agree in that become one case. So a target loses only the probes that
// it cannot be asked, and listing the cases builds nothing.
//
// Expectations are the reference's answers. Nothing here may depend on the
// platform, on map order or on math/rand, since the lock holds each case's digest.
// For the same reason a released table never changes: a new suite gets its own.
package generate

import (
	"slices"
	"strings"

	"github.com/conform/conform/internal/suite"
	"github.com/conform/conform/internal/suite/protocol"
)

// Cases returns the generated cases, which include twins of the stored ones.
func Cases(stored []suite.Case) []suite.Case {
	return mapped(recipes(stored), (*recipe).asCase)
}

func recipes(stored []suite.Case) (all []*recipe) {
	for _, t := range suite2Topics(stored) {
		for _, s := range suite2Subjects {
			all = append(all, t.recipes(s)...)
		}
	}
	return all
}

// A topic is one way in which implementations break, and the probes for it.
// A subject gets those of each function that applies to it, in this order.
type topic struct {
	kind, name, why string

	writers func(prober) // for encode_value, encode_graph and diff
	value   func(prober) // for encode_value alone
	graphs  func(prober) // for encode_graph and diff
	graph   func(prober) // for encode_graph alone
	diff    func(prober)
	accepts []string // the ops whose results, for the probes above, verify must accept
	verify  func(prober)
	compare func(prober)

	unsampled bool // its probes are few, or differ by version
}

// ask hands over the topic's probes for the prober's subject.
func (t topic) ask(p prober) {
	var sources []func(prober)
	switch p.op {
	case protocol.EncodeValue:
		sources = append(sources, t.writers, t.value)
	case protocol.EncodeGraph:
		sources = append(sources, t.writers, t.graphs, t.graph)
	case protocol.Diff:
		sources = append(sources, t.writers, t.graphs, t.diff)
	case protocol.Verify:
		for _, op := range t.accepts {
			t.ask(p.holding(op, mainVersion))
		}
		sources = append(sources, t.verify)
	case protocol.Compare:
		sources = append(sources, t.compare)
	}
	for _, source := range sources {
		if source != nil {
			source(p)
		}
	}
}

// recipes sorts a topic's probes for one subject into cases, by their demands.
func (t topic) recipes(s subject) (all []*recipe) {
	byDemands := map[demands]*recipe{}
	t.ask(prober{subject: s, emit: func(p probe) {
		r := byDemands[p.demands]
		if r == nil {
			r = &recipe{topic: t, subject: s, demands: p.demands}
			byDemands[p.demands], all = r, append(all, r)
		}
		for rule := range strings.FieldsSeq(p.rules) {
			if !slices.Contains(r.rules, rule) {
				r.rules = append(r.rules, rule)
			}
		}
	}})
	return all
}

// A subject is an operation, with the version or the engine that it works in.
type subject struct {
	op      string
	version int
	engine  string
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
	unnamed := func(name string) bool { return !slices.Contains(names, name) }
	all := protocol.Everything
	return protocol.Abilities{
		Ops:      slices.DeleteFunc(slices.Clone(all.Ops), unnamed),
		Versions: slices.DeleteFunc(slices.Clone(all.Versions), func(v int) bool { return unnamed(protocol.VersionName(v)) }),
		Features: slices.DeleteFunc(slices.Clone(all.Features), unnamed),
	}
}
