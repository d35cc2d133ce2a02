package fuzz

import (
	"github.com/conform/conform/internal/jsontree"
	"github.com/conform/conform/internal/suite/protocol"
	"github.com/conform/conform/internal/suite/shrink"
)

// A writer is an operation that writes bytes, and the version that it works in.
// Most kinds of case are made for a writer, and verify is asked about what it writes.
type writer struct {
	op      string
	version int
}

// writer returns the case's own operation or, for verify, one whose bytes it can be given.
func (g *generator) writer() writer {
	switch g.op {
	case protocol.EncodeValue:
		return writer{op: g.op}
	case protocol.Verify:
		return writer{pick(g, protocol.Diff, protocol.EncodeGraph), g.heldVersion()}
	}
	return writer{g.op, pick(g, g.claims.Versions...)}
}

// valid returns a small request that the writer accepts.
func (g *generator) valid(w writer) protocol.Request {
	switch w.op {
	case protocol.EncodeValue:
		return g.carry(w, g.object())
	case protocol.EncodeGraph:
		return g.encodeGraph(w.version)
	}
	return g.diff(w.version)
}

// request returns the writer's request, with one graph, or for a diff with one of each provenance.
func (g *generator) request(w writer, graph func(provenance string) jsontree.Object) protocol.Request {
	request := g.withAlgorithm(w.version, jsontree.Obj("op", w.op, "schema_version", jsontree.Int(w.version)))
	if w.op == protocol.EncodeGraph {
		return request.With("graph", graph("declared"))
	}
	return request.With("declared", graph("declared")).With("observed", graph("observed")).With("options", jsontree.Obj("window", jsontree.Obj()))
}

// carry returns a request in which an object is written: as the value, as a node's labels, or as the window.
func (g *generator) carry(w writer, object any) protocol.Request {
	if w.op == protocol.EncodeValue {
		return jsontree.Obj("op", w.op, "value", object)
	}
	return withCarried(g.request(w, func(string) jsontree.Object { return graphOf(w.version, []any{plainNode("a")}, []any{}) }), object)
}

// withCarried returns a request of carry's with another object.
func withCarried(request protocol.Request, object any) protocol.Request {
	switch request.Text("op") {
	case protocol.EncodeValue:
		return request.With("value", object)
	case protocol.EncodeGraph:
		return request.With("graph", request.Object("graph").With("nodes", []any{plainNode("a").With("labels", object)}))
	}
	return request.With("options", jsontree.Obj("window", object))
}

func plainNode(id string) jsontree.Object {
	return jsontree.Obj("id", id, "kind", "tool", "level", "mfa", "labels", jsontree.Obj())
}

func plainEdge(from, to, kind, provenance, sign string) jsontree.Object {
	return jsontree.Obj("from", from, "to", to, "kind", kind, "provenance", provenance, "sign", sign)
}

// carryText puts strings to the case's operation. Compare gets them in two spellings, which agree.
func (g *generator) carryText(text any) protocol.Request {
	object := jsontree.Obj("a", text)
	if g.op == protocol.Compare {
		return compareRequest(string(jsontree.Compact(object)), string(jsontree.ASCII(object)), g.engine())
	}
	return g.held(g.carry(g.writer(), object))
}

// held turns a writer's request into one for the case's operation.
func (g *generator) held(request protocol.Request) protocol.Request {
	if g.op != protocol.Verify {
		return request
	}
	return shrink.VerifyRequest(written(request))
}

// perhapsTampered does as held does, but tampers with half of the records.
func (g *generator) perhapsTampered(request protocol.Request) protocol.Request {
	if g.op == protocol.Verify && g.oneIn(2) {
		return shrink.VerifyRequest(g.tampering()(written(request)))
	}
	return g.held(request)
}

// withFault returns a valid request of any operation with one change that is likely to be a fault.
func (g *generator) withFault(request protocol.Request) protocol.Request {
	switch request.Text("op") {
	case protocol.EncodeValue:
		return request.With("value", g.spoil(request.Get("value")))
	case protocol.Verify:
		return shrink.VerifyRequest(g.tampering()(request.Text("bytes")))
	case protocol.Compare:
		return request.With("candidate", g.misspelt(request.Text("candidate")))
	}
	return g.plant(request, pick(g, graphFaults...))
}
