package generate

import (
	"fmt"
	"slices"

	"github.com/conform/conform/internal/suite/protocol"
)

func acrossSettings(p prober) {
	value := obj("b", "e\u0301", "a", nil)
	if p.op == protocol.EncodeValue {
		// Compare quotes a key without NFC, and so may share a cache that it must not.
		const text = "e\u0301.only"
		q := p.needing("compare ordered strict_compare")
		comparer := q
		comparer.engine = protocol.Ordered
		for _, key := range []string{text, text + "2"} {
			compare := func() {
				q.on("B14").expecting(differ).ask("a key quoted by compare", func() request { return comparer.compare(obj(key, num(1)), obj(key, num(2))) })
			}
			if key == text {
				compare()
			}
			q.on("V3").ask("the same key written", func() request { return p.carry(obj(key, key)) })
			compare()
		}
		return
	}
	for _, other := range p.algorithms()[1:] {
		for _, algorithm := range []string{"", other.algorithm, "", other.algorithm, "sha256"} {
			writer := p
			writer.algorithm = algorithm
			other.on("H2", "H3").ask(fmt.Sprintf("one input with the algorithm %q", algorithm), func() request { return writer.validGraphs(value) })
		}
	}
	if p.version == mainVersion {
		for _, version := range []int{1, 2} {
			for _, other := range p.algorithms()[1:] {
				q := other.needing(protocol.VersionName(version)).on("H2")
				q.ask(other.algorithm+" where it may be asked for", func() request { return other.validGraphs(value) })
				q.expecting("invalid.algorithm").ask(fmt.Sprint("and then at version ", version), func() request { return other.writing(p.op, version).validGraphs(value) })
			}
		}
	}
	if p.version == 4 {
		return
	}
	q := p.needing(protocol.VersionName(p.version + 1))
	for _, version := range []int{p.version + 1, p.version, p.version + 1} {
		writer := p.writing(p.op, version)
		q.on("H1").ask(fmt.Sprint("one input at version ", version), func() request { return writer.validGraphs(value) })
		q.on("G2", "H1").expecting("invalid.schema_version").ask(fmt.Sprint("the other version, with a graph that was just admitted at version ", version), func() request {
			other := p.writing(p.op, 2*p.version+1-version).validGraphs(value)
			member := either(p.op == protocol.Diff, cycle([]string{declared, observed}, version), "graph")
			return other.With(member, writer.validGraphs(value).Get(member))
		})
		for _, w := range []wordPlace{
			{"edges", "sign", "ungoverned"}, {"edges", "sign", "unknown"}, {"nodes", "kind", "resource_template"},
		} {
			known := slices.Contains(slices.Concat(writer.row().Signs, writer.row().NodeKinds), w.word)
			q.on("H1", "G1").expecting(either(known, "", "invalid."+w.member)).ask(fmt.Sprintf("%s at version %d", w.word, version), func() request {
				return replaced(writer.validGraphs(value), w.word, either(p.op == protocol.Diff, declared, "graph"), w.list, 0, w.member).(object)
			})
		}
	}
}

func acrossSettingsHeld(p prober) {
	for _, version := range []int{3, 1, 2, 1, 3} {
		for _, sign := range []string{"deny", "ungoverned", "unknown"} {
			q := p.on("A7", "H1")
			if sign != "deny" && (sign == "unknown") != (version == 1) {
				q = q.expecting(verifierCodes["A7"])
			}
			q.ask(fmt.Sprintf("an envelope of version %d with the sign %s", version, sign), func() request {
				return p.verify(compact(replaced(p.heldEnvelope(version, 1, 1), sign, "edges", 0, "sign")))
			})
		}
		p.on("A2", "H1").ask(fmt.Sprint("a record of version ", version), func() request { return p.verify(compact(p.heldRecord(version, [classCount]int{1, 1, 1, 1}))) })
	}
	for _, version := range []int{4, 3} {
		q := p.needing("v4 strict_verify").on("A7", "H1").expecting(either(version == 3, verifierCodes["A7"], ""))
		q.ask(fmt.Sprint("a resource_template at version ", version), func() request {
			return p.verify(compact(replaced(p.heldEnvelope(version, 1, 1), "resource_template", "nodes", 0, "kind")))
		})
	}
	for _, other := range p.algorithms()[1:] {
		for _, holder := range []prober{other, p} {
			for _, version := range []int{3, 2} {
				other.on("A3", "A4").ask(fmt.Sprintf("a record of version %d, after one with the algorithm %q", version, holder.algorithm), func() request {
					q := either(version == 3, holder, p)
					return q.verify(compact(q.heldRecord(version, [classCount]int{})))
				})
			}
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
					list := listOf(n, func(i int) any { return name(i) })
					if embed {
						return comparer.compare(obj("d", compact(list)), obj("d", compact(reversed(list))))
					}
					return comparer.compare(list, reversed(list))
				})
			}
		}
	}
}
