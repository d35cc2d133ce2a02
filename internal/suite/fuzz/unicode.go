package fuzz

import (
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf16"

	"golang.org/x/text/unicode/norm"

	"github.com/conform/conform/internal/jsontree"
	"github.com/conform/conform/internal/nfc"
	"github.com/conform/conform/internal/suite/needs"
	"github.com/conform/conform/internal/suite/protocol"
	"github.com/conform/conform/internal/suite/shrink"
)

// A repertoire sorts the characters of Unicode 13.0. What it records of them
// never changes in later versions, so cases do not depend on the Go release.
type repertoire struct {
	all        []rune // but for the two planes of private use
	marks      []rune // of a combining class above zero
	composites []rune // with a canonical decomposition, Hangul apart
	unstable   []rune // those of them that NFC replaces: singletons and exclusions
	compatible []rune // that only NFKC replaces
}

var characters = sync.OnceValue(func() (c repertoire) {
	const privatePlanes = 0xF0000
	for r := range unicode.MaxRune + 1 {
		if !needs.Known(r) || utf16.IsSurrogate(r) || r > privatePlanes && r&0xFFFF < 0xFFFD {
			continue
		}
		s := string(r)
		c.all = append(c.all, r)
		properties := norm.NFD.PropertiesString(s)
		if properties.CCC() > 0 {
			c.marks = append(c.marks, r)
		}
		if properties.Decomposition() != nil {
			c.composites = append(c.composites, r)
			if nfc.String(s) != s {
				c.unstable = append(c.unstable, r)
			}
		} else if norm.NFKD.PropertiesString(s).Decomposition() != nil {
			c.compatible = append(c.compatible, r)
		}
	}
	return c
})

// decomposed returns s with each character decomposed: another spelling of the same NFC.
func decomposed(s string) string {
	var b strings.Builder
	for _, r := range s {
		b.WriteString(norm.NFD.String(string(r)))
	}
	return b.String()
}

// sweepBlock characters go into one case, so that DefaultCases put every one to all five operations.
const sweepBlock = 2048

// sweep puts one block of the repertoire to an operation, composed and decomposed.
// Random draws would need millions of characters to find a bug on a single one.
func (g *generator) sweep(op string, block int) protocol.Request {
	all := characters().all
	start := block % ((len(all) + sweepBlock - 1) / sweepBlock) * sweepBlock
	var texts []any
	for part := range slices.Chunk(shuffled(g, all[start:min(start+sweepBlock, len(all))]), 256) {
		text := "a" + string(part)
		texts = append(texts, text)
		if other := decomposed(text); other != text {
			texts = append(texts, other)
		}
	}
	value := jsontree.Obj("a", texts)
	graph := func(version int, labels any) jsontree.Object {
		node := jsontree.Obj("id", "a", "kind", "tool", "level", "server", "labels", labels)
		return graphOf(version, []any{node}, []any{})
	}
	switch op {
	case protocol.EncodeValue:
		return jsontree.Obj("op", op, "value", value)
	case protocol.EncodeGraph:
		version := pick(g, g.claims.Versions...)
		return jsontree.Obj("op", op, "schema_version", jsontree.Int(version), "graph", graph(version, value))
	case protocol.Diff:
		version := pick(g, g.claims.Versions...)
		empty := graph(version, jsontree.Obj())
		return jsontree.Obj("op", op, "schema_version", jsontree.Int(version), "declared", empty, "observed", empty, "options", jsontree.Obj("window", value))
	case protocol.Verify:
		return shrink.VerifyRequest(written(jsontree.Obj("op", protocol.EncodeGraph, "schema_version", jsontree.Int(3), "graph", graph(3, value))))
	}
	return compareRequest(string(jsontree.Compact(value)), string(jsontree.ASCII(value)), pick(g, engines(g.claims)...))
}
