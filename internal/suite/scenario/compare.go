package scenario

import (
	"github.com/conform/conform/internal/jsontree"
	"github.com/conform/conform/internal/suite/protocol"
)

var compareSteps = []*definition{
	define(arranges, `the (baseline|candidate) is (.+)`, setBody),
	define(arranges, `each body is echoed as a string in the member STRING of a new body`, echoBodies),
	define(arranges, `the comparison ignores PATHS`, ignorePaths),
	define(arranges, `the bodies change places`, swapBodies),
	define(asks, `the (ordered|unordered) engine compares the bodies`, compare),
	define(checks, `they (?:agree|differ at PATHS)(?:, with order set aside at PATHS)?`, compared),
}

func setBody(w *world, s step) { w.bodies[s.args[0]] = s.arg(1) }

func (w *world) bothBodies() (baseline, candidate string) {
	if len(w.bodies) < 2 {
		mistakef("earlier steps must give both the baseline and the candidate")
	}
	return w.bodies["baseline"], w.bodies["candidate"]
}

// echoBodies spares a feature the backslashes of JSON inside JSON.
func echoBodies(w *world, s step) {
	echo := func(body string) string { return string(jsontree.Compact(jsontree.Obj(s.arg(0), body))) }
	baseline, candidate := w.bothBodies()
	w.bodies["baseline"], w.bodies["candidate"] = echo(baseline), echo(candidate)
}

func ignorePaths(w *world, s step) { w.ignore = append(w.ignore, s.paths(0)...) }

func swapBodies(w *world, _ step) { w.bodies["candidate"], w.bodies["baseline"] = w.bothBodies() }

func compare(w *world, s step) {
	baseline, candidate := w.bothBodies()
	w.ask(jsontree.Obj("op", protocol.Compare, "baseline", baseline, "candidate", candidate,
		"arrays", s.args[0], "ignore", jsontree.Strings(w.ignore)))
}

func compared(w *world, s step) {
	w.expect(w.latest(0, protocol.Compare), protocol.Answer{Differences: s.paths(0), Absorbed: s.paths(1)})
}
