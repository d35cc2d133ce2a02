package generate

import (
	"fmt"
	"slices"

	"github.com/conform/conform/internal/suite/protocol"
	"github.com/conform/conform/internal/versions"
)

// acrossOperations has compare quote a key, which it does without NFC, and so may share a cache that it must not.
func acrossOperations(p prober) {
	p = p.needing("compare ordered strict_compare")
	comparer := p
	comparer.engine = protocol.Ordered
	quote := func(key string) {
		p.on("B14").expecting(differ).ask("a key quoted by compare", func() request { return comparer.compare(obj(key, num(1)), obj(key, num(2))) })
	}
	write := func(key string) {
		p.on("V3").ask("the same key written", func() request { return p.carry(obj(key, key)) })
	}
	const quotedFirst, writtenFirst = "e\u0301.only", "e\u0301.only2"
	quote(quotedFirst)
	write(quotedFirst)
	quote(quotedFirst)
	write(writtenFirst)
	quote(writtenFirst)
}

func acrossSettings(p prober) {
	value := obj("b", "e\u0301", "a", nil)
	for _, other := range p.algorithms()[1:] {
		for _, algorithm := range []string{"", other.algorithm, "", other.algorithm, "sha256"} {
			other.on("H2", "H3").ask(fmt.Sprintf("one input with the algorithm %q", algorithm), func() request { return p.hashing(algorithm).validGraphs(value) })
		}
	}
	if p.version == mainVersion {
		for _, version := range []int{1, 2} {
			for _, other := range p.algorithms()[1:] {
				q := other.needing(protocol.VersionName(version)).on("H2")
				q.ask(other.algorithm+" where it may be asked for", func() request { return other.validGraphs(value) })
				q.expecting("invalid.algorithm").ask(fmt.Sprint("and then at version ", version), func() request {
					return other.writing(p.op, version).validGraphs(value)
				})
			}
		}
	}
	if p.version == 4 {
		return
	}
	q := p.needing(protocol.VersionName(p.version + 1))
	own, next := p.version, p.version+1
	for _, turn := range []struct{ version, other int }{{next, own}, {own, next}, {next, own}} {
		version, writer := turn.version, p.writing(p.op, turn.version)
		q.on("H1").ask(fmt.Sprint("one input at version ", version), func() request { return writer.validGraphs(value) })
		label := fmt.Sprint("the other version, with a graph that was just admitted at version ", version)
		q.on("G2", "H1").expecting("invalid.schema_version").ask(label, func() request {
			other := p.writing(p.op, turn.other).validGraphs(value)
			member := p.graphMember(side(version))
			return other.With(member, writer.validGraphs(value).Get(member))
		})
		for _, w := range []wordPlace{
			{"edges", "sign", "ungoverned"}, {"edges", "sign", "unknown"}, {"nodes", "kind", "resource_template"},
		} {
			known := slices.Contains(slices.Concat(writer.row().Signs, writer.row().NodeKinds), w.word)
			q.on("H1", "G1").refusedIf(!known, "invalid."+w.member).ask(fmt.Sprintf("%s at version %d", w.word, version), func() request {
				return replaced(writer.validGraphs(value), w.word, p.graphMember(declared), w.list, 0, w.member).(object)
			})
		}
	}
}

func acrossSettingsHeld(p prober) {
	for _, version := range []int{3, 1, 2, 1, 3} {
		for _, sign := range []string{"deny", "ungoverned", "unknown"} {
			row, _ := versions.OfGraph(version)
			q := p.on("A7", "H1").refusedIf(!slices.Contains(row.Signs, sign), verifierCodes["A7"])
			q.ask(fmt.Sprintf("an envelope of version %d with the sign %s", version, sign), func() request {
				return p.verifyTree(replaced(p.heldEnvelope(version, 1, 1), sign, "edges", 0, "sign"))
			})
		}
		p.on("A2", "H1").ask(fmt.Sprint("a record of version ", version), func() request { return p.verifyTree(p.heldRecord(version, classSizes{1, 1, 1, 1})) })
	}
	for _, version := range []int{4, 3} {
		q := p.needing("v4 strict_verify").on("A7", "H1").refusedIf(version == 3, verifierCodes["A7"])
		q.ask(fmt.Sprint("a resource_template at version ", version), func() request {
			return p.verifyTree(replaced(p.heldEnvelope(version, 1, 1), "resource_template", "nodes", 0, "kind"))
		})
	}
	for _, other := range p.algorithms()[1:] {
		for _, holder := range []prober{other, p} {
			ask := func(q prober, version int) {
				other.on("A3", "A4").ask(fmt.Sprintf("a record of version %d, after one with the algorithm %q", version, holder.algorithm), func() request {
					return q.verifyTree(q.heldRecord(version, classSizes{}))
				})
			}
			ask(holder, 3)
			ask(p, 2)
		}
	}
}

func acrossEngines(p prober) {
	if !p.unordered() {
		return
	}
	for turn, n := range []int{2, 300} {
		for _, embed := range []bool{false, true} {
			for i := range 3 {
				comparer := p
				comparer.engine = cycle([]string{protocol.Ordered, protocol.Unordered}, turn+i)
				p.needing(protocol.Ordered).on("B10").agreeing(comparer.unordered()).ask(fmt.Sprintf("%d elements reversed, %s", n, comparer.engine), func() request {
					list := nameList(n)
					if embed {
						return comparer.compare(obj("d", compact(list)), obj("d", compact(reversed(list))))
					}
					return comparer.compare(list, reversed(list))
				})
			}
		}
	}
}
