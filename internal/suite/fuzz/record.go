package fuzz

import (
	"encoding/hex"
	"slices"
	"strings"

	"github.com/conform/conform/internal/jsontree"
	"github.com/conform/conform/internal/suite/adapter"
	"github.com/conform/conform/internal/suite/protocol"
	"github.com/conform/conform/internal/versions"
	"github.com/conform/conform/verifier"
)

// written returns the bytes that the reference writes for a request.
func written(request protocol.Request) string {
	answer, _ := adapter.Solve(request)
	return answer.Bytes
}

func digest(algorithm, held string) string {
	h := versions.NewHash(algorithm)
	h.Write([]byte(held))
	return hex.EncodeToString(h.Sum(nil))
}

// verifyRequest claims the right hash for the bytes, so that the rules after A4 are reached.
func verifyRequest(held string) protocol.Request {
	info, _ := verifier.Check([]byte(held))
	if info.Hash == "" {
		info.Hash = digest(versions.DefaultAlgorithm, held)
	}
	return jsontree.Obj("op", protocol.Verify, "bytes", protocol.Text(held), "hash", info.Hash)
}

func (g *generator) verify() protocol.Request {
	if !g.oneIn(3) {
		g.large = 0
	}
	original := g.record()
	held := original
	if !g.oneIn(6) {
		// Some tamperings need a record that has, say, a changed sign.
		tamper := g.tampering()
		for held = tamper(original); held == original; held = tamper(original) {
			original = g.record()
		}
	}
	if g.oneIn(6) {
		held = g.tampering()(held)
	}
	request := verifyRequest(held)
	if hash := request.Text("hash"); g.oneIn(12) {
		i := g.index(len(hash))
		return request.With("hash", pick(g,
			hash[:i]+pick(g, "0", "f")+hash[i+1:], hash[:max(i, 1)], hash+"00",
			digest(pick(g, versions.Algorithms...), held), verifyRequest(original).Text("hash"), verifyRequest(strings.TrimSpace(held)).Text("hash")))
	}
	return request
}

// heldVersion returns a graph version whose records the target verifies.
func (g *generator) heldVersion() int {
	return pick(g, slices.Concat([]int{1, 2, 3}, g.claims.Versions)...)
}

// record returns a valid diff record or envelope.
func (g *generator) record() string {
	version := g.heldVersion()
	if g.oneIn(3) {
		return written(g.encodeGraph(version))
	}
	return written(g.diff(version))
}

// A tally holds the numbers of labels that three counts must equal (A10).
type tally struct{ declared, observed, both int }

func tallyOf(record jsontree.Object) tally {
	length := func(class string) int { return len(record.Object("classes").Array(class)) }
	both := length("declared_and_observed") + length("changed_sign")
	return tally{both + length("declared_never_observed"), both + length("observed_but_undeclared"), both}
}

// recount moves the counts of a changed record as far as its classes have
// moved, so that they stay as right, or as wrong, as they were before.
func recount(before, after jsontree.Object) jsontree.Object {
	coverage, was, is := after.Object("coverage"), tallyOf(before), tallyOf(after)
	if coverage == nil || was == is {
		return after
	}
	for _, c := range []struct {
		name    string
		was, is int
	}{
		{"declared_edges", was.declared, is.declared}, {"declared_endpoint_covered", was.declared, is.declared},
		{"observed_edges", was.observed, is.observed}, {"observed_endpoint_declared", was.observed, is.observed},
		{"declared_and_observed", was.both, is.both},
		{"declared_sign_only", was.both, min(was.both, is.both)}, {"observed_sign_only", was.both, min(was.both, is.both)},
	} {
		if n, ok := coverage.Int(c.name); ok && n >= 0 && n <= 2*c.was+1 {
			coverage = coverage.With(c.name, jsontree.Int(max(n+c.is-c.was, 0)))
		}
	}
	return after.With("coverage", coverage)
}
