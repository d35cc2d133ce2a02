package fuzz

import (
	"encoding/hex"
	"slices"
	"strings"

	"github.com/conform/conform/internal/suite/adapter"
	"github.com/conform/conform/internal/suite/protocol"
	"github.com/conform/conform/internal/suite/shrink"
	"github.com/conform/conform/internal/versions"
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
	if hash := request.Text("hash"); g.oneIn(12) {
		i := g.index(len(hash))
		return request.With("hash", pick(g,
			hash[:i]+pick(g, "0", "f")+hash[i+1:], hash[:max(i, 1)], hash+"00",
			digest(pick(g, versions.Algorithms...), held), shrink.VerifyRequest(original).Text("hash"), shrink.VerifyRequest(strings.TrimSpace(held)).Text("hash")))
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
