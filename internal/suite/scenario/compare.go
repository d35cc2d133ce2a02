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

func setBody(w *world, s step) error {
	w.bodies[s.args[0]] = s.arg(1)
	return nil
}

func (w *world) checkBodies() error {
	if len(w.bodies) < 2 {
		return mistakef("earlier steps must give both the baseline and the candidate")
	}
	return nil
}

// echoBodies spares a feature the backslashes of JSON inside JSON.
func echoBodies(w *world, s step) error {
	for name, body := range w.bodies {
		w.bodies[name] = string(jsontree.Compact(jsontree.Obj(s.arg(0), body)))
	}
	return w.checkBodies()
}

func ignorePaths(w *world, s step) error {
	w.ignore = append(w.ignore, s.paths(0)...)
	return nil
}

func swapBodies(w *world, _ step) error {
	if err := w.checkBodies(); err != nil {
		return err
	}
	w.bodies["baseline"], w.bodies["candidate"] = w.bodies["candidate"], w.bodies["baseline"]
	return nil
}

func compare(w *world, s step) error {
	if err := w.checkBodies(); err != nil {
		return err
	}
	return w.ask(jsontree.Obj("op", protocol.Compare, "baseline", w.bodies["baseline"], "candidate", w.bodies["candidate"],
		"arrays", s.args[0], "ignore", jsontree.Strings(w.ignore)))
}

func compared(w *world, s step) error {
	exchange, err := w.latest(0, protocol.Compare)
	if err != nil {
		return err
	}
	return w.expect(exchange, protocol.Answer{Differences: s.paths(0), Absorbed: s.paths(1)})
}
