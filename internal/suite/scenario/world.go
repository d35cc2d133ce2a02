package scenario

import (
	"context"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"

	"github.com/conform/conform/internal/jsontree"
	"github.com/conform/conform/internal/suite"
	"github.com/conform/conform/internal/suite/protocol"
	"github.com/conform/conform/internal/versions"
)

// defaultVersion is the graph version that most implementations claim.
const defaultVersion = 3

// A world is the state of one run of one scenario.
type world struct {
	ctx    context.Context
	target suite.Asker

	version            int
	algorithm          *string // nil unless one is asked for
	declared, observed graph
	options            any
	held               *held
	bodies             map[string]string // the baseline and the candidate
	ignore             []string

	verdict suite.Verdict
	judged  map[int]bool // which exchanges a Then step has looked at
}

func newWorld(ctx context.Context, target suite.Asker) *world {
	return &world{
		ctx: ctx, target: target,
		version: defaultVersion,
		options: jsontree.Obj("window", jsontree.Object{}),
		bodies:  map[string]string{},
		judged:  map[int]bool{},
	}
}

// ask sends a request, and records the exchange.
func (w *world) ask(request protocol.Request) {
	got, err := w.target.Ask(w.ctx, request)
	w.verdict.Exchanges = append(w.verdict.Exchanges, suite.Exchange{Request: request, Got: got})
	w.verdict.Err = err
	must(err)
}

// The operations that answer with bytes, and with a hash.
var (
	writers = protocol.OpNames(protocol.Op.Writes)
	hashers = protocol.OpNames(func(op protocol.Op) bool { return op.Gives("hash") })
)

// latest returns the exchange that lies back places before the last one, and
// which must be of one of the given operations.
func (w *world) latest(back int, ops ...string) *suite.Exchange {
	i := len(w.verdict.Exchanges) - 1 - back
	if i < 0 {
		mistakef("too few When steps before this one ask the target anything")
	}
	exchange := &w.verdict.Exchanges[i]
	if op := exchange.Request.Text("op"); !slices.Contains(ops, op) {
		mistakef("this step is for an answer to %s, not to %s", strings.Join(ops, " or "), op)
	}
	w.judged[i] = true
	return exchange
}

// An output is bytes that the target wrote, and the object that they spell.
type output struct {
	*suite.Exchange
	object jsontree.Object
	which  string // starts a message, where a step reads two answers
}

// output is like latest, but fails unless the answer is the bytes of an
// object. So no step finds what it wants, or misses what it forbids, in a
// refusal or in noise.
func (w *world) output(back int, ops ...string) output {
	o := output{Exchange: w.latest(back, ops...)}
	if back > 0 {
		o.which = "in the first answer, "
	}
	if o.Got.Refusal != nil || o.Got.Flaw != "" {
		failf("%sexpected bytes, got %s", o.which, describe(o.Request, o.Got))
	}
	v, err := jsontree.Parse([]byte(o.Got.Bytes))
	if err != nil {
		failf("%sexpected JSON, got %s (%s)", o.which, show(o.Got.Bytes), show(err.Error()))
	}
	var isObject bool
	if o.object, isObject = v.(jsontree.Object); !isObject {
		failf("%sexpected an object, got %s", o.which, show(o.Got.Bytes))
	}
	return o
}

// expect judges an exchange by the whole of the right answer, as a vector is judged.
func (w *world) expect(exchange *suite.Exchange, want protocol.Answer) {
	exchange.Want = &want
	switch fault := suite.Judge(want, exchange.Got, w.target.Claims().Abilities); fault {
	case suite.NoFault:
	case suite.WrongBytes:
		must(unequal(want.Bytes, exchange.Got.Bytes))
	case suite.WrongHash:
		failf("%s: expected %s, got %s", fault, want.Hash, show(exchange.Got.Hash))
	default:
		failf("expected %s, got %s", describe(exchange.Request, want), describe(exchange.Request, exchange.Got))
	}
}

func describe(request protocol.Request, a protocol.Answer) string {
	switch {
	case a.Refusal != nil && a.Refusal.Subject != nil:
		return fmt.Sprintf(`the refusal "%s" naming %s`, show(a.Refusal.Code), showValue(jsontree.Strings(a.Refusal.Subject)))
	case a.Refusal != nil && a.Refusal.Text != "":
		return "the refusal " + show(a.Refusal.Text)
	case a.Refusal != nil:
		return fmt.Sprintf(`the refusal "%s"`, show(a.Refusal.Code))
	case a.Flaw != "":
		return "a result in which " + a.Flaw
	case protocol.OpOf(request).Writes():
		return "the bytes " + show(a.Bytes)
	}
	return showValue(a.Tree(request.Text("op")))
}

// digest returns the hash of bytes (H3).
func digest(algorithm, bytes string) string {
	h := versions.NewHash(algorithm)
	if h == nil {
		mistakef("the digest %.80q is none of %s", algorithm, strings.Join(versions.Algorithms, ", "))
	}
	h.Write([]byte(bytes))
	return hex.EncodeToString(h.Sum(nil))
}
