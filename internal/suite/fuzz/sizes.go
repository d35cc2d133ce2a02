package fuzz

import (
	"encoding/json"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/conform/conform/internal/jsontree"
	"github.com/conform/conform/internal/suite/protocol"
	"github.com/conform/conform/internal/versions"
)

// everySize lists the sizes that DefaultCases put to every operation: each from 7 to
// 64, and then each threshold with its neighbours.
var everySize = func() (sizes []int) {
	for n := 7; n <= 64; n++ {
		sizes = append(sizes, n)
	}
	for _, n := range thresholds[slices.Index(thresholds, 64)+1:] {
		sizes = append(sizes, n-1, n, n+1)
	}
	return sizes
}()

// ofOneSize returns a request in which everything that has a length has the same
// one. Random sizes would seldom meet a bug that shows at one size alone.
func (g *generator) ofOneSize(turn int) []protocol.Request {
	n := max(g.largeSize(1024), 2)
	if turn < len(everySize) {
		n = everySize[turn]
	}
	g.large = 0
	if g.op == protocol.Compare {
		baseline, candidate := sizedBody(n, "a"), sizedBody(n, pick(g, "a", "b", "b"))
		return single(compareRequest(g.spell(baseline, false), g.spell(g.rearrange(candidate, g.below(3)), false), g.engine()))
	}
	w := g.writer()
	if w.op == protocol.EncodeValue {
		return single(g.carry(w, g.sizedValue(n)))
	}
	return single(g.perhapsTampered(g.sizedGraphs(w.op, w.version, n)))
}

// upTo returns n, or 1 where that many would be too slow.
func upTo(most, n int) int {
	if n > most+1 {
		return 1
	}
	return n
}

// filled returns n-1 letters, and then last.
func filled(n int, last string) string { return strings.Repeat("a", n-1) + last }

func sizedBody(n int, last string) jsontree.Object {
	array := numbered(upTo(2048, n)-1, func(number string) any { return number })
	object := numbered(upTo(1024, n)-1, func(number string) jsontree.Member { return jsontree.Member{Name: number, Value: true} })
	segments := numbered(upTo(256, n)-1, func(number string) string { return number + "=" })
	return jsontree.Obj("text", filled(n, last), filled(upTo(4096, n), "k"), last, "array", append([]any{last}, array...),
		"object", jsontree.Object(object).With("last", last), "form", strings.Join(append(segments, "last="+last), "&"))
}

func (g *generator) sizedValue(n int) jsontree.Object {
	value := sizedBody(n, "a").Without("form").
		With("across", filled(n, pick(g, "\U0001f600", "e\u0301", "\"", "\x01", g.fragment()))+g.shortText()).
		With("marks", "a"+strings.Join(several(upTo(256, n), g.mark), ""))
	var integers []any
	for _, power := range []*big.Int{new(big.Int).Lsh(big.NewInt(1), uint(upTo(1024, n))), new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(upTo(4096, n))), nil)} {
		for offset := range int64(3) {
			near := new(big.Int).Add(power, big.NewInt(offset-1))
			for _, signed := range []*big.Int{near, new(big.Int).Neg(near)} {
				if signed.IsInt64() || g.claims.Has(protocol.BigInt) {
					integers = append(integers, g.tagged(signed.String()))
				}
			}
		}
	}
	return value.With("integers", append(integers, jsontree.Int(n)))
}

// sizedGraphs returns a request whose graphs have n nodes and n edges each, and an id of n characters.
func (g *generator) sizedGraphs(op string, version, n int) protocol.Request {
	row, _ := versions.OfGraph(version)
	ids := numbered(upTo(1024, n), func(number string) string { return pick(g, "", "", "\uff01", "\U00010000") + number })
	ids[0] = filled(upTo(4096, n), "a")
	hub := g.oneIn(3) // one node has all the edges
	graph := func(provenance, kind string, labels any) jsontree.Object {
		var nodes, edges []any
		for i, id := range ids {
			from := ids[(i+1)%len(ids)]
			if hub {
				from = ids[len(ids)-1]
			}
			nodes = append(nodes, jsontree.Obj("id", id, "kind", "tool", "level", "mfa", "labels", labels))
			edges = append(edges, jsontree.Obj("from", from, "to", id, "kind", kind, "provenance", provenance, "sign", pick(g, row.Signs...)))
			labels = jsontree.Obj()
		}
		return graphOf(version, shuffled(g, nodes), shuffled(g, edges))
	}
	request := g.withAlgorithm(version, jsontree.Obj("op", op, "schema_version", jsontree.Int(version)))
	if op == protocol.EncodeGraph {
		return request.With("graph", graph("declared", "read", g.sizedValue(n)))
	}
	return request.With("declared", graph("declared", "read", jsontree.Obj())).
		With("observed", graph("observed", pick(g, "read", "invoke"), jsontree.Obj())).
		With("options", jsontree.Obj("window", g.sizedValue(n)))
}

// pastSixteenBits returns a request that has more of something than 16 bits can count.
func (g *generator) pastSixteenBits(int) []protocol.Request {
	n := 1<<16 + 1 + g.below(8)
	numbers := numbered(n, func(number string) any { return json.Number(number) })
	if g.op == protocol.Compare {
		// The order is kept, since B7 may try every pair.
		return single(compareRequest(g.spell(numbers, false), g.spell(replaced(numbers, n-1, any(true)), false), g.engine()))
	}
	w := g.writer()
	if w.op == protocol.EncodeValue {
		return single(g.carry(w, pick(g, g.hayMembers(n), jsontree.Obj("a", numbers))))
	}
	nodes, edges := n, 8
	if w.op == protocol.Diff && g.oneIn(2) {
		nodes, edges = 257, n
	}
	return single(g.held(g.request(w, func(provenance string) jsontree.Object {
		id := func(i int) string { return strconv.FormatInt(int64(i%nodes), 36) }
		var nodeList, edgeList []any
		for i := range nodes {
			nodeList = append(nodeList, plainNode(id(i)))
		}
		for i := range edges {
			edgeList = append(edgeList, plainEdge(id(nodes-1-i/nodes), id(i), "read", provenance, "deny"))
		}
		nodes, edges = min(nodes, 257), 8 // one large graph is enough
		return graphOf(w.version, nodeList, edgeList)
	})))
}
