package generate

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/conform/conform/internal/jsontree"
	"github.com/conform/conform/internal/nfc"
	"github.com/conform/conform/internal/suite/protocol"
	"github.com/conform/conform/internal/versions"
	"github.com/conform/conform/reference/canonical"
)

// orderedPairsHeld holds two ids in each place that has an order, rightly and then the other way round.
func orderedPairsHeld(p prober) {
	for _, pair := range rivalPairs() {
		utf16 := byUTF16([]string{nfc.String(pair[0]), nfc.String(pair[1])})
		utf8 := slices.Sorted(slices.Values(utf16))
		label := fmt.Sprintf("%+q", utf16)
		p.on("A8", "A9", "G4").ask(label+" as nodes and as the ends of edges", func() request {
			a, b := utf8[0], utf8[1]
			return p.verifyTree(p.envelopeOf(mainVersion, utf8, heldEdge(a, a), heldEdge(a, b), heldEdge(b, a), heldEdge(b, b)))
		})
		p.breaking("A5", "V4").ask(label+" as keys in the wrong order", func() request { return p.verify(p.heldAround(keyed(reversed(utf16)), len(label))) })
		p.breaking("A8", "G4").ask(label+" as nodes in the wrong order", func() request { return p.verifyTree(p.envelopeOf(mainVersion, reversed(utf8))) })
		for _, end := range edgeEnds {
			p.breaking("A8", "G4").ask(fmt.Sprintf("%s as the %s of edges in the wrong order", label, end), func() request {
				e := heldEdge(utf8[0], utf8[0])
				return p.verifyTree(p.envelopeOf(mainVersion, utf8, e.With(end, utf8[1]), e))
			})
			p.breaking("A8", "D7").ask(fmt.Sprintf("%s as the %s of entries in the wrong order", label, end), func() request {
				return p.verifyTree(p.heldClass(mainVersion, onlyDeclared).edited(2, func(l []any) {
					e := l[0].(object)
					l[0], l[1] = e.With(end, utf16[1]), e.With(end, utf16[0])
				}))
			})
		}
	}
}

func combinedFaultsHeld(p prober) {
	membershipsHeld(p)
	// An index by id or by label keeps only one of two copies, and so hides a fault of the other.
	ranking := p.needing(protocol.RefusalCodes)
	for _, list := range []heldList{p.heldClass(mainVersion, changedSign), p.heldClass(mainVersion, onlyObserved), p.heldNodes(mainVersion), p.heldEdges(mainVersion)} {
		for _, member := range within(list.around(2), list.path...).([]any)[0].(object) {
			for spoilt := range 2 {
				ask := func(rule string, value any) {
					label := fmt.Sprintf("two copies in %s, and %s as the %s of number %d", list.name, compact(value), member.Name, spoilt+1)
					ranking.breaking(rule, "A8").ask(label, func() request {
						return p.verifyTree(list.edited(2, func(l []any) {
							l[1] = l[0]
							l[spoilt] = l[spoilt].(object).With(member.Name, value)
						}))
					})
				}
				ask("A5", raw("1.0"))
				ask("A6", num(1))
				if !slices.Contains([]string{"id", "from", "to", "labels"}, member.Name) {
					ask("A7", "write")
				}
			}
		}
	}
	// A2 and A3 read the last of two members, wherever the first stands.
	for turn, held := range []object{p.heldRecord(mainVersion, classSizes{}), p.heldEnvelope(mainVersion, 1, 0)} {
		for _, m := range []struct {
			name, rule string
			bad        any
		}{{"schema_version", "A2", num(9)}, {"algorithm", "A3", "md5"}} {
			for at := range len(held) + 1 {
				rule := "A5"
				if at > slices.Index(held.Names(), m.name) {
					rule = m.rule
				}
				ranking.breaking(rule).ask(fmt.Sprintf("a second, bad %s as member %d of %s", m.name, at+1, heldKinds[turn]), func() request {
					return p.verifyTree(inserted(held, at, jsontree.Member{Name: m.name, Value: m.bad}))
				})
			}
		}
	}
	// A5 holds in a member that A6 then refuses.
	for turn, held := range []object{p.heldRecord(mainVersion, classSizes{}), p.heldEnvelope(mainVersion, 1, 0)} {
		for _, extra := range []string{"\"ze\u0301\":1", `"z\u0061":1`, `"z":1.0`, `"z":{"b":1,"a":1}`, "\"z\":\"e\u0301\""} {
			ranking.breaking("A5", "A6").ask(fmt.Sprintf("the extra member %+q in %s", extra, heldKinds[turn]), func() request {
				return p.verify(strings.TrimSuffix(compact(held), "}") + "," + extra + "}")
			})
		}
	}
}

// membershipsHeld plants a fault of A9 among ids that a search in the wrong order would lose.
func membershipsHeld(p prober) {
	p = p.breaking("A9")
	for turn, pair := range rivalPairs() {
		ids := []string{nfc.String(pair[0]), nfc.String(pair[1])}
		for i, id := range ids {
			long, short := class(turn)%classCount, class(turn+1+i)%classCount
			p.ask(fmt.Sprintf("%+q in %s, and %+q also in %s", ids, classNames[long], id, classNames[short]), func() request {
				var sizes classSizes
				sizes[long], sizes[short] = 2, 1
				from := func(id string, in class) any { return entry(0, in, long).With("from", id) }
				sorted := slices.SortedFunc(slices.Values(ids), canonical.Compare)
				record := replaced(p.heldRecord(mainVersion, sizes), []any{from(sorted[0], long), from(sorted[1], long)}, "classes", classNames[long])
				return p.verifyTree(replaced(record, from(id, short), "classes", classNames[short], 0))
			})
			p.ask(fmt.Sprintf("an edge between the node %+q and the missing %+q", ids[1-i], id), func() request {
				e := heldEdge(ids[1-i], ids[1-i]).With(cycle(edgeEnds, turn), id)
				return p.verifyTree(p.envelopeOf(mainVersion, []string{ids[1-i]}, e))
			})
		}
	}
}

// boundedCounts are those for which A10 has a lower bound that the classes give.
var boundedCounts = []string{"nodes_in_both", "declared_nodes", "observed_nodes", "declared_endpoint_covered", "observed_endpoint_declared"}

// leastCountsHeld takes the counts of small records to the bounds of A10, and past them.
func leastCountsHeld(p prober) {
	accepts := func(record any) bool { return solve(p.verifyTree(record)).Refusal == nil }
	// leanest returns the record of two small graphs, with every count as low as A10 allows.
	leanest := func(diff request) object {
		record := recordOf(diff)
		for _, count := range boundedCounts {
			for lower := lowered(record, count); accepts(lower); lower = lowered(record, count) {
				record = lower
			}
		}
		return record
	}
	lowerBounds := func(label string, diff func() request) (record func() object) {
		record = sync.OnceValue(func() object { return leanest(diff()) })
		p.on("A10").ask(label+", with every count at its least", func() request { return p.verifyTree(record()) })
		for _, count := range boundedCounts {
			// A count that was 0 is then below zero, which is A6.
			p.breaking("A10").expecting(anyRefusal).ask(fmt.Sprintf("%s, with %s one below its least", label, count), func() request {
				return p.verifyTree(lowered(record(), count))
			})
		}
		return record
	}
	writer := p.writing(protocol.Diff, mainVersion)
	for number := range 30 {
		label := fmt.Sprint("the record of small graph ", number+1)
		if record := lowerBounds(label, func() request { return writer.drawnRequest(number) }); number%6 == 0 {
			countCorners(p, label, record)
		}
	}
	for _, filled := range tuples([]bool{false, true}, int(classCount))[1:] {
		lowerBounds(fmt.Sprint("a record with these classes filled: ", filled), func() request { return writer.filling(filled) })
	}
	countCorners(p, "a record in which each side has ends of its own", func() object {
		links := []link{{"a", "b", "read", inBoth}, {"b", "c", "read", onlyDeclared}, {"d", "a", "read", onlyObserved}, {"d", "e", "read", onlyObserved}}
		return recordOf(writer.wire([]string{"a", "b", "c", "d", "e"}, links))
	})
	// Node counts have no upper bound, so they can be too large for a float to tell apart.
	for _, n := range []struct{ needs, less, more string }{
		{"", "9007199254740992", "9007199254740993"}, {"", "9223372036854775806", "9223372036854775807"}, {"", "9", "10"},
		{protocol.BigInt, "18446744073709551616", "18446744073709551617"},
	} {
		for _, counts := range tuples([]string{n.less, n.more}, 3) {
			q := p.on("A10")
			if counts[0] == n.more && slices.Contains(counts, n.less) {
				q = p.breaking("A10")
			}
			q.needing(n.needs).ask(fmt.Sprintf("%s nodes in both, of %s and %s", counts[0], counts[1], counts[2]), func() request {
				record := any(p.heldRecord(mainVersion, classSizes{0, 1, 0, 0}))
				for i, count := range counts {
					record = replaced(record, raw(count), "coverage", boundedCounts[i])
				}
				return p.verifyTree(record)
			})
		}
	}
}

// countCorners takes counts to their upper bounds in every combination, since A10 ties them no further.
func countCorners(p prober, label string, leanest func() object) {
	for _, high := range tuples([]bool{false, true}, 4)[1:] {
		p.on("A10").ask(fmt.Sprintf("%s, with these counts at their most: %v", label, high), func() request {
			record := leanest()
			coverage := record.Object("coverage")
			count := func(name string) int { n, _ := coverage.Int(name); return n }
			agreed := len(record.Object("classes").Array(classNames[inBoth]))
			for i, most := range []object{
				obj("nodes_in_both", num(min(count("declared_nodes"), count("observed_nodes")))),
				obj("declared_endpoint_covered", num(count("declared_edges"))),
				obj("observed_endpoint_declared", num(count("observed_edges"))),
				obj("declared_sign_only", num(agreed-count("observed_sign_only"))),
			} {
				if high[i] {
					coverage = coverage.With(most[0].Name, most[0].Value)
				}
			}
			return p.verifyTree(record.With("coverage", coverage))
		})
	}
}

// filling returns a request in which only some classes have edges, since an empty class invites a shortcut.
// Each of them has one edge between ends that they all share, and one to an end of its own.
func (p prober) filling(filled []bool) request {
	var links []link
	ids := []string{"a", "b"}
	for c := range classCount {
		if filled[c] {
			ids = append(ids, name(int(c)))
			links = append(links, link{"a", "b", versions.EdgeKinds[c], c}, link{"b", name(int(c)), "read", c})
		}
	}
	return p.wire(ids, links)
}

func lowered(record object, count string) object {
	value, _ := record.Object("coverage").Int(count)
	return replaced(record, num(value-1), "coverage", count).(object)
}
