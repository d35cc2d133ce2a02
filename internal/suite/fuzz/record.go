package fuzz

import (
	"encoding/hex"
	"slices"
	"strings"

	"github.com/conform/conform/internal/suite/adapter"
	"github.com/conform/conform/internal/suite/generate"
	"github.com/conform/conform/internal/suite/protocol"
	"github.com/conform/conform/internal/suite/shrink"
	"github.com/conform/conform/internal/versions"
)

// written returns the bytes that the reference writes for a request.
func written(request protocol.Request) string {
	answer, _ := adapter.Solve(request)
	return answer.Bytes
}

func isRefused(request protocol.Request) bool {
	answer, _ := adapter.Solve(request)
	return answer.Refusal != nil
}

func digest(algorithm, held string) string {
	h := versions.NewHash(algorithm)
	h.Write([]byte(held))
	return hex.EncodeToString(h.Sum(nil))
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
	request := shrink.VerifyRequest(held)
	if g.oneIn(12) {
		hashOf := func(text string) string { return shrink.VerifyRequest(text).Text("hash") }
		return request.With("hash", pick(g, g.wrongHash(hashOf(held)), g.wrongHash(hashOf(held)), g.wrongHash(hashOf(held)),
			digest(pick(g, versions.Algorithms...), held), hashOf(original), hashOf(strings.TrimSpace(held))))
	}
	return request
}

// wrongHash returns a hash that a careless comparison takes for the right one.
func (g *generator) wrongHash(hash string) string {
	i := g.index(len(hash))
	return pick(g, hash[:i]+pick(g, "0", "f")+hash[i+1:], hash[:max(i, 1)], hash+"00", pick(g, generate.Forgeries...).Forge(hash))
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
